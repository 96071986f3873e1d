"""Common subexpression elimination."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cache
from typing import ClassVar

from xdsl.ir import Block, Operation, Region
from xdsl.traits import Commutative, IsolatedFromAbove

from xgpu.analysis.effects import Effects, effects_of, is_dead
from xgpu.syntax.dominance import dominator_tree
from xgpu.transforms.base import Pass
from xgpu.transforms.utils.editing import attributes_key, replace_op

_Known = dict[Hashable, Operation]


@dataclass(frozen=True)
class CSEPass(Pass):
    """
    Replaces an op without effects by an equal one that dominates it, and a load by an equal one
    in its block with no write or barrier between them. Ops that involve other threads all stay.
    """

    name: ClassVar[str] = "cse"

    def run(self, root: Operation) -> None:
        eliminate_common_subexpressions(root)


def eliminate_common_subexpressions(root: Operation) -> None:
    for region in root.regions:
        _visit_region(region, {})


def _visit_region(region: Region, known: _Known) -> None:
    """Merge equal ops in `region`. `known` holds the ops that dominate it, and is restored."""
    if (entry := region.first_block) is None:
        return
    children = dominator_tree(entry)
    pending = [(entry, len(known))]
    outer = len(known)
    while pending:
        block, size = pending.pop()
        _shrink(known, size)
        _visit_block(block, known)
        pending += [(child, len(known)) for child in children[block]]
    _shrink(known, outer)


def _shrink(known: _Known, size: int) -> None:
    while len(known) > size:
        known.popitem()


def _visit_block(block: Block, known: _Known) -> None:
    loads: _Known = {}
    for op in block.ops:
        for region in op.regions:
            _visit_region(region, {} if op.has_trait(IsolatedFromAbove) else known)
        if is_dead(op):
            block.erase_op(op)
        elif (effects := effects_of(op)) >= Effects.OBSERVABLE:
            loads.clear()
        elif op.results and not op.regions and not op.successors and effects <= Effects.READS:
            first = (loads if effects else known).setdefault(_key(op), op)
            if first is not op:
                replace_op(op, first.results)


@cache
def _is_commutative(kind: type[Operation]) -> bool:
    return kind.has_trait(Commutative)


def _key(op: Operation) -> Hashable:
    operands = sorted(op.operands, key=id) if _is_commutative(type(op)) else op.operands
    return type(op), tuple(operands), tuple(op.result_types), attributes_key(op)
