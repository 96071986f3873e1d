"""Conditions and loops whose outcome is known, and the results that they need not carry."""

from collections.abc import Sequence

from xdsl.ir import BlockArgument, Operation, SSAValue

from xgpu.dialects.core import arith, scf
from xgpu.dialects.core.structure import terminator
from xgpu.support.integers import unsigned

from .driver import Editor
from .numbers import splat_number, width_of
from .registry import FOLDS, REWRITES, Folded


@REWRITES.on(scf.YieldOp)
def revisit_parent(op: scf.YieldOp, editor: Editor) -> bool:
    editor.revisit((op.parent_op(),))
    return False


def _keep_results(op: Operation, new: Operation, kept: Sequence[int], editor: Editor) -> bool:
    """Replace `op` with `new`, which has its regions and the `kept` ones of its results."""
    for region in new.regions:
        end = terminator(region)
        editor.revisit(value.owner for value in end.operands)
        end.operands = [end.operands[position] for position in kept]
    new.attributes |= op.attributes
    for position, result in zip(kept, editor.insert(new, op).results, strict=True):
        editor.replace_uses(op.results[position], result)
    return editor.erase(op)


@REWRITES.on(scf.IfOp)
def simplify_if(op: scf.IfOp, editor: Editor) -> bool:
    if (condition := splat_number(op.cond)) is not None:
        block = (op.true_region if condition else op.false_region).first_block
        return editor.erase(op) if block is None else editor.inline(op, block)
    if not op.results:
        if (other := op.false_region.first_block) and other.first_op is other.last_op:
            op.false_region.erase_block(other)
        return False
    ends = [terminator(region) for region in op.regions]
    for result, then, other in zip(op.results, *(end.operands for end in ends), strict=True):
        is_outside = (
            then.owner.parent is not ends[0].parent and other.owner.parent is not ends[1].parent
        )
        if is_outside and result.first_use is not None:
            editor.replace_uses(
                result, editor.insert(arith.SelectOp(op.cond, then, other), op).result
            )
    kept = [result.index for result in op.results if result.first_use is not None]
    if len(kept) == len(op.results):
        return False
    types = [op.results[position].type for position in kept]
    new = scf.IfOp(op.cond, types, op.detach_region(0), op.detach_region(0))
    return _keep_results(op, new, kept, editor)


@REWRITES.on(scf.IndexSwitchOp)
def simplify_index_switch(op: scf.IndexSwitchOp, editor: Editor) -> bool:
    if (flag := splat_number(op.arg)) is None:
        return False
    regions = dict(zip(op.cases.get_values(), op.case_regions, strict=True))
    return editor.inline(op, regions.get(flag, op.default_region).block)


@REWRITES.on(scf.ExecuteRegionOp)
def inline_execute_region(op: scf.ExecuteRegionOp, editor: Editor) -> bool:
    block = op.region.first_block
    if (
        op.no_inline
        or block is None
        or block.next_block
        or not isinstance(block.last_op, scf.YieldOp)
    ):
        return False
    return editor.inline(op, block)


def _trip_count(lower: SSAValue, upper: SSAValue, step: SSAValue, is_unsigned: bool) -> int | None:
    if lower is upper:
        return 0
    first, last, stride = numbers = [splat_number(value) for value in (lower, upper, step)]
    if is_unsigned:
        first, last, stride = (n and unsigned(n, width_of(step.type)) for n in numbers)
    if first is None or last is None:
        return None
    if last <= first:
        return 0
    return None if stride is None or stride <= 0 else -((first - last) // stride)


@FOLDS.on(scf.ParallelOp)
def fold_empty_parallel(op: scf.ParallelOp) -> Folded:
    loops = zip(op.lowerBound, op.upperBound, op.step, strict=True)
    return op.initVals if any(_trip_count(*loop, False) == 0 for loop in loops) else None


@REWRITES.on(scf.ParallelOp)
def drop_single_trips(op: scf.ParallelOp, editor: Editor) -> bool:
    loops = list(zip(op.lowerBound, op.upperBound, op.step, strict=True))
    single = [position for position, loop in enumerate(loops) if _trip_count(*loop, False) == 1]
    # An attribute may be a mapping, which has an entry for each dimension.
    if not single or op.attributes or (op.results and len(single) == len(loops)):
        return False
    body = op.body.block
    if len(single) == len(loops):
        return editor.inline(op, body, op.lowerBound)
    for position in reversed(single):
        editor.replace_uses(body.args[position], loops.pop(position)[0])
        body.erase_arg(body.args[position])
    lower, upper, steps = zip(*loops, strict=True)
    return editor.replace(op, scf.ParallelOp(lower, upper, steps, op.detach_region(0), op.initVals))


@REWRITES.on(scf.ParallelOp)
def merge_nested_parallel(op: scf.ParallelOp, editor: Editor) -> bool:
    body = op.body.block
    if not isinstance(inner := body.first_op, scf.ParallelOp) or inner.next_op is not body.last_op:
        return False
    if any(each.results or each.attributes for each in (op, inner)):
        return False
    if not set(body.args).isdisjoint(inner.operands):
        return False
    for position, counter in enumerate(body.args):
        editor.replace_uses(counter, inner.body.block.insert_arg(counter.type, position))
    lower, upper = [*op.lowerBound, *inner.lowerBound], [*op.upperBound, *inner.upperBound]
    steps = [*op.step, *inner.step]
    editor.revisit((op.parent_op(),))
    return editor.replace(op, scf.ParallelOp(lower, upper, steps, inner.detach_region(0)))


@REWRITES.on(scf.ForOp)
def simplify_for(op: scf.ForOp, editor: Editor) -> bool:
    is_unsigned, body = op.unsigned_cmp is not None, op.body.block
    if (trips := _trip_count(op.lb, op.ub, op.step, is_unsigned)) == 0:
        return editor.replace(op, op.iter_args)
    if trips == 1:
        return editor.inline(op, body, [op.lb, *op.iter_args])
    end, kept, dropped = terminator(op.body), list[int](), list[BlockArgument]()
    for result, initial, carried in zip(op.results, op.iter_args, body.args[1:], strict=True):
        if end.operands[result.index] in (initial, carried):
            editor.replace_uses(carried, initial)
            editor.replace_uses(result, initial)
        if result.first_use is None and carried.first_use is None:
            dropped.append(carried)
        else:
            kept.append(result.index)
    if not dropped:
        return False
    for argument in reversed(dropped):
        body.erase_arg(argument)
    initial = [op.iter_args[position] for position in kept]
    new = scf.ForOp(op.lb, op.ub, op.step, initial, op.detach_region(0), unsigned=is_unsigned)
    return _keep_results(op, new, kept, editor)
