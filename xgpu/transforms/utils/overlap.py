"""Host code that stops a run whose buffers overlap, where kernels rely on them not to."""

from collections.abc import Iterable, Sequence
from functools import cache, partial, reduce
from math import prod
from typing import NamedTuple

from xdsl.dialects.builtin import (
    UnrealizedConversionCastOp,
)
from xdsl.ir import BlockArgument, Operation, SSAValue

from xgpu.analysis.aliasing import is_parameter, origin
from xgpu.analysis.data_layout import padded_bytes
from xgpu.analysis.independence import Sharing
from xgpu.dialects.core import arith, cf, memref
from xgpu.transforms.utils.editing import Emitter


class _Extent(NamedTuple):
    first: SSAValue
    """The address of the element whose indices are all zero."""
    start: SSAValue
    end: SSAValue
    layout: Sequence[SSAValue]
    """Two views of one type and address are the same if these are."""
    dynamic_sizes: Sequence[SSAValue]


def can_check(sharings: Iterable[Sharing], before: Operation) -> bool:
    """Whether the buffers exist before an op, and their types tell where they end."""
    for buffer in (buffer for each in sharings for buffer in (each.written, each.other)):
        if before.is_ancestor(buffer.owner) or (type := memref.as_ranked(buffer.type)) is None:
            return False
        if memref.strides_and_offset(type) is None or padded_bytes(type.element_type) is None:
            return False
    return True


def assert_disjoint(emit: Emitter, sharings: Iterable[Sharing]) -> None:
    """It compares the ranges of addresses, so views that interleave count as overlapping."""
    extent_of = cache(partial(_extent, emit))
    for written, other, may_be_same in sharings:
        one, two = extent_of(written), extent_of(other)
        reasons = [
            emit(arith.CmpiOp(one.end, two.start, "ule")),
            emit(arith.CmpiOp(two.end, one.start, "ule")),
        ]
        for size in (*one.dynamic_sizes, *two.dynamic_sizes):
            reasons.append(emit(arith.CmpiOp(size, emit.as_index(0), "eq")))
        if may_be_same:
            pairs = zip((one.first, *one.layout), (two.first, *two.layout), strict=True)
            equal = [emit(arith.CmpiOp(*pair, "eq")) for pair in pairs]
            reasons.append(reduce(lambda a, b: emit(arith.AndIOp(a, b)), equal))
        message = (
            f"cannot run in parallel: {_name(written)} is written, and overlaps {_name(other)}"
        )
        emit.op(cf.AssertOp(reduce(lambda a, b: emit(arith.OrIOp(a, b)), reasons), message))


def _name(buffer: SSAValue) -> str:
    source = origin(buffer)
    if isinstance(source.owner, UnrealizedConversionCastOp) and len(source.owner.inputs) == 1:
        source = origin(source.owner.inputs[0])
    if isinstance(source, BlockArgument) and is_parameter(source):
        return f"argument #{source.index}"
    return f"%{source.name_hint}" if source.name_hint else "a buffer"


def _extent(emit: Emitter, buffer: SSAValue) -> _Extent:
    type = memref.ranked_type(buffer)
    shape, size = memref.static_shape(type), padded_bytes(type.element_type) or 1
    base = emit(memref.ExtractAlignedPointerAsIndexOp(buffer))

    def address(start: SSAValue, elements: SSAValue) -> SSAValue:
        return emit(arith.AddiOp(start, emit(arith.MuliOp(elements, emit.as_index(size)))))

    dynamic = [
        emit(memref.DimOp(buffer, emit.as_index(n))) for n, each in enumerate(shape) if each is None
    ]
    if memref.has_identity_layout(type):
        count = emit.as_index(prod(each for each in shape if each is not None))
        count = reduce(lambda a, b: emit(arith.MuliOp(a, b)), dynamic, count)
        return _Extent(base, base, address(base, count), dynamic, dynamic)
    _, offset, *layout = emit.op(memref.ExtractStridedMetaDataOp(buffer)).results
    low, high = zero, one = emit.as_index(0), emit.as_index(1)
    for count, stride in zip(layout[: len(shape)], layout[len(shape) :], strict=True):
        reach = emit(arith.MuliOp(emit(arith.SubiOp(count, one)), stride))
        low = emit(arith.AddiOp(low, emit(arith.MinSIOp(reach, zero))))
        high = emit(arith.AddiOp(high, emit(arith.MaxSIOp(reach, zero))))
    first = address(base, offset)
    return _Extent(first, address(first, low), address(first, high), layout, dynamic)
