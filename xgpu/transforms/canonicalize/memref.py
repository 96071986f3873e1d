"""Folds of memref ops, from the types and the origins of their operands."""

from xdsl.dialects.builtin import IndexType
from xdsl.ir import Attribute, Operation, SSAValue

from xgpu.dialects.core import memref
from xgpu.ir import Allocates

from .driver import Editor
from .numbers import attribute_of, splat_number
from .registry import FOLDS, REWRITES, Folded


def _size(buffer: SSAValue, dimension: int) -> SSAValue | int | None:
    if (type := memref.as_ranked(buffer.type)) is None or not 0 <= dimension < len(type.shape):
        return None
    shape, op = memref.static_shape(type), buffer.owner
    if shape[dimension] is not None:
        return shape[dimension]
    match op:
        case Operation() if Allocates.find(op):
            sizes = [each for each in op.operands if isinstance(each.type, IndexType)]
            return sizes[shape[:dimension].count(None)] if len(sizes) == shape.count(None) else None
        case memref.ViewOp():
            return op.sizes[shape[:dimension].count(None)]
        case memref.SubviewOp():
            return op.mixed_sizes[op.kept_dimensions()[dimension]]
        case memref.ReinterpretCastOp():
            return op.mixed_sizes[dimension]
        case _:
            return None


@FOLDS.on(memref.DimOp)
def fold_dim(op: memref.DimOp) -> Folded:
    size = None if (dimension := splat_number(op.index)) is None else _size(op.source, dimension)
    return attribute_of(op.result.type, [size]) if isinstance(size, int) else size


@FOLDS.on(memref.RankOp)
def fold_rank(op: memref.RankOp) -> Folded:
    type = memref.as_ranked(op.memref.type)
    return None if type is None else attribute_of(op.result_types[0], [len(type.shape)])


@FOLDS.on(memref.CastOp, memref.MemorySpaceCastOp)
def fold_cast(op: Operation) -> Folded:
    (source,), (target,) = op.operands, op.result_types
    if (
        source.type != target
        and isinstance(op, memref.CastOp)
        and isinstance(source.owner, memref.CastOp)
    ):
        source = source.owner.source
    return source if source.type == target else None


def _unknowns(type: Attribute) -> set[int] | None:
    """Which of the numbers that describe a memref its type leaves open."""
    ranked = memref.as_ranked(type)
    if ranked is None or (layout := memref.strides_and_offset(ranked)) is None:
        return None
    numbers = (layout.offset, *layout.strides, *memref.static_shape(ranked))
    return {position for position, number in enumerate(numbers) if number is None}


@REWRITES.on(
    memref.LoadOp, memref.StoreOp, memref.DimOp, memref.RankOp, memref.DeallocOp, memref.PrefetchOp
)
def look_through_casts(op: Operation, editor: Editor) -> bool:
    """Use the sources of casts that only drop static sizes or strides, except as a stored value."""
    is_changed = False
    for position in range(isinstance(op, memref.StoreOp), len(op.operands)):
        buffer = op.operands[position]
        if not isinstance(cast := buffer.owner, memref.CastOp) or cast.source is buffer:
            continue
        before, after = _unknowns(cast.source.type), _unknowns(buffer.type)
        if before is not None and (after is None or before <= after):
            is_changed = editor.set_operand(op, position, cast.source)
    return is_changed


@REWRITES.on(memref.CastOp)
def unrank_directly(op: memref.CastOp, editor: Editor) -> bool:
    source = op.source.owner
    is_ranked = isinstance(source, memref.CastOp) and memref.as_ranked(source.source.type)
    return bool(is_ranked) and not memref.as_ranked(op.dest.type) and look_through_casts(op, editor)


@REWRITES.on(memref.AllocOp, memref.AllocaOp)
def drop_unread_buffer(op: memref.AllocOp | memref.AllocaOp, editor: Editor) -> bool:
    """A buffer that is only stored to and freed."""
    users: list[Operation] = []
    for use in op.memref.uses:
        is_store = isinstance(use.operation, memref.StoreOp) and use.index == 1
        if not (is_store or isinstance(use.operation, memref.DeallocOp)):
            return False
        users.append(use.operation)
    return all(map(editor.erase, [*users, op]))
