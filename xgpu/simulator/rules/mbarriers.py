"""mbarriers."""

from xgpu.simulator.asynchronous import mbarriers
from xgpu.simulator.asynchronous.lifetime import take_off
from xgpu.simulator.asynchronous.moves import add_move, begin_operation
from xgpu.simulator.asynchronous.records import MBarrier
from xgpu.simulator.core.events import Mode, Wait
from xgpu.simulator.emit.control import when
from xgpu.simulator.emit.values import BOOL, I32, I64, NULL, Int, Ptr, Value, spilled

from .base import Call, Effect, Pointer, rule
from .waiting import end_turn_soon, give_way

_SCOPE = "(?P<relaxed>.relaxed)?(?:.shared|.scope.(?:cta|cluster).space.(?:cta|cluster))?"
_UPDATE = Mode.READ | Mode.WRITE | Mode.ATOMIC
_PENDING_SHIFT = 32
"""A state has the phase's number, and from here on the arrivals that were pending."""


def _touch(call: Call, pointer: Pointer, mode: Mode, data: Ptr = NULL) -> Ptr:
    take_off()
    return call.access(pointer, mbarriers.SIZE, mbarriers.SIZE, mode | Mode.MBARRIER, data)


def mbarrier_at(call: Call, pointer: Pointer) -> MBarrier:
    """The live mbarrier that an op is about to change."""
    return mbarriers.find_live(_touch(call, pointer, _UPDATE), call.site())


def _counted(call: Call, index: int, what: str, least: int) -> Int:
    count, most = call.integer(index), mbarriers.MAX_COUNT
    message = f"invalid mbarrier: a count of {what} is from {least} to {most}, not {{}}"
    call.require(count - least <= most - least, message, count)
    return count


@rule("llvm.nvvm.mbarrier.init(.shared)?", Effect.SUSPENDS)
def _initialise(call: Call) -> None:
    count = _counted(call, 1, "arrivals", 1)
    address = _touch(call, call.pointer(0), Mode.WRITE, spilled(mbarriers.bytes_of(count)))
    mbarriers.initialise(address, count, call.site())
    # Programs in which every thread initialises it count on all doing so at about one time.
    give_way(call)


@rule("llvm.nvvm.mbarrier.inval(.shared)?")
def _invalidate(call: Call) -> None:
    garbage = I64(-1)
    address = _touch(call, call.pointer(0), Mode.WRITE, spilled(garbage))
    mbarriers.find(address, call.site()).is_live = BOOL(0)
    address.store(garbage)


@rule(
    f"llvm.nvvm.mbarrier.(expect|complete).tx{_SCOPE}",
    ops="nvvm.mbarrier.expect_tx nvvm.mbarrier.complete_tx",
)
def _count_bytes(call: Call) -> None:
    barrier, bytes = mbarrier_at(call, call.pointer(0)), _counted(call, 1, "bytes", 0)
    if call[1] == "expect":
        mbarriers.expect_bytes(barrier, bytes, call.site())
    else:
        barrier.bytes += bytes
    mbarriers.advance(barrier)


@rule(
    f"llvm.nvvm.mbarrier.arrive(?P<drop>.drop)?(?P<form>.expect.tx|.noComplete)?{_SCOPE}",
    ops="nvvm.mbarrier.arrive_drop nvvm.mbarrier.arrive.expect_tx "
    "nvvm.mbarrier.arrive_drop.expect_tx",
)
def _arrive(call: Call) -> Value:
    barrier, count = mbarrier_at(call, call.pointer(0)), I32(1)
    if call["form"] == ".expect.tx":
        mbarriers.expect_bytes(barrier, _counted(call, 1, "bytes", 0), call.site())
    elif len(call.arguments) > 1:
        count = _counted(call, 1, "arrivals", 1)
    phase, pending = barrier.phase, barrier.arrivals_expected - barrier.arrivals
    flags = BOOL(bool(call["drop"])), BOOL(bool(call["relaxed"]))
    mbarriers.arrive(barrier, count, *flags, call.site())
    if call["form"] == ".noComplete":
        call.assume(barrier.phase == phase, "invalid mbarrier: a 'noComplete' ends its phase")
    return phase.to(I64) | pending.to(I64) << _PENDING_SHIFT


@rule("llvm.nvvm.mbarrier.pending.count", passive=True)
def _pending_count(call: Call) -> Value:
    return (call.integer(0) >> _PENDING_SHIFT).to(I32)


@rule("llvm.nvvm.cp.async.mbarrier.arrive(.noinc)?(?:.shared)?")
def _arrive_after_copies(call: Call) -> None:
    barrier = mbarrier_at(call, call.pointer(0))
    barrier.arrivals_expected += int(not call[1])
    begin_operation(Wait.MBARRIER)
    add_move(barrier.moves, call.site()).is_arrival = BOOL(1)


@rule(
    f"llvm.nvvm.mbarrier.(?:test|try).wait(?:.parity)?(?:.tl)?{_SCOPE}",
    Effect.POLLS,
    ops="nvvm.mbarrier.try_wait nvvm.mbarrier.try_wait.parity",
    passive=True,
)
def _test(call: Call) -> Value:
    """A state names its phase by the parity alone, as PTX allows only the last two phases."""
    barrier = mbarriers.find(_touch(call, call.pointer(0), Mode.READ | Mode.ATOMIC), call.site())
    parity, is_relaxed = call.integer(1).to(I32) & 1, BOOL(bool(call["relaxed"]))
    is_complete = mbarriers.test(barrier, parity, is_relaxed, call.site())
    with when(~is_complete):
        end_turn_soon()
    return is_complete
