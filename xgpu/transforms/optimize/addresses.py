"""Recomputes the address of an access as a sum with one part for each loop around it."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from typing import TypeAlias, cast

from xdsl.dialects.builtin import IndexType, i32
from xdsl.ir import Block, Operation, SSAValue

from xgpu.analysis.linear_forms import LinearForm, LinearForms
from xgpu.dialects.core import arith, memref
from xgpu.ir import IndexedAccess, intervals
from xgpu.ir.intervals import Interval
from xgpu.transforms.gpu_common.argument_attributes import FEW_ELEMENTS
from xgpu.transforms.utils.editing import Emitter

from .base import after_definition, loop_depths
from .entry_test import EntryTest
from .integers import SIGNED_32, Integers

_Ranged: TypeAlias = tuple[SSAValue, Interval]
_Terms: TypeAlias = tuple[tuple[SSAValue, int], ...]

_INDEX = IndexType()
_NO_WRAP = arith.IntegerOverflowAttr([arith.IntegerOverflowFlag.NSW])


class Addresses:
    """
    Rewrites an access as a view, whose offset no loop changes, and an index into it. Each loop's
    part is computed in 32 bits if it fits. LLVM then keeps one pointer for all accesses that differ
    by a constant, also once they are unrolled, and puts that constant into the instruction. With a
    single sum it recomputes each address.
    """

    def __init__(self, integers: Integers) -> None:
        self._integers, self._ranges = integers, integers.ranges
        self._forms = LinearForms(self._ranges)
        self._depths = loop_depths(self._ranges.ops)
        self._sums: dict[tuple[Block | None, tuple[_Terms, ...]], _Ranged] = {}
        self._views: dict[tuple[Block | None, SSAValue, SSAValue | None], SSAValue] = {}
        self._flat: dict[SSAValue, tuple[SSAValue, list[SSAValue]]] = {}

    def rewrite(self, op: Operation) -> None:
        if (access := IndexedAccess.find(op)) is None or access.map is not None:
            return
        buffer, indices = access.buffer(op), access.indices(op)
        if (form := self._offset_of(buffer, indices)) is None:
            if isinstance(source := buffer.owner, Operation) and FEW_ELEMENTS in source.attributes:
                self._rewrite_in_32_bits(op, buffer, indices)
            return
        by_depth = defaultdict[int, list[tuple[SSAValue, int]]](list)
        for term in form.terms.items():
            by_depth[self._depths.get(term[0], 0)].append(term)
        first, *others = (tuple(by_depth[depth]) for depth in sorted(by_depth))
        outer = LinearForm(dict(first))
        inner = LinearForm.combine([(form, 1), (outer, -1)])
        # A view must start within the allocation, and an index must not be negative.
        is_split = min(self._forms.interval(each).low for each in (outer, inner)) >= 0
        is_split &= bool(inner.terms or inner.constant)
        emit, block = Emitter.before(op), op.parent
        start = self._sum(emit, block, (first,))[0] if is_split else None
        index = self._integers.constant(form.constant, _INDEX), Interval(*[form.constant] * 2)
        if levels := tuple(others) if is_split else (first, *others):
            total = self._sum(emit, block, levels)
            index = self._apply(emit, "add", total, index) if form.constant else total
        if (block, buffer, start) not in self._views:
            self._views[block, buffer, start] = self._row(emit, buffer, start)
        op.operands = [
            *op.operands[: -len(indices) - 1],
            self._views[block, buffer, start],
            index[0],
        ]

    def _rewrite_in_32_bits(
        self, op: Operation, buffer: SSAValue, indices: Sequence[SSAValue]
    ) -> None:
        """Within a buffer of few elements, no product of an index and a stride can wrap."""
        if buffer not in self._flat:
            self._flat[buffer] = self._flatten(buffer)
        emit, (view, strides) = Emitter.before(op), self._flat[buffer]
        terms = sorted(zip(indices, strides, strict=True), key=lambda t: self._depths.get(t[0], 0))
        total = None
        for index, stride in terms:
            term = emit(arith.MuliOp(self._integers.convert(index, i32), stride, overflow=_NO_WRAP))
            total = emit(arith.AddiOp(total, term, overflow=_NO_WRAP)) if total else term
        index = emit(arith.IndexCastOp(cast(SSAValue, total), _INDEX))
        op.operands = [*op.operands[: -len(indices) - 1], view, index]

    def _flatten(self, buffer: SSAValue) -> tuple[SSAValue, list[SSAValue]]:
        """A view of all that `buffer` spans, and its strides in 32 bits."""
        emit = after_definition(buffer)
        offset, _, strides, elements = EntryTest(emit, self._ranges).span(buffer)
        type = memref.make_type(memref.ranked_type(buffer), [None], memref.Strided((1,), None))
        start, length = emit.as_index(offset), emit.as_index(elements)
        view = emit(memref.ReinterpretCastOp.from_dynamic(buffer, [start], [length], [1], type))
        return view, [emit(arith.IndexCastOp(emit.as_index(each), i32)) for each in strides]

    def _offset_of(self, buffer: SSAValue, indices: Sequence[SSAValue]) -> LinearForm | None:
        """The address in elements from the aligned pointer, if it is worth rewriting."""
        offset, _, strides = self._ranges.layout(buffer)
        if any(each.exact is None or each.low < 0 for each in (offset, *strides)):
            return None
        parts = [(self._forms.of(i), each.low) for i, each in zip(indices, strides, strict=True)]
        form = self._forms.rejoined(LinearForm.combine([*parts, (LinearForm({}, offset.low), 1)]))
        return form if form.terms and self._always_fits(form) else None

    def _always_fits(self, form: LinearForm) -> bool:
        """Whether the sum fits an index, in whatever order the terms are added."""
        most = abs(form.constant) + sum(
            abs(factor) * max(map(abs, self._ranges.of(value)))
            for value, factor in form.terms.items()
        )
        return most <= Interval.signed(self._ranges.index_bitwidth).high

    def _sum(self, emit: Emitter, block: Block | None, levels: tuple[_Terms, ...]) -> _Ranged:
        if (total := self._sums.get((block, levels))) is None:
            if len(levels) == 1:
                total = self._part(emit, levels[0])
            else:
                outer, inner = (self._sum(emit, block, each) for each in (levels[:-1], levels[-1:]))
                total = self._apply(emit, "add", outer, inner)
            self._sums[block, levels] = total
        return total

    def _part(self, emit: Emitter, terms: _Terms) -> _Ranged:
        ranges, integers = self._ranges, self._integers
        products = [intervals.multiply(ranges.of(value), Interval(c, c)) for value, c in terms]
        steps = (*products, *accumulate(products, intervals.add))
        is_narrow = ranges.index_bitwidth > 32 and all(each.within(SIGNED_32) for each in steps)
        total: _Ranged | None = None
        for value, factor in terms:
            term = integers.convert(value, i32 if is_narrow else _INDEX), ranges.of(value)
            if factor != 1:
                term = self._apply(emit, "mul", term, self._constant(factor, term[0]))
            total = term if total is None else self._apply(emit, "add", total, term)
        value, interval = cast(_Ranged, total)
        if is_narrow:
            value = emit(integers.cast(value, _INDEX, signed=interval.low < 0))
        return value, interval

    def _constant(self, number: int, like: SSAValue) -> _Ranged:
        return self._integers.constant(number, like.type), Interval(number, number)

    def _apply(self, emit: Emitter, operation: str, left: _Ranged, right: _Ranged) -> _Ranged:
        combine = intervals.add if operation == "add" else intervals.multiply
        op = self._integers.binary(emit, operation, left, right)
        return op.results[0], combine(left[1], right[1])

    def _row(self, emit: Emitter, buffer: SSAValue, start: SSAValue | None) -> SSAValue:
        """A view of `buffer`'s elements from `start`, or from its aligned pointer, to its last."""
        offset, sizes, strides = self._ranges.layout(buffer)
        if start is None and offset.low == 0 and strides == (Interval(1, 1),):
            return buffer
        constant, steps = self._integers.constant, [stride.low for stride in strides]
        known = sum((size.exact or 0) * step for size, step in zip(sizes, steps, strict=True))
        number = offset.low + known + 1 - sum(steps)
        length = constant(number, _INDEX)
        for axis in (axis for axis, size in enumerate(sizes) if size.exact is None):
            size = emit(memref.DimOp(buffer, constant(axis, _INDEX)))
            span = emit(arith.MuliOp(size, constant(steps[axis], _INDEX)))
            length = emit(arith.AddiOp(length, span))
        if start is not None:
            length = emit(arith.SubiOp(length, start))
        layout = None if start is None else memref.Strided((1,), None)
        type = memref.make_type(memref.ranked_type(buffer), [None], layout)
        return emit(
            memref.ReinterpretCastOp.from_dynamic(buffer, [start or 0], [length], [1], type)
        )
