"""
Finds data races.

A shadow cell holds the last write and read of a location, and an earlier one of each that they
are not ordered after. Order is judged by logical time, see `_Order`: one clock stands for the
vector clocks of the textbook. That can hide a race behind synchronisation among other threads,
but it never makes one up.
"""

from typing import NamedTuple

from xgpu.simulator.core import events
from xgpu.simulator.core.events import Mode
from xgpu.simulator.core.memory import Shadow, allocate
from xgpu.simulator.core.observing import Observer, State, notify
from xgpu.simulator.core.reporting import Problem, fail, fail_with, warn_with
from xgpu.simulator.core.state import (
    Barrier,
    Block,
    Launch,
    Region,
    Space,
    Thread,
    the_launch,
    this_thread,
)
from xgpu.simulator.emit.control import Variable, counting, leave, set_bits, when
from xgpu.simulator.emit.functions import Bool, Int32, Int64, native
from xgpu.simulator.emit.records import Field, Inline, Record
from xgpu.simulator.emit.values import BOOL, I8, I32, I64, NULL, PTR, Int, select

OBSERVER = Observer()
EARLIER_ACCESS = "the {other_access} is here"
_MAX_THREADS = 1 << 32


class PastAccess(Record):
    time = Field(I32)
    """The logical time of the access, or 0 if there was none."""
    thread = Field(I32)
    site = Field(I32)
    mode = Field(I32)


class Conflict(NamedTuple):
    """An event: an access meets an earlier one, in order or not, and one of the two writes."""

    site: Int
    mode: Int
    earlier: PastAccess


class _Cell(Record):
    writes = Inline(PastAccess, 2)
    reads = Inline(PastAccess, 2)
    released = Field(I32)
    """The time that a thread acquires by reading the last write."""


@OBSERVER.extends(Region)
class _History(Shadow): ...


@OBSERVER.extends(Launch)
class _Clock(State):
    time = Field(I32)
    published = Field(PTR)
    """For each thread, the time from which it has had no way to order its accesses for others."""
    # These are those of the `Access` that is being checked.
    memory = Field(PTR)
    data = Field(PTR)
    size = Field(I64)


@OBSERVER.extends(Block)
class _Lifetime(State):
    started_at = Field(I32)


@OBSERVER.extends(Barrier)
class _Handover(State):
    completed_at = Field(I32)
    acquired = Field(I32)


@OBSERVER.extends(Thread)
class _Order(State):
    # Accesses from before these times happen before this thread's next: those that anyone has
    # published, and all those of its cluster, block and subgroup.
    acquired = Field(I32)
    cluster_synced = Field(I32)
    block_synced = Field(I32)
    subgroup_synced = Field(I32)
    fenced_at = Field(I32)
    observed = Field(I32)
    """The time that its next fence acquires."""
    waiting_since = Field(I32)
    """When it came to the subgroup barrier that it is at, or else 0."""


@native()
def _tick() -> Int32:
    """A time that is later than that of every access so far."""
    clock = _Clock.of(the_launch())
    clock.time += 1
    with when(clock.time == 0):
        fail(Problem("too many barriers and atomics to check in one launch"), I32(0))
    return clock.time


def _publish(time: Int) -> Int:
    """Lets others acquire what the running thread did before `time`."""
    (_Clock.of(the_launch()).published + this_thread().number * I32.bytes).store(time)
    return time


@native()
def _is_ordered(access: PastAccess, thread: Thread, since: Int32) -> Bool:
    """Whether `access` happens before what `thread` does now."""
    launch, order, time, other = the_launch(), _Order.of(thread), access.time, access.thread
    with when(time < since):
        leave(BOOL(1))
    published = _Clock.of(launch).published + other.to(I64) * I32.bytes
    with when(time < order.acquired), when(time < published.load(I32)):
        leave(BOOL(1))
    index = other - thread.block.first_thread.to(I32)
    with when(index < launch.block_threads):
        is_near = index - (thread.index - thread.lane) < launch.subgroup_size
        synced = select(is_near, order.subgroup_synced, 0).max(order.block_synced)
        leave((index == thread.index) | (time < synced))
    in_cluster = index + thread.block.rank * launch.block_threads
    is_in_cluster = in_cluster < launch.cluster_blocks * launch.block_threads
    return is_in_cluster & (time < order.cluster_synced)


def _race_in(space: str) -> Problem:
    return Problem(
        f"data race in {space} memory, at {{:{space}}}: "
        "{access} is not ordered after the {other_access}",
        EARLIER_ACCESS,
        "put a barrier between them, make both atomic, or let only one thread write",
    )


def _repeat_in(space: str) -> Problem:
    return Problem(
        f"redundant store in {space} memory, at {{:{space}}}: "
        "{access} repeats the bytes of the {other_access}, with nothing to order them",
        EARLIER_ACCESS,
        "this is harmless only if the values are equal for every input",
    )


@native()
def _changes_nothing(mode: Int32, cell: Int64) -> Bool:
    """Whether the store that is being checked leaves its granule number `cell` as it is."""
    clock, granule = _Clock.of(the_launch()), I64(1) << the_launch().granule_shift
    with when(clock.data.is_null()):
        leave(BOOL(0))
    for offset in (cell * granule + index for index in counting(granule)):
        with when(offset < clock.size):
            byte = (clock.data + select(mode.has(Mode.FILL), I64(0), offset)).load(I8)
            with when(byte != (clock.memory + offset).load(I8)):
                leave(BOOL(0))
    return BOOL(1)


@native()
def _report(
    earlier: PastAccess, site: Int32, mode: Int32, is_global: Bool, address: Int64, cell: Int64
) -> None:
    are_stores = ~(mode | earlier.mode).has(Mode.READ | Mode.ATOMIC)
    for space, is_there in (("global", is_global), ("workgroup", ~is_global)):
        with when(is_there):
            with when(are_stores), when(_changes_nothing(mode, cell)):
                warn_with(_repeat_in(space), site, earlier.site, earlier.thread, address)
                leave()
            # A race explains a finding that was held back, such as a read that came too early.
            the_launch().finding.problem = NULL
            fail_with(_race_in(space), site, earlier.site, earlier.thread, address)


@native()
def _is_race(earlier: PastAccess, site: Int32, mode: Int32, since: Int32) -> Bool:
    notify(Conflict(site, mode, earlier))
    are_atomic = (mode & earlier.mode).has(Mode.ATOMIC)
    return ~are_atomic & ~_is_ordered(earlier, this_thread(), since)


def _remember(pair: PastAccess, site: Int, mode: Int, since: Int) -> None:
    """Records an access, and keeps the oldest unordered one, which races with the most."""
    thread, last, older = this_thread(), pair[0], pair[1]
    number, time = thread.number.to(I32), _Clock.of(the_launch()).time
    differs = (last.thread != number) | (last.mode != mode)
    with when((last.time >= since) & differs), when(_is_ordered(older, thread, since)):
        older.copy(last)
    last.time, last.thread, last.site, last.mode = time, number, site, mode


@native()
def _synchronise(cell: _Cell, mode: Int32, since: Int32) -> None:
    """Passes on what was released, at an atomic access. A relaxed one needs fences for that."""
    order = _Order.of(this_thread())
    released = select(mode.has(Mode.READ) & (cell.writes.time >= since), cell.released, 0)
    order.observed = order.observed.max(released)
    with when(mode.has(Mode.ACQUIRE)):
        order.acquired = order.acquired.max(released)
    with when(mode.has(Mode.WRITE)):
        cell.released = released.max(order.fenced_at)


@native()
def _visit(
    cells: _Cell, count: Int64, site: Int32, mode: Int32, is_global: Bool, address: Int64
) -> None:
    # Workgroup memory is used again and again, and its shadow is never cleared.
    since = select(is_global, I32(1), _Lifetime.of(this_thread().block).started_at)
    for index in counting(count):
        cell = cells[index]
        for pair, conflicts in ((cell.writes, BOOL(1)), (cell.reads, mode.has(Mode.WRITE))):
            for earlier in (pair[0], pair[1]):
                may_race = conflicts & (earlier.time >= since)
                with when(may_race), when(_is_race(earlier, site, mode, since)):
                    _report(earlier, site, mode, is_global, address, index)
        # An atomic access is not excused by what it acquires itself: it could have come earlier.
        with when(mode.has(Mode.ATOMIC)):
            _synchronise(cell, mode, since)
        _remember(select(mode.has(Mode.WRITE), cell.writes, cell.reads), site, mode, since)
    with when(mode.has(Mode.RELEASE)):
        time = _publish(_tick())
        for index in counting(count):
            cells[index].released = time


@OBSERVER.on(events.Access)
def _check(access: events.Access) -> None:
    if access.space is not Space.PRIVATE:
        is_global = BOOL(access.space is Space.GLOBAL)
        with when(access.mode.has(Mode.READ | Mode.WRITE)):
            clock = _Clock.of(the_launch())
            clock.memory, clock.data, clock.size = access.memory, access.data, access.size
            cells, count = _History.under(access, _Cell)
            _visit(cells, count, access.site, access.mode, is_global, access.address)


@OBSERVER.on(events.LaunchStarted)
def _start_launch(event: events.LaunchStarted) -> None:
    launch = event.launch
    threads = (launch.cluster_blocks * launch.block_threads).to(I64)
    with when(launch.clusters > I64(_MAX_THREADS - 1) // threads):
        fail(Problem(f"cannot launch: a check follows fewer than {_MAX_THREADS} threads"), I32(0))
    _Clock.of(launch).published = allocate(launch.clusters * threads * I32.bytes, I64(64))


@OBSERVER.on(events.BlockStarted)
def _start_block(event: events.BlockStarted) -> None:
    _Lifetime.of(event.block).started_at = _tick()


@OBSERVER.on(events.ThreadStarted)
def _start_thread(event: events.ThreadStarted) -> None:
    _Order.of(event.thread).clear()


@OBSERVER.on(events.Fence)
def _fence(_: events.Fence) -> None:
    order = _Order.of(this_thread())
    order.fenced_at = _publish(_tick())
    order.acquired = order.acquired.max(order.observed)


@OBSERVER.on(events.BarrierReached)
def _reach_barrier(event: events.BarrierReached) -> None:
    handover = _Handover.of(event.barrier)
    handover.acquired = handover.acquired.max(_Order.of(this_thread()).acquired)
    _publish(_Clock.of(the_launch()).time + 1)


@OBSERVER.on(events.BarrierCompleted)
def _complete_barrier(event: events.BarrierCompleted) -> None:
    _Handover.of(event.barrier).completed_at = _tick()


@OBSERVER.on(events.BarrierPassed)
def _pass_barrier(event: events.BarrierPassed) -> None:
    order, handover = _Order.of(this_thread()), _Handover.of(event.barrier)
    order.block_synced = order.block_synced.max(handover.completed_at)
    order.acquired = order.acquired.max(handover.acquired)
    if event.is_cluster:
        order.cluster_synced = handover.completed_at


@OBSERVER.on(events.SubgroupBarrierReached)
def _reach_subgroup_barrier(_: events.SubgroupBarrierReached) -> None:
    _Order.of(this_thread()).waiting_since = _publish(_tick())


@OBSERVER.on(events.LanesMet)
def _pass_subgroup_barrier(event: events.LanesMet) -> None:
    threads, time, acquired = event.subgroup.threads, Variable(I32(0)), Variable(I32(0))
    with when(_Order.of(threads[event.lanes.lowest_bit()]).waiting_since != 0):
        for order in (_Order.of(threads[lane]) for lane in set_bits(event.lanes)):
            time.value = time.value.max(order.waiting_since)
            acquired.value = acquired.value.max(order.acquired)
        for order in (_Order.of(threads[lane]) for lane in set_bits(event.lanes)):
            order.subgroup_synced, order.acquired = time.value, acquired.value
            order.waiting_since = 0
