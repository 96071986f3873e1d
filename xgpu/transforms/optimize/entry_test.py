"""Builds the test of a kernel's arguments that chooses its fast body."""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple, TypeAlias

from xdsl.ir import SSAValue

from xgpu.analysis.integer_ranges import IntegerRanges
from xgpu.dialects.core import arith, memref
from xgpu.transforms.utils.editing import Emitter

from .base import element_bytes
from .integers import make_binary

SMALL = 1 << 30
"""Sizes below this leave room for a sum of two in 32 bits."""

_Number: TypeAlias = SSAValue | int


class _Span(NamedTuple):
    """A buffer's descriptor, and the number of elements from its first to its last."""

    offset: _Number
    sizes: Sequence[_Number]
    strides: Sequence[_Number]
    elements: _Number


class EntryTest:
    """Collects conditions. All that it computes is the same in every thread of a launch."""

    def __init__(self, emit: Emitter, ranges: IntegerRanges) -> None:
        self._emit, self._ranges = emit, ranges
        self._spans: dict[SSAValue, _Span] = {}
        self._starts: dict[SSAValue, _Number] = {}
        self._conditions: list[SSAValue] = []
        self._small: list[_Number] = []
        self._signed: list[_Number] = []
        self._aligned: list[_Number] = []

    def require_small(self, value: SSAValue) -> None:
        self._small.append(value)

    def require_few_elements(self, buffer: SSAValue) -> None:
        self._small.append(self.span(buffer).elements)

    def require_unit_stride(self, buffer: SSAValue) -> None:
        self._compare(self.span(buffer).strides[-1], "eq", 1)

    def require_aligned(self, buffer: SSAValue) -> None:
        self._aligned.append(self._start(buffer))

    def require_apart(self, one: SSAValue, other: SSAValue) -> None:
        """One unsigned comparison tells whether the distance of their starts allows an overlap."""
        first, second = (
            self._apply("mul", self.span(each).elements, element_bytes(each))
            for each in (one, other)
        )
        reach = self._apply("add", first, -1)
        distance = self._apply("sub", self._start(one), self._start(other))
        self._compare(self._apply("add", distance, reach), "uge", self._apply("add", reach, second))

    def finish(self, alignment: int) -> SSAValue:
        """Whether all that was required holds."""
        if self._small:
            self._compare(self._any_bits([*self._small, *self._signed]), "ult", SMALL)
        elif self._signed:
            self._compare(self._any_bits(self._signed), "sge", 0)
        if self._aligned:
            self._compare(self._apply("and", self._any_bits(self._aligned), alignment - 1), "eq", 0)
        return reduce(lambda a, b: self._emit(arith.AndIOp(a, b)), self._conditions)

    def span(self, buffer: SSAValue) -> _Span:
        """The test fails for a negative stride, so the first element is the lowest."""
        if buffer not in self._spans:
            offset, sizes, strides = self._ranges.layout(buffer)
            known = [each.exact for each in (offset, *sizes, *strides)]
            fields = self._emit.op(memref.ExtractStridedMetaDataOp(buffer)).results[1:]
            start, *rest = (f if n is None else n for n, f in zip(known, fields, strict=True))
            counts, steps = rest[: len(sizes)], rest[len(sizes) :]
            elements: _Number = 1
            if counts and memref.has_identity_layout(memref.ranked_type(buffer)):
                elements = self._apply("mul", counts[0], steps[0])
            else:
                self._signed += (each for each in steps if isinstance(each, SSAValue))
                for count, step in zip(counts, steps, strict=True):
                    last = self._apply("mul", self._apply("add", count, -1), step)
                    elements = self._apply("add", elements, last)
            self._spans[buffer] = _Span(start, counts, steps, elements)
        return self._spans[buffer]

    def _start(self, buffer: SSAValue) -> _Number:
        if buffer not in self._starts:
            base = self._emit(memref.ExtractAlignedPointerAsIndexOp(buffer))
            offset = self._apply("mul", self.span(buffer).offset, element_bytes(buffer))
            self._starts[buffer] = self._apply("add", base, offset)
        return self._starts[buffer]

    def _any_bits(self, numbers: Iterable[_Number]) -> _Number:
        return reduce(lambda a, b: self._apply("or", a, b), dict.fromkeys(numbers))

    def _apply(self, operation: str, left: _Number, right: _Number) -> _Number:
        if isinstance(left, int) and isinstance(right, int):
            return getattr(int, f"__{operation}__")(left, right)
        if right == {"mul": 1, "and": -1}.get(operation, 0):
            return left
        return self._emit(make_binary(operation, *map(self._emit.as_index, (left, right))))

    def _compare(self, left: _Number, predicate: str, right: _Number) -> None:
        one, other = map(self._emit.as_index, (left, right))
        self._conditions.append(self._emit(arith.CmpiOp(one, other, predicate)))
