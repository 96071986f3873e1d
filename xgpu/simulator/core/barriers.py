"""Barriers of blocks and clusters. The caller suspends after `wait`."""

from xgpu.simulator.emit.control import Loop, Variable, when
from xgpu.simulator.emit.functions import Bool, Int32, native
from xgpu.simulator.emit.values import BOOL, I32, NULL, Int, select

from .events import BarrierCompleted, BarrierPassed, BarrierReached
from .observing import notify
from .state import Barrier, bit_of, this_thread


@native()
def _complete(barrier: Barrier) -> None:
    notify(BarrierCompleted(barrier))
    barrier.generation += 1
    barrier.tally, barrier.voters = barrier.votes, barrier.arrived
    barrier.arrived = barrier.absent = barrier.votes = 0
    waiting = Variable(barrier.waiting)
    barrier.waiting = NULL
    with Loop() as loop:
        thread = waiting.value
        loop.stop_if(thread.is_null())
        thread.subgroup.ready |= bit_of(thread.lane)
        waiting.value = thread.next_waiting


@native()
def arrive(
    barrier: Barrier, alive: Int32, expected: Int32, vote: Bool, is_cluster: Bool, is_aligned: Bool
) -> Int32:
    """Counts this thread in, and gives the generation to wait for the end of."""
    generation = barrier.generation
    barrier.arrived += 1
    barrier.votes += vote.to(I32)
    barrier.expected = expected
    notify(BarrierReached(barrier, is_cluster, is_aligned))
    with when(barrier.arrived + barrier.absent >= select(expected == 0, alive, expected)):
        _complete(barrier)
    return generation


@native()
def wait(barrier: Barrier, generation: Int32) -> None:
    thread = this_thread()
    with when(barrier.generation == generation):
        thread.next_waiting = barrier.waiting
        barrier.waiting = thread
    with when(barrier.generation != generation):
        thread.subgroup.ready |= bit_of(thread.lane)


@native()
def join_block(id: Int32, site: Int32, position: Int32, is_aligned: Bool) -> None:
    """`arrive` and `wait` for the whole block. As one call, many barriers compile quickly."""
    thread = this_thread()
    thread.site, thread.position = site, thread.call_position + position
    thread.block.in_use |= I32(1) << id
    barrier = thread.block.barriers[id]
    wait(barrier, arrive(barrier, thread.block.alive, I32(0), BOOL(0), BOOL(0), is_aligned))


@native()
def pass_block(id: Int32) -> None:
    notify(BarrierPassed(this_thread().block.barriers[id], is_cluster=False))


def leave_barrier(barrier: Barrier, alive: Int) -> None:
    """A thread has ended, and as on the hardware, a barrier does not wait for it."""
    with when((barrier.arrived != 0) & (barrier.expected == 0) & (barrier.arrived >= alive)):
        _complete(barrier)
