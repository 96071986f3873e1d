"""The checks of a run that span its host code, its copies and its launches."""

from array import array
from bisect import bisect_right
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xgpu.runtime.signature import View
from xgpu.simulator.image import Buffer
from xgpu.simulator.marks import Marks, Touch, Undefined
from xgpu.support.errors import Error, Location, Note

from .host_watch import Watched
from .memory import Memory
from .stream_order import Footprint, StreamOrder, Work

_Bytes = NDArray[np.uint8]


class _Allocation(NamedTuple):
    """Memory from `gpu.alloc`."""

    start: int
    size: int
    is_shared: bool
    location: Location | None
    undefined: _Bytes | None
    """Its `Marks.undefined`, until it is freed."""


class Elements(NamedTuple):
    """The memory that a copy, a fill or the host accesses."""

    view: View
    element_size: int

    @staticmethod
    def row(address: int, size: int) -> "Elements":
        return Elements(View(address, (size,), (1,)), 1)

    @property
    def extent(self) -> range:
        return self.view.extent(self.element_size)

    def within(self, start: int, marks: _Bytes) -> _Bytes:
        """Those of `marks`, which are for the memory from `start` on, that the elements have."""
        (address, shape, strides), size = self
        steps = (*(stride * size for stride in strides), 1)
        return np.ndarray((*shape, size), np.uint8, marks, address - start, steps)

    def footprint(self, name: str, touch: Touch) -> Footprint:
        extent = self.extent
        touches = np.zeros(len(extent), np.uint8)
        if extent:
            self.within(extent.start, touches)[...] = touch
        return Footprint(name, extent.start, touches)


class RunChecks:
    """The state of one checked run."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self.location: Location | None = None
        """The op of host code that is being carried out."""
        self.order = StreamOrder()
        self._allocations: list[_Allocation] = []
        self._blocks = array("Q")
        """The fields of a `DeviceBlock` for each allocation."""
        self.watched = Watched.Host(busy_pages=self.order.busy_pages.ctypes.data)
        self._footprints: list[Footprint] | None = None
        self._registered: list[_Bytes] = []

    def note_allocation(self, start: int, size: int, *, is_shared: bool) -> None:
        undefined = np.full(size, Undefined.DEVICE_MEMORY, np.uint8)
        index = self._index(start) + 1
        self._allocations.insert(
            index, _Allocation(start, size, is_shared, self.location, undefined)
        )
        fields = array("Q", (start, start + size, undefined.ctypes.data if is_shared else 0))
        self._blocks[3 * index : 3 * index] = fields
        self.watched.blocks, self.watched.count = (
            self._blocks.buffer_info()[0],
            len(self._allocations),
        )

    def note_free(self, start: int) -> None:
        if self._holder(start) is not None:
            index = self._index(start)
            self._allocations[index] = self._allocations[index]._replace(undefined=None)
            self._blocks[3 * index + 2] = 0

    def access_on_host(self, what: str, elements: Elements, touch: Touch) -> None:
        if not (extent := elements.extent):
            return
        if (held := self._holder(extent.start)) is not None:
            _refuse_host_access(what, extent.start, held)
            if touch is Touch.WRITE and (marks := self._undefined(elements)) is not None:
                marks[...] = 0
        if not self.order.is_idle:
            footprint = elements.footprint("memory", touch)
            self.order.check_on_host(Work(f"the host's {what}", self.location), footprint)

    def copy_on_host(self, what: str, destination: Elements, source: Elements) -> None:
        self.access_on_host(what, source, Touch.READ)
        self.access_on_host(what, destination, Touch.WRITE)

    def transfer(
        self, op: str, stream: int, destination: Elements, source: Elements | None = None
    ) -> None:
        """A copy or, with no `source`, a fill."""
        if (marks := self._undefined(destination)) is not None:
            given = None if source is None else self._undefined(source)
            marks[...] = 0 if given is None else given
        if not stream and self.order.is_idle:
            return
        work, footprints = Work(op, self.location), []
        is_staged = source is not None and not self._memory.is_reachable(source.extent)
        if source is not None:
            footprints = [source.footprint("its source", Touch.READ)]
        if is_staged:
            self.order.check(work, stream, footprints)
            footprints = []
        footprints.append(destination.footprint("its destination", Touch.WRITE))
        self.order.add(work, stream, footprints, is_staged=is_staged)

    def launch(self, kernel: str, stream: int, start: Callable[[], None]) -> None:
        """Run a kernel, whose simulator asks for `marks`."""
        self._footprints = [] if stream or not self.order.is_idle else None
        start()
        self._registered.clear()
        if self._footprints is not None:
            self.order.add(Work(f"the kernel '{kernel}'", self.location), stream, self._footprints)

    def marks(self, buffer: Buffer) -> Marks:
        extent, marks = range(buffer.address, buffer.address + buffer.size), Marks()
        if (undefined := self._undefined(Elements.row(*buffer[:2]))) is not None:
            marks = marks._replace(undefined=undefined.ctypes.data)
        if self._footprints is not None:
            touches = np.zeros(buffer.size, np.uint8)
            self._footprints.append(Footprint(buffer.name, buffer.address, touches))
            marks = marks._replace(touched=touches.ctypes.data)
        if not buffer.is_own and not self._memory.is_reachable(extent):
            self._registered.append(flags := np.zeros(buffer.size, np.uint8))
            for part in self._memory.registrations.within(extent):
                flags[part.start - extent.start : part.stop - extent.start] = 1
            marks = marks._replace(registered=flags.ctypes.data)
        return marks

    def _index(self, address: int) -> int:
        return bisect_right(self._allocations, address, key=lambda each: each.start) - 1

    def _holder(self, address: int) -> _Allocation | None:
        found = self._allocations[index] if (index := self._index(address)) >= 0 else None
        return found if found and address < found.start + found.size else None

    def _undefined(self, elements: Elements) -> _Bytes | None:
        extent = elements.extent
        if not extent or (held := self._holder(extent.start)) is None or held.undefined is None:
            return None
        fits = extent.stop <= held.start + held.size
        return elements.within(held.start, held.undefined) if fits else None


def _refuse_host_access(what: str, address: int, held: _Allocation) -> None:
    place = f"the host's {what} is at byte {address - held.start} of memory"
    notes = [Note("the memory is allocated here", held.location)]
    if held.undefined is None:
        raise Error(f"host access to device memory: {place} that has been freed", notes=notes)
    if not held.is_shared:
        raise Error(
            f"host access to device memory: {place} that only the GPU can reach",
            notes=notes,
            hint="copy it with gpu.memcpy, or allocate it as host_shared",
        )
