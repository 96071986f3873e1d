"""The order of a function's blocks, and where its pointers come from."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from xdsl.ir import Block, Operation, SSAValue

from xgpu.dialects import llvm
from xgpu.dialects.utils import BranchOp


class Cycle(NamedTuple):
    """A loop. Its first part is its header."""

    header: Block
    parts: list[Block | Cycle]


def nest(order: Sequence[Block]) -> list[Block | Cycle]:
    """Groups blocks, which come in reverse postorder, into nested loops in topological order."""
    rank = {block: index for index, block in enumerate(order)}
    sources = {block: list[Block]() for block in order}
    for block in order:
        for successor in block.last_op.successors if block.last_op else ():
            if successor in sources and successor is not order[0]:
                sources[successor].append(block)
    parts, placed = list[Block | Cycle](), set[Block]()
    # Kosaraju's algorithm: what reaches the earliest block that is left forms a loop with it.
    for first in order:
        if first in placed:
            continue
        component, pending = {first}, [first]
        while pending:
            fresh = set(sources[pending.pop()]) - component
            fresh = {block for block in fresh if block not in placed}
            component |= fresh
            pending += fresh
        placed |= component
        is_loop = len(component) > 1 or first in sources[first]
        parts.append(
            Cycle(first, nest(sorted(component, key=rank.__getitem__))) if is_loop else first
        )
    return parts


def blocks_of(parts: Sequence[Block | Cycle]) -> Iterator[Block]:
    for part in parts:
        yield from blocks_of(part.parts) if isinstance(part, Cycle) else (part,)


def passed_arguments(block: Block) -> Iterator[tuple[SSAValue, SSAValue]]:
    """Each argument of a successor, with what `block` passes for it."""
    if isinstance(branch := block.last_op, BranchOp):
        for index, successor in enumerate(branch.successors):
            yield from zip(successor.args, branch.successor_operands(index), strict=True)


_Origins = dict[tuple[int, ...], SSAValue]
"""The origins of a value's pointers, by position. A plain pointer has the empty position."""


def pointer_origins(blocks: Sequence[Block], roots: Sequence[SSAValue]) -> dict[SSAValue, SSAValue]:
    """The root, global or `alloca` that each pointer derives from, where that is known."""
    known: dict[SSAValue, _Origins] = {root: {(): root} for root in roots}
    changed = True
    while changed:
        changed = False
        for block in blocks:
            for op in block.ops:
                if op.results:
                    known[op.results[0]] = _origins_of(op, known)
            for argument, passed in passed_arguments(block):
                incoming = known.get(passed, {})
                before = known.setdefault(argument, incoming)
                known[argument] = _common(before, incoming)
                changed |= len(known[argument]) != len(before)
    return {value: origins[()] for value, origins in known.items() if () in origins}


def _common(one: _Origins, other: _Origins) -> _Origins:
    return {position: origin for position, origin in one.items() if other.get(position) is origin}


def _origins_of(op: Operation, known: dict[SSAValue, _Origins]) -> _Origins:
    match op:
        case llvm.AllocaOp() | llvm.AddressOfOp():
            return {(): op.results[0]}
        case llvm.GEPOp() | llvm.AddrSpaceCastOp() | llvm.BitcastOp():
            return known.get(op.operands[0], {})
        case llvm.SelectOp():
            return _common(known.get(op.trueValue, {}), known.get(op.falseValue, {}))
        case llvm.InsertValueOp():
            at, whole = op.indices, known.get(op.container, {})
            kept = {place: each for place, each in whole.items() if place[: len(at)] != at}
            return kept | {at + place: each for place, each in known.get(op.value, {}).items()}
        case llvm.ExtractValueOp():
            at, whole = op.indices, known.get(op.container, {})
            return {place[len(at) :]: o for place, o in whole.items() if place[: len(at)] == at}
        case _:
            return {}
