"""Finds and removes the ops that use a slot's pointer but not its memory."""

from collections.abc import Iterable
from typing import cast

from xdsl.ir import Operation

from xgpu.ir.slots import MentionsSlot


def mentions_from(users: Iterable[Operation]) -> list[Operation] | None:
    """`users` and what depends on them, each after its own users. `None` if one must stay."""
    ordered: list[Operation] = []
    seen = set[Operation]()
    pending = [(op, False) for op in users]
    while pending:
        op, is_finished = pending.pop()
        if is_finished:
            ordered.append(op)
        elif op not in seen:
            if (mention := MentionsSlot.find(op)) is None or not mention.can_forget(op):
                return None
            seen.add(op)
            pending.append((op, True))
            pending += ((use.operation, False) for result in op.results for use in result.uses)
    return ordered


def forget(mentions: Iterable[Operation]) -> None:
    for op in mentions:
        cast(MentionsSlot, MentionsSlot.find(op)).forget(op)
