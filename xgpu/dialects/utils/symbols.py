"""Symbol look-up in constant time. xDSL's scans the table on every call."""

from collections.abc import Callable, Container, Hashable, Iterable, Iterator
from itertools import chain
from typing import cast
from weakref import WeakKeyDictionary, WeakValueDictionary

from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, StringAttr, SymbolRefAttr
from xdsl.ir import Attribute, Operation
from xdsl.traits import SymbolTable
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa

__all__ = [
    "SymbolNamer",
    "lookup_symbol",
    "nearest_symbol_table",
    "reachable_symbols",
    "referenced_symbols",
    "rename_references",
    "symbol_name",
    "verify_visibility",
]

# An entry is checked before it is used, so rewrites need not tell the index what they change.
_INDEX = WeakKeyDictionary[Operation, WeakValueDictionary[str, Operation]]()


def symbol_name(op: Operation) -> str | None:
    name = op.get_attr_or_prop("sym_name")
    return name.data if isinstance(name, StringAttr) else None


def verify_visibility(op: Operation) -> str:
    """Check and return the visibility of a symbol, which is public unless it says otherwise."""
    given = op.get_attr_or_prop("sym_visibility")
    if given is None:
        return "public"
    if not isinstance(given, StringAttr) or given.data not in ("public", "private", "nested"):
        raise VerifyException(f"must be public, private or nested, not {given}")
    return given.data


def nearest_symbol_table(op: Operation) -> Operation | None:
    """`op` itself, if it is a symbol table, or the closest one around it."""
    around: Operation | None = op
    while around is not None and not around.has_trait(SymbolTable, value_if_unregistered=False):
        around = around.parent_op()
    return around


def lookup_symbol(origin: Operation, symbol: str | StringAttr | SymbolRefAttr) -> Operation | None:
    """The op that `symbol` names, as seen from `origin`."""
    match symbol:
        case SymbolRefAttr():
            path = [part.data for part in (symbol.root_reference, *symbol.nested_references)]
        case StringAttr():
            path = [symbol.data]
        case str():
            path = [symbol]
    found = nearest_symbol_table(origin)
    for name in path:
        if found is None or not found.has_trait(SymbolTable, value_if_unregistered=False):
            return None
        found = _lookup_in(found, name)
    return found


def _symbols(table: Operation) -> Iterator[tuple[str, Operation]]:
    for block in table.regions[0].blocks:
        for op in block.ops:
            if (name := symbol_name(op)) is not None:
                yield name, op


def _lookup_in(table: Operation, name: str) -> Operation | None:
    if (index := _INDEX.get(table)) is not None:
        op = index.get(name)
        if op is not None and op.parent_op() is table and symbol_name(op) == name:
            return op
    index = _INDEX[table] = WeakValueDictionary(_symbols(table))
    return index.get(name)


def symbols_named_by(op: Operation) -> Iterator[SymbolRefAttr]:
    """Every symbol reference in the attributes of `op` itself."""
    return _references_in((*op.properties.values(), *op.attributes.values()))


def _references_in(attributes: Iterable[Attribute]) -> Iterator[SymbolRefAttr]:
    # Every attribute of a module comes by, and `isinstance` is slow on xDSL's abstract classes.
    for attribute in attributes:
        if (kind := type(attribute)) is SymbolRefAttr:
            yield cast(SymbolRefAttr, attribute)
        elif kind is ArrayAttr:
            yield from _references_in(cast(ArrayAttr[Attribute], attribute).data)
        elif kind is DictionaryAttr:
            yield from _references_in(cast(DictionaryAttr, attribute).data.values())


def referenced_symbols(root: Operation) -> Iterator[SymbolRefAttr]:
    """Every symbol reference in the attributes of `root`, and within it."""
    return chain.from_iterable(map(symbols_named_by, root.walk()))


def reachable_symbols(
    root: Operation, origin: Operation | None = None, known: Container[Operation] = ()
) -> Iterator[Operation]:
    """
    The ops that `root` refers to, directly or not, as seen from `origin` or else from `root`.
    It does not go through the `known` symbols.
    """
    pending, seen = [root], {root}
    while pending:
        for reference in referenced_symbols(pending.pop()):
            symbol = lookup_symbol(origin or root, reference.root_reference)
            if symbol is not None and symbol not in seen and symbol not in known:
                seen.add(symbol)
                pending.append(symbol)
                yield symbol


def rename_references(root: Operation, rename: Callable[[SymbolRefAttr], SymbolRefAttr]) -> None:
    """Pass every symbol reference in the attributes of `root`, and within it, through `rename`."""

    def renamed(attribute: Attribute) -> Attribute:
        if isinstance(attribute, SymbolRefAttr):
            return rename(attribute)
        if isinstance(attribute, DictionaryAttr):
            return DictionaryAttr({key: renamed(each) for key, each in attribute.data.items()})
        return ArrayAttr(map(renamed, attribute)) if isa(attribute, ArrayAttr) else attribute

    for op in root.walk():
        for attributes in (op.properties, op.attributes):
            attributes.update({name: renamed(each) for name, each in attributes.items()})


class SymbolNamer:
    """Hands out names that are free in a symbol table."""

    def __init__(self, table: Operation) -> None:
        self._taken = {name for name, _ in _symbols(table)}
        self._next: dict[str, int] = {}
        self._by_content: dict[Hashable, str] = {}

    def numbered(self, prefix: str) -> str:
        """The first free name among `prefix0`, `prefix1` and so on."""
        number = self._next.get(prefix, 0)
        while f"{prefix}{number}" in self._taken:
            number += 1
        self._next[prefix] = number + 1
        self._taken.add(f"{prefix}{number}")
        return f"{prefix}{number}"

    def unique(self, name: str) -> str:
        """`name` if it is free, else `name_0`, `name_1` and so on."""
        if name in self._taken:
            return self.numbered(f"{name}_")
        self._taken.add(name)
        return name

    def name_for(self, content: Hashable, prefix: str) -> str:
        """A numbered name, which is the same whenever `content` is."""
        if content not in self._by_content:
            self._by_content[content] = self.numbered(prefix)
        return self._by_content[content]
