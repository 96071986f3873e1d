"""Folds and rewrites of the arith dialect."""

import math
import operator
from collections.abc import Callable
from typing import Any, cast

from xdsl.dialects.builtin import AnyFloat, IndexType, i1
from xdsl.ir import Operation

from xgpu.dialects.core import arith
from xgpu.dialects.core.elementwise import element_of
from xgpu.support.integers import unsigned
from xgpu.xdsl_ext.builtin.literals import float_bits, float_from_bits

from . import integers
from .driver import Editor
from .numbers import attribute_of, evaluate, numbers_of, splat_number, width_of
from .registry import FOLDS, REWRITES, Folded

_INTEGER: dict[type[Operation], integers.Binary] = {
    arith.AddiOp: integers.ADD,
    arith.SubiOp: integers.SUB,
    arith.MuliOp: integers.MUL,
    arith.AndIOp: integers.AND,
    arith.OrIOp: integers.OR,
    arith.XOrIOp: integers.XOR,
    arith.MaxSIOp: integers.MAX_S,
    arith.MinSIOp: integers.MIN_S,
    arith.MaxUIOp: integers.MAX_U,
    arith.MinUIOp: integers.MIN_U,
    arith.ShLIOp: integers.SHL,
    arith.ShRSIOp: integers.SHR_S,
    arith.ShRUIOp: integers.SHR_U,
    arith.DivSIOp: integers.DIV_S,
    arith.DivUIOp: integers.DIV_U,
    arith.CeilDivSIOp: integers.CEIL_DIV_S,
    arith.CeilDivUIOp: integers.CEIL_DIV_U,
    arith.FloorDivSIOp: integers.FLOOR_DIV_S,
    arith.RemSIOp: integers.REM_S,
    arith.RemUIOp: integers.REM_U,
}


def _extreme(choose: Callable[..., float]) -> Callable[[float, float], float | None]:
    """`min` or `max` of two floats, with -0 below +0. It declines a NaN."""
    return lambda a, b: None if math.isnan(a) or math.isnan(b) else choose(a, b, key=_signed_value)


def _signed_value(number: float) -> tuple[float, float]:
    return number, math.copysign(1, number)


# Each op's function, and the right operand that changes nothing.
_FLOAT: dict[type[Operation], tuple[Callable[[float, float], float | None], float | None]] = {
    arith.AddfOp: (operator.add, -0.0),
    arith.SubfOp: (operator.sub, 0.0),
    arith.MulfOp: (operator.mul, 1.0),
    arith.DivfOp: (lambda a, b: a / b if b else a * math.copysign(math.inf, b), 1.0),
    arith.RemfOp: (lambda a, b: math.fmod(a, b) if b and math.isfinite(a) else None, None),
    arith.MaximumfOp: (_extreme(max), -math.inf),
    arith.MinimumfOp: (_extreme(min), math.inf),
    arith.MaxnumfOp: (_extreme(max), None),
    arith.MinnumfOp: (_extreme(min), None),
}
_COMMUTATIVE = [
    *(kind for kind, binary in _INTEGER.items() if binary in integers.COMMUTATIVE),
    *(kind for kind in _FLOAT if kind not in (arith.SubfOp, arith.DivfOp, arith.RemfOp)),
]
_INVERSES: dict[type[Operation], type[arith.SignlessIntegerBinaryOperation]] = {
    arith.AddiOp: arith.SubiOp,
    arith.SubiOp: arith.AddiOp,
    arith.XOrIOp: arith.XOrIOp,
}
_EXTENSIONS = (arith.ExtSIOp, arith.ExtUIOp)
_UNDONE_BY: dict[type[Operation], tuple[type[Operation], ...]] = {
    arith.TruncIOp: _EXTENSIONS,
    arith.TruncFOp: (arith.ExtFOp,),
    arith.BitcastOp: (arith.BitcastOp,),
}


@FOLDS.on(*_INTEGER)
def fold_integer(op: arith.SignlessIntegerBinaryOperation) -> Folded:
    binary, bits = _INTEGER[type(op)], width_of(op.result.type)
    constant = evaluate(op, lambda a, b: binary.compute(a, b, bits))
    return integers.fold_identity(op, binary) if constant is None else constant


@FOLDS.on(*_INVERSES)
def fold_inverse(op: arith.SignlessIntegerBinaryOperation) -> Folded:
    """`(a - b) + b`, `(a + b) - b` and `(a ^ b) ^ b` are `a`."""
    inverse = _INVERSES[type(op)]
    sides = [(op.lhs, op.rhs), (op.rhs, op.lhs)][: 1 if isinstance(op, arith.SubiOp) else 2]
    for outer, shared in sides:
        if isinstance(inner := outer.owner, inverse):
            if inner.rhs is shared:
                return inner.lhs
            if inner.lhs is shared and inverse is not arith.SubiOp:
                return inner.rhs
    return None


@FOLDS.on(arith.AddUIExtendedOp, arith.MulExtendedBase)
def fold_extended(op: Operation) -> Folded:
    bits, function = width_of(op.operand_types[0]), operator.mul
    if isinstance(op, arith.AddUIExtendedOp):
        function = operator.add

    def exact(*operands: int) -> int:
        is_signed = isinstance(op, arith.MulSIExtendedOp)
        return function(*(n if is_signed else unsigned(n, bits) for n in operands))

    low, high = evaluate(op, exact), evaluate(op, lambda a, b: exact(a, b) >> bits, 1)
    return None if low is None or high is None else (low, high)


@FOLDS.on(*_FLOAT)
def fold_float(op: arith.FloatingPointLikeBinaryOperation) -> Folded:
    function, unit = _FLOAT[type(op)]
    if (constant := evaluate(op, function)) is not None:
        return constant
    if unit is None or (right := splat_number(op.rhs)) is None:
        return None
    return op.lhs if _signed_value(right) == _signed_value(unit) else None


@FOLDS.on(arith.NegfOp)
def fold_negf(op: arith.NegfOp) -> Folded:
    inner = op.operand.owner
    return inner.operand if isinstance(inner, arith.NegfOp) else evaluate(op, operator.neg)


@FOLDS.on(arith.CmpiOp)
def fold_cmpi(op: arith.CmpiOp) -> Folded:
    predicate, bits = arith.CmpIPredicate.of(op.predicate), width_of(op.lhs.type)
    if op.lhs is op.rhs:
        return attribute_of(op.result.type, [integers.compare(predicate, 0, 0, bits)])
    return evaluate(op, lambda a, b: integers.compare(predicate, a, b, bits))


@FOLDS.on(arith.CmpfOp)
def fold_cmpf(op: arith.CmpfOp) -> Folded:
    predicate = str(arith.CmpFPredicate.of(op.predicate))

    def compare(left: float, right: float) -> bool:
        if math.isnan(left) or math.isnan(right):
            return predicate == "true" or predicate.startswith("u")
        relation = integers.RELATIONS.get(predicate[1:])
        return relation(left, right) if relation else predicate in ("true", "ord")

    return evaluate(op, compare)


@FOLDS.on(arith.SelectOp)
def fold_select(op: arith.SelectOp) -> Folded:
    if op.lhs is op.rhs:
        return op.lhs
    if (condition := splat_number(op.cond)) is not None:
        return op.lhs if condition else op.rhs
    is_mask = op.cond.type == op.result.type and element_of(op.cond.type) == i1
    if is_mask and (splat_number(op.lhs), splat_number(op.rhs)) == (-1, 0):
        return op.cond
    return evaluate(op, lambda condition, a, b: a if condition else b)


def _cast_number(op: arith.CastOp, number: Any) -> Any:
    source, target = element_of(op.input.type), element_of(op.result.type)
    if isinstance(op, arith.ExtUIOp | arith.IndexCastUIOp | arith.UIToFPOp):
        number = unsigned(number, width_of(source))
    match op:
        case arith.SIToFPOp() | arith.UIToFPOp():
            # Rounding to a double first could round twice.
            return float(number) if abs(number) <= 2**53 else None
        case arith.FPToSIOp() | arith.FPToUIOp():
            size = 1 << width_of(target)
            low = -size // 2 if isinstance(op, arith.FPToSIOp) else 0
            return int(number) if low - 1 < number < low + size else None
        case arith.TruncFOp() if op.roundingmode is not None:
            return None
        case arith.BitcastOp():
            if isinstance(source, AnyFloat):
                number = float_bits(number, source)
            if isinstance(target, AnyFloat) and target.bitwidth <= 64:
                return float_from_bits(unsigned(number, target.bitwidth), target).value.data
            return number
        case _:
            return number


@FOLDS.on(arith.CastOp)
def fold_cast(op: arith.CastOp) -> Folded:
    if op.input.type == op.result.type:
        return op.input
    if not isinstance(inner := op.input.owner, arith.CastOp):
        return evaluate(op, lambda number: _cast_number(op, number))
    if inner.input.type != op.result.type:
        return None
    if isinstance(op, arith.IndexCastOp | arith.IndexCastUIOp):
        # An index has 32 bits at least, and 64 at most.
        outer, middle = element_of(op.result.type), element_of(op.input.type)
        fits = width_of(middle) >= 64 if isinstance(outer, IndexType) else width_of(outer) <= 32
        undoes = fits and isinstance(inner, arith.IndexCastOp | arith.IndexCastUIOp)
    else:
        undoes = isinstance(inner, _UNDONE_BY.get(type(op), ()))
    return inner.input if undoes else None


@REWRITES.on(*_COMMUTATIVE)
def move_constant_right(op: Operation, editor: Editor) -> bool:
    left, right = op.operands
    if numbers_of(left) is None or numbers_of(right) is not None:
        return False
    return editor.set_operand(op, 0, right) and editor.set_operand(op, 1, left)


@REWRITES.on(arith.AddiOp, arith.MuliOp)
def merge_constants(op: arith.AddiOp | arith.MuliOp, editor: Editor) -> bool:
    """`(x + a) + b` is `x + (a + b)`, which may wrap where the first did not."""
    inner = op.lhs.owner
    if not isinstance(inner, type(op)) or inner is op:
        return False
    first, second = splat_number(inner.rhs), splat_number(op.rhs)
    if first is None or second is None:
        return False
    merged = attribute_of(op.result.type, [_INTEGER[type(op)].function(first, second)])
    return merged is not None and editor.replace(
        op, type(op)(inner.lhs, editor.constant(merged, op.result.type, op))
    )


@REWRITES.on(*_EXTENSIONS, arith.TruncIOp)
def merge_casts(op: arith.CastOp, editor: Editor) -> bool:
    if type(inner := op.input.owner) is not type(op) or inner is op:
        return False
    return editor.replace(op, type(op)(cast(arith.CastOp, inner).input, op.result.type))
