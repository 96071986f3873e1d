"""What a cluster has in flight."""

from __future__ import annotations

from enum import IntEnum, auto

from xgpu.simulator.core.state import Signal, Thread, this_thread
from xgpu.simulator.emit.records import Array, Field, Inline, Link, Record
from xgpu.simulator.emit.values import BOOL, I8, I32, PTR

CHUNK = 16
"""The most bytes that one `Move` has."""
WARP, WARPGROUP = 32, 128


class Move(Record):
    """A piece of an asynchronous operation, which has yet to read, to write, or both."""

    next: Link[Move] = Link(lambda: Move)
    thread = Link(lambda: Thread)
    operation = Field(I32)
    """See `Operation.number`."""
    group = Field(I32)
    site = Field(I32)
    source = Field(PTR)
    """`size` bytes go from here to `data`, from `skip` on. It is null once they have."""
    skip = Field(I32)
    size = Field(I32)
    data = Array(I8, CHUNK)
    target = Field(PTR)
    """`length` bytes go from `data` to here, unless it is null."""
    length = Field(I32)
    combine = Field(PTR)
    """A function that takes the target, the data and the length, or null to overwrite."""
    is_arrival = Field(BOOL)
    """Whether this stands for an arrival that follows the thread's earlier `cp.async` copies."""


class Queue(Record):
    first = Link(lambda: Move)
    last = Link(lambda: Move)
    committed = Field(I32)
    """How many groups have been closed, and so the number of the open one."""


class Group(IntEnum):
    """The queues of a thread. A bulk copy goes from `READS` to `WRITES` once it has read."""

    COPIES = 0
    READS = auto()
    WRITES = auto()
    PRODUCTS = auto()


class MBarrier(Record):
    """The state behind the eight opaque bytes of an mbarrier."""

    next: Link[MBarrier] = Link(lambda: MBarrier)
    signal = Link(lambda: Signal)
    moves = Inline(Queue)
    offset = Field(I32)
    """Its address in its block's memory."""
    is_live = Field(BOOL)
    phase = Field(I32)
    count = Field(I32)
    """The arrivals that the next phase will expect."""
    # These are of the current phase.
    arrivals_expected = Field(I32)
    arrivals = Field(I32)
    bytes_expected = Field(I32)
    bytes = Field(I32)
    last_site = Field(I32)
    last_thread = Field(I32)
    """Who last said what the phase expects, and where."""


class Issuer(Record):
    """A thread's part in asynchronous operations."""

    queues = Inline(Queue, len(Group))
    awaited = Link(lambda: MBarrier)
    """The mbarrier that its last wait failed on, or null."""
    awaited_parity = Field(I32)
    awaited_site = Field(I32)
    products_done = Field(I32)
    """How many groups of `wgmma` it has waited for."""
    last_product = Field(I32)
    """What `products_done` must reach for its last `wgmma` to be complete."""
    has_fenced = Field(BOOL)
    registers = Field(I32)
    """What `setmaxnreg` has last given it, or 0."""


class Flight(Record):
    issuers = Link(lambda: Issuer)
    warpgroups = Link(lambda: Signal)
    by_address = Field(PTR)
    """For each eight bytes of the cluster's memory, the `MBarrier` that is there, or null."""
    mbarriers = Link(lambda: MBarrier)
    agents = Field(I32)
    spare = Link(lambda: Move)
    factors = Field(PTR)
    """The operands of the `wgmma` that a warp is computing."""

    @staticmethod
    def current() -> Flight:
        """That of the running cluster, once `lifetime.take_off` has made it."""
        return Flight.at(this_thread().block.cluster.flight)

    def issuer(self, thread: Thread) -> Issuer:
        return self.issuers[(thread - thread.block.cluster.threads) // Thread.stride()]
