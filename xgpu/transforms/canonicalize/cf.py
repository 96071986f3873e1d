"""Branches whose outcome is known, and blocks that only pass control on."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from xdsl.ir import Block, Operation, SSAValue
from xdsl.rewriter import InsertPoint

from xgpu.dialects.core import arith, cf
from xgpu.transforms.utils.editing import inline_block

from .numbers import splat_number, width_of
from .registry import REWRITES

if TYPE_CHECKING:
    from .driver import Editor

Edge = tuple[Block, Sequence[SSAValue]]


def retarget(op: Operation, edges: Sequence[Edge], editor: Editor) -> bool:
    """Replace a branch with one that has `edges`: one, or the two of its condition."""
    if len(edges) == 1:
        new = cf.BranchOp(edges[0][0], *edges[0][1])
    else:
        new = cf.ConditionalBranchOp(op.operands[0], *edges[0], *edges[1])
        if (weights := op.properties.get("branch_weights")) is not None:
            new.properties["branch_weights"] = weights
    new.attributes |= op.attributes
    return editor.replace(op, new)


def _skip_empty(edge: Edge) -> Edge:
    """The edge that `edge` becomes when it skips the blocks that hold nothing but a branch."""
    (block, values), seen = edge, set[Block]()
    while isinstance(only := block.first_op, cf.BranchOp) and not only.attributes:
        if any(use.operation is not only for argument in block.args for use in argument.uses):
            break
        if block in seen:
            return edge
        seen.add(block)
        passed: dict[SSAValue, SSAValue] = dict(zip(block.args, values, strict=True))
        block, values = only.successor, [passed.get(value, value) for value in only.arguments]
    return block, values


@REWRITES.on(cf.BranchOp)
def simplify_branch(op: cf.BranchOp, editor: Editor) -> bool:
    block, target = op.parent, op.successor
    if block is None or target is block or op.attributes:
        return False
    if not target.has_one_use():
        edge = _skip_empty((target, op.arguments))
        return edge[0] is not target and retarget(op, [edge], editor)
    for argument in target.args:
        editor.replace_uses(argument, op.arguments[argument.index])
    # The branch that ends `target` may be the last way into another block.
    editor.revisit((target.last_op,))
    inline_block(target, op.arguments, InsertPoint.before(op))
    editor.erase(op)
    assert target.parent is not None
    target.parent.detach_block(target)
    return True


@REWRITES.on(cf.ConditionalBranchOp)
def simplify_conditional_branch(op: cf.ConditionalBranchOp, editor: Editor) -> bool:
    then, other = (op.then_block, op.then_arguments), (op.else_block, op.else_arguments)
    if (condition := splat_number(op.cond)) is not None:
        return retarget(op, [then if condition else other], editor)
    if op.then_block is op.else_block:
        values = [
            a if a is b else editor.insert(arith.SelectOp(op.cond, a, b), op).result
            for a, b in zip(op.then_arguments, op.else_arguments, strict=True)
        ]
        return retarget(op, [(op.then_block, values)], editor)
    edges = [_skip_empty(then), _skip_empty(other)]
    return [block for block, _ in edges] != list(op.successors) and retarget(op, edges, editor)


@REWRITES.on(cf.SwitchOp)
def simplify_switch(op: cf.SwitchOp, editor: Editor) -> bool:
    flag, cases = splat_number(op.flag), op.case_values.get_values() if op.case_values else ()
    if flag is None and cases:
        return False
    modulus = 1 << width_of(op.flag.type)
    taken = next((i for i, case in enumerate(cases, 1) if (case - (flag or 0)) % modulus == 0), 0)
    return retarget(op, [(op.successors[taken], op.successor_operands(taken))], editor)


@REWRITES.on(cf.AssertOp)
def drop_true_assertion(op: cf.AssertOp, editor: Editor) -> bool:
    return bool(splat_number(op.arg)) and editor.erase(op)
