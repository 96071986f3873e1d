"""Folds the integers that their ranges decide."""

from dataclasses import dataclass
from typing import ClassVar

from xdsl.ir import Operation, SSAValue
from xdsl.rewriter import InsertPoint
from xdsl.traits import ConstantLike

from xgpu.analysis.called_ranges import ranges_across_calls
from xgpu.analysis.integer_ranges import IntegerRanges, is_signless
from xgpu.ir import IntegerOperation, Interval

from .base import Pass
from .canonicalize import canonicalize
from .utils.editing import Emitter, constant_of


@dataclass(frozen=True)
class IntRangeOptimizationsPass(Pass):
    """
    Replaces each integer that can have only one value by a constant, and removes a remainder whose
    dividend is less than its divisor. Ranges come from constants, loops, conditions, the `range` of
    a vendor's id and [launch bounds](../launch-bounds.md), and follow branches and calls.
    """

    name: ClassVar[str] = "int-range-optimizations"

    def run(self, root: Operation) -> None:
        for function, ranges in ranges_across_calls(root).items():
            _fold(function, ranges)
        canonicalize(root, rewrites=False)


def _fold(function: Operation, ranges: IntegerRanges) -> None:
    # Ranges are of the function as it was, so all is decided before anything changes.
    needless = [op for op in ranges.ops if _is_needless_remainder(op, ranges)]
    for op in (function, *ranges.ops):
        if op.has_trait(ConstantLike, value_if_unregistered=False):
            continue
        for result in op.results:
            _replace_if_known(result, ranges, Emitter.before(op))
        for block in (block for region in op.regions for block in region.blocks):
            for argument in block.args:
                _replace_if_known(
                    argument, ranges, Emitter(InsertPoint.at_start(block), op.location)
                )
    for op in needless:
        op.results[0].replace_all_uses_with(op.operands[0])


def _replace_if_known(value: SSAValue, ranges: IntegerRanges, emit: Emitter) -> None:
    is_used = value.first_use is not None and is_signless(value.type)
    if is_used and (number := ranges.of(value).exact) is not None:
        value.replace_all_uses_with(emit(constant_of(value.type, number)))


def _is_needless_remainder(op: Operation, ranges: IntegerRanges) -> bool:
    if IntegerOperation.of(op) not in ("rems", "remu") or not ranges.bits(op.results[0].type):
        return False
    dividend, divisor = (ranges.of(value, op) for value in op.operands)
    return dividend.within(Interval(0, divisor.low - 1))
