"""The arith ops that compute affine expressions."""

from collections.abc import Sequence
from functools import reduce

from xdsl.ir import SSAValue
from xdsl.ir.affine import (
    AffineBinaryOpExpr,
    AffineBinaryOpKind,
    AffineConstantExpr,
    AffineDimExpr,
    AffineExpr,
    AffineMap,
    AffineSymExpr,
)

from xgpu.dialects.core import arith
from xgpu.support.errors import Error, Location
from xgpu.transforms.utils.editing import Emitter

_Kind = AffineBinaryOpKind
_NO_SIGNED_WRAP = arith.IntegerOverflowAttr([arith.IntegerOverflowFlag.NSW])


def expand_map(emit: Emitter, map: AffineMap, operands: Sequence[SSAValue]) -> list[SSAValue]:
    return [expand(emit, result, map.num_dims, operands) for result in map.results]


def expand_min(emit: Emitter, map: AffineMap, operands: Sequence[SSAValue]) -> SSAValue:
    return reduce(lambda a, b: emit(arith.MinSIOp(a, b)), expand_map(emit, map, operands))


def expand_max(emit: Emitter, map: AffineMap, operands: Sequence[SSAValue]) -> SSAValue:
    return reduce(lambda a, b: emit(arith.MaxSIOp(a, b)), expand_map(emit, map, operands))


def expand(emit: Emitter, expr: AffineExpr, dims: int, operands: Sequence[SSAValue]) -> SSAValue:
    """Emit the ops that compute `expr`. `operands` are `dims` dimensions, then the symbols."""
    match expr:
        case AffineConstantExpr(value):
            return emit.as_index(value)
        case AffineDimExpr(position):
            return operands[position]
        case AffineSymExpr(position):
            return operands[dims + position]
        case _:
            assert isinstance(expr, AffineBinaryOpExpr)
    left, right = (expand(emit, side, dims, operands) for side in (expr.lhs, expr.rhs))
    if expr.kind is _Kind.Add:
        return emit(arith.AddiOp(left, right))
    if expr.kind is _Kind.Mul:
        return emit(arith.MuliOp(left, right, overflow=_NO_SIGNED_WRAP))
    if isinstance(expr.rhs, AffineConstantExpr) and expr.rhs.value <= 0:
        message = f"'{expr.kind.get_token()}' needs a positive right side, not {expr.rhs.value}"
        raise Error(message, Location.within(emit.location))
    return {_Kind.Mod: modulo, _Kind.FloorDiv: floor_div, _Kind.CeilDiv: _ceil_div}[expr.kind](
        emit, left, right
    )


def modulo(emit: Emitter, value: SSAValue, divisor: SSAValue) -> SSAValue:
    """Emit `value` modulo a positive `divisor`. The result is never negative."""
    remainder = emit(arith.RemSIOp(value, divisor))
    is_negative = emit(arith.CmpiOp(remainder, emit.as_index(0), "slt"))
    return emit(arith.SelectOp(is_negative, emit(arith.AddiOp(remainder, divisor)), remainder))


def floor_div(emit: Emitter, value: SSAValue, divisor: SSAValue) -> SSAValue:
    """Emit a division that rounds down: `-1 - (-1 - value) / divisor` for a negative `value`."""
    zero, minus_one = emit.as_index(0), emit.as_index(-1)
    is_negative = emit(arith.CmpiOp(value, zero, "slt"))
    dividend = emit(arith.SelectOp(is_negative, emit(arith.SubiOp(minus_one, value)), value))
    quotient = emit(arith.DivSIOp(dividend, divisor))
    return emit(arith.SelectOp(is_negative, emit(arith.SubiOp(minus_one, quotient)), quotient))


def _ceil_div(emit: Emitter, value: SSAValue, divisor: SSAValue) -> SSAValue:
    """Emit a division that rounds up: `(value - 1) / divisor + 1` for a positive `value`."""
    zero, one = emit.as_index(0), emit.as_index(1)
    is_low = emit(arith.CmpiOp(value, zero, "sle"))
    dividends = emit(arith.SubiOp(zero, value)), emit(arith.SubiOp(value, one))
    quotient = emit(arith.DivSIOp(emit(arith.SelectOp(is_low, *dividends)), divisor))
    results = emit(arith.SubiOp(zero, quotient)), emit(arith.AddiOp(quotient, one))
    return emit(arith.SelectOp(is_low, *results))
