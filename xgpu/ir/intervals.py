"""Arithmetic on ranges of machine integers. Nothing here knows about IR."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from xgpu.support.integers import ceil_divide, truncating_divide


class Interval(NamedTuple):
    """An inclusive range of integers, read as signed numbers."""

    low: int
    high: int

    @staticmethod
    @cache
    def signed(bits: int) -> Interval:
        """The range of all signed values of `bits` bits."""
        return Interval(-(1 << bits >> 1), max((1 << bits >> 1) - 1, 0))

    @staticmethod
    @cache
    def unsigned(bits: int) -> Interval:
        return Interval(0, (1 << bits) - 1)

    @staticmethod
    def around(values: Iterable[int]) -> Interval:
        ends = list(values)
        return Interval(min(ends), max(ends))

    @property
    def exact(self) -> int | None:
        return self.low if self.low == self.high else None

    def within(self, other: Interval) -> bool:
        return other.low <= self.low and self.high <= other.high

    def join(self, other: Interval) -> Interval:
        return Interval(min(self.low, other.low), max(self.high, other.high))

    def meet(self, other: Interval) -> Interval | None:
        """The intersection of two ranges, or `None` if it is empty."""
        low, high = max(self.low, other.low), min(self.high, other.high)
        return Interval(low, high) if low <= high else None

    def wrapped(self, bits: int) -> Interval:
        """The range of these numbers once they are wrapped to `bits` bits."""
        every = Interval.signed(bits)
        shift = (self.low - every.low) >> bits << bits
        moved = Interval(self.low - shift, self.high - shift)
        return moved if moved.high <= every.high else every

    def as_unsigned(self, bits: int) -> Interval:
        if self.low >= 0:
            return self
        if self.high < 0:
            return Interval(self.low + (1 << bits), self.high + (1 << bits))
        return Interval.unsigned(bits)


TRUE, FALSE = Interval(-1, -1), Interval(0, 0)

_Rule = Callable[[Interval, Interval], Interval | None]


def _at_corners(function: Callable[[int, int], int]) -> Callable[[Interval, Interval], Interval]:
    """Extend to ranges a function of two numbers that is monotonic in each."""
    return lambda left, right: Interval.around(function(a, b) for a in left for b in right)


add, subtract, multiply = map(_at_corners, (int.__add__, int.__sub__, int.__mul__))


def _division(function: Callable[[int, int], int]) -> _Rule:
    def rule(left: Interval, right: Interval) -> Interval | None:
        # Dividing by zero is undefined.
        divisors = [b for b in (*right, -1, 1) if b and right.low <= b <= right.high]
        return Interval.around(function(a, b) for a in left for b in divisors) if divisors else None

    return rule


def _remainder(left: Interval, right: Interval) -> Interval | None:
    if right == FALSE:
        return None
    if divisor := right.exact:
        first, last = (truncating_divide(end, divisor) * divisor for end in left)
        if first == last:
            return Interval(left.low - first, left.high - first)
    most = max(map(abs, right)) - 1
    return Interval(max(min(left.low, 0), -most), min(max(left.high, 0), most))


def _bitwise(function: Callable[[int, int], int]) -> _Rule:
    def rule(left: Interval, right: Interval) -> Interval | None:
        if left.exact is not None and right.exact is not None:
            return Interval.around([function(left.low, right.low)])
        ones = (1 << max((~end if end < 0 else end).bit_length() for end in (*left, *right))) - 1
        positive = [side.high for side in (left, right) if side.low >= 0]
        if function is int.__and__ and positive:
            return Interval(0, min(positive))
        if function is int.__or__ and TRUE in (left, right):
            return TRUE
        return Interval(0 if len(positive) == 2 else ~ones, ones)

    return rule


_EITHER: dict[str, _Rule] = {
    "add": add,
    "sub": subtract,
    "mul": multiply,
    "shl": _at_corners(int.__lshift__),
    "and": _bitwise(int.__and__),
    "or": _bitwise(int.__or__),
    "xor": _bitwise(int.__xor__),
    "floordivs": _division(int.__floordiv__),
}
_PAIRED: dict[str, _Rule] = {
    "div": _division(truncating_divide),
    "ceildiv": _division(ceil_divide),
    "rem": _remainder,
    "shr": _at_corners(int.__rshift__),
    "min": _at_corners(min),
    "max": _at_corners(max),
}
_UNSIGNED = {f"{name}u": rule for name, rule in _PAIRED.items()}
_SIGNED = _EITHER | {f"{name}s": rule for name, rule in _PAIRED.items()}

OPERATIONS = (*_SIGNED, *_UNSIGNED)
"""The supported operations, named as in the index dialect."""
SHIFTS = ("shl", "shrs", "shru")


def unbounded(operation: str, left: Interval, right: Interval, bits: int) -> Interval | None:
    """The result before it wraps. `None` if it may be poison or is never defined."""
    if operation in SHIFTS and not right.within(Interval(0, bits - 1)):
        return None
    if operation in _UNSIGNED:
        return _UNSIGNED[operation](left.as_unsigned(bits), right.as_unsigned(bits))
    return _SIGNED[operation](left, right)


def evaluate(operation: str, left: Interval, right: Interval, bits: int) -> Interval:
    result = unbounded(operation, left, right, bits)
    return Interval.signed(bits) if result is None else result.wrapped(bits)


_OPPOSITE = {"eq": "ne", "lt": "ge", "le": "gt"}
_OPPOSITE |= {second: first for first, second in _OPPOSITE.items()}


def negated(predicate: str) -> str:
    return predicate[:-2] + _OPPOSITE[predicate[-2:]]


def assuming(
    predicate: str, left: Interval, right: Interval, bits: int
) -> tuple[Interval, Interval] | None:
    """The operands' ranges where a comparison such as `slt` holds. `None` if it never does."""
    if predicate[0] == "u":
        sides = assuming(f"s{predicate[1:]}", left.as_unsigned(bits), right.as_unsigned(bits), bits)
        if sides is None:
            return None
        one, other = left.meet(sides[0].wrapped(bits)), right.meet(sides[1].wrapped(bits))
    elif predicate == "eq":
        one = other = left.meet(right)
    elif predicate == "ne":
        one, other = _without(left, right.exact), _without(right, left.exact)
    elif predicate in ("slt", "sle"):
        gap = int(predicate == "slt")
        one = left.meet(Interval(left.low, right.high - gap))
        other = right.meet(Interval(left.low + gap, right.high))
    else:
        sides = assuming(predicate.replace("g", "l"), right, left, bits)
        other, one = sides or (None, None)
    return None if one is None or other is None else (one, other)


def _without(interval: Interval, value: int | None) -> Interval | None:
    low, high = interval
    return interval.meet(Interval(low + (low == value), high - (high == value)))


def compare(predicate: str, left: Interval, right: Interval, bits: int) -> Interval:
    if assuming(predicate, left, right, bits) is None:
        return FALSE
    return TRUE if assuming(negated(predicate), left, right, bits) is None else Interval.signed(1)
