"""Which symbols of a module refer to which."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, cast

from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, SymbolRefAttr
from xdsl.ir import Attribute, Operation

from xgpu.dialects.utils import symbol_name

CALLS = ("func.call", "llvm.call")


class Reference(NamedTuple):
    target: Operation
    is_call: bool


def references(module: Operation) -> dict[Operation, list[Reference]]:
    """For each op directly in `module`, the others that it names."""
    members = list(module.regions[0].block.ops)
    named = {name: op for op in members if (name := symbol_name(op)) is not None}
    return {
        member: [
            Reference(named[name], op.name in CALLS)
            for op in member.walk()
            for name in _names((*op.properties.values(), *op.attributes.values()))
            if name in named
        ]
        for member in members
    }


def _names(attributes: Iterable[Attribute]) -> Iterator[str]:
    for attribute in attributes:
        if (kind := type(attribute)) is SymbolRefAttr:
            yield cast(SymbolRefAttr, attribute).root_reference.data
        elif kind is ArrayAttr:
            yield from _names(cast(ArrayAttr[Attribute], attribute).data)
        elif kind is DictionaryAttr:
            yield from _names(cast(DictionaryAttr, attribute).data.values())


def reachable(
    graph: dict[Operation, list[Reference]], roots: Iterable[Operation]
) -> list[Operation]:
    """Apart from cycles, each comes before those that it refers to."""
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
