"""Every math op on floats, in every precision, reaches both vendors' assembly."""

import pytest

import xgpu
from xgpu.backend import toolchain
from xgpu.dialects.core import math

INTEGER_OPS = {"absi", "ctlz", "ctpop", "cttz", "ipowi"}
OPERANDS = {"atan2": "%x, %y", "copysign": "%x, %y", "powf": "%x, %y", "fma": "%x, %y, %y"}
OPERANDS |= {"clampf": "%x to [%y, %y]", "fpowi": "%x, %n", "ipowi": "%n, %n"}


def use_of(name, floats, shaped):
    integers = shaped("i32")
    type = integers if name in INTEGER_OPS else floats
    operands = OPERANDS.get(name, "%n" if name in INTEGER_OPS else "%x")
    result = shaped("i1") if name.startswith("is") else type
    types = f"{type}, {integers}" if name == "fpowi" else type
    return f"""%{name}:{1 + (name == "sincos")} = math.{name} {operands} : {types}
      llvm.store volatile %{name}#0, %out : {result}, !llvm.ptr"""


@pytest.mark.parametrize(
    ("chip", "library"), [("sm_90", toolchain.LIBDEVICE), ("gfx942", toolchain.OCML)]
)
@pytest.mark.parametrize(("element", "lanes"), [("f16", 2), ("bf16", 0), ("f32", 2), ("f64", 0)])
def test_every_op_compiles(chip, library, element, lanes):
    if library.find() is None:
        pytest.skip(f"needs {library.name}")

    def shaped(scalar):
        return f"vector<{lanes}x{scalar}>" if lanes else scalar

    names = [op.name.removeprefix("math.") for op in math.DIALECT.operations]
    body = "\n".join(use_of(name, shaped(element), shaped) for name in names)
    arguments = (
        f"%x: {shaped(element)}, %y: {shaped(element)}, %n: {shaped('i32')}, %out: !llvm.ptr"
    )
    text = f"gpu.module @m {{ gpu.func @k({arguments}) kernel {{ {body}\n gpu.return }} }}"
    code = xgpu.compile(text, chip).compilation.code
    assert code.optimized_llvm_ir.count("store volatile") == len(names) == 46
    assert "k" in code.assembly


@pytest.mark.parametrize("type", ["f32", "f64"])
def test_exact_functions_need_no_libdevice(type, monkeypatch, tmp_path):
    monkeypatch.setenv("XGPU_LIBDEVICE", str(tmp_path / "nothing"))
    instructions = {
        "math.fma %x, %y, %y": "fma.rn",
        "math.absf %x": "abs",
        "math.ceil %x": "cvt.rpi",
        "math.floor %x": "cvt.rmi",
        "math.roundeven %x": "cvt.rni",
        "math.copysign %x, %y": "copysign",
        "arith.maxnumf %x, %y": "max",
        "arith.minnumf %x, %y": "min",
    }

    def assembly(op):
        text = f"""gpu.module @m {{
          gpu.func @k(%x: {type}, %y: {type}, %out: !llvm.ptr) kernel {{
            %0 = {op} : {type}
            llvm.store %0, %out : {type}, !llvm.ptr
            gpu.return
          }} }}"""
        return xgpu.compile(text, "sm_90").assembly

    for op, instruction in instructions.items():
        assert f"\t{instruction}.{type}" in assembly(op)
    with pytest.raises(xgpu.Error, match="cannot find libdevice"):
        assembly("math.exp %x")
