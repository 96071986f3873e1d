"""
`wgmma` and `setmaxnreg`.

A product's results are values of the kernel, so they are computed when it is issued. For observers,
it reads workgroup memory until a thread of the warpgroup has waited for it.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from xgpu.simulator.asynchronous import products
from xgpu.simulator.asynchronous.lifetime import take_off, warpgroup_signal
from xgpu.simulator.asynchronous.moves import all_but, begin_operation, complete_groups
from xgpu.simulator.asynchronous.products import ROW_BYTES, WARP_ROWS
from xgpu.simulator.asynchronous.records import WARP, WARPGROUP, Flight, Group, Queue
from xgpu.simulator.core import events
from xgpu.simulator.core.events import Proxy, Wait
from xgpu.simulator.core.observing import notify
from xgpu.simulator.core.state import Thread, the_launch, this_thread
from xgpu.simulator.emit.control import Loop, Variable, counting, when
from xgpu.simulator.emit.functions import Int32, native
from xgpu.simulator.emit.values import (
    BOOL,
    F16,
    F32,
    F64,
    I8,
    I32,
    I64,
    NULL,
    Float,
    Int,
    Ptr,
    Value,
    integer,
    intrinsic,
    scratch,
    select,
)

from .base import Call, Effect, rule
from .products import BITS, decode, whole_subgroup
from .waiting import Meeting, give_way

_REGISTER_FILE = 1 << 16
_FEWEST_REGISTERS, _MOST_REGISTERS = 24, 256


class Factor(NamedTuple):
    """A or B."""

    kind: str
    place: Int | Sequence[Int]
    """A descriptor, or a lane's four registers."""
    is_transposed: bool = False
    is_negated: bool = False


def depth_of(kind: str) -> int:
    return 8 * ROW_BYTES // BITS.get(kind, 1)


def _decode(factor: Factor, first: int, count: int) -> None:
    def element(rows: Ptr, index: Int) -> Float:
        if factor.kind == "b1":
            return (rows + (index >> 3)).load(I8).bit(index & 7).cast("uitofp", F64)
        type = integer(BITS[factor.kind])
        value = decode((rows + index * type.bytes).load(type), factor.kind)
        wide = value.to(F64) if isinstance(value, Float) else value.cast("sitofp", F64)
        return wide * -1 if factor.is_negated else wide

    products.decode_rows(first, count, depth_of(factor.kind), element)


def _prepare(call: Call, meeting: Meeting, a: Factor, b: Factor, columns: int) -> None:
    """Reads and decodes the factors, for the whole warp."""
    queue, rows = take_off().queues[Group.PRODUCTS], products.packed_rows()
    warp, site = this_thread().index % WARPGROUP // WARP, call.site("'wgmma' load")
    if isinstance(a.place, Int):
        begin_operation(Wait.PRODUCT_GROUP, Proxy.ASYNC)
        part = warp * WARP_ROWS, I32(WARP_ROWS), BOOL(a.is_transposed)
        products.gather_rows(rows, a.place, *part, queue, site)
    else:
        for lane in counting(WARP):
            for index in range(4):
                row, column = (lane >> 2) + index % 2 * 8, (lane & 3) * 4 + index // 2 * 16
                register = (meeting.mailbox(lane) + 4 * index).load(I32)
                (rows + (row * ROW_BYTES + column)).store(register)
    # All four warps read B until the same wait, so one record of that is enough.
    assert isinstance(b.place, Int)
    begin_operation(select(warp == 0, I32(Wait.PRODUCT_GROUP), Wait.NONE), Proxy.ASYNC)
    part, queue = (
        (I32(0), I32(columns), BOOL(b.is_transposed)),
        select(warp == 0, queue, Queue.at(NULL)),
    )
    products.gather_rows(rows + WARP_ROWS * ROW_BYTES, b.place, *part, queue, site)
    _decode(a, 0, WARP_ROWS)
    _decode(b, WARP_ROWS, columns)


def multiply(
    call: Call, a: Factor, b: Factor, sums: Ptr, kind: str, columns: int, adds: Int, saturate: bool
) -> None:
    """Updates the lane's accumulators of type `kind`, which are at `sums`."""
    issuer, present = take_off(), the_launch().block_threads - (this_thread().index & -WARPGROUP)
    message = f"'{call.name}' needs a warpgroup of {WARPGROUP} threads, but has {{}}"
    call.require(present >= WARPGROUP, message, present)
    call.assume(issuer.has_fenced, "missing fence: no 'wgmma.fence' precedes this first 'wgmma'")
    issuer.last_product = issuer.queues[Group.PRODUCTS].committed + 1
    notify(events.SubgroupBarrierReached(call.site()))
    meeting = whole_subgroup(call, *(() if isinstance(a.place, Int) else a.place))
    # The lanes go on one after another, and no other warp runs between them.
    with when(meeting.lane == 0):
        _prepare(call, meeting, a, b, columns)
    count, type = columns // 2, {"f16": F16, "f32": F32, "s32": I32}[kind]
    wide = scratch(count * F64.bytes)
    for index in counting(count):
        old = (sums + index * type.bytes).load(type)
        old = old.to(F64) if isinstance(old, Float) else old.cast("sitofp", F64)
        (wide + index * F64.bytes).store(select(adds, old, 0))
    products.add_products(wide, I32(count), I32(depth_of(a.kind)))
    for index in counting(count):
        total = (wide + index * F64.bytes).load(F64)
        (sums + index * type.bytes).store(_narrowed(total, kind, saturate))


def _narrowed(total: Float, kind: str, saturate: bool) -> Value:
    if kind != "s32":
        return total.to(F16 if kind == "f16" else F32)
    exact = total.cast("fptosi", I64)
    if saturate:
        exact = intrinsic("smin", intrinsic("smax", exact, I64(-(2**31))), I64(2**31 - 1))
    return exact.to(I32)


@rule("llvm.nvvm.wgmma.fence.sync.aligned", ops="nvvm.wgmma.fence.aligned nvvm.wgmma.mma_async")
def _fence(call: Call) -> None:
    take_off().has_fenced = BOOL(1)


@rule("llvm.nvvm.wgmma.commit_group.sync.aligned", ops="nvvm.wgmma.commit.group.sync.aligned")
def _commit(call: Call) -> None:
    take_off().queues[Group.PRODUCTS].committed += 1
    the_launch().progress += 1


def _block_threads() -> Thread:
    thread = this_thread()
    return thread.block.cluster.threads[thread.block.rank * the_launch().block_threads]


def _warp_queues() -> Iterator[Queue]:
    """A native loop over the warps of this warpgroup, whose first lanes hold their products."""
    first = this_thread().index & -WARPGROUP
    threads = (the_launch().block_threads - first).min(WARPGROUP)
    for warp in counting((threads + (WARP - 1)) // WARP):
        yield Flight.current().issuer(_block_threads()[first + warp * WARP]).queues[Group.PRODUCTS]


@native()
def _fewest_committed() -> Int32:
    fewest = Variable(I32(-1))
    for queue in _warp_queues():
        fewest.value = fewest.value.min(queue.committed)
    return fewest.value


@native()
def _finish_products(groups: Int32) -> None:
    signal = warpgroup_signal(this_thread())
    for queue in _warp_queues():
        with when(~queue.first.is_null()), when(queue.first.group < groups):
            complete_groups(queue, groups, signal.agent)
            notify(events.AgentFinished(signal))
            notify(events.SignalRaised(signal))
    notify(events.SignalSeen(signal, BOOL(0)))


@rule(
    "llvm.nvvm.wgmma.wait_group.sync.aligned",
    Effect.SUSPENDS | Effect.IN_STEP,
    ops="nvvm.wgmma.wait.group.sync.aligned",
)
def _wait(call: Call) -> None:
    """A product is complete when all four warps' parts are, so one thread can tell others."""
    issuer = take_off()
    groups = all_but(issuer.queues[Group.PRODUCTS], call.integer(0).to(I32))
    with Loop() as loop:
        loop.stop_if(_fewest_committed() >= groups)
        give_way(call)
    _finish_products(groups)
    issuer.products_done = issuer.products_done.max(groups)


@native()
def _registers_in_block() -> Int32:
    total, threads = Variable(I32(0)), _block_threads()
    for thread in (threads[index] for index in counting(the_launch().block_threads)):
        held = Flight.current().issuer(thread).registers.max(_FEWEST_REGISTERS)
        total.value += select(thread.subgroup.alive.bit(thread.lane), held, 0)
    return total.value


@rule("llvm.nvvm.setmaxnreg.(inc|dec).sync.aligned.u32", Effect.SUSPENDS, ops="nvvm.setmaxregister")
def _set_registers(call: Call) -> None:
    """What a thread starts with is up to ptxas, so one that has not said counts as the fewest."""
    issuer, count = take_off(), call.integer(0)
    is_valid = (count % 8 == 0) & (count >= _FEWEST_REGISTERS) & (count <= _MOST_REGISTERS)
    call.require(is_valid, "'setmaxnreg' takes a multiple of 8 from 24 to 256, not {}", count)
    held, grows = issuer.registers, call[1] == "inc"
    message = f"'setmaxnreg.{call[1]}' cannot go from {{}} registers to {{}}"
    call.assume((held == 0) | (held <= count if grows else held >= count), message, held, count)
    if grows:
        with when(this_thread().lane == 0), Loop() as loop:
            more = (count - held.max(_FEWEST_REGISTERS).min(count)) * WARP
            loop.stop_if(_registers_in_block() + more <= _REGISTER_FILE)
            give_way(call)
        Meeting(call, mask=I32(-1))
    issuer.registers = count
    the_launch().progress += 1
