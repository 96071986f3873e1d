"""Structures in memory, which native code and Python both read."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from typing import Any, ClassVar, Generic, Self, TypeVar

from .values import I64, PTR, Int, Ptr, Type, Value

V = TypeVar("V", bound=Value)
R = TypeVar("R", bound="Record")

_INTEGERS = {1: ctypes.c_uint8, 2: ctypes.c_uint16, 4: ctypes.c_uint32, 8: ctypes.c_uint64}


class Record(Ptr):
    """A pointer to a structure. Reading a field emits a load, and assigning to it a store."""

    Host: ClassVar[Any]
    """The same structure for ctypes."""
    SIZE: ClassVar[int]

    def __init_subclass__(cls) -> None:
        defined = (item for base in reversed(cls.__mro__) for item in vars(base).items())
        members = {name: each for name, each in defined if isinstance(each, _Member)}
        fields = [(name, member.host_type) for name, member in members.items()]
        cls.Host = type(cls.__name__, (ctypes.Structure,), {"_fields_": fields})
        cls.SIZE = ctypes.sizeof(cls.Host)
        for name, member in members.items():
            member.offset = getattr(cls.Host, name).offset

    @classmethod
    def at(cls, address: Ptr) -> Self:
        return PTR.held_as(cls).named(address.text)

    @classmethod
    def stride(cls) -> int:
        return cls.SIZE

    def __getitem__(self, index: Int | int) -> Self:
        """Another record of the array that starts with this one."""
        wide = index.to(I64) if isinstance(index, Int) else index
        return self.at(self + wide * self.stride())

    def copy(self, source: Self) -> None:
        self.copy_from(source, I64(self.SIZE))

    def clear(self, count: int = 1) -> None:
        self.fill(0, I64(count * self.stride()))


class _Member:
    host_type: Any
    offset: int


class Field(_Member, Generic[V]):
    def __init__(self, type: Type[V]) -> None:
        self.type, self.host_type = type, _INTEGERS[type.bytes]

    def __get__(self, record: Record, owner: type) -> V:
        return (record + self.offset).load(self.type)

    def __set__(self, record: Record, value: V | int) -> None:
        _store(record + self.offset, self.type, value)


class Link(_Member, Generic[R]):
    """A pointer to a record, whose class may be defined later."""

    def __init__(self, target: Callable[[], type[R]]) -> None:
        self.target, self.host_type = target, ctypes.c_uint64

    def __get__(self, record: Record, owner: type) -> R:
        return self.target().at((record + self.offset).load(PTR))

    def __set__(self, record: Record, value: Ptr) -> None:
        (record + self.offset).store(value)


class Inline(_Member, Generic[R]):
    """A record, or an array of them, inside another."""

    def __init__(self, target: type[R], count: int | None = None) -> None:
        self.target = target
        self.host_type = target.Host if count is None else target.Host * count

    def __get__(self, record: Record, owner: type) -> R:
        return self.target.at(record + self.offset)


class Array(_Member):
    """Integers inside a record."""

    def __init__(self, type: Type[Int], count: int) -> None:
        self.type, self.host_type = type, _INTEGERS[type.bytes] * count

    def __get__(self, record: Record, owner: type) -> _Elements:
        return _Elements(record + self.offset, self.type)


class _Elements:
    def __init__(self, start: Ptr, type: Type[Int]) -> None:
        self.start, self.type = start, type

    def __getitem__(self, index: Int | int) -> Int:
        return (self.start + index * self.type.bytes).load(self.type)

    def __setitem__(self, index: Int | int, value: Int | int) -> None:
        _store(self.start + index * self.type.bytes, self.type, value)


def _store(address: Ptr, type: Type[V], value: V | int) -> None:
    address.store(type(value) if isinstance(value, int) else type.require(value))
