"""Which symbols of a module refer to which."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from xdsl.ir import Operation

from xgpu.dialects.utils import symbol_name
from xgpu.dialects.utils.symbols import symbols_named_by
from xgpu.ir import Call


class Reference(NamedTuple):
    target: Operation
    is_call: bool


def references(module: Operation) -> dict[Operation, list[Reference]]:
    """For each op directly in `module`, its references to other symbols."""
    members = list(module.regions[0].block.ops)
    named = {name: op for op in members if (name := symbol_name(op)) is not None}
    return {
        member: [
            Reference(named[name], Call.find(op) is not None)
            for op in member.walk()
            for name in (each.root_reference.data for each in symbols_named_by(op))
            if name in named
        ]
        for member in members
    }


def reachable(
    graph: dict[Operation, list[Reference]], roots: Iterable[Operation]
) -> list[Operation]:
    """The ops that `roots` reach. Apart from cycles, each comes before those that it names."""
    finished: list[Operation] = []
    seen = set[Operation]()
    stack: list[tuple[Operation | None, Iterator[Operation]]] = [(None, iter(roots))]
    while stack:
        if (target := next(stack[-1][1], None)) is None:
            if (op := stack.pop()[0]) is not None:
                finished.append(op)
        elif target not in seen:
            seen.add(target)
            stack.append((target, (each.target for each in graph[target])))
    return finished[::-1]
