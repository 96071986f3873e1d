"""The values that each integer of a function can take."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import cast

from xdsl.dialects.builtin import IndexType, IntegerAttr, IntegerType, Signedness
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.utils.hints import isa

from xgpu.dialects import gpu
from xgpu.dialects.core import memref
from xgpu.dialects.utils import BranchOp
from xgpu.dialects.utils.constants import constant_attribute
from xgpu.ir import (
    Branch,
    CountedLoop,
    IfElse,
    InfersRanges,
    IntegerComparison,
    IntegerOperation,
    Interval,
    Layout,
    Loop,
    WhileLoop,
    intervals,
)
from xgpu.ir.control_flow import last_ops
from xgpu.ir.intervals import FALSE, TRUE
from xgpu.syntax.dominance import reverse_postorder

from .carried_ranges import CarriedRanges, most_trips
from .launch_bounds import BoundsAnalysis

_MAX_GUARD_TERMS = 16
_MAX_WIDENINGS = 6


def is_signless(type: Attribute) -> bool:
    """Whether `type` is an integer or an index that the arith dialect computes with."""
    if isinstance(type, IntegerType):
        return cast(IntegerType, type).signedness.data is Signedness.SIGNLESS
    return isinstance(type, IndexType)


class IntegerRanges:
    """
    The range of each integer of a function. It follows structured control flow: counters, carried
    values, and what a condition says where it holds. An `overflow` flag is never evidence.
    """

    def __init__(
        self,
        function: Operation,
        index_bitwidth: int,
        bounds: BoundsAnalysis,
        given: Mapping[SSAValue, Interval] = {},
    ) -> None:
        """`given` has what is known from outside, of parameters and the results of calls."""
        self.index_bitwidth = index_bitwidth
        self.ops: list[Operation] = []
        """The ops of the function, each before those that it holds or dominates."""
        self._bounds, self._given = bounds, given
        self._defined: dict[SSAValue, Interval] = {}
        self._guarded: dict[SSAValue, Interval] = {}
        self._used: dict[tuple[Operation, SSAValue], Interval] = {}
        self._layouts: dict[SSAValue, Layout] = {}
        self._carried = CarriedRanges(self)
        for _ in range(_MAX_WIDENINGS):
            self._walk_anew(function)
            if not self._carried.widen():
                break
        else:
            self._carried.give_up()
            self._walk_anew(function)
        if self._carried.narrow():
            self._walk_anew(function)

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

    def _walk_anew(self, function: Operation) -> None:
        self.ops, self._defined, self._used, self._layouts = [], dict(self._given), {}, {}
        for region in function.regions:
            self._walk(region)

    def _walk(self, region: Region) -> None:
        for block in _definitions_first(region):
            if block.args and block.first_use is not None:
                self._meet(block)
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

    def _meet(self, block: Block) -> None:
        """Join what branches pass. What a loop passes back is not yet known, so it is anything."""
        edges = [(use.operation, use.index) for use in block.uses]
        passed = [(op, op.successor_operands(at)) for op, at in edges if isinstance(op, BranchOp)]
        for argument in block.args if len(passed) == len(edges) else ():
            if self.bits(argument.type):
                each = (self.of(values[argument.index], op) for op, values in passed)
                self._defined[argument] = Interval.around(end for ends in each for end in ends)

    def _enter(self, op: Operation) -> None:
        if loop := Loop.find(op):
            self._enter_loop(op, loop)
            return
        if isinstance(op, gpu.LaunchOp):
            self._enter_launch(op)
        taken = op.regions
        if branch := IfElse.find(op):
            test = branch.condition(op)
            taken = {TRUE: taken[:1], FALSE: taken[1:]}.get(self.of(test, op), taken)
            for region, holds in zip(op.regions, (True, False), strict=True):
                with self._assuming(test, holds):
                    self._walk(region)
        else:
            for region in op.regions:
                self._walk(region)
        for result in op.results if Branch.find(op) else ():
            if self.bits(result.type):
                yielded = (self.of(end.operands[result.index], end) for end in last_ops(taken))
                self._defined[result] = Interval.around(end for each in yielded for end in each)

    def _enter_launch(self, op: gpu.LaunchOp) -> None:
        bounds = self._bounds.of(op)
        shapes = (*bounds.grid, *bounds.block), (*op.grid_size, *op.block_size)
        arguments = (*op.block_ids, *op.thread_ids), (*op.grid_dims, *op.block_dims)
        for (least, most), given, id, size in zip(*shapes, *arguments, strict=True):
            allowed = Interval(least.value, most.value)
            sizes = self._defined[size] = allowed.meet(self.of(given, op)) or allowed
            self._defined[id] = Interval(0, sizes.high - 1)

    def _enter_loop(self, op: Operation, loop: Loop) -> None:
        trips = None
        if isinstance(loop, CountedLoop) and (bounds := loop.bounds(op, self)):
            self._defined[op.regions[0].block.args[0]] = _counter(*bounds)
            trips = most_trips(*bounds)
        carried = {
            at: each for at, each in enumerate(loop.carried(op)) if self.bits(each.argument.type)
        }
        for value in carried.values():
            self._defined[value.argument] = self._carried.guess(op, value)
        if isinstance(loop, WhileLoop):
            self._enter_while(op)
        else:
            for region in op.regions:
                self._walk(region)
        for position, value in carried.items():
            last = self._carried.follow(op, value, trips)
            if isinstance(loop, CountedLoop):
                self._defined[op.results[position]] = last

    def _enter_while(self, op: Operation) -> None:
        before, after = op.regions
        self._walk(before)
        (end,) = last_ops([before])
        test, *forwarded = end.operands
        for holds, receivers in ((True, after.block.args), (False, op.results)):
            with self._assuming(test, holds):
                for value, receiver in zip(forwarded, receivers, strict=True):
                    if self.bits(value.type):
                        self._defined[receiver] = self._guarded.get(value) or self.of(value)
        self._walk(after)

    @contextmanager
    def _assuming(self, condition: SSAValue, holds: bool) -> Generator[None]:
        hidden: list[tuple[SSAValue, Interval | None]] = []
        for value, interval in self._implied(condition, holds):
            hidden.append((value, self._guarded.get(value)))
            self._guarded[value] = interval
        yield
        for value, outer in reversed(hidden):
            if outer is None:
                del self._guarded[value]
            else:
                self._guarded[value] = outer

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
