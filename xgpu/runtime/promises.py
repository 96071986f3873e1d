"""Holds each launch to what its kernel declares of its arguments."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from xgpu.support.errors import Error, Location

from .host_memory import elements
from .signature import MemRef, Type, View, overlap

_MAX_OVERLAP_WORK: Any = 10**6
"""After so many steps, NumPy says that they may overlap."""


class Promise(NamedTuple):
    """A promise about one argument. Plain data, so that it can cross to another process."""

    position: int
    origin: str
    location: Location | None
    alignment: int = 1
    """The alignment of a pointer, or of a memref's aligned pointer."""
    counts_offset: bool = False
    """The alignment is that of the memref's first element instead."""
    apart_from: tuple[int, ...] = ()
    """The memrefs with which it shares no byte."""
    interval: tuple[int, int] | None = None
    """An integer's least value and the first one beyond, which may wrap around."""
    index_bits: int = 64
    """A signed integer so wide holds the position of each element of the memref."""

    def check(self, types: Sequence[Type], arguments: Sequence[Sequence[Any]]) -> None:
        if (problem := self._problem(types, arguments)) is not None:
            message = f"broken assumption: argument #{self.position} {problem}"
            raise Error(f"{message}, against {self.origin}", self.location)

    def _problem(self, types: Sequence[Type], arguments: Sequence[Sequence[Any]]) -> str | None:
        type, fields = types[self.position], arguments[self.position]
        address = fields[0]
        if isinstance(type, MemRef):
            size, view = type.element.size, View.of(fields, type.element.size)
            if not (extent := view.extent(size)):
                return None
            address = view.address if self.counts_offset else fields[1]
            reach = max(fields[1] - extent.start, extent.stop - fields[1]) // size
            if reach > 2 ** (self.index_bits - 1):
                return f"reaches over {reach} elements"
            for other in self.apart_from:
                if _share_bytes(view, size, types[other], arguments[other]):
                    return f"shares memory with argument #{other}"
        elif self.interval is not None:
            low, high = self.interval
            if (fields[0] - low) % 2**type.bits >= ((high - low) % 2**type.bits or 2**type.bits):
                return f"is {fields[0]}"
        if address % self.alignment:
            return f"is {address % self.alignment} bytes past a multiple of {self.alignment}"
        return None


def _share_bytes(view: View, size: int, type: Type, fields: Sequence[Any]) -> bool:
    """Whether two views share a byte, and do not merely interleave. No memory is read."""
    assert isinstance(type, MemRef)
    other, other_size = View.of(fields, type.element.size), type.element.size
    if not overlap(view.extent(size), other.extent(other_size)):
        return False
    arrays = elements(view, size), elements(other, other_size)
    return np.may_share_memory(*arrays, max_work=_MAX_OVERLAP_WORK)
