"""Where an op's buffers come from, and how it addresses them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from xdsl.dialects.builtin import SymbolRefAttr
from xdsl.ir import Operation, SSAValue
from xdsl.ir.affine import AffineMap

from .interface import Interface


@dataclass(frozen=True)
class ViewOf(Interface):
    """The first result is in the same allocation as the operand that is named."""

    operand: str
    keeps_base: bool = False
    """The view has the operand's aligned pointer, and so its alignment."""
    reaches_further: bool = False
    """The view may have elements that the operand does not."""

    def source(self, op: Operation) -> SSAValue:
        return getattr(op, self.operand)


@dataclass(frozen=True)
class GlobalAddress(Interface):
    """The result is the memory of a global or, with no `symbol`, of the launch itself."""

    symbol: str | None = None
    """The name of the op's field that refers to the global."""

    def reference(self, op: Operation) -> SymbolRefAttr | None:
        return None if self.symbol is None else getattr(op, self.symbol)


class OnStack(Interface):
    """The result is memory that lasts until the function returns."""


class ReadsShape(Interface):
    """The op asks about the sizes of its buffers, and uses neither their memory nor its address."""


class ReadsAddress(Interface):
    """The op gives the address of its buffer as an integer, and does not use its memory."""


class UsesOnDevice(Interface):
    """The op runs on the host, but only the device touches the elements of its buffers."""


@dataclass(frozen=True)
class RowAccess(Interface):
    """The operands after a memref are the indices of the first of some neighbours in one row."""

    buffer: str
    """The name of the memref's field."""
    length: Callable[[Any], int | None]
    """Gives the number of elements for an op, or `None` if they are in several rows."""


@dataclass(frozen=True)
class IndexedAccess(Interface):
    """The last operands are a memref and the indices of the one element that the op accesses."""

    memref: str = "memref"
    map: str | None = None
    """The field with an affine map, if the access starts at its results for those indices."""

    def buffer(self, op: Operation) -> SSAValue:
        return getattr(op, self.memref)

    def indices(self, op: Operation) -> Sequence[SSAValue]:
        operands = tuple(op.operands)
        return operands[operands.index(self.buffer(op)) + 1 :]

    def affine_map(self, op: Operation) -> AffineMap | None:
        return None if self.map is None else getattr(op, self.map).data
