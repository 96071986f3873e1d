"""Building vector and arith ops."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import Any, Protocol, cast

from xdsl.dialects.builtin import (
    BytesAttr,
    DenseIntOrFPElementsAttr,
    FixedBitwidthType,
    IndexType,
    IntegerAttr,
    VectorType,
)
from xdsl.ir import Attribute, SSAValue

from xgpu.dialects import llvm
from xgpu.dialects.core import arith, memref, ub, vector
from xgpu.dialects.core.vector import CombiningKindFlag as Kind
from xgpu.dialects.core.vector import shape_of
from xgpu.dialects.utils import scalar_of
from xgpu.dialects.utils.constants import constant_integer
from xgpu.transforms.conversion import ConversionRewriter
from xgpu.transforms.utils.combining import combination
from xgpu.xdsl_ext.builtin.literals import element_size


class _Part(Protocol):
    def __call__(self, *position: int) -> SSAValue: ...


def positions(shape: Iterable[int]) -> Iterator[tuple[int, ...]]:
    """Each position in a shape, in row-major order."""
    return product(*map(range, shape))


def with_shape(like: SSAValue, shape: Iterable[int]) -> vector.Vector:
    return VectorType(scalar_of(like), shape)


def row_type(like: SSAValue) -> vector.Vector:
    return with_shape(like, shape_of(like)[-1:])


class Builder:
    """Builds vector and arith ops. Each method inserts what is needed and gives the value."""

    def __init__(self, rewriter: ConversionRewriter) -> None:
        self.emit = rewriter.emit
        self.insert_op = rewriter.insert

    def index(self, value: int) -> SSAValue:
        return self.emit(arith.ConstantOp(IntegerAttr(value, IndexType())))

    def offset(self, index: SSAValue, distance: int) -> SSAValue:
        if distance == 0:
            return index
        if (known := constant_integer(index)) is not None:
            return self.index(known + distance)
        return self.emit(arith.AddiOp(index, self.index(distance)))

    def size(self, buffer: SSAValue, dimension: int) -> SSAValue:
        if (static := memref.static_shape(memref.ranked_type(buffer))[dimension]) is not None:
            return self.index(static)
        return self.emit(memref.DimOp(buffer, self.index(dimension)))

    def integers(self, type: Any, values: Iterable[int]) -> SSAValue:
        return self.emit(arith.ConstantOp(DenseIntOrFPElementsAttr.from_list(type, list(values))))

    def zeros(self, type: Any) -> SSAValue:
        data = bytes(element_size(type.element_type) * type.element_count())
        return self.emit(arith.ConstantOp(DenseIntOrFPElementsAttr(type, BytesAttr(data))))

    def blank(self, type: Attribute) -> SSAValue:
        """A vector to be overwritten in full, where MLIR starts from zeros."""
        element = llvm.scalar_type(type)
        has_literals = isinstance(element, FixedBitwidthType) and element.bitwidth <= 64
        return self.zeros(type) if has_literals or element == IndexType() else self.poison(type)

    def poison(self, type: Attribute) -> SSAValue:
        return self.emit(ub.PoisonOp(type))

    def extract(self, source: SSAValue, *position: memref.Mixed) -> SSAValue:
        if not position and shape_of(source):
            return source
        return self.emit(vector.ExtractOp(source, position))

    def insert(self, value: SSAValue, dest: SSAValue, *position: memref.Mixed) -> SSAValue:
        if value.type == dest.type:
            return value
        return self.emit(vector.InsertOp(value, dest, position))

    def fill(self, start: SSAValue, depth: int, part: _Part) -> SSAValue:
        """`start`, with `part(*position)` at each position of its first `depth` dimensions."""
        for position in positions(shape_of(start)[:depth]):
            start = self.insert(part(*position), start, *position)
        return start

    def by_rows(self, type: Attribute, row: _Part) -> SSAValue:
        """A vector with `row(*position)` as each of its one-dimensional rows."""
        if (depth := len(vector.dimensions(type)) - 1) < 1:
            return row()
        return self.fill(self.poison(type), depth, row)

    def broadcast(self, source: SSAValue, type: Attribute) -> SSAValue:
        if source.type == type:
            return source
        return self.emit(vector.BroadcastOp(source, cast(VectorType, type)))

    def reshape(self, source: SSAValue, shape: Iterable[int]) -> SSAValue:
        type = with_shape(source, shape)
        return source if source.type == type else self.emit(vector.ShapeCastOp(source, type))

    def flatten(self, source: SSAValue) -> SSAValue:
        return self.reshape(source, [math.prod(shape_of(source))])

    def transpose(self, source: SSAValue, order: Sequence[int]) -> SSAValue:
        if list(order) == sorted(order):
            return source
        return self.emit(vector.TransposeOp(source, order))

    def shuffle(self, first: SSAValue, second: SSAValue, mask: Iterable[int]) -> SSAValue:
        return self.emit(vector.ShuffleOp(first, second, list(mask)))

    def slice(self, source: SSAValue, offsets: Sequence[int], sizes: Sequence[int]) -> SSAValue:
        if shape_of(source)[: len(sizes)] == tuple(sizes):
            return source
        return self.emit(vector.ExtractStridedSliceOp(source, offsets, sizes))

    def insert_slice(self, value: SSAValue, dest: SSAValue, offsets: Sequence[int]) -> SSAValue:
        if value.type == dest.type:
            return value
        return self.emit(vector.InsertStridedSliceOp(value, dest, offsets))

    def select(self, condition: SSAValue | None, chosen: SSAValue, other: SSAValue) -> SSAValue:
        return chosen if condition is None else self.emit(arith.SelectOp(condition, chosen, other))

    def compare(self, predicate: str, left: SSAValue, right: SSAValue) -> SSAValue:
        return self.emit(arith.CmpiOp(left, right, predicate))

    def both(self, mask: SSAValue | None, other: SSAValue) -> SSAValue:
        return other if mask is None else self.emit(arith.AndIOp(mask, other))

    def combine(self, kind: Kind, left: SSAValue, right: SSAValue) -> SSAValue:
        return self.emit(combination(kind, left, right))

    def reduce(
        self, kind: Kind, row: SSAValue, acc: SSAValue | None, mask: SSAValue | None
    ) -> SSAValue:
        reduction = vector.ReductionOp(row, vector.CombiningKindAttr(kind), acc)
        return self.emit(reduction if mask is None else vector.MaskOp(mask, reduction))
