"""
Affine and semi-affine expressions, simplified as MLIR does when it builds them.

xDSL's operators refuse semi-affine expressions and distribute products, so use these instead.
"""

import math
from collections.abc import Callable, Mapping
from typing import cast

from xdsl.ir.affine import (
    AffineBinaryOpExpr,
    AffineBinaryOpKind,
    AffineConstantExpr,
    AffineDimExpr,
    AffineExpr,
    AffineSymExpr,
)

_Kind = AffineBinaryOpKind


def _expr(value: AffineExpr | int) -> AffineExpr:
    return AffineConstantExpr(value) if isinstance(value, int) else value


def _constant(expr: AffineExpr) -> int | None:
    return expr.value if isinstance(expr, AffineConstantExpr) else None


def split(expr: AffineExpr, kind: _Kind) -> tuple[AffineExpr, int] | None:
    """The two sides of `expr`, if it is of that kind and has a constant on the right."""
    if isinstance(expr, AffineBinaryOpExpr) and expr.kind is kind:
        right = _constant(expr.rhs)
        return None if right is None else (expr.lhs, right)
    return None


def is_symbolic(expr: AffineExpr) -> bool:
    return not any(isinstance(part, AffineDimExpr) for part in expr.dfs())


def known_divisor(expr: AffineExpr) -> int:
    """The largest number that is known to divide `expr`."""
    if isinstance(expr, AffineConstantExpr):
        return abs(expr.value)
    if not isinstance(expr, AffineBinaryOpExpr):
        return 1
    left, right = known_divisor(expr.lhs), known_divisor(expr.rhs)
    if expr.kind is _Kind.Mul:
        return left * right
    if expr.kind in (_Kind.Add, _Kind.Mod):
        return math.gcd(left, right)
    return left // right if _constant(expr.rhs) and left % right == 0 else 1


def _belongs_right(left: AffineExpr, right: AffineExpr) -> bool:
    if _constant(right) is not None:
        return False
    if _constant(left) is not None or (is_symbolic(left) and not is_symbolic(right)):
        return True
    if isinstance(left, AffineDimExpr | AffineSymExpr) and type(left) is type(right):
        return left.position > cast(AffineDimExpr | AffineSymExpr, right).position
    return False


def add(left: AffineExpr | int, right: AffineExpr | int) -> AffineExpr:
    left, right = _expr(left), _expr(right)
    if _belongs_right(left, right):
        left, right = right, left
    addend = _constant(right)
    if addend is not None and (augend := _constant(left)) is not None:
        return _expr(augend + addend)
    if addend == 0:
        return left
    offset = split(left, _Kind.Add)
    if offset and addend is not None:
        return add(offset[0], offset[1] + addend)
    term, scale = split(left, _Kind.Mul) or (left, 1)
    other_term, other_scale = split(right, _Kind.Mul) or (right, 1)
    if term == other_term:
        return mul(term, scale + other_scale)
    if offset:
        return add(add(offset[0], right), offset[1])
    if other_scale < 0 and split(other_term, _Kind.FloorDiv) == (left, -other_scale):
        return mod(left, -other_scale)
    return AffineBinaryOpExpr(_Kind.Add, left, right)


def mul(left: AffineExpr | int, right: AffineExpr | int) -> AffineExpr:
    left, right = _expr(left), _expr(right)
    if _belongs_right(left, right):
        left, right = right, left
    factor = _constant(right)
    if factor is not None and (other := _constant(left)) is not None:
        return _expr(other * factor)
    if factor in (0, 1):
        return left if factor else right
    if scaled := split(left, _Kind.Mul):
        if factor is not None:
            return mul(scaled[0], scaled[1] * factor)
        return mul(mul(scaled[0], right), scaled[1])
    return AffineBinaryOpExpr(_Kind.Mul, left, right)


def _divide(kind: _Kind, left: AffineExpr, right: AffineExpr) -> AffineExpr:
    if divisor := _constant(right):
        if (value := _constant(left)) is not None:
            return _expr(value // divisor if kind is _Kind.FloorDiv else -(-value // divisor))
        if divisor == 1:
            return left
        if (scaled := split(left, _Kind.Mul)) and scaled[1] % divisor == 0:
            return mul(scaled[0], scaled[1] // divisor)
        if kind is _Kind.FloorDiv and isinstance(left, AffineBinaryOpExpr):
            divides = (known_divisor(side) % divisor == 0 for side in (left.lhs, left.rhs))
            if left.kind is _Kind.Add and any(divides):
                return add(floor_div(left.lhs, right), floor_div(left.rhs, right))
    return AffineBinaryOpExpr(kind, left, right)


def floor_div(left: AffineExpr | int, right: AffineExpr | int) -> AffineExpr:
    return _divide(_Kind.FloorDiv, _expr(left), _expr(right))


def ceil_div(left: AffineExpr | int, right: AffineExpr | int) -> AffineExpr:
    return _divide(_Kind.CeilDiv, _expr(left), _expr(right))


def mod(left: AffineExpr | int, right: AffineExpr | int) -> AffineExpr:
    left, right = _expr(left), _expr(right)
    if (modulus := _constant(right)) is not None and modulus > 0:
        if (value := _constant(left)) is not None:
            return _expr(value % modulus)
        if known_divisor(left) % modulus == 0:
            return _expr(0)
        if isinstance(left, AffineBinaryOpExpr) and left.kind is _Kind.Add:
            for multiple, rest in ((left.lhs, left.rhs), (left.rhs, left.lhs)):
                if known_divisor(multiple) % modulus == 0:
                    return mod(rest, right)
        if (inner := split(left, _Kind.Mod)) and inner[1] > 0 and inner[1] % modulus == 0:
            return mod(inner[0], right)
    return AffineBinaryOpExpr(_Kind.Mod, left, right)


BUILDERS: Mapping[_Kind, Callable[[AffineExpr, AffineExpr], AffineExpr]] = {
    _Kind.Add: add,
    _Kind.Mul: mul,
    _Kind.FloorDiv: floor_div,
    _Kind.CeilDiv: ceil_div,
    _Kind.Mod: mod,
}
