"""The functions that xDSL's dialect lacks or gets wrong."""

from typing import ClassVar, Self, TypeAlias

from xdsl.dialects import math as stock
from xdsl.dialects.arith import FastMathFlagsAttr
from xdsl.dialects.builtin import i1
from xdsl.ir import Operation, SSAValue
from xdsl.irdl import VarConstraint, operand_def, prop_def, result_def, traits_def
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import Pure
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.core.elementwise import (
    FLOATS,
    verify_same_shape,
    with_element,
)
from xgpu.dialects.core.replacing import CoreOp
from xgpu.dialects.utils import print_types

__all__ = [
    "ClampFOp",
    "ClassificationOp",
    "ErfcOp",
    "FPowIOp",
    "FmaOp",
    "IsFiniteOp",
    "IsInfOp",
    "IsNaNOp",
    "IsNormalOp",
    "SincosOp",
]

_FLAGS = "(`fastmath` `` $fastmath^)? attr-dict `:`"
_Value: TypeAlias = Operation | SSAValue
_T = VarConstraint("T", FLOATS)


class _FloatOp(CoreOp):
    RESULTS: ClassVar[int] = 1

    fastmath = prop_def(FastMathFlagsAttr, default_value=FastMathFlagsAttr("none"))
    traits = traits_def(Pure())

    def __init__(self, *operands: _Value, fastmath: FastMathFlagsAttr | None = None) -> None:
        types = [SSAValue.get(operands[0]).type] * self.RESULTS
        self.init_parts(operands=operands, result_types=types, properties={"fastmath": fastmath})


class ErfcOp(stock.FloatingPointLikeUnaryMathOperation, CoreOp, op="math.erfc"):
    """`1 - erf(x)`, without the loss of precision."""

    traits = traits_def(Pure())
    assembly_format = f"$operand {_FLAGS} type($result)"


class FmaOp(_FloatOp, stock.FmaOp):
    """`a * b + c`, rounded once."""

    def __init__(
        self, a: _Value, b: _Value, c: _Value, fastmath: FastMathFlagsAttr | None = None
    ) -> None:
        super().__init__(a, b, c, fastmath=fastmath)


class FPowIOp(_FloatOp, stock.FPowIOp):
    """A float to a signed integer power."""

    lhs = operand_def(_T)
    result = result_def(_T)

    def __init__(self, lhs: _Value, rhs: _Value, fastmath: FastMathFlagsAttr | None = None) -> None:
        super().__init__(lhs, rhs, fastmath=fastmath)

    def verify_(self) -> None:
        verify_same_shape(self.lhs.type, self.rhs.type)


class ClampFOp(_FloatOp, op="math.clampf"):
    """The number from `min` to `max` that is nearest to `value`."""

    value = operand_def(_T)
    min = operand_def(_T)
    max = operand_def(_T)
    result = result_def(_T)
    assembly_format = f"$value `to` ` ` `[` $min `,` $max `]` {_FLAGS} type($result)"


class SincosOp(_FloatOp, op="math.sincos"):
    """The sine and the cosine of one angle."""

    RESULTS = 2

    operand = operand_def(_T)
    sin = result_def(_T)
    cos = result_def(_T)
    assembly_format = f"$operand {_FLAGS} type($operand)"


class ClassificationOp(CoreOp):
    """Whether a float is of one class."""

    operand = operand_def(FLOATS)
    result = result_def()
    fastmath = prop_def(FastMathFlagsAttr, default_value=FastMathFlagsAttr("none"))
    traits = traits_def(Pure())

    def __init__(self, operand: Operation | SSAValue) -> None:
        type = with_element(SSAValue.get(operand).type, i1)
        super().__init__(operands=[operand], result_types=[type])

    def verify_(self) -> None:
        if self.result.type != (expected := with_element(self.operand.type, i1)):
            raise VerifyException(f"must have a result of type {expected}")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        name = parser.parse_unresolved_operand()
        attributes = parser.parse_optional_attr_dict()
        parser.parse_punctuation(":")
        return cls(parser.resolve_operand(name, parser.parse_type())).with_attributes(attributes)

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_operand(self.operand)
        self.print_attributes(printer, ["fastmath"] if self.fastmath.data else [])
        print_types(printer, self.operand)


class IsFiniteOp(ClassificationOp, op="math.isfinite"): ...


class IsInfOp(ClassificationOp, op="math.isinf"): ...


class IsNaNOp(ClassificationOp, op="math.isnan"): ...


class IsNormalOp(ClassificationOp, op="math.isnormal"): ...
