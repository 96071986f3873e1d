"""linalg ops as kernels, on the simulator with its checks, against NumPy."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

import xgpu

RANDOM = np.random.default_rng(0)
ANY_VIEW = "memref<?x?xf32, strided<[?, ?], offset: ?>>"


def floats(*shape):
    return RANDOM.integers(-8, 8, shape).astype(np.float32)


def function(body, *types):
    """`%a`, `%b` and so on are the arguments, and `$a` is `%a : type`."""
    arguments = dict(zip("abcde", types, strict=False))
    for name, type in arguments.items():
        body = body.replace(f"${name}", f"%{name} : {type}")
    signature = ", ".join(f"%{name}: {type}" for name, type in arguments.items())
    return f"func.func @f({signature}) {{\n{body}\nreturn\n}}"


def named(op, *types):
    inputs = ", ".join(f"%{name}" for name in "abcd"[: len(types) - 1])
    output = f"${'abcde'[len(types) - 1]}"
    return function(f"linalg.{op} ins({inputs} : {', '.join(types[:-1])}) outs({output})", *types)


def run(source, *arrays, target="sm_90", **options):
    program = xgpu.compile(source, target, offload=True, **options)
    assert program.kernels
    program.run("f", *arrays, check=True)
    return program


@pytest.mark.parametrize("target", ["sm_90", "gfx942"])
def test_a_product_of_any_size(target):
    program = xgpu.compile(named("matmul", *["memref<?x?xf32>"] * 3), target, offload=True)
    for m, k, n in (37, 19, 70), (1, 1, 1), (0, 3, 4), (3, 0, 4):
        a, b, c = floats(m, k), floats(k, n), floats(m, n)
        expected = c + a @ b
        program.run("f", a, b, c, check=True)
        np.testing.assert_array_equal(c, expected)


def test_a_product_casts_its_inputs_to_the_type_of_its_output():
    a, b = RANDOM.integers(-100, 100, (2, 5, 5), np.int8)
    types = "memref<5x5xi8>", "memref<5x5xi8>", "memref<5x5xi32>"
    run(named("matmul", *types), a, b, c := np.zeros((5, 5), np.int32))
    np.testing.assert_array_equal(c, a.astype(int) @ b)
    run(named("matmul {cast = #linalg.type_fn<cast_unsigned>}", *types), a, b, c := 0 * c)
    np.testing.assert_array_equal(c, a.view(np.uint8).astype(int) @ b.view(np.uint8))


def test_a_strided_convolution_and_a_pooling():
    image, kernel = floats(2, 3, 9, 11), floats(4, 3, 3, 2)
    types = "memref<2x3x9x11xf32>", "memref<4x3x3x2xf32>", "memref<2x4x4x5xf32>"
    op = "conv_2d_nchw_fchw {strides = dense<2> : tensor<2xi64>}"
    run(named(op, *types), image, kernel, out := np.zeros((2, 4, 4, 5), np.float32))
    windows = sliding_window_view(image, (3, 2), (2, 3))[:, :, ::2, ::2]
    np.testing.assert_array_equal(out, np.einsum("nchwij,fcij->nfhw", windows, kernel))

    types = types[0], "memref<3x2xf32>", "memref<2x3x4x5xf32>"
    op = op.replace("conv_2d_nchw_fchw", "pooling_nchw_max")
    run(named(op, *types), image, floats(3, 2), out := np.full((2, 3, 4, 5), -99, np.float32))
    np.testing.assert_array_equal(out, windows.max((4, 5)))


@pytest.mark.parametrize("axis", [0, 1])
def test_a_reduction_of_one_dimension(axis):
    body = f"linalg.reduce {{ arith.subf }} ins($a) outs($b) dimensions = [{axis}]"
    a, b = floats(40, 50), floats(40 if axis else 50)
    expected = b - a.sum(axis)
    run(function(body, "memref<?x?xf32>", "memref<?xf32>"), a, b)
    np.testing.assert_array_equal(b, expected)


def test_a_reduction_to_one_element_uses_many_threads():
    source = named("dot", "memref<?xf32>", "memref<?xf32>", "memref<f32>")
    program = xgpu.compile(source, "gfx942", offload=True, tile_sizes=48)
    assert "gpu.barrier" in str(xgpu.Pipeline.of("gpu-offload-pipeline").run(source))
    for size in 0, 1, 47, 49, 60_000:
        a, b, c = floats(size), floats(size), np.array(3, np.float32)
        program.run("f", a, b, c, check=True)
        assert c == 3 + a @ b


def test_a_reduction_that_is_not_a_known_combination_keeps_its_order():
    body = """linalg.reduce ins($a) outs($b) dimensions = [0] (%x: i32, %total: i32) {
      %twice = arith.addi %total, %total : i32
      %next = arith.xori %twice, %x : i32
      linalg.yield %next : i32
    }"""
    bits = np.array([1, 0, 1, 1, 0], np.int32)
    run(function(body, "memref<5xi32>", "memref<i32>"), bits, number := np.zeros((), np.int32))
    assert number == 0b10110


def test_a_generic_with_indices_a_condition_and_five_dimensions():
    body = """linalg.generic {
      indexing_maps = [affine_map<(a, b, c, d, e) -> (e, d, c, b, a)>],
      iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]
    } outs($a) {
    ^bb0(%old: index):
      %first = linalg.index 0 : index
      %is_less = arith.cmpi ult, %first, %old : index
      %new = scf.if %is_less -> index {
        %last = linalg.index 4 : index
        scf.yield %last : index
      } else {
        scf.yield %first : index
      }
      linalg.yield %new : index
    }"""
    a = np.full((3, 2, 4, 3, 5), 2)
    run(function(body, "memref<3x?x4x?x5xindex>"), a)
    last, *_, first = np.indices(a.shape)
    np.testing.assert_array_equal(a, np.where(first < 2, last, first))


def test_an_element_wise_op_may_work_in_place_but_not_on_a_shifted_view():
    program = xgpu.compile(named("add", ANY_VIEW, ANY_VIEW, ANY_VIEW), "sm_90", offload=True)
    a, b = floats(9, 9), floats(9, 9)
    expected = a + b.T
    program.run("f", a, b.T, a, check=True)
    np.testing.assert_array_equal(a, expected)
    program.run("f", a[:4], b[:4], a[:4:-1], check=True)
    np.testing.assert_array_equal(a[:4:-1], expected[:4] + b[:4])
    for view, out in (a[1:], a[:-1]), (a.T, a), (a[4::-1], a[4:]):
        with pytest.raises(xgpu.Error, match=r":2:1: .*#2 is written, and overlaps argument #0"):
            program.run("f", view, b[: len(out)], out)


def test_a_product_refuses_to_write_its_input_or_to_take_other_sizes():
    program = xgpu.compile(named("matmul", *["memref<?x?xf32>"] * 3), "sm_90", offload=True)
    a, b = floats(4, 4), floats(4, 4)
    with pytest.raises(xgpu.Error, match="overlaps argument #1"):
        program.run("f", a, b, b)
    with pytest.raises(xgpu.Error, match=r"the operands of 'linalg\.matmul' differ"):
        program.run("f", a, floats(5, 4), b)


def test_an_op_whose_trips_depend_on_each_other_runs_in_order():
    part = "memref<7xf32, strided<[1], offset: {}>>".format
    body = f"""%low = memref.subview %a[0] [7] [1] : memref<8xf32> to {part(0)}
      %high = memref.subview %a[1] [7] [1] : memref<8xf32> to {part(1)}
      linalg.add ins(%low, %high : {part(0)}, {part(1)}) outs(%high : {part(1)})"""
    expected = (a := floats(8)).cumsum()
    with pytest.warns(xgpu.CompileWarning, match=r":4:7: .*runs in one thread: a trip may read"):
        run(function(body, "memref<8xf32>"), a)
    np.testing.assert_array_equal(a, expected)


def test_disjoint_views_of_one_buffer_are_parallel():
    part = "memref<4xf32, strided<[2], offset: {}>>".format
    body = f"""%even = memref.subview %a[0] [4] [2] : memref<8xf32> to {part(0)}
      %odd = memref.subview %a[1] [4] [2] : memref<8xf32> to {part(1)}
      linalg.copy ins(%even : {part(0)}) outs(%odd : {part(1)})"""
    expected = (a := floats(8))[::2].repeat(2)
    program = run(function(body, "memref<8xf32>"), a)
    assert "tid.x" in program.llvm_ir
    np.testing.assert_array_equal(a, expected)


def test_an_op_on_the_tiles_of_a_forall_shares_its_kernel():
    tile = "memref<?x8xf32, strided<[8, 1], offset: ?>>"
    body = f"""scf.forall (%i) = (0) to (37) step (16) {{
      %rows = affine.min affine_map<(i) -> (16, 37 - i)>(%i)
      %from = memref.subview %a[%i, 0] [%rows, 8] [1, 1] : memref<37x8xf32> to {tile}
      %to = memref.subview %b[%i, 0] [%rows, 8] [1, 1] : memref<37x8xf32> to {tile}
      linalg.square ins(%from : {tile}) outs(%to : {tile})
    }}"""
    source, a, b = function(body, *["memref<37x8xf32>"] * 2), floats(37, 8), floats(37, 8)
    assert "scf.for" not in str(xgpu.Pipeline.of("gpu-offload-pipeline").run(source))
    assert len(run(source, a, b).kernels) == 1
    np.testing.assert_array_equal(b, a * a)


def test_host_code_runs_linalg_ops_as_loops():
    program = xgpu.compile(named("matvec", "memref<?x?xf32>", *["memref<?xf32>"] * 2), "sm_90")
    a, b, c = floats(3, 5), floats(5), np.zeros(3, np.float32)
    program.run("f", a, b, c)
    assert not program.kernels
    np.testing.assert_array_equal(c, a @ b)


@pytest.mark.parametrize("offload", [False, True])
def test_tensors_are_an_error_that_gives_the_command(offload):
    source = """func.func @f(%a: tensor<4xf32>) -> tensor<4xf32> {
      %b = linalg.exp ins(%a : tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>
      return %b : tensor<4xf32>
    }"""
    with pytest.raises(xgpu.Error, match=r"(?s):\d:\d+: error: .*mlir-opt --one-shot-bufferize"):
        xgpu.compile(source, "sm_90", offload=offload).run("f", floats(4))
