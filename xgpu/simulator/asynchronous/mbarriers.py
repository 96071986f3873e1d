"""The phases of an mbarrier. The copies that signal one land when a wait for it would fail."""

from xgpu.simulator.core import events
from xgpu.simulator.core.memory import new
from xgpu.simulator.core.observing import notify
from xgpu.simulator.core.reporting import Problem, fail, fail_with
from xgpu.simulator.core.state import AGENTS, Cluster, Signal, the_launch, this_thread
from xgpu.simulator.emit.control import Variable, counting, leave, when
from xgpu.simulator.emit.functions import Bool, Int32, native
from xgpu.simulator.emit.values import BOOL, I32, I64, NULL, PTR, Int, Ptr, select

from .moves import complete, taken
from .records import Flight, Group, MBarrier, Move

SIZE = 8
MAX_COUNT = (1 << 20) - 1
"""The most arrivals, and the most bytes, that a phase can be short of."""
_SIGNATURE = 0x7FF4_6D62
"""The upper half of a live mbarrier's bytes, by which one that is overwritten is noticed."""

_LAST = "{other_thread} has last said what the phase expects, at {other_site}"
_DEAD = Problem(
    "invalid mbarrier: {thread} uses {:workgroup}, where no 'mbarrier.init' is in force",
    hint="initialise it, and put a barrier before its first use",
)
_NEVER_MADE = Problem(
    "deadlock: {thread} waits for an mbarrier at {:workgroup}, where no 'mbarrier.init' is in force"
)
_STATE = (
    "phase {} of the mbarrier at {:workgroup} expects {:arrivals} and {:bytes}, "
    "and has had {:arrivals} and {:bytes}"
)
_SURPLUS = Problem(
    f"invalid mbarrier: {_STATE}, so it has no room for {{:arrivals}} by {{thread}}",
    _LAST,
    "wait for a phase before arriving in the next, and give 'mbarrier.init' the number of arrivals",
)
_BYTES_HINT = "'expect_tx' must add up to the bytes of the copies that signal the phase"
_WRONG_BYTES = Problem(f"deadlock: {{thread}} waits for ever, as {_STATE}", _LAST, _BYTES_HINT)
_TOO_MANY = Problem(f"deadlock, or a wait that ends too early: {_STATE}", hint=_BYTES_HINT)
_TOO_FEW = Problem(
    f"deadlock: {{thread}} waits for ever, as {_STATE}",
    _LAST,
    "check the count of 'mbarrier.init', and the parity: "
    "a wait for parity {} ends only once this phase has",
)


def _state_of(barrier: MBarrier) -> list[Int]:
    """The values of `_STATE`."""
    expected = barrier.arrivals_expected, barrier.bytes_expected
    return [barrier.phase, barrier.offset, *expected, barrier.arrivals, barrier.bytes]


def _fail_at(barrier: MBarrier, problem: Problem, site: Int, *more: Int) -> None:
    thread = this_thread().block.cluster.blocks.first_thread + barrier.last_thread.to(I64)
    fail_with(problem, site, barrier.last_site, thread, *_state_of(barrier), *more)


@native()
def find(address: Ptr, site: Int32) -> MBarrier:
    """The state of the mbarrier at an address on the host, which need not be live."""
    launch, flight = the_launch(), Flight.current()
    offset, stride = address - launch.workgroup, launch.workgroup_stride.to(I64)
    with when((offset >= stride * launch.cluster_blocks.to(I64)) | (offset % SIZE != 0)):
        problem = "invalid mbarrier: {thread} needs 8 aligned bytes of workgroup memory for it"
        fail(Problem(problem), site)
    slot = flight.by_address + offset
    with when(slot.load(PTR).is_null()):
        made = new(MBarrier, I32(1))
        made.offset, made.signal = (offset % stride).to(I32), new(Signal, I32(1))
        made.signal.agent = next_agent(flight)
        made.next, flight.mbarriers = flight.mbarriers, made
        slot.store(made)
    barrier = MBarrier.at(slot.load(PTR))
    barrier.is_live &= (address + 4).load(I32) == _SIGNATURE
    return barrier


def next_agent(flight: Flight) -> Int:
    """Signals share agents only when there are too many, which can hide a missing wait."""
    flight.agents += 1
    return flight.agents % (AGENTS - 1) + 1


def find_live(address: Ptr, site: Int) -> MBarrier:
    barrier = find(address, site)
    with when(~barrier.is_live):
        fail(_DEAD, site, barrier.offset)
    return barrier


def bytes_of(count: Int) -> Int:
    """What `mbarrier.init` stores."""
    return count.to(I64) | _SIGNATURE << 32


def _note(barrier: MBarrier, site: Int) -> None:
    thread = this_thread()
    barrier.last_site = site
    barrier.last_thread = (thread.number - thread.block.cluster.blocks.first_thread).to(I32)


def _begin_phase(barrier: MBarrier) -> None:
    barrier.arrivals_expected = barrier.count
    barrier.arrivals = barrier.bytes = barrier.bytes_expected = 0


@native()
def initialise(address: Ptr, count: Int32, site: Int32) -> None:
    barrier = find(address, site)
    address.store(bytes_of(count))
    barrier.is_live, barrier.phase, barrier.count = BOOL(1), 0, count
    _begin_phase(barrier)
    _note(barrier, site)
    the_launch().progress += 1


@native()
def advance(barrier: MBarrier) -> None:
    """Ends the phase, if it has had all that it expects."""
    the_launch().progress += 1
    has_arrivals = barrier.arrivals == barrier.arrivals_expected
    surplus = barrier.bytes - barrier.bytes_expected
    with when(has_arrivals & ~surplus.is_negative()):
        # Bytes come a few at a time, so the count can pass through zero on the way.
        notify(events.Precondition(barrier.last_site, surplus == 0, _TOO_MANY, _state_of(barrier)))
        notify(events.SignalRaised(barrier.signal))
        barrier.phase += 1
        _begin_phase(barrier)
        barrier.bytes = surplus


@native()
def expect_bytes(barrier: MBarrier, bytes: Int32, site: Int32) -> None:
    barrier.bytes_expected += bytes
    with when(bytes != 0):
        _note(barrier, site)


def _count_arrivals(barrier: MBarrier, count: Int, site: Int) -> None:
    with when(count > barrier.arrivals_expected - barrier.arrivals):
        _fail_at(barrier, _SURPLUS, site, count)
    barrier.arrivals += count


@native()
def arrive(barrier: MBarrier, count: Int32, drops: Bool, is_relaxed: Bool, site: Int32) -> None:
    _count_arrivals(barrier, count, site)
    barrier.count -= select(drops, count, 0)
    notify(events.SignalReached(barrier.signal, is_relaxed))
    advance(barrier)


def _arrive_after_copies(barrier: MBarrier, arrival: Move) -> None:
    launch, running = the_launch(), this_thread()
    launch.thread = arrival.thread
    copies = Flight.current().issuer(arrival.thread).queues[Group.COPIES]
    for copy in taken(copies, lambda copy: (copy.operation - arrival.operation).is_negative()):
        complete(copy, I32(0))
    _count_arrivals(barrier, I32(1), arrival.site)
    notify(events.SignalReached(barrier.signal, BOOL(0)))
    launch.thread = running


@native()
def land(barrier: MBarrier) -> None:
    """Completes all that will signal `barrier`, at once, so that surplus bytes show as such."""
    with when(barrier.moves.first.is_null()):
        leave()
    for move in taken(barrier.moves):
        with when(move.is_arrival):
            _arrive_after_copies(barrier, move)
        barrier.bytes += move.length
        complete(move, barrier.signal.agent)
    notify(events.AgentFinished(barrier.signal))
    advance(barrier)


@native()
def test(barrier: MBarrier, parity: Int32, is_relaxed: Bool, site: Int32) -> Bool:
    """Whether the current phase has not this parity, and so the one that has it is complete."""
    launch, issuer = the_launch(), Flight.current().issuer(this_thread())
    with when(barrier.is_live & (barrier.phase & 1 == parity)):
        land(barrier)
    with when(~barrier.is_live | (barrier.phase & 1 == parity)):
        issuer.awaited, issuer.awaited_parity, issuer.awaited_site = barrier, parity, site
        leave(BOOL(0))
    launch.progress += (issuer.awaited.address() == barrier.address()).to(I64)
    issuer.awaited = NULL
    notify(events.SignalSeen(barrier.signal, is_relaxed))
    return BOOL(1)


@native()
def explain_deadlock(cluster: Cluster) -> None:
    """Reports the wait that says most, if any thread spins on an mbarrier."""
    launch, flight = the_launch(), Flight.at(cluster.flight)
    # A phase that has had something is likelier the cause than one that only waits in turn.
    best, chosen = Variable(I32(0)), Variable(I32(0))
    for index in counting(launch.cluster_blocks * launch.block_threads):
        thread, barrier = cluster.threads[index], flight.issuers[index].awaited
        with when(thread.subgroup.spinning.bit(thread.lane) & ~barrier.is_null()):
            rank = select(barrier.arrivals != 0, I32(2), 1)
            rank = select(barrier.arrivals == barrier.arrivals_expected, I32(3), rank)
            rank = select(barrier.is_live, rank, 4)
            with when(rank > best.value):
                best.value, chosen.value = rank, index
    with when(best.value != 0):
        launch.thread, issuer = cluster.threads[chosen.value], flight.issuers[chosen.value]
        barrier, site = issuer.awaited, issuer.awaited_site
        with when(~barrier.is_live):
            fail(_NEVER_MADE, site, barrier.offset)
        with when(barrier.arrivals == barrier.arrivals_expected):
            _fail_at(barrier, _WRONG_BYTES, site)
        _fail_at(barrier, _TOO_FEW, site, issuer.awaited_parity)
