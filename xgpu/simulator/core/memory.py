"""The memory model: the simulator's own heap, and which allocation an access belongs to."""

from typing import TypeVar

from xgpu.simulator.emit.control import Loop, Variable, counting, leave, when
from xgpu.simulator.emit.functions import Int32, Int64, native
from xgpu.simulator.emit.records import Field, Record
from xgpu.simulator.emit.values import I32, I64, PTR, Int, Ptr, call, scratch, select

from .events import PARAMETER_SHIFT, Access
from .observing import State, notify
from .reporting import Problem, fail
from .state import Region, Space, the_launch, this_thread

R = TypeVar("R", bound=Record)

STACK_HEADER = 8
"""Each allocation on a thread's stack follows a word with its size."""


@native()
def allocate(size: Int64, alignment: Int64) -> Ptr:
    """Zeroed memory that lasts until the launch ends."""
    launch = the_launch()
    memory = call("calloc", PTR, I64(1), size + alignment + 8)
    with when(memory.is_null()):
        fail(Problem("the simulator cannot allocate {:bytes}"), I32(0), size)
    memory.store(launch.allocations)
    launch.allocations = memory
    return memory + (alignment - (memory.address() + 8) % alignment + 8)


def new(record: type[R], count: Int) -> R:
    return record.at(allocate(count.to(I64) * record.stride(), I64(64)))


def free_all() -> None:
    launch = the_launch()
    with Loop() as loop:
        memory = launch.allocations
        loop.stop_if(memory.is_null())
        launch.allocations = memory.load(PTR)
        call("free", None, memory)


def start_of(space: Space) -> Ptr:
    return the_launch().workgroup if space is Space.WORKGROUP else this_thread().stack


def size_of(space: Space) -> Int:
    launch = the_launch()
    in_cluster = space is Space.WORKGROUP
    size = launch.workgroup_stride * launch.cluster_blocks if in_cluster else launch.stack_bytes
    return size.to(I64)


def out_of_bounds(place: str) -> Problem:
    return Problem(f"out of bounds: {{access}} is at byte {{}} of {place}, which has {{:bytes}}")


def stay_inside(space: Space, offset: Int, size: Int, site: Int) -> None:
    """Ends the launch, even without a check, at an access that would damage the simulator."""
    launch, limit = the_launch(), size_of(space)
    stated = launch.static_bytes + launch.dynamic_bytes if space is Space.WORKGROUP else limit
    with when((offset > limit) | (size > limit - offset)):
        fail(out_of_bounds(f"{space.name.lower()} memory"), site, offset, stated)


class Shadow(State):
    """State of a global or workgroup `Region`: a cell for each granule of its memory."""

    cells = Field(PTR)

    @classmethod
    def under(cls, access: Access, cell: type[R]) -> tuple[R, Int]:
        """The first cell that `access` touches, and how many. Out of reach, it touches none."""
        region, shift = access.allocation, the_launch().granule_shift
        shadow = cls.of(region)
        with when(shadow.cells.is_null()):
            shadow.cells = new(cell, (region.size >> shift) + 2)
        first, last = access.address >> shift, (access.address + access.size - 1) >> shift
        count = select(access.is_in_reach, last - first + 1, 0)
        return cell.at(shadow.cells)[first - (region.start >> shift)], count


@native()
def extended(table: Ptr, count: Int32) -> Region:
    """A copy of Python's table of regions, with room for the observers' state."""
    regions = new(Region, count)
    for index in counting(count):
        regions[index].copy(Region.at(table + index * Region.SIZE))
    return regions


@native()
def _find(regions: Region, count: Int32, address: Int64) -> Region:
    """The last region that starts at or before `address`, or else the first."""
    first, left = Variable(regions), Variable(count)
    with Loop() as loop:
        loop.stop_if(left.value <= 1)
        half = left.value >> 1
        middle = first.value[half]
        first.value = select(middle.start <= address, middle, first.value)
        left.value -= half
    return first.value


def _locate(regions: Region, count: Int, address: Int, origin: Int) -> Region:
    """The region of an access: the one that holds its `origin`, or else its address."""
    region = Variable(_find(regions, count, origin))
    with when(origin - region.value.start >= region.value.size):
        region.value = _find(regions, count, address)
    return region.value


@native()
def announce_access(
    site: Int32, mode: Int32, pointer: Ptr, size: Int64, alignment: Int64, origin: Ptr, data: Ptr
) -> None:
    """Emits `Access`. `origin` is the allocation that `pointer` was computed from, or null."""

    def announce(space: Space, address: Int, allocation: Region, reach: Region) -> None:
        fits = (size <= reach.size) & (address - reach.start <= reach.size - size)
        place = space, address, size, alignment, allocation, reach, fits
        notify(Access(site, mode, *place, pointer, data))
        if space is not Space.GLOBAL:
            with when(~fits):
                stay_inside(space, pointer - start_of(space), size, site)
        leave()

    with when(size == 0):
        leave()
    launch, thread, address = the_launch(), this_thread(), pointer.address()
    anchor = select(origin.is_null(), pointer, origin)
    with when((offset := anchor - launch.workgroup) < size_of(Space.WORKGROUP)):
        owner, stride = Variable(thread.block), launch.workgroup_stride.to(I64)
        with when(offset - thread.block.workgroup_offset.to(I64) >= stride):
            owner.value = thread.block.cluster.blocks[offset // stride]
        start = launch.workgroup + owner.value.workgroup_offset
        own = _locate(owner.value.variables, launch.variable_count, pointer - start, anchor - start)
        announce(Space.WORKGROUP, pointer - start, own, own)
    with when(anchor - thread.stack < size_of(Space.PRIVATE)):
        own = Region.at(scratch(Region.SIZE))
        own.start, own.size = thread.stack.address(), thread.stack_top.to(I64)
        with when(~origin.is_null()):
            own.start, own.size = origin.address(), (origin + -STACK_HEADER).load(I64)
        announce(Space.PRIVATE, address, own, own)
    # Views of one allocation share their pointer, so only the parameter tells them apart.
    parameter = mode >> PARAMETER_SHIFT
    reach = launch.reaches[select(parameter < launch.reach_count, parameter, 0)]
    is_known = reach.start != 0
    origin_address = select(is_known, address, anchor.address())
    buffer = _locate(launch.buffers, launch.buffer_count, address, origin_address)
    announce(Space.GLOBAL, address, buffer, select(is_known, reach, buffer))
