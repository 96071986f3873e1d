"""
Finds data races, and the waits and proxy fences that asynchronous accesses lack.

A shadow cell holds the last write and read of a location, and an earlier one of each that they
are not ordered after. `order` says what is ordered.
"""

from typing import NamedTuple

from xgpu.simulator.core import events
from xgpu.simulator.core.events import PARAMETER_SHIFT, Mode, Proxy, ProxyOrder, Wait
from xgpu.simulator.core.memory import Shadow
from xgpu.simulator.core.observing import Observer, State, notify
from xgpu.simulator.core.reporting import Problem, fail_with, warn_with
from xgpu.simulator.core.state import Block, Launch, Region, Space, the_launch, this_thread
from xgpu.simulator.emit.control import Variable, counting, leave, when
from xgpu.simulator.emit.functions import Bool, Int32, Int64, native
from xgpu.simulator.emit.records import Field, Inline, Record
from xgpu.simulator.emit.values import BOOL, I8, I32, I64, NULL, PTR, Int, select

from . import hazards, order
from .hazards import EARLIER_ACCESS

OBSERVER = Observer()
_NEEDS_NO_FENCE = Mode.ASYNCHRONOUS | Mode.MBARRIER
"""Triton's kernels feed `wgmma` from `cp.async` with no proxy fence."""
_AGENT_SHIFT = PARAMETER_SHIFT + max(Wait).bit_length()


class PastAccess(Record):
    time = Field(I32)
    """The logical time of the access, or 0 if there was none. In flight, it is `_in_flight()`."""
    thread = Field(I32)
    site = Field(I32)
    mode = Field(I32)
    """In place of a parameter, an asynchronous access has its `Wait`, and above that its agent."""

    @property
    def wait(self) -> Int:
        bits = (self.mode & (1 << _AGENT_SHIFT) - 1) >> PARAMETER_SHIFT
        return select(self.mode.has(Mode.ASYNCHRONOUS), bits, Wait.NONE)

    @property
    def agent(self) -> Int:
        return select(self.mode.has(Mode.ASYNCHRONOUS), self.mode >> _AGENT_SHIFT, 0)


class Conflict(NamedTuple):
    """An event: an access meets an earlier one, in order or not, and one of the two writes."""

    site: Int
    mode: Int
    earlier: PastAccess


class _Cell(Record):
    writes = Inline(PastAccess, 2)
    reads = Inline(PastAccess, 2)
    released = Inline(order.Acquired)
    """What a thread acquires by reading the last write."""


@OBSERVER.extends(Region)
class _History(Shadow): ...


@OBSERVER.extends(Launch)
class _Current(State):
    """The `Access` that is being checked."""

    memory = Field(PTR)
    data = Field(PTR)
    size = Field(I64)
    channel = Field(I32)


@OBSERVER.extends(Block)
class _Lifetime(State):
    started_at = Field(I32)


def _in_flight() -> Int:
    return the_launch().operation.number | order.NEVER


def _is_ordered(access: PastAccess) -> Int:
    """Whether `access` happens before what the running thread does now."""
    return order.is_known(access.time, access.thread, access.agent)


def _race_in(space: str) -> Problem:
    return Problem(
        f"data race in {space} memory, at {{:{space}}}: "
        "{access} is not ordered after the {other_access}",
        EARLIER_ACCESS,
        "put a barrier between them, make both atomic, or let only one thread write",
    )


_NARROW_SCOPE = Problem(
    "data race in global memory, at {:global}: the scopes of {access} and of the {other_access} "
    "do not both include the other thread",
    EARLIER_ACCESS,
    "give both the scope of the whole device",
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
    current, granule = _Current.of(the_launch()), I64(1) << the_launch().granule_shift
    with when(current.data.is_null()):
        leave(BOOL(0))
    for offset in (cell * granule + index for index in counting(granule)):
        with when(offset < current.size):
            byte = (current.data + select(mode.has(Mode.FILL), I64(0), offset)).load(I8)
            with when(byte != (current.memory + offset).load(I8)):
                leave(BOOL(0))
    return BOOL(1)


@native()
def _report(
    earlier: PastAccess, site: Int32, mode: Int32, is_global: Bool, address: Int64, cell: Int64
) -> None:
    are_stores = ~(mode | earlier.mode).has(Mode.READ | Mode.ATOMIC | Mode.ASYNCHRONOUS)
    for space, is_there in (("global", is_global), ("workgroup", ~is_global)):
        with when(is_there & are_stores), when(_changes_nothing(mode, cell)):
            warn_with(_repeat_in(space), site, earlier.site, earlier.thread, address)
            leave()
    # Once a thread has waited for its own copy, only a barrier can be missing.
    is_unawaited = (earlier.time >= order.NEVER) | (earlier.agent != 0)
    lacking, launch = select(is_unawaited, earlier.wait, Wait.NONE), the_launch()
    # A race explains a finding that was held back: a read came before anything was written.
    was_early = ~launch.finding.problem.is_null() & (launch.finding.site == earlier.site)
    lacking = select(was_early & mode.has(Mode.ASYNCHRONOUS), launch.operation.wait, lacking)
    launch.finding.problem = NULL
    are_atomic = (mode & earlier.mode).has(Mode.ATOMIC)
    for space, is_there in (("global", is_global), ("workgroup", ~is_global)):
        for wait, problem in hazards.missing_waits(space):
            with when(is_there & (lacking == wait)):
                fail_with(problem, site, earlier.site, earlier.thread, address)
        with when(is_there & ~are_atomic):
            fail_with(_race_in(space), site, earlier.site, earlier.thread, address)
    fail_with(_NARROW_SCOPE, site, earlier.site, earlier.thread, address)


@native()
def _is_race(earlier: PastAccess, site: Int32, mode: Int32) -> Bool:
    with when(~earlier.mode.has(Mode.ASYNCHRONOUS)):
        notify(Conflict(site, mode, earlier))
    with when((mode & earlier.mode).has(Mode.ATOMIC)):
        with when(~(mode | earlier.mode).has(Mode.LOCAL)):
            leave(BOOL(0))
        with when(order.is_nearby(earlier.thread)):
            leave(BOOL(0))
    return ~_is_ordered(earlier)


@native()
def _require_fence(write: PastAccess, site: Int32, is_global: Bool, address: Int64) -> None:
    """An access through another proxy meets an ordinary write, which it is ordered after."""
    proxy = the_launch().operation.proxy
    for needed, applies in (
        (ProxyOrder.SHARED, (proxy == Proxy.ASYNC) & ~is_global),
        (ProxyOrder.GLOBAL, (proxy == Proxy.ASYNC) & is_global),
        (ProxyOrder.MAP_RELEASE, (proxy == Proxy.TENSOR_MAP) & is_global),
        (ProxyOrder.MAP_ACQUIRE, (proxy == Proxy.TENSOR_MAP) & is_global),
    ):
        with when(applies), when(~order.is_fenced(needed, write.time, write.thread)):
            fail_with(hazards.missing_fence(needed), site, write.site, write.thread, address)


def _remember(pair: PastAccess, time: Int, site: Int, mode: Int, since: Int) -> None:
    """Records an access, and keeps the oldest unordered one, which races with the most."""
    last, older, number = pair[0], pair[1], this_thread().number.to(I32)
    with when((last.time >= since) & ((last.thread != number) | (last.mode != mode))):
        is_spare = Variable(older.time < since)
        with when(~is_spare.value):
            is_spare.value = _is_ordered(older)
        with when(is_spare.value):
            older.copy(last)
    last.time, last.thread, last.site, last.mode = time, number, site, mode


@native()
def _synchronise(cell: _Cell, mode: Int32, since: Int32) -> None:
    """Passes on what was released, at an atomic access. A relaxed one needs fences for that."""
    continues = mode.has(Mode.READ) & (cell.writes.time >= since)
    with when(continues & cell.writes.mode.has(Mode.ATOMIC)):
        order.acquire_from(cell.released, mode, cell.writes.thread)
    with when(mode.has(Mode.WRITE)):
        with when(~continues | ~cell.writes.mode.has(Mode.ATOMIC)):
            cell.released.clear()
        # The time after this access, which `_visit` is about to make the current one.
        order.release_to(cell.released, mode, _Current.of(the_launch()).channel, order.now() + 1)


def _since(is_global: Int) -> Int:
    """Workgroup memory is used again and again, and its shadow is never cleared."""
    return select(is_global, I32(1), _Lifetime.of(this_thread().block).started_at)


def _compare(cell: _Cell, index: Int, site: Int, mode: Int, is_global: Int, address: Int) -> None:
    since = _since(is_global)
    for pair, conflicts in ((cell.writes, BOOL(1)), (cell.reads, mode.has(Mode.WRITE))):
        for earlier in (pair[0], pair[1]):
            with when(conflicts & (earlier.time >= since)), when(_is_race(earlier, site, mode)):
                _report(earlier, site, mode, is_global, address, index)


@native()
def _visit(
    cells: _Cell, count: Int64, site: Int32, mode: Int32, is_global: Bool, address: Int64
) -> None:
    launch, since = the_launch(), _since(is_global)
    is_issued, operation = mode.has(Mode.ASYNCHRONOUS), launch.operation
    time = select(is_issued, _in_flight(), order.now())
    kept = mode & (1 << PARAMETER_SHIFT) - 1 | operation.wait << PARAMETER_SHIFT
    kept = select(is_issued, kept, mode)
    for index in counting(count):
        cell = cells[index]
        _compare(cell, index, site, mode, is_global, address)
        with when(is_issued):
            is_ordinary = (cell.writes.time >= since) & ~cell.writes.mode.has(_NEEDS_NO_FENCE)
            with when(is_ordinary & ~(mode & cell.writes.mode).has(Mode.ATOMIC)):
                _require_fence(cell.writes, site, is_global, address)
        # An atomic access is not excused by what it acquires itself: it could have come earlier.
        with when(mode.has(Mode.ATOMIC) & ~is_issued):
            _synchronise(cell, mode, since)
        with when(~is_issued | (operation.wait != Wait.NONE)):
            pair = select(mode.has(Mode.WRITE), cell.writes, cell.reads)
            _remember(pair, time, site, kept, since)
    with when(mode.has(Mode.RELEASE)):
        order.tick()


@native()
def _complete(cells: _Cell, count: Int64) -> None:
    """Dates the accesses that `Launch.operation` has had in flight."""
    time, agent = _in_flight(), the_launch().operation.agent
    for cell in (cells[index] for index in counting(count)):
        for access in (cell.writes[0], cell.writes[1], cell.reads[0], cell.reads[1]):
            with when(access.time == time):
                access.time = order.now()
                access.mode |= agent << _AGENT_SHIFT


@OBSERVER.on(events.Access)
def _check(access: events.Access) -> None:
    if access.space is Space.PRIVATE:
        return
    with when(access.mode.has(Mode.READ | Mode.WRITE | Mode.COMPLETES)):
        cells, count = _History.under(access, _Cell)
        with when(access.mode.has(Mode.COMPLETES)):
            _complete(cells, count)
        with when(~access.mode.has(Mode.COMPLETES)):
            current, region = _Current.of(the_launch()), access.allocation
            current.memory, current.data, current.size = access.memory, access.data, access.size
            word = (access.address - region.start >> 2) + region.number * 11
            current.channel = (word ^ word >> 5).to(I32)
            is_global = BOOL(access.space is Space.GLOBAL)
            _visit(cells, count, access.site, access.mode, is_global, access.address)


@OBSERVER.on(events.BlockStarted)
def _start_block(event: events.BlockStarted) -> None:
    _Lifetime.of(event.block).started_at = order.tick()
