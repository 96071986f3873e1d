"""Proves that the trips of loops may run in another order. What is not proved is a conflict."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import combinations
from math import gcd, inf, isfinite
from typing import NamedTuple, TypeAlias

from xdsl.ir import Operation, SSAValue
from xdsl.ir.affine import AffineMap
from xdsl.traits import IsTerminator, MemoryEffectKind

from xgpu.dialects.core import memref
from xgpu.ir import Convergent, GlobalAddress, IndexedAccess

from .aliasing import Aliasing, is_allocation, is_parameter, origin
from .effects import own_effects
from .loop_counters import AppliedMap, Sum, Sums, Varying, counters_of

_MAX_WRITES = 16
"""To one buffer. More are compared only by their bounding boxes, which keeps the time linear."""

Span: TypeAlias = tuple[float, float]
Distances: TypeAlias = Sequence[Span]
"""For each loop of a band, by how many trips two runs that touch one element can be apart."""


class Subscript(NamedTuple):
    outside: frozenset[tuple[Hashable, int]]
    """The terms that are the same in all trips."""
    factors: tuple[int, ...]
    """That of each loop of the band, for one trip."""
    low: float
    high: float
    """The range of all other terms."""


class Access(NamedTuple):
    op: Operation
    buffer: SSAValue
    writes: bool
    subscripts: tuple[Subscript, ...] | None
    """`None` if it may touch any element."""


class Conflict(NamedTuple):
    """Two accesses that may touch one element; or, twice, an op with unknown effects."""

    write: Operation
    other: Operation


class Sharing(NamedTuple):
    """Two buffers that a proof took to be disjoint, though the caller may pass anything."""

    written: SSAValue
    other: SSAValue
    may_be_same: bool
    """Whether the proof also holds if they are the very same view."""


def is_parallel(distances: Distances) -> bool:
    return all(each == (0, 0) for each in distances)


def is_tileable(distances: Distances) -> bool:
    """Whether a trip that comes later in one loop never comes earlier in another."""
    moving = [each for each in distances if each != (0, 0)]
    forward, backward = all(low >= 0 for low, _ in moving), all(high <= 0 for _, high in moving)
    return len(moving) < 2 or forward or backward


class Footprint:
    """What a loop does to memory that outlives a trip, in terms of the counters in `band`."""

    def __init__(self, loop: Operation, band: Sequence[SSAValue]) -> None:
        self._loop, self._sums = loop, Sums(loop, band)
        self.last_trips = [inf] * len(band)
        for position, value in enumerate(band):
            own = (each for each in counters_of(value.owner.parent_op()) if each.value is value)
            self.last_trips[position] = max(self._sums.most_trips(next(own)) - 1, 0)
        self.accesses: list[Access] = []
        self.unknown: Operation | None = None
        """An op whose effects are unknown, or not on buffers."""
        self._globals: dict[Hashable, SSAValue] = {}
        for op in loop.walk():
            if not self._record(op):
                self.unknown = self.unknown or op

    def find_conflict(
        self, is_harmless: Callable[[Distances], bool] = is_parallel
    ) -> Conflict | None:
        """Buffers of different origins count as disjoint; `sharings` lists those."""
        if self.unknown is not None:
            return Conflict(self.unknown, self.unknown)
        conflicts = (self.conflict_among(each, is_harmless) for each in self._groups().values())
        return next(filter(None, conflicts), None)

    def is_harmless_unchecked(self, is_harmless: Callable[[Distances], bool] = is_parallel) -> bool:
        """Whether there is no conflict, taking only parameters and globals to be disjoint."""

        def is_given(buffer: SSAValue) -> bool:
            return is_parameter(source := origin(buffer)) or bool(GlobalAddress.find(source.owner))

        return self.find_conflict(is_harmless) is None and all(
            is_given(each.written) and is_given(each.other) for each in self.sharings()
        )

    def sharings(self) -> Iterator[Sharing]:
        aliasing, groups = Aliasing(), self._groups().items()
        # A new allocation overlaps no argument, so many of them cost nothing here.
        others = [each for each in groups if not is_allocation(each[0])]
        new = [each for each in groups if is_allocation(each[0])]
        pairs = (*combinations(others, 2), *((one, other) for one in others for other in new))
        for (one, ours), (other, theirs) in pairs:
            if not any(each.writes for each in ours):
                one, other, ours, theirs = other, one, theirs, ours
            if any(each.writes for each in ours) and aliasing.may_alias(one, other):
                views = [_only_buffer(ours) or one, _only_buffer(theirs) or other]
                merged = [each._replace(buffer=views[0]) for each in (*ours, *theirs)]
                are_alike = _only_buffer(ours) and _only_buffer(theirs)
                are_alike = bool(are_alike) and views[0].type == views[1].type
                yield Sharing(views[0], views[1], are_alike and self.conflict_among(merged) is None)

    def conflict_among(
        self, accesses: Sequence[Access], is_harmless: Callable[[Distances], bool] = is_parallel
    ) -> Conflict | None:
        """A conflict between accesses to one allocation."""
        if (write := next((each for each in accesses if each.writes), None)) is None:
            return None
        for each in accesses:
            if each.buffer is not write.buffer or each.subscripts is None:
                return Conflict(write.op, each.op)
        conflict = Conflict(write.op, write.op)
        if _may_repeat_elements(write.buffer):
            return conflict
        for candidates in (_bounding_boxes(accesses), _distinct(accesses)):
            writes = [each for each in candidates if each.writes]
            if len(writes) > _MAX_WRITES:
                break
            for one, other in ((one, other) for one in writes for other in candidates):
                distances = self._distances(one.subscripts or (), other.subscripts or ())
                if distances is not None and not is_harmless(distances):
                    conflict = Conflict(one.op, other.op)
                    break
            else:
                return None
        return conflict

    def meet_only_within_a_trip(self, one: Access, other: Access) -> bool:
        if one.buffer is not other.buffer or one.subscripts is None or other.subscripts is None:
            return False
        distances = self._distances(one.subscripts, other.subscripts)
        return not _may_repeat_elements(one.buffer) and is_parallel(distances or ())

    def reach(self, subscript: Subscript) -> Span:
        """The range of a subscript over all trips, without its terms from outside."""
        terms = zip(subscript.factors, ((0, last) for last in self.last_trips), strict=True)
        return _total([(1, (subscript.low, subscript.high)), *terms])

    def _groups(self) -> dict[SSAValue, list[Access]]:
        groups = defaultdict[SSAValue, list[Access]](list)
        for access in self.accesses:
            groups[self._named(origin(access.buffer))].append(access)
        return groups

    def _named(self, buffer: SSAValue) -> SSAValue:
        """One value for all that give the address of a global, and `buffer` for any other."""
        if isinstance(op := buffer.owner, Operation) and (address := GlobalAddress.find(op)):
            return self._globals.setdefault((address.reference(op), buffer.type), buffer)
        return buffer

    def _record(self, op: Operation) -> bool:
        if op.has_trait(IsTerminator, value_if_unregistered=False):
            return True
        if (effects := own_effects(op)) is None or Convergent.find(op):
            return False
        is_known = True
        for effect in effects:
            if effect.kind is MemoryEffectKind.ALLOC:
                continue
            if not isinstance(buffer := effect.value, SSAValue):
                is_known = False
            elif self._loop.is_ancestor((source := origin(buffer)).owner):
                is_known &= is_allocation(source)
            else:
                writes = effect.kind is not MemoryEffectKind.READ
                if self._loop.is_ancestor(buffer.owner):
                    self.accesses.append(Access(op, self._named(source), writes, None))
                else:
                    subscripts = self._subscripts(op, buffer)
                    self.accesses.append(Access(op, self._named(buffer), writes, subscripts))
        return is_known

    def _subscripts(self, op: Operation, buffer: SSAValue) -> tuple[Subscript, ...] | None:
        if (access := IndexedAccess.find(op)) is None or access.buffer(op) is not buffer:
            return None
        value = op.results[0] if op.results else op.operands[0]
        if value.type != memref.ranked_type(buffer).element_type:
            return None  # a vector of elements
        indices = access.indices(op)
        applied = AppliedMap(access.affine_map(op) or AffineMap.identity(len(indices)), indices)
        return tuple(map(self._subscript, self._sums.results(applied)))

    def _subscript(self, total: Sum) -> Subscript:
        factors, outside = [0] * len(self.last_trips), set[tuple[Hashable, int]]()
        rest: list[tuple[int, Span]] = []
        for name, factor in total.items():
            if name == 1:
                rest.append((factor, (1, 1)))
            elif not isinstance(name, Varying):
                outside.add((name, factor))
            elif isinstance(name.name, int):
                factors[name.name] = factor
            else:
                rest.append((factor, (name.low, name.high)))
        return Subscript(frozenset(outside), tuple(factors), *_total(rest))

    def _distances(
        self, ours: Iterable[Subscript], theirs: Iterable[Subscript]
    ) -> Distances | None:
        """`None` if the two never meet."""
        pairs = [(a, b) for a, b in zip(ours, theirs, strict=True) if a.outside == b.outside]
        if any(self._never_meet(*pair) for pair in pairs):
            return None
        spans: list[Span] = [(-last, last) for last in self.last_trips]
        for one, other in [(a, b) for a, b in pairs if a.factors == b.factors] * len(spans):
            gap = one.low - other.high, one.high - other.low
            for loop, factor in enumerate(one.factors):
                if factor:
                    rest = ((-one.factors[n], span) for n, span in enumerate(spans) if n != loop)
                    low, high = _quotients(_total([(1, gap), *rest]), factor)
                    spans[loop] = max(spans[loop][0], low), min(spans[loop][1], high)
                    if spans[loop][0] > spans[loop][1]:
                        return None
        return spans

    def _never_meet(self, one: Subscript, other: Subscript) -> bool:
        (low, high), (other_low, other_high) = self.reach(one), self.reach(other)
        if high < other_low or other_high < low:
            return True
        step = gcd(*one.factors, *other.factors)
        first, last = _quotients((one.low - other.high, one.high - other.low), step or 1)
        return first > last


def _total(terms: Iterable[tuple[int, Span]]) -> Span:
    ends = [sorted((factor * low, factor * high)) for factor, (low, high) in terms if factor]
    return sum(low for low, _ in ends), sum(high for _, high in ends)


def _quotients(span: Span, divisor: int) -> Span:
    """The range of the integers whose multiples are in `span`."""
    low, high = span if divisor > 0 else (-span[1], -span[0])
    size = abs(divisor)
    return -(-low // size) if isfinite(low) else low, high // size if isfinite(high) else high


def _only_buffer(accesses: Sequence[Access]) -> SSAValue | None:
    first = accesses[0].buffer
    return first if all(each.buffer is first for each in accesses) else None


def _distinct(accesses: Iterable[Access]) -> list[Access]:
    return list({(each.writes, each.subscripts): each for each in accesses}.values())


def _bounding_boxes(accesses: Iterable[Access]) -> list[Access]:
    """One for all reads, or writes, whose subscripts differ only by constants."""
    boxes: dict[Hashable, Access] = {}
    for access in accesses:
        own = access.subscripts or ()
        key = access.writes, tuple(each[:2] for each in own)
        box = boxes.setdefault(key, access)
        pairs = zip(own, box.subscripts or (), strict=True)
        joined = (a._replace(low=min(a.low, b.low), high=max(a.high, b.high)) for a, b in pairs)
        boxes[key] = box._replace(subscripts=tuple(joined))
    return list(boxes.values())


def _may_repeat_elements(buffer: SSAValue) -> bool:
    """Whether the type's own strides give two indices one address."""
    type = memref.ranked_type(buffer)
    if (layout := memref.strides_and_offset(type)) is None:
        return True
    pairs = zip(layout.strides, memref.static_shape(type), strict=True)
    known = [(abs(stride), size or 2) for stride, size in pairs if stride is not None and size != 1]
    covered = 0
    for stride, size in sorted(known):
        if stride <= covered:
            return True
        covered += stride * (size - 1)
    return False
