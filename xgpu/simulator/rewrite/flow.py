"""The order of a function's blocks, and where its pointers come from."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from xdsl.ir import Block, Operation, SSAValue

from xgpu.dialects import llvm
from xgpu.dialects.utils import BranchOp


class Cycle(NamedTuple):
    """A loop. Its first part is its header."""

    header: Block
    parts: list[Block | Cycle]


def successors(block: Block) -> Sequence[Block]:
    return () if block.last_op is None else block.last_op.successors


def _reverse_postorder(entry: Block, inside: Container[Block] | None) -> list[Block]:
    order, seen, path = list[Block](), {entry}, [(entry, iter(successors(entry)))]
    while path:
        block, following = path[-1]
        for successor in following:
            if successor not in seen and (inside is None or successor in inside):
                seen.add(successor)
                path.append((successor, iter(successors(successor))))
                break
        else:
            order.append(block)
            path.pop()
    return order[::-1]


def nest(entry: Block, inside: Container[Block] | None = None) -> list[Block | Cycle]:
    """The reachable blocks, each loop in one piece, and otherwise in topological order."""
    order = _reverse_postorder(entry, inside)
    sources = {block: list[Block]() for block in order}
    for block in order:
        for successor in successors(block):
            if successor in sources and successor is not entry:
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
        parts.append(Cycle(first, nest(first, component)) if is_loop else first)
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
"""By position in an aggregate. A plain pointer has the empty position."""


def pointer_origins(blocks: Sequence[Block], roots: Sequence[SSAValue]) -> dict[SSAValue, SSAValue]:
    """For each pointer that is known to derive from one: a root, a global or an `alloca`."""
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
