"""Barriers of blocks and clusters. The caller suspends after `wait`."""

from xgpu.simulator.emit import I32, NULL, Bool, Int, Int32, Loop, Variable, shared, when

from .basics import bit_of, fail, fail_with, number_of, publish, stop_if_found, tick
from .state import Barrier, Problem, the_launch, this_thread


@shared()
def _complete(barrier: Barrier) -> None:
    # A finding that was held back is final once every thread that could explain it has run.
    with when(the_launch().cluster_blocks == 1):
        stop_if_found()
    barrier.generation += 1
    barrier.tally, barrier.voters = barrier.votes, barrier.arrived
    barrier.arrived, barrier.votes, barrier.first = 0, 0, NULL
    barrier.completed_at = tick()
    waiting = Variable(barrier.waiting)
    barrier.waiting = NULL
    with Loop() as loop:
        thread = waiting.value
        loop.stop_if(thread.is_null())
        thread.subgroup.ready |= bit_of(thread.lane)
        waiting.value = thread.next_waiting


@shared()
def arrive(barrier: Barrier, alive: Int32, expected: Int32, vote: Bool) -> Int32:
    """Counts this thread in, and gives the generation to wait for the end of."""
    generation = barrier.generation
    barrier.arrived += 1
    barrier.votes += vote.to(I32)
    barrier.expected = expected
    barrier.acquired = barrier.acquired.max(this_thread().acquired)
    with when(the_launch().check != 0):
        publish(the_launch().time + 1)
    with when((barrier.arrived >= alive) & (expected == 0) | (barrier.arrived == expected)):
        _complete(barrier)
    return generation


@shared()
def wait(barrier: Barrier, generation: Int32) -> None:
    thread = this_thread()
    with when(barrier.generation == generation):
        thread.next_waiting = barrier.waiting
        barrier.waiting = thread
    with when(barrier.generation != generation):
        thread.subgroup.ready |= bit_of(thread.lane)


@shared()
def expect_everyone(barrier: Barrier) -> None:
    """Checks that the whole block comes to the op that this thread is at."""
    thread = this_thread()
    first = barrier.first
    with when(thread.block.alive != the_launch().block_threads):
        fail(Problem.BARRIER_SKIPPED, thread.site, the_launch().block_threads - thread.block.alive)
    with when(first.is_null()):
        barrier.first = thread
    with when(~first.is_null()), when(first.position != thread.position):
        fail_with(Problem.BARRIER_MISMATCH, thread.site, first.site, number_of(first))


def leave_barrier(barrier: Barrier, alive: Int) -> None:
    """A thread has ended, and as on the hardware, a barrier does not wait for it."""
    with when(barrier.arrived != 0):
        with when(~barrier.first.is_null()):
            the_launch().thread = barrier.first
            fail(Problem.BARRIER_SKIPPED, barrier.first.site, I32(1))
        with when((barrier.expected == 0) & (barrier.arrived >= alive)):
            _complete(barrier)
