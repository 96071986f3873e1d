"""Chooses how far LLVM unrolls device loops."""

from dataclasses import dataclass, replace
from functools import cache
from math import prod
from typing import ClassVar

from xdsl.dialects.builtin import BoolAttr, IndexType, IntegerAttr, i32
from xdsl.ir import Operation, Region
from xdsl.traits import ConstantLike, IsTerminator

from xgpu.analysis.coarsening import coarsenings
from xgpu.analysis.integer_ranges import IntegerRanges
from xgpu.dialects import llvm
from xgpu.dialects.core import scf
from xgpu.ir import Call, Convergent, Expensive, IfElse, IntegerOperation
from xgpu.ir.intervals import Interval, subtract
from xgpu.support.integers import ceil_divide

from .base import RangePass

_HINT = "loop_annotation"

_UNCOUNTED_COPIES = 4
"""The copies of the body in a loop that needs another to do its last trips."""
_UNCOUNTED_SIZE = 16
"""The most instructions in such a body. Five copies of a longer one cost more than they save."""

_LONG = 12
"""The instructions that an `Expensive` op counts as."""


@dataclass(frozen=True)
class UnrollHintsPass(RangePass):
    """
    Asks LLVM to unroll device loops that have a constant step: wholly and early if that is small,
    so that values are reused across loops and barriers, and otherwise in part, so that several
    loads are in flight. A loop that has an annotation keeps it.
    """

    name: ClassVar[str] = "gpu-hint-unrolling"

    full_size: int = 320
    """A loop is unrolled wholly if that is estimated to give at most so many instructions."""
    partial_size: int = 160
    """The most instructions in a body that is unrolled in part."""
    max_count: int = 16
    """The most copies of a body that is unrolled in part."""

    def transform(self, function: Operation, ranges: IntegerRanges) -> None:
        # What stayed in registers by being unrolled must still, once a thread has several copies.
        copies = prod(each.factor for each in coarsenings(function))
        replace(self, full_size=self.full_size * copies)._size(function.regions[0], ranges)

    def _size(self, region: Region, ranges: IntegerRanges) -> int | None:
        """The instruction count once unrolled, or `None` if a loop, call or collective stays."""
        sizes = [self._size_of(op, ranges) for block in region.blocks for op in block.ops]
        return None if None in sizes else sum(filter(None, sizes))

    def _size_of(self, op: Operation, ranges: IntegerRanges) -> int | None:
        if not op.regions:
            return _instructions(op, ranges)
        sizes = [self._size(region, ranges) for region in op.regions]
        if None in sizes or not (isinstance(op, scf.ForOp) or IfElse.find(op)):
            return None
        size = max(sum(filter(None, sizes)), 1)
        return self._unroll(op, size, ranges) if isinstance(op, scf.ForOp) else size + 1

    def _unroll(self, loop: scf.ForOp, size: int, ranges: IntegerRanges) -> int | None:
        lower, upper, step = (ranges.of(value, loop) for value in (loop.lb, loop.ub, loop.step))
        if step.exact is None or step.low <= 0:
            return None
        if loop.unsigned_cmp is not None and min(lower.low, upper.low) < 0:
            return None
        if any(isinstance(each, llvm.LoopAnnotationAttr) for each in loop.attributes.values()):
            return None
        trips = Interval(*(max(ceil_divide(end, step.low), 0) for end in subtract(upper, lower)))
        is_counted = lower.exact is not None and upper.exact is not None
        if is_counted and trips.low * size <= self.full_size:
            loop.attributes[_HINT] = _hint(llvm.LoopUnrollAttr.of(full=BoolAttr.from_bool(True)))
            return trips.low * size
        most, count = min(self.max_count, self.partial_size // size), 0
        if is_counted:
            count = max((n for n in range(2, most + 1) if trips.low % n == 0), default=0)
        is_short = size <= _UNCOUNTED_SIZE and most >= _UNCOUNTED_COPIES
        if not count and is_short and trips.high >= 2 * _UNCOUNTED_COPIES:
            count = _UNCOUNTED_COPIES
        if count:
            loop.attributes[_HINT] = partial_unrolling(count)
        return None


def partial_unrolling(count: int) -> llvm.LoopAnnotationAttr:
    return _hint(llvm.LoopUnrollAttr.of(count=IntegerAttr(count, i32)))


@cache
def _hint(unroll: llvm.LoopUnrollAttr) -> llvm.LoopAnnotationAttr:
    # Vectorising first would multiply the copies. Neighbouring accesses are joined after unrolling.
    scalar = llvm.LoopVectorizeAttr.of(disable=BoolAttr.from_bool(True))
    return llvm.LoopAnnotationAttr.of(vectorize=scalar, unroll=unroll)


def _instructions(op: Operation, ranges: IntegerRanges) -> int | None:
    operation = IntegerOperation.of(op) or ""
    if operation in ("add", "mul"):
        # Sums of indices become the offsets of accesses.
        return int(op.results[0].type != IndexType())
    if "div" in operation or "rem" in operation:
        divisor = op.operands[1]
        return 3 if ranges.bits(divisor.type) and ranges.of(divisor, op).exact else _LONG
    if Expensive.find(op):
        return _LONG
    if ((call := Call.find(op)) and not call.is_inline) or op.has_trait(Convergent):
        return None
    return int(not (op.has_trait(ConstantLike) or op.has_trait(IsTerminator)))
