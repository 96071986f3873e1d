"""Constants, divisions, right shifts and negation."""

from __future__ import annotations

from typing import Any, ClassVar, cast

from xdsl.dialects import arith as stock
from xdsl.dialects.builtin import (
    DenseIntOrFPElementsAttr,
    DenseResourceAttr,
    FloatAttr,
    IntegerAttr,
    IntegerType,
    Signedness,
    UnitAttr,
    VectorType,
)
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.irdl import VarConstraint, operand_def, opt_prop_def, prop_def, result_def, traits_def
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import ConditionallySpeculatable, ConstantLike, NoMemoryEffect, Pure
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa

from xgpu.dialects.core.elementwise import FLOATS
from xgpu.dialects.core.replacing import CoreOp
from xgpu.dialects.utils import unit_if
from xgpu.xdsl_ext.builtin.attributes import SparseElementsAttr
from xgpu.xdsl_ext.builtin.literals import is_splat

__all__ = [
    "CeilDivSIOp",
    "CeilDivUIOp",
    "ConstantOp",
    "DivSIOp",
    "DivUIOp",
    "ExactOp",
    "FloorDivSIOp",
    "NegfOp",
    "RemSIOp",
    "RemUIOp",
    "RemfOp",
    "ShRSIOp",
    "ShRUIOp",
]


def _type_of(value: Attribute) -> Attribute | None:
    if isinstance(value, SparseElementsAttr):
        return value.dense.type
    if isinstance(value, (IntegerAttr, FloatAttr, DenseIntOrFPElementsAttr, DenseResourceAttr)):
        return cast(Any, value).type
    return None


class ConstantOp(CoreOp, stock.ConstantOp):
    """An integer, a float, or the elements of a shaped type."""

    value = prop_def(Attribute)
    result = result_def()

    def __init__(self, value: Attribute, value_type: Attribute | None = None) -> None:
        self.init_parts(result_types=[value_type or _type_of(value)], properties={"value": value})

    def verify_(self) -> None:
        value, type = self.value, self.result.type
        if _type_of(value) != type:
            raise VerifyException(f"needs an integer, a float or elements of type {type}")
        if isa(type, IntegerType) and type.signedness.data is not Signedness.SIGNLESS:
            raise VerifyException(f"needs a signless integer type, not {type}")
        is_scalable = isa(type, VectorType) and type.get_num_scalable_dims() > 0
        if is_scalable and not (isa(value, DenseIntOrFPElementsAttr) and is_splat(value)):
            raise VerifyException("needs the same value in all elements of a scalable vector")

    @classmethod
    def parse(cls, parser: Parser) -> ConstantOp:
        attributes, start = parser.parse_optional_attr_dict(), parser.pos
        if (type := _type_of(value := parser.parse_attribute())) is None:
            parser.raise_error("expected an integer, a float or elements of up to 64 bits", start)
        return cls.create(result_types=[type], properties={"value": value}, attributes=attributes)

    def print(self, printer: Printer) -> None:
        self.print_attributes(printer)
        printer.print_string(" ")
        printer.print_attribute(self.value)


class _SafeForItsDivisor(ConditionallySpeculatable):
    @classmethod
    def is_speculatable(cls, op: Operation) -> bool:
        divisor = ConstantLike.get_constant_value(op.operands[1])
        return isa(divisor, IntegerAttr) and divisor.value.data not in (0, -1)


class DivisionOp(CoreOp, stock.SignlessIntegerBinaryOperation):
    """A division. It is undefined for a divisor of zero, so it must not be run speculatively."""

    WRONG_TRAITS = (Pure,)

    traits = traits_def(NoMemoryEffect(), _SafeForItsDivisor())
    assembly_format = "$lhs `,` $rhs attr-dict `:` type($result)"


class CeilDivSIOp(DivisionOp, stock.CeilDivSIOp): ...


class CeilDivUIOp(DivisionOp, stock.CeilDivUIOp): ...


class FloorDivSIOp(DivisionOp, stock.FloorDivSIOp): ...


class RemSIOp(DivisionOp, stock.RemSIOp): ...


class RemUIOp(DivisionOp, stock.RemUIOp): ...


class ExactOp(CoreOp, stock.SignlessIntegerBinaryOperation):
    """A division or a right shift. With `exact`, the result is poison if bits are lost."""

    is_exact = opt_prop_def(UnitAttr, prop_name="isExact")
    assembly_format = "$lhs `,` $rhs (`exact` $isExact^)? attr-dict `:` type($result)"

    def __init__(
        self,
        operand1: Operation | SSAValue,
        operand2: Operation | SSAValue,
        result_type: Attribute | None = None,
        *,
        exact: bool = False,
    ) -> None:
        super().__init__(operand1, operand2, result_type)
        self.is_exact = unit_if(exact)


class DivSIOp(ExactOp, stock.DivSIOp): ...


class DivUIOp(ExactOp, stock.DivUIOp): ...


class ShRSIOp(ExactOp, stock.ShRSIOp): ...


class ShRUIOp(ExactOp, stock.ShRUIOp): ...


class RemfOp(stock.FloatingPointLikeBinaryOperation, CoreOp, op="arith.remf"):
    """The remainder of a division, with the sign of the dividend."""

    traits = traits_def(Pure())
    assembly_format = stock.FloatingPointLikeBinaryOperation.assembly_format


class NegfOp(CoreOp, stock.NegfOp):
    """Flips the sign bit."""

    T: ClassVar = VarConstraint("T", FLOATS)

    operand = operand_def(T)
    result = result_def(T)

    def __init__(
        self, operand: Operation | SSAValue, fastmath: stock.FastMathFlagsAttr | None = None
    ) -> None:
        type = SSAValue.get(operand).type
        self.init_parts(operands=[operand], result_types=[type], properties={"fastmath": fastmath})
