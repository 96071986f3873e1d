"""Divides halves on NVIDIA's chips without the division of single precision."""

from dataclasses import dataclass
from typing import ClassVar

from xdsl.dialects.builtin import IntegerAttr, IntegerType, Signedness, f16, f32, i32
from xdsl.ir import Operation, SSAValue

from xgpu.dialects import llvm, nvvm
from xgpu.transforms.base import Pass, ops_within
from xgpu.transforms.canonicalize import canonicalize
from xgpu.transforms.utils.editing import Emitter, replace_op

_EXPONENT_BITS = 0x7F800000


@dataclass(frozen=True)
class OptimizeForNVVMTargetPass(Pass):
    """Turns each `llvm.fdiv` of f16 into an approximate reciprocal and a correction."""

    name: ClassVar[str] = "llvm-optimize-for-nvvm-target"

    def run(self, root: Operation) -> None:
        for op in ops_within(root, llvm.FDivOp):
            if op.res.type == f16:
                replace_op(op, [_divide(op.lhs, op.rhs, Emitter.before(op))])
        canonicalize(root, rewrites=False)


def _divide(left: SSAValue, right: SSAValue, emit: Emitter) -> SSAValue:
    def constant(number: int) -> SSAValue:
        return emit(llvm.ConstantOp(IntegerAttr(number, IntegerType(32, Signedness.UNSIGNED)), i32))

    dividend, divisor = (emit(llvm.FPExtOp(each, f32)) for each in (left, right))
    reciprocal = emit(nvvm.RcpApproxFtzF32Op(divisor))
    estimate = emit(llvm.FMulOp(dividend, reciprocal))
    residue = emit(llvm.FMAOp(estimate, emit(llvm.FNegOp(divisor)), dividend))
    improved = emit(llvm.FMAOp(residue, reciprocal, estimate))
    # The step would turn an infinity into a NaN, and lose the sign of a zero.
    ones, zero = constant(_EXPONENT_BITS), constant(0)
    exponent = emit(llvm.AndOp(emit(llvm.BitcastOp(estimate, i32)), ones))
    is_special = emit(
        llvm.OrOp(*(emit(llvm.ICmpOp(exponent, each, "eq")) for each in (zero, ones)))
    )
    return emit(llvm.FPTruncOp(emit(llvm.SelectOp(is_special, estimate, improved)), f16))
