"""
Starts and completes moves.

Observers see an access twice: as `Mode.ASYNCHRONOUS` when it is issued, and as `Mode.COMPLETES`
when it takes effect, which is not before a wait needs it to.
"""

from collections.abc import Callable, Iterator

from xgpu.simulator.core.events import Access, Copied, Mode, Proxy, Wait
from xgpu.simulator.core.memory import announce_access, new
from xgpu.simulator.core.observing import is_observed, notify
from xgpu.simulator.core.state import the_launch, this_thread
from xgpu.simulator.emit.control import Loop, counting, when
from xgpu.simulator.emit.functions import Int32, native
from xgpu.simulator.emit.values import I32, I64, NULL, Int, Ptr, call, select

from .records import Flight, Group, Move, Queue

_BATCH = 256


def begin_operation(wait: Wait | Int, proxy: Proxy = Proxy.GENERIC) -> None:
    """Says what the accesses that follow belong to."""
    launch = the_launch()
    launch.operations += 1
    operation = launch.operation
    operation.number, operation.wait, operation.proxy = launch.operations, wait, proxy


def announce(
    site: Int, mode: Int, address: Ptr, size: Int, origin: Ptr = NULL, alignment: int = 1
) -> None:
    """Lets observers see that an access is issued."""
    if is_observed(Access):
        mode |= Mode.ASYNCHRONOUS
        announce_access(site, mode, address, size.to(I64), I64(alignment), origin, NULL)


def _append(queue: Queue, move: Move) -> None:
    move.next = NULL
    with when(~queue.first.is_null()):
        queue.last.next = move
    with when(queue.first.is_null()):
        queue.first = move
    queue.last = move


@native()
def add_move(queue: Queue, site: Int32) -> Move:
    """A new move of the current operation, at the end of `queue`. It has nothing to do yet."""
    flight = Flight.current()
    with when(flight.spare.is_null()):
        batch = new(Move, I32(_BATCH))
        for index in counting(_BATCH - 1):
            batch[index].next = batch[index + 1]
        flight.spare = batch
    move = flight.spare
    flight.spare = move.next
    move.clear()
    move.thread, move.site, move.group = this_thread(), site, queue.committed
    move.operation = the_launch().operation.number
    _append(queue, move)
    return move


def _announce_end(move: Move, address: Ptr, size: Int, agent: Int) -> None:
    if is_observed(Access):
        launch, running = the_launch(), this_thread()
        launch.operation.number, launch.operation.agent = move.operation, agent
        launch.thread = move.thread
        announce_access(move.site, I32(Mode.COMPLETES), address, size.to(I64), I64(1), NULL, NULL)
        launch.thread = running


@native()
def _read(move: Move, agent: Int32) -> None:
    with when(~move.source.is_null()):
        _announce_end(move, move.source, move.size, agent)
        (move.data.start + move.skip).copy_from(move.source, move.size)
        move.source = NULL


@native()
def complete(move: Move, agent: Int32) -> None:
    """Carries out a move that is in no queue. See `Operation.agent`."""
    copied = select(move.source.is_null(), I32(0), move.size)
    _read(move, agent)
    target, combine = move.target, move.combine
    with when(~target.is_null()):
        _announce_end(move, target, move.length, agent)
        with when(combine.is_null()):
            target.copy_from(move.data.start, move.length)
            notify(Copied(move.thread, move.skip, copied))
        with when(~combine.is_null()):
            call(combine, None, target, move.data.start, move.length)
    flight = Flight.current()
    move.next, flight.spare = flight.spare, move
    the_launch().progress += 1


def taken(queue: Queue, is_due: Callable[[Move], Int] | None = None) -> Iterator[Move]:
    """A native loop that takes moves from the front of `queue` while they are due."""
    with Loop() as loop:
        move = queue.first
        loop.stop_if(move.is_null())
        if is_due is not None:
            loop.stop_if(~is_due(move))
        queue.first = move.next
        yield move


@native()
def complete_groups(queue: Queue, groups: Int32, agent: Int32) -> None:
    """Completes the moves of the first `groups` groups."""
    for move in taken(queue, lambda move: move.group < groups):
        complete(move, agent)


@native()
def complete_reads(queues: Queue, groups: Int32) -> None:
    """Lets the bulk copies of a thread's first `groups` groups read their sources."""
    for move in taken(queues[Group.READS], lambda move: move.group < groups):
        _read(move, I32(0))
        _append(queues[Group.WRITES], move)


def all_but(queue: Queue, pending: Int) -> Int:
    """How many groups must be complete for at most `pending` to be left."""
    return queue.committed - pending.min(queue.committed)
