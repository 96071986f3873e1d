"""
Checks each access to memory: its bounds, and its order with the accesses before it.

A shadow cell holds the last write and read of a location, and an earlier one of each that they
are not ordered after. Order is judged by logical time, see `Thread`: one clock stands for the
vector clocks of the textbook. That can hide a race behind synchronisation among other threads,
but it never makes one up.
"""

from enum import IntFlag

from xgpu.simulator.emit import (
    BOOL,
    I32,
    I64,
    Bool,
    Field,
    Inline,
    Int,
    Int32,
    Int64,
    Loop,
    Ptr,
    Record,
    Variable,
    counting,
    leave,
    select,
    shared,
    when,
)

from .basics import allocate, fail, fail_with, note, number_of, publish, published_by, tick
from .state import Problem, Region, Space, Thread, the_launch, this_thread

STACK_HEADER = 8
"""Each allocation on a thread's stack follows a word with its size."""


class Mode(IntFlag):
    """How memory is accessed. The bits from `PARAMETER_SHIFT` up say through which parameter."""

    WRITE = 1
    ATOMIC = 2
    READ = 4
    ACQUIRE = 8
    RELEASE = 16
    NOALIAS = 32
    INVARIANT = 64
    COPY = 128
    """It may move bytes that nobody has written."""
    NEVER_WRITES = 256
    NEVER_READS = 512


PARAMETER_SHIFT = 10
"""A kernel's parameters count from 1 here; 0 is a pointer of any other origin."""


class _Access(Record):
    time = Field(I32)
    """0 if there was none."""
    thread = Field(I32)
    site = Field(I32)
    mode = Field(I32)


class _Cell(Record):
    writes = Inline(_Access, 2)
    reads = Inline(_Access, 2)
    released = Field(I32)
    """What a thread acquires by reading the last write."""


def _has(mode: Int, flag: Mode) -> Int:
    return (mode & flag) != 0


@shared()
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


def _holds(start: Int, size: Int, address: Int, length: Int) -> Int:
    return (length <= size) & (address - start <= size - length)


def _require_within(region: Region, site: Int, space: Space, address: Int, size: Int) -> None:
    with when(~_holds(region.start, region.size, address, size)):
        fail(Problem.OUT_OF_BOUNDS, site, address, I32(space), region.start, region.size)


def _locate(
    site: Int, space: Space, regions: Region, count: Int, address: Int, size: Int, origin: Int
) -> Region:
    """An access belongs where the pointer it was computed from points, if that is known."""
    region = Variable(_find(regions, count, origin))
    with when(origin - region.value.start >= region.value.size):
        region.value = _find(regions, count, address)
    _require_within(region.value, site, space, address, size)
    return region.value


@shared()
def _is_ordered(access: _Access, thread: Thread, since: Int32) -> Bool:
    """Whether `access` happens before what `thread` does now."""
    launch, time, other = the_launch(), access.time, access.thread
    with when(time < since):
        leave(BOOL(1))
    with when(time < thread.acquired), when(time < published_by(other).load(I32)):
        leave(BOOL(1))
    first = thread.block.first_thread.to(I32)
    index = other - first
    with when(index < launch.block_threads):
        is_near = index - (thread.index - thread.lane) < launch.subgroup_size
        synced = select(is_near, thread.subgroup_synced, 0).max(thread.block_synced)
        leave((index == thread.index) | (time < synced))
    in_cluster = index + thread.block.rank * launch.block_threads
    return (in_cluster < launch.cluster_blocks * launch.block_threads) & (
        time < thread.cluster_synced
    )


@shared()
def _compare(
    earlier: _Access, site: Int32, mode: Int32, since: Int32, space: Int32, address: Int64
) -> None:
    """One of the two accesses is a write."""
    other = earlier.mode
    ours, theirs = mode >> PARAMETER_SHIFT, other >> PARAMETER_SHIFT
    for problem, condition in (
        (
            Problem.ALIASED,
            _has(mode | other, Mode.NOALIAS) & (ours != theirs) & (ours != 0) & (theirs != 0),
        ),
        (Problem.NOT_INVARIANT, _has(mode | other, Mode.INVARIANT)),
    ):
        with when(condition):
            fail_with(problem, site, earlier.site, earlier.thread, ours, theirs)
    with when(~_has(mode & other, Mode.ATOMIC) & ~_is_ordered(earlier, this_thread(), since)):
        fail_with(Problem.RACE, site, earlier.site, earlier.thread, space, address)


def _remember(pair: _Access, site: Int, mode: Int, since: Int) -> None:
    """The oldest access that is still unordered stays: it races with the most of what follows."""
    thread, last, older = this_thread(), pair[0], pair[1]
    number = number_of(thread).to(I32)
    differs = (last.thread != number) | (last.mode != mode)
    with when((last.time >= since) & differs), when(_is_ordered(older, thread, since)):
        older.copy(last)
    last.time, last.thread, last.site, last.mode = the_launch().time, number, site, mode


@shared()
def _synchronise(cell: _Cell, mode: Int32, since: Int32) -> None:
    """An atomic access passes on what was released, with the help of fences if it is relaxed."""
    thread = this_thread()
    continues = _has(mode, Mode.READ) & (cell.writes.time >= since)
    released = select(continues, cell.released, 0)
    thread.observed = thread.observed.max(released)
    with when(_has(mode, Mode.ACQUIRE)):
        thread.acquired = thread.acquired.max(released)
    with when(_has(mode, Mode.WRITE)):
        cell.released = released.max(thread.fenced_at)


@shared()
def _visit(
    shadow: Ptr, offset: Int64, size: Int64, site: Int32, mode: Int32, space: Int32, address: Int64
) -> None:
    """`offset` leads to the shadow cells; `address` is for the report."""
    with when(~_has(mode, Mode.READ | Mode.WRITE)):
        leave()
    # Workgroup memory is used again and again, and its shadow is never cleared.
    since = select(space == Space.WORKGROUP, this_thread().block.cluster.started_at, 1)
    shift = the_launch().granule_shift
    first = offset >> shift
    for index in counting(((offset + size - 1) >> shift) - first + 1):
        cell = _Cell.at(shadow)[first + index]
        is_unwritten = cell.writes.time < since
        needs_value = _has(mode, Mode.READ) & ~_has(mode, Mode.COPY)
        with when(is_unwritten & needs_value & (space == Space.WORKGROUP)):
            note(Problem.UNINITIALISED, site, address)
        with when(~is_unwritten):
            for write in (cell.writes[0], cell.writes[1]):
                with when(write.time >= since):
                    _compare(write, site, mode, since, space, address)
        with when(_has(mode, Mode.WRITE)):
            for read in (cell.reads[0], cell.reads[1]):
                with when(read.time >= since):
                    _compare(read, site, mode, since, space, address)
        # An atomic access is not excused by what it acquires itself: it could have come earlier.
        with when(_has(mode, Mode.ATOMIC)):
            _synchronise(cell, mode, since)
        _remember(select(_has(mode, Mode.WRITE), cell.writes, cell.reads), site, mode, since)
    with when(_has(mode, Mode.RELEASE)):
        time = publish(tick())
        for index in counting(((offset + size - 1) >> shift) - first + 1):
            _Cell.at(shadow)[first + index].released = time


def _shadow_for(size: Int) -> Ptr:
    return allocate(((size >> the_launch().granule_shift) + 2) * _Cell.SIZE, I64(8))


def _check_private(site: Int, address: Ptr, size: Int, origin: Ptr) -> None:
    thread = this_thread()
    start, length = Variable(thread.stack), Variable(thread.stack_top.to(I64))
    with when(~origin.is_null()):
        start.value, length.value = origin, (origin + -STACK_HEADER).load(I64)
    first, space = start.value.address(), I32(Space.PRIVATE)
    with when(~_holds(first, length.value, address.address(), size)):
        fail(Problem.OUT_OF_BOUNDS, site, address.address(), space, first, length.value)


def _check_workgroup(site: Int, mode: Int, address: Ptr, size: Int, anchor: Ptr) -> None:
    launch = the_launch()
    cluster, stride = this_thread().block.cluster, launch.workgroup_stride.to(I64)
    origin, offset = Variable(anchor - cluster.workgroup), address - cluster.workgroup
    block_start = Variable(I64(0))
    with when(origin.value >= stride):
        block_start.value = origin.value // stride * stride
    regions, count = launch.variables, launch.variable_count
    local = [each - block_start.value for each in (offset, origin.value)]
    _locate(site, Space.WORKGROUP, regions, count, local[0], size, local[1])
    with when(cluster.shadow.is_null()):
        cluster.shadow = _shadow_for(stride * launch.cluster_blocks.to(I64))
    _visit(cluster.shadow, offset, size, site, mode, I32(Space.WORKGROUP), local[0])


def _check_global(site: Int, mode: Int, address: Ptr, size: Int, anchor: Ptr) -> None:
    launch, at = the_launch(), address.address()
    # Views of one allocation share their pointer, so only the parameter tells them apart.
    origin, parameter = Variable(anchor.address()), mode >> PARAMETER_SHIFT
    reach = launch.reaches[select(parameter < launch.reach_count, parameter, 0)]
    with when(reach.start != 0):
        _require_within(reach, site, Space.GLOBAL, at, size)
        origin.value = at
    regions, count = launch.buffers, launch.buffer_count
    region = _locate(site, Space.GLOBAL, regions, count, at, size, origin.value)
    with when(region.shadow.is_null()):
        region.shadow = _shadow_for(region.size)
    aligned_start = region.start >> launch.granule_shift << launch.granule_shift
    _visit(region.shadow, at - aligned_start, size, site, mode, I32(Space.GLOBAL), at)


@shared()
def check_access(
    site: Int32, mode: Int32, address: Ptr, size: Int64, alignment: Int64, origin: Ptr
) -> None:
    """`origin` is the allocation's pointer that `address` was computed from, or null."""
    launch, thread = the_launch(), this_thread()
    with when(size == 0):
        leave()
    writes, reads = _has(mode, Mode.WRITE), _has(mode, Mode.READ)
    with when(writes & _has(mode, Mode.NEVER_WRITES) | reads & _has(mode, Mode.NEVER_READS)):
        fail(Problem.FORBIDDEN, site, mode)
    anchor = select(origin.is_null(), address, origin)
    workgroup_bytes = (launch.workgroup_stride * launch.cluster_blocks).to(I64)
    is_workgroup = anchor - launch.workgroup < workgroup_bytes
    is_private = anchor - thread.stack < launch.stack_bytes.to(I64)
    with when(is_workgroup):
        _check_workgroup(site, mode, address, size, anchor)
    with when(is_private):
        _check_private(site, address, size, origin)
    with when(~is_workgroup & ~is_private):
        _check_global(site, mode, address, size, anchor)
    with when((address.address() & (alignment - 1)) != 0):
        fail(Problem.MISALIGNED, site, address.address() & (alignment - 1), alignment)


@shared()
def fence() -> None:
    thread = this_thread()
    thread.fenced_at = publish(tick())
    thread.acquired = thread.acquired.max(thread.observed)
