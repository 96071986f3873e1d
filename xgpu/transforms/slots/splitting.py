"""Splits aggregates in memory into their parts."""

from collections import deque
from dataclasses import dataclass
from typing import ClassVar, cast

from xdsl.ir import Operation
from xdsl.rewriter import Rewriter

from xgpu.ir.slots import AccessesSlot, AllocatesSlot, Slot
from xgpu.transforms.base import Pass
from xgpu.transforms.utils.editing import Emitter

from .mentions import forget, mentions_from


@dataclass(frozen=True)
class SROAPass(Pass):
    """
    Gives each part that is used an allocation of its own, which `mem2reg` can then promote. It
    takes an `llvm.alloca` of a struct or of an array, or a `memref.alloca`, whose accesses all have
    constant positions. An array or a memref may have up to 16 elements.
    """

    name: ClassVar[str] = "sroa"

    def run(self, root: Operation) -> None:
        pending = deque(op for op in root.walk() if AllocatesSlot.find(op))
        while pending:
            pending += _split(pending.popleft())


def _users(slot: Slot) -> list[Operation]:
    return list(dict.fromkeys(use.operation for use in slot.pointer.uses))


def _split(allocation: Operation) -> list[Operation]:
    """Split one allocation if that is safe, and return those that replace it."""
    trait = cast(AllocatesSlot, AllocatesSlot.find(allocation))
    if (slot := trait.splittable(allocation)) is None or slot.pointer.first_use is None:
        return []
    accesses: list[tuple[Operation, AccessesSlot]] = []
    others: list[Operation] = []
    used: list[int] = []
    derived: list[Slot] = []
    for user in _users(slot):
        if (access := AccessesSlot.find(user)) and (plan := access.plan_split(user, slot)):
            accesses.append((user, access))
            used += plan.parts
            derived += plan.within
        else:
            others.append(user)
    while derived:
        for user in _users(part := derived.pop()):
            within = (
                access.stays_within(user, part) if (access := AccessesSlot.find(user)) else None
            )
            if within is None:
                others.append(user)
            else:
                derived += within
    if (mentions := mentions_from(others)) is None:
        return []
    forget(mentions)
    emit = Emitter.before(allocation)
    parts = {part: emit(trait.allocate_part(allocation, part)) for part in dict.fromkeys(used)}
    for user, access in accesses:
        access.split(user, slot, parts)
    Rewriter.erase_op(allocation)
    return [cast(Operation, pointer.owner) for pointer in parts.values()]
