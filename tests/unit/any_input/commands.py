"""Every way to hand xgpu a file, behind one interface."""

import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import xgpu
from xgpu.tools import main, opt, translate

_TOOLS = {"xgpu": main, "xgpu-opt": opt, "xgpu-translate": translate}

PROGRAM = """\
// A comment.
llvm.func @identity(%a: i32) -> i32 {
  llvm.return %a : i32
}
func.func @main() {
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %answer = arith.constant 42 : i32
    gpu.printf "answer %d\\n", %answer : i32
    gpu.terminator
  }
  return
}
"""
LOWERED = PROGRAM.partition("func.func")[0]


class Outcome(NamedTuple):
    status: int
    output: str
    errors: str


def command(tool, *arguments, stdin=b""):
    """Runs in this process, which saves a second of imports."""
    output, errors = (io.TextIOWrapper(io.BytesIO(), "utf-8", "backslashreplace") for _ in "12")
    given = io.TextIOWrapper(io.BytesIO(stdin))
    with redirect_stdout(output), redirect_stderr(errors), mock.patch.object(sys, "stdin", given):
        status = _TOOLS[tool].main([str(each) for each in arguments])
    texts = [each.detach().getvalue().decode(errors="surrogateescape") for each in (output, errors)]
    assert "internal error" not in texts[1], texts[1]
    return Outcome(status, *texts)


def _api(path, *, stdin=b""):
    try:
        return Outcome(0, xgpu.compile(stdin if path == "-" else Path(path), "sm_90").llvm_ir, "")
    except xgpu.Error as error:
        return Outcome(1, "", str(error))


def _reader(tool, *flags):
    return lambda path, *more, **stdin: command(tool, *flags, *more, path, **stdin)


READERS = {
    "opt": _reader("xgpu-opt"),
    "translate": _reader("xgpu-translate", "--mlir-to-llvmir"),
    "compile": _reader("xgpu", "compile", "--target", "sm_90", "--emit", "llvm"),
    "run": _reader("xgpu", "run", "--device", "sim"),
    "api": _api,
}


def program_for(reader):
    return LOWERED if reader == "translate" else PROGRAM


def kernel(body, arguments="", *, name="@k", before=""):
    function = f"gpu.func {name}({arguments}) kernel {{\n{body}\ngpu.return\n}}"
    return f"gpu.module @device {{\n{before}\n{function}\n}}\n"
