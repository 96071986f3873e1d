"""
Runs a launch: one cluster at a time, and in it one subgroup at a time, each lane until it waits.

More clusters become resident only while the others spin on memory that nobody changes.
"""

from xgpu.simulator.emit.control import Loop, Variable, counting, leave, set_bits, when
from xgpu.simulator.emit.functions import Bool, Int64, native
from xgpu.simulator.emit.unit import declare
from xgpu.simulator.emit.values import BOOL, I32, I64, NULL, Int, call, select

from . import events
from .barriers import leave_barrier
from .coroutines import run_thread
from .memory import allocate, extended, free_all, new
from .observing import is_observed, notify
from .reporting import Problem, fail, fail_with, stop_if_found
from .state import (
    BARRIERS,
    MAILBOX_BYTES,
    RUN,
    WORKGROUP_ALIGNMENT,
    Barrier,
    Block,
    Cluster,
    Launch,
    Subgroup,
    Thread,
    bit_of,
    the_launch,
    this_thread,
)

NAMES_ITS_LANES = 1 << 63
"""The bit of `Thread.meeting` that marks NVIDIA's `sync` ops, which name their lanes."""

_IDLE_ROUNDS = 8
"""After this many rounds in which nothing changed, nothing ever will."""
_GARBAGE = 0xFF
"""Fresh workgroup memory reads as NaN, so that code which counts on zeros shows it."""
_ENDLESS_WAIT = Problem("deadlock: {thread} spins on memory that no running thread will change")
_DEADLOCK = "deadlock: {thread} waits at {site} for threads that cannot come"


def _split(index: Int, sizes: list[Int]) -> list[Int]:
    x, y, _ = sizes
    return [index % x, index // x % y, index // x // y]


@native()
def _new_cluster() -> Cluster:
    launch = the_launch()
    blocks, width = launch.cluster_blocks, launch.subgroup_size
    threads = blocks * launch.block_threads
    cluster = new(Cluster, I32(1))
    cluster.barrier, cluster.blocks = new(Barrier, I32(1)), new(Block, blocks)
    cluster.subgroups = new(Subgroup, blocks * launch.block_subgroups)
    cluster.threads = new(Thread, threads)
    workgroup_bytes = (blocks * launch.workgroup_stride).to(I64)
    cluster.workgroup = allocate(workgroup_bytes, I64(WORKGROUP_ALIGNMENT))
    cluster.workgroup.fill(_GARBAGE, workgroup_bytes)
    mailboxes = allocate(threads.to(I64) * (2 * MAILBOX_BYTES), I64(64))
    stack_bytes = launch.stack_bytes.to(I64)
    stacks = allocate(threads.to(I64) * stack_bytes, I64(64))
    for rank in counting(blocks):
        block = cluster.blocks[rank]
        block.cluster, block.rank, block.barriers = cluster, rank, new(Barrier, I32(BARRIERS))
        block.workgroup_offset = rank * launch.workgroup_stride
        (cluster.workgroup + block.workgroup_offset).fill(0, launch.zeroed_bytes)
        if is_observed(events.Access):
            block.variables = extended(launch.variables, launch.variable_count)
    for number in counting(threads):
        rank, index = number // launch.block_threads, number % launch.block_threads
        thread, block = cluster.threads[number], cluster.blocks[rank]
        thread.block, thread.index, thread.lane = block, index, index % width
        thread.subgroup = cluster.subgroups[rank * launch.block_subgroups + index // width]
        with when(thread.lane == 0):
            thread.subgroup.threads = thread
        for axis, id in enumerate(_split(index, [launch.block[axis] for axis in range(3)])):
            thread.ids[axis] = id
        thread.outbox = mailboxes + number * (2 * MAILBOX_BYTES)
        thread.published = thread.outbox + MAILBOX_BYTES
        thread.stack = stacks + number.to(I64) * stack_bytes
    return cluster


@native()
def _start(cluster: Cluster, turn: Int64) -> None:
    launch, chosen = the_launch(), Variable(turn)
    with when(~launch.chosen.is_null()):
        chosen.value = (launch.chosen + turn * 8).load(I64)
    number = chosen.value
    blocks, threads = launch.cluster_blocks, launch.block_threads
    shape = [launch.cluster[axis] for axis in range(3)]
    counts = [(launch.grid[axis] // shape[axis]).to(I64) for axis in range(3)]
    corner = [id.to(I32) * size for id, size in zip(_split(number, counts), shape, strict=True)]
    cluster.alive = blocks * threads
    cluster.barrier.clear()
    for rank in counting(blocks):
        block = cluster.blocks[rank]
        for axis, id in enumerate(_split(rank, shape)):
            block.ids[axis] = corner[axis] + id
        block.first_thread = (number * blocks.to(I64) + rank.to(I64)) * threads.to(I64)
        block.alive, block.in_use = threads, 0
        block.barriers.clear(BARRIERS)
        for index in counting(launch.block_subgroups):
            subgroup = cluster.subgroups[rank * launch.block_subgroups + index]
            lanes = (threads - index * launch.subgroup_size).min(launch.subgroup_size)
            subgroup.alive = subgroup.ready = I64(-1) >> (I32(64) - lanes).to(I64)
        notify(events.BlockStarted(block))
    for index in counting(cluster.alive):
        thread = cluster.threads[index]
        thread.call_position = thread.polls = thread.stack_top = 0
        notify(events.ThreadStarted(thread))


def _end(thread: Thread) -> None:
    block = thread.block
    cluster = block.cluster
    thread.subgroup.alive &= ~bit_of(thread.lane)
    block.alive -= 1
    cluster.alive -= 1
    the_launch().progress += 1
    notify(events.ThreadEnded(thread))
    for index in set_bits(block.in_use):
        leave_barrier(block.barriers[index], block.alive)
    leave_barrier(cluster.barrier, cluster.alive)
    with when(cluster.alive == 0), when(~cluster.at_end.is_null()):
        call(cluster.at_end, None, cluster)


@native()
def gather(meeting: Int64) -> None:
    """Marks the running thread as waiting for other lanes."""
    thread = this_thread()
    thread.meeting = meeting
    thread.subgroup.gathered |= bit_of(thread.lane)


@native()
def _wake(subgroup: Subgroup, lanes: Int64) -> None:
    """Ends a meeting. Mailboxes come in pairs, so that a lane can run on before others read."""
    notify(events.LanesMet(subgroup, lanes))
    subgroup.gathered &= ~lanes
    subgroup.ready |= lanes
    for lane in set_bits(lanes):
        thread = subgroup.threads[lane]
        thread.active = lanes
        thread.outbox, thread.published = thread.published, thread.outbox


@native()
def _meet(subgroup: Subgroup) -> None:
    """
    Lets lanes go on that wait for each other, once no lane can run.

    Ops that name their lanes go when those have come. Of the others, the earliest in the kernel
    goes, with whoever is there: the lanes further on could only join it by way of a loop's
    header, where they wait too. That is how a SIMT machine reconverges.
    """
    threads = subgroup.threads
    left = Variable(subgroup.gathered)
    earliest, earliest_lanes = Variable(I32(-1)), Variable(I64(0))
    with Loop() as loop:
        loop.stop_if(left.value == 0)
        leader = threads[left.value.lowest_bit()]
        meeting, group = leader.meeting, Variable(I64(0))
        for lane in set_bits(left.value):
            group.value |= select(threads[lane].meeting == meeting, bit_of(lane), 0)
        left.value &= ~group.value
        named = (meeting & NAMES_ITS_LANES) != 0
        with when(named & ((meeting & 0xFFFFFFFF & subgroup.alive & ~group.value) == 0)):
            _wake(subgroup, group.value)
        with when(~named & (leader.position < earliest.value)):
            earliest.value, earliest_lanes.value = leader.position, group.value
    for lane in set_bits(subgroup.spinning):
        with when(threads[lane].position <= earliest.value):
            leave()
    with when((subgroup.ready == 0) & (earliest_lanes.value != 0)):
        _wake(subgroup, earliest_lanes.value)


@native()
def _run_subgroup(subgroup: Subgroup) -> None:
    threads = subgroup.threads
    with Loop() as loop:
        ready = subgroup.ready
        loop.stop_if(ready == 0)
        subgroup.ready = 0
        for lane in set_bits(ready):
            run_thread(thread := threads[lane])
            with when(thread.coroutine.is_null()):
                _end(thread)
        with when((subgroup.ready == 0) & (subgroup.gathered != 0)):
            _meet(subgroup)


@native()
def _run_cluster(cluster: Cluster) -> Bool:
    """Runs until no thread can, and says whether any of them spins."""
    launch = the_launch()
    launch.workgroup = cluster.workgroup
    count = launch.cluster_blocks * launch.block_subgroups
    for index in counting(count):
        subgroup = cluster.subgroups[index]
        subgroup.ready |= subgroup.spinning
        subgroup.spinning = 0
    spinning = Variable(I64(0))
    with Loop() as loop:
        ran = Variable(BOOL(0))
        for index in counting(count):
            subgroup = cluster.subgroups[index]
            with when(subgroup.ready != 0):
                ran.value = BOOL(1)
                _run_subgroup(subgroup)
                spinning.value |= subgroup.spinning
        loop.stop_if(~ran.value)
    stop_if_found()
    return spinning.value != 0


@native(returns=False)
def _report_stuck(cluster: Cluster, spins: Bool) -> None:
    """Names a thread that waits for ever and, if there is one, another that waits elsewhere."""
    launch = the_launch()
    with when(~cluster.at_deadlock.is_null()):
        call(cluster.at_deadlock, None, cluster)
    launch.thread = NULL
    for index in counting(launch.cluster_blocks * launch.block_threads):
        thread = cluster.threads[index]
        stuck = select(spins, thread.subgroup.spinning, thread.subgroup.alive)
        with when(stuck.bit(thread.lane)):
            with when(launch.thread.is_null()):
                launch.thread = thread
            site = launch.thread.site
            with when(spins):
                fail(_ENDLESS_WAIT, site)
            with when(thread.site != site):
                problem = Problem(_DEADLOCK, "{other_thread} waits at {other_site}")
                fail_with(problem, site, thread.site, thread.number)
    fail(Problem(_DEADLOCK), launch.thread.site)


@native()
def _run_grid() -> None:
    launch = the_launch()
    if is_observed(events.Access):
        launch.buffers = extended(launch.buffers, launch.buffer_count)
        launch.reaches = extended(launch.reaches, launch.reach_count)
    notify(events.LaunchStarted(launch))
    started, residents, idle = Variable(I64(0)), Variable(I32(0)), Variable(I32(1))
    with Loop() as rounds:
        # Doubling keeps a barrier across the whole grid from taking quadratic time.
        with when(idle.value != 0):
            for _ in counting(residents.value.max(1)):
                with when(
                    (started.value < launch.clusters) & (residents.value < launch.max_resident)
                ):
                    cluster = _new_cluster()
                    cluster.next, launch.resident = launch.resident, cluster
                    _start(cluster, started.value)
                    started.value += 1
                    residents.value += 1
                    idle.value = I32(0)
        progress, waiter = launch.progress, Variable(Cluster.at(NULL))
        steps = launch.steps
        current = Variable(launch.resident)
        with Loop() as clusters:
            cluster = current.value
            clusters.stop_if(cluster.is_null())
            current.value = cluster.next
            with Loop() as reuse:
                reuse.stop_if(cluster.alive == 0)
                spins = _run_cluster(cluster)
                with when(spins):
                    waiter.value = cluster
                reuse.stop_if(spins)
                with when(cluster.alive != 0):
                    _report_stuck(cluster, BOOL(0))
                reuse.stop_if(started.value == launch.clusters)
                _start(cluster, started.value)
                started.value += 1
        with when(waiter.value.is_null()):
            leave()
        stalled = launch.progress == progress
        idle.value = select(stalled, select(launch.steps == steps, idle.value + 1, 1), 0)
        rounds.stop_if(idle.value > _IDLE_ROUNDS)
    _report_stuck(waiter.value, BOOL(1))


@native(RUN)
def run() -> None:
    """Runs the launch that Python has described, to its end or to its first finding."""
    launch = the_launch()
    (launch + Launch.SIZE).fill(0, I64(Launch.stride() - Launch.SIZE))
    declare("_setjmp", "declare i32 @_setjmp(ptr) returns_twice")
    with when(call("_setjmp", I32, launch.escape.start) == 0):
        _run_grid()
    free_all()
