"""Lowers the math dialect to LLVM's intrinsics."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, cast

from xdsl.dialects.builtin import IntegerType
from xdsl.ir import Attribute, Operation, SSAValue

from xgpu.dialects import llvm
from xgpu.dialects.core import arith, math
from xgpu.dialects.core.elementwise import element_of
from xgpu.transforms.conversion import (
    ConversionPass,
    ConversionRewriter,
    Replacement,
    RuleSet,
    TypeConverter,
    fields_of,
)

from .common import convert_partly, fastmath_of, has_storage_only_floats, splat
from .unrolling import RowRule, per_element, per_row

LOG1P_RULES = RuleSet[[]]()
"""The rule that computes `log1p(x)` as `log(1 + x)`, which is inexact near zero."""

RULES = RuleSet[[]]()

EXPANSIONS = RuleSet[[]]()
"""Rules for the ops that need no library, but that MLIR's pass leaves. They need arith's too."""

_Table = dict[type[Operation], Callable[..., Operation]]

_FLOAT: _Table = {
    math.AbsFOp: llvm.FAbsOp,
    math.AcosOp: llvm.ACosOp,
    math.AsinOp: llvm.ASinOp,
    math.Atan2Op: llvm.ATan2Op,
    math.AtanOp: llvm.ATanOp,
    math.CeilOp: llvm.FCeilOp,
    math.CopySignOp: llvm.CopySignOp,
    math.CosOp: llvm.CosOp,
    math.CoshOp: llvm.CoshOp,
    math.Exp2Op: llvm.Exp2Op,
    math.ExpOp: llvm.ExpOp,
    math.FloorOp: llvm.FFloorOp,
    math.FmaOp: llvm.FMAOp,
    math.Log10Op: llvm.Log10Op,
    math.Log2Op: llvm.Log2Op,
    math.LogOp: llvm.LogOp,
    math.PowFOp: llvm.PowOp,
    math.RoundEvenOp: llvm.RoundEvenOp,
    math.RoundOp: llvm.RoundOp,
    math.SinOp: llvm.SinOp,
    math.SinhOp: llvm.SinhOp,
    math.SqrtOp: llvm.SqrtOp,
    math.TanOp: llvm.TanOp,
    math.TanhOp: llvm.TanhOp,
    math.TruncOp: llvm.FTruncOp,
}
_INTEGER: _Table = {
    math.AbsIOp: llvm.AbsOp,
    math.CountLeadingZerosOp: llvm.CountLeadingZerosOp,
    math.CountTrailingZerosOp: llvm.CountTrailingZerosOp,
    math.CtPopOp: llvm.CtPopOp,
}
# As `llvm.is.fpclass` numbers the classes of floats.
_CLASSES: dict[type[Operation], int] = {
    math.IsNaNOp: 0x003,
    math.IsInfOp: 0x204,
    math.IsNormalOp: 0x108,
    math.IsFiniteOp: 0x1F8,
}


@dataclass(frozen=True)
class ConvertMathToLLVMPass(ConversionPass):
    """Lowers the math ops that LLVM has intrinsics for."""

    name: ClassVar[str] = "convert-math-to-llvm"

    approximate_log1p: bool = True
    """Whether to compute `log1p(x)` as `log(1 + x)`; if not, the op stays."""

    def run(self, root: Operation) -> None:
        log1p = [LOG1P_RULES] if self.approximate_log1p else []
        convert_partly(root, self.patterns, [RULES, *log1p], TypeConverter(root))


def _float_rule(op: Operation, rewriter: ConversionRewriter, rule: RowRule) -> Replacement:
    return None if has_storage_only_floats(op) else per_row(rewriter, op, rule)


@RULES.on(*_FLOAT)
def lower_float(op: Operation, rewriter: ConversionRewriter) -> Replacement:
    return _float_rule(
        op, rewriter, lambda rows, _: _FLOAT[type(op)](*rows, fastmath=fastmath_of(op))
    )


@RULES.on(*_INTEGER)
def lower_integer(op: Operation, rewriter: ConversionRewriter) -> Replacement:
    return per_row(rewriter, op, lambda rows, _: _INTEGER[type(op)](*rows))


@RULES.on(math.FPowIOp)
def lower_fpowi(op: math.FPowIOp, rewriter: ConversionRewriter) -> Replacement:
    def power(operands: Sequence[SSAValue]) -> Operation:
        return llvm.PowIOp(operands[0], operands[1], fastmath=fastmath_of(op))

    def rule(rows: Sequence[SSAValue], type: Attribute) -> Operation | Sequence[SSAValue]:
        if llvm.as_vector(type) is None:
            return power(rows)
        # The intrinsic raises all elements to one power.
        return per_element(rewriter, rows, [type], lambda pair: [rewriter.emit(power(pair))])

    return _float_rule(op, rewriter, rule)


@RULES.on(math.ExpM1Op, math.RsqrtOp)
@LOG1P_RULES.on(math.Log1pOp)
def lower_with_one(op: Operation, rewriter: ConversionRewriter) -> Replacement:
    emit, flags = rewriter.emit, fastmath_of(op)

    def rule(rows: Sequence[SSAValue], type: Attribute) -> Operation:
        value, one = rows[0], splat(rewriter, type, 1)
        if isinstance(op, math.ExpM1Op):
            return llvm.FSubOp(emit(llvm.ExpOp(value, fastmath=flags)), one, fastmath=flags)
        if isinstance(op, math.RsqrtOp):
            return llvm.FDivOp(one, emit(llvm.SqrtOp(value, fastmath=flags)), fastmath=flags)
        return llvm.LogOp(emit(llvm.FAddOp(one, value, fastmath=flags)), fastmath=flags)

    return _float_rule(op, rewriter, rule)


@RULES.on(math.SincosOp)
def lower_sincos(op: math.SincosOp, rewriter: ConversionRewriter) -> Replacement:
    def rule(rows: Sequence[SSAValue], _: Attribute) -> Sequence[SSAValue]:
        pair = rewriter.emit(llvm.SincosOp(rows[0], fastmath=fastmath_of(op)))
        return fields_of(rewriter, pair)

    return _float_rule(op, rewriter, rule)


@RULES.on(math.IsNaNOp, math.IsFiniteOp)
@EXPANSIONS.on(math.IsInfOp, math.IsNormalOp)
def lower_classification(op: math.ClassificationOp, rewriter: ConversionRewriter) -> Replacement:
    return _float_rule(
        op, rewriter, lambda rows, _: llvm.IsFPClassOp(rows[0], bit=_CLASSES[type(op)])
    )


@EXPANSIONS.on(math.ClampFOp)
def expand_clampf(op: math.ClampFOp, rewriter: ConversionRewriter) -> Replacement:
    low = rewriter.emit(arith.MinimumfOp(op.value, op.max, op.fastmath))
    return arith.MaximumfOp(low, op.min, op.fastmath)


@EXPANSIONS.on(math.IPowIOp)
def expand_ipowi(op: math.IPowIOp, rewriter: ConversionRewriter) -> Replacement:
    """
    Expand a power to a square and a product for each bit. LLVM drops the steps that are constant.
    """
    emit, icmp = rewriter.emit, llvm.ICmpPredicate

    def rule(rows: Sequence[SSAValue], type: Attribute) -> Operation:
        base, power = rows
        zero, one = splat(rewriter, type, 0), splat(rewriter, type, 1)
        result, square, bits = one, base, power
        for _ in range(cast(IntegerType, element_of(type)).bitwidth):
            is_set = emit(llvm.ICmpOp(emit(llvm.AndOp(bits, one)), zero, icmp.NE))
            result = emit(llvm.SelectOp(is_set, emit(llvm.MulOp(result, square)), result))
            square, bits = emit(llvm.MulOp(square, square)), emit(llvm.LShrOp(bits, one))
        # A negative power of anything but 1 and -1 rounds to zero.
        is_large = emit(llvm.ICmpOp(emit(llvm.AbsOp(base)), one, icmp.NE))
        vanishes = emit(llvm.AndOp(emit(llvm.ICmpOp(power, zero, icmp.SLT)), is_large))
        return llvm.SelectOp(vanishes, zero, result)

    return per_row(rewriter, op, rule)
