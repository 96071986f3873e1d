"""Replaces division in a loop by multiplication with a reciprocal that is computed before it."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from xdsl.dialects.builtin import f32
from xdsl.dialects.utils import FastMathFlag
from xdsl.ir import Block, Operation, SSAValue
from xdsl.traits import ConstantLike

from xgpu.analysis.integer_ranges import IntegerRanges
from xgpu.dialects.core import arith
from xgpu.ir import IntegerOperation, Interval
from xgpu.ir.walking import all_ops
from xgpu.transforms.utils.editing import Emitter, constant_of

from .base import Constants, RangePass, after_definition, erase_if_unused, loop_depths
from .integers import make_binary

_DIVISIONS = ("divs", "divu", "rems", "remu")
_31_BITS = Interval(0, 2**31 - 1)
_UNDER_2_TO_32 = 2.0**32 - 2.0**12
"""Far enough below 2^32 that an approximate quotient of it is below the exact one of 2^32."""


@dataclass(frozen=True)
class MultiplyByReciprocalsPass(RangePass):
    """
    Replaces each integer division and remainder in a loop, whose divisor the loop does not change,
    by a multiplication and one correction. The result is exact for all operands.
    """

    name: ClassVar[str] = "gpu-multiply-by-reciprocals"

    def concerns(self, function: Operation) -> bool:
        return any(map(_divides_by_variable, all_ops(function)))

    def transform(self, function: Operation, ranges: IntegerRanges) -> None:
        depths, divider = loop_depths(ranges.ops), _Divider(function, ranges)
        found = [
            (op, *(ranges.of(value, op) for value in op.operands))
            for op in filter(_divides_by_variable, ranges.ops)
            if ranges.bits(op.results[0].type) in (32, 64)
            and depths.get(op.operands[0], 0) > depths.get(op.operands[1], 0)
        ]
        results = [(op, divider.rewrite(op, left, right)) for op, left, right in found]
        for op, value in results:
            op.results[0].replace_all_uses_with(value)
        for op in reversed(all_ops(function)):
            erase_if_unused(op)


def _divides_by_variable(op: Operation) -> bool:
    if IntegerOperation.of(op) not in _DIVISIONS:
        return False
    source = op.operands[1].owner
    return isinstance(source, Block) or not source.has_trait(ConstantLike)


class _Divisor(NamedTuple):
    magnitude: SSAValue
    reciprocal: SSAValue
    """So little below 2^width over the magnitude that a quotient made with it lacks at most 1."""


class _Divider:
    def __init__(self, function: Operation, ranges: IntegerRanges) -> None:
        self._ranges, self._constant = ranges, Constants(function, ranges)
        self._divisors: dict[tuple[SSAValue, bool, bool], _Divisor] = {}
        self._made: dict[tuple[object, ...], tuple[SSAValue, SSAValue]] = {}

    def rewrite(self, op: Operation, left: Interval, right: Interval) -> SSAValue:
        """A quotient and a remainder of the same operands in one block share their work."""
        operation = IntegerOperation.of(op) or ""
        key = op.parent, *op.operands, operation[-1]
        if key not in self._made:
            self._made[key] = self._divide(op, left, right, is_signed=operation[-1] == "s")
        return self._made[key][operation.startswith("rem")]

    def _divide(
        self, op: Operation, left: Interval, right: Interval, *, is_signed: bool
    ) -> tuple[SSAValue, SSAValue]:
        emit, (dividend, divisor) = Emitter.before(op), op.operands
        may_negate = [is_signed and each.low < 0 for each in (left, right)]
        is_small = self._ranges.bits(divisor.type) == 32 and left.join(right).within(_31_BITS)
        key = divisor, may_negate[1], is_small
        if key not in self._divisors:
            self._divisors[key] = self._prepare(*key)
        magnitude, reciprocal = self._divisors[key]
        sign = self._sign(emit, dividend) if may_negate[0] else None
        whole = _with_sign(emit, dividend, sign)
        low = _high_product(emit, whole, reciprocal)
        rest = _apply(emit, "sub", whole, _apply(emit, "mul", low, magnitude))
        is_short = emit(arith.CmpiOp(rest, magnitude, "uge"))
        high = _apply(emit, "add", low, self._constant(1, low.type))
        quotient = emit(arith.SelectOp(is_short, high, low))
        remainder = _apply(emit, "minu", rest, _apply(emit, "sub", rest, magnitude))
        both = sign
        if may_negate[1]:
            own = self._sign(emit, divisor)
            both = own if sign is None else _apply(emit, "xor", sign, own)
        return _with_sign(emit, quotient, both), _with_sign(emit, remainder, sign)

    def _prepare(self, divisor: SSAValue, may_be_negative: bool, is_small: bool) -> _Divisor:
        emit, type = after_definition(divisor), divisor.type
        magnitude = _with_sign(
            emit, divisor, self._sign(emit, divisor) if may_be_negative else None
        )
        # The division may never run, so a divisor of zero must do no harm here.
        nonzero = _apply(emit, "maxu", magnitude, self._constant(1, type))
        if not is_small:
            return _Divisor(magnitude, _apply(emit, "divu", self._constant(-1, type), nonzero))
        # One step of Newton's method leaves it under 2 short, which is enough for 31 bits.
        loosely = arith.FastMathFlagsAttr([FastMathFlag.ALLOW_RECIP, FastMathFlag.APPROX_FUNC])
        scale, real = emit(constant_of(f32, _UNDER_2_TO_32)), emit(arith.UIToFPOp(nonzero, f32))
        guess = emit(arith.FPToUIOp(emit(arith.DivfOp(scale, real, loosely)), type))
        missing = _apply(emit, "mul", _apply(emit, "sub", self._constant(0, type), nonzero), guess)
        return _Divisor(magnitude, _apply(emit, "add", guess, _high_product(emit, guess, missing)))

    def _sign(self, emit: Emitter, value: SSAValue) -> SSAValue:
        """-1 for a negative number, and otherwise 0."""
        top = self._constant(self._ranges.bits(value.type) - 1, value.type)
        return _apply(emit, "shrs", value, top)


def _apply(emit: Emitter, operation: str, left: SSAValue, right: SSAValue) -> SSAValue:
    return emit(make_binary(operation, left, right))


def _high_product(emit: Emitter, left: SSAValue, right: SSAValue) -> SSAValue:
    return emit.op(arith.MulUIExtendedOp(left, right)).results[1]


def _with_sign(emit: Emitter, value: SSAValue, sign: SSAValue | None) -> SSAValue:
    """`value`, negated where `sign` is -1."""
    return value if sign is None else _apply(emit, "sub", _apply(emit, "xor", value, sign), sign)
