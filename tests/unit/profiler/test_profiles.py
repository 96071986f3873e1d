"""What a profile holds, and its forms: text, JSON, a notebook's view and a sweep's columns."""

import json
from pathlib import Path

import numpy as np
import pytest
from profiler.profiled import FIRST_LINE, SIZE, aligned, kernel_of, profile_of, source_of

import xgpu
from xgpu.api.profile import COUNTERS
from xgpu.tools.main import main

SAXPY = Path(__file__).parents[3] / "examples" / "saxpy.mlir"
WASTEFUL = """%v = memref.load %a[%n] : BUFFER  // <b> \x1b[2J
    memref.store %v, %tile[%n] : TILE
    gpu.barrier  %is_first = arith.cmpi eq, %t, %c0 : index
    scf.if %is_first { %w = memref.load %tile[%n] : TILE  memref.store %w, %o[%t] : BUFFER }"""


@pytest.fixture(scope="module")
def wasteful():
    return profile_of(kernel_of(WASTEFUL, "sm_90"), range(0, 32 * 32, 32))


@pytest.fixture(scope="module")
def saxpy():
    return xgpu.compile(SAXPY, "sm_90")


def vectors(size):
    return aligned(np.ones(size)), aligned(np.zeros(size))


def test_the_worst_lines_come_first_with_their_causes(wasteful):
    assert [
        (cause.line - FIRST_LINE, cause.text.partition(":")[0]) for cause in wasteful.causes
    ] == [
        (1, "32 passes over the banks a request, where 1 would do"),
        (0, "32 sectors a request, where 4 would do"),
        (3, "lanes part at 1 of 1 branches"),
    ]
    assert f"line {FIRST_LINE}:   32 sectors a request, where 4 would do" in repr(wasteful)


def test_the_lines_add_up_and_one_that_did_not_run_has_zeros(wasteful):
    lines = wasteful.lines
    assert wasteful.totals == {name: sum(row[name] for row in lines.values()) for name in COUNTERS}
    assert (lines[1000], 1000 in lines) == (dict.fromkeys(COUNTERS, 0), False)


def test_the_source_stays_text(wasteful):
    pages = wasteful._repr_html_(), wasteful.compare(wasteful)._repr_html_()
    assert [page.count("&lt;b&gt;") for page in pages] == [1, 2]
    assert [page.count("xg-number xg-waste") for page in pages] == [3, 6]
    assert not any("\x1b" in text for text in (*pages, repr(wasteful)))


def test_a_profile_runs_the_program_and_counts_only_its_own_call(saxpy):
    x, y = vectors(1000)
    first = saxpy.profile("saxpy", 2.0, x, y)
    saxpy.run("saxpy", 2.0, x, y, check=True)
    second = saxpy.profile("saxpy", 2.0, x, y)
    assert (y == 6).all()
    assert first.totals == second.totals
    assert first.kernels["saxpy_kernel"] == (1, 8, 8, first.totals)
    assert (first.totals["global_requests"], first.totals["global_sectors"]) == (3 * 32, 3 * 125)


def test_the_launches_of_a_host_function_add_up():
    kernel = source_of("memref.store %one, %o[%t] : BUFFER")
    buffer = f"memref<{SIZE}xf32>"
    program = xgpu.compile(
        f"""module attributes {{gpu.container_module}} {{ {kernel}
        func.func @f(%o: {buffer}, %numbers: memref<64xi32>, %times: index) -> index {{
          %c0 = arith.constant 0 : index  %c1 = arith.constant 1 : index
          %c32 = arith.constant 32 : index
          scf.for %i = %c0 to %times step %c1 {{
            gpu.launch_func @m::@k blocks in (%times, %c1, %c1) threads in (%c32, %c1, %c1)
              args(%o : {buffer}, %o : {buffer}, %numbers : memref<64xi32>)
          }}
          return %times : index
        }} }}""",
        "gfx942",
    )
    arrays = aligned(np.zeros(SIZE)), np.zeros(64, np.int32)
    profile = program.profile("f", *arrays, 3)
    assert (profile.result, profile.kernels["k"][:3]) == (3, (3, 9, 9))
    assert profile.totals["global_sectors"] == 9 * 4
    idle = program.profile("f", *arrays, 0)
    assert (repr(idle), idle.totals["instructions"]) == ("no kernel was launched", 0)
    assert "no kernel" in idle._repr_html_()


def test_a_sample_is_scaled_to_the_grid_and_leaves_the_arrays(saxpy):
    x, y = vectors(128 * 100)
    sampled = saxpy.profile("saxpy", 2.0, x, y, sample=7)
    assert not y.any()
    assert sampled.totals == saxpy.profile("saxpy", 2.0, x, y).totals
    assert "100 blocks, estimated from 7" in repr(sampled)


def test_a_sample_is_spread_over_a_huge_grid():
    """Only the first half of the columns stores."""
    kernel = kernel_of(
        """%x = gpu.block_id x  %is_left = arith.cmpi ult, %x, %c32 : index
        scf.if %is_left { memref.store %one, %o[%t] : BUFFER }""",
        "sm_90",
    )
    grid, arrays = (64, 2**15, 2**15), (*vectors(SIZE), np.zeros(64, np.int32))
    requests = kernel.profile(grid, 32, *arrays, sample=1024).totals["global_requests"]
    assert requests == pytest.approx(2**35, rel=0.1)


@pytest.mark.parametrize("sample", [0, -1, 0.5, True, "all"])
def test_a_sample_is_a_positive_integer(saxpy, sample):
    with pytest.raises(xgpu.Error, match="a sample is a number of blocks"):
        saxpy.profile("saxpy", 2.0, *vectors(8), sample=sample)


def test_a_sample_must_not_leave_globals_half_written():
    body = "%g = memref.get_global @g : memref<f32>  memref.store %one, %g[] : memref<f32>"
    kernel = kernel_of(body, "sm_90", "memref.global @g : memref<f32> = dense<0.0>")
    with pytest.raises(xgpu.Error, match="globals half written"):
        kernel.profile(9, 1, *vectors(SIZE), np.zeros(64, np.int32), sample=2)


def test_a_global_that_is_only_kept_for_the_linker_is_no_state():
    text = """@id = addrspace(1) global i8 0
    @llvm.compiler.used = appending addrspace(1) global [1 x ptr]
      [ptr addrspacecast (ptr addrspace(1) @id to ptr)], section "llvm.metadata"
    define amdgpu_kernel void @k() { ret void }"""
    profile = xgpu.compile(text, "gfx942").kernels["k"].profile(9, 1, sample=2)
    assert profile.totals["instructions"] == 9


def test_code_from_a_header_counts_at_the_line_that_it_was_inlined_into(tmp_path):
    (file := tmp_path / "kernel.cu").write_text("first\nsecond\nput(out);\n")
    text = f"""define ptx_kernel void @k(ptr %out) !dbg !3 {{
      store i32 1, ptr %out, !dbg !DILocation(line: 9, scope: !4, inlinedAt: !5)
      ret void, !dbg !5
    }}
    !llvm.dbg.cu = !{{!0}}
    !llvm.module.flags = !{{!6}}
    !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: LineTablesOnly)
    !1 = !DIFile(filename: "{file}", directory: "")
    !2 = !DIFile(filename: "header.h", directory: "")
    !3 = distinct !DISubprogram(name: "k", file: !1, line: 1, type: !7, unit: !0, spFlags: 8)
    !4 = distinct !DISubprogram(name: "put", file: !2, line: 8, type: !7, unit: !0, spFlags: 8)
    !5 = !DILocation(line: 3, scope: !3)
    !6 = !{{i32 2, !"Debug Info Version", i32 3}}
    !7 = !DISubroutineType(types: !{{}})"""
    profile = xgpu.compile(text, "sm_90").kernels["k"].profile(1, 1, np.zeros(1, np.int32))
    assert (list(profile.places), profile.lines[3]["global_requests"]) == ([(str(file), 3)], 1)
    assert "put(out);" in repr(profile)


def test_a_sweep_has_the_counters_as_columns():
    def run(program, point):
        return program.profile("saxpy", 2.0, *vectors(point["size"]))

    def source(size):
        return SAXPY if size else "not MLIR"

    sweep = xgpu.sweep(source, "gfx942", over={"size": [64, 256, 0]}, run=run, progress=False)
    assert [(row["global_sectors"], row["seconds"]) for row in sweep.rows] == [
        (24, None),
        (96, None),
        (None, None),
    ]
    assert "global sectors" in repr(sweep)
    assert "global sectors" in sweep.to_svg()


def test_the_command(tmp_path, capsys):
    np.save(array := tmp_path / "x.npy", np.ones(256, np.float32))
    command = ["profile", str(SAXPY), "--args", "2", str(array), str(array)]
    assert main([*command, "--json"]) == 0
    written = json.loads(capsys.readouterr().out)
    assert (written["version"], written["target"]) == (1, "sm_90")
    assert written["totals"] == {n: sum(row[n] for row in written["lines"]) for n in COUNTERS}

    assert main([*command, "--json", "--target", "sm_90", "--target", "gfx942"]) == 0
    profiles = json.loads(capsys.readouterr().out)["profiles"]
    assert [each["totals"]["global_requests"] for each in profiles] == [24, 12]

    assert main([*command, "--grid", "1"]) == 1
    assert "needs both --grid and --block" in capsys.readouterr().err


def test_what_a_kernel_prints_stays_out_of_the_json(tmp_path, capsys):
    (file := tmp_path / "k.mlir").write_text(
        'gpu.module @m { gpu.func @k() kernel { gpu.printf "hello"\n gpu.return } }'
    )
    assert main(["profile", str(file), "--grid", "1", "--block", "2", "--json"]) == 0
    printed = capsys.readouterr()
    assert (list(json.loads(printed.out)["kernels"]), printed.err) == (["k"], "hellohello")
