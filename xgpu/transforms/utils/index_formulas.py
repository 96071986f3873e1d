"""Arithmetic on offsets, sizes and strides, as `affine.apply`."""

from collections.abc import Callable
from functools import reduce
from typing import cast

from xdsl.dialects.builtin import AffineMapAttr
from xdsl.ir import SSAValue
from xdsl.ir.affine import AffineConstantExpr, AffineExpr, AffineMap, AffineSymExpr

from xgpu.dialects.core import affine
from xgpu.dialects.utils import Mixed
from xgpu.dialects.utils.constants import constant_integer
from xgpu.xdsl_ext.builtin.affine_algebra import add, mul

from .editing import Emitter


def compute(emit: Emitter, formula: Callable[..., AffineExpr], *operands: Mixed) -> Mixed:
    """`formula` of the operands, as an `affine.apply` unless that would be trivial."""
    symbols: dict[SSAValue, AffineExpr] = {}

    def term(operand: Mixed) -> AffineExpr:
        if (known := constant_integer(operand)) is not None:
            return AffineConstantExpr(known)
        return symbols.setdefault(cast(SSAValue, operand), AffineSymExpr(len(symbols)))

    expr = formula(*map(term, operands))
    if isinstance(expr, AffineConstantExpr):
        return expr.value
    if isinstance(expr, AffineSymExpr):
        return list(symbols)[expr.position]
    return emit(affine.ApplyOp(list(symbols), AffineMapAttr(AffineMap(0, len(symbols), (expr,)))))


def product(*factors: AffineExpr) -> AffineExpr:
    return reduce(mul, factors, AffineConstantExpr(1))


def linear_offset(offset: AffineExpr, *pairs: AffineExpr) -> AffineExpr:
    """`offset`, plus each index in `pairs` times the stride after it."""
    return reduce(add, map(mul, pairs[::2], pairs[1::2]), offset)
