"""Simplifies an affine map together with its operands, as MLIR's canonicalization does."""

from collections.abc import Sequence
from functools import reduce

from xdsl.dialects.builtin import AffineMapAttr
from xdsl.ir import BlockArgument, SSAValue
from xdsl.ir.affine import (
    AffineBinaryOpExpr,
    AffineBinaryOpKind,
    AffineConstantExpr,
    AffineDimExpr,
    AffineExpr,
    AffineMap,
    AffineSymExpr,
)

from xgpu.analysis.functions import is_function
from xgpu.analysis.loop_counters import AppliedMap
from xgpu.dialects.core import affine
from xgpu.dialects.utils import Mixed
from xgpu.dialects.utils.constants import constant_integer
from xgpu.transforms.utils.editing import Emitter
from xgpu.xdsl_ext.builtin import affine_algebra as algebra

_Kind = AffineBinaryOpKind
_ONE = AffineConstantExpr(1)

_MAX_COMPOSED_NODES = 40
"""A larger `affine.apply` stays an operand, or a long chain of them would take quadratic time."""


def substitute(expr: AffineExpr, dims: int, values: Sequence[AffineExpr]) -> AffineExpr:
    """`expr` with `values` for its `dims` dimensions, and then for its symbols."""
    if isinstance(expr, AffineDimExpr | AffineSymExpr):
        return values[expr.position + (dims if isinstance(expr, AffineSymExpr) else 0)]
    if not isinstance(expr, AffineBinaryOpExpr):
        return expr
    return _build(expr.kind, *(substitute(side, dims, values) for side in (expr.lhs, expr.rhs)))


def simplified(map: AffineMap, operands: Sequence[SSAValue]) -> AppliedMap:
    """It takes in constants and `affine.apply`, and has each operand once, if it uses it."""
    found: tuple[dict[SSAValue, int], dict[SSAValue, int]] = {}, {}

    def variable(value: SSAValue, is_symbol: bool) -> AffineExpr:
        if (number := constant_integer(value)) is not None:
            return AffineConstantExpr(number)
        is_symbol = _is_top_level(value) or (is_symbol and not is_affine_counter(value))
        position = found[is_symbol].setdefault(value, len(found[is_symbol]))
        return AffineSymExpr(position) if is_symbol else AffineDimExpr(position)

    def composed(value: SSAValue, is_symbol: bool) -> AffineExpr:
        op = value.owner
        if not isinstance(op, affine.ApplyOp) or value in op.operands:
            return variable(value, is_symbol)
        (expr,), dims = op.map.data.results, op.map.data.num_dims
        if len(list(expr.dfs())) > _MAX_COMPOSED_NODES:
            return variable(value, is_symbol)
        inner = [variable(each, is_symbol or n >= dims) for n, each in enumerate(op.operands)]
        return substitute(expr, dims, inner)

    values = [composed(each, n >= map.num_dims) for n, each in enumerate(operands)]
    results = [_sum(terms_of(substitute(each, map.num_dims, values))) for each in map.results]
    used = {part for result in results for part in result.dfs()}
    dims = [value for value, n in found[False].items() if AffineDimExpr(n) in used]
    symbols = [value for value, n in found[True].items() if AffineSymExpr(n) in used]
    renamed = [
        *(AffineDimExpr(dims.index(each)) if each in dims else _ONE for each in found[False]),
        *(AffineSymExpr(symbols.index(each)) if each in symbols else _ONE for each in found[True]),
    ]
    results = (substitute(each, len(found[False]), renamed) for each in results)
    return AppliedMap(AffineMap(len(dims), len(symbols), tuple(results)), [*dims, *symbols])


def emit_apply(emit: Emitter, expr: AffineExpr, symbols: Sequence[Mixed]) -> SSAValue:
    """The value of an expression of symbols: an operand, a constant or one `affine.apply`."""
    operands = [each for each in symbols if not isinstance(each, int)]
    values = [
        AffineConstantExpr(each) if isinstance(each, int) else AffineSymExpr(operands.index(each))
        for each in symbols
    ]
    map = AffineMap(0, len(operands), (substitute(expr, 0, values),))
    map, operands = simplified(map, operands)
    if isinstance(result := map.results[0], AffineConstantExpr):
        return emit.as_index(result.value)
    if isinstance(result, AffineDimExpr | AffineSymExpr):
        return operands[0]
    return emit(affine.ApplyOp(operands, AffineMapAttr(map)))


def terms_of(expr: AffineExpr) -> dict[AffineExpr, int]:
    """The factor of each variable, quotient or other term, and the constant as the factor of 1."""
    if isinstance(expr, AffineConstantExpr):
        return {_ONE: expr.value}
    if not isinstance(expr, AffineBinaryOpExpr):
        return {expr: 1}
    left, right = terms_of(expr.lhs), terms_of(expr.rhs)
    if expr.kind is _Kind.Add:
        return {term: left.get(term, 0) + right.get(term, 0) for term in left | right}
    if expr.kind is _Kind.Mul and right.keys() == {_ONE}:
        return {term: factor * right[_ONE] for term, factor in left.items()}
    whole = _build(expr.kind, _sum(left), _sum(right))
    is_term = isinstance(whole, AffineBinaryOpExpr) and whole.kind is expr.kind
    return {whole: 1} if is_term else terms_of(whole)


def is_affine_counter(value: SSAValue) -> bool:
    """Whether an affine map must take the value as a dimension."""
    if isinstance(op := value.owner, affine.ApplyOp):
        return op.map.data.num_dims > 0 and not _is_top_level(value)
    loop = value.block.parent_op() if isinstance(value, BlockArgument) else None
    return isinstance(loop, affine.ForOp | affine.ParallelOp)


def _is_top_level(value: SSAValue) -> bool:
    return (around := value.owner.parent_op()) is not None and is_function(around)


def _build(kind: AffineBinaryOpKind, left: AffineExpr, right: AffineExpr) -> AffineExpr:
    is_division = kind not in (_Kind.Add, _Kind.Mul)
    if is_division and isinstance(right, AffineConstantExpr) and right.value <= 0:
        return AffineBinaryOpExpr(kind, left, right)
    return algebra.BUILDERS[kind](left, right)


def _sum(terms: dict[AffineExpr, int]) -> AffineExpr:
    """Dimensions come first, then symbols, the other terms and the constant."""

    def place(term: AffineExpr) -> tuple[int, int]:
        if isinstance(term, AffineDimExpr | AffineSymExpr):
            return isinstance(term, AffineSymExpr), term.position
        return 2, term == _ONE

    products = (algebra.mul(term, terms[term]) for term in sorted(terms, key=place))
    return reduce(algebra.add, products, AffineConstantExpr(0))
