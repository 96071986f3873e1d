"""Zeroed host memory of any alignment."""

import ctypes
import mmap

from xgpu.support.errors import Error

_NO_ACCESS = 0
_MAX_GUARDED_BLOCKS = 4096
"""A process may have only so many mappings."""

_libc = ctypes.CDLL(None)
_libc.calloc.restype = ctypes.c_void_p
_libc.calloc.argtypes = (ctypes.c_size_t, ctypes.c_size_t)
_libc.free.argtypes = (ctypes.c_void_p,)
_libc.mprotect.argtypes = (ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int)


def address_of(mapping: mmap.mmap) -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(mapping))


def guard_page(address: int) -> None:
    """Make any access to the page end the process."""
    _libc.mprotect(address, mmap.PAGESIZE, _NO_ACCESS)


class Heap:
    def __init__(self) -> None:
        self._blocks: dict[int, int] = {}

    def allocate(self, size: int, alignment: int) -> int:
        block: int | None = _libc.calloc(1, size + alignment) if size >= 0 else None
        if block is None:
            raise Error(f"cannot allocate {size} bytes")
        address = block + -block % alignment
        self._blocks[address] = block
        return address

    def free(self, address: int) -> None:
        _libc.free(self._blocks.pop(address))


class GuardedHeap(Heap):
    """A heap with guard pages, so that an overrun crashes before it can damage later runs."""

    def __init__(self) -> None:
        super().__init__()
        self._mappings: dict[int, mmap.mmap] = {}

    def allocate(self, size: int, alignment: int) -> int:
        page = mmap.PAGESIZE
        if size < 0 or page % alignment or len(self._mappings) >= _MAX_GUARDED_BLOCKS:
            return super().allocate(size, alignment)
        usable = size + -size % page
        try:
            mapping = mmap.mmap(-1, usable + 2 * page, mmap.MAP_PRIVATE)
        except (OSError, OverflowError):
            raise Error(f"cannot allocate {size} bytes") from None
        address = address_of(mapping) + page
        guard_page(address - page)
        guard_page(address + usable)
        self._mappings[address] = mapping
        return address

    def free(self, address: int) -> None:
        if address in self._mappings:
            self._mappings.pop(address).close()
        else:
            super().free(address)
