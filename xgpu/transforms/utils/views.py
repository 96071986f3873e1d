"""Views of memrefs that change nothing."""

from typing import cast

from xdsl.ir import Operation

from xgpu.dialects.core import memref

View = memref.SubviewOp | memref.CollapseShapeOp | memref.ExpandShapeOp


def is_identity_view(op: Operation) -> bool:
    """Whether `op` is a view that equals its source."""
    if not isinstance(op, View | memref.ReinterpretCastOp):
        return False
    type = memref.ranked_type(op.result)
    if type != op.operands[0].type:
        return False
    if isinstance(op, memref.CollapseShapeOp | memref.ExpandShapeOp):
        return True
    if None in memref.static_shape(type):
        return False
    if isinstance(op, memref.SubviewOp):
        return set(op.mixed_offsets) <= {0} and set(op.mixed_strides) <= {1}
    strides, offset = cast(memref.Strided, memref.strides_and_offset(type))
    return None not in (*strides, offset)
