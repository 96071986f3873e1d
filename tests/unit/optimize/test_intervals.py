"""Every pair of intervals of three bits, against every pair of values in them."""

import operator
from itertools import combinations_with_replacement, product

import pytest
from optimize.random_kernels import BINARY, PREDICATES, signed

from xgpu.ir import intervals
from xgpu.ir.intervals import Interval

BITS = 3
PAIRS = list(
    product([Interval(*e) for e in combinations_with_replacement(range(-4, 4), 2)], repeat=2)
)


def values(left, right):
    return product(range(left.low, left.high + 1), range(right.low, right.high + 1))


@pytest.mark.parametrize("operation", intervals.OPERATIONS)
def test_a_range_holds_every_result(operation):
    for left, right in PAIRS:
        low, high = intervals.evaluate(operation, left, right, BITS)
        for a, b in values(left, right):
            if operation.endswith("u"):
                a, b = a % 2**BITS, b % 2**BITS
            if ("sh" in operation and not 0 <= b < BITS) or (
                b == 0 and operation[-4:-1] in ("div", "rem")
            ):
                continue
            assert low <= signed(BINARY[operation](a, b), BITS) <= high, (left, right)
            assert low == high or None in (left.exact, right.exact), (left, right)


@pytest.mark.parametrize("predicate", PREDICATES)
def test_a_guard_keeps_every_pair_that_passes(predicate):
    test, mask = getattr(operator, predicate[-2:]), 2**BITS - 1 if predicate[0] == "u" else -1
    for left, right in PAIRS:
        kept = intervals.assuming(predicate, left, right, BITS)
        low, high = intervals.compare(predicate, left, right, BITS)
        for a, b in values(left, right):
            assert low <= -test(a & mask, b & mask) <= high
            if test(a & mask, b & mask):
                assert kept[0].low <= a <= kept[0].high
                assert kept[1].low <= b <= kept[1].high
