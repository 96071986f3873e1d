"""Finds barriers of the whole block that only some of its threads come to."""

from xgpu.simulator.core.events import BarrierCompleted, BarrierReached, ThreadEnded
from xgpu.simulator.core.observing import Observer, State
from xgpu.simulator.core.reporting import Problem, fail, fail_with
from xgpu.simulator.core.state import Barrier, Thread, the_launch, this_thread
from xgpu.simulator.emit.control import set_bits, when
from xgpu.simulator.emit.records import Link
from xgpu.simulator.emit.values import I32, NULL

OBSERVER = Observer()
_SKIPPED = Problem(
    "divergent barrier: {thread} waits here, but {:threads} of its block ended without coming",
    hint="every thread of a block must reach a barrier, or none",
)
_MISMATCHED = Problem(
    "divergent barrier: {thread} waits here, and {other_thread} at another",
    "{other_thread} waits here",
    "every thread of a block must reach the same barrier, through the same calls",
)


@OBSERVER.extends(Barrier)
class _Arrivals(State):
    first = Link(lambda: Thread)


@OBSERVER.on(BarrierReached)
def _check_arrival(event: BarrierReached) -> None:
    thread, arrivals = this_thread(), _Arrivals.of(event.barrier)
    with when(~event.is_cluster & (event.barrier.expected == 0)):
        first, ended = arrivals.first, the_launch().block_threads - thread.block.alive
        with when(ended != 0):
            fail(_SKIPPED, thread.site, ended)
        with when(first.is_null()):
            arrivals.first = thread
        with when(~first.is_null()), when(first.position != thread.position):
            fail_with(_MISMATCHED, thread.site, first.site, first.number)


@OBSERVER.on(BarrierCompleted)
def _forget_arrivals(event: BarrierCompleted) -> None:
    _Arrivals.of(event.barrier).first = NULL


@OBSERVER.on(ThreadEnded)
def _check_end(event: ThreadEnded) -> None:
    block = event.thread.block
    for index in set_bits(block.in_use):
        first = _Arrivals.of(block.barriers[index]).first
        with when(~first.is_null()):
            the_launch().thread = first
            fail(_SKIPPED, first.site, I32(1))
