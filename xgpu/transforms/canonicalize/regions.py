"""Removes unreachable blocks and needless block arguments."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from xdsl.ir import Block, Region

from xgpu.dialects.core import cf
from xgpu.syntax.dominance import reverse_postorder

from .cf import retarget

if TYPE_CHECKING:
    from .driver import Editor


def simplify_region(region: Region, editor: Editor) -> bool:
    if (entry := region.first_block) is None:
        return False
    order = reverse_postorder(entry)
    reachable = set(order)
    unreachable = [block for block in region.blocks if block not in reachable]
    for block in unreachable:
        editor.revisit(value.owner for op in block.walk() for value in op.operands)
        region.detach_block(block)
        block.drop_all_references()
    changes = [_drop_arguments(block, editor) for block in order[1:] if block.args]
    if unreachable:
        editor.revisit(block.last_op for block in order)
    return bool(unreachable) or any(changes)


def _drop_arguments(block: Block, editor: Editor) -> bool:
    edges = [(use.operation, use.index) for use in block.uses]
    if not all(isinstance(op, cf.BranchOp | cf.ConditionalBranchOp) for op, _ in edges):
        return False
    passed = [cast(cf.BranchOp, op).successor_operands(index) for op, index in edges]
    for argument in block.args:
        if len(sources := {values[argument.index] for values in passed} - {argument}) == 1:
            editor.replace_uses(argument, sources.pop())
    if not (unused := [argument for argument in block.args if argument.first_use is None]):
        return False
    kept = [argument.index for argument in block.args if argument.first_use is not None]
    for op in dict.fromkeys(op for op, _ in edges):
        branch = cast(cf.BranchOp, op)
        targets = [(each, branch.successor_operands(i)) for i, each in enumerate(op.successors)]
        retarget(op, [(b, [v[i] for i in kept] if b is block else v) for b, v in targets], editor)
    for argument in reversed(unused):
        block.erase_arg(argument)
    return True
