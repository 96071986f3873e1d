"""Reads assembly into statements. `#3` stands for the register of the op's operand 3."""

from __future__ import annotations

import re
import struct
from collections import ChainMap
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from typing import NamedTuple, NoReturn, TypeAlias

from xgpu.support.errors import Error
from xgpu.support.integers import signed


@dataclass(frozen=True)
class Placeholder:
    """The register of one of the op's constraints."""

    index: int


@dataclass(frozen=True)
class Local:
    """A register that `.reg` declares."""

    name: str
    bits: int
    declaration: int


@dataclass(frozen=True)
class Name:
    """A label, a special register, or `_` for a result that is dropped."""

    text: str


@dataclass(frozen=True)
class Number:
    value: int | float
    encoding: bytes = b""
    """The bytes of a float that is written in hexadecimal, highest first."""


@dataclass(frozen=True)
class Vector:
    elements: tuple[Operand, ...]


@dataclass(frozen=True)
class Address:
    """`[base + offset, more]`. A tensor's coordinates are a vector in `more`."""

    base: Operand
    offset: int
    more: tuple[Operand, ...]


@dataclass(frozen=True)
class Negated:
    predicate: Operand


@dataclass(frozen=True)
class Pair:
    """`first|second`, two results."""

    first: Operand
    second: Operand


Register: TypeAlias = Placeholder | Local
Operand: TypeAlias = Register | Name | Number | Vector | Address | Negated | Pair


class Statement(NamedTuple):
    name: str
    """The opcode with its modifiers."""
    operands: tuple[Operand, ...] = ()
    guard: Operand | None = None
    labels: ChainMap[str, int] | None = None
    """The labels in scope, each with the index of the statement that follows it."""


_TOKEN = re.compile(
    r"""\s+ | //[^\n]* | /\*.*?\*/
    | ( 0[fF][0-9a-fA-F]{8} | 0[dD][0-9a-fA-F]{16} | 0[xXbB]\w+ | \d+(?:\.\d*)?(?:[eE][-+]?\d+)?U?
      | \.\w+(?:::\w+)* | [A-Za-z_%$][\w$]* | \#\d{1,9} | "[^"]*" | << | >> | . )""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_IDENTIFIER = re.compile(r"[A-Za-z_%$][\w$]*")
_REGISTER_TYPE = re.compile(r"\.(?:pred|(?:[bsuf]|bf)(8|16|32|64|128)(x2)?)")
_OPERATORS: dict[str, tuple[int, Callable[[int, int], int]]] = {
    "|": (1, int.__or__),
    "^": (2, int.__xor__),
    "&": (3, int.__and__),
    "<<": (4, lambda a, b: a << (b & 63)),
    ">>": (4, lambda a, b: a >> (b & 63)),
    "+": (5, int.__add__),
    "-": (5, int.__sub__),
    "*": (6, int.__mul__),
    "/": (6, lambda a, b: abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1)),
}
"""The precedence and the meaning of each operator on integer constants."""
_MAX_DEPTH = 64


class _Declaration(NamedTuple):
    number: int
    bits: int
    lanes: int
    length: int
    """How many registers `name<length>` declares."""


class _Parser:
    def __init__(self, text: str) -> None:
        self._tokens = ["", *filter(None, reversed(_TOKEN.findall(text)))]
        """The tokens that are left, the next one last."""
        self._registers, self._labels = ChainMap[str, _Declaration](), ChainMap[str, int]()
        self._numbers, self._depth = count(), 0
        self.statements: list[Statement] = []

    @property
    def _next(self) -> str:
        return self._tokens[-1]

    def _refuse(self, expected: str) -> NoReturn:
        found = f"'{self._next:.40}'" if self._next else "the end"
        raise Error(f"cannot read this inline PTX: expected {expected}, but found {found}")

    def _accept(self, token: str) -> bool:
        if is_next := self._next == token:
            self._tokens.pop()
        return is_next

    def _expect(self, token: str) -> None:
        if not self._accept(token):
            self._refuse(f"'{token}'")

    def _identifier(self, what: str) -> str:
        return self._tokens.pop() if _IDENTIFIER.fullmatch(self._next) else self._refuse(what)

    def _suffixes(self) -> str:
        parts: list[str] = []
        while self._next.startswith("."):
            parts.append(self._tokens.pop())
        return "".join(parts)

    def _nest(self, levels: int) -> None:
        self._depth += levels
        if self._depth > _MAX_DEPTH:
            self._refuse(f"at most {_MAX_DEPTH} levels of nesting")

    def parse(self) -> None:
        while self._next:
            if self._accept("{"):
                self._nest(1)
                self._registers = self._registers.new_child()
                self._labels = self._labels.new_child()
            elif self._depth and self._accept("}"):
                self._nest(-1)
                self._registers, self._labels = self._registers.parents, self._labels.parents
            elif self._accept(".reg"):
                self._declare()
            elif self._accept(".pragma"):
                while self._next.startswith(('"', ",")):
                    self._tokens.pop()
            elif self._next.startswith("."):
                raise Error(f"cannot simulate the PTX directive '{self._next}'")
            elif not self._accept(";"):
                self._statement()
        if self._depth:
            self._refuse("'}'")

    def _declare(self) -> None:
        lanes = 2 if self._accept(".v2") else 4 if self._accept(".v4") else 1
        if (type := _REGISTER_TYPE.fullmatch(self._next)) is None:
            self._refuse("the type of a register")
        self._tokens.pop()
        bits = int(type[1] or 1) * (2 if type[2] else 1)
        while True:
            name, length = self._identifier("the name of a register"), 0
            if self._accept("<"):
                name, length = f"{name}<>", self._integer(self._primary())
                self._expect(">")
            self._registers[name] = _Declaration(next(self._numbers), bits, lanes, length)
            if not self._accept(","):
                return self._expect(";")

    def _statement(self) -> None:
        guard = self._primary() if self._accept("@") else None
        name = self._identifier("an instruction")
        if guard is None and self._accept(":"):
            if name in self._labels.maps[0]:
                raise Error(f"cannot read this inline PTX: it has the label '{name}' twice")
            self._labels[name] = len(self.statements)
            return
        name += self._suffixes()
        operands = () if self._next == ";" else self._operands()
        self._expect(";")
        self.statements.append(Statement(name, operands, guard, self._labels))

    def _operands(self) -> tuple[Operand, ...]:
        operands = [self._expression()]
        while self._accept(","):
            operands.append(self._expression())
        return tuple(operands)

    def _integer(self, operand: Operand) -> int:
        if not isinstance(operand, Number) or not isinstance(operand.value, int):
            raise Error("cannot read this inline PTX: it computes with what is no integer constant")
        return operand.value

    def _expression(self, above: int = 0) -> Operand:
        return self._continued(self._primary(), above)

    def _continued(self, left: Operand, above: int) -> Operand:
        while (known := _OPERATORS.get(symbol := self._next)) and known[0] > above:
            self._tokens.pop()
            right = self._expression(known[0])
            if symbol == "|" and not isinstance(left, Number | Pair):
                left = Pair(left, right)
            elif symbol == "/" and right == Number(0):
                raise Error("cannot read this inline PTX: it divides by the constant 0")
            else:
                left = Number(signed(known[1](self._integer(left), self._integer(right)), 64))
        return left

    def _primary(self) -> Operand:
        self._nest(1)
        operand = self._unnested_primary()
        self._nest(-1)
        return operand

    def _unnested_primary(self) -> Operand:
        if self._accept("{"):
            vector = Vector(self._operands())
            self._expect("}")
            return vector
        if self._accept("("):
            inner = self._expression()
            self._expect(")")
            return inner
        if self._accept("["):
            return self._address()
        if self._accept("!"):
            return Negated(self._primary())
        if self._accept("~"):
            return Number(~self._integer(self._primary()))
        if self._accept("-"):
            return self._negative(self._primary())
        if self._accept("+"):
            return self._primary()
        if self._next[:1].isdecimal():
            return self._number()
        if self._next.startswith("#") and self._next != "#":
            return Placeholder(int(self._tokens.pop()[1:]))
        return self._named(self._identifier("an operand"), self._suffixes())

    def _address(self) -> Address:
        base = self._primary()
        offset = self._integer(self._continued(Number(0), 0))
        more = self._operands() if self._accept(",") else ()
        self._expect("]")
        return Address(base, offset, more)

    def _negative(self, operand: Operand) -> Number:
        if isinstance(operand, Number) and isinstance(operand.value, float):
            return Number(-operand.value)
        return Number(-self._integer(operand))

    def _number(self) -> Number:
        text = self._next.removesuffix("U")
        try:
            if text[:2].lower() in ("0f", "0d"):
                encoding = bytes.fromhex(text[2:])
                number = Number(struct.unpack(f">{text[1].lower()}", encoding)[0], encoding)
            elif re.fullmatch(r"[\d.]*[.eE][\d.eE+-]*", text):
                number = Number(float(text))
            else:
                is_octal = text.isdecimal() and text.startswith("0")
                number = Number(signed(int(text[:80], 8 if is_octal else 0), 64))
        except ValueError:
            self._refuse("a number")
        self._tokens.pop()
        return number

    def _named(self, name: str, suffix: str) -> Operand:
        if name == "WARP_SZ":
            return Number(32)
        stem = name.rstrip("0123456789")
        declared = self._registers.get(name)
        if declared is None and (series := self._registers.get(f"{stem}<>")) is not None:
            declared = series if int(name[len(stem) :][:20] or -1) in range(series.length) else None
        if declared is None:
            return Name(name + suffix)
        number, bits, lanes, _ = declared
        parts = [""] if lanes == 1 else [".x", ".y", ".z", ".w"][:lanes]
        if suffix in parts:
            return Local(name + suffix, bits, number)
        if suffix:
            raise Error(f"cannot read this inline PTX: '{name}' has no part '{suffix}'")
        return Vector(tuple(Local(name + part, bits, number) for part in parts))


@lru_cache(maxsize=1024)
def read_ptx(text: str) -> tuple[Statement, ...]:
    (parser := _Parser(text)).parse()
    return tuple(parser.statements)


def read_amdgcn(text: str) -> tuple[Statement, ...]:
    """One instruction a line. Those that can be simulated have no operand that matters."""
    lines = (re.split(r";|//", line)[0].split() for line in text.splitlines())
    return tuple(Statement(words[0]) for words in lines if words)
