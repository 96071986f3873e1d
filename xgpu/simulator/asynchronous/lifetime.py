"""Makes a cluster's `Flight` when it is first needed, and empties it when the cluster ends."""

from collections.abc import Iterator

from xgpu.simulator.core.events import Precondition
from xgpu.simulator.core.memory import allocate, new
from xgpu.simulator.core.observing import notify
from xgpu.simulator.core.reporting import Problem
from xgpu.simulator.core.state import Cluster, Signal, Thread, the_launch, this_thread
from xgpu.simulator.emit.control import Loop, Variable, counting, when
from xgpu.simulator.emit.functions import native
from xgpu.simulator.emit.values import BOOL, I32, I64, Int

from .mbarriers import explain_deadlock, next_agent
from .moves import complete, taken
from .records import WARPGROUP, Flight, Group, Issuer, MBarrier, Queue

_ABANDONED = Problem(
    "missing wait: the block of {thread} ends while its {site} is in flight",
    hint="commit it, and run 'cp.async.bulk.wait_group.read' before the thread ends",
)


def _block_warpgroups() -> Int:
    return (the_launch().block_threads + (WARPGROUP - 1)) // WARPGROUP


def warpgroup_signal(thread: Thread) -> Signal:
    first = thread.block.rank * _block_warpgroups()
    return Flight.current().warpgroups[first + thread.index // WARPGROUP]


def _mbarriers(flight: Flight) -> Iterator[MBarrier]:
    current = Variable(flight.mbarriers)
    with Loop() as loop:
        barrier = current.value
        loop.stop_if(barrier.is_null())
        current.value = barrier.next
        yield barrier


@native()
def _drain(queue: Queue) -> None:
    for move in taken(queue):
        complete(move, I32(0))


def _forget(signal: Signal) -> None:
    agent = signal.agent
    signal.clear()
    signal.agent = agent


@native()
def _land_all(cluster: Cluster) -> None:
    """What no thread has waited for takes effect when the last thread has ended."""
    launch, flight = the_launch(), Flight.at(cluster.flight)
    for index in counting(launch.cluster_blocks * launch.block_threads):
        launch.thread, issuer = cluster.threads[index], flight.issuers[index]
        with when(~(reading := issuer.queues[Group.READS].first).is_null()):
            notify(Precondition(reading.site, BOOL(0), _ABANDONED, []))
        for group in reversed(Group):
            _drain(issuer.queues[group])
        issuer.clear()
    for barrier in _mbarriers(flight):
        _drain(barrier.moves)
        _forget(barrier.signal)
        barrier.is_live = BOOL(0)
    for index in counting(launch.cluster_blocks * _block_warpgroups()):
        _forget(flight.warpgroups[index])


@native()
def take_off() -> Issuer:
    """The running thread's `Issuer`. Every rule that uses the `Flight` starts with this."""
    launch, thread = the_launch(), this_thread()
    cluster = thread.block.cluster
    with when(cluster.flight.is_null()):
        cluster.flight = flight = new(Flight, I32(1))
        cluster.at_end, cluster.at_deadlock = _land_all.address(), explain_deadlock.address()
        flight.issuers = new(Issuer, launch.cluster_blocks * launch.block_threads)
        memory = (launch.cluster_blocks * launch.workgroup_stride).to(I64)
        flight.by_address = allocate(memory, I64(8))
        count = launch.cluster_blocks * _block_warpgroups()
        flight.warpgroups = new(Signal, count)
        for index in counting(count):
            flight.warpgroups[index].agent = next_agent(flight)
    return Flight.current().issuer(thread)
