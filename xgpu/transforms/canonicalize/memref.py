"""Folds of memref ops, from the types and the origins of their operands."""

from xdsl.ir import Attribute, Operation, SSAValue

from xgpu.dialects.core import memref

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
        case memref.AllocOp() | memref.AllocaOp():
            return op.dynamic_sizes[shape[:dimension].count(None)]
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
def look_through_cast(op: Operation, editor: Editor) -> bool:
    """Use the source of a cast that only drops static sizes or strides."""
    position = 1 if isinstance(op, memref.StoreOp) else 0
    buffer = op.operands[position]
    if not isinstance(cast := buffer.owner, memref.CastOp) or cast.source is buffer:
        return False
    before, after = _unknowns(cast.source.type), _unknowns(buffer.type)
    if before is None or (after is not None and not before <= after):
        return False
    return editor.set_operand(op, position, cast.source)
