"""Folds of the ops that apply an affine map."""

from collections.abc import Sequence

from xdsl.ir import SSAValue
from xdsl.ir.affine import (
    AffineBinaryOpExpr,
    AffineBinaryOpKind,
    AffineConstantExpr,
    AffineDimExpr,
    AffineExpr,
    AffineSymExpr,
)

from xgpu.dialects.core import affine
from xgpu.xdsl_ext.builtin.affine_algebra import BUILDERS

from .numbers import attribute_of, splat_number
from .registry import FOLDS, Folded


def _substitute(expr: AffineExpr, dims: int, operands: Sequence[SSAValue]) -> AffineExpr:
    """`expr` with its constant operands filled in, and the others all as dimensions."""
    if isinstance(expr, AffineDimExpr | AffineSymExpr):
        position = expr.position + (dims if isinstance(expr, AffineSymExpr) else 0)
        number = splat_number(operands[position])
        return AffineDimExpr(position) if number is None else AffineConstantExpr(number)
    if not isinstance(expr, AffineBinaryOpExpr):
        return expr
    left, right = (_substitute(side, dims, operands) for side in (expr.lhs, expr.rhs))
    is_division = expr.kind not in (AffineBinaryOpKind.Add, AffineBinaryOpKind.Mul)
    if is_division and isinstance(right, AffineConstantExpr) and right.value <= 0:
        return AffineBinaryOpExpr(expr.kind, left, right)
    return BUILDERS[expr.kind](left, right)


@FOLDS.on(affine.MapOp)
def fold_map(op: affine.MapOp) -> Folded:
    map = op.map.data
    results = {_substitute(expr, map.num_dims, op.operands) for expr in map.results}
    numbers = [expr.value for expr in results if isinstance(expr, AffineConstantExpr)]
    if len(numbers) == len(results):
        return attribute_of(
            op.result.type, [(max if isinstance(op, affine.MaxOp) else min)(numbers)]
        )
    only = results.pop()
    return op.operands[only.position] if isinstance(only, AffineDimExpr) and not results else None
