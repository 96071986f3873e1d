"""
Keeps track of which accesses happen before which, by logical time.

Barriers and mbarriers are followed exactly: by one time for a whole cluster, block or subgroup, and
by `clocks` once only some threads take part. Atomics reach across the grid and must stay cheap, so
`Acquired` only sums them up. That can hide a race, but it never makes one up.
"""

from xgpu.simulator.core import events
from xgpu.simulator.core.events import Mode, ProxyOrder
from xgpu.simulator.core.memory import new
from xgpu.simulator.core.observing import Observer, State
from xgpu.simulator.core.reporting import Problem, fail
from xgpu.simulator.core.state import (
    Barrier,
    Cluster,
    Launch,
    Signal,
    Subgroup,
    Thread,
    the_launch,
    this_thread,
)
from xgpu.simulator.emit.control import Variable, leave, set_bits, when
from xgpu.simulator.emit.functions import Bool, Int32, Int64, native
from xgpu.simulator.emit.records import Field, Inline, Link, Record
from xgpu.simulator.emit.values import BOOL, I32, I64, NULL, Int, select

from . import clocks
from .clocks import Clock, Pool

OBSERVER = Observer()
NEVER = 1 << 31
"""No time is as late as this."""
_MAX_THREADS = 1 << 32


class Acquired(Record):
    """
    What has come by way of atomics. Each location has one of 32 channels, and an access from before
    `time` is known if its thread has released it to one of the channels here.
    """

    time = Field(I32)
    near = Field(I32)
    """The channels that count within a cluster."""
    far = Field(I32)
    """The channels that count across the grid, as their scope was that wide."""

    def add(self, other: "Acquired", far: Int | None = None) -> None:
        self.time = self.time.max(other.time)
        self.near |= other.near
        self.far |= other.far if far is None else far


class _Published(Acquired):
    """For a thread or a cluster: the channels that it has released to, and until when it could."""


class _ClusterRecord(Record):
    published = Inline(_Published)
    """The releases by threads that may have known of others."""
    proxy_fenced_at = Field(I32)


@OBSERVER.extends(Launch)
class _Time(State):
    now = Field(I32)
    threads = Link(lambda: _Published)
    clusters = Link(lambda: _ClusterRecord)


@OBSERVER.extends(Barrier)
@OBSERVER.extends(Signal)
class _Handover(State):
    """What the threads that have arrived somewhere know, for those that wait there."""

    completed_at = Field(I32)
    """When a whole block or cluster last met here."""
    is_partial = Field(BOOL)
    """Whether not every thread releases at this meeting."""
    acquired = Inline(Acquired)
    gathered = Link(lambda: Clock)
    last_gathered = Field(I64)
    completed = Link(lambda: Clock)
    before = Field(I64)
    after = Link(lambda: Clock)
    """The clock of the last thread to pass, whose earlier one had the serial `before`."""


@OBSERVER.extends(Cluster)
class _Shared(State):
    pool = Inline(Pool)
    record = Link(lambda: _ClusterRecord)
    lanes = Inline(_Handover)
    proxies = Inline(_Handover, len(ProxyOrder))
    """What was known at any fence of each kind."""


@OBSERVER.extends(Thread)
class _Known(State):
    # All accesses of its cluster, block and subgroup from before these times.
    cluster_synced = Field(I32)
    block_synced = Field(I32)
    subgroup_synced = Field(I32)
    clock = Link(lambda: Clock)
    acquired = Inline(Acquired)

    fenced_at = Field(I32)
    has_fenced_far = Field(BOOL)
    is_relaxed = Field(BOOL)
    # Its next fence acquires these.
    observed = Inline(Acquired)
    observed_nearby = Field(I32)
    """The far channels that threads of its own cluster have passed on."""
    observed_signal = Link(lambda: _Handover)
    waiting_since = Field(I32)
    """When it came to the subgroup barrier that it is at, or else 0."""


def now() -> Int:
    return _Time.of(the_launch()).now


@native()
def tick() -> Int32:
    """A time that is later than that of every access so far."""
    time = _Time.of(the_launch())
    time.now += 1
    with when(time.now == NEVER - 1):
        fail(Problem("too many barriers and atomics to check in one launch"), I32(0))
    return time.now


def _published(thread: Int) -> _Published:
    return _Time.of(the_launch()).threads[thread]


def _publish(time: Int) -> Int:
    """Lets others acquire what the running thread did before `time`."""
    _published(this_thread().number).time = time
    return time


def _shared() -> _Shared:
    return _Shared.of(this_thread().block.cluster)


def _cluster_threads() -> Int:
    launch = the_launch()
    return launch.cluster_blocks * launch.block_threads


def _in_cluster(thread: Int) -> Int:
    """A thread's index in the running cluster, which is too large if it is in another."""
    return thread - this_thread().block.cluster.blocks.first_thread.to(I32)


def is_nearby(thread: Int) -> Int:
    return _in_cluster(thread) < _cluster_threads()


def _cluster_of(thread: Int) -> _ClusterRecord:
    return _Time.of(the_launch()).clusters[thread // _cluster_threads()]


def _subgroup_slot(rank: Int, index: Int) -> Int:
    launch = the_launch()
    in_block = index // launch.subgroup_size
    return rank * launch.block_subgroups + in_block + clocks.FIRST_SUBGROUP_SLOT


@native()
def _covers(clock: Clock, acquired: Acquired, time: Int32, thread: Int32, agent: Int32) -> Bool:
    """Whether `clock` or `acquired` knows of what `thread`, or else its `agent`, did at `time`."""
    launch, is_near = the_launch(), is_nearby(thread)
    with when(is_near & ~clock.is_null()):
        own = _in_cluster(thread)
        rank, index = own // launch.block_threads, own % launch.block_threads
        with when(agent != 0), when(clock.knows(agent + clocks.FIRST_AGENT_SLOT, time)):
            leave(BOOL(1))
        slots = own + clocks.first_thread_slot(), _subgroup_slot(rank, index)
        for slot in (*slots, rank + clocks.FIRST_BLOCK_SLOT, clocks.CLUSTER_SLOT):
            with when((agent == 0) & clock.knows(slot, time)):
                leave(BOOL(1))
    with when(time >= acquired.time):
        leave(BOOL(0))
    alone, together = _published(thread), _cluster_of(thread).published
    near, far = (alone.near | together.near) & acquired.near, (alone.far | together.far)
    is_reached = select(is_near, near, far & acquired.far) != 0
    return is_reached & ((agent != 0) | (time < alone.time))


@native()
def is_known(time: Int32, other: Int32, agent: Int32) -> Bool:
    """Whether what thread `other` did at `time` happens before what the running thread does now."""
    launch, thread = the_launch(), this_thread()
    known, index = _Known.of(thread), other - thread.block.first_thread.to(I32)
    with when(time >= NEVER):
        leave(BOOL(0))
    with when((agent == 0) & (index < launch.block_threads)):
        is_lane = index - (thread.index - thread.lane) < launch.subgroup_size
        synced = select(is_lane, known.subgroup_synced, 0).max(known.block_synced)
        with when((index == thread.index) | (time < synced)):
            leave(BOOL(1))
    with when((agent == 0) & (time < known.cluster_synced)), when(is_nearby(other)):
        leave(BOOL(1))
    with when(known.clock.is_null() & (time >= known.acquired.time)):
        leave(BOOL(0))
    return _covers(known.clock, known.acquired, time, other, agent)


def is_fenced(order: ProxyOrder, time: Int, thread: Int) -> Int:
    """Whether a proxy fence has come after what `thread` did at `time`."""
    fences = _shared().proxies[order]
    by_us = _covers(fences.gathered, fences.acquired, time, thread, I32(0))
    if order in (ProxyOrder.SHARED, ProxyOrder.MAP_ACQUIRE):
        return by_us
    return by_us | ~is_nearby(thread) & (time < _cluster_of(thread).proxy_fenced_at)


def acquire_from(released: Acquired, mode: Int, writer: Int) -> None:
    """An atomic access reads a location that has `released`."""
    known = _Known.of(this_thread())
    known.observed.add(released)
    known.observed_nearby |= select(is_nearby(writer), released.far, 0)
    with when(mode.has(Mode.ACQUIRE)):
        known.acquired.add(released)


def release_to(released: Acquired, mode: Int, channel: Int, time: Int) -> None:
    """An atomic access writes. It releases at `time`, or if it is relaxed, at the last fence."""
    known, is_release = _Known.of(this_thread()), mode.has(Mode.RELEASE)
    with when(is_release | (known.fenced_at != 0)):
        is_far = ~mode.has(Mode.LOCAL) & (is_release | known.has_fenced_far)
        near = I32(1) << channel % 32
        released.add(known.acquired)
        released.time = released.time.max(select(is_release, time, known.fenced_at))
        synced = known.block_synced | known.subgroup_synced | known.acquired.time
        own, is_alone = _published(this_thread().number), (synced == 0) & known.clock.is_null()
        own.time = select(is_release, time, own.time)
        for each in (released, own, select(is_alone, own, _shared().record.published)):
            each.near |= near
            each.far |= select(is_far, near, 0)


def _gathered(handover: _Handover) -> Clock:
    with when(handover.gathered.is_null()):
        handover.gathered = clocks.copied(_shared().pool, Clock.at(NULL))
    return handover.gathered


@native()
def _pass_on(handover: _Handover, thread: Thread) -> None:
    """Adds what a thread has learnt from others, apart from whole blocks and subgroups."""
    known = _Known.of(thread)
    handover.acquired.add(known.acquired)
    with when(~known.clock.is_null()), when(known.clock.serial != handover.last_gathered):
        handover.last_gathered = known.clock.serial
        clocks.merge(_gathered(handover), known.clock)


@native()
def _release(handover: _Handover, thread: Thread, time: Int32) -> None:
    """Adds all that a thread knows, and what it did itself before `time`."""
    _pass_on(handover, thread)
    known, clock, rank = _Known.of(thread), _gathered(handover), thread.block.rank
    clock.learn(clocks.CLUSTER_SLOT, known.cluster_synced)
    clock.learn(rank + clocks.FIRST_BLOCK_SLOT, known.block_synced)
    clock.learn(_subgroup_slot(rank, thread.index), known.subgroup_synced)
    clock.learn(_in_cluster(thread.number.to(I32)) + clocks.first_thread_slot(), time)


@native()
def _complete(handover: _Handover) -> None:
    pool = _shared().pool
    with when(~handover.gathered.is_null()):
        clocks.let_go(pool, handover.completed)
        clocks.let_go(pool, handover.after)
        handover.completed, handover.after = clocks.copied(pool, handover.gathered), NULL


@native()
def _acquire(handover: _Handover, thread: Thread) -> None:
    known = _Known.of(thread)
    known.acquired.add(handover.acquired)
    with when(handover.completed.is_null()):
        leave()
    pool, old, serial = _shared().pool, known.clock, Variable(I64(0))
    with when(~old.is_null()):
        serial.value = old.serial
        with when(old.address() == handover.after.address()):
            leave()
    with when(handover.after.is_null() | (handover.before != serial.value)):
        clocks.let_go(pool, handover.after)
        handover.before, handover.after = serial.value, clocks.copied(pool, handover.completed)
        clocks.merge(handover.after, old)
    known.clock = handover.after
    known.clock.users += 1
    clocks.let_go(pool, old)


@OBSERVER.on(events.LaunchStarted)
def _start_launch(event: events.LaunchStarted) -> None:
    launch, threads = event.launch, _cluster_threads().to(I64)
    clusters = launch.grid[0].to(I64) * launch.grid[1].to(I64) * launch.grid[2].to(I64)
    clusters //= launch.cluster_blocks.to(I64)
    with when(clusters > I64(_MAX_THREADS - 1) // threads):
        fail(Problem(f"cannot launch: a check follows fewer than {_MAX_THREADS} threads"), I32(0))
    time = _Time.of(launch)
    time.threads, time.clusters = new(_Published, clusters * threads), new(_ClusterRecord, clusters)


@OBSERVER.on(events.BlockStarted)
def _start_cluster(event: events.BlockStarted) -> None:
    shared = _Shared.of(event.block.cluster)
    with when(event.block.rank == 0):
        clocks.reclaim_all(shared.pool)
        shared.proxies.clear(len(ProxyOrder))
        shared.record = _cluster_of(event.block.first_thread.to(I32))


@OBSERVER.on(events.ThreadStarted)
def _start_thread(event: events.ThreadStarted) -> None:
    _Known.of(event.thread).clear()


@native()
def _fence(is_local: Bool) -> None:
    thread = this_thread()
    known = _Known.of(thread)
    known.fenced_at = _publish(tick())
    known.has_fenced_far |= ~is_local
    known.acquired.add(known.observed, select(is_local, known.observed_nearby, known.observed.far))
    with when(~known.observed_signal.is_null()):
        _acquire(known.observed_signal, thread)
        known.observed_signal = NULL


@OBSERVER.on(events.Fence)
def _pass_fence(event: events.Fence) -> None:
    _fence(BOOL(event.is_local))


@OBSERVER.on(events.ProxyFence)
def _pass_proxy_fence(event: events.ProxyFence) -> None:
    shared, time = _shared(), tick()
    _release(shared.proxies[event.order], this_thread(), time)
    if event.order in (ProxyOrder.GLOBAL, ProxyOrder.MAP_RELEASE):
        shared.record.proxy_fenced_at = time


@OBSERVER.on(events.RelaxedArrival)
def _relax(event: events.RelaxedArrival) -> None:
    _Handover.of(event.barrier).is_partial = _Known.of(this_thread()).is_relaxed = BOOL(1)


def _release_or_relax(handover: _Handover, is_relaxed: Int) -> None:
    """A relaxed arrival releases only what came before the thread's last fence."""
    thread = this_thread()
    time = select(is_relaxed, _Known.of(thread).fenced_at, _publish(tick()))
    with when(time != 0):
        _release(handover, thread, time)


@OBSERVER.on(events.BarrierReached)
def _reach_barrier(event: events.BarrierReached) -> None:
    handover, known = _Handover.of(event.barrier), _Known.of(this_thread())
    handover.is_partial |= event.barrier.expected != 0
    is_whole = ~event.is_cluster & (event.barrier.expected == 0)
    with when(is_whole):
        _publish(now() + 1)
        with when((known.acquired.time != 0) | ~known.clock.is_null()):
            _pass_on(handover, this_thread())
    with when(~is_whole):
        _release_or_relax(handover, known.is_relaxed)
        known.is_relaxed = BOOL(0)


@OBSERVER.on(events.BarrierCompleted)
def _complete_barrier(event: events.BarrierCompleted) -> None:
    handover = _Handover.of(event.barrier)
    with when(~handover.is_partial):
        handover.completed_at = tick()
    handover.is_partial = BOOL(0)
    _complete(handover)


@OBSERVER.on(events.BarrierPassed)
def _pass_barrier(event: events.BarrierPassed) -> None:
    known, handover = _Known.of(this_thread()), _Handover.of(event.barrier)
    known.block_synced = known.block_synced.max(handover.completed_at)
    if event.is_cluster:
        known.cluster_synced = handover.completed_at
    with when((handover.acquired.time != 0) | ~handover.completed.is_null()):
        _acquire(handover, this_thread())


@OBSERVER.on(events.SignalReached)
def _reach_signal(event: events.SignalReached) -> None:
    _release_or_relax(_Handover.of(event.signal), event.is_relaxed)


@OBSERVER.on(events.AgentFinished)
def _finish_agent(event: events.AgentFinished) -> None:
    slot = event.signal.agent + clocks.FIRST_AGENT_SLOT
    _gathered(_Handover.of(event.signal)).learn(slot, tick())


@OBSERVER.on(events.SignalRaised)
def _raise_signal(event: events.SignalRaised) -> None:
    _complete(_Handover.of(event.signal))


@OBSERVER.on(events.SignalSeen)
def _see_signal(event: events.SignalSeen) -> None:
    thread, handover = this_thread(), _Handover.of(event.signal)
    with when(event.is_relaxed):
        _Known.of(thread).observed_signal = handover
    with when(~event.is_relaxed):
        _acquire(handover, thread)


@OBSERVER.on(events.SubgroupBarrierReached)
def _reach_subgroup_barrier(_: events.SubgroupBarrierReached) -> None:
    _Known.of(this_thread()).waiting_since = _publish(tick())


@native()
def _order_lanes(subgroup: Subgroup, lanes: Int64) -> None:
    shared, threads, is_whole = _shared(), subgroup.threads, lanes == subgroup.alive
    handover, first = shared.lanes, _Known.of(threads[lanes.lowest_bit()]).clock.address()
    are_alike, time = Variable(is_whole), now()
    for known in (_Known.of(threads[lane]) for lane in set_bits(lanes)):
        are_alike.value &= known.clock.address() == first
        handover.acquired.add(known.acquired)
    with when(~are_alike.value):
        for lane in set_bits(lanes):
            _release(handover, threads[lane], time)
        _complete(handover)
    for thread in (threads[lane] for lane in set_bits(lanes)):
        known = _Known.of(thread)
        _acquire(handover, thread)
        known.subgroup_synced, known.waiting_since = (
            select(is_whole, time, known.subgroup_synced),
            0,
        )
    for clock in (handover.gathered, handover.completed, handover.after):
        clocks.let_go(shared.pool, clock)
    handover.clear()


@OBSERVER.on(events.LanesMet)
def _pass_subgroup_barrier(event: events.LanesMet) -> None:
    with when(_Known.of(event.subgroup.threads[event.lanes.lowest_bit()]).waiting_since != 0):
        _order_lanes(event.subgroup, event.lanes)
