"""The values that each integer of a function can take."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import cast

from xdsl.dialects.builtin import IndexType, IntegerAttr, IntegerType, Signedness
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.utils.hints import isa

from xgpu.dialects import gpu
from xgpu.dialects.core import memref
from xgpu.dialects.utils.constants import constant_attribute
from xgpu.ir import (
    CountedLoop,
    IfElse,
    InfersRanges,
    IntegerComparison,
    IntegerOperation,
    Interval,
    Layout,
    intervals,
)
from xgpu.ir.intervals import FALSE, TRUE
from xgpu.syntax.dominance import reverse_postorder

from .launch_bounds import BoundsAnalysis

_MAX_GUARD_TERMS = 16


def is_signless(type: Attribute) -> bool:
    """Whether the arith dialect computes with it."""
    if isinstance(type, IntegerType):
        return cast(IntegerType, type).signedness.data is Signedness.SIGNLESS
    return isinstance(type, IndexType)


class IntegerRanges:
    """
    Follows structured control flow: counters of loops, and what the condition of an `scf.if` says
    inside it. Whatever a loop or a branch carries may have any value. An `overflow` flag is
    never taken as evidence.
    """

    def __init__(self, function: Operation, index_bitwidth: int, bounds: BoundsAnalysis) -> None:
        self.index_bitwidth = index_bitwidth
        self.ops: list[Operation] = []
        """The ops of the function, each before those that it holds or dominates."""
        self._bounds = bounds
        self._defined: dict[SSAValue, Interval] = {}
        self._guarded: dict[SSAValue, Interval] = {}
        self._used: dict[tuple[Operation, SSAValue], Interval] = {}
        self._layouts: dict[SSAValue, Layout] = {}
        for region in function.regions:
            self._walk(region)

    def bits(self, type: Attribute) -> int:
        """The width of an integer or an index, and 0 for any other type."""
        if isinstance(type, IndexType):
            return self.index_bitwidth
        return cast(IntegerType, type).bitwidth if isinstance(type, IntegerType) else 0

    def of(self, value: SSAValue | int, user: Operation | None = None) -> Interval:
        """The range of a value everywhere or, which may be tighter, as an operand of `user`."""
        if isinstance(value, int):
            return Interval(value, value)
        if user is not None and (used := self._used.get((user, value))):
            return used
        return self._defined.get(value) or Interval.signed(self.bits(value.type))

    def define(self, value: SSAValue, interval: Interval) -> None:
        """Record the range of a value that was made after the analysis."""
        self._defined[value] = interval

    def layout(self, buffer: SSAValue) -> Layout:
        if (known := self._layouts.get(buffer)) is None:
            known = self._layouts[buffer] = self._typed_layout(buffer)
        return known

    def in_launch(self, op: gpu.BoundedOp) -> Interval:
        return Interval(*self._bounds.interval(op))

    def _walk(self, region: Region) -> None:
        for block in _definitions_first(region):
            for op in block.ops:
                self.ops.append(op)
                if self._guarded:
                    for value in op.operands:
                        if value in self._guarded:
                            self._used[op, value] = self._guarded[value]
                if op.regions:
                    self._enter(op)
                elif op.results:
                    self._visit(op)

    def _enter(self, op: Operation) -> None:
        if branch := IfElse.find(op):
            self._enter_branches(op, branch.condition(op))
            return
        if (loop := CountedLoop.find(op)) and (bounds := loop.bounds(op, self)):
            self._defined[op.regions[0].block.args[0]] = _counter(*bounds)
        for region in op.regions:
            self._walk(region)

    def _enter_branches(self, op: Operation, test: SSAValue) -> None:
        condition, ends = self.of(test, op), list[Operation]()
        for region, holds in zip(op.regions, (True, False), strict=True):
            hidden: list[tuple[SSAValue, Interval | None]] = []
            for value, interval in self._implied(test, holds):
                hidden.append((value, self._guarded.get(value)))
                self._guarded[value] = interval
            self._walk(region)
            for value, outer in reversed(hidden):
                if outer is None:
                    del self._guarded[value]
                else:
                    self._guarded[value] = outer
            if op.results and condition != (FALSE if holds else TRUE):
                ends.append(cast(Operation, region.block.last_op))
        for position, result in enumerate(op.results):
            if self.bits(result.type):
                yielded = (self.of(end.operands[position], end) for end in ends)
                self._defined[result] = Interval.around(end for each in yielded for end in each)

    def _implied(self, condition: SSAValue, holds: bool) -> Iterator[tuple[SSAValue, Interval]]:
        pending = [condition.owner]
        for _ in range(_MAX_GUARD_TERMS):
            if not pending:
                return
            if not isinstance(op := pending.pop(), Operation):
                continue
            if IntegerOperation.of(op) == ("and" if holds else "or"):
                pending += (value.owner for value in op.operands)
            elif predicate := IntegerComparison.of(op):
                left, right = (self._guarded.get(value) or self.of(value) for value in op.operands)
                predicate = predicate if holds else intervals.negated(predicate)
                sides = intervals.assuming(predicate, left, right, self.bits(op.operands[0].type))
                yield from zip(op.operands, sides or (), strict=False)

    def _visit(self, op: Operation) -> None:
        first = op.results[0]
        if not (bits := self.bits(first.type)) and not memref.as_ranked(first.type):
            return
        if rule := InfersRanges.find(op):
            for result, inferred in zip(op.results, rule.infer(op, self), strict=False):
                if isinstance(inferred, Layout):
                    self._layouts[result] = self._typed_layout(result, inferred)
                elif inferred is not None:
                    self._defined[result] = inferred.wrapped(self.bits(result.type))
        elif (
            isa(constant := constant_attribute(first), IntegerAttr) and constant.type == first.type
        ):
            self._defined[first] = self.of(constant.value.data).wrapped(bits)

    def _typed_layout(self, buffer: SSAValue, made: Layout | None = None) -> Layout:
        """The numbers that the type states, which lowering relies on, or else those of `made`."""
        type, every = memref.ranked_type(buffer), Interval.signed(self.index_bitwidth)
        shape = memref.static_shape(type)
        strides, offset = memref.strides_and_offset(type) or ((None,) * len(shape), None)
        made = made or Layout(every, (Interval(0, every.high),) * len(shape), (every,) * len(shape))

        def choose(stated: int | None, other: Interval) -> Interval:
            return (other if stated is None else Interval(stated, stated)).wrapped(bits)

        bits = self.index_bitwidth
        return Layout(
            choose(offset, made.offset),
            tuple(map(choose, shape, made.sizes)),
            tuple(map(choose, strides, made.strides)),
        )


def _definitions_first(region: Region) -> Iterable[Block]:
    """The blocks, in an order in which each value is defined before it is used."""
    if (entry := region.first_block) is None or entry is region.last_block:
        return region.blocks
    return dict.fromkeys([*reverse_postorder(entry), *region.blocks])


def _counter(lower: Interval, upper: Interval, step: Interval) -> Interval:
    """The range of a loop's counter. A step is positive; if the loop never runs, any is right."""
    last = upper.high - 1
    if (stride := step.exact) and stride > 0 and lower.exact is not None:
        last -= (last - lower.low) % stride
    return Interval(lower.low, max(last, lower.low))
