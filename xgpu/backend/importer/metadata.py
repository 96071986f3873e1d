"""Reads the table of metadata nodes."""

from dataclasses import dataclass, field
from typing import TypeAlias

from xdsl.ir import Attribute

from xgpu.backend.llvm_ir.types import integer_width
from xgpu.support.errors import Error
from xgpu.support.integers import signed

from .listing import Listing
from .operands import Constant, Local, OperandReader
from .tokens import Tokens, unquote
from .types import starts_type


class Word(str):
    """A number, a keyword or flags in a specialised node, as opposed to a quoted string."""

    __slots__ = ()


@dataclass(eq=False)
class Node:
    kind: str = ""
    """Such as `DIFile`. It is empty for a tuple."""
    items: list["Item"] = field(default_factory=list["Item"])
    fields: dict[str, "Item"] = field(default_factory=dict[str, "Item"])
    is_distinct: bool = False

    def __repr__(self) -> str:
        return f"!{self.kind}(...)"


Item: TypeAlias = Node | Constant | Local | str | None


class Malformed(Error):
    """Metadata that the dialect has no attribute for."""


def as_items(item: Item, count: int | None = None) -> list[Item]:
    if not isinstance(item, Node) or item.kind or count not in (None, len(item.items)):
        raise Malformed("expected a tuple" + ("" if count is None else f" of {count}"))
    return item.items


def as_nodes(item: Item) -> list[Node]:
    items = as_items(item)
    nodes = [each for each in items if isinstance(each, Node)]
    if len(nodes) < len(items):
        raise Malformed("expected a tuple of nodes")
    return nodes


def as_string(item: Item) -> str:
    if not isinstance(item, str):
        raise Malformed("expected a string")
    return item


def as_integer(item: Item, *, is_signed: bool = False) -> int:
    if not isinstance(item, Constant) or item.kind != "number" or not integer_width(item.type):
        raise Malformed("expected an integer")
    return signed(item.bits, integer_width(item.type) or 0) if is_signed else item.bits


def as_type(item: Item) -> Attribute:
    if not isinstance(item, Constant):
        raise Malformed("expected a constant")
    return item.type


class MetadataReader:
    """Reads a node, with all that it refers to, when it is first asked for."""

    def __init__(self, listing: Listing, operands: OperandReader) -> None:
        self._definitions = listing.definitions["!"]
        self._operands = operands
        self._nodes: dict[str, Node] = {}
        self._unread: list[str] = []

    def named(self, name: str) -> list[Node]:
        """The nodes of a list such as `!llvm.ident`."""
        statement = self._definitions.get(f"!{name}")
        return [] if statement is None else as_nodes(self.read(Tokens(statement.text)))

    def attachments(self, tokens: Tokens) -> list[tuple[str, Node]]:
        """The `!kind !7` that come next, with or without commas."""
        found: list[tuple[str, Node]] = []
        while tokens.peek(tokens.peek() == ",").startswith("!"):
            tokens.accept(",")
            kind, node = tokens.next()[1:], self.read(tokens)
            assert isinstance(node, Node)
            found.append((kind, node))
        return found

    def read(self, tokens: Tokens) -> Item:
        item = self._item(tokens)
        while self._unread:
            name = self._unread.pop()
            definition = Tokens(self._definitions[name].text)
            self._nodes[name].is_distinct = definition.accept("distinct")
            self._fill(self._nodes[name], definition)
        return item

    def _item(self, tokens: Tokens) -> Item:
        token = tokens.peek()
        if tokens.accept("null"):
            return None
        if token.startswith(('!"', '"')):
            return unquote(tokens.next())
        if token.startswith("!") and token[1:].isdigit():
            if tokens.next() not in self._nodes:
                self._nodes[token] = Node()
                self._unread.append(token)
            return self._nodes[token]
        if token.startswith("!"):
            return self._fill(Node(), tokens)
        if starts_type(token):
            return self._operands.typed(tokens)
        words = [tokens.next()]
        while tokens.accept("|"):
            words.append(tokens.next())
        return Word("|".join(words))

    def _fill(self, node: Node, tokens: Tokens) -> Node:
        def entry() -> None:
            if tokens.peek(1) != ":":
                node.items.append(self._item(tokens))
                return
            key, _ = tokens.next(), tokens.next()
            if tokens.peek() == "{":
                tokens.bracketed()  # the operands of a GenericDINode
            else:
                node.fields[key] = self._item(tokens)

        node.kind = tokens.next()[1:]
        tokens.expect("(" if node.kind else "{")
        tokens.until(")" if node.kind else "}", entry)
        return node
