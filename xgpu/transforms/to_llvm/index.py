"""Lowers the index dialect to llvm."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from xdsl.ir import Operation, SSAValue

from xgpu.dialects import llvm
from xgpu.dialects.core import index
from xgpu.transforms.conversion import ConversionRewriter, Replacement, RuleSet, resize

from .common import ToLLVMPass, inherit_attributes, lower_folded, splat

RULES = RuleSet[[]]()
RULES.on(*index.DIALECT.operations)(lower_folded)

_BINARY: dict[type[Operation], Callable[[SSAValue, SSAValue], Operation]] = {
    index.AddOp: llvm.AddOp,
    index.SubOp: llvm.SubOp,
    index.MulOp: llvm.MulOp,
    index.DivSOp: llvm.SDivOp,
    index.DivUOp: llvm.UDivOp,
    index.RemSOp: llvm.SRemOp,
    index.RemUOp: llvm.URemOp,
    index.MaxSOp: llvm.SMaxOp,
    index.MaxUOp: llvm.UMaxOp,
    index.MinSOp: llvm.SMinOp,
    index.MinUOp: llvm.UMinOp,
    index.ShlOp: llvm.ShlOp,
    index.ShrSOp: llvm.AShrOp,
    index.ShrUOp: llvm.LShrOp,
    index.AndOp: llvm.AndOp,
    index.OrOp: llvm.OrOp,
    index.XOrOp: llvm.XOrOp,
}
_Predicate = llvm.ICmpPredicate


@dataclass(frozen=True)
class ConvertIndexToLLVMPass(ToLLVMPass):
    """Lowers the index dialect."""

    name: ClassVar[str] = "convert-index-to-llvm"

    def run(self, root: Operation) -> None:
        self.lower(root, RULES)


def _constants(rewriter: ConversionRewriter, *numbers: int) -> list[SSAValue]:
    return [splat(rewriter, rewriter.types.index_type, number) for number in numbers]


@RULES.on(*_BINARY)
def lower_binary(op: index.BinaryOp, rewriter: ConversionRewriter) -> Replacement:
    return inherit_attributes(_BINARY[type(op)](*rewriter.lowered_all(op.operands)), op)


@RULES.on(index.CmpOp)
def lower_cmp(op: index.CmpOp, rewriter: ConversionRewriter) -> Replacement:
    return llvm.ICmpOp(rewriter.lowered(op.lhs), rewriter.lowered(op.rhs), _Predicate(op.pred.data))


@RULES.on(index.CastOp)
def lower_cast(op: index.CastOp, rewriter: ConversionRewriter) -> Replacement:
    type, signed = rewriter.types.convert(op.output.type), isinstance(op, index.CastSOp)
    return resize(rewriter, rewriter.lowered(op.input), type, signed=signed)


@RULES.on(index.ConstantOp)
def lower_constant(op: index.ConstantOp, rewriter: ConversionRewriter) -> Replacement:
    return _constants(rewriter, op.value.value.data)


@RULES.on(index.BoolConstantOp)
def lower_bool_constant(op: index.BoolConstantOp, _: ConversionRewriter) -> Replacement:
    return llvm.ConstantOp(op.value)


@RULES.on(index.SizeOfOp)
def lower_sizeof(_: index.SizeOfOp, rewriter: ConversionRewriter) -> Replacement:
    return _constants(rewriter, rewriter.types.index_bitwidth)


@RULES.on(index.CeilDivUOp)
def lower_ceildivu(op: index.CeilDivUOp, rewriter: ConversionRewriter) -> Replacement:
    """`(n - 1) / m + 1`, unless `n` is zero."""
    emit, (n, m) = rewriter.emit, rewriter.lowered_all(op.operands)
    zero, one = _constants(rewriter, 0, 1)
    result = emit(llvm.AddOp(emit(llvm.UDivOp(emit(llvm.SubOp(n, one)), m)), one))
    return llvm.SelectOp(emit(llvm.ICmpOp(n, zero, _Predicate.EQ)), zero, result)


@RULES.on(index.CeilDivSOp)
def lower_ceildivs(op: index.CeilDivSOp, rewriter: ConversionRewriter) -> Replacement:
    """`(n - sign(m)) / m + 1` for a positive quotient, and else `-(-n / m)`."""
    emit, (n, m) = rewriter.emit, rewriter.lowered_all(op.operands)
    zero, one, minus_one = _constants(rewriter, 0, 1, -1)
    m_is_positive = emit(llvm.ICmpOp(m, zero, _Predicate.SGT))
    shifted = emit(llvm.AddOp(n, emit(llvm.SelectOp(m_is_positive, minus_one, one))))
    positive = emit(llvm.AddOp(emit(llvm.SDivOp(shifted, m)), one))
    negative = emit(llvm.SubOp(zero, emit(llvm.SDivOp(emit(llvm.SubOp(zero, n)), m))))
    agree = emit(
        llvm.ICmpOp(emit(llvm.ICmpOp(n, zero, _Predicate.SGT)), m_is_positive, _Predicate.EQ)
    )
    is_positive = emit(llvm.AndOp(agree, emit(llvm.ICmpOp(n, zero, _Predicate.NE))))
    return llvm.SelectOp(is_positive, positive, negative)


@RULES.on(index.FloorDivSOp)
def lower_floordivs(op: index.FloorDivSOp, rewriter: ConversionRewriter) -> Replacement:
    """`-1 - (-sign(m) - n) / m` for a negative quotient, and else `n / m`."""
    emit, (n, m) = rewriter.emit, rewriter.lowered_all(op.operands)
    zero, one, minus_one = _constants(rewriter, 0, 1, -1)
    m_is_negative = emit(llvm.ICmpOp(m, zero, _Predicate.SLT))
    shifted = emit(llvm.SubOp(emit(llvm.SelectOp(m_is_negative, one, minus_one)), n))
    negative = emit(llvm.SubOp(minus_one, emit(llvm.SDivOp(shifted, m))))
    positive = emit(llvm.SDivOp(n, m))
    differ = emit(
        llvm.ICmpOp(emit(llvm.ICmpOp(n, zero, _Predicate.SLT)), m_is_negative, _Predicate.NE)
    )
    is_negative = emit(llvm.AndOp(differ, emit(llvm.ICmpOp(n, zero, _Predicate.NE))))
    return llvm.SelectOp(is_negative, negative, positive)
