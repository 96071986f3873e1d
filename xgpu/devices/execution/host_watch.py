"""
The native function that host code calls before each of its loads and stores.

It asks the runtime only about device memory, and pages that unfinished work touches.
"""

from functools import cache

from xgpu.runtime.host_code import CALL_RUNTIME, WATCH
from xgpu.simulator.emit.control import Loop, Variable, counting, leave, when
from xgpu.simulator.emit.functions import Int64, address_of, defining, native
from xgpu.simulator.emit.records import Field, Link, Record
from xgpu.simulator.emit.unit import Unit, declare, symbol
from xgpu.simulator.emit.values import I32, I64, PTR, Ptr, call, scratch, select

from .stream_order import PAGE_SHIFT, PAGE_SLOTS

WATCHED = "xgpu.watched"
"""The global that points to the `Watched` of a checked run, and is null in any other."""
ACCESS = -1
"""The number by which the runtime is called with a `HostAccess`."""


class DeviceBlock(Record):
    start = Field(I64)
    end = Field(I64)
    undefined = Field(PTR)
    """`Marks.undefined`, if the host may use the block."""


class Watched(Record):
    blocks = Link(lambda: DeviceBlock)
    """By rising address."""
    count = Field(I64)
    busy_pages = Field(PTR)


class HostAccess(Record):
    site = Field(I64)
    start = Field(I64)
    size = Field(I64)
    writes = Field(I64)


@native()
def _inspect(watched: Watched, site: Int64, pointer: Ptr, size: Int64, writes: Int64) -> None:
    def ask() -> None:
        access = HostAccess.at(scratch(HostAccess.SIZE))
        access.site, access.start, access.size, access.writes = site, address, size, writes
        call(CALL_RUNTIME, None, I64(ACCESS), access)
        leave()

    address = pointer.address()
    with when(size == 0):
        leave()
    with when(watched.count != 0):
        first, left = Variable(watched.blocks), Variable(watched.count)
        with Loop() as loop:
            loop.stop_if(left.value <= 1)
            middle = first.value[half := left.value >> 1]
            first.value = select(middle.start <= address, middle, first.value)
            left.value -= half
        block = first.value
        with when((block.start <= address) & (address < block.end)):
            with when(block.undefined.is_null()):
                ask()
            with when(writes != 0):
                (block.undefined + (address - block.start)).fill(0, size.min(block.end - address))
    page = address >> PAGE_SHIFT
    for index in counting((address + size - 1 >> PAGE_SHIFT) - page + 1):
        with when((watched.busy_pages + (page + index) % PAGE_SLOTS * 4).load(I32) != 0):
            ask()


@cache
def watch_ir(*, can_check: bool) -> str:
    """The function and its global. On a device that cannot check, the function is empty."""
    with (unit := Unit()).active():
        declare(WATCHED, f"{symbol(WATCHED)} = global ptr null")
        declare(CALL_RUNTIME, "")
        with defining(WATCH, [I64, PTR, I64, I64], None, "alwaysinline") as arguments:
            watched = Watched.at(address_of(WATCHED).load(PTR))
            if can_check:
                with when(~watched.is_null()):
                    _inspect(watched, *arguments)  # pyright: ignore[reportArgumentType]
            leave()
    return str(unit)
