"""What `mem2reg` and `sroa` ask of the ops that make and use a variable in memory."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.rewriter import InsertPoint

from .interface import Interface


class Slot(NamedTuple):
    """Memory that holds one value of `type`."""

    pointer: SSAValue
    type: Attribute


class Split(NamedTuple):
    """What an access needs if its slot is split into parts, which are numbered."""

    parts: Sequence[int] = ()
    within: Sequence[Slot] = ()
    """The pointers that the op makes, each with the memory that its users must stay in."""


class AllocatesSlot(Interface, ABC):
    """The only result is memory of the thread's own."""

    @abstractmethod
    def promotable(self, op: Operation) -> Slot | None:
        """The slot, if a value can stand for it."""

    @abstractmethod
    def unwritten(self, slot: Slot) -> Operation:
        """An op that gives what the slot holds at first."""

    @abstractmethod
    def splittable(self, op: Operation) -> Slot | None:
        """The slot, if it has parts, and few enough to give each an allocation."""

    @abstractmethod
    def allocate_part(self, op: Operation, part: int) -> Operation: ...


class AccessesSlot(Interface):
    """The op reads, writes or addresses memory. The methods that edit insert ops before it."""

    def can_promote(self, op: Operation, slot: Slot) -> bool:
        return False

    def overwrites(self, op: Operation, slot: Slot) -> bool:
        """Whether the slot may hold another value after the op."""
        return False

    def reads(self, op: Operation, slot: Slot) -> bool:
        """Whether the op needs the slot's value, as one that writes only a part of it does."""
        return not self.overwrites(op, slot)

    def promote(self, op: Operation, slot: Slot, held: SSAValue) -> SSAValue:
        """Do the op's work on the value that the slot holds, and return what it holds then."""
        raise NotImplementedError

    def plan_split(self, op: Operation, slot: Slot) -> Split | None:
        return None

    def split(self, op: Operation, slot: Slot, parts: Mapping[int, SSAValue]) -> None:
        """Replace the op, or change it, to use the parts. One that nothing reads is missing."""
        raise NotImplementedError

    def stays_within(self, op: Operation, slot: Slot) -> Sequence[Slot] | None:
        """`None` if the op may reach outside the slot. Otherwise as `Split.within`."""
        return None


class MentionsSlot(Interface):
    """The op uses a pointer but not its memory, and so can go when the memory does."""

    def can_forget(self, op: Operation) -> bool:
        return True

    def forget(self, op: Operation) -> None:
        """Stop using the pointer. The results have no users any more."""
        op.detach()
        op.erase()

    def note_value(self, op: Operation, value: SSAValue, point: InsertPoint) -> None:
        """Called wherever a slot that is promoted takes a new value."""
