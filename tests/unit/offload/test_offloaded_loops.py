"""Loops as kernels: their results, their blocks, and the options that shape those."""

import random
import re
import subprocess
import sys
import warnings

import numpy as np
import pytest

import xgpu

OFFLOAD = xgpu.Pipeline.of("gpu-offload-pipeline")
CONSTANTS = "\n".join(f"%c{n} = arith.constant {n} : index" for n in (0, 1, 3))


def fill(shape, type):
    return f"""func.func @f(%a: memref<{shape}x{type}>, %v: f32) {{
      linalg.fill ins(%v : f32) outs(%a : memref<{shape}x{type}>)
      return
    }}"""


def blocks(program):
    kernels = xgpu.Pipeline.of("gpu-kernel-outlining").run(program)
    return re.findall(r"known_block_size = array<i32: (\d+), (\d+), (\d+)>", str(kernels))


@pytest.mark.parametrize(
    ("shape", "block"),
    [
        ("?", (256, 1, 1)),
        ("5", (128, 1, 1)),
        ("?x?", (32, 8, 1)),
        ("1000x3", (4, 64, 1)),
        ("2x1000", (128, 2, 1)),
        ("100x2x100", (32, 2, 4)),
        ("9x9x9x9", (16, 16, 1)),
    ],
)
def test_the_block_suits_the_sizes(shape, block):
    assert blocks(OFFLOAD.run(fill(shape, "f32"))) == [tuple(map(str, block))]


def test_the_contiguous_dimension_is_on_x_whatever_its_position():
    column_major = fill("4x1000", "f32, strided<[1, 4]>")
    assert blocks(OFFLOAD.run(column_major)) == [("4", "64", "1")]


def test_a_size_beyond_the_grid_is_covered_by_a_loop():
    for shape in "70000x2", "?x?":
        a = np.zeros((70_000, 2), np.float32)
        program = xgpu.compile(fill(shape, "f32"), "sm_90", offload=True, tile_sizes=(2, 1))
        program.run("f", a, 1.0)
        assert (a == 1).all()
    for target in "sm_90", "gfx1200":
        assert xgpu.compile(fill("99999x9999999x9999", "f32"), target, offload=True).kernels


@pytest.mark.parametrize("axis", ["tile_sizes", "block", "gpu-offload-pipeline.tile-sizes"])
def test_tile_sizes_are_an_axis_of_a_sweep(axis):
    over = {axis: [(16, 4), 96]}
    sweep = xgpu.sweep(fill("?x?", "f32"), "gfx942", over=over, offload=True, progress=False)
    assert [point.kernel.occupancy.threads for point in sweep.points] == [64, 96]


def test_tile_sizes_are_an_axis_of_a_given_pipeline():
    pipeline, over = xgpu.pipeline("gfx942", offload=True), {"tile_sizes": [(16, 4), 96]}
    sweep = xgpu.sweep(fill("?x?", "f32"), "gfx942", over=over, pipeline=pipeline, progress=False)
    assert [point.kernel.occupancy.threads for point in sweep.points] == [64, 96]


@pytest.mark.parametrize(
    ("built", "given", "missing"),
    [
        ({}, {"offload": True}, "gpu-offload-pipeline"),
        ({"offload": True}, {"offload": True, "tile_sizes": 64}, "tile sizes"),
        ({"offload": True}, {"offload": True, "fastmath": True}, "gpu-set-fastmath"),
    ],
)
def test_an_option_that_a_given_pipeline_lacks_is_a_warning(built, given, missing):
    pipeline = xgpu.pipeline("sm_90", **built)
    with pytest.warns(xgpu.CompileWarning, match=rf"ask for \({missing}\)"):
        xgpu.compile(fill("?", "f32"), "sm_90", pipeline=pipeline, **given)


@pytest.mark.parametrize("sizes", [(0,), (64, 32), (1, 1, 128), (1, 1, 1, 1)])
def test_tile_sizes_that_no_block_has_are_an_error(sizes):
    with pytest.raises(xgpu.Error, match="no block can have the tile sizes"):
        xgpu.compile(fill("?", "f32"), "sm_90", offload=True, tile_sizes=sizes)


def test_a_compile_without_offloading_imports_none_of_it():
    script = """if True:
        import sys, pathlib, xgpu
        xgpu.compile(pathlib.Path("examples/saxpy.mlir"), "sm_90")
        names = [name for name in sys.modules if name.startswith(("xgpu", "xdsl"))]
        print([name for name in names if any(w in name for w in ("offload", "linalg", "stencil"))])
    """
    root = xgpu.__path__[0] + "/.."
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=root)
    assert (done.stdout, done.stderr) == ("[]\n", "")


def test_a_parallel_loop_with_any_bounds_and_two_reductions():
    source = f"""func.func @f(%a: memref<?x?xi64>, %low: index, %end: index) -> (i64, index) {{
      {CONSTANTS}
      %start = arith.constant 100 : i64
      %r:2 = scf.parallel (%i, %j) = (%low, %c1) to (%end, %end) step (%c3, %c1)
          init (%start, %c0) -> (i64, index) {{
        %v = memref.load %a[%i, %j] : memref<?x?xi64>
        scf.reduce(%v, %i : i64, index) {{
        ^bb0(%x: i64, %y: i64):
          %sum = arith.addi %x, %y : i64
          scf.reduce.return %sum : i64
        }}, {{
        ^bb0(%x: index, %y: index):
          %most = arith.maxui %x, %y : index
          scf.reduce.return %most : index
        }}
      }}
      return %r#0, %r#1 : i64, index
    }}"""
    program, a = xgpu.compile(source, "sm_90", offload=True), np.arange(2500).reshape(50, 50)
    for low, end in (2, 50), (0, 2), (9, 4):
        expected = 100 + a[low:end:3, 1:end].sum(), max(range(low, end, 3), default=0)
        assert program.run("f", a, low, end, check=True) == expected


def test_temporaries_go_to_the_device_and_shared_memory_is_registered():
    source = f"""memref.global "private" constant @table : memref<3xf32> = dense<[1.0, 2.0, 3.0]>
    memref.global "private" @state : memref<3xf32> = dense<1.0>
    func.func @f() -> memref<3xf32> {{
      {CONSTANTS}
      %table = memref.get_global @table : memref<3xf32>
      %scratch = memref.alloc() : memref<3xf32>
      %result = memref.alloc() : memref<3xf32>
      scf.parallel (%i) = (%c0) to (%c3) step (%c1) {{
        %state = memref.get_global @state : memref<3xf32>
        %s = memref.load %state[%i] : memref<3xf32>
        %t = memref.load %table[%i] : memref<3xf32>
        %r = arith.addf %s, %t : f32
        memref.store %r, %state[%i] : memref<3xf32>
        memref.store %r, %scratch[%i] : memref<3xf32>
      }}
      linalg.square ins(%scratch : memref<3xf32>) outs(%result : memref<3xf32>)
      memref.dealloc %scratch : memref<3xf32>
      return %result : memref<3xf32>
    }}"""
    text = str(OFFLOAD.run(source))
    assert (text.count("gpu.alloc"), text.count("gpu.host_register")) == (1, 2)
    program = xgpu.compile(source, "sm_90", offload=True)
    assert [list(program.run("f", check=True)) for _ in range(2)] == [[4, 9, 16], [9, 25, 49]]


def test_a_loop_with_host_only_ops_stays_and_a_function_that_kernels_call_launches_nothing(capsys):
    source = """func.func private @clear(%row: memref<3xf32, strided<[1], offset: ?>>) {
      %zero = arith.constant 0.0 : f32
      linalg.fill ins(%zero : f32) outs(%row : memref<3xf32, strided<[1], offset: ?>>)
      return
    }
    func.func @f(%a: memref<3x3xf32>) {
      scf.forall (%once) in (1) {
        vector.print %once : index
        scf.forall (%i) in (3) {
          %row = memref.subview %a[%i, 0] [1, 3] [1, 1]
              : memref<3x3xf32> to memref<3xf32, strided<[1], offset: ?>>
          func.call @clear(%row) : (memref<3xf32, strided<[1], offset: ?>>) -> ()
        }
      }
      return
    }"""
    with pytest.warns(xgpu.CompileWarning, match=r":7:7: .*cannot run its 'vector\.print'"):
        program = xgpu.compile(source, "sm_90", offload=True)
    program.run("f", a := np.ones((3, 3), np.float32), check=True)
    assert (len(program.kernels), a.any(), capsys.readouterr().out) == (1, False, "0\n")


def nest(write, read, other="%a", inner="0 to 10"):
    return f"""func.func @f(%a: memref<64x64xi32>, %b: memref<64x64xi32>) {{
      affine.for %i = 0 to 10 {{
        affine.for %j = {inner} {{
          %x = affine.load {other}[{read}] : memref<64x64xi32>
          %y = affine.load %a[{write}] : memref<64x64xi32>
          %twice = arith.addi %y, %y : i32
          %z = arith.addi %x, %twice : i32
          affine.store %z, %a[{write}] : memref<64x64xi32>
        }}
      }}
      return
    }}"""


def agree(source, changed):
    """`changed` computes what the host does with the loops of `source`."""
    arrays = np.random.default_rng(0).integers(0, 99, (2, 64, 64), np.int32)
    xgpu.compile(source, "sm_90").run("f", *(expected := arrays.copy()))
    changed.run("f", *arrays, check=True)
    np.testing.assert_array_equal(arrays, expected, source)


@pytest.mark.parametrize(
    ("write", "read", "block"),
    [
        ("%i, %j", "%i + 10, %j + 1", (16, 16, 1)),
        ("%i + 1, %j", "%i, %j + 1", (128, 1, 1)),
        ("%i, %j + 1", "%i, %j", (128, 1, 1)),
        ("0, 2 * %j", "0, 2 * %j + 3", (128, 1, 1)),
    ],
)
def test_only_the_independent_affine_loops_of_a_nest_become_threads(write, read, block):
    source = nest(write, read)
    assert blocks(OFFLOAD.run(source)) == [tuple(map(str, block))]
    agree(source, xgpu.compile(source, "sm_90", offload=True))


def test_a_nest_with_no_independent_loop_stays_with_the_reason():
    source = nest("%i, %j", "%j + 1, %i")
    with pytest.warns(xgpu.CompileWarning, match="line 8 may write what 'affine.load' on line 4"):
        assert not xgpu.compile(source, "sm_90", offload=True).kernels


def test_affine_loops_refuse_arguments_whose_overlap_would_change_the_result():
    a = np.ones((64, 64), np.int32)
    xgpu.compile(nest("%i, %j", "%i, %j", "%b"), "sm_90", offload=True).run("f", a, a, check=True)
    assert a[9, 9] == 3
    with pytest.raises(xgpu.Error, match="argument #0 is written, and overlaps argument #1"):
        xgpu.compile(nest("%i, %j", "%j, %i", "%b"), "sm_90", offload=True).run("f", a, a)


def random_nest(seed):
    choose = random.Random(seed).choice
    terms = ["%i", "%i", "%j", "%j", "0", "%i + %j", "2 * %i", "9 - %j", "%i * 3 + %j", "%j mod 4"]
    one, other = choose(terms), choose(terms)
    read = [choose([each, each, choose(terms)]) for each in (one, other)]
    write, read = (
        ", ".join(f"{term} + {choose([1, 1, 0, 2, 11])}" for term in each)
        for each in ((one, other), read)
    )
    return nest(
        write,
        read,
        inner=choose(["0 to 10", "1 to 9 step 2", "0 to 3", "affine_map<(i) -> (i)>(%i) to 10"]),
    )


def check_nest(source):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", xgpu.CompileWarning)
        tiled = xgpu.Pipeline.of("affine-loop-tile{tile-size=3}").run(source)
        agree(source, xgpu.compile(tiled, "sm_90", offload=True))
        agree(source, xgpu.compile(source, "sm_90", offload=True))


@pytest.mark.parametrize("seed", range(4))
def test_tiling_and_offloading_keep_the_result_of_any_nest(seed):
    check_nest(random_nest(seed))


@pytest.mark.parametrize(
    "passes",
    [
        "convert-linalg-to-parallel-loops",
        "convert-linalg-to-parallel-loops,scf-parallel-loop-fusion,"
        "scf-parallel-loop-tiling{parallel-loop-tile-sizes=8,16},canonicalize",
        "convert-linalg-to-parallel-loops,"
        "scf-parallel-loop-tiling{parallel-loop-tile-sizes=4,8 no-min-max-bounds}",
        "convert-linalg-to-affine-loops,affine-parallelize,lower-affine,canonicalize,"
        "loop-invariant-code-motion",
    ],
)
def test_the_usual_hand_written_pipelines(passes):
    source = """func.func @f(%a: memref<13x7xf32>, %b: memref<7x21xf32>, %c: memref<13x21xf32>) {
      %one = arith.constant 1.0 : f32
      linalg.fill ins(%one : f32) outs(%c : memref<13x21xf32>)
      linalg.matmul ins(%a, %b : memref<13x7xf32>, memref<7x21xf32>) outs(%c : memref<13x21xf32>)
      return
    }"""
    mapped = xgpu.Pipeline.of(passes, "gpu-map-parallel-loops,convert-parallel-loops-to-gpu")
    program, integers = xgpu.compile(mapped.run(source), "sm_90"), np.random.default_rng(0).integers
    a, b, c = (integers(9, size=s).astype(np.float32) for s in ((13, 7), (7, 21), (13, 21)))
    program.run("f", a, b, c, check=True)
    assert program.kernels
    np.testing.assert_array_equal(c, 1 + a @ b)


def test_the_stack_of_a_function_that_a_kernel_calls_is_not_registered():
    source = f"""func.func private @through_stack(%i: index) -> index {{
      %a = memref.alloca() : memref<index>
      %b = memref.alloca() : memref<index>
      %odd = arith.index_cast %i : index to i1
      %either = arith.select %odd, %a, %b : memref<index>
      memref.store %i, %either[] : memref<index>
      %back = memref.load %either[] : memref<index>
      return %back : index
    }}
    func.func @f(%out: memref<3xindex>) {{
      {CONSTANTS}
      scf.parallel (%i) = (%c0) to (%c3) step (%c1) {{
        %v = func.call @through_stack(%i) : (index) -> index
        memref.store %v, %out[%i] : memref<3xindex>
      }}
      return
    }}"""
    xgpu.compile(source, "sm_90", offload=True).run("f", out := np.zeros(3, np.int64))
    assert list(out) == [0, 1, 2]


@pytest.mark.parametrize(("written", "is_parallel"), [("%i", True), ("%i + 1", False)])
def test_two_addresses_of_one_global_are_one_buffer(written, is_parallel):
    source = f"""memref.global @g : memref<8xi32>
    func.func @f() {{
      %one = memref.get_global @g : memref<8xi32>
      %other = memref.get_global @g : memref<8xi32>
      affine.for %i = 0 to 7 {{
        %v = affine.load %one[%i] : memref<8xi32>
        affine.store %v, %other[{written}] : memref<8xi32>
      }}
      return
    }}"""
    result = str(xgpu.Pipeline.of("affine-parallelize").run(source))
    assert ("affine.parallel" in result) == is_parallel


def test_a_tile_that_ends_at_a_minimum_gets_threads():
    source = f"""func.func @f(%out: memref<?xindex>, %n: index) {{
      {CONSTANTS}
      %c64 = arith.constant 64 : index
      scf.parallel (%tile) = (%c0) to (%n) step (%c64) {{
        %rest = arith.subi %n, %tile : index
        %size = arith.minsi %rest, %c64 : index
        scf.parallel (%i) = (%c0) to (%size) step (%c1) {{
          %at = arith.addi %tile, %i : index
          memref.store %at, %out[%at] : memref<?xindex>
        }}
      }}
      return
    }}"""
    assert blocks(OFFLOAD.run(source)) == [("32", "8", "1")]
    xgpu.compile(source, "sm_90", offload=True).run("f", out := np.zeros(70, np.int64), 70)
    assert list(out) == list(range(70))


@pytest.mark.parametrize(("target", "is_parallel"), [("%b", True), ("%either", False)])
def test_a_choice_of_buffers_may_be_the_one_that_is_read(target, is_parallel):
    text = f"""func.func @f(%a: memref<9xf32>, %b: memref<9xf32>, %flag: i1) {{
      %either = arith.select %flag, %a, %b : memref<9xf32>
      affine.for %i = 0 to 8 {{
        %v = affine.load %a[%i] : memref<9xf32>
        affine.store %v, {target}[%i + 1] : memref<9xf32>
      }}
      return
    }}"""
    output = xgpu.to_text(xgpu.Pipeline.of("affine-parallelize").run(text))
    assert ("affine.parallel" in output) == is_parallel
