"""Carries NumPy arrays to the memory that a device works on, and back."""

import mmap
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xgpu.errors import Error

from .arguments import Arguments
from .signature import Field, View

_KEPT_ALIGNMENT = 256


class Staging:
    """
    Lays the arrays of one call out in an arena. Arrays that overlap keep their distance, and so
    still overlap; each keeps its alignment; a page that is not used lies between the others.
    """

    def __init__(self, arguments: Arguments) -> None:
        self._arrays = arguments.arrays
        self.offsets: dict[int, int] = {}
        """Where the first element of each array is, by the argument's position."""
        self.gaps: list[int] = [0]
        self.size = mmap.PAGESIZE
        self._partly_read_only: list[int] = []
        for extent, positions in _overlapping(self._arrays):
            start = self.size + extent.start % _KEPT_ALIGNMENT
            for position in positions:
                self.offsets[position] = start + self._arrays[position].ctypes.data - extent.start
            if not all(self._arrays[position].flags.writeable for position in positions):
                self._partly_read_only += positions
            end = start + len(extent)
            self.gaps.append(end + -end % mmap.PAGESIZE)
            self.size = self.gaps[-1] + mmap.PAGESIZE

    def fill(self, arena: Any) -> None:
        for position, array in self._arrays.items():
            np.copyto(self._copy_in(arena, position), array)

    def copy_back(self, arena: Any) -> None:
        if self._partly_read_only:
            self._refuse_lost_changes(arena)
        for position, array in self._arrays.items():
            if array.flags.writeable:
                np.copyto(array, self._copy_in(arena, position))

    def _refuse_lost_changes(self, arena: Any) -> None:
        """A read-only array may change only where a writeable one overlaps it."""
        writeable = {p for p in self._partly_read_only if self._arrays[p].flags.writeable}
        read_only = [p for p in self._partly_read_only if p not in writeable]
        allowed = np.empty(self.size, np.uint8)
        for position in read_only:
            np.copyto(self._copy_in(allowed, position), self._arrays[position])
        for position in writeable:
            np.copyto(self._copy_in(allowed, position), self._copy_in(arena, position))
        for position in read_only:
            actual, expected = (self._copy_in(each, position) for each in (arena, allowed))
            if actual.tobytes() != expected.tobytes():
                raise Error(
                    f"argument #{position} is a read-only array, but the program changed it"
                )

    def _copy_in(self, arena: Any, position: int) -> NDArray[Any]:
        array = self._arrays[position]
        return np.ndarray(array.shape, array.dtype, arena, self.offsets[position], array.strides)


def relocated(
    values: Sequence[Field | View], offsets: dict[int, int], arena: int
) -> tuple[Field | View, ...]:
    """`values`, with the arrays at `offsets` in the arena at the address `arena`."""
    return tuple(
        value._replace(address=arena + offsets[position])
        if isinstance(value, View) and position in offsets
        else value
        for position, value in enumerate(values)
    )


def _overlapping(arrays: dict[int, NDArray[Any]]) -> list[tuple[range, list[int]]]:
    extents = {position: _extent(array) for position, array in arrays.items()}
    groups: list[tuple[range, list[int]]] = []
    for position, extent in sorted(extents.items(), key=lambda item: item[1].start):
        if groups and extent.start < groups[-1][0].stop:
            joined, positions = groups.pop()
            extent = range(joined.start, max(joined.stop, extent.stop))
            groups.append((extent, [*positions, position]))
        else:
            groups.append((extent, [position]))
    return groups


def _extent(array: NDArray[Any]) -> range:
    return View(array.ctypes.data, (*array.shape, array.itemsize), (*array.strides, 1)).extent(1)
