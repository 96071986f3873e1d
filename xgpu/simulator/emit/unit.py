"""The LLVM IR that is being written: a module, and the functions in it."""

from collections.abc import Container, Generator
from contextlib import contextmanager
from contextvars import ContextVar


class Body:
    """The instructions of one function."""

    def __init__(self) -> None:
        self.allocas: list[str] = []
        self.lines: list[str] = []
        self._names = 0

    def fresh(self) -> str:
        self._names += 1
        return f"v{self._names}"


class Unit:
    """One LLVM module, without a triple or a layout: the process that loads it adds its own."""

    def __init__(self, imports: Container[str] = ()) -> None:
        self.imports, self.exports = imports, set[str]()
        self.symbols: dict[str, str] = {}
        self.bodies: list[Body] = []

    @contextmanager
    def active(self) -> Generator[None]:
        token = _ACTIVE.set(self)
        try:
            yield
        finally:
            _ACTIVE.reset(token)

    def __str__(self) -> str:
        return "\n".join(self.symbols.values()) + "\n"


_ACTIVE = ContextVar[Unit]("unit")


def active_unit() -> Unit:
    return _ACTIVE.get()


def active_body() -> Body:
    return _ACTIVE.get().bodies[-1]


def statement(text: str) -> None:
    active_body().lines.append(text)


def instruction(text: str) -> str:
    """Appends an instruction, and gives the name of its result."""
    body = active_body()
    name = "%" + body.fresh()
    body.lines.append(f"{name} = {text}")
    return name


def declare(name: str, declaration: str) -> None:
    """Adds a global, or a function whose declaration does not follow from a call."""
    active_unit().symbols[name] = declaration


def symbol(name: str) -> str:
    """`name` as a global identifier."""
    return f'@"{escaped(name.encode(errors="surrogateescape"))}"'


def escaped(data: bytes) -> str:
    return "".join(chr(b) if 32 <= b < 127 and b not in b'"\\' else f"\\{b:02X}" for b in data)
