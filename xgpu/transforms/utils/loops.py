"""Builds the loops of the scf dialect, and rewrites one kind into another."""

from collections.abc import Callable, Sequence
from typing import cast

from xdsl.dialects.builtin import IndexType
from xdsl.ir import Block, Operation, Region, SSAValue

from xgpu.dialects.core import scf
from xgpu.dialects.core.structure import terminator
from xgpu.dialects.missing_passes import BUFFERIZE
from xgpu.support.errors import Error
from xgpu.transforms.utils.editing import Emitter, inline_block, replace_op


def open_if(emit: Emitter, condition: SSAValue) -> Emitter:
    """Insert an `scf.if` without results, and go on within it."""
    return _enter(emit, scf.IfOp(condition, (), Region(Block())), scf.YieldOp())


def open_for(
    emit: Emitter, lower: SSAValue, upper: SSAValue, step: SSAValue
) -> tuple[Emitter, SSAValue]:
    """Insert an `scf.for` without results, and go on within it with its counter."""
    body = Block(arg_types=[IndexType()])
    return _enter(emit, scf.ForOp(lower, upper, step, (), body), scf.YieldOp()), body.args[0]


def open_parallel(
    emit: Emitter,
    lower: Sequence[SSAValue],
    upper: Sequence[SSAValue],
    steps: Sequence[SSAValue],
    initial: Sequence[SSAValue] = (),
) -> tuple[Emitter, scf.ParallelOp]:
    """Insert an `scf.parallel`, and go on before its `scf.reduce`, which is empty."""
    body = Region(Block(arg_types=[IndexType()] * len(steps)))
    loop = scf.ParallelOp(lower, upper, steps, body, initial)
    return _enter(emit, loop, scf.ReduceOp()), loop


def carry_through(
    emit: Emitter,
    bounds: Sequence[tuple[SSAValue, SSAValue, SSAValue]],
    initial: Sequence[SSAValue],
    trip: Callable[[Emitter, Sequence[SSAValue], Sequence[SSAValue]], Sequence[SSAValue]],
    counters: Sequence[SSAValue] = (),
) -> Sequence[SSAValue]:
    """A nest of `scf.for`. `trip` takes the counters and the carried values, and gives the next."""
    if not bounds:
        return trip(emit, counters, initial)
    body = Block(arg_types=[IndexType(), *(value.type for value in initial)])
    loop, within = (
        emit.op(scf.ForOp(*bounds[0], initial, body)),
        Emitter.at_end(body, emit.location),
    )
    counter, *carried = body.args
    within.op(scf.YieldOp(*carry_through(within, bounds[1:], carried, trip, (*counters, counter))))
    return loop.results


def _enter(emit: Emitter, op: Operation, end: Operation) -> Emitter:
    return Emitter.before(Emitter.at_end(emit.op(op).regions[0].block, emit.location).op(end))


def forall_to_parallel(op: scf.ForallOp) -> scf.ParallelOp:
    if op.outputs:
        raise Error.at(op, "cannot lower 'scf.forall' with 'shared_outs'", hint=BUFFERIZE)
    emit = Emitter.before(op)
    lower, upper, steps = ([emit.as_index(bound) for bound in each] for each in op.bounds())
    if not steps:
        # `scf.parallel` needs a dimension, and one trip does the same as none.
        lower, upper, steps = ([emit.as_index(number)] for number in (0, 1, 1))
        op.body.block.insert_arg(steps[0].type, 0)
    end = terminator(op.body)
    Emitter.before(end).op(scf.ReduceOp())
    replace_op(end, ())
    loop = emit.op(scf.ParallelOp(lower, upper, steps, op.detach_region(0)))
    loop.attributes |= op.attributes
    replace_op(op, ())
    return loop


def parallel_to_for(op: scf.ParallelOp) -> None:
    """Replace `op` with a nest of `scf.for`, which carries the reductions."""
    emit, reduce = Emitter.before(op), op.reduce
    carried: Sequence[SSAValue] = op.initVals
    counters: list[SSAValue] = []
    nest: list[scf.ForOp] = []
    for lower, upper, step in zip(op.lowerBound, op.upperBound, op.step, strict=True):
        body = Block(arg_types=[step.type, *op.result_types])
        nest.append(emit.op(scf.ForOp(lower, upper, step, carried, body)))
        if len(nest) > 1:
            emit.op(scf.YieldOp(*nest[-1].results))
        counter, *carried = body.args
        counters.append(counter)
        emit = Emitter.at_end(body, op.location)
    inline_block(op.body.block, counters, emit.point)
    reduced = [
        inline_reduction(region.block, (total, value), reduce)
        for region, total, value in zip(reduce.reductions, carried, reduce.args, strict=True)
    ]
    replace_op(reduce, ())
    emit.op(scf.YieldOp(*reduced))
    nest[-1].attributes |= op.attributes
    replace_op(op, nest[0].results)


def inline_reduction(block: Block, arguments: Sequence[SSAValue], before: Operation) -> SSAValue:
    """Put the body of a reduction of `arguments` before an op, and return its result."""
    end = cast(Operation, block.last_op)
    inline_block(block, arguments, Emitter.before(before).point)
    (result,) = end.operands
    replace_op(end, ())
    return result
