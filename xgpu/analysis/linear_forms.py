"""Linear forms: integers written as sums of multiples of other values."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from xdsl.ir import Operation, SSAValue

from xgpu.ir import IntegerCast, IntegerOperation, Interval, intervals

from .integer_ranges import IntegerRanges, is_signless

_MAX_TERMS = 12


class LinearForm(NamedTuple):
    terms: Mapping[SSAValue, int]
    constant: int = 0

    @staticmethod
    def combine(parts: Iterable[tuple[LinearForm, int]]) -> LinearForm:
        """The sum of each form times its factor."""
        terms: dict[SSAValue, int] = {}
        constant = 0
        for form, factor in parts:
            constant += form.constant * factor
            for value, coefficient in form.terms.items():
                terms[value] = terms.get(value, 0) + coefficient * factor
        return LinearForm({value: c for value, c in terms.items() if c}, constant)


class LinearForms:
    """The exact linear form of each integer, found through ops that are proved not to wrap."""

    def __init__(self, ranges: IntegerRanges) -> None:
        self._ranges = ranges
        self._forms: dict[SSAValue, LinearForm] = {}
        for op in ranges.ops:
            if (form := self._expand(op)) is not None and len(form.terms) <= _MAX_TERMS:
                self._forms[op.results[0]] = form

    def of(self, value: SSAValue) -> LinearForm:
        if (constant := self._ranges.of(value).exact) is not None:
            return LinearForm({}, constant)
        return self._forms.get(value) or LinearForm({value: 1})

    def interval(self, form: LinearForm) -> Interval:
        total = Interval(form.constant, form.constant)
        for value, factor in form.terms.items():
            term = intervals.multiply(self._ranges.of(value), Interval(factor, factor))
            total = intervals.add(total, term)
        return total

    def rejoined(self, form: LinearForm) -> LinearForm:
        """The same number, with each `x / d * d + x % d` in it replaced by `x`."""
        for _ in range(_MAX_TERMS):
            parts = {self._division(value): value for value in form.terms}
            for kind, dividend, divisor in filter(None, parts):
                quotient = parts.get(("div", dividend, divisor))
                factor = form.terms[remainder := parts[kind, dividend, divisor]]
                if kind == "rem" and quotient and form.terms[quotient] == factor * divisor:
                    pair = LinearForm({quotient: divisor, remainder: 1})
                    whole = self.of(dividend)
                    form = LinearForm.combine([(form, 1), (pair, -factor), (whole, factor)])
                    break
            else:
                break
        return form

    def _division(self, value: SSAValue) -> tuple[str, SSAValue, int] | None:
        """The kind, dividend and divisor of a division by a constant, if neither is negative."""
        if not isinstance(op := value.owner, Operation):
            return None
        if (kind := (IntegerOperation.of(op) or "")[:-1]) not in ("div", "rem"):
            return None
        left, right = (self._ranges.of(each) for each in op.operands)
        return (
            (kind, op.operands[0], right.low) if left.low >= 0 and (right.exact or 0) > 0 else None
        )

    def _expand(self, op: Operation) -> LinearForm | None:
        ranges, operation, cast = self._ranges, IntegerOperation.of(op), IntegerCast.find(op)
        if cast is None and operation not in ("add", "sub", "mul", "shl"):
            return None
        if not (bits := ranges.bits(op.results[0].type)):
            return None
        every, left = Interval.signed(bits), op.operands[0]
        if cast is not None:
            source = ranges.of(left, op)
            keeps_value = source.within(every) and (cast.is_signed or source.low >= 0)
            return self.of(left) if keeps_value and is_signless(left.type) else None
        assert operation is not None
        right = op.operands[1]
        result = intervals.unbounded(operation, ranges.of(left, op), ranges.of(right, op), bits)
        if result is None or not result.within(every):
            return None
        one, other = self.of(left), self.of(right)
        if operation in ("add", "sub"):
            return LinearForm.combine([(one, 1), (other, 1 if operation == "add" else -1)])
        if operation == "mul" and not one.terms:
            one, other = other, one
        if other.terms or (operation == "shl" and not 0 <= other.constant < bits):
            return None
        factor = other.constant if operation == "mul" else 1 << other.constant
        return LinearForm.combine([(one, factor)])
