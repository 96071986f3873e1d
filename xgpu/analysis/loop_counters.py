"""The counters of loops, and indices as sums of multiples of them."""

from collections.abc import Hashable, Iterator, Sequence
from math import inf
from typing import NamedTuple, TypeAlias

from xdsl.dialects.builtin import IndexType
from xdsl.ir import BlockArgument, Operation, SSAValue
from xdsl.ir.affine import (
    AffineBinaryOpExpr,
    AffineBinaryOpKind,
    AffineConstantExpr,
    AffineDimExpr,
    AffineExpr,
    AffineMap,
    AffineSymExpr,
)

from xgpu.dialects.core import affine, scf
from xgpu.dialects.utils.constants import constant_integer
from xgpu.ir import IntegerOperation
from xgpu.support.integers import ceil_divide

Sum: TypeAlias = dict[Hashable, int]
"""The factor of each variable, and the constant under the key 1."""

_MAX_DEPTH = 24
_MAX_TERMS = 16
_IDENTITY = AffineMap.identity(1)


class AppliedMap(NamedTuple):
    map: AffineMap
    operands: Sequence[SSAValue]


class Counter(NamedTuple):
    """It counts from the greatest result of `lower` up to the least of `upper`."""

    value: SSAValue
    lower: AppliedMap
    upper: AppliedMap
    step: int | None


def counters_of(op: Operation | None) -> list[Counter]:
    """Those of a loop of the affine or the scf dialect. Any other op has none."""
    bounds: list[tuple[AppliedMap, AppliedMap, int | None]]
    match op:
        case affine.ForOp():
            lower = AppliedMap(op.lowerBoundMap.data, op.lowerBoundOperands)
            upper = AppliedMap(op.upperBoundMap.data, op.upperBoundOperands)
            bounds = [(lower, upper, op.step.value.data)]
        case affine.ParallelOp():
            ends = ([AppliedMap(map, end.operands) for map in end.groups()] for end in op.bounds())
            steps = (step.value.data for step in op.steps)
            bounds = list(zip(next(ends), next(ends), steps, strict=True))
        case scf.ForOp() if op.unsigned_cmp is None:
            bounds = [_plain_bounds(op.lb, op.ub, op.step)]
        case scf.ParallelOp():
            bounds = list(map(_plain_bounds, op.lowerBound, op.upperBound, op.step))
        case _:
            return []
    return [Counter(value, *each) for value, each in zip(op.body.block.args, bounds, strict=False)]


def _plain_bounds(
    lower: SSAValue, upper: SSAValue, step: SSAValue
) -> tuple[AppliedMap, AppliedMap, int | None]:
    number = constant_integer(step)
    ends = AppliedMap(_IDENTITY, [lower]), AppliedMap(_IDENTITY, [upper])
    return *ends, number if number and number > 0 else None


def add(one: Sum, other: Sum, factor: int = 1) -> Sum:
    total = {name: one.get(name, 0) + factor * other.get(name, 0) for name in one | other}
    return {name: value for name, value in total.items() if value}


class Varying(NamedTuple):
    """A variable that changes within the loops. Any other is a value from outside them."""

    name: Hashable
    low: float = -inf
    high: float = inf


class Sums:
    """
    Indices within `loop`. A counter is its start plus its step times a `Varying` for the trips so
    far, whose name is the counter's position in `band` if it is there.
    """

    def __init__(self, loop: Operation, band: Sequence[SSAValue] = ()) -> None:
        self._loop = loop
        self._names: dict[SSAValue, Hashable] = {value: n for n, value in enumerate(band)}
        self._sums: dict[SSAValue, Sum] = {}
        self._depth = 0

    def of(self, value: SSAValue) -> Sum:
        if value not in self._sums:
            self._depth += 1
            total = self._define(value) if self._depth < _MAX_DEPTH else None
            self._depth -= 1
            if total is None or len(total) > _MAX_TERMS:
                total = Sum({Varying(value) if self._is_within(value) else value: 1})
            self._sums[value] = total
        return self._sums[value]

    def results(self, applied: AppliedMap) -> list[Sum]:
        return [self._expression(each, applied) for each in applied.map.results]

    def most_trips(self, counter: Counter) -> float:
        return self._start_and_trips(counter)[1]

    def _is_within(self, value: SSAValue) -> bool:
        return self._loop.is_ancestor(value.owner)

    def _define(self, value: SSAValue) -> Sum | None:
        if not isinstance(value.type, IndexType):
            return None  # a narrower integer may wrap
        if (number := constant_integer(value)) is not None:
            return add({}, {1: number})
        if isinstance(value, BlockArgument):
            counters = counters_of(value.block.parent_op()) if self._is_within(value) else ()
            return self._counter(counters[value.index]) if value.index < len(counters) else None
        if isinstance(op := value.owner, affine.ApplyOp):
            return self.results(AppliedMap(op.map.data, op.operands))[0]
        assert isinstance(op, Operation)
        if (operation := IntegerOperation.of(op)) not in ("add", "sub", "mul"):
            return None
        left, right = map(self.of, op.operands)
        if operation == "mul":
            return _combine(AffineBinaryOpKind.Mul, left, right)
        return add(left, right, 1 if operation == "add" else -1)

    def _counter(self, counter: Counter) -> Sum:
        name = self._names.get(counter.value, counter.value)
        start, trips = self._start_and_trips(counter)
        return add(start, {Varying(name, 0, max(trips - 1, 0)): _known_step(counter)})

    def _start_and_trips(self, counter: Counter) -> tuple[Sum, float]:
        """A lower bound, and at most how many steps fit between it and the end."""
        starts, ends = self.results(counter.lower), list(self._ends(counter.upper))
        spans = ((add(end, start, -1), start) for start in starts for end in ends)
        known = [(span.get(1, 0), start) for span, start in spans if span.keys() <= {1}]
        if not known:
            return starts[0], inf
        span, start = min(known, key=lambda each: each[0])
        return start, max(ceil_divide(span, _known_step(counter)), 0)

    def _ends(self, upper: AppliedMap, depth: int = 3) -> Iterator[Sum]:
        """Sums that are no less than the least result."""
        for result in upper.map.results:
            yield self._expression(result, upper)
            if depth and isinstance(result, AffineDimExpr | AffineSymExpr):
                op = _operand(result, upper).owner
                if isinstance(op, affine.MinOp):
                    yield from self._ends(AppliedMap(op.map.data, op.operands), depth - 1)
                elif isinstance(op, Operation) and IntegerOperation.of(op) == "mins":
                    yield from self._ends(AppliedMap(AffineMap.identity(2), op.operands), depth - 1)

    def _expression(self, expr: AffineExpr, applied: AppliedMap) -> Sum:
        if isinstance(expr, AffineConstantExpr):
            return add({}, {1: expr.value})
        if isinstance(expr, AffineDimExpr | AffineSymExpr):
            return self.of(_operand(expr, applied))
        assert isinstance(expr, AffineBinaryOpExpr)
        return _combine(expr.kind, *(self._expression(e, applied) for e in (expr.lhs, expr.rhs)))


def _known_step(counter: Counter) -> int:
    """A number that divides the counter's distance from each of its lower bounds."""
    return counter.step if counter.step and len(counter.lower.map.results) == 1 else 1


def _operand(variable: AffineDimExpr | AffineSymExpr, applied: AppliedMap) -> SSAValue:
    first = applied.map.num_dims if isinstance(variable, AffineSymExpr) else 0
    return applied.operands[first + variable.position]


def _combine(kind: AffineBinaryOpKind, left: Sum, right: Sum) -> Sum:
    if kind is AffineBinaryOpKind.Add:
        return add(left, right)
    if kind is AffineBinaryOpKind.Mul and left.keys() <= {1}:
        left, right = right, left
    number = right.get(1, 0) if right.keys() <= {1} else None
    if kind is AffineBinaryOpKind.Mul and number is not None:
        return add({}, left, number)
    if not any(isinstance(name, Varying) for name in left | right):
        return {(kind, frozenset(left.items()), frozenset(right.items())): 1}
    if kind is AffineBinaryOpKind.Mod and number is not None and number > 0:
        return {Varying(object(), 0, number - 1): 1}
    return {Varying(object()): 1}
