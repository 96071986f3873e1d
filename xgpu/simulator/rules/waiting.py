"""The ways in which a thread gives up the processor."""

from collections.abc import Callable, Iterator
from typing import TypeVar
from zlib import crc32

from xgpu.simulator.core import barriers
from xgpu.simulator.core.coroutines import suspend
from xgpu.simulator.core.events import BarrierPassed, LaneRead, SubgroupBarrierReached
from xgpu.simulator.core.observing import notify
from xgpu.simulator.core.scheduler import NAMES_ITS_LANES, gather
from xgpu.simulator.core.state import (
    BARRIERS,
    MAILBOX_BYTES,
    Barrier,
    bit_of,
    the_launch,
    this_thread,
)
from xgpu.simulator.emit.control import Variable, set_bits, when
from xgpu.simulator.emit.values import BOOL, I32, I64, Int, Ptr, Type, Value, select
from xgpu.support.errors import Error

from .base import Call

V = TypeVar("V", bound=Value)

_POLLS_IN_A_TURN = 32


def _mark(call: Call, what: str | None = None) -> None:
    thread = this_thread()
    thread.site, thread.position = call.site(what), thread.call_position + call.position


class Meeting:
    """Lanes of a subgroup that have come together, each showing some values to the others."""

    def __init__(self, call: Call, *shown: Value, mask: Int | None = None) -> None:
        """Waits for the lanes of `mask`, or without one, for those that reconverge here."""
        thread, offset = this_thread(), 0
        for value in shown:
            (thread.outbox + offset).store(value)
            offset += value.type.stride
        if offset > MAILBOX_BYTES:
            raise Error(f"cannot simulate an exchange of more than {MAILBOX_BYTES} bytes a lane")
        _mark(call)
        if mask is None:
            gather(thread.position.to(I64))
        else:
            # Ops of one kind meet even from different places, as they do since Volta.
            kind = NAMES_ITS_LANES | crc32((call[0] if call.match else call.name).encode()) << 32
            message = f"lane outside its mask: lane {{}} runs '{call.name}' with the mask {{:#x}}"
            call.assume(mask.bit(thread.lane), message, thread.lane, mask.to(I64))
            gather(mask.to(I64) | kind)
        suspend()
        thread = this_thread()
        self.lane, self.active = thread.lane, thread.active
        self._threads, self._site = thread.subgroup.threads, call.site()

    def mailbox(self, lane: Int) -> Ptr:
        """The address of the values that an active lane shows."""
        return self._threads[lane].published

    def read(
        self,
        lane: Int,
        type: Type[V],
        otherwise: V | None = None,
        offset: int = 0,
        *,
        may_be_absent: bool = True,
    ) -> V:
        """The value that `lane` shows, or if it is inactive, `otherwise` or zero."""
        is_active = self.has(lane)
        notify(LaneRead(self._site, lane, is_active, may_be_absent))
        value = (self.mailbox(select(is_active, lane, self.lane)) + offset).load(type)
        return select(is_active, value, type.zero if otherwise is None else otherwise)

    def has(self, lane: Int) -> Int:
        return (lane < 64) & self.active.bit(lane & 63)

    def values(self, type: Type[V]) -> Iterator[tuple[Int, V]]:
        """A native loop over the active lanes."""
        for lane in set_bits(self.active):
            yield lane, self.mailbox(lane).load(type)

    def ballot(self, type: Type[V], test: Callable[[V], Int]) -> Int:
        """The mask of the active lanes whose value passes `test`."""
        votes = Variable(I64(0))
        for lane, value in self.values(type):
            votes.value |= select(test(value), bit_of(lane), 0)
        return votes.value


def synchronise_subgroup(call: Call, mask: Int | None = None) -> Meeting:
    """Waits for lanes as a `Meeting` does, and orders their accesses to memory."""
    notify(SubgroupBarrierReached(call.site()))
    return Meeting(call, mask=mask)


def block_barrier(call: Call, id: Int) -> Barrier:
    call.require(id < BARRIERS, "there is no barrier {}", id)
    block = this_thread().block
    block.in_use |= I32(1) << id
    return block.barriers[id]


def _count_whole_warp(call: Call, barrier: Barrier, count: Int) -> None:
    """A warp arrives once all of its lanes that have not ended are there, and counts in full."""
    width = call.chip.subgroup_size
    message = f"a barrier counts whole warps of {width} threads, and cannot wait for {{}}"
    call.require(count % width == 0, message, count)
    meeting = Meeting(call, mask=I32(-1))
    with when((count != 0) & (meeting.lane == meeting.active.lowest_bit().to(I32))):
        barrier.absent += I32(width) - meeting.active.popcount().to(I32)


def arrive(
    call: Call,
    barrier: Barrier,
    count: Int | None = None,
    vote: Int | None = None,
    *,
    is_aligned: bool = True,
) -> Int:
    """Arrives at a barrier, of the whole block if it has no count. Gives the ticket for `wait`."""
    thread = this_thread()
    if count is not None:
        _count_whole_warp(call, barrier, count)
    _mark(call)
    expected, vote = I32(0) if count is None else count, BOOL(0) if vote is None else vote
    return barriers.arrive(barrier, thread.block.alive, expected, vote, BOOL(0), BOOL(is_aligned))


def wait(call: Call, barrier: Barrier, ticket: Int, *, is_cluster: bool = False) -> None:
    _mark(call)
    barriers.wait(barrier, ticket)
    suspend()
    notify(BarrierPassed(barrier, is_cluster))


def synchronise_block(call: Call, id: Int, *, is_aligned: bool = True) -> None:
    call.require(id < BARRIERS, "there is no barrier {}", id)
    barriers.join_block(id, call.site(), I32(call.position), BOOL(is_aligned))
    suspend()
    barriers.pass_block(id)


def poll(call: Call, *, only_waits: bool) -> None:
    """At the head of a loop that polls memory: now and then, lets the others run."""
    thread = this_thread()
    if not only_waits:
        the_launch().steps += 1
    thread.polls += 1
    with when(thread.polls % _POLLS_IN_A_TURN == 0):
        # To have come here from another place is progress too.
        with when(thread.position != thread.call_position + call.position):
            the_launch().steps += 1
        give_way(call, "a loop")


def end_turn_soon() -> None:
    """Makes the next `poll` let the others run, as nothing will change until they have."""
    this_thread().polls |= _POLLS_IN_A_TURN - 1


def give_way(call: Call, what: str | None = None) -> None:
    """Lets every other thread run until it must wait."""
    thread = this_thread()
    _mark(call, what)
    thread.subgroup.spinning |= bit_of(thread.lane)
    suspend()
