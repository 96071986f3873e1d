"""Waits, copies, barriers and ids that are not needed."""

from xdsl.dialects.builtin import IndexType, IntegerAttr, UnitAttr
from xdsl.ir import Operation, SSAValue
from xdsl.traits import MemoryEffectKind

from xgpu.analysis.effects import effects_on
from xgpu.dialects import gpu
from xgpu.dialects.utils.constants import constant_integer
from xgpu.ir import Allocates

from .driver import Editor
from .memref import look_through_casts
from .registry import FOLDS, REWRITES, Folded

REWRITES.on(gpu.MemcpyOp, gpu.MemsetOp)(look_through_casts)


@REWRITES.on(gpu.BarrierOp)
def drop_repeated_barrier(op: Operation, editor: Editor) -> bool:
    return type(op.next_op) is type(op) and editor.erase(op)


def _is_complete(token: SSAValue) -> bool:
    return isinstance(token.owner, gpu.WaitOp) and not token.owner.operands


@REWRITES.on(gpu.WaitOp)
def simplify_wait(op: gpu.WaitOp, editor: Editor) -> bool:
    is_async = op.asyncToken is not None
    if len(pending := [each for each in op.operands if not _is_complete(each)]) < len(op.operands):
        return editor.replace(op, gpu.WaitOp(pending, is_async=is_async))
    if op.asyncToken is None:
        return not op.operands and editor.erase(op)
    if op.asyncToken.first_use is None:
        return editor.erase(op)
    return (
        len(op.operands) == 1
        and op.operands[0].owner is not op
        and editor.replace(op, op.operands[:])
    )


@REWRITES.on(gpu.MemcpyOp)
def drop_unread_copy(op: gpu.MemcpyOp, editor: Editor) -> bool:
    """A copy into a new buffer that is then only freed."""
    if len(op.asyncDependencies) != len(op.results) or not Allocates.find(op.dst.owner):
        return False
    others = (use.operation for use in op.dst.uses if use.operation is not op)
    if any(effects_on(user, op.dst) != {MemoryEffectKind.FREE} for user in others):
        return False
    return editor.replace(op, op.asyncDependencies)


@REWRITES.on(gpu.LaunchOp)
def zero_sole_ids(op: gpu.LaunchOp, editor: Editor) -> bool:
    """The id in a dimension of size 1 is 0."""
    ids = zip((*op.block_ids, *op.thread_ids), (*op.grid_size, *op.block_size), strict=True)
    sole = [id for id, size in ids if id.first_use is not None and constant_integer(size) == 1]
    for id in sole:
        editor.replace_uses(id, editor.constant(IntegerAttr(0, IndexType()), id.type, op))
    return bool(sole)


@REWRITES.on(gpu.AllReduceOp, gpu.SubgroupReduceOp)
def mark_uniform(op: gpu.AllReduceOp | gpu.SubgroupReduceOp, editor: Editor) -> bool:
    """Every thread runs the first block of a launch."""
    launch = op.parent_op()
    if isinstance(launch, gpu.LaunchOp) and op.parent is launch.entry:
        op.uniform = UnitAttr()
    return False


@FOLDS.on(gpu.SubgroupReduceOp)
def fold_single_lane(op: gpu.SubgroupReduceOp) -> Folded:
    return op.value if op.cluster_size is not None and op.cluster_size.value.data == 1 else None


@FOLDS.on(gpu.SubgroupBroadcastOp)
def fold_second_broadcast(op: gpu.SubgroupBroadcastOp) -> Folded:
    inner = op.src.owner
    # Across blocks, lanes that took part in different broadcasts may meet.
    is_uniform = isinstance(inner, gpu.SubgroupBroadcastOp) and inner.parent is op.parent
    return op.src if is_uniform else None
