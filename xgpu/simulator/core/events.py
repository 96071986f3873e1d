"""What happens in a launch. An event that names no thread is about `this_thread()`."""

from collections.abc import Sequence
from enum import IntEnum, IntFlag, auto
from typing import NamedTuple

from xgpu.simulator.emit.values import Int, Ptr

from .reporting import Problem
from .state import Barrier, Block, Launch, Region, Signal, Space, Subgroup, Thread


class LaunchStarted(NamedTuple):
    launch: Launch


class BlockStarted(NamedTuple):
    """A block starts, in the records of an earlier block and its threads, with their `State`."""

    block: Block


class ThreadStarted(NamedTuple):
    thread: Thread


class ThreadEnded(NamedTuple):
    thread: Thread


class Mode(IntFlag):
    """How memory is accessed. The bits from `PARAMETER_SHIFT` up say through which parameter."""

    WRITE = 1
    ATOMIC = 2
    READ = 4
    ACQUIRE = 8
    RELEASE = 16
    NOALIAS = 32
    INVARIANT = 64
    COPY = 128
    """The access may move bytes that nobody has written."""
    NEVER_WRITES = 256
    NEVER_READS = 512
    FILL = 1024
    """The access stores one byte over and over."""
    LOCAL = 2048
    """The scope of the atomic access is a cluster or less."""
    ASYNCHRONOUS = 4096
    """The access is only issued, as part of `Launch.operation`."""
    COMPLETES = 8192
    """The accesses of `Launch.operation` to this memory take effect."""
    MBARRIER = 16384
    """The access is an op on an mbarrier, which needs no proxy fence."""


PARAMETER_SHIFT = 15
"""A kernel's parameters count from 1 here; 0 is a pointer of any other origin."""


class Access(NamedTuple):
    """Memory is about to be accessed. With neither `READ` nor `WRITE`, it only has to exist."""

    site: Int
    mode: Int
    space: Space
    address: Int
    """In workgroup memory, the offset from the start of the block's."""
    size: Int
    alignment: Int
    allocation: Region
    reach: Region
    """The part of the allocation that this pointer may access."""
    is_in_reach: Int
    memory: Ptr
    """The address on the host."""
    data: Ptr
    """The bytes that a store is about to write, or null."""


class Wait(IntEnum):
    """What completes an asynchronous access."""

    NONE = 0
    """It need not be remembered."""
    COPY_GROUP = auto()
    BULK_GROUP = auto()
    MBARRIER = auto()
    PRODUCT_GROUP = auto()


class Proxy(IntEnum):
    """PTX's ways to memory. One sees what another has written only after a proxy fence."""

    GENERIC = 0
    ASYNC = auto()
    TENSOR_MAP = auto()


class ProxyOrder(IntEnum):
    """What a proxy fence orders: a space for `Proxy.ASYNC`, or a half for `Proxy.TENSOR_MAP`."""

    SHARED = 0
    GLOBAL = auto()
    MAP_RELEASE = auto()
    MAP_ACQUIRE = auto()


class Fence(NamedTuple):
    site: Int
    is_local: bool
    """Whether its scope is a cluster or less."""


class ProxyFence(NamedTuple):
    order: ProxyOrder


class SignalReached(NamedTuple):
    """The thread arrives at an mbarrier."""

    signal: Signal
    is_relaxed: Int


class AgentFinished(NamedTuple):
    """Accesses of the signal's agent have completed."""

    signal: Signal


class SignalRaised(NamedTuple):
    """A phase or a group is complete."""

    signal: Signal


class SignalSeen(NamedTuple):
    """A wait has succeeded."""

    signal: Signal
    is_relaxed: Int


class BarrierReached(NamedTuple):
    barrier: Barrier
    is_cluster: Int
    is_aligned: Int
    """Whether all threads of the block must come to this very op, unless it counts them."""


class RelaxedArrival(NamedTuple):
    """The thread is about to reach its cluster's barrier, in a way that releases nothing."""

    barrier: Barrier


class BarrierCompleted(NamedTuple):
    barrier: Barrier


class BarrierPassed(NamedTuple):
    barrier: Barrier
    is_cluster: bool


class SubgroupBarrierReached(NamedTuple):
    """The thread is about to wait for other lanes, at an op that orders memory."""

    site: Int


class LanesMet(NamedTuple):
    """Lanes that waited for each other, at a subgroup op or to reconverge, are about to go on."""

    subgroup: Subgroup
    lanes: Int


class Copied(NamedTuple):
    """The last access of `thread` takes, from `offset` on, the bytes that the one before read."""

    thread: Thread
    offset: Int
    size: Int


class LaneRead(NamedTuple):
    """After a meeting, the thread reads what `lane` has shown."""

    site: Int
    lane: Int
    is_active: Int
    may_be_absent: bool
    """Whether the op says what an inactive lane gives."""


class StackAllocated(NamedTuple):
    memory: Ptr
    size: Int
    is_written: bool
    """Whether the simulator fills it, as it does the copy of a parameter."""


class Precondition(NamedTuple):
    """An op is about to run whose behaviour is undefined unless `holds`."""

    site: Int
    holds: Int
    problem: Problem
    values: Sequence[Int]
