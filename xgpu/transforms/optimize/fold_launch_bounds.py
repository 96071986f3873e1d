"""Folds the integers and conditions that the bounds of a launch decide."""

from dataclasses import dataclass
from typing import ClassVar, cast

from xdsl.ir import Block, Operation, Region, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter
from xdsl.traits import ConstantLike

from xgpu.analysis.integer_ranges import IntegerRanges
from xgpu.analysis.launch_bounds import BoundsAnalysis
from xgpu.analysis.linear_forms import LinearForm, LinearForms
from xgpu.dialects import gpu
from xgpu.dialects.core import arith, scf
from xgpu.ir import IfElse, IntegerOperation, Selection
from xgpu.ir.intervals import TRUE, Interval, compare, subtract
from xgpu.support.integers import ceil_divide
from xgpu.transforms.base import ops_within
from xgpu.transforms.utils.editing import Emitter, inline_block, replace_op

from .base import Constants, RangePass, erase_if_unused

MAX_GUARDED_TRIPS = 16
"""The most trips of a loop that gets a guard on each. Guards pay only if it is unrolled."""

_KEEPS_LEFT_IF = {"mins": "sle", "minu": "ule", "maxs": "sge", "maxu": "uge", "remu": "ult"}


@dataclass(frozen=True)
class FoldLaunchBoundsPass(RangePass):
    """
    Replaces each integer of device code that can have only one value, such as a known size or
    the id along a size of 1, and removes guards whose outcome is known. A loop that starts at a
    thread's id, but has the same number of trips in every thread, gets constant bounds.
    """

    name: ClassVar[str] = "gpu-fold-launch-bounds"

    def prepare(self, function: Operation, bounds: BoundsAnalysis) -> None:
        """Expand global ids with the known block size, which lowering would read at run time."""
        for op in ops_within(function, gpu.GlobalIdOp):
            if (size := bounds.at(op).block[op.axis].exact) is None or op.bound is not None:
                continue
            emit = Emitter.before(op)
            start = emit(arith.MuliOp(emit(gpu.BlockIdOp(op.axis)), emit.as_index(size)))
            replace_op(op, [emit(arith.AddiOp(start, emit(gpu.ThreadIdOp(op.axis))))])

    def transform(self, function: Operation, ranges: IntegerRanges) -> None:
        constant = Constants(function, ranges)
        # Ranges are of the function as it was, so all is decided before anything changes.
        loops = [op for op in ranges.ops if isinstance(op, scf.ForOp) and _may_count(op, ranges)]
        forms = LinearForms(ranges) if loops else None
        counted = [(loop, _trips(loop, ranges, forms)) for loop in loops if forms]
        guards = [(op, ranges.of(_condition(op), op)) for op in ranges.ops if IfElse.find(op)]
        forwarded = [(op, _same_operand(op, ranges)) for op in ranges.ops]
        for op in ranges.ops:
            for result in op.results:
                if not ranges.bits(result.type) or (number := ranges.of(result).exact) is None:
                    continue
                if not op.has_trait(ConstantLike):
                    result.replace_all_uses_with(constant(number, result.type))
        for op, position in forwarded:
            if position is not None:
                op.results[0].replace_all_uses_with(op.operands[position])
        for loop, found in counted:
            if found is not None:
                _count_from_zero(loop, *found, constant)
        for op in reversed(ranges.ops):
            erase_if_unused(op)
        _remove_guards([(op, known == TRUE) for op, known in guards if known.exact is not None])
        constant.erase_unused()


def _same_operand(op: Operation, ranges: IntegerRanges) -> int | None:
    """The position of an operand that always equals the result."""
    if Selection.find(op) and ranges.bits(op.operands[0].type):
        return {None: None, 0: 2, -1: 1}[ranges.of(op.operands[0], op).exact]
    operation = IntegerOperation.of(op)
    if operation is None or not (bits := ranges.bits(op.results[0].type)):
        return None
    left, right = (ranges.of(value, op) for value in op.operands)
    if operation == "rems" and min(left.low, right.low) >= 0:
        operation = "remu"
    if (predicate := _KEEPS_LEFT_IF.get(operation)) is None:
        identity = {"add": 0, "mul": 1}.get(operation)
        is_kept = [identity is not None and side.exact == identity for side in (right, left)]
    else:
        is_kept = [
            compare(predicate, left, right, bits) == TRUE,
            compare(predicate, right, left, bits) == TRUE and operation != "remu",
        ]
    return is_kept.index(True) if any(is_kept) else None


def _may_count(loop: scf.ForOp, ranges: IntegerRanges) -> bool:
    lower, upper, step = (ranges.of(value, loop) for value in (loop.lb, loop.ub, loop.step))
    if loop.unsigned_cmp is not None and min(lower.low, upper.low) < 0:
        return False
    return (step.exact or 0) > 0 and None in (lower.exact, upper.exact)


def _trips(
    loop: scf.ForOp, ranges: IntegerRanges, forms: LinearForms
) -> tuple[Interval, int] | None:
    """The number of trips, and the step, if the loop is better counted from zero."""
    lower, upper, steps = (ranges.of(value, loop) for value in (loop.lb, loop.ub, loop.step))
    difference = LinearForm.combine([(forms.of(loop.ub), 1), (forms.of(loop.lb), -1)])
    if (distance := subtract(upper, lower).meet(forms.interval(difference))) is None:
        return None
    step = steps.low
    trips = Interval(*(max(ceil_divide(end, step), 0) for end in distance))
    is_nearly_even = trips.high == trips.low + 1 and trips.high <= MAX_GUARDED_TRIPS
    largest = Interval.signed(ranges.bits(loop.lb.type)).high
    if (trips.exact is None and not is_nearly_even) or trips.high * step > largest:
        return None
    return (trips, step) if lower.high + (trips.high - 1) * step <= largest else None


def _count_from_zero(loop: scf.ForOp, trips: Interval, step: int, constant: Constants) -> None:
    type, lower, upper, body = loop.lb.type, loop.lb, loop.ub, loop.body.block
    loop.operands[0], loop.operands[1] = constant(0, type), constant(trips.high * step, type)
    loop.operands[2] = constant(step, type)
    old, *carried = body.args
    counter = body.insert_arg(type, 0, loop.location)
    work = Block()
    if trips.exact is None:
        inline_block(body, body.args, InsertPoint.at_end(work))
    emit = Emitter(InsertPoint.at_start(body), loop.location)
    old.replace_all_uses_with(position := emit(arith.AddiOp(lower, counter)))
    body.erase_arg(old)
    if trips.exact is None:
        emit, skip = Emitter.at_end(body, loop.location), Region()
        if carried:
            skip.add_block(Block())
            Emitter.at_end(skip.block, loop.location).op(scf.YieldOp(*carried))
        is_inside = emit(arith.CmpiOp(position, upper, "slt"))
        guard = emit.op(scf.IfOp(is_inside, loop.result_types, Region(work), skip))
        emit.op(scf.YieldOp(*guard.results))


def _condition(guard: Operation) -> SSAValue:
    return cast(IfElse, IfElse.find(guard)).condition(guard)


def _remove_guards(guards: list[tuple[Operation, bool]]) -> None:
    """Replace each guard by the region that runs, outermost first, so that each op moves once."""
    dropped = set[Operation]()
    for guard, holds in guards:
        if guard in dropped:
            continue
        taken, other = guard.regions if holds else reversed(guard.regions)
        dropped.update(other.walk())
        values: tuple[SSAValue, ...] = ()
        if taken.first_block is not None:
            end = cast(Operation, taken.block.last_op)
            values = tuple(end.operands)
            Rewriter.erase_op(end)
            inline_block(taken.block, (), InsertPoint.before(guard))
        condition = _condition(guard).owner
        replace_op(guard, values)
        if isinstance(condition, Operation):
            erase_if_unused(condition)
