"""Finds two iterations of a nest of affine loops that touch one element, one of them writing it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from xdsl.ir import BlockArgument, Operation, SSAValue
from xdsl.ir.affine import (
    AffineBinaryOpExpr,
    AffineBinaryOpKind,
    AffineConstantExpr,
    AffineConstraintKind,
    AffineDimExpr,
    AffineExpr,
    AffineMap,
    AffineSymExpr,
)

from xgpu.dialects.core import affine
from xgpu.dialects.utils.constants import constant_integer
from xgpu.ir import IfElse, IndexedAccess, IntegerComparison, IntegerOperation, Reads, Writes

from .integer_points import UNLIMITED, Constraint, Search

_Kind = AffineBinaryOpKind
_Sum: TypeAlias = dict[Hashable, int]
"""A linear sum: the factor of each variable, and the constant under the key 1."""

_STEPS_FOR_A_PAIR = 200
_MAX_VALUES = 64
"""The most values that the subscripts of one access are followed through."""

_DIFFERENCES = {
    "eq": (0, 0),
    "ne": (-UNLIMITED, UNLIMITED),
    "lt": (-UNLIMITED, -1),
    "le": (-UNLIMITED, 0),
    "gt": (1, UNLIMITED),
    "ge": (0, UNLIMITED),
}
"""The range of a comparison's left side less its right."""


class Dependence(NamedTuple):
    loop: affine.ForOp
    earlier: Operation
    later: Operation


def find_dependence(nest: Sequence[affine.ForOp]) -> Dependence | None:
    """
    A dependence that a loop of `nest` carries between affine subscripts of one memref. A
    condition that is not affine may hold. Nothing is said of other subscripts, views or calls.
    """
    by_buffer = defaultdict[SSAValue, list[Operation]](list)
    for op in nest[0].walk():
        is_atomic = Reads.find(op) and Writes.find(op)
        access = None if is_atomic else IndexedAccess.find(op)
        if access and not nest[0].is_ancestor((buffer := access.buffer(op)).owner):
            by_buffer[buffer].append(op)
    search = Search(_STEPS_FOR_A_PAIR * (20 + sum(map(len, by_buffer.values()))))
    for pair in (pair for accesses in by_buffer.values() for pair in _pairs(accesses)):
        if (constraints := _meeting(nest[0], *pair)) is not None:
            for depth, loop in enumerate(nest):
                same = [Constraint({(outer, "distance"): 1}, 0, 0) for outer in nest[:depth]]
                later = Constraint({(loop, "distance"): 1}, 1, UNLIMITED)
                if search.finds_point([*same, later, *constraints], _STEPS_FOR_A_PAIR):
                    return Dependence(loop, *pair)
        search.steps -= 1
        if search.steps < 0:
            break
    return None


def _pairs(accesses: Sequence[Operation]) -> Iterator[tuple[Operation, Operation]]:
    stores = [op for op in accesses if Writes.find(op)]
    yield from zip(stores, stores, strict=True)
    for store in stores:
        for other in (op for op in accesses if op is not store):
            yield store, other
            yield from [(other, store)] * (not Writes.find(other))


class _NotAffineError(Exception):
    pass


def _meeting(root: affine.ForOp, earlier: Operation, later: Operation) -> list[Constraint] | None:
    """The constraints under which both accesses run and touch one element."""
    try:
        one, other = (
            _Iteration(root, earlier, is_later=False),
            _Iteration(root, later, is_later=True),
        )
    except _NotAffineError:
        return None
    pairs = zip(one.subscripts, other.subscripts, strict=True)
    equal = [_within(_add(ours, theirs, -1), 0, 0) for ours, theirs in pairs]
    # Whether they meet would depend on a value from outside.
    if any(isinstance(name, SSAValue) for each in equal for name in each.terms):
        return None
    return [*equal, *one.constraints, *other.constraints]


def _add(one: _Sum, other: _Sum, factor: int = 1) -> _Sum:
    total = {name: one.get(name, 0) + factor * other.get(name, 0) for name in one | other}
    return {name: value for name, value in total.items() if value}


def _within(total: _Sum, low: int, high: int = UNLIMITED) -> Constraint:
    constant = total.get(1, 0)
    return Constraint(_add(total, {1: constant}, -1), low - constant, high - constant)


class _Iteration:
    """The constraints on one execution of an access. Later trips count from the earlier's."""

    def __init__(self, root: affine.ForOp, access: Operation, *, is_later: bool) -> None:
        self._root, self._is_later = root, is_later
        self._sums: dict[SSAValue, _Sum] = {}
        self._followed = 0
        self.constraints: list[Constraint] = []
        inner: Operation = access
        while inner is not root and (around := inner.parent_op()) is not None:
            self._enter(around, is_first_region=inner.parent_region() is around.regions[0])
            inner = around
        indexed = IndexedAccess.find(access)
        assert indexed is not None
        indices, map = indexed.indices(access), indexed.affine_map(access)
        self.subscripts = self._results(map or AffineMap.identity(len(indices)), indices)

    def _enter(self, op: Operation, *, is_first_region: bool) -> None:
        if isinstance(op, affine.ForOp):
            self._value(op.body.block.args[0])
            return
        try:
            conditions = list(self._conditions(op))
        except _NotAffineError:
            return
        if is_first_region:
            self.constraints += (_within(*each) for each in conditions)
        elif len(conditions) == 1:
            ((total, low, high),) = conditions
            if high == UNLIMITED > -low:
                self.constraints.append(_within(total, -UNLIMITED, low - 1))
            elif -low == UNLIMITED > high:
                self.constraints.append(_within(total, high + 1))

    def _conditions(self, op: Operation) -> Iterator[tuple[_Sum, int, int]]:
        if isinstance(op, affine.IfOp):
            condition = op.condition.data
            for each in condition.constraints:
                total = self._expression(each.lhs - each.rhs, condition.num_dims, op.args)
                low = -UNLIMITED if each.kind is AffineConstraintKind.le else 0
                yield total, low, UNLIMITED if each.kind is AffineConstraintKind.ge else 0
        elif branch := IfElse.find(op):
            test = branch.condition(op).owner
            if isinstance(test, Operation) and (predicate := IntegerComparison.of(test)):
                left, right = map(self._value, test.operands)
                yield _add(left, right, -1), *_DIFFERENCES[predicate[-2:]]

    def _value(self, value: SSAValue) -> _Sum:
        if value not in self._sums:
            self._followed += 1
            if self._followed > _MAX_VALUES:
                raise _NotAffineError
            self._sums[value] = self._define(value)
        return self._sums[value]

    def _define(self, value: SSAValue) -> _Sum:
        if (number := constant_integer(value)) is not None:
            return {1: number}
        if not self._root.is_ancestor(op := value.owner):
            return {value: 1}
        if isinstance(value, BlockArgument):
            if value.index or not isinstance(loop := value.block.parent_op(), affine.ForOp):
                raise _NotAffineError
            return self._counter(loop)
        if isinstance(op, affine.ApplyOp):
            return self._results(op.map.data, op.mapOperands)[0]
        if isinstance(op, Operation) and (operation := IntegerOperation.of(op)) in (
            "add",
            "sub",
            "mul",
        ):
            left, right = map(self._value, op.operands)
            if operation == "mul":
                return self._combine(_Kind.Mul, left, right)
            return _add(left, right, 1 if operation == "add" else -1)
        raise _NotAffineError

    def _counter(self, loop: affine.ForOp) -> _Sum:
        starts = self._results(loop.lowerBoundMap.data, loop.lowerBoundOperands)
        ends = self._results(loop.upperBoundMap.data, loop.upperBoundOperands)
        if (step := loop.step.value.data) > 1 and len(starts) > 1:
            raise _NotAffineError
        trips: _Sum = {(loop, "trip"): 1, (loop, "distance"): int(self._is_later)}
        counter = _add(starts[0], trips, step)
        self.constraints += (_within(_add(counter, start, -1), 0) for start in starts)
        self.constraints += (_within(_add(end, counter, -1), 1) for end in ends)
        return counter

    def _results(self, map: AffineMap, operands: Sequence[SSAValue]) -> list[_Sum]:
        return [self._expression(each, map.num_dims, operands) for each in map.results]

    def _expression(self, expr: AffineExpr, dims: int, operands: Sequence[SSAValue]) -> _Sum:
        match expr:
            case AffineConstantExpr(value):
                return {1: value}
            case AffineDimExpr(position):
                return self._value(operands[position])
            case AffineSymExpr(position):
                return self._value(operands[dims + position])
            case _:
                assert isinstance(expr, AffineBinaryOpExpr)
        left, right = (self._expression(side, dims, operands) for side in (expr.lhs, expr.rhs))
        return self._combine(expr.kind, left, right)

    def _combine(self, kind: AffineBinaryOpKind, left: _Sum, right: _Sum) -> _Sum:
        if kind is _Kind.Add:
            return _add(left, right)
        if kind is _Kind.Mul and left.keys() <= {1}:
            left, right = right, left
        number = right.get(1, 0)
        if right.keys() - {1} or (kind is not _Kind.Mul and number <= 0):
            raise _NotAffineError
        if kind is _Kind.Mul:
            return _add({}, left, number)
        quotient: _Sum = {object(): 1}
        rest = _add(left, quotient, -number)
        ends = (1 - number, 0) if kind is _Kind.CeilDiv else (0, number - 1)
        self.constraints.append(_within(rest, *ends))
        return rest if kind is _Kind.Mod else quotient
