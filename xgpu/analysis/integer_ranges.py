"""The values that each integer of a function can take, found in one walk."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, cast

from xdsl.dialects.builtin import IndexType, IntegerAttr, IntegerType, Signedness
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.ir.affine import (
    AffineBinaryOpExpr,
    AffineBinaryOpKind,
    AffineConstantExpr,
    AffineDimExpr,
    AffineExpr,
    AffineMap,
    AffineSymExpr,
)

from xgpu.dialects import gpu
from xgpu.dialects.core import affine, arith, index, memref, scf
from xgpu.syntax.dominance import reverse_postorder

from . import intervals
from .intervals import FALSE, TRUE, Interval
from .launch_bounds import BoundsAnalysis

ARITH_NAMES = {name: f"arith.{name}i" for name in intervals.OPERATIONS}
"""The arith op for each operation."""

OPERATION_OF = {f"index.{name}": name for name in ARITH_NAMES}
OPERATION_OF |= {op: name for name, op in ARITH_NAMES.items()}
"""By the name of an op."""

SIGNED_CASTS = frozenset(("arith.index_cast", "arith.extsi", "arith.trunci", "index.casts"))
UNSIGNED_CASTS = frozenset(("arith.index_castui", "arith.extui", "index.castu"))

_MAX_GUARD_TERMS = 16
_AFFINE = {
    AffineBinaryOpKind.Add: "add",
    AffineBinaryOpKind.Mul: "mul",
    AffineBinaryOpKind.FloorDiv: "floordivs",
    AffineBinaryOpKind.CeilDiv: "ceildivs",
}


class Layout(NamedTuple):
    """The numbers in the descriptor of a ranked memref."""

    offset: Interval
    sizes: tuple[Interval, ...]
    strides: tuple[Interval, ...]


def is_signless(type: Attribute) -> bool:
    """Whether the arith dialect computes with it."""
    if isinstance(type, IntegerType):
        return cast(IntegerType, type).signedness.data is Signedness.SIGNLESS
    return isinstance(type, IndexType)


def predicate_of(op: Operation) -> str | None:
    """Of a comparison of integers."""
    if isinstance(op, arith.CmpiOp):
        return arith.CmpIPredicate.of(op.predicate).value
    return op.pred.data.value if isinstance(op, index.CmpOp) else None


class IntegerRanges:
    """
    Follows structured control flow: counters of loops, and what the condition of an `scf.if` says
    inside it. Whatever a loop or a branch carries may have any value. An `overflow` flag is
    never taken as evidence.
    """

    def __init__(self, function: Operation, index_bitwidth: int, bounds: BoundsAnalysis) -> None:
        self.index_bitwidth = index_bitwidth
        self.ops: list[Operation] = []
        """All in the function, each before those that it holds or dominates."""
        self._bounds = bounds
        self._defined: dict[SSAValue, Interval] = {}
        self._guarded: dict[SSAValue, Interval] = {}
        self._used: dict[tuple[Operation, SSAValue], Interval] = {}
        self._layouts: dict[SSAValue, Layout] = {}
        for region in function.regions:
            self._walk(region)

    def bits(self, type: Attribute) -> int:
        """0 for anything but an integer or an index."""
        if isinstance(type, IndexType):
            return self.index_bitwidth
        return cast(IntegerType, type).bitwidth if isinstance(type, IntegerType) else 0

    def of(self, value: SSAValue, user: Operation | None = None) -> Interval:
        """Everywhere or, which may be tighter, as an operand of `user`."""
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
        if isinstance(op, scf.IfOp):
            self._enter_branches(op)
            return
        if isinstance(op, scf.ForOp):
            lower, upper, step = (self.of(value, op) for value in (op.lb, op.ub, op.step))
            if op.unsigned_cmp is None or min(lower.low, upper.low, step.low) >= 0:
                self._defined[op.body.block.args[0]] = _counter(lower, upper, step)
        elif isinstance(op, affine.ForOp):
            lower = self._extreme("maxs", op.lowerBoundMap.data, op.lowerBoundOperands, op)
            upper = self._extreme("mins", op.upperBoundMap.data, op.upperBoundOperands, op)
            step = Interval.around([op.step.value.data])
            self._defined[op.body.block.args[0]] = _counter(lower, upper, step)
        for region in op.regions:
            self._walk(region)

    def _enter_branches(self, op: scf.IfOp) -> None:
        condition, ends = self.of(op.cond, op), list[Operation]()
        for region, holds in zip(op.regions, (True, False), strict=True):
            hidden: list[tuple[SSAValue, Interval | None]] = []
            for value, interval in self._implied(op.cond, holds):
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
            if isinstance(op, arith.AndIOp if holds else arith.OrIOp):
                pending += (value.owner for value in op.operands)
            elif predicate := predicate_of(op):
                left, right = (self._guarded.get(value) or self.of(value) for value in op.operands)
                predicate = predicate if holds else intervals.negated(predicate)
                sides = intervals.assuming(predicate, left, right, self.bits(op.operands[0].type))
                yield from zip(op.operands, sides or (), strict=False)

    def _visit(self, op: Operation) -> None:
        result = op.results[0]
        if bits := self.bits(result.type):
            if (interval := self._integer(op, bits)) is not None:
                self._defined[result] = interval.wrapped(bits)
        elif isinstance(op, memref.ExtractStridedMetaDataOp):
            offset, sizes, strides = self.layout(op.source)
            self._defined.update(zip(op.results[1:], (offset, *sizes, *strides), strict=True))
        elif memref.as_ranked(result.type) and (layout := self._made_layout(op)):
            self._layouts[result] = self._typed_layout(result, layout)

    def _integer(self, op: Operation, bits: int) -> Interval | None:
        name = op.name
        if operation := OPERATION_OF.get(name):
            left, right = op.operands
            return intervals.unbounded(operation, self.of(left, op), self.of(right, op), bits)
        if isinstance(op, arith.ConstantOp | index.ConstantOp | index.BoolConstantOp):
            return Interval.around([cast(IntegerAttr, op.value).value.data])
        if isinstance(op, gpu.BoundedOp):
            return Interval(*self._bounds.interval(op))
        if name in SIGNED_CASTS:
            return self.of(op.operands[0], op)
        if name in UNSIGNED_CASTS:
            return self.of(op.operands[0], op).as_unsigned(self.bits(op.operands[0].type))
        if predicate := predicate_of(op):
            left, right = op.operands
            width = self.bits(left.type)
            return intervals.compare(predicate, self.of(left, op), self.of(right, op), width)
        match op:
            case arith.SelectOp():
                condition, one, other = (self.of(value, op) for value in op.operands)
                return {TRUE: one, FALSE: other}.get(condition) or one.join(other)
            case memref.DimOp() if memref.as_ranked(op.source.type):
                sizes, (low, high) = self.layout(op.source).sizes, self.of(op.index, op)
                ends = [end for size in sizes[max(low, 0) : max(high + 1, 0)] for end in size]
                return Interval.around(ends) if ends else None
            case affine.ApplyOp() | affine.MinOp() | affine.MaxOp():
                operation = "maxs" if isinstance(op, affine.MaxOp) else "mins"
                return self._extreme(operation, op.map.data, op.operands, op)
            case _:
                return None

    def _extreme(
        self, operation: str, map: AffineMap, operands: Sequence[SSAValue], user: Operation
    ) -> Interval:
        bits, inputs = self.index_bitwidth, [self.of(value, user) for value in operands]

        def value(expression: AffineExpr) -> Interval:
            if isinstance(expression, AffineConstantExpr):
                return Interval.around([expression.value]).wrapped(bits)
            if isinstance(expression, AffineDimExpr):
                return inputs[expression.position]
            if isinstance(expression, AffineSymExpr):
                return inputs[map.num_dims + expression.position]
            assert isinstance(expression, AffineBinaryOpExpr)
            left, right = value(expression.lhs), value(expression.rhs)
            if expression.kind in _AFFINE:
                return intervals.evaluate(_AFFINE[expression.kind], left, right, bits)
            if left.low >= 0:
                return intervals.evaluate("rems", left, right, bits)
            return Interval(0, right.high - 1) if right.low > 0 else every

        every = Interval.signed(bits)
        extreme, *others = [value(each) for each in map.results] or [every]
        for other in others:
            extreme = intervals.evaluate(operation, extreme, other, bits)
        return extreme

    def _made_layout(self, op: Operation) -> Layout | None:
        def known(values: Sequence[memref.Mixed]) -> tuple[Interval, ...]:
            return tuple(Interval(v, v) if isinstance(v, int) else self.of(v, op) for v in values)

        match op:
            case memref.CastOp() | memref.MemorySpaceCastOp() | memref.AssumeAlignmentOp():
                source = op.operands[0]
                return self.layout(source) if memref.as_ranked(source.type) else None
            case memref.ReinterpretCastOp():
                (offset,) = known(op.mixed_offsets)
                return Layout(offset, known(op.mixed_sizes), known(op.mixed_strides))
            case memref.AllocLikeOp() | gpu.AllocOp():
                given = iter(op.dynamicSizes if isinstance(op, gpu.AllocOp) else op.dynamic_sizes)
                shape = memref.static_shape(memref.ranked_type(op.memref))
                sizes = known([next(given) if size is None else size for size in shape])
                strides = [Interval.signed(self.index_bitwidth)] * len(sizes)
                if memref.has_identity_layout(memref.ranked_type(op.memref)):
                    stride = Interval(1, 1)
                    for axis in reversed(range(len(sizes))):
                        strides[axis] = stride
                        stride = intervals.evaluate("mul", stride, sizes[axis], self.index_bitwidth)
                return Layout(Interval.signed(self.index_bitwidth), sizes, tuple(strides))
            case _:
                return None

    def _typed_layout(self, buffer: SSAValue, made: Layout | None = None) -> Layout:
        """What the type states, which lowering relies on, and otherwise what was `made`."""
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
    """A range that is taken before those of the operands would disagree with a later look."""
    if (entry := region.first_block) is None or entry is region.last_block:
        return region.blocks
    return dict.fromkeys([*reverse_postorder(entry), *region.blocks])


def _counter(lower: Interval, upper: Interval, step: Interval) -> Interval:
    """A step is positive. In a loop that never runs, any range is right."""
    last = upper.high - 1
    if (stride := step.exact) and stride > 0 and lower.exact is not None:
        last -= (last - lower.low) % stride
    return Interval(lower.low, max(last, lower.low))
