"""Lowers the arithmetic of the complex dialect to llvm. A number is a struct of its two parts."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, Literal

from xdsl.dialects import complex
from xdsl.ir import Operation, SSAValue

from xgpu.dialects import llvm
from xgpu.support.errors import Error
from xgpu.transforms.conversion import (
    ConversionRewriter,
    Replacement,
    RuleSet,
    fields_of,
    struct_from,
)

from .common import ToLLVMPass, fastmath_of, inherit_attributes

RULES = RuleSet[[]]()


@dataclass(frozen=True)
class ConvertComplexToLLVMPass(ToLLVMPass):
    """Lowers complex constants, parts, comparisons and arithmetic. Transcendental ops stay."""

    name: ClassVar[str] = "convert-complex-to-llvm"

    complex_range: Literal["basic", "none"] = "basic"
    """With either, a division is by the textbook formula, whose products may overflow."""

    def run(self, root: Operation) -> None:
        self.lower(root, RULES)


class _Parts:
    """Computes with the parts of an op's operands, under its fast-math flags."""

    def __init__(self, op: Operation, rewriter: ConversionRewriter) -> None:
        self._op, self._rewriter = op, rewriter

    def of(self, number: SSAValue) -> list[SSAValue]:
        parts = fields_of(self._rewriter, self._rewriter.lowered(number))
        if not llvm.is_float(parts[0].type):
            raise Error(f"LLVM has no arithmetic on {number.type}", hint="extend its parts to f32")
        return parts

    def apply(self, kind: Callable[..., Operation], *operands: SSAValue) -> SSAValue:
        return self._rewriter.emit(kind(*operands, fastmath=fastmath_of(self._op)))

    def products(
        self, join: Callable[..., Operation], *pairs: tuple[SSAValue, SSAValue]
    ) -> SSAValue:
        return self.apply(join, *(self.apply(llvm.FMulOp, *pair) for pair in pairs))

    def result(self, real: SSAValue, imaginary: SSAValue) -> SSAValue:
        type = self._rewriter.types.convert(self._op.result_types[0])
        return struct_from(self._rewriter, type, (real, imaginary))


@RULES.on(complex.ConstantOp)
def lower_constant(op: complex.ConstantOp, rewriter: ConversionRewriter) -> Replacement:
    type = rewriter.types.convert(op.complex.type)
    return inherit_attributes(llvm.ConstantOp(op.value, type), op)


@RULES.on(complex.CreateOp)
def lower_create(op: complex.CreateOp, rewriter: ConversionRewriter) -> Replacement:
    return _Parts(op, rewriter).result(*rewriter.lowered_all(op.operands))


@RULES.on(complex.ReOp, complex.ImOp)
def lower_part(op: complex.ReOp | complex.ImOp, rewriter: ConversionRewriter) -> Replacement:
    return llvm.ExtractValueOp(rewriter.lowered(op.complex), int(isinstance(op, complex.ImOp)))


@RULES.on(complex.AddOp, complex.SubOp)
def lower_sum(op: complex.AddOp | complex.SubOp, rewriter: ConversionRewriter) -> Replacement:
    parts, kind = _Parts(op, rewriter), llvm.FAddOp if type(op) is complex.AddOp else llvm.FSubOp
    (a, b), (c, d) = map(parts.of, op.operands)
    return parts.result(parts.apply(kind, a, c), parts.apply(kind, b, d))


@RULES.on(complex.MulOp)
def lower_mul(op: complex.MulOp, rewriter: ConversionRewriter) -> Replacement:
    parts = _Parts(op, rewriter)
    (a, b), (c, d) = map(parts.of, op.operands)
    real = parts.products(llvm.FSubOp, (c, a), (d, b))
    return parts.result(real, parts.products(llvm.FAddOp, (b, c), (a, d)))


@RULES.on(complex.DivOp)
def lower_div(op: complex.DivOp, rewriter: ConversionRewriter) -> Replacement:
    parts = _Parts(op, rewriter)
    (a, b), (c, d) = map(parts.of, op.operands)
    norm = parts.products(llvm.FAddOp, (c, c), (d, d))
    real = parts.products(llvm.FAddOp, (a, c), (b, d))
    imaginary = parts.products(llvm.FSubOp, (b, c), (a, d))
    return parts.result(*(parts.apply(llvm.FDivOp, part, norm) for part in (real, imaginary)))


@RULES.on(complex.AbsOp)
def lower_abs(op: complex.AbsOp, rewriter: ConversionRewriter) -> Replacement:
    parts = _Parts(op, rewriter)
    a, b = parts.of(op.complex)
    return llvm.SqrtOp(parts.products(llvm.FAddOp, (a, a), (b, b)))


@RULES.on(complex.NegOp, complex.ConjOp)
def lower_flip(op: complex.NegOp | complex.ConjOp, rewriter: ConversionRewriter) -> Replacement:
    parts = _Parts(op, rewriter)
    a, b = parts.of(op.complex)
    real = parts.apply(llvm.FNegOp, a) if isinstance(op, complex.NegOp) else a
    return parts.result(real, parts.apply(llvm.FNegOp, b))


@RULES.on(complex.EqualOp, complex.NotEqualOp)
def lower_comparison(op: complex.ComplexCompareOp, rewriter: ConversionRewriter) -> Replacement:
    is_equal = isinstance(op, complex.EqualOp)
    predicate = llvm.FCmpPredicate.OEQ if is_equal else llvm.FCmpPredicate.UNE
    pairs = zip(*map(_Parts(op, rewriter).of, op.operands), strict=True)
    real, imaginary = (rewriter.emit(llvm.FCmpOp(a, b, predicate)) for a, b in pairs)
    return (llvm.AndOp if is_equal else llvm.OrOp)(real, imaginary)
