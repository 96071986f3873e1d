"""
Vector clocks for the threads of one cluster.

Threads that have synchronised alike share one clock, so a barrier costs a clock for each kind of
history among its threads, not one for each thread.
"""

from __future__ import annotations

from xgpu.simulator.core.memory import allocate
from xgpu.simulator.core.state import AGENTS, MAX_CLUSTER_BLOCKS, the_launch
from xgpu.simulator.emit.control import Loop, Variable, counting, when
from xgpu.simulator.emit.functions import native
from xgpu.simulator.emit.records import Field, Link, Record
from xgpu.simulator.emit.values import I32, I64, NULL, Int, Ptr, intrinsic, vector

CLUSTER_SLOT, FIRST_BLOCK_SLOT = 0, 1
FIRST_AGENT_SLOT = FIRST_BLOCK_SLOT + MAX_CLUSTER_BLOCKS
FIRST_SUBGROUP_SLOT = FIRST_AGENT_SLOT + AGENTS
_PART = vector(16, I32)


def first_thread_slot() -> Int:
    launch = the_launch()
    return launch.cluster_blocks * launch.block_subgroups + FIRST_SUBGROUP_SLOT


def _parts() -> Int:
    launch = the_launch()
    slots = first_thread_slot() + launch.cluster_blocks * launch.block_threads
    return slots // len(_PART.members) + 1


class Clock(Record):
    """
    It is followed by a time for each slot: what the cluster, a block, an agent, a subgroup or a
    thread has done before then is known.
    """

    next: Link[Clock] = Link(lambda: Clock)
    next_spare: Link[Clock] = Link(lambda: Clock)
    serial = Field(I64)
    """It differs from that of any other clock, even one that had this memory."""
    users = Field(I32)

    def slot(self, index: Int | int) -> Ptr:
        return self + self.SIZE + index * I32.bytes

    def learn(self, index: Int | int, time: Int) -> None:
        slot = self.slot(index)
        slot.store(slot.load(I32).max(time))

    def knows(self, index: Int | int, time: Int) -> Int:
        return time < self.slot(index).load(I32)


class Pool(Record):
    """The clocks of one cluster."""

    all = Link(lambda: Clock)
    spare = Link(lambda: Clock)
    made = Field(I64)


@native()
def merge(clock: Clock, other: Clock) -> None:
    with when(~other.is_null()):
        for index in counting(_parts()):
            ours, theirs = (each.slot(index * len(_PART.members)) for each in (clock, other))
            ours.store(intrinsic("umax", ours.load(_PART), theirs.load(_PART)))


@native()
def copied(pool: Pool, source: Clock) -> Clock:
    """A new clock with one user. If `source` is null, it knows nothing."""
    size = (_parts() * _PART.bytes).to(I64)
    with when(pool.spare.is_null()):
        made = Clock.at(allocate(size + Clock.SIZE, I64(8)))
        made.next, pool.all, pool.spare = pool.all, made, made
    clock = pool.spare
    pool.spare = clock.next_spare
    pool.made += 1
    clock.serial, clock.users = pool.made, 1
    clock.slot(0).fill(0, size)
    merge(clock, source)
    return clock


@native()
def let_go(pool: Pool, clock: Clock) -> None:
    with when(~clock.is_null()):
        clock.users -= 1
        with when(clock.users == 0):
            clock.next_spare, pool.spare = pool.spare, clock


def reclaim_all(pool: Pool) -> None:
    current, pool.spare = Variable(pool.all), NULL
    with Loop() as loop:
        clock = current.value
        loop.stop_if(clock.is_null())
        clock.next_spare, pool.spare = pool.spare, clock
        current.value = clock.next
