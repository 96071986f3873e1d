"""The stock `xdsl-opt`, with xgpu installed."""

import subprocess
import sys
from pathlib import Path

import pytest
from xdsl.frontend.mlir import MLIRFrontend
from xdsl.targets.mlir import MLIRTarget
from xdsl.transforms import get_all_passes
from xdsl.universe import XDSL_UNIVERSE
from xdsl.utils.exceptions import ParseError
from xdsl.xdsl_opt_main import xDSLOptMain

import xgpu
from xgpu.compiler.passes import PASS_NAMES

SAXPY = Path(__file__).parents[3] / "benchmarks/kernels/small/saxpy.mlir"

KERNEL = """gpu.module @m {
  gpu.func @k(%out: memref<index>) kernel attributes {known_block_size = array<i32: 96, 1, 1>} {
    %id = gpu.thread_id x
    %zero = arith.constant 0 : index
    %same = arith.addi %id, %zero : index
    memref.store %same, %out[] : memref<index>
    gpu.return
  }
}"""

STOCK = """func.func @f(%m: memref<8xf32>) {
  %0 = arith.constant 0 : index
  %1 = arith.constant 1 : index
  %named = "gpu.thread_id"() <{dimension = #gpu<dim x>}> : () -> index
  %buffer = memref.alloc() : memref<8xf32>
  "scf.parallel"(%0, %named, %1) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>}> ({
  ^bb0(%i: index):
    %v = memref.load %buffer[%i] : memref<8xf32>
    memref.store %v, %m[%i] : memref<8xf32>
    scf.reduce
  }) : (index, index, index) -> ()
  memref.dealloc %buffer : memref<8xf32>
  printf.print_format "{}", %named : index
  func.return
}"""


@pytest.fixture
def xdsl_opt(tmp_path, capsys):
    def run(text, *flags):
        (path := tmp_path / "input.mlir").write_text(text)
        xDSLOptMain(args=[str(path), *flags]).run()
        return capsys.readouterr().out

    return run


def test_a_run_that_asks_for_nothing_is_stock_and_imports_little(tmp_path):
    (path := tmp_path / "input.mlir").write_text(STOCK)
    script = """if True:
        import importlib.metadata as metadata, sys
        if sys.argv.pop() == "without":
            found = metadata.entry_points
            metadata.entry_points = lambda **q: [e for e in found(**q) if e.name != "xgpu"]
        from xdsl.xdsl_opt_main import xDSLOptMain
        xDSLOptMain().run()
        print(sum(name.startswith("xgpu") for name in sys.modules), file=sys.stderr)"""
    command = [sys.executable, "-c", script, path, "-p", "cse,gpu-map-parallel-loops"]
    runs = [
        subprocess.run([*command, each], capture_output=True, text=True, check=True)
        for each in ("with", "without")
    ]
    assert runs[0].stdout == runs[1].stdout
    assert 0 == int(runs[1].stderr) < int(runs[0].stderr) < 12


def test_a_request_does_not_outlast_its_run(xdsl_opt):
    before = xdsl_opt(STOCK)
    xdsl_opt(KERNEL, "-p", "convert-gpu-to-nvvm")
    assert xdsl_opt(STOCK) == before


def test_the_formats_of_xdsl_stay_its_own(xdsl_opt):
    xDSLOptMain(args=["-p", "convert-gpu-to-nvvm"])  # asks for a pass, and never runs
    assert "scf.parallel (" not in xdsl_opt(STOCK)
    assert XDSL_UNIVERSE.all_frontends["mlir"]() is MLIRFrontend
    assert XDSL_UNIVERSE.all_targets["mlir"]() is MLIRTarget


def test_the_parser_of_xdsl_can_be_asked_for(xdsl_opt):
    with pytest.raises(ParseError):
        xdsl_opt(KERNEL, "-f", "mlir", "-p", "symbol-dce")
    assert "gpu.thread_id x" in xdsl_opt(STOCK, "-f", "mlir", "-p", "symbol-dce")


def test_each_pass_has_a_name_of_its_own():
    available = xDSLOptMain(args=[]).available_passes
    for name in PASS_NAMES:
        own = f"xgpu-{name}" if name in get_all_passes() else name
        assert available[own]().name == own


def test_after_passes_of_xdsl(xdsl_opt):
    output = xdsl_opt(KERNEL, "-p", "canonicalize,cse,convert-gpu-to-nvvm{has-redux=1}")
    assert "nvvm.maxntid = array<i32: 96, 1, 1>" in output
    assert "llvm.add" not in output


def test_stock_ops_that_xdsl_creates_are_lowered(xdsl_opt):
    passes = "memref-to-gpu,gpu-map-parallel-loops,printf-to-llvm,convert-parallel-loops-to-gpu"
    output = xdsl_opt(STOCK, "-p", passes)
    assert "gpu.launch blocks" in output
    assert "gpu.dealloc" in output
    assert "llvm.call @printf" in output
    xgpu.parse(output)


@pytest.mark.parametrize(
    ("passes", "target", "expected"),
    [
        ("convert-gpu-to-nvvm", "llvm-ir", '"nvvm.maxntid"="96,1,1"'),
        ("convert-gpu-to-nvvm", "ptx{chip=sm_90}", ".maxntid 96, 1, 1"),
        ("rocdl-attach-target{chip=gfx90a},convert-gpu-to-rocdl", "amdgcn", "--gfx90a"),
    ],
)
def test_targets(xdsl_opt, passes, target, expected):
    assert expected in xdsl_opt(xdsl_opt(KERNEL, "-p", passes), "-f", "xgpu", "-t", target)


@pytest.mark.parametrize(
    ("pipeline", "target", "expected"),
    [
        ("gpu-lower-to-nvvm-pipeline{cubin-chip=sm_90}", "ptx", "ntid 256, 1, 1"),
        ("gpu-lower-to-rocdl-pipeline{chip=gfx942}", "amdgcn", ".max_flat_workgroup_size: 256"),
        ("gpu-lower-to-nvvm-pipeline", "llvm-ir", "@mgpuLaunchKernel("),
    ],
)
def test_pipelines_need_only_a_chip(xdsl_opt, pipeline, target, expected):
    assert expected in xdsl_opt(SAXPY.read_text(), "-p", pipeline, "-t", target)


def test_errors_are_short_diagnostics(xdsl_opt):
    flags = ["-p", "convert-gpu-to-nvvm", "--verify-diagnostics"]
    output = xdsl_opt(KERNEL.replace("96", "9600"), *flags)
    assert "input.mlir:2:3: error: the block size in x is at least 9600" in output
    assert "memref.store" not in output
