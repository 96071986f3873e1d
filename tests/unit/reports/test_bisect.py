from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from xdsl.dialects.builtin import FloatAttr, IndexType, IntegerAttr, f32

import xgpu
from xgpu.api.outcome import Outcome, first_difference
from xgpu.dialects import gpu
from xgpu.dialects.core import arith
from xgpu.reports.bisect import Search
from xgpu.tools.main import main

SCALE = """
func.func @scale(%x: memref<?xf32>, %y: memref<?xf32>) {
  %one = arith.constant 1 : index
  %threads = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %threads, %sy = %one, %sz = %one) {
    %factor = arith.constant 3.0 : f32
    %v = memref.load %x[%tx] : memref<?xf32>
    %scaled = arith.mulf %v, %factor : f32
    memref.store %scaled, %y[%tx] : memref<?xf32>
    gpu.terminator
  }
  return
}"""

# Gives most passes of the default pipeline something to do.
BUSY = """
func.func @main(%x: memref<2x64xf32>, %unused: memref<?xi32>, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c64 = arith.constant 64 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    %length = memref.dim %unused, %c0 : memref<?xi32>
    %row = memref.subview %x[%bx, 0] [1, 64] [1, 1]
        : memref<2x64xf32> to memref<64xf32, strided<[1], offset: ?>>
    %v = memref.load %row[%tx] : memref<64xf32, strided<[1], offset: ?>>
    %power = scf.for %i = %length to %n step %c1 iter_args(%p = %v) -> f32 {
      %next = arith.mulf %p, %v : f32
      scf.yield %next : f32
    }
    %sum = gpu.all_reduce add %power uniform {} : (f32) -> f32
    memref.store %sum, %row[%tx] : memref<64xf32, strided<[1], offset: ?>>
    gpu.terminator
  }
  %last = memref.load %x[%c1, %c0] : memref<2x64xf32>
  vector.print %last : f32
  return %last : f32
}"""


def planted(change):
    class Planted(xgpu.Pass):
        name = "planted"

        def run(self, root):
            for op in list(root.walk()):
                change(op)

    return Planted()


def set_constant(old, new):
    def change(op):
        if isinstance(op, arith.ConstantOp) and op.value == old:
            op.properties["value"] = new

    return planted(change)


def arrays():
    return np.arange(4, dtype=np.float32), np.zeros(4, np.float32)


@pytest.mark.parametrize("target", ["sm_90", "gfx942"])
def test_the_module_runs_after_every_default_pass(target):
    x = np.arange(128, dtype=np.float32).reshape(2, 64) % 4
    bisection = xgpu.bisect(BUSY, target, x, np.zeros(1, np.int32), 3)
    assert bisection.reason == "no pass changes the results"
    passes = [each.name for each in xgpu.pipeline(target)]
    assert [name for name, _ in bisection.verdicts] == [*passes, "llvm-optimizer"]
    ran = {name for name, verdict in bisection.verdicts if verdict == "keeps the results"}
    assert {"gpu-drop-unused-parameters", "convert-scf-to-cf", "gpu-select-chip"} <= ran


def test_kernels_that_take_bare_pointers_run():
    source = SCALE.replace("?x", "4x").replace("%x: ", "%unused: memref<2x2xi8>, %x: ")
    source = source.replace(
        "    %factor", "    %rank = memref.rank %unused : memref<2x2xi8>\n    %factor"
    )
    arguments = (np.zeros((2, 2), np.int8), *arrays())
    bare = "convert-gpu-to-nvvm{use-bare-ptr-memref-call-conv}"
    passes = f"gpu-kernel-outlining,{bare},gpu-drop-unused-parameters"
    bisection = xgpu.bisect(source, "sm_90", *arguments, pipeline=passes)
    assert [verdict for _, verdict in bisection.verdicts] == ["keeps the results"] * 4
    pipeline = xgpu.pipeline("sm_90").replace("convert-gpu-to-nvvm", bare)
    xgpu.compile(source, "sm_90", pipeline=pipeline).run("scale", *arguments, device="sim")
    assert [each.tolist() for each in arguments[1:]] == [[0, 1, 2, 3], [0, 3, 6, 9]]


def test_a_planted_pass_is_named_with_the_first_difference():
    x, y = arrays()
    wrong = set_constant(FloatAttr(3.0, f32), FloatAttr(3.0001, f32))
    pipeline = xgpu.Pipeline.of("gpu-kernel-outlining", "lower-affine", wrong, "cse")
    bisection = xgpu.bisect(SCALE, "gfx942", x, y, pipeline=pipeline)
    assert bisection.culprit == "planted"
    assert str(bisection).splitlines() == [
        "gpu-kernel-outlining  keeps the results",
        "lower-affine          changes nothing",
        "planted               changes the results",
        "pass 3, 'planted', changes the results",
        "at argument #1, element [1] (3 of 4 differ)",
        "  expected: 3.0",
        "  found:    3.0001",
    ]
    assert "3.0001" in bisection.step.after
    assert "expected: 3.0" in bisection._repr_html_()
    assert not y.any()
    assert xgpu.bisect(SCALE, "gfx942", x, y, pipeline=wrong, tolerance=1e-4).culprit is None


def test_a_pass_that_fails_or_breaks_the_program():
    def drop_terminator(op):
        if isinstance(op, gpu.TerminatorOp):
            op.detach()

    bisection = xgpu.bisect(SCALE, "sm_90", *arrays(), pipeline=planted(drop_terminator))
    assert bisection.reason.startswith("pass 1, 'planted', fails\n")
    wider = set_constant(IntegerAttr(4, IndexType()), IntegerAttr(5, IndexType()))
    bisection = xgpu.bisect(SCALE, "sm_90", *arrays(), pipeline=wider, check=True)
    assert "makes the program fail" in bisection.reason
    assert "out of bounds" in bisection.reason
    assert "%v = memref.load" in bisection.reason


def test_arrays_overlap_in_every_run():
    x, _ = arrays()
    pipeline = "gpu-kernel-outlining,gpu-assume-buffers{distinct},gpu-annotate-buffers"
    bisection = xgpu.bisect(SCALE, "sm_90", x, x, pipeline=pipeline, check=True)
    assert "argument #0 shares memory with argument #1" in bisection.reason
    assert x.tolist() == [0, 1, 2, 3]


def test_what_cannot_be_run_is_not_blamed():
    pipeline = "gpu-kernel-outlining,convert-func-to-llvm,gpu-lower-to-nvvm-pipeline"
    bisection = xgpu.bisect(SCALE, "sm_90", *arrays(), pipeline=pipeline)
    assert bisection.reason == "no pass changes the results, but 3 of 4 could not be judged"
    assert "signature of 'scale'" in bisection.verdicts[1].text
    assert "gpu.binary" in bisection.verdicts[2].text


def test_a_program_that_fails_from_the_start_is_an_error():
    with pytest.raises(xgpu.Error, match=r"(?s)takes 2 arguments.*before any pass"):
        xgpu.bisect(SCALE, "sm_90")


def test_no_pass_is_blamed_for_a_program_that_varies():
    outcomes = iter(Outcome((), (), text) for text in "abc")
    trial = SimpleNamespace(run=lambda _, **options: next(outcomes))
    with pytest.raises(xgpu.Error, match="two runs of the program differ at line 1"):
        Search(xgpu.parse(SCALE), trial, 0).through(xgpu.Pipeline.of("gpu-kernel-outlining"))


def test_command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("busy.mlir").write_text(BUSY)
    np.save("x.npy", np.ones((2, 64), np.float32))
    np.save("u.npy", np.zeros(1, np.int32))
    command = ["bisect", "busy.mlir", "--args", "x.npy", "u.npy", "3", "--pass-pipeline"]
    passes = "gpu-kernel-outlining,gpu.module(lower-affine,gpu-expand-all-reduce{subgroup-size=64})"
    assert main([*command, f"builtin.module({passes})", "--diff"]) == 1
    out, err = capsys.readouterr()
    assert "-      %" in out
    assert out.endswith("gpu-expand-all-reduce  changes the results\n")
    assert err.startswith(
        "error: pass 3, 'gpu-expand-all-reduce', changes the results\nat line 1 of"
    )
    assert main([*command, f"{passes},rocdl-attach-target{{chip=gfx90a}}"]) == 0
    assert capsys.readouterr().out.endswith("no pass changes the results\n")


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("sum 1.0001e3 (2)", "sum 1000 (2)", True),
        ("sum 1.1", "sum 1.0", False),
        ("count 100001", "count 100000", False),
        ("sum 1.0", "max 1.0", False),
        ("1.0\n", "1.0\n2.0\n", False),
    ],
)
def test_the_tolerance_covers_printed_floats(one, other, is_same):
    difference = first_difference(Outcome((), (), one), Outcome((), (), other), 1e-3)
    assert (difference is None) == is_same
