"""The tokens of one statement of LLVM IR, as LLVM prints it."""

import re
from collections.abc import Callable, Container
from typing import TypeVar

from xgpu.support.errors import Error

_Item = TypeVar("_Item")

NAME = r'(?:"[^"]*"|[-\w.$]+)'
"""A regular expression for what follows `%`, `@` or `$`."""

_TOKEN = re.compile(r'[c%@$!]?"[^"]*"|[%@!#]?[-+\w.$\\]+|\S')
_ESCAPE = re.compile(rb"\\(\\|[0-9A-Fa-f]{2})")
_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}


def string_bytes(token: str) -> bytes:
    """The contents of a quoted token."""
    data = token[token.index('"') + 1 : -1].encode()
    return _ESCAPE.sub(lambda m: m[1] if m[1] == b"\\" else bytes([int(m[1], 16)]), data)


def unquote(token: str) -> str:
    return string_bytes(token).decode(errors="surrogateescape")


def name_of(token: str) -> str:
    """The name in `@name` or `%"name"`."""
    return unquote(token) if token.endswith('"') else token[1:]


class Tokens:
    def __init__(self, text: str) -> None:
        self._pending: list[str] = ["", "", *reversed(_TOKEN.findall(text))]

    def peek(self, ahead: int = 0) -> str:
        """An empty string at the end."""
        return self._pending[-1 - ahead]

    def next(self) -> str:
        if not self._pending[-1]:
            raise self.unexpected()
        return self._pending.pop()

    def accept(self, token: str) -> bool:
        if is_there := self._pending[-1] == token:
            self._pending.pop()
        return is_there

    def accept_any(self, choices: Container[str]) -> str | None:
        return self.next() if self.peek() and self.peek() in choices else None

    def accept_all(self, choices: Container[str]) -> set[str]:
        return set(iter(lambda: self.accept_any(choices) or "", ""))

    def accept_clause(self, keyword: str) -> bool:
        """Consume `, keyword`, if it comes next."""
        if is_there := self.peek() == "," and self.peek(1) == keyword:
            del self._pending[-2:]
        return is_there

    def expect(self, *tokens: str) -> None:
        for token in tokens:
            if not self.accept(token):
                raise self.unexpected()

    def integer(self) -> int:
        if not self.peek().removeprefix("-").isdigit():
            raise self.unexpected()
        return int(self.next())

    def until(self, closer: str, item: Callable[[], _Item]) -> list[_Item]:
        """Items between commas, and the bracket after them."""
        items: list[_Item] = []
        while not self.accept(closer):
            if items:
                self.expect(",")
            items.append(item())
        return items

    def bracketed(self) -> list[str]:
        """The tokens within the brackets that come next."""
        opener, depth = self.next(), 1
        inner: list[str] = []
        while depth:
            inner.append(self.next())
            depth += (inner[-1] == opener) - (inner[-1] == _CLOSERS[opener])
        return inner[:-1]

    def address_space(self) -> int:
        """Consume `addrspace(3)`, if it comes next."""
        return int(self.bracketed()[0]) if self.accept("addrspace") else 0

    def finish(self) -> None:
        if self.peek():
            raise self.unexpected()

    def unexpected(self) -> Error:
        what = f"'{self.peek()[:80]}'" if self.peek() else "a statement that ends"
        return Error(f"cannot import {what} here")
