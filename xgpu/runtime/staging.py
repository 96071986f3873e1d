"""Carries NumPy arrays to the memory that a device works on, and back."""

import mmap
import os
import threading
from collections.abc import Generator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.lib.array_utils import byte_bounds
from numpy.typing import NDArray

from xgpu.support.errors import Error

from .arguments import Arguments, Values
from .signature import View, overlap

KEPT_ALIGNMENT = 256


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
        self._extents: list[range] = []
        for extent, positions in _overlapping(self._arrays):
            start = self.size + extent.start % KEPT_ALIGNMENT
            for position in positions:
                self.offsets[position] = start + self._arrays[position].ctypes.data - extent.start
            self._extents.append(extent)
            end = start + len(extent)
            self.gaps.append(end + -end % mmap.PAGESIZE)
            self.size = self.gaps[-1] + mmap.PAGESIZE

    @contextmanager
    def copied_to(self, arena: Any) -> Generator[None]:
        """
        Copy the arrays to `arena` and back. Calls that share memory take turns. Only changed
        elements come back, so what others write meanwhile is kept; after an exception, none do.
        """
        with _claims.holding(self._extents):
            original = np.empty(self.size, np.uint8)
            for position, array in self._arrays.items():
                np.copyto(self._within(original, position), _as_bits(array))
                np.copyto(self._within(arena, position), self._within(original, position))
            yield
            self._copy_back(arena, original)

    @contextmanager
    def shown_in(self, arena: Any) -> Generator[None]:
        """Like `copied_to`, but nothing comes back."""
        with _claims.holding(self._extents):
            for position, array in self._arrays.items():
                np.copyto(self._within(arena, position), _as_bits(array))
        yield

    def _copy_back(self, arena: Any, original: NDArray[Any]) -> None:
        def changes(position: int) -> NDArray[Any]:
            return self._within(arena, position) != self._within(original, position)

        writeable = {at: changes(at) for at, each in self._arrays.items() if each.flags.writeable}
        if read_only := sorted(self._arrays.keys() - writeable):
            # Such an array may change only where a writeable one overlaps it.
            for position in writeable:
                np.copyto(self._within(original, position), self._within(arena, position))
            for position in (each for each in read_only if changes(each).any()):
                raise Error(
                    f"argument #{position} is a read-only array, but the program changed it"
                )
        for position, changed in writeable.items():
            if changed.any():
                to, where = _as_bits(self._arrays[position]), True if changed.all() else changed
                np.copyto(to, self._within(arena, position), where=where)

    def _within(self, arena: Any, position: int) -> NDArray[Any]:
        array = _as_bits(self._arrays[position])
        return np.ndarray(array.shape, array.dtype, arena, self.offsets[position], array.strides)


def _as_bits(array: NDArray[Any]) -> NDArray[Any]:
    return array.view(f"{'u' if array.itemsize in (1, 2, 4, 8) else 'V'}{array.itemsize}")


class _Claims:
    """The memory that calls in progress have copies of."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._held: list[range] = []
        self._released = threading.Condition()

    @contextmanager
    def holding(self, extents: Sequence[range]) -> Generator[None]:
        with self._released:
            self._released.wait_for(
                lambda: not any(overlap(one, other) for one in extents for other in self._held)
            )
            self._held += extents
        try:
            yield
        finally:
            with self._released:
                for extent in extents:
                    self._held.remove(extent)
                self._released.notify_all()


_claims = _Claims()
os.register_at_fork(after_in_child=_claims.reset)


def relocated(values: Values, offsets: dict[int, int], arena: int) -> Values:
    """`values`, with the arrays at `offsets` in the arena at the address `arena`."""
    return tuple(
        value._replace(address=arena + offsets[position])
        if isinstance(value, View) and position in offsets
        else value
        for position, value in enumerate(values)
    )


def _overlapping(arrays: dict[int, NDArray[Any]]) -> list[tuple[range, list[int]]]:
    extents = {position: range(*byte_bounds(array)) for position, array in arrays.items()}
    groups: list[tuple[range, list[int]]] = []
    for position, extent in sorted(extents.items(), key=lambda item: item[1].start):
        if groups and extent.start < groups[-1][0].stop:
            joined, positions = groups.pop()
            extent = range(joined.start, max(joined.stop, extent.stop))
            groups.append((extent, [*positions, position]))
        else:
            groups.append((extent, [position]))
    return groups
