"""What an op does to each of its operands, as traits that xDSL's `get_effects` understands."""

# xDSL's effects are class methods, but these read the trait's own field.
# pyright: reportIncompatibleMethodOverride=false

from collections.abc import Set
from dataclasses import dataclass
from typing import ClassVar

from typing_extensions import override
from xdsl.ir import Operation
from xdsl.traits import (
    EffectInstance,
    MemoryAllocEffect,
    MemoryEffect,
    MemoryEffectKind,
    MemoryFreeEffect,
    MemoryReadEffect,
    MemoryWriteEffect,
    Resource,
)

from .interface import Interface


@dataclass(frozen=True)
class BufferEffect(Interface, MemoryEffect):
    """An effect on the memory of one operand or result. The op does not keep its address."""

    buffer: str
    """The name of the op's field."""
    kind: ClassVar[MemoryEffectKind]

    @override
    def get_effects(self, op: Operation) -> Set[EffectInstance]:
        return {EffectInstance(self.kind, getattr(op, self.buffer))}


class Reads(BufferEffect, MemoryReadEffect):
    """The op reads a buffer. One that also writes it is taken to be atomic."""

    kind = MemoryEffectKind.READ


class Writes(BufferEffect, MemoryWriteEffect):
    kind = MemoryEffectKind.WRITE


class Allocates(BufferEffect, MemoryAllocEffect):
    """A result is new memory, which no other buffer overlaps."""

    kind = MemoryEffectKind.ALLOC


class Frees(BufferEffect, MemoryFreeEffect):
    kind = MemoryEffectKind.FREE


@dataclass(frozen=True)
class _NamedResource(Resource):
    label: str

    @override
    def name(self) -> str:
        return self.label


OUTSIDE, MEMORY_ORDER, OTHER_LANES = map(_NamedResource, ("Outside", "MemoryOrder", "OtherLanes"))


class ResourceEffect(Interface, MemoryEffect):
    """A write to something that is not memory, which keeps the op where it is."""

    resource: ClassVar[Resource]

    @override
    @classmethod
    def get_effects(cls, op: Operation) -> Set[EffectInstance]:
        return {EffectInstance(MemoryEffectKind.WRITE, resource=cls.resource)}


class SideEffect(ResourceEffect):
    """The op prints, traps, or tells the compiler or the driver something."""

    resource = OUTSIDE


class Orders(ResourceEffect):
    """After the op, a thread may see what others wrote."""

    resource = MEMORY_ORDER
