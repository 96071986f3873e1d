"""
Finds work on streams, and accesses of the host, that touch the same bytes in no defined order.

Work is laid into chains, each of which is in order, and a clock says how much of each chain comes
before a point. Work extends any chain whose end comes before it, so there are about as many chains
as there is work side by side, however many streams a loop creates.
"""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from xgpu.simulator.marks import Touch
from xgpu.support.errors import Error, Location, Note

PAGE_SHIFT = 12
PAGE_SLOTS = 1 << 18
_PAGE = 1 << PAGE_SHIFT
_WRITES = Touch.WRITE | Touch.ATOMIC_WRITE
_CONFLICTS = {
    Touch.READ: _WRITES,
    Touch.WRITE: _WRITES | Touch.READ | Touch.ATOMIC_READ,
    Touch.ATOMIC_READ: Touch.WRITE,
    Touch.ATOMIC_WRITE: Touch.WRITE | Touch.READ,
}

_Clock: TypeAlias = dict[int, int]
"""For each chain, how much of its work has ended. A clock that has been stored never changes."""


class Work(NamedTuple):
    what: str
    location: Location | None


class Footprint(NamedTuple):
    """How some work touches each byte from `start` on."""

    name: str
    start: int
    touches: NDArray[np.uint8]

    def by_page(self) -> Iterator[tuple[int, slice, NDArray[np.uint8]]]:
        """Each page that is touched, the part of it that is covered, and the touches there."""
        end = self.start + len(self.touches)
        for page in range(self.start >> PAGE_SHIFT, (end + _PAGE - 1) >> PAGE_SHIFT):
            base = page << PAGE_SHIFT
            low, high = max(base, self.start), min(base + _PAGE, end)
            if (touches := self.touches[low - self.start : high - self.start]).any():
                yield page, slice(low - base, high - base), touches


class StreamOrder:
    """The streams and events of a run, by their handles. Work on stream 0 blocks the host."""

    def __init__(self) -> None:
        self.busy_pages = np.zeros(PAGE_SLOTS, np.uint32)
        """By a page's number modulo `PAGE_SLOTS`: how many such pages unfinished work touches."""
        self._handles = count(1)
        self._clocks: dict[int, _Clock] = {}
        self._host: _Clock = {}
        self._uploads: _Clock = {}
        self._chains: list[list[Work]] = []
        self._pages: dict[int, dict[tuple[int, Touch], NDArray[np.uint32]]] = {}
        """For each chain and kind of touch, the position of the last such work on each byte."""
        self._pages_of: dict[int, set[int]] = {}

    @property
    def is_idle(self) -> bool:
        return not self._pages

    def create(self) -> int:
        return next(self._handles)

    def follow(self, later: int, earlier: int) -> None:
        """Make the stream or event `later` wait for what `earlier` stands for now."""
        if later:
            self._clocks[later] = _joined(self._clock(later), self._clock(earlier))

    def wait(self, handle: int) -> None:
        self._finish(self._clock(handle))

    def check(self, work: Work, stream: int, footprints: list[Footprint]) -> None:
        """Raise an error if `work` conflicts with unfinished work that it does not wait for."""
        self._check(work, _joined(self._host, self._before(stream)), footprints)

    def check_on_host(self, work: Work, footprint: Footprint) -> None:
        self._check(work, self._host, [footprint])

    def add(
        self, work: Work, stream: int, footprints: list[Footprint], *, is_staged: bool = False
    ) -> None:
        """
        Put `work` on a stream. A copy from unregistered memory `is_staged` by the driver before
        the call returns, and LLVM's own programs start blocking work without a wait for it.
        """
        self.check(work, stream, footprints)
        if not stream:
            self._finish(self._uploads)
            return
        clock = _joined(self._host, self._clock(stream))
        ends = (chain for chain, done in clock.items() if done == len(self._chains[chain]))
        if (chain := next(ends, len(self._chains))) == len(self._chains):
            self._chains.append([])
        self._chains[chain].append(work)
        position = clock[chain] = len(self._chains[chain])
        self._clocks[stream] = clock
        self._uploads = _joined(self._uploads, clock) if is_staged else self._uploads
        for page, part, touches in (each for whole in footprints for each in whole.by_page()):
            if page not in self._pages:
                self.busy_pages[page % PAGE_SLOTS] += 1
            last = self._pages.setdefault(page, {})
            self._pages_of.setdefault(chain, set()).add(page)
            for touch in Touch(int(np.bitwise_or.reduce(touches))):
                if (chain, touch) not in last:
                    last[chain, touch] = np.zeros(_PAGE, np.uint32)
                last[chain, touch][part][touches & touch.value != 0] = position

    def _clock(self, handle: int) -> _Clock:
        return self._clocks.get(handle, {})

    def _before(self, stream: int) -> _Clock:
        return self._clock(stream) if stream else self._uploads

    def _check(self, work: Work, clock: _Clock, footprints: list[Footprint]) -> None:
        for footprint in () if self.is_idle else footprints:
            for page, part, touches in footprint.by_page():
                for (chain, touch), positions in self._pages.get(page, {}).items():
                    if (done := clock.get(chain, 0)) == len(self._chains[chain]):
                        continue
                    clashes = (positions[part] > done) & (touches & _CONFLICTS[touch].value != 0)
                    if clashes[at := int(clashes.argmax())]:
                        earlier = self._chains[chain][int(positions[part][at]) - 1]
                        ours = Touch(int(touches[at])) & _CONFLICTS[touch]
                        raise _unordered(work, ours, footprint.name, earlier, touch)

    def _finish(self, clock: _Clock) -> None:
        self._host = _joined(self._host, clock)
        for chain in (each for each, done in clock.items() if done == len(self._chains[each])):
            for page in self._pages_of.pop(chain, ()):
                last = self._pages[page]
                for touch in Touch:
                    last.pop((chain, touch), None)
                if not last:
                    del self._pages[page]
                    self.busy_pages[page % PAGE_SLOTS] -= 1


def _joined(one: _Clock, other: _Clock) -> _Clock:
    return one | {chain: done for chain, done in other.items() if done > one.get(chain, 0)}


def _unordered(work: Work, ours: Touch, name: str, earlier: Work, theirs: Touch) -> Error:
    does, did = ("writes" if touch & _WRITES else "reads" for touch in (ours, theirs))
    return Error(
        f"missing dependency: {work.what} {does} {name}, "
        f"but does not wait for {earlier.what}, which {did} the same bytes",
        work.location,
        notes=[Note(f"{earlier.what} is started here", earlier.location)],
        hint="make it depend on the token of the earlier op, or gpu.wait for that token first",
    )
