"""Folds of the vector dialect."""

from xdsl.ir import Operation

from xgpu.dialects.core import vector
from xgpu.dialects.core.elementwise import element_of

from .numbers import attribute_of, splat_number
from .registry import FOLDS, Folded


@FOLDS.on(vector.BroadcastOp, vector.ShapeCastOp, vector.ExtractOp, vector.ExtractStridedSliceOp)
def fold_rearrangement(op: Operation) -> Folded:
    """Fold an op that gives its first operand's elements, in another shape or fewer of them."""
    source, (target,) = op.operands[0], op.result_types
    if (number := splat_number(source)) is not None:
        return attribute_of(target, [number])
    if isinstance(inner := source.owner, vector.BroadcastOp) and element_of(target) is target:
        source = inner.operands[0]
    return source if source.type == target else None
