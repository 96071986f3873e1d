"""Which functions refer to which, kept up to date while they change."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import cast

from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, StringAttr, SymbolRefAttr
from xdsl.ir import Attribute, Operation, ParametrizedAttribute, TypeAttribute

from xgpu.dialects.utils import lookup_symbol

from .functions import is_function, is_kernel


def _parts_of(attribute: Attribute) -> Iterable[Attribute]:
    if isinstance(attribute, DictionaryAttr):
        return attribute.data.values()
    if isinstance(attribute, ArrayAttr):
        return cast(ArrayAttr[Attribute], attribute)
    if isinstance(attribute, ParametrizedAttribute) and not isinstance(attribute, TypeAttribute):
        return attribute.parameters
    return ()


class CallGraph:
    """Any reference is an edge, as inlining can turn a function's address into a call."""

    def __init__(self, root: Operation) -> None:
        self.uses = Counter[Operation]()
        self._root = root
        self._symbols: dict[int, tuple[Attribute, list[SymbolRefAttr]]] = {}
        self._edges: dict[Operation, list[Operation]] = {}
        pending = [root]
        while pending:
            if is_function(op := pending.pop()) and op.regions[0].first_block is not None:
                self._edges[op] = []
                self.recount(op)
            else:
                self.uses.update(self._targets(op))
                pending += reversed(
                    [child for each in op.regions for block in each.blocks for child in block.ops]
                )

    def __contains__(self, function: Operation | None) -> bool:
        """Whether `function` has a body, and still exists."""
        return function in self._edges

    def _targets(self, op: Operation) -> Iterator[Operation]:
        """What the attributes of `op` itself refer to."""
        for attribute in (*op.properties.values(), *op.attributes.values()):
            yield from filter(None, (lookup_symbol(op, s) for s in self._symbols_in(attribute)))

    def recount(self, function: Operation) -> None:
        """Note a change to `function`."""
        self.uses.subtract(self._edges[function])
        self._edges[function] = [target for op in function.walk() for target in self._targets(op)]
        self.uses.update(self._edges[function])

    def is_discardable(self, function: Operation) -> bool:
        """Whether `function` can go once nothing here refers to it."""
        visibility = function.get_attr_or_prop("sym_visibility")
        is_hidden = self._root.parent is None and function.parent_op() is self._root
        allowed = ("private", "nested") if is_hidden else ("private",)
        is_local = isinstance(visibility, StringAttr) and visibility.data in allowed
        return is_local and not is_kernel(function)

    def remove(self, function: Operation) -> list[Operation]:
        """Note that `function` is gone, and return what it referred to."""
        self.uses.subtract(targets := self._edges.pop(function))
        return targets

    def callees_first(self) -> dict[Operation, bool]:
        """Each function after those that it refers to, apart from cycles, and if it is on one."""
        # Tarjan's algorithm.
        order: dict[Operation, bool] = {}
        lowest: dict[Operation, int] = {}
        unfinished: list[Operation] = []
        path: list[tuple[Operation, int, Iterator[Operation]]] = []
        roots = iter(self._edges)
        while (target := next(path[-1][2] if path else roots, None)) is not None or path:
            if target is None:
                target, place, _ = path.pop()
                if lowest[target] == place:
                    is_cycle = unfinished[-1] is not target or target in self._edges[target]
                    order.update(dict.fromkeys(unfinished[place:], is_cycle))
                    del unfinished[place:]
            elif target in self and target not in lowest:
                lowest[target] = len(unfinished)
                path.append((target, len(unfinished), iter(self._edges[target])))
                unfinished.append(target)
            if path and target in lowest and target not in order:
                lowest[path[-1][0]] = min(lowest[path[-1][0]], lowest[target])
        return order

    def _symbols_in(self, attribute: Attribute) -> list[SymbolRefAttr]:
        if isinstance(attribute, SymbolRefAttr):
            return [attribute]
        # Metadata shares its nodes, so each is visited once.
        if (known := self._symbols.get(id(attribute))) is None:
            parts = _parts_of(attribute)
            found = dict.fromkeys(symbol for part in parts for symbol in self._symbols_in(part))
            known = self._symbols[id(attribute)] = attribute, list(found)
        return known[1]
