"""Builtin attributes that xDSL lacks."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

from typing_extensions import override
from xdsl.dialects.builtin import (
    ArrayAttr,
    DenseIntOrFPElementsAttr,
    FloatAttr,
    IntegerAttr,
    MemRefType,
    TensorType,
    UnitAttr,
    VectorType,
)
from xdsl.ir import Attribute, BuiltinAttribute, Data, ParametrizedAttribute
from xdsl.irdl import irdl_attr_definition
from xdsl.parser import AttrParser
from xdsl.printer import Printer

from xgpu.xdsl_ext.builtin.literals import dense_literal, float_literal, nested_literal


@dataclass(frozen=True, eq=False)
class Distinct:
    """The identity of a `DistinctAttr`, equal to nothing but itself."""

    referenced: Attribute


@irdl_attr_definition
class DistinctAttr(Data[Distinct], BuiltinAttribute):
    """`distinct[0]<referenced>`."""

    name = "builtin.distinct"

    @classmethod
    @override
    def parse_parameter(cls, parser: AttrParser) -> Distinct:
        parser.raise_error("write this attribute as 'distinct[N]<...>'")

    @override
    def print_parameter(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            if self.data.referenced != UnitAttr():
                printer.print_attribute(self.data.referenced)

    @override
    def print_builtin(self, printer: Printer) -> None:
        numbers = _DISTINCT_NUMBERS.setdefault(printer, {})
        printer.print_string(f"distinct[{numbers.setdefault(self.data, len(numbers))}]")
        self.print_parameter(printer)


def new_distinct() -> DistinctAttr:
    return DistinctAttr(Distinct(UnitAttr()))


_DISTINCT_NUMBERS = WeakKeyDictionary[Printer, dict[Distinct, int]]()


@irdl_attr_definition
class SparseElementsAttr(ParametrizedAttribute, BuiltinAttribute):
    """`sparse<indices, values> : type`: zero everywhere else. `dense` has all the elements."""

    name = "builtin.sparse"

    indices: DenseIntOrFPElementsAttr
    values: DenseIntOrFPElementsAttr
    dense: DenseIntOrFPElementsAttr

    @override
    def print_builtin(self, printer: Printer) -> None:
        parts = (dense_literal(self.indices, hexadecimal=False), dense_literal(self.values))
        printer.print_string(f"sparse<{', '.join(parts) if len(self.values) else ''}> : ")
        printer.print_attribute(self.dense.type)


@irdl_attr_definition
class WideElementsAttr(ParametrizedAttribute, BuiltinAttribute):
    """`dense<...>` of numbers that have more than 64 bits. A splat has one value."""

    name = "builtin.wide_elements"

    type: VectorType | TensorType | MemRefType
    values: ArrayAttr[IntegerAttr | FloatAttr]

    @override
    def print_builtin(self, printer: Printer) -> None:
        parts = [
            float_literal(each.value.data, each.type)
            if isinstance(each, FloatAttr)
            else str(each.value.data)
            for each in self.values
        ]
        is_splat = len(set(parts)) <= 1
        literal = "".join(parts[:1]) if is_splat else nested_literal(parts, self.type.get_shape())
        printer.print_string(f"dense<{literal}> : ")
        printer.print_attribute(self.type)
