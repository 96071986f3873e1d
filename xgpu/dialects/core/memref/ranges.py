"""The ranges of the numbers in descriptors, for the ops that make or read them."""

from collections.abc import Sequence
from typing import Any

from xdsl.ir import Operation, SSAValue

from xgpu.ir import Inferred, Interval, Layout, Ranges, intervals

from .base import ranked_type
from .layout import as_ranked, has_identity_layout, static_shape


def same_layout(op: Operation, ranges: Ranges) -> Inferred:
    source = op.operands[0]
    return [ranges.layout(source) if as_ranked(source.type) else None]


def given_layout(op: Any, ranges: Ranges) -> Inferred:
    lists = (op.mixed_offsets, op.mixed_sizes, op.mixed_strides)
    (offset,), sizes, strides = (tuple(ranges.of(value, op) for value in each) for each in lists)
    return [Layout(offset, sizes, strides)]


def allocated_layout(op: Operation, dynamic_sizes: Sequence[SSAValue], ranges: Ranges) -> Inferred:
    type, given, bits = ranked_type(op.results[0]), iter(dynamic_sizes), ranges.index_bitwidth
    sizes = [ranges.of(next(given) if size is None else size, op) for size in static_shape(type)]
    strides = [Interval.signed(bits)] * len(sizes)
    if has_identity_layout(type):
        stride = Interval(1, 1)
        for axis in reversed(range(len(sizes))):
            strides[axis] = stride
            stride = intervals.evaluate("mul", stride, sizes[axis], bits)
    return [Layout(Interval.signed(bits), tuple(sizes), tuple(strides))]


def descriptor_fields(op: Operation, ranges: Ranges) -> Inferred:
    offset, sizes, strides = ranges.layout(op.operands[0])
    return [None, offset, *sizes, *strides]


def size_of_dimension(op: Operation, ranges: Ranges) -> Inferred:
    source, dimension = op.operands
    sizes = ranges.layout(source).sizes if as_ranked(source.type) else ()
    low, high = ranges.of(dimension, op)
    ends = [end for size in sizes[max(low, 0) : max(high + 1, 0)] for end in size]
    return [Interval.around(ends) if ends else None]
