"""Ops that put elements into vectors and take them out."""

import math
from collections.abc import Sequence
from typing import Self

from xdsl.dialects import vector as stock
from xdsl.dialects.builtin import I64, ArrayAttr, IndexType, IntegerAttr, VectorType, i64
from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import (
    VarConstraint,
    base,
    operand_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
    var_result_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import Pure
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.core.replacing import CoreOp
from xgpu.dialects.utils import (
    Mixed,
    as_vector,
    join_mixed,
    print_types,
    require,
    scalar_of,
)

from .base import (
    Vector,
    dimensions,
    make_vector,
    shape_of,
    vector_or_scalar,
    vector_type,
    verify_nonzero_rank,
    verify_same_elements,
    verify_type,
)
from .syntax import parse_vector_type

__all__ = [
    "POISON_INDEX",
    "ExtractOp",
    "ExtractStridedSliceOp",
    "FromElementsOp",
    "InsertOp",
    "InsertStridedSliceOp",
    "ToElementsOp",
    "integers",
]

POISON_INDEX = -1
"""The index that selects poison, as a position or in the mask of a shuffle."""

_SAME = VarConstraint("T", base(VectorType))


def integers(attribute: ArrayAttr[IntegerAttr[I64]]) -> list[int]:
    return [each.value.data for each in attribute]


def _integers_attr(values: Sequence[int]) -> Attribute:
    return ArrayAttr(IntegerAttr(value, i64) for value in values)


def _part_type(whole: SSAValue, depth: int) -> Attribute:
    return vector_or_scalar(scalar_of(whole), dimensions(whole.type)[depth:])


def _verify_position(whole: SSAValue, position: Sequence[Mixed], part: SSAValue) -> None:
    require(len(position) <= len(shape_of(whole)), "has more indices than dimensions")
    for index, size in zip(position, shape_of(whole), strict=False):
        if isinstance(index, int) and not POISON_INDEX <= index < size:
            raise VerifyException(f"has index {index} for a dimension of size {size}")
    expected = _part_type(whole, len(position))
    # A vector of one element may stand for a scalar.
    if as_vector(expected) is not None or part.type != VectorType(expected, [1]):
        verify_type(part, expected, "part")


class ExtractOp(CoreOp, stock.ExtractOp):
    """The element or the smaller vector at a position."""

    source = operand_def(VectorType)
    dynamic_position = var_operand_def(IndexType)
    result = result_def()

    assembly_format = (
        "$source `` custom<DynamicIndexList>($dynamic_position, $static_position)"
        " attr-dict `:` type($result) `from` type($source)"
    )

    def __init__(
        self, vector: SSAValue, positions: Sequence[Mixed], result_type: Attribute | None = None
    ) -> None:
        super().__init__(vector, positions, result_type or _part_type(vector, len(positions)))

    @property
    def position(self) -> list[Mixed]:
        return join_mixed(self.static_position, self.dynamic_position)

    def verify_(self) -> None:
        _verify_position(self.source, self.position, self.result)


class InsertOp(CoreOp, stock.InsertOp):
    """A vector with the element or the smaller vector at a position replaced."""

    value_to_store = operand_def()
    dest = operand_def(_SAME)
    dynamic_position = var_operand_def(IndexType)
    result = result_def(_SAME)

    assembly_format = (
        "$value_to_store `,` $dest custom<DynamicIndexList>($dynamic_position, $static_position)"
        " attr-dict `:` type($value_to_store) `into` type($dest)"
    )

    @property
    def position(self) -> list[Mixed]:
        return join_mixed(self.static_position, self.dynamic_position)

    def verify_(self) -> None:
        _verify_position(self.dest, self.position, self.value_to_store)
        is_wrapped = len(self.position) == len(shape_of(self.dest)) and shape_of(
            self.value_to_store
        )
        require(not is_wrapped, "needs a scalar to insert at that position")


def _verify_slice(
    shape: Sequence[int], offsets: Sequence[int], sizes: Sequence[int], strides: Sequence[int]
) -> None:
    require(set(strides) <= {1}, "supports only strides of 1")
    for bound, offset, size in zip(shape, offsets, sizes, strict=False):
        if not 0 <= offset < offset + size <= bound:
            raise VerifyException(f"cannot fit {size} elements from {offset} into {bound}")


class ExtractStridedSliceOp(CoreOp, op="vector.extract_strided_slice"):
    """A range of each leading dimension."""

    source = operand_def(VectorType)
    offsets = prop_def(ArrayAttr[IntegerAttr[I64]])
    sizes = prop_def(ArrayAttr[IntegerAttr[I64]])
    strides = prop_def(ArrayAttr[IntegerAttr[I64]])
    result = result_def(VectorType)

    traits = traits_def(Pure())
    assembly_format = "$source attr-dict `:` type($source) `to` type($result)"

    def __init__(self, source: SSAValue, offsets: Sequence[int], sizes: Sequence[int]) -> None:
        lists = {"offsets": offsets, "sizes": sizes, "strides": [1] * len(sizes)}
        super().__init__(
            operands=[source],
            result_types=[self._slice_type(source, sizes)],
            properties={name: _integers_attr(values) for name, values in lists.items()},
        )

    @staticmethod
    def _slice_type(source: SSAValue, sizes: Sequence[int]) -> Vector:
        shape = [*sizes, *shape_of(source)[len(sizes) :]]
        scalable = vector_type(source).get_scalable_dims()
        return make_vector(scalar_of(source), zip(shape, scalable, strict=True))

    def verify_(self) -> None:
        verify_nonzero_rank(self.source)
        offsets, sizes, strides = map(integers, (self.offsets, self.sizes, self.strides))
        shape = shape_of(self.source)
        require(
            len(offsets) == len(sizes) == len(strides) <= len(shape),
            "needs an offset, a size and a stride for each of some leading dimensions",
        )
        _verify_slice(shape, offsets, sizes, strides)
        verify_type(self.result, self._slice_type(self.source, sizes))


class InsertStridedSliceOp(CoreOp, op="vector.insert_strided_slice"):
    """A vector with a range of each dimension replaced."""

    value_to_store = operand_def(VectorType)
    dest = operand_def(_SAME)
    offsets = prop_def(ArrayAttr[IntegerAttr[I64]])
    strides = prop_def(ArrayAttr[IntegerAttr[I64]])
    result = result_def(_SAME)

    traits = traits_def(Pure())
    assembly_format = (
        "$value_to_store `,` $dest attr-dict `:` type($value_to_store) `into` type($dest)"
    )

    def __init__(self, value: SSAValue, dest: SSAValue, offsets: Sequence[int]) -> None:
        strides = _integers_attr([1] * len(shape_of(value)))
        super().__init__(
            operands=[value, dest],
            result_types=[dest.type],
            properties={"offsets": _integers_attr(offsets), "strides": strides},
        )

    def verify_(self) -> None:
        verify_nonzero_rank(self.value_to_store)
        verify_same_elements(self.value_to_store, self.dest)
        sizes, shape = shape_of(self.value_to_store), shape_of(self.dest)
        require(
            len(self.strides) == len(sizes) <= len(shape) == len(self.offsets),
            "needs an offset for each dimension of the vector, and a stride for each of the slice",
        )
        sizes = [1] * (len(shape) - len(sizes)) + list(sizes)
        _verify_slice(shape, integers(self.offsets), sizes, integers(self.strides))


def _verify_elements(elements: Sequence[SSAValue], vector: SSAValue) -> None:
    require(not vector_type(vector).get_num_scalable_dims(), "needs a vector of fixed size")
    count, element = math.prod(shape_of(vector)), scalar_of(vector)
    is_right = len(elements) == count and all(each.type == element for each in elements)
    require(is_right, f"needs {count} elements of type {element}")


class FromElementsOp(CoreOp, op="vector.from_elements"):
    """A vector of scalars, given in row-major order."""

    elements = var_operand_def()
    dest = result_def(VectorType)

    traits = traits_def(Pure())

    def __init__(self, elements: Sequence[SSAValue], type: Attribute) -> None:
        super().__init__(operands=[elements], result_types=[type])

    def verify_(self) -> None:
        _verify_elements(self.elements, self.dest)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        names = parser.parse_comma_separated_list(
            parser.Delimiter.NONE, parser.parse_unresolved_operand
        )
        attributes, type = parser.parse_optional_attr_dict(), parse_vector_type(parser)
        elements = [parser.resolve_operand(name, type.element_type) for name in names]
        return cls(elements, type).with_attributes(attributes)

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_list(self.elements, printer.print_operand)
        printer.print_op_attributes(self.attributes)
        print_types(printer, self.dest)


class ToElementsOp(CoreOp, op="vector.to_elements"):
    """The scalars of a vector, in row-major order."""

    source = operand_def(VectorType)
    elements = var_result_def()

    traits = traits_def(Pure())

    def __init__(self, source: SSAValue) -> None:
        types = [scalar_of(source)] * math.prod(shape_of(source))
        super().__init__(operands=[source], result_types=[types])

    def verify_(self) -> None:
        _verify_elements(self.elements, self.source)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        name, attributes = parser.parse_unresolved_operand(), parser.parse_optional_attr_dict()
        source = parser.resolve_operand(name, parse_vector_type(parser))
        return cls(source).with_attributes(attributes)

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_operand(self.source)
        printer.print_op_attributes(self.attributes)
        print_types(printer, self.source)
