"""The ranges of the results of affine maps."""

from collections.abc import Sequence

from xdsl.ir import Operation, SSAValue
from xdsl.ir.affine import (
    AffineBinaryOpExpr,
    AffineBinaryOpKind,
    AffineConstantExpr,
    AffineDimExpr,
    AffineExpr,
    AffineMap,
    AffineSymExpr,
)

from xgpu.ir import Interval, Ranges, ResultRanges, intervals

_OPERATIONS = {
    AffineBinaryOpKind.Add: "add",
    AffineBinaryOpKind.Mul: "mul",
    AffineBinaryOpKind.FloorDiv: "floordivs",
    AffineBinaryOpKind.CeilDiv: "ceildivs",
}


def extreme_range(
    operation: str, map: AffineMap, operands: Sequence[SSAValue], user: Operation, ranges: Ranges
) -> Interval:
    """The range of the least result of `map` for "mins", and of the greatest for "maxs"."""
    bits, inputs = ranges.index_bitwidth, [ranges.of(value, user) for value in operands]
    every = Interval.signed(bits)

    def value(expression: AffineExpr) -> Interval:
        if isinstance(expression, AffineConstantExpr):
            return Interval.around([expression.value]).wrapped(bits)
        if isinstance(expression, AffineDimExpr):
            return inputs[expression.position]
        if isinstance(expression, AffineSymExpr):
            return inputs[map.num_dims + expression.position]
        assert isinstance(expression, AffineBinaryOpExpr)
        left, right = value(expression.lhs), value(expression.rhs)
        if expression.kind in _OPERATIONS:
            return intervals.evaluate(_OPERATIONS[expression.kind], left, right, bits)
        if left.low >= 0:
            return intervals.evaluate("rems", left, right, bits)
        return Interval(0, right.high - 1) if right.low > 0 else every

    extreme, *others = [value(each) for each in map.results] or [every]
    for other in others:
        extreme = intervals.evaluate(operation, extreme, other, bits)
    return extreme


LEAST_RESULT = ResultRanges(
    lambda op, ranges: [extreme_range("mins", op.map.data, op.operands, op, ranges)]
)
GREATEST_RESULT = ResultRanges(
    lambda op, ranges: [extreme_range("maxs", op.map.data, op.operands, op, ranges)]
)
