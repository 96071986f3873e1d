"""The facts that a caller knows about one launch. `None` stands for "may be anything"."""

from __future__ import annotations

from math import gcd, prod
from typing import NamedTuple, TypeAlias

Sizes: TypeAlias = tuple[int | None, ...]

DISTINCT = "xgpu.distinct"
"""No other argument reaches the bytes of this memref. Other threads may, unlike with `noalias`."""

MAX_ALIGNMENT = 16
"""The largest alignment recorded. No access is wider, so more would only multiply variants."""

_THREADS_IN_A_STEP, _FREE_THREADS = 128, 256


def register_tier(threads: int) -> int:
    """
    The largest block whose threads may have as many registers. A block's warps are dealt to four
    register files, and up to 256 threads can each have all the registers that code can name.
    """
    return max(threads + -threads % _THREADS_IN_A_STEP, _FREE_THREADS)


class BufferFacts(NamedTuple):
    """The facts about a ranked memref argument."""

    is_distinct: bool
    """Whether the buffer shares no byte with any other argument of the launch."""
    alignment: int
    """The alignment in bytes of the aligned pointer: a power of two up to `MAX_ALIGNMENT`."""
    offset: int | None
    sizes: Sizes
    strides: Sizes

    def join(self, other: BufferFacts) -> BufferFacts:
        return BufferFacts(
            self.is_distinct and other.is_distinct,
            gcd(self.alignment, other.alignment),
            _common(self.offset, other.offset),
            tuple(map(_common, self.sizes, other.sizes)),
            tuple(map(_common, self.strides, other.strides)),
        )


ArgumentFacts: TypeAlias = BufferFacts | int | None
"""The facts about one argument. For an `index` or an integer, that is its signed value."""


class LaunchFacts(NamedTuple):
    grid: Sizes
    block: Sizes
    arguments: tuple[ArgumentFacts, ...]
    thread_limit: int | None = None
    """The most threads in a block, where `block` does not tell."""

    @property
    def most_threads(self) -> int | None:
        sizes = [size for size in self.block if size is not None]
        return prod(sizes) if len(sizes) == 3 else self.thread_limit

    def join(self, other: LaunchFacts) -> LaunchFacts:
        """The facts that hold for both launches."""
        block = tuple(map(_common, self.block, other.block))
        ours, theirs = self.most_threads, other.most_threads
        return LaunchFacts(
            tuple(map(_common, self.grid, other.grid)),
            block,
            tuple(map(_join_argument, self.arguments, other.arguments)),
            max(ours, theirs) if ours and theirs and None in block else None,
        )

    def hold_for(self, launch: LaunchFacts) -> bool:
        return self.join(launch) == self


def _common(one: int | None, other: int | None) -> int | None:
    return one if one == other else None


def _join_argument(one: ArgumentFacts, other: ArgumentFacts) -> ArgumentFacts:
    if isinstance(one, BufferFacts) and isinstance(other, BufferFacts):
        return one.join(other)
    return one if one == other else None
