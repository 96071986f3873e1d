"""Ops that rearrange the elements of vectors."""

import math
from collections.abc import Sequence
from typing import Self

from xdsl.dialects import vector as stock
from xdsl.dialects.builtin import I64, DenseArrayBase, FixedBitwidthType, IndexType, VectorType, i64
from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import VarConstraint, base, operand_def, prop_def, result_def, traits_def
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import Pure
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.core.memref.base import I64_ARRAY
from xgpu.dialects.core.replacing import CoreOp
from xgpu.dialects.utils import print_types, require, scalar_of

from .base import (
    Vector,
    dimensions,
    make_vector,
    shape_of,
    vector_type,
    verify_nonzero_rank,
    verify_same_elements,
    verify_type,
)
from .elements import POISON_INDEX
from .syntax import parse_operands, parse_vector_type

__all__ = [
    "BitcastOp",
    "BroadcastOp",
    "DeinterleaveOp",
    "InterleaveOp",
    "ShapeCastOp",
    "ShuffleOp",
    "StepOp",
    "TransposeOp",
]

_SAME = VarConstraint("T", base(VectorType))


class BroadcastOp(CoreOp, stock.BroadcastOp):
    """Repeats a scalar or a vector along new leading dimensions, and along those of size 1."""

    def verify_(self) -> None:
        verify_same_elements(self.source, self.vector)
        old, new = dimensions(self.source.type), dimensions(self.vector.type)
        pairs = zip(reversed(old), reversed(new), strict=False)
        if len(old) > len(new) or any(a not in (b, (1, False)) for a, b in pairs):
            raise VerifyException(f"cannot stretch {self.source.type} to {self.vector.type}")


class _CastOp(CoreOp):
    source = operand_def(VectorType)
    result = result_def(VectorType)

    traits = traits_def(Pure())
    assembly_format = "$source attr-dict `:` type($source) `to` type($result)"


class ShapeCastOp(_CastOp, op="vector.shape_cast"):
    """The same elements in the same order, in another shape."""

    def __init__(self, source: SSAValue, type: Attribute) -> None:
        super().__init__(operands=[source], result_types=[type])

    def verify_(self) -> None:
        verify_same_elements(self.source, self.result)
        old, new = vector_type(self.source), vector_type(self.result)
        require(
            old.element_count() == new.element_count()
            and old.get_num_scalable_dims() == new.get_num_scalable_dims(),
            "cannot change the number of elements",
        )


class BitcastOp(_CastOp, stock.BitcastOp):
    """The bits of the last dimension as elements of another type."""

    def verify_(self) -> None:
        old, new = shape_of(self.source), shape_of(self.result)
        require(len(old) == len(new) and old[:-1] == new[:-1], "can change only the last dimension")
        require(_row_bits(self.source) == _row_bits(self.result), "must keep the number of bits")


def _row_bits(vector: SSAValue) -> int:
    element = scalar_of(vector)
    bits = element.bitwidth if isinstance(element, FixedBitwidthType) else 64
    return bits * math.prod(shape_of(vector)[-1:])


class TransposeOp(CoreOp, op="vector.transpose"):
    """Permutes dimensions: the result's `i` is the operand's `permutation[i]`."""

    vector = operand_def(VectorType)
    permutation = prop_def(I64_ARRAY)
    result = result_def(VectorType)

    traits = traits_def(Pure())
    assembly_format = "$vector `,` $permutation attr-dict `:` type($vector) `to` type($result)"

    def __init__(self, vector: SSAValue, permutation: Sequence[int]) -> None:
        super().__init__(
            operands=[vector],
            result_types=[self._permuted(vector, permutation)],
            properties={"permutation": DenseArrayBase.from_list(i64, permutation)},
        )

    @staticmethod
    def _permuted(vector: SSAValue, order: Sequence[int]) -> Vector:
        old = dimensions(vector.type)
        require(sorted(order) == list(range(len(old))), "must list each dimension once")
        return make_vector(scalar_of(vector), (old[each] for each in order))

    def verify_(self) -> None:
        verify_type(self.result, self._permuted(self.vector, self.permutation.get_values()))


class ShuffleOp(CoreOp, stock.ShuffleOp):
    """Picks from the leading dimensions of two vectors, which are numbered as one."""

    v1 = operand_def(VectorType)
    v2 = operand_def(VectorType)
    mask = prop_def(I64_ARRAY)
    vector = result_def(VectorType)

    traits = traits_def(Pure())

    def __init__(
        self,
        v1: SSAValue,
        v2: SSAValue,
        mask: DenseArrayBase[I64] | Sequence[int],
        *,
        result_type: Vector | None = None,
    ) -> None:
        mask = mask if isinstance(mask, DenseArrayBase) else DenseArrayBase.from_list(i64, mask)
        type = result_type or VectorType(scalar_of(v1), [len(mask), *shape_of(v1)[1:]])
        super().__init__(v1, v2, mask, result_type=type)

    def verify_(self) -> None:
        verify_same_elements(self.v1, self.v2)
        first, second, mask = shape_of(self.v1), shape_of(self.v2), self.mask.get_values()
        require(
            len(first) == len(second) and first[1:] == second[1:],
            "needs vectors that differ only in their first dimension",
        )
        require(mask, "needs a mask that is not empty")
        count = first[0] + second[0] if first else 2
        for index in mask:
            require(POISON_INDEX <= index < count, f"has index {index} for {count} elements")
        verify_type(self.vector, VectorType(scalar_of(self.v1), [len(mask), *first[1:]]))

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        names = parse_operands(parser, 2, 2)
        mask = parser.parse_comma_separated_list(parser.Delimiter.SQUARE, parser.parse_integer)
        attributes = parser.parse_optional_attr_dict()
        types = parse_vector_type(parser), parse_vector_type(parser, ",")
        v1, v2 = map(parser.resolve_operand, names, types)
        return cls(v1, v2, mask).with_attributes(attributes)

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_list(self.operands, printer.print_operand)
        printer.print_string(f" {list(self.mask.get_values())}")
        printer.print_op_attributes(self.attributes)
        print_types(printer, self.v1, self.v2)


def _doubled(half: SSAValue) -> Vector:
    *outer, (size, is_scalable) = dimensions(half.type) or [(1, False)]
    return make_vector(scalar_of(half), [*outer, (2 * size, is_scalable)])


class InterleaveOp(CoreOp, op="vector.interleave"):
    """The elements of two vectors in turn, along the last dimension."""

    lhs = operand_def(_SAME)
    rhs = operand_def(_SAME)
    result = result_def(VectorType)

    traits = traits_def(Pure())
    assembly_format = "$lhs `,` $rhs attr-dict `:` type($lhs) `->` type($result)"

    def __init__(self, lhs: SSAValue, rhs: SSAValue) -> None:
        super().__init__(operands=[lhs, rhs], result_types=[_doubled(lhs)])

    def verify_(self) -> None:
        verify_type(self.result, _doubled(self.lhs))


class DeinterleaveOp(CoreOp, op="vector.deinterleave"):
    """The even and the odd elements, along the last dimension."""

    source = operand_def(VectorType)
    res1 = result_def(_SAME)
    res2 = result_def(_SAME)

    traits = traits_def(Pure())
    assembly_format = "$source attr-dict `:` type($source) `->` type($res1)"

    def __init__(self, source: SSAValue) -> None:
        *outer, (size, is_scalable) = dimensions(source.type)
        half = make_vector(scalar_of(source), [*outer, (size // 2, is_scalable)])
        super().__init__(operands=[source], result_types=[half, half])

    def verify_(self) -> None:
        verify_nonzero_rank(self.res1)
        verify_type(self.source, _doubled(self.res1), "source")


class StepOp(CoreOp, op="vector.step"):
    """The vector 0, 1, 2 and so on."""

    result = result_def(VectorType.constr(IndexType()))

    traits = traits_def(Pure())
    assembly_format = "attr-dict `:` type($result)"

    def __init__(self, size: int) -> None:
        super().__init__(result_types=[VectorType(IndexType(), [size])])

    def verify_(self) -> None:
        require(len(shape_of(self.result)) == 1, "gives a one-dimensional vector")
