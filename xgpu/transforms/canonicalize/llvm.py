"""Folds that see through the descriptors and casts that lowering leaves."""

from xgpu.dialects import llvm

from .registry import FOLDS, Folded

# Looking further back for each extraction would be quadratic in the size of an aggregate.
_MOST_INSERTIONS = 128


@FOLDS.on(llvm.ExtractValueOp)
def fold_extraction(op: llvm.ExtractValueOp) -> Folded:
    container, wanted = op.container, tuple(op.indices)
    for _ in range(_MOST_INSERTIONS):
        if not isinstance(insertion := container.owner, llvm.InsertValueOp):
            break
        position = tuple(insertion.indices)
        if position == wanted:
            return insertion.value
        if position[: len(wanted)] == wanted[: len(position)]:
            break
        container = insertion.container
    return None


@FOLDS.on(llvm.BitcastOp, llvm.AddrSpaceCastOp)
def fold_cast(op: llvm.CastOp) -> Folded:
    source = op.arg
    if source.type != op.res.type and isinstance(inner := source.owner, llvm.BitcastOp):
        source = inner.arg
    return source if source.type == op.res.type else None
