"""Calls whose callee is known."""

from __future__ import annotations

from typing import TYPE_CHECKING

from xgpu.dialects.core import func

from .registry import REWRITES

if TYPE_CHECKING:
    from .driver import Editor


@REWRITES.on(func.CallIndirectOp)
def call_directly(op: func.CallIndirectOp, editor: Editor) -> bool:
    if not isinstance(known := op.callee.owner, func.ConstantOp):
        return False
    call = func.CallOp(known.value, op.arguments, op.result_types)
    return editor.replace(op, call.with_attributes(op.properties))
