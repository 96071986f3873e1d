"""Accesses that are known to be out of bounds, and waits and scales that can be merged."""

from math import prod
from typing import cast

from xdsl.dialects.builtin import IntegerAttr, VectorType, i32
from xdsl.ir import SSAValue

from xgpu.dialects import amdgpu
from xgpu.dialects.core import memref, vector
from xgpu.dialects.core.vector.base import shape_of
from xgpu.dialects.utils import scalar_of
from xgpu.dialects.utils.constants import constant_integer

from .driver import Editor
from .gpu import drop_repeated_barrier
from .memref import look_through_casts
from .numbers import attribute_of
from .registry import REWRITES

_SCALES_IN_A_REGISTER = 4

REWRITES.on(amdgpu.LDSBarrierOp)(drop_repeated_barrier)
REWRITES.on(amdgpu.GatherToLDSOp)(look_through_casts)


def _linear(position: list[int], shape: tuple[int, ...]) -> int:
    return sum(index * prod(shape[dimension + 1 :]) for dimension, index in enumerate(position))


def _is_out_of_bounds(op: amdgpu.RawBufferOp) -> bool:
    type = memref.ranked_type(op.memref)
    indices = [constant_integer(each) for each in (*op.indices, op.sgprOffset or 0)]
    if None in indices or None in memref.static_shape(type) or not memref.has_identity_layout(type):
        return False
    *position, offset = cast(list[int], indices)
    offset += _linear(position, type.get_shape())
    offset += 0 if op.indexOffset is None else op.indexOffset.value.data
    # The hardware's offset in bytes has 32 bits, and may wrap back into the buffer.
    return bool(op.boundsCheck.value.data) and type.element_count() <= offset < 2**28


@REWRITES.on(amdgpu.RawBufferOp)
def drop_out_of_bounds(op: amdgpu.RawBufferOp, editor: Editor) -> bool:
    """Such a read gives zero, and such a write does nothing."""
    if not _is_out_of_bounds(op):
        return False
    if not op.results:
        return editor.erase(op)
    zero = attribute_of(type := op.accessed.type, [0])
    return zero is not None and editor.replace(op, [editor.constant(zero, type, op)])


@REWRITES.on(amdgpu.MemoryCounterWaitOp)
def merge_waits(op: amdgpu.MemoryCounterWaitOp, editor: Editor) -> bool:
    if not isinstance(following := op.next_op, amdgpu.MemoryCounterWaitOp):
        return False
    for name, limit in op.properties.items():
        limits = cast(list[IntegerAttr], [limit, following.properties.get(name, limit)])
        following.properties[name] = min(limits, key=lambda each: each.value.data)
    return editor.erase(op)


@REWRITES.on(amdgpu.ScaledMFMAOp)
def pack_scales(op: amdgpu.ScaledMFMAOp, editor: Editor) -> bool:
    """A scale that was moved out of a vector is picked from four neighbours there instead."""
    changed = False
    for operand, name in ((3, "scalesIdxA"), (4, "scalesIdxB")):
        byte = cast(IntegerAttr, op.properties[name]).value.data
        if (origin := _origin_of_scale(op.operands[operand], byte)) is None:
            continue
        source, index = origin
        count = prod(shape_of(source))
        start = min(index - index % _SCALES_IN_A_REGISTER, count - _SCALES_IN_A_REGISTER)
        flat = editor.insert(vector.ShapeCastOp(source, VectorType(scalar_of(source), [count])), op)
        four = vector.ExtractStridedSliceOp(flat.result, [start], [_SCALES_IN_A_REGISTER])
        op.properties[name] = IntegerAttr(index - start, i32)
        changed = editor.set_operand(op, operand, editor.insert(four, op).result)
    return changed


def _origin_of_scale(scales: SSAValue, byte: int) -> tuple[SSAValue, int] | None:
    """The longer vector that a scale comes from, and its index among all elements of that."""
    if not isinstance(insertion := scales.owner, vector.InsertOp) or insertion.position != [byte]:
        return None
    extraction = insertion.value_to_store.owner
    if not isinstance(extraction, vector.ExtractOp) or extraction.dynamic_position:
        return None
    shape, position = tuple(shape_of(extraction.source)), cast(list[int], extraction.position)
    if prod(shape) <= _SCALES_IN_A_REGISTER or min(position) < 0:
        return None
    return extraction.source, _linear(position, shape)
