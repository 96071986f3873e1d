"""
Each thread's log of steps, and the replay that joins the lanes of a subgroup.

Of the steps that the lanes have next, the earliest in the kernel goes, with all lanes that have it.
That is the scheduler's rule for reconvergence, without a switch of threads at each step.
"""

from enum import IntEnum

from xgpu.simulator.core.coroutines import suspend
from xgpu.simulator.core.events import LaunchStarted, ThreadEnded, ThreadStarted
from xgpu.simulator.core.memory import new, size_of
from xgpu.simulator.core.observing import Observer, State
from xgpu.simulator.core.reporting import count
from xgpu.simulator.core.state import (
    Launch,
    Space,
    Subgroup,
    Thread,
    bit_of,
    the_launch,
    this_thread,
)
from xgpu.simulator.emit.control import Loop, Variable, counting, leave, set_bits, when
from xgpu.simulator.emit.functions import Int64, native
from xgpu.simulator.emit.records import Field, Link, Record
from xgpu.simulator.emit.values import I32, I64, Int, Ptr, scratch, select
from xgpu.targets.requests import WIDEST_VECTOR

from .requests import MAX_LANES, Part, count_global, count_shared, packed, unpacked

OBSERVER = Observer()

# A step's order has these fields, from the top. Lanes that are deeper in calls go first.
_DEPTH_SHIFT, _RANK_SHIFT, _SITE_SHIFT = 44, 24, 2
_NOT_LOGGED, _ENDED = 0, -1
_FIRST_ENTRIES = 16
_ENTRIES_IN_A_TURN = 128


class _Kind(IntEnum):
    CONTROL = 0
    GLOBAL = 1
    SHARED = 2


def order_of(rank: int, site: int) -> Int:
    """The order of a step. `rank` is its block's in the function, and sites go up in a block."""
    return I64(-2 << _DEPTH_SHIFT | rank << _RANK_SHIFT | site << _SITE_SHIFT)


class _Entry(Record):
    order = Field(I64)
    value = Field(I64)
    """The lane's part of a request, or the successor that it takes."""


@OBSERVER.extends(Thread)
class _Log(State):
    start = Link(lambda: _Entry)
    unread = Link(lambda: _Entry)
    end = Link(lambda: _Entry)
    limit = Link(lambda: _Entry)
    depth = Field(I64)

    @property
    def unread_bytes(self) -> Int:
        return self.end - self.unread


@OBSERVER.extends(Subgroup)
class _Lanes(State):
    count = Field(I32)


class _Cursor(Record):
    """A lane's place in its log, during a replay."""

    entry = Link(lambda: _Entry)


@native()
def _replay(subgroup: Subgroup) -> None:
    """Counts steps until it needs one that a lane has not logged yet."""
    width, threads = _Lanes.of(subgroup).count, subgroup.threads
    cursors = _Cursor.at(scratch(MAX_LANES * _Cursor.SIZE))
    for lane in counting(width):
        log, is_alive = _Log.of(threads[lane]), subgroup.alive.bit(lane)
        with when(is_alive & (log.unread_bytes == 0)):
            leave()
        log.end.order = select(is_alive, I64(_NOT_LOGGED), _ENDED)
        cursors[lane].entry = log.unread
    with Loop() as loop:
        order, lanes, next_order = _earliest(cursors, width)
        loop.stop_if((order == _NOT_LOGGED) | (order == _ENDED))
        _run_together(cursors, lanes, order, next_order)
    for lane in counting(width):
        _Log.of(threads[lane]).unread = cursors[lane].entry


def _earliest(cursors: _Cursor, width: Int) -> tuple[Int, Int, Int]:
    """The earliest of the lanes' next steps, the lanes that have it, and the second earliest."""
    first, second, lanes = Variable(I64(_ENDED)), Variable(I64(_ENDED)), Variable(I64(0))
    for lane in counting(width):
        first.value = first.value.min(cursors[lane].entry.order)
    for lane in counting(width):
        has_it = ((order := cursors[lane].entry.order) == first.value).to(I64)
        lanes.value |= has_it << lane.to(I64)
        second.value = second.value.min(order | I64(0) - has_it)
    return first.value, lanes.value, second.value


def _run_together(cursors: _Cursor, lanes: Int, first: Int, waiting: Int) -> None:
    """Counts the steps of `lanes` until they part, or get to the step at which others wait."""
    parts, current = Part.at(scratch(MAX_LANES * Part.SIZE)), Variable(first)
    with Loop() as loop:
        leader = cursors[lanes.lowest_bit()].entry
        value, following = leader.value, leader[1].order
        other_values, other_orders = Variable(I64(0)), Variable(I64(0))
        for lane in set_bits(lanes):
            entry = cursors[lane].entry
            parts[lane].value, cursors[lane].entry = (own := entry.value), entry[1]
            other_values.value |= own ^ value
            other_orders.value |= entry[1].order ^ following
        site = (current.value % (1 << _RANK_SHIFT) >> _SITE_SHIFT).to(I32)
        kind = current.value % (1 << _SITE_SHIFT)
        with when(kind == _Kind.GLOBAL):
            count_global(site, parts, lanes)
        with when(kind == _Kind.SHARED):
            count_shared(site, parts, lanes)
        with when(kind == _Kind.CONTROL):
            count("executions", site)
            count("divergent_branches", site, other_values.value != 0)
        loop.stop_if(
            (other_orders.value != 0) | (following == _NOT_LOGGED) | (following >= waiting)
        )
        current.value = following


def _allocate(log: _Log, entries: Int) -> None:
    """One more entry than `entries` is for the mark that a replay puts at the end."""
    log.start = new(_Entry, entries + 1)
    log.limit = log.start[entries]


@native()
def _make_room() -> None:
    """Replays what it can, and leaves the running thread room for at least one entry."""
    log = _Log.of(thread := this_thread())
    with when(log.unread_bytes != 0):
        _replay(thread.subgroup)
    # Moving no more than has been read keeps the time linear.
    with when((kept := log.unread_bytes) > log.unread - log.start):
        with when(log.limit - log.end != 0):
            leave()
        _allocate(log, (log.limit - log.start) // _Entry.SIZE * 2)
    log.start.copy_from(log.unread, kept)
    log.unread, log.end = log.start, log.start + kept


def log_step(order: Int, value: Int) -> None:
    """Emitted in line, as a call would cost a tight loop more than its own work does."""
    log = _Log.of(this_thread())
    with when(log.limit - log.end == 0):
        _make_room()
    entry = log.end
    entry.order, entry.value, log.end = order - log.depth, value, entry[1]


def _with_kind(order: Int, pointer: Ptr) -> Int:
    """`order` for the memory at `pointer`. Returns from the native function if none counts."""
    launch = the_launch()
    is_private = pointer - this_thread().stack < size_of(Space.PRIVATE)
    # AMD's dispatch packet and hidden arguments lie in the launch's record.
    with when(is_private | (pointer - launch < Launch.SIZE)):
        leave()
    is_shared = pointer - launch.workgroup < size_of(Space.WORKGROUP)
    return order | select(is_shared, I64(_Kind.SHARED), _Kind.GLOBAL)


@native()
def log_access(order: Int64, pointer: Ptr, size: Int64) -> None:
    log_step(_with_kind(order, pointer), packed(pointer.address(), size))


@native()
def log_piece(order: Int64, pointer: Ptr, size: Int64) -> None:
    """Like `log_access`, but joins the step's previous piece if that ends where this starts."""
    order, log = _with_kind(order, pointer), _Log.of(this_thread())
    with when(log.unread_bytes != 0):
        last = log.end[-1]
        address, known = unpacked(last.value)
        follows = (last.order == order - log.depth) & (address + known == pointer.address())
        with when(follows & (known + size <= WIDEST_VECTOR)):
            last.value = packed(address, known + size)
            leave()
    log_step(order, packed(pointer.address(), size))


def change_depth(calls: int) -> None:
    _Log.of(this_thread()).depth += calls << _DEPTH_SHIFT


def take_turns() -> None:
    """Lets the other lanes catch up once the log is long, which bounds it in a long loop."""
    thread = this_thread()
    with when(_Log.of(thread).unread_bytes >= _ENTRIES_IN_A_TURN * _Entry.SIZE):
        thread.subgroup.ready |= bit_of(thread.lane)
        suspend()
        _make_room()


@OBSERVER.on(LaunchStarted)
def _export(_: LaunchStarted) -> None:
    """Puts the log's functions in the core, so that no image compiles them again."""
    for function in (_replay, _make_room, log_access, log_piece):
        function.export()


@OBSERVER.on(ThreadStarted)
def _start(event: ThreadStarted) -> None:
    log = _Log.of(event.thread)
    with when(log.start.is_null()):
        _allocate(log, I64(_FIRST_ENTRIES))
    log.unread, log.end, log.depth = log.start, log.start, 0
    _Lanes.of(event.thread.subgroup).count = event.thread.lane + 1


@OBSERVER.on(ThreadEnded)
def _finish(event: ThreadEnded) -> None:
    with when(event.thread.subgroup.alive == 0):
        _replay(event.thread.subgroup)
