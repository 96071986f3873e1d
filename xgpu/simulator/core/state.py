"""The state of a running launch."""

from __future__ import annotations

from enum import Enum, IntEnum, auto

from xgpu.simulator.emit.functions import address_of
from xgpu.simulator.emit.records import Array, Field, Inline, Link, Record
from xgpu.simulator.emit.values import I8, I32, I64, PTR, Int

from .observing import Extensible

MAILBOX_BYTES = 128
"""The most that a thread can show its subgroup in one collective op."""
BARRIERS = 16
MAX_CLUSTER_BLOCKS = 16
AGENTS = 256
"""How many of a cluster's `Signal`s a check can tell apart."""
FINDING_VALUES = 8
PASSED_ORIGINS = 64
"""How many of its pointer arguments a call can tell the origin of."""
MAX_WARNINGS = 8
"""How many warnings a launch gives at most."""
WORKGROUP_ALIGNMENT = 1024
LAUNCH = "xgpu.launch"
RUN = "xgpu.run"


class Space(Enum):
    GLOBAL = auto()
    WORKGROUP = auto()
    PRIVATE = auto()


class Piece(IntEnum):
    """A part of a `printf`. CUDA's comes whole, and HIP's one argument at a time."""

    PACKED = 0
    STRING = auto()
    NUMBER = auto()
    END = auto()


class Finding(Record):
    problem = Field(PTR)
    """A `Problem` as JSON, or null if there is none."""
    site = Field(I32)
    thread = Field(I64)
    other_site = Field(I32)
    other_thread = Field(I64)
    values = Array(I64, FINDING_VALUES)


class Barrier(Extensible):
    arrived = Field(I32)
    absent = Field(I32)
    """The lanes that count as arrived with their warps, though they have ended or never were."""
    expected = Field(I32)
    """How many threads complete the barrier; 0 stands for all that have not ended."""
    generation = Field(I32)
    waiting: Link[Thread] = Link(lambda: Thread)
    votes = Field(I32)
    tally = Field(I32)
    """The votes of the last generation."""
    voters = Field(I32)


class Signal(Extensible):
    """That by which threads learn of the end of an mbarrier's phase, or of a group of `wgmma`."""

    agent = Field(I32)
    """Who has made the asynchronous accesses that end here. No thread can vouch for them."""


class Operation(Record):
    """The asynchronous operation that an `Access` belongs to."""

    number = Field(I32)
    wait = Field(I32)
    """A `Wait`, when the access is issued."""
    proxy = Field(I32)
    """A `Proxy`, likewise."""
    agent = Field(I32)
    """When it completes, its `Signal.agent`, or 0 if it counts as an access of its thread."""


class Thread(Extensible):
    coroutine = Field(PTR)
    """The handle, which is null before the thread has started and after it has ended."""
    frame = Field(PTR)
    subgroup: Link[Subgroup] = Link(lambda: Subgroup)
    block: Link[Block] = Link(lambda: Block)
    next_waiting: Link[Thread] = Link(lambda: Thread)
    ids = Array(I32, 3)
    index = Field(I32)
    lane = Field(I32)

    site = Field(I32)
    """The op at which the thread waits."""
    position = Field(I32)
    """The same place, counted in the order of the kernel with all calls expanded."""
    call_position = Field(I32)
    polls = Field(I32)
    tickets = Array(I32, 2)
    """The generations of the split barriers, of block and cluster, that it last arrived at."""

    meeting = Field(I64)
    """The key that lanes which meet have in common. Its low half is their mask, if any."""
    active = Field(I64)
    """The lanes that took part in its last collective op."""
    outbox = Field(PTR)
    published = Field(PTR)

    carry = Field(I32)
    """The flag of PTX's `add.cc` and its kin."""

    stack = Field(PTR)
    stack_top = Field(I32)

    @property
    def number(self) -> Int:
        """The thread's index in the whole launch, counted cluster by cluster."""
        return self.block.first_thread + self.index.to(I64)


class Subgroup(Extensible):
    """A warp or wave, as masks of lanes. A lane that is only `alive` waits at a barrier."""

    threads = Link(lambda: Thread)
    alive = Field(I64)
    ready = Field(I64)
    gathered = Field(I64)
    spinning = Field(I64)


class Block(Extensible):
    cluster: Link[Cluster] = Link(lambda: Cluster)
    ids = Array(I32, 3)
    rank = Field(I32)
    first_thread = Field(I64)
    alive = Field(I32)
    workgroup_offset = Field(I32)
    variables: Link[Region] = Link(lambda: Region)
    barriers = Link(lambda: Barrier)
    in_use = Field(I32)
    """A bit for each barrier that a thread has come to."""


class Cluster(Extensible):
    """Blocks that run together. Without clusters, that is one block."""

    next: Link[Cluster] = Link(lambda: Cluster)
    blocks = Link(lambda: Block)
    subgroups = Link(lambda: Subgroup)
    threads = Link(lambda: Thread)
    alive = Field(I32)
    barrier = Link(lambda: Barrier)
    workgroup = Field(PTR)
    # These are null until it starts an asynchronous operation. The functions take the cluster.
    flight = Field(PTR)
    at_end = Field(PTR)
    at_deadlock = Field(PTR)


class Region(Extensible):
    """An allocation. In workgroup memory, `start` is an offset."""

    start = Field(I64)
    size = Field(I64)
    number = Field(I64)
    """The region's index among all that Python passed, by which a finding names it."""
    is_constant = Field(I64)
    # These are the `Marks` of global memory.
    undefined = Field(PTR)
    touched = Field(PTR)
    registered = Field(PTR)


class PassedOrigin(Record):
    """The origin of a pointer argument. The callee reads it before anything else runs."""

    allocation = Field(PTR)
    promises = Field(I32)


class Launch(Extensible):
    # Python sets these.
    entry = Field(PTR)
    parameters = Field(PTR)
    grid = Array(I32, 3)
    block = Array(I32, 3)
    cluster = Array(I32, 3)
    block_threads = Field(I32)
    block_subgroups = Field(I32)
    subgroup_size = Field(I32)
    cluster_blocks = Field(I32)
    clusters = Field(I64)
    chosen = Field(PTR)
    """The number of each cluster to run, or null to run them all."""
    banks = Field(I32)
    max_resident = Field(I32)
    dynamic_bytes = Field(I32)
    static_bytes = Field(I32)
    zeroed_bytes = Field(I32)
    workgroup_stride = Field(I32)
    stack_bytes = Field(I32)
    print = Field(PTR)
    """The console's callback, which takes a `Piece` and two words."""
    # These follow a pointer, as clang's code takes them to be aligned like one.
    dispatch_packet = Array(I8, 64)
    implicit_arguments = Array(I8, 256)
    counts = Field(PTR)
    sites = Field(I32)
    granule_shift = Field(I64)
    buffers = Link(lambda: Region)
    buffer_count = Field(I32)
    variables = Link(lambda: Region)
    variable_count = Field(I32)
    reaches = Link(lambda: Region)
    """The memory that each parameter, counted from 1, may access. A start of 0 says nothing."""
    reach_count = Field(I32)

    # These start as zero.
    thread = Link(lambda: Thread)
    workgroup = Field(PTR)
    """The running cluster's memory. A workgroup pointer is an offset into it."""
    resident = Link(lambda: Cluster)
    allocations = Field(PTR)
    progress = Field(I64)
    """A count that changes whenever something happens that could end a thread's wait."""
    steps = Field(I64)
    """A count that changes while a thread polls memory in a loop that may also end by itself."""
    passed = Inline(PassedOrigin, PASSED_ORIGINS)
    clock = Field(I64)
    operations = Field(I32)
    operation = Inline(Operation)
    finding = Inline(Finding)
    reported = Array(I64, FINDING_VALUES)
    """The values of the finding that is being recorded."""
    warnings = Inline(Finding, MAX_WARNINGS)
    warning_count = Field(I32)
    escape = Array(I64, 64)
    """The `jmp_buf` through which a finding ends the launch."""


def the_launch() -> Launch:
    return Launch.at(address_of(LAUNCH))


def this_thread() -> Thread:
    return the_launch().thread


def bit_of(lane: Int) -> Int:
    return I64(1) << lane.to(I64)
