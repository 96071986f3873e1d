"""Moves out of loops what is the same in every trip."""

from dataclasses import dataclass
from typing import ClassVar

from typing_extensions import override
from xdsl.ir import Operation
from xdsl.rewriter import InsertPoint, Rewriter
from xdsl.traits import IsTerminator, is_speculatable

from xgpu.analysis.effects import effects_of
from xgpu.dialects.core import memref
from xgpu.dialects.utils.constants import constant_integer
from xgpu.ir import Loop, ReadsShape
from xgpu.transforms.base import Pass, child_ops


@dataclass(frozen=True)
class LoopInvariantCodeMotionPass(Pass):
    """Moves each op that has no effects, cannot fail and uses nothing of a loop to before it."""

    name: ClassVar[str] = "loop-invariant-code-motion"

    @override
    def run(self, root: Operation) -> None:
        for loop in [op for op in root.walk(region_first=True) if Loop.find(op) and op is not root]:
            for op in child_ops(loop):
                if can_run_early(op) and _is_invariant(op, loop):
                    move_before(op, loop)


def can_run_early(op: Operation) -> bool:
    """Whether it is harmless to run `op` where it might not have been reached."""
    if op.has_trait(IsTerminator) or effects_of(op):
        return False
    if ReadsShape.find(op) and (type := memref.as_ranked(op.operands[0].type)) is not None:
        return all(constant_integer(each) in range(len(type.shape)) for each in op.operands[1:])
    return is_speculatable(op)


def move_before(op: Operation, other: Operation) -> None:
    op.detach()
    Rewriter.insert_op(op, InsertPoint.before(other))


def _is_invariant(op: Operation, loop: Operation) -> bool:
    owners = (value.owner for each in op.walk() for value in each.operands)
    return all(op.is_ancestor(owner) or not loop.is_ancestor(owner) for owner in owners)
