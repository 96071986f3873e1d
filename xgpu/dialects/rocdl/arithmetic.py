"""The hardware's approximate math functions."""

from typing import ClassVar

from xdsl.ir import SSAValue
from xdsl.irdl import VarConstraint, operand_def, result_def, traits_def
from xdsl.traits import Pure

from xgpu.dialects.llvm.constraints import FLOAT, FLOAT_LIKE

from .availability import GFX1250
from .base import AMDGCNOp


class MathOp(AMDGCNOp):
    """
    A math function in one instruction, to about 1 ulp. `log` is to base 2; angles are in turns.
    """

    arg = operand_def(FLOAT)
    res = result_def(FLOAT)
    traits = traits_def(Pure())
    assembly_format = "$arg type($arg) attr-dict `->` type($res)"
    OVERLOADS = ("res",)

    def __init__(self, arg: SSAValue) -> None:
        super().__init__(operands=[arg], result_types=[arg.type])


class CosOp(MathOp, op="rocdl.cos"): ...


class Exp2Op(MathOp, op="rocdl.exp2"): ...


class LogOp(MathOp, op="rocdl.log"): ...


class RcpOp(MathOp, op="rocdl.rcp"): ...


class SinOp(MathOp, op="rocdl.sin"): ...


class SqrtOp(MathOp, op="rocdl.sqrt"): ...


class TanhOp(MathOp, op="rocdl.tanh", on=GFX1250): ...


class ExpOp(MathOp, op="rocdl.exp"):
    # `llvm.amdgcn.exp` is the export instruction of graphics shaders.
    INTRINSIC = "llvm.exp"


class FMed3Op(AMDGCNOp, op="rocdl.fmed3"):
    """The median of three floats."""

    T: ClassVar = VarConstraint("T", FLOAT_LIKE)
    src0 = operand_def(T)
    src1 = operand_def(T)
    src2 = operand_def(T)
    res = result_def(T)
    traits = traits_def(Pure())
    assembly_format = "$src0 `,` $src1 `,` $src2 attr-dict `:` type($res)"
    OVERLOADS = ("res",)

    def __init__(self, a: SSAValue, b: SSAValue, c: SSAValue) -> None:
        super().__init__(operands=[a, b, c], result_types=[a.type])
