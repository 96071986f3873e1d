"""Finds barriers of the whole block that only some of its threads come to, or not together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from random import Random

from xdsl.dialects.builtin import i64
from xdsl.ir import Block, Operation, SSAValue

from xgpu.dialects import llvm
from xgpu.simulator.core.events import BarrierCompleted, BarrierReached, ThreadEnded, ThreadStarted
from xgpu.simulator.core.observing import Observer, State, observed_unit
from xgpu.simulator.core.reporting import Problem, fail, fail_with
from xgpu.simulator.core.state import Barrier, Thread, the_launch, this_thread
from xgpu.simulator.emit.control import set_bits, when
from xgpu.simulator.emit.records import Field, Link
from xgpu.simulator.emit.values import I32, I64, NULL, Ptr
from xgpu.simulator.rewrite.events import FunctionEntered, FunctionPlanned, OpExecuted, OpReached
from xgpu.simulator.rewrite.flow import Cycle, blocks_of
from xgpu.simulator.rewrite.plan import Plan
from xgpu.simulator.rules.base import Call, Effect, expect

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
_OUT_OF_STEP = Problem(
    "divergent barrier: {thread} waits here, and {other_thread} in another iteration of a loop",
    hint="every thread of a block must reach a barrier in the same iteration",
)


@OBSERVER.extends(Barrier)
class _Arrivals(State):
    first = Link(lambda: Thread)
    iterations = Field(I64)


@OBSERVER.extends(Thread)
class _Place(State):
    iterations = Field(I64)
    """A hash of the trips so far of all the loops around the op that it waits at."""


@dataclass
class _Loops:
    """The loops of one function in which threads wait."""

    plan: Plan
    around: dict[Block, list[Block]] = field(default_factory=dict[Block, list[Block]])
    """The headers of those that each block is in."""
    trips: dict[Block, SSAValue] = field(default_factory=dict[Block, SSAValue])
    """A stack slot for each."""
    block: Block | None = None

    def waits_at(self, op: Operation) -> bool:
        if (callee := self.plan.callees.get(op)) is not None:
            return callee.waits
        return op in self.plan.meanings and Effect.SUSPENDS in self.plan.meanings[op].rule.effect

    def counted(self, parts: Sequence[Block | Cycle], *, is_speculative: bool) -> Iterator[Cycle]:
        for loop in (part for part in parts if isinstance(part, Cycle)):
            blocks = list(blocks_of(loop.parts))
            latches = [
                each for each in blocks if each.last_op and loop.header in each.last_op.successors
            ]
            # LLVM joins nested loops that share a header, and their trips can then differ.
            is_one = len(latches) == 1 or not is_speculative
            if is_one and any(self.waits_at(op) for block in blocks for op in block.ops):
                yield loop
            yield from self.counted(loop.parts, is_speculative=is_speculative)


@OBSERVER.on(BarrierReached)
def _check_arrival(event: BarrierReached) -> None:
    thread, arrivals = this_thread(), _Arrivals.of(event.barrier)
    with when(event.is_aligned & (event.barrier.expected == 0)):
        first, ended = arrivals.first, the_launch().block_threads - thread.block.alive
        with when(ended != 0):
            fail(_SKIPPED, thread.site, ended)
        with when(first.is_null()):
            arrivals.first, arrivals.iterations = thread, _Place.of(thread).iterations
        with when(~first.is_null()), when(first.position != thread.position):
            fail_with(_MISMATCHED, thread.site, first.site, first.number)
        with when(arrivals.iterations != _Place.of(thread).iterations):
            fail_with(_OUT_OF_STEP, thread.site, first.site, first.number)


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


@OBSERVER.on(ThreadStarted)
def _start_thread(event: ThreadStarted) -> None:
    _Place.of(event.thread).clear()


@OBSERVER.on(FunctionPlanned)
def _plan(event: FunctionPlanned) -> None:
    observed_unit().notes[OBSERVER] = _Loops(event.plan)


@OBSERVER.on(FunctionEntered)
def _find_loops(event: FunctionEntered) -> None:
    loops: _Loops = observed_unit().notes[OBSERVER]
    add, is_speculative = event.copier.add, event.copier.output.target.is_speculative
    for loop in loops.counted(loops.plan.structure, is_speculative=is_speculative):
        loops.trips[loop.header] = add(llvm.AllocaOp(add(llvm.ConstantOp.integer(1, i64)), i64)).res
        for block in blocks_of(loop.parts):
            loops.around.setdefault(block, []).append(loop.header)


@OBSERVER.on(OpReached)
def _count_trips(event: OpReached) -> None:
    loops: _Loops = observed_unit().notes[OBSERVER]
    (copier, op), block = event, event.op.parent
    if not loops.trips or block is None:
        return
    if block is not loops.block and block in loops.trips:
        copier.native(op, _count_trip, [loops.trips[block]])
    loops.block = block
    _move(event, 1)
    entered = (header for each in op.successors for header in loops.around.get(each, ()))
    for header in dict.fromkeys(entered):
        if header not in loops.around.get(block, ()):
            zero = copier.add(llvm.ConstantOp.integer(0, i64))
            copier.add(llvm.StoreOp(zero, loops.trips[header]))


@OBSERVER.on(OpExecuted)
def _leave_wait(event: OpExecuted) -> None:
    _move(event, -1)


def _count_trip(call: Call) -> None:
    trips = expect(call.argument(0), Ptr)
    trips.store(trips.load(I64) + 1)


def _move(event: OpReached | OpExecuted, sign: int) -> None:
    """Adds the trips of the loops around a wait to the thread's hash, or takes them out again."""
    loops: _Loops = observed_unit().notes[OBSERVER]
    copier, op = event
    if op.parent is not None and op.parent in loops.around and loops.waits_at(op):
        slots = [loops.trips[header] for header in loops.around[op.parent]]
        copier.native(
            op, partial(_mix, sign=sign, salt=loops.plan.span + len(loops.plan.blocks)), slots
        )


def _mix(call: Call, sign: int, salt: int) -> None:
    place = _Place.of(this_thread())
    for depth, slot in enumerate(call.arguments):
        weight = sign * (Random(f"{salt} {depth}").getrandbits(64) | 1)
        place.iterations += expect(slot, Ptr).load(I64) * weight
