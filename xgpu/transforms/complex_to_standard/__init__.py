"""Rewrites the complex dialect's arithmetic and functions as arith and math ops on the parts."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, Literal, cast

from xdsl.dialects import complex
from xdsl.dialects.builtin import AnyFloat, ComplexType, f32
from xdsl.ir import Operation, SSAValue

from xgpu.dialects.core import arith
from xgpu.dialects.core.complex import PowiOp
from xgpu.ir.walking import all_ops
from xgpu.transforms.base import DevicePass
from xgpu.transforms.conversion import (
    ConversionPass,
    ConversionRewriter,
    Replacement,
    RuleSet,
    convert,
)

from . import formulas
from .reals import Real, Test

_Formula = Callable[..., formulas.Pair | Real | Test]

RULES = RuleSet[[str]]()

_FORMULAS: dict[type[Operation], _Formula] = {
    complex.AbsOp: formulas.modulus,
    complex.AddOp: formulas.add,
    complex.AngleOp: formulas.angle,
    complex.Atan2Op: formulas.atan2,
    complex.ConjOp: formulas.conjugate,
    complex.CosOp: formulas.cos,
    complex.DivOp: formulas.divide,
    complex.EqualOp: formulas.are_equal,
    complex.ExpOp: formulas.exp,
    complex.Expm1Op: formulas.expm1,
    complex.Log1pOp: formulas.log1p,
    complex.LogOp: formulas.log,
    complex.MulOp: formulas.multiply,
    complex.NegOp: formulas.negate,
    complex.NotEqualOp: formulas.differ,
    complex.PowOp: formulas.power,
    PowiOp: formulas.real_power,
    complex.RsqrtOp: formulas.rsqrt,
    complex.SignOp: formulas.sign,
    complex.SinOp: formulas.sin,
    complex.SqrtOp: formulas.sqrt,
    complex.SubOp: formulas.subtract,
    complex.TanOp: formulas.tan,
    complex.TanhOp: formulas.tanh,
}
_PART_BY_PART = (
    complex.AddOp,
    complex.ConjOp,
    complex.NegOp,
    complex.SubOp,
    complex.ComplexCompareOp,
)


@dataclass(frozen=True)
class ConvertComplexToStandardPass(ConversionPass, DevicePass):
    """
    Rewrites complex arithmetic and functions as arith and math ops, which leaves only
    `complex.create`, `re`, `im` and `constant`. Parts of under 32 bits are computed in f32.
    """

    name: ClassVar[str] = "convert-complex-to-standard"

    complex_range: Literal["improved", "basic", "none"] = "improved"
    """With the last two, a division is by the textbook formula, whose products may overflow."""

    def run(self, root: Operation) -> None:
        if any(type(op) in _FORMULAS for op in all_ops(root)):
            convert(root, [*self.patterns, RULES.bind(self.complex_range)])


@RULES.on(*_FORMULAS)
def expand(op: Operation, rewriter: ConversionRewriter, range: str) -> Replacement:
    emit, flags = (
        rewriter.emit,
        cast("arith.FastMathFlagsAttr | None", op.properties.get("fastmath")),
    )
    element = cast(ComplexType[AnyFloat], op.operands[0].type).element_type
    is_widened = element.bitwidth < 32 and not isinstance(op, _PART_BY_PART)

    def parts(operand: SSAValue) -> list[SSAValue]:
        if not isinstance(operand.type, ComplexType):
            return [emit(arith.SIToFPOp(operand, f32 if is_widened else element))]
        own = [emit(kind(operand)) for kind in (complex.ReOp, complex.ImOp)]
        return [emit(arith.ExtFOp(part, f32)) for part in own] if is_widened else own

    def narrowed(part: Real) -> SSAValue:
        return emit(arith.TruncFOp(part.value, element)) if is_widened else part.value

    is_plain = isinstance(op, complex.DivOp) and range != "improved"
    formula = formulas.divide_plainly if is_plain else _FORMULAS[type(op)]
    result = formula(*(Real(part, rewriter, flags) for each in op.operands for part in parts(each)))
    if isinstance(result, tuple):
        real, imaginary = map(narrowed, result)
        return complex.CreateOp(real, imaginary, ComplexType(element))
    return result.value if isinstance(result, Test) else narrowed(result)
