"""Folds of the builtin dialect."""

from xdsl.dialects.builtin import UnrealizedConversionCastOp

from .registry import FOLDS, Folded


@FOLDS.on(UnrealizedConversionCastOp)
def fold_cast(op: UnrealizedConversionCastOp) -> Folded:
    if not op.operands:
        return None
    if op.operand_types == op.result_types:
        return op.inputs
    inner = op.operands[0].owner
    if isinstance(inner, UnrealizedConversionCastOp) and inner.results == tuple(op.operands):
        return inner.inputs if inner.operand_types == op.result_types else None
    return None
