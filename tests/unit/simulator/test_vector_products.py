"""What `convert-vector-to-gpu` and `nvgpu-optimize-shared-memory` give, run on the simulator."""

import numpy as np
import pytest

import xgpu

DTYPES = {"f16": np.float16, "f32": np.float32, "f64": np.float64, "i8": np.int8, "i32": np.int32}
SIZE = 64
AS_STORED, TRANSPOSED = "affine_map<(r, c) -> (r, c)>", "affine_map<(r, c) -> (c, r)>"


def memory(element, shared=False):
    return f"memref<{SIZE}x{SIZE}x{element}{', #gpu.address_space<workgroup>' * shared}>"


def read(name, buffer, shape, element, *, transposed=False, shared=False, at="%c0, %c0"):
    return f"""%{name} = vector.transfer_read %{buffer}{"_shared" * shared}[{at}], %zero_{element}
        {{in_bounds = [true, true], permutation_map = {TRANSPOSED if transposed else AS_STORED}}}
        : {memory(element, shared)}, vector<{shape[0]}x{shape[1]}x{element}>"""


def write(value, shape, element, at="%c0, %c0"):
    return f"""vector.transfer_write %{value}, %c[{at}] {{in_bounds = [true, true]}}
        : vector<{shape[0]}x{shape[1]}x{element}>, {memory(element)}"""


def product(name, operands, shape, factor, total, maps=("m, k", "k, n", "m, n")):
    sizes = dict(zip("mnk", shape, strict=True))
    a, b, c = ("x".join(str(sizes[each]) for each in map.split(", ")) for map in maps)
    listed = ", ".join(f"affine_map<(m, n, k) -> ({map})>" for map in maps)
    return f"""%{name} = vector.contract {{indexing_maps = [{listed}],
        iterator_types = ["parallel", "parallel", "reduction"]}} {operands}
        : vector<{a}x{factor}>, vector<{b}x{factor}> into vector<{c}x{total}>"""


def run(lines, factor, total, *, nvgpu):
    """The inputs and the new C. The kernel also has each input in shared memory."""
    buffers = {"a": factor, "b": factor, "c": total}
    staging = "".join(
        f"""%{name}_element = memref.load %{name}[%row, %column] : {memory(element)}
        memref.store %{name}_element, %{name}_shared[%row, %column] : {memory(element, True)}
        """
        for name, element in buffers.items()
        if element != "f64"
    )
    shared = (f"%{n}_shared: {memory(e, True)}" for n, e in buffers.items() if e != "f64")
    zeros = (
        f"%zero_{each} = arith.constant {0 if each[0] == 'i' else 0.0} : {each}"
        for each in {factor, total}
    )
    constants = (f"%c{n} = arith.constant {n} : index" for n in (0, 1, 8, 16, 32, SIZE))
    body = "\n".join(lines)
    source = f"""gpu.module @kernels {{
      gpu.func @k({", ".join(f"%{name}: {memory(each)}" for name, each in buffers.items())})
          workgroup({", ".join(shared)}) kernel {{
        {chr(10).join([*zeros, *constants])}
        %lane = gpu.thread_id x
        scf.for %row = %c0 to %c{SIZE} step %c1 {{
          scf.for %column = %lane to %c{SIZE} step %c32 {{ {staging} }}
        }}
        gpu.barrier
        {body}
        gpu.return
      }}
    }}"""
    text = str(xgpu.Pipeline.of(f"convert-vector-to-gpu{{use-nvgpu={nvgpu}}}").run(source))
    assert "vector.contract" not in text
    assert "vector.transfer" not in text
    if factor == "f32":
        text = text.replace("{mmaShape", "{tf32Enabled, mmaShape")
    random = np.random.default_rng(0)
    a, b, c = (random.integers(-4, 5, (SIZE, SIZE)).astype(DTYPES[e]) for e in buffers.values())
    result = c.copy()
    xgpu.compile(text, "sm_90").kernels["k"].launch(1, 32, a, b, result, device="sim")
    return a.astype(float), b.astype(float), c.astype(float), result


@pytest.mark.parametrize(
    ("nvgpu", "shape", "factor", "total", "shared", "flips"),
    [
        (False, (16, 16, 16), "f16", "f32", False, "a"),
        (False, (32, 8, 16), "f16", "f16", True, "bc"),
        (True, (16, 8, 16), "f16", "f16", True, ""),
        (True, (16, 8, 16), "f16", "f16", True, "abc"),
        (True, (16, 8, 8), "f16", "f32", False, "b"),
        (True, (16, 8, 32), "i8", "i32", True, ""),
        (True, (16, 8, 8), "f32", "f32", True, "b"),
        (True, (8, 8, 4), "f64", "f64", False, "ac"),
    ],
)
def test_a_product_of_any_layout(nvgpu, shape, factor, total, shared, flips):
    m, n, k = shape
    shapes = {"a": ((m, k), factor), "b": ((k, n), factor), "c": ((m, n), total)}
    lines = [
        read(f"v{each}", each, *type, transposed=each in flips, shared=shared, at="%c32, %c16")
        for each, type in shapes.items()
    ]
    lines += [product("d", "%va, %vb, %vc", shape, factor, total), write("d", (m, n), total)]
    *inputs, result = run(lines, factor, total, nvgpu=nvgpu)
    a, b, c = (
        (array[32:, 16:].T if name in flips else array[32:, 16:])[: size[0], : size[1]]
        for array, (name, (size, _)) in zip(inputs, shapes.items(), strict=True)
    )
    inputs[2][:m, :n] = a @ b + c
    np.testing.assert_array_equal(result, inputs[2])


@pytest.mark.parametrize("nvgpu", [False, True])
def test_a_loop_with_an_elementwise_end_and_a_transposed_result(nvgpu):
    n = 8 if nvgpu else 16
    type = f"vector<16x{n}xf32>"
    lines = [
        f"%one = arith.constant dense<1.0> : {type}",
        f"%sum = scf.for %i = %c0 to %c{SIZE} step %c16 iter_args(%acc = %one) -> {type} {{",
        read("va", "a", (n, 16), "f16", at="%c0, %i"),
        read("vb", "b", (16, 16), "f16", at="%i, %c0", shared=True),
        product("d", "%va, %vb, %acc", (n, 16, 16), "f16", "f32", ("m, k", "k, n", "n, m")),
        f"scf.yield %d : {type} }}",
        f"%less = arith.subf %sum, %one : {type}",
        write("less", (16, n), "f32"),
    ]
    a, b, _, result = run(lines, "f16", "f32", nvgpu=nvgpu)
    np.testing.assert_array_equal(result[:16, :n], (a[:n] @ b[:, :16]).T)


@pytest.mark.parametrize("transposed", [False, True])
def test_slices_of_wider_matrices(transposed):
    def cut(name, source, offsets, whole, part):
        return f"""%{name} = vector.extract_strided_slice %{source}
            {{offsets = {offsets}, sizes = {part}, strides = [1, 1]}}
            : vector<{whole}xf16> to vector<{part[0]}x{part[1]}xf16>"""

    lines = [
        read("pa", "a", (16, 16), "f16", shared=True, at="%c16, %c0"),
        read("vb", "b", (16, 16), "f16", shared=True, transposed=transposed),
        read("vc", "c", (16, 16), "f16", shared=True),
        cut("pb", "vb", [8, 0], "16x16", [8, 16]),
        cut("pc", "vc", [0, 8], "16x16", [16, 8]),
        product("d", "%pa, %pb, %pc", (16, 8, 16), "f16", "f16", ("m, k", "n, k", "m, n")),
        write("d", (16, 8), "f16"),
    ]
    a, b, c, result = run(lines, "f16", "f16", nvgpu=True)
    right = (b if transposed else b.T)[:16, 8:16]
    np.testing.assert_array_equal(result[:16, :8], a[16:32, :16] @ right + c[:16, 8:16])


def test_a_slice_of_registers_that_are_not_neighbours():
    lines = [
        read("whole", "a", (32, 16), "f16", shared=True),
        """%va = vector.extract_strided_slice %whole {offsets = [16], sizes = [16], strides = [1]}
            : vector<32x16xf16> to vector<16x16xf16>""",
        read("vb", "b", (16, 8), "f16"),
        "%vc = vector.broadcast %zero_f32 : f32 to vector<16x8xf32>",
        product("d", "%va, %vb, %vc", (16, 8, 16), "f16", "f32"),
        write("d", (16, 8), "f32"),
    ]
    a, b, _, result = run(lines, "f16", "f32", nvgpu=True)
    np.testing.assert_array_equal(result[:16, :8], a[16:32, :16] @ b[:16, :8])


def test_one_matrix_as_both_factors_is_read_before_it_is_overwritten():
    lines = [
        read("v", "c", (16, 16), "f16"),
        "gpu.barrier",
        f"memref.store %zero_f16, %c[%c0, %c1] : {memory('f16')}",
        "gpu.barrier",
        product("d", "%v, %v, %v", (16, 16, 16), "f16", "f16", ("m, k", "n, k", "m, n")),
        write("d", (16, 16), "f16"),
    ]
    _, _, c, result = run(lines, "f16", "f16", nvgpu=False)
    v = c[:16, :16]
    np.testing.assert_array_equal(result[:16, :16], v @ v.T + v)


@pytest.mark.parametrize("columns", [16, 32, 128])
def test_a_swizzled_buffer_gives_back_what_was_copied_in(columns):
    whole, tile = f"memref<32x{columns}xf16>", f"memref<32x{columns}xf16, 3>"
    source = f"""gpu.module @kernels {{
      gpu.func @k(%from: {whole}, %to: {whole}) kernel {{
        %c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
        %c8 = arith.constant 8 : index
        %end = arith.constant {columns} : index
        %tile = memref.alloca() {{alignment = 16}} : {tile}
        %row = gpu.thread_id x
        scf.for %i = %c0 to %end step %c8 {{
          %copy = nvgpu.device_async_copy %from[%row, %i], %tile[%row, %i], 8 : {whole} to {tile}
          %group = nvgpu.device_async_create_group %copy
          nvgpu.device_async_wait %group
        }}
        scf.for %i = %c0 to %end step %c1 {{
          %element = memref.load %tile[%row, %i] : {tile}
          memref.store %element, %to[%row, %i] : {whole}
        }}
        gpu.return
      }}
    }}"""
    text = str(xgpu.Pipeline.of("nvgpu-optimize-shared-memory").run(source))
    assert text.count("arith.xori") == 2
    given = np.arange(32 * columns, dtype=np.uint16).view(np.float16).reshape(32, columns)
    result = np.zeros_like(given)
    xgpu.compile(text, "sm_90").kernels["k"].launch(1, 32, given, result, check=True)
    np.testing.assert_array_equal(result, given)
