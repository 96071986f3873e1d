"""Searches for integers that satisfy linear constraints."""

from collections.abc import Hashable, Mapping, Sequence
from math import gcd
from typing import NamedTuple, TypeAlias

from xgpu.support.integers import ceil_divide

_Domains: TypeAlias = dict[Hashable, tuple[int, int]]

FAR = 2**40
"""The bound on the magnitude of every variable."""
UNLIMITED = FAR**3

_ROUNDS = 6


class Constraint(NamedTuple):
    """A constraint that the sum of each variable times its factor is within `low` and `high`."""

    terms: Mapping[Hashable, int]
    low: int
    high: int


class Search:
    """A search for integer solutions, with one budget of `steps` for all its queries."""

    def __init__(self, steps: int) -> None:
        self.steps = steps

    def finds_point(self, constraints: Sequence[Constraint], steps: int) -> bool:
        """Whether a solution of `constraints` is found within `steps`."""
        pending: list[_Domains] = [
            {name: (-FAR, FAR) for each in constraints for name in each.terms}
        ]
        while pending and min(steps, self.steps) > 0:
            steps, self.steps = steps - 1, self.steps - 1
            if not _narrow(domains := pending.pop(), constraints):
                continue
            widths = {name: high - low for name, (low, high) in domains.items() if low < high}
            if not widths:
                return True
            name = min(widths, key=widths.__getitem__)
            low, high = domains[name]
            # The value nearest to zero is tried first, and then each half of the rest.
            near = min(max(low, 0), high)
            middle = (near + high + 1) // 2
            parts = (low, near - 1), (middle + 1, high), (near + 1, middle), (near, near)
            pending += (domains | {name: part} for part in parts if part[0] <= part[1])
        return False


def _narrow(domains: _Domains, constraints: Sequence[Constraint]) -> bool:
    """Narrow `domains`, and return whether a solution may remain. Exact if each has one value."""
    for _ in range(_ROUNDS):
        before = dict(domains)
        if not all(_narrow_by(domains, each) for each in constraints):
            return False
        if domains == before:
            return True
    return all(_narrow_by(dict(domains), each) for each in constraints)


def _narrow_by(domains: _Domains, constraint: Constraint) -> bool:
    terms, low, high = constraint
    spans = {name: sorted(factor * end for end in domains[name]) for name, factor in terms.items()}
    least, most = (sum(span[end] for span in spans.values()) for end in (0, 1))
    step = gcd(*(factor for name, factor in terms.items() if spans[name][0] < spans[name][1]))
    first = least if not step or least >= low else low + (least - low) % step
    if first < low or first > min(high, most):
        return False
    for name, factor in terms.items():
        ends = low - most + spans[name][1], high - least + spans[name][0]
        floor, ceiling = ends if factor > 0 else (-ends[1], -ends[0])
        own = ceil_divide(floor, abs(factor)), ceiling // abs(factor)
        domains[name] = max(domains[name][0], own[0]), min(domains[name][1], own[1])
        if domains[name][0] > domains[name][1]:
            return False
    return True
