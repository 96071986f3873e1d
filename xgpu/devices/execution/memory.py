"""The memory that one run allocates. Whatever is left when the run ends is freed."""

import weakref
from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

from xgpu.devices.base import Device
from xgpu.runtime.signature import View
from xgpu.simulator.image import Buffer
from xgpu.support.errors import Error

from .registrations import Registrations

_Owner = Literal["memref.alloc", "gpu.alloc"]


class _Block(NamedTuple):
    size: int
    owner: _Owner


class Memory:
    def __init__(self, device: Device) -> None:
        self._device, self._heap = device, device.heap
        self.is_checked = False
        """In a checked run no address is used twice, so that a late use can be recognised."""
        self._live: dict[int, _Block] = {}
        self._freed: dict[int, _Block] = {}
        self._starts: list[int] = []
        """The addresses of all these blocks, in order."""
        self._borrowed: list[tuple[View, int]] = []
        self.registrations = Registrations(device)

    def borrow(self, view: View, element_size: int) -> None:
        """Note the memory of an argument, which the device can use already."""
        self._borrowed.append((view, element_size))

    def _borrowed_extents(self) -> Iterator[range]:
        return (view.extent(element_size) for view, element_size in self._borrowed)

    def allocate_on_host(self, size: int, alignment: int = 16) -> int:
        address = self._heap.allocate(size, max(alignment, 16))
        return self._add(address, _Block(size, "memref.alloc"))

    def allocate_on_device(self, size: int, *, shared: bool) -> int:
        if size < 0:
            raise Error(f"cannot allocate {size} bytes")
        address = self._device.allocate(max(size, 1), shared=shared)
        return self._add(address, _Block(size, "gpu.alloc"))

    def _add(self, address: int, block: _Block) -> int:
        self._live[address] = block
        insort(self._starts, address)
        return address

    def _forget(self, address: int) -> None:
        del self._starts[bisect_left(self._starts, address)]

    def _holder(self, blocks: dict[int, _Block], address: int) -> tuple[int, _Block | None]:
        start = self._starts[index - 1] if (index := bisect_right(self._starts, address)) else 0
        block = blocks.get(start)
        return (start, block) if block and address < start + block.size else (0, None)

    def extent_of(self, address: int) -> range:
        """The memory of the live allocation that starts at `address`, if there is one."""
        return range(address, address + (self._live[address].size if address in self._live else 0))

    def free(self, address: int, owner: _Owner) -> None:
        if not address:
            return
        if (block := self._live.get(address)) is None:
            raise Error(f"frees memory that is freed already, or that {owner} did not give")
        if block.owner != owner:
            raise Error(f"frees memory from {block.owner} as if it were from {owner}")
        self._freed[address] = self._live.pop(address)
        if not self.is_checked:
            self._release_freed()

    def register(self, extent: range) -> None:
        if extent and not self._is_on_device(extent.start):
            self.registrations.add(extent)

    def _is_on_device(self, address: int) -> bool:
        _, block = self._holder(self._live, address)
        return (block is not None and block.owner == "gpu.alloc") or any(
            address in borrowed for borrowed in self._borrowed_extents()
        )

    def is_reachable(self, extent: range) -> bool:
        """Whether a kernel can use all of `extent`."""
        if self._is_on_device(extent.start):
            return True
        return sum(map(len, self.registrations.within(extent))) == len(extent)

    def buffers(self) -> Iterator[Buffer]:
        for address, block in self._live.items():
            yield Buffer(address, block.size, f"memory from {block.owner}")
        for extent in self._borrowed_extents():
            yield Buffer(extent.start, len(extent), "an array of the caller")
        for extent in self.registrations.within(range(2**64)):
            yield Buffer(extent.start, len(extent), "registered memory")

    def usable_part(self, extent: range, name: str, base: int | None = None) -> Buffer:
        """
        The allocated part of the `extent` that a memref claims. Its `base`, the aligned pointer,
        tells the allocation even if the extent starts outside it.
        """
        if self._holder(self._freed, extent.start)[1] is not None:
            raise Error(f"{name} is memory that has been freed")
        end = self._end_of_allocation(extent.start)
        if end is None:
            has_strayed = base is not None and self._end_of_allocation(base) is not None
            end = extent.start if has_strayed else extent.stop
        return Buffer(extent.start, min(extent.stop, end) - extent.start, name)

    def _end_of_allocation(self, address: int) -> int | None:
        start, block = self._holder(self._live, address)
        if block is not None:
            return start + block.size
        holders = (each for each in self._borrowed_extents() if each.start <= address <= each.stop)
        return max((each.stop for each in holders), default=None)

    def check_range(self, extent: range, name: str, base: int | None = None) -> None:
        size = extent.stop - extent.start
        if (usable := self.usable_part(extent, name, base)).size < size:
            raise Error(f"{name} is out of bounds: it needs {size} bytes, and has {usable.size}")

    def keep_for(self, user: object) -> None:
        """Let the device memory that is allocated now outlast the run, until `user` has gone."""
        for address in [at for at, block in self._live.items() if block.owner == "gpu.alloc"]:
            del self._live[address]
            self._forget(address)
            weakref.finalize(user, _free, self._device, address).atexit = False

    def release(self) -> None:
        self._borrowed.clear()
        self.registrations.remove_within(range(2**64))
        self._freed |= self._live
        self._live.clear()
        self._release_freed()

    def _release_freed(self) -> None:
        while self._freed:
            address, block = self._freed.popitem()
            self._forget(address)
            if block.owner == "gpu.alloc":
                self._device.free(address)
            else:
                self.registrations.remove_within(range(address, address + block.size))
                self._heap.free(address)


def _free(device: Device, address: int) -> None:
    with suppress(Error), device:
        device.synchronize_all()
        device.free(address)
