"""Estimates which facts about its arguments would make a kernel faster."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from xdsl.ir import Block, Operation, SSAValue
from xdsl.traits import MemoryEffectKind

from xgpu.analysis.aliasing import origin
from xgpu.analysis.carried_ranges import most_trips
from xgpu.analysis.effects import own_effects
from xgpu.analysis.integer_ranges import IntegerRanges
from xgpu.analysis.linear_forms import LinearForms
from xgpu.ir import CountedLoop, IndexedAccess, IntegerOperation, Loop

from .integers import SIGNED_32

_MOST_TRIPS = 256
"""The trips that a loop counts as, if it may have more."""
_ACCESS, _WIDE_DIVISION, _WIDE_PRODUCT = 8, 40, 3
"""What a fact saves on each, in instructions."""
_LEAST_SHARE, _LEAST_SAVING = 0.01, 16
"""A smaller gain does not pay for the test and for the second body."""


class _Access(NamedTuple):
    op: Operation
    buffer: SSAValue
    is_write: bool


class Gains:
    """Weighs what a fact would save against all that a thread executes."""

    def __init__(self, ranges: IntegerRanges, parameters: Iterable[SSAValue]) -> None:
        self._ranges = ranges
        self._runs: dict[Block | None, int] = defaultdict(lambda: 1)
        self._outermost_loop: dict[Block | None, Operation] = {}
        self._steps: dict[SSAValue, int | None] = {}
        for op in ranges.ops:
            if op.regions:
                self._enter(op)
        self._forms = LinearForms(ranges)
        self._total = sum(self._runs[op.parent] for op in ranges.ops)
        given = set(parameters)
        self._accesses = [
            _Access(op, buffer, effect.kind is MemoryEffectKind.WRITE)
            for op in ranges.ops
            for effect in (own_effects(op) or () if op.operands and not op.regions else ())
            if isinstance(effect.value, SSAValue) and (buffer := origin(effect.value)) in given
        ]

    def of_distinct(self, overlaps: Mapping[SSAValue, set[SSAValue]]) -> bool:
        """Whether loads wait for stores to the buffers that `overlaps` lists for theirs."""
        in_loop = defaultdict[Operation | None, set[SSAValue]](set)
        for op, buffer, is_write in self._accesses:
            if is_write and (loop := self._outermost_loop.get(op.parent)):
                in_loop[loop].add(buffer)
        written, waiting = set[SSAValue](), list[Operation]()
        for op, buffer, is_write in self._accesses:
            if is_write:
                written.add(buffer)
            elif overlaps.get(buffer, set()) & (
                written | in_loop[self._outermost_loop.get(op.parent)]
            ):
                waiting.append(op)
        return self._pays((op, _ACCESS) for op in waiting)

    def of_wide_accesses(self, lane_stride: Callable[[SSAValue], int | None]) -> set[SSAValue]:
        """The buffers of which a thread accesses neighbours, which could become one access."""
        forms, rows = self._forms, defaultdict[object, dict[int, _Access]](dict)
        joined = set[_Access]()
        for each in self._accesses:
            access = IndexedAccess.find(each.op)
            if access is None or access.map is not None or not access.indices(each.op):
                continue
            *outer, last = access.indices(each.op)
            if (lane_stride(last) or 0) % 2 == 0:
                terms, column = forms.of(last)
                key = each.op.parent, each.buffer, each.is_write, *outer, frozenset(terms.items())
                rows[key][column] = each
                if any(self._steps.get(value) == factor == 1 for value, factor in terms.items()):
                    joined.add(each)
        for row in rows.values():
            joined.update(each for at, each in row.items() if at - 1 in row or at + 1 in row)
        pays = self._pays((each.op, _ACCESS) for each in joined)
        # An index that is no linear form may hide more neighbours.
        return {each.buffer for row in rows.values() for each in row.values()} if pays else set()

    def of_small_sizes(self) -> bool:
        """Whether much of the work is 64-bit division, or products with run-time strides."""
        return self._pays(self._wide_work())

    def _wide_work(self) -> Iterator[tuple[Operation, int]]:
        ranges = self._ranges
        for op in ranges.ops:
            operation = IntegerOperation.of(op) or ""
            if ("div" in operation or "rem" in operation) and ranges.bits(op.results[0].type) > 32:
                left, right = (ranges.of(value, op) for value in op.operands)
                if not left.join(right).within(SIGNED_32):
                    yield op, _WIDE_PRODUCT * 2 if right.exact else _WIDE_DIVISION
        for op, _, _ in self._accesses:
            if access := IndexedAccess.find(op):
                strides = ranges.layout(access.buffer(op)).strides
                yield op, _WIDE_PRODUCT * sum(each.exact is None for each in strides)

    def _pays(self, savings: Iterable[tuple[Operation, int]]) -> bool:
        saved = sum(self._runs[op.parent] * saving for op, saving in savings)
        return saved >= max(_LEAST_SHARE * self._total, _LEAST_SAVING)

    def _enter(self, op: Operation) -> None:
        loop, trips = Loop.find(op), _MOST_TRIPS
        if isinstance(loop, CountedLoop) and (bounds := loop.bounds(op, self._ranges)):
            trips = min(most_trips(*bounds), trips)
            self._steps[op.regions[0].block.args[0]] = bounds[2].exact
        outermost = self._outermost_loop.get(op.parent) or (op if loop else None)
        for block in (block for region in op.regions for block in region.blocks):
            self._runs[block] = min(self._runs[op.parent] * (trips if loop else 1), 1 << 60)
            if outermost:
                self._outermost_loop[block] = outermost
