"""Following a hint must help."""

import re
import subprocess

import pytest

import xgpu
from benchmarks.programs import Gap, find_program
from xgpu.compiler.passes import find_pass


def hint_for(name):
    try:
        find_pass(name)
    except xgpu.Error as error:
        return error.hint
    return ""


def test_no_pass_of_mlir_is_taken_for_a_typo():
    try:
        listing = subprocess.check_output([find_program("mlir-opt"), "--list-passes"], text=True)
    except Gap as gap:
        pytest.skip(str(gap))
    names = re.findall(r"^  --([\w-]+)", listing, re.MULTILINE)
    assert "mem2reg" in names
    assert [name for name in names if "did you mean" in hint_for(name)] == []


def test_a_typo_is_recognised():
    assert hint_for("gpu-kernel-outline") == "did you mean 'gpu-kernel-outlining'?"


@pytest.mark.parametrize(
    ("op", "words"),
    [
        ("%m = gpu.alloc () : memref<4xf32>", "only host code can do this"),
        ("%c = complex.bitcast %x : i64 to complex<f32>", "has no rule for this one"),
    ],
)
def test_an_op_that_no_pass_lowers_in_device_code(op, words):
    text = f"""gpu.module @m {{ gpu.func @k(%x: i64) kernel {{ {op} gpu.return }} }}"""
    with pytest.raises(xgpu.Error, match=words):
        xgpu.compile(text, "sm_90", optimize=False)
