"""Native control flow."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import Generic, Self, TypeVar

from .unit import active_body, statement
from .values import I32, Int, Value, scratch

V = TypeVar("V", bound=Value)


class Variable(Generic[V]):
    """A value that branches and loops can change."""

    def __init__(self, initial: V) -> None:
        self.type = initial.type
        self._slot = scratch(initial.type.stride)
        self._slot.store(initial)

    @property
    def value(self) -> V:
        return self._slot.load(self.type)

    @value.setter
    def value(self, value: V) -> None:
        self._slot.store(self.type.require(value))


def _terminate(terminator: str, following: str | None = None) -> None:
    statement(terminator)
    statement(f"{following or active_body().fresh()}:")


@contextmanager
def when(condition: Int) -> Generator[None]:
    body = active_body()
    inside, after = body.fresh(), body.fresh()
    _terminate(f"br {condition}, label %{inside}, label %{after}", inside)
    yield
    _terminate(f"br label %{after}", after)


def leave(result: Value | None = None) -> None:
    """Returns from the native function."""
    _terminate("ret void" if result is None else f"ret {result}")


def unreachable() -> None:
    _terminate("unreachable")


class Label:
    """A place that code before and after it can jump to."""

    def __init__(self) -> None:
        self._name = active_body().fresh()

    def place(self) -> None:
        _terminate(f"br label %{self._name}", self._name)

    def jump(self) -> None:
        _terminate(f"br label %{self._name}")


class Loop:
    """Repeats the body of its `with` statement until `stop_if` ends it."""

    def __enter__(self) -> Self:
        self._head, self._exit = active_body().fresh(), active_body().fresh()
        _terminate(f"br label %{self._head}", self._head)
        return self

    def __exit__(self, *_: object) -> None:
        _terminate(f"br label %{self._head}", self._exit)

    def stop_if(self, condition: Int) -> None:
        rest = active_body().fresh()
        _terminate(f"br {condition}, label %{self._exit}, label %{rest}", rest)


def counting(count: Int | int) -> Iterator[Int]:
    """A native loop from 0 up to `count`. The Python loop over this runs once."""
    count = count if isinstance(count, Int) else I32(count)
    counter = Variable(count - count)
    with Loop() as loop:
        index = counter.value
        loop.stop_if(index >= count)
        yield index
        counter.value = index + 1


def set_bits(mask: Int) -> Iterator[Int]:
    """A native loop over the indices of the bits of `mask`, lowest first."""
    left = Variable(mask)
    with Loop() as loop:
        bits = left.value
        loop.stop_if(bits == 0)
        left.value = bits & (bits - 1)
        yield bits.lowest_bit().to(I32)
