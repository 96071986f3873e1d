"""Lowers the arith dialect to llvm."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, cast

from xdsl.dialects.builtin import IntegerType
from xdsl.ir import Attribute, Operation, SSAValue

from xgpu.dialects import llvm
from xgpu.dialects.core import arith, memref
from xgpu.dialects.core.elementwise import element_of, with_element
from xgpu.transforms.conversion import (
    ConversionRewriter,
    Replacement,
    RuleSet,
    fields_of,
    integer_cast,
)
from xgpu.transforms.utils.editing import constant_of

from .common import (
    ToLLVMPass,
    fastmath_of,
    has_storage_only_floats,
    inherit_attributes,
    lower_folded,
    splat,
)
from .unrolling import per_row

RULES = RuleSet[[]]()
RULES.on(*arith.DIALECT.operations)(lower_folded)

_Table = dict[type[Operation], Callable[..., Operation]]

_PLAIN: _Table = {
    arith.AndIOp: llvm.AndOp,
    arith.OrIOp: llvm.OrOp,
    arith.XOrIOp: llvm.XOrOp,
    arith.RemSIOp: llvm.SRemOp,
    arith.RemUIOp: llvm.URemOp,
    arith.MaxSIOp: llvm.SMaxOp,
    arith.MaxUIOp: llvm.UMaxOp,
    arith.MinSIOp: llvm.SMinOp,
    arith.MinUIOp: llvm.UMinOp,
    arith.SelectOp: llvm.SelectOp,
}
_WRAPPING: _Table = {
    arith.AddiOp: llvm.AddOp,
    arith.SubiOp: llvm.SubOp,
    arith.MuliOp: llvm.MulOp,
    arith.ShLIOp: llvm.ShlOp,
}
_EXACT: _Table = {
    arith.DivSIOp: llvm.SDivOp,
    arith.DivUIOp: llvm.UDivOp,
    arith.ShRSIOp: llvm.AShrOp,
    arith.ShRUIOp: llvm.LShrOp,
}
_FLOAT: _Table = {
    arith.AddfOp: llvm.FAddOp,
    arith.SubfOp: llvm.FSubOp,
    arith.MulfOp: llvm.FMulOp,
    arith.DivfOp: llvm.FDivOp,
    arith.RemfOp: llvm.FRemOp,
    arith.NegfOp: llvm.FNegOp,
    arith.MaximumfOp: llvm.MaximumOp,
    arith.MinimumfOp: llvm.MinimumOp,
    arith.MaxnumfOp: llvm.MaxNumOp,
    arith.MinnumfOp: llvm.MinNumOp,
}
_CASTS: _Table = {
    arith.ExtSIOp: llvm.SExtOp,
    arith.ExtUIOp: llvm.ZExtOp,
    arith.ExtFOp: llvm.FPExtOp,
    arith.TruncFOp: llvm.FPTruncOp,
    arith.FPToSIOp: llvm.FPToSIOp,
    arith.FPToUIOp: llvm.FPToUIOp,
    arith.SIToFPOp: llvm.SIToFPOp,
    arith.UIToFPOp: llvm.UIToFPOp,
}
_ROUNDING = {
    arith.RoundingMode.TO_NEAREST_EVEN: llvm.RoundingMode.TO_NEAREST,
    arith.RoundingMode.DOWNWARD: llvm.RoundingMode.DOWNWARD,
    arith.RoundingMode.UPWARD: llvm.RoundingMode.UPWARD,
    arith.RoundingMode.TOWARD_ZERO: llvm.RoundingMode.TOWARD_ZERO,
    arith.RoundingMode.TO_NEAREST_AWAY: llvm.RoundingMode.TO_NEAREST_AWAY,
}


@dataclass(frozen=True)
class ConvertArithToLLVMPass(ToLLVMPass):
    """Lowers the arith dialect. Arithmetic on floats of 8 bits or fewer stays, as in MLIR."""

    name: ClassVar[str] = "convert-arith-to-llvm"

    def run(self, root: Operation) -> None:
        self.lower(root, RULES)


def _overflow(op: Operation) -> llvm.Overflow:
    flags = llvm.Overflow.NONE
    for flag in cast(arith.IntegerOverflowAttr, op.properties["overflowFlags"]).data:
        flags |= llvm.Overflow[flag.name]
    return flags


@RULES.on(arith.ConstantOp)
def lower_constant(op: arith.ConstantOp, rewriter: ConversionRewriter) -> Replacement:
    if memref.as_any(op.result.type) is not None:
        return None
    return inherit_attributes(llvm.ConstantOp(op.value, rewriter.types.convert(op.result.type)), op)


@RULES.on(*_PLAIN)
def lower_plain(op: Operation, rewriter: ConversionRewriter) -> Replacement:
    return per_row(rewriter, op, lambda rows, _: _PLAIN[type(op)](*rows))


@RULES.on(*_WRAPPING)
def lower_wrapping(op: Operation, rewriter: ConversionRewriter) -> Replacement:
    return per_row(rewriter, op, lambda rows, _: _WRAPPING[type(op)](*rows, overflow=_overflow(op)))


@RULES.on(*_EXACT)
def lower_exact(op: arith.ExactOp, rewriter: ConversionRewriter) -> Replacement:
    exact = op.is_exact is not None
    return per_row(rewriter, op, lambda rows, _: _EXACT[type(op)](*rows, exact=exact))


@RULES.on(*_FLOAT)
def lower_float(op: Operation, rewriter: ConversionRewriter) -> Replacement:
    if has_storage_only_floats(op):
        return None
    return per_row(rewriter, op, lambda rows, _: _FLOAT[type(op)](*rows, fastmath=fastmath_of(op)))


@RULES.on(arith.CmpiOp)
def lower_cmpi(op: arith.CmpiOp, rewriter: ConversionRewriter) -> Replacement:
    predicate = llvm.ICmpPredicate.of(op.predicate)
    return per_row(rewriter, op, lambda rows, _: llvm.ICmpOp(rows[0], rows[1], predicate))


@RULES.on(arith.CmpfOp)
def lower_cmpf(op: arith.CmpfOp, rewriter: ConversionRewriter) -> Replacement:
    if has_storage_only_floats(op):
        return None
    predicate, flags = llvm.FCmpPredicate.of(op.predicate), fastmath_of(op)
    return per_row(
        rewriter, op, lambda rows, _: llvm.FCmpOp(rows[0], rows[1], predicate, fastmath=flags)
    )


@RULES.on(*_CASTS)
def lower_cast(op: arith.CastOp, rewriter: ConversionRewriter) -> Replacement:
    if has_storage_only_floats(op):
        return None
    if isinstance(op, arith.TruncFOp) and op.roundingmode is not None:
        mode = _ROUNDING[arith.RoundingMode.of(op.roundingmode)]
        return per_row(
            rewriter, op, lambda rows, to: llvm.ConstrainedFPTruncOp(rows[0], to, rounding=mode)
        )
    return per_row(rewriter, op, lambda rows, to: _CASTS[type(op)](rows[0], to))


@RULES.on(arith.TruncIOp)
def lower_trunci(op: arith.TruncIOp, rewriter: ConversionRewriter) -> Replacement:
    return per_row(rewriter, op, lambda rows, to: llvm.TruncOp(rows[0], to, overflow=_overflow(op)))


@RULES.on(arith.BitcastOp)
def lower_bitcast(op: arith.BitcastOp, rewriter: ConversionRewriter) -> Replacement:
    if (source := rewriter.lowered(op.input)).type == rewriter.types.convert(op.result.type):
        return source
    return per_row(rewriter, op, lambda rows, to: llvm.BitcastOp(rows[0], to))


@RULES.on(arith.IndexCastOp, arith.IndexCastUIOp)
def lower_index_cast(op: arith.CastOp, rewriter: ConversionRewriter) -> Replacement:
    types = rewriter.types
    if types.convert(element_of(op.input.type)) == types.convert(element_of(op.result.type)):
        return rewriter.lowered(op.input)
    if memref.as_any(op.input.type) is not None:
        return None
    signed = isinstance(op, arith.IndexCastOp)
    return per_row(rewriter, op, lambda rows, to: integer_cast(rows[0], to, signed=signed))


@RULES.on(arith.AddUIExtendedOp)
def lower_extended_add(op: arith.AddUIExtendedOp, rewriter: ConversionRewriter) -> Replacement:
    def rule(rows: Sequence[SSAValue], _: Attribute) -> Sequence[SSAValue]:
        pair = rewriter.emit(llvm.UAddWithOverflowOp(*rows))
        return fields_of(rewriter, pair)

    return per_row(rewriter, op, rule)


@RULES.on(arith.MulExtendedBase)
def lower_extended_mul(op: arith.MulExtendedBase, rewriter: ConversionRewriter) -> Replacement:
    emit, extend = (
        rewriter.emit,
        llvm.SExtOp if isinstance(op, arith.MulSIExtendedOp) else llvm.ZExtOp,
    )

    def rule(rows: Sequence[SSAValue], type: Attribute) -> Sequence[SSAValue]:
        bits = cast(IntegerType, element_of(type)).bitwidth
        wide = with_element(type, IntegerType(2 * bits))
        product = emit(llvm.MulOp(emit(extend(rows[0], wide)), emit(extend(rows[1], wide))))
        low = emit(llvm.TruncOp(product, type))
        high = emit(llvm.LShrOp(product, splat(rewriter, wide, bits)))
        return low, emit(llvm.TruncOp(high, type))

    return per_row(rewriter, op, rule)


@RULES.on(arith.CeilDivUIOp)
def expand_ceildivui(op: arith.CeilDivUIOp, rewriter: ConversionRewriter) -> Replacement:
    emit, type = rewriter.emit, op.result.type
    zero = emit(constant_of(type, 0))
    is_zero = emit(arith.CmpiOp(op.lhs, zero, "eq"))
    one = emit(constant_of(type, 1))
    quotient = emit(arith.DivUIOp(emit(arith.SubiOp(op.lhs, one)), op.rhs))
    return arith.SelectOp(is_zero, zero, emit(arith.AddiOp(quotient, one)))


@RULES.on(arith.CeilDivSIOp, arith.FloorDivSIOp)
def expand_rounded_division(
    op: arith.CeilDivSIOp | arith.FloorDivSIOp, rewriter: ConversionRewriter
) -> Replacement:
    """Divide towards zero, and step away from it where the op rounds the other way."""
    emit, is_ceil = rewriter.emit, isinstance(op, arith.CeilDivSIOp)
    zero, step = (emit(constant_of(op.result.type, n)) for n in (0, 1 if is_ceil else -1))
    quotient = emit(arith.DivSIOp(op.lhs, op.rhs))
    is_inexact = emit(arith.CmpiOp(op.lhs, emit(arith.MuliOp(quotient, op.rhs)), "ne"))
    left, right = (emit(arith.CmpiOp(side, zero, "slt")) for side in (op.lhs, op.rhs))
    is_wrong = emit(
        arith.AndIOp(is_inexact, emit(arith.CmpiOp(left, right, "eq" if is_ceil else "ne")))
    )
    return arith.SelectOp(is_wrong, emit(arith.AddiOp(quotient, step)), quotient)
