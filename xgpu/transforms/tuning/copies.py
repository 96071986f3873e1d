"""Chooses how the elements of a tile travel while the trip before theirs computes."""

from collections.abc import Sequence
from itertools import product
from math import gcd, prod
from typing import NamedTuple, cast

from xdsl.ir import Operation, SSAValue

from xgpu.analysis.aliasing import origin
from xgpu.analysis.facts import MAX_ALIGNMENT
from xgpu.analysis.integer_ranges import IntegerRanges
from xgpu.analysis.linear_forms import LinearForm, LinearForms
from xgpu.dialects import gpu
from xgpu.dialects.core import memref, scf
from xgpu.ir import IntegerOperation, ViewOf
from xgpu.support.integers import ceil_divide
from xgpu.transforms.gpu_common.argument_attributes import ALIGN
from xgpu.transforms.optimize.base import dictionaries_of, element_bytes, integer_in

MOST_IN_FLIGHT = 64
"""The most elements of one tile that a thread holds in registers, or copies asynchronously."""

TILE_ATTRIBUTES, TILE_ALIGN = "workgroup_attrib_attrs", "llvm.align"

_GLOBAL_SPACES = (None, gpu.AddressSpaceAttr(gpu.AddressSpace.GLOBAL))


class InnerLoop(NamedTuple):
    loop: scf.ForOp
    step: int
    most_trips: int


class Copies:
    """Answers for the stores of one kernel, as it was before any change."""

    def __init__(self, kernel: gpu.FuncOp, ranges: IntegerRanges) -> None:
        self._parameters = set[SSAValue](kernel.args)
        self._ranges, self._forms = ranges, LinearForms(ranges)
        self._alignments: dict[SSAValue, int] = {}
        for name, buffers, key, default in (
            ("arg_attrs", kernel.args, ALIGN, 1),
            (TILE_ATTRIBUTES, kernel.workgroup_attributions, TILE_ALIGN, MAX_ALIGNMENT),
        ):
            stated = zip(buffers, dictionaries_of(kernel, name, len(buffers)), strict=True)
            self._alignments |= {each: integer_in(own, key) or default for each, own in stated}
        self._divisors: dict[SSAValue, int] = {}
        for loop in (op for op in ranges.ops if isinstance(op, scf.ForOp)):
            parts = (self._divisor(self._forms.of(each)) for each in (loop.lb, loop.step))
            self._divisors[loop.body.block.args[0]] = gcd(*parts)

    def nests(
        self, stores: Sequence[memref.StoreOp], outer: scf.ForOp
    ) -> dict[memref.StoreOp, list[InnerLoop]] | None:
        """The loops between `outer` and each store, unless they may have too many trips."""
        nests: dict[memref.StoreOp, list[InnerLoop]] = {}
        for store in stores:
            nests[store], op = [], cast(Operation, store)
            while (op := cast(Operation, op.parent_op())) is not outer:
                if isinstance(op, scf.ForOp):
                    if (inner := self._bounded(op)) is None:
                        return None
                    nests[store].insert(0, inner)
        count = sum(prod(each.most_trips for each in nest) for nest in nests.values())
        return nests if count <= MOST_IN_FLIGHT else None

    def async_widths(
        self, nests: dict[memref.StoreOp, list[InnerLoop]]
    ) -> dict[memref.StoreOp, int] | None:
        """
        How many trips of its innermost loop one asynchronous copy does for each store of a tile.
        `None` if those would be wrong, or narrower than the loads that they replace.
        """
        if not self._can_be_async(nests):
            return None
        widths: dict[memref.StoreOp, int] = {}
        for store, nest in nests.items():
            widths[store] = width = self.load_width(store, nest)
            if width > 1 and self._width(store, nest[-1]) < width:
                return None
        return widths

    def load_width(self, store: memref.StoreOp, nest: Sequence[InnerLoop]) -> int:
        """For how many trips of the innermost loop one load can fetch what is stored."""
        if not nest or not self._is_plain_copy(store) or store.parent_op() is not nest[-1].loop:
            return 1
        return self._width(cast(memref.LoadOp, store.value.owner), nest[-1])

    def _width(self, access: memref.LoadOp | memref.StoreOp, inner: InnerLoop) -> int:
        """How many neighbouring trips access one aligned run of elements."""
        loop, size = inner.loop, element_bytes(access.memref)
        counter, lower = loop.body.block.args[0], self._ranges.of(loop.lb).exact
        offset, _, strides = self._ranges.layout(access.memref)
        is_counted = lower is not None and self._ranges.of(loop.ub).exact is not None
        is_laid_out = all(each.exact is not None for each in (offset, *strides))
        if not is_counted or not is_laid_out or inner.step != 1 or access.parent_op() is not loop:
            return 1
        forms = map(self._forms.of, access.indices)
        address = LinearForm.combine(zip(forms, (each.low for each in strides), strict=True))
        rest = {value: n for value, n in address.terms.items() if value is not counter}
        if address.terms.get(counter) != 1 or any(loop.is_ancestor(v.owner) for v in rest):
            return 1
        start = LinearForm(rest, address.constant + offset.low + (lower or 0))
        trips = self._ranges.of(loop.ub).low - (lower or 0)
        return gcd(self._divisor(start), trips, max(self._alignment(access.memref) // size, 1))

    def _divisor(self, form: LinearForm) -> int:
        """A number that always divides `form`."""
        return gcd(form.constant, *(n * self._divisors.get(v, 1) for v, n in form.terms.items()))

    def _alignment(self, buffer: SSAValue) -> int:
        """That of the aligned pointer. The pass aligns each tile, unless its user has."""
        while (view := ViewOf.find(buffer.owner)) and view.keeps_base:
            buffer = view.source(cast(Operation, buffer.owner))
        return gcd(self._alignments.get(buffer, 1), MAX_ALIGNMENT)

    def _can_be_async(self, nests: dict[memref.StoreOp, list[InnerLoop]]) -> bool:
        """Two copies to one element would land in any order, so each must have its own."""
        bases, places = set[object](), list[object]()
        for store, nest in nests.items():
            if not self._is_plain_copy(store):
                return False
            counters: dict[SSAValue, InnerLoop] = {n.loop.body.block.args[0]: n for n in nest}
            spelling, keys = self._keys(store.indices)
            forms = [self._from_start(each, counters) for each in keys]
            rest = [{v: n for v, n in form.terms.items() if v not in counters} for form in forms]
            if nest and any(nest[0].loop.is_ancestor(v.owner) for terms in rest for v in terms):
                return False
            bases.add((spelling, *(frozenset(terms.items()) for terms in rest)))
            for trips in product(*(range(each.most_trips) for each in nest)):
                moved = {v: n * counters[v].step for v, n in zip(counters, trips, strict=True)}
                sums = (sum(f.terms.get(v, 0) * n for v, n in moved.items()) for f in forms)
                places.append(tuple(f.constant + n for f, n in zip(forms, sums, strict=True)))
        return len(bases) == 1 and len(set(places)) == len(places)

    def _bounded(self, loop: scf.ForOp) -> InnerLoop | None:
        lower, upper, step = (self._ranges.of(each, loop) for each in loop.operands[:3])
        if step.exact is None or step.low < 1 or min(lower.low, upper.low) < 0:
            return None
        return InnerLoop(loop, step.low, max(ceil_divide(upper.high - lower.low, step.low), 1))

    def _is_plain_copy(self, store: memref.StoreOp) -> bool:
        if not isinstance(load := store.value.owner, memref.LoadOp):
            return False
        source, target = (memref.ranked_type(op.memref) for op in (load, store))
        size = element_bytes(store.memref)
        return (
            size in (4, 8)
            and getattr(source.element_type, "bitwidth", 0) == 8 * size
            and origin(load.memref) in self._parameters
            and memref.memory_space(source) in _GLOBAL_SPACES
            and all(
                len(each.shape) and memref.has_unit_inner_stride(each) for each in (source, target)
            )
            and load.alignment is store.alignment is None
        )

    def _keys(self, indices: Sequence[SSAValue]) -> tuple[object, Sequence[SSAValue]]:
        """
        Values that tell elements apart as `indices` do, and how those are made from them. A number
        stands for its quotient and its remainder.
        """
        ops = [each.owner for each in indices if isinstance(each.owner, Operation)]
        kinds = tuple(IntegerOperation.of(op) or "" for op in ops)
        if len(indices) == 2 and sorted(kinds) in (["divu", "remu"], ["divs", "rems"]):
            (one, first), (other, second) = (op.operands for op in ops)
            divisor = self._ranges.of(first).exact
            if one is other and divisor and divisor == self._ranges.of(second).exact:
                return (kinds, divisor), [one]
        return None, indices

    def _from_start(self, value: SSAValue, counters: dict[SSAValue, InnerLoop]) -> LinearForm:
        """The form of `value`, in which a counter means its distance from its lower bound."""
        form = self._forms.of(value)
        starts = [
            (self._from_start(counters[each].loop.lb, counters), factor)
            for each, factor in form.terms.items()
            if each in counters
        ]
        return LinearForm.combine([(form, 1), *starts])
