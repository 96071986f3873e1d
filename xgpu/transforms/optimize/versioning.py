"""Gives a kernel a second, faster body for the arguments that are usual."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import ClassVar, cast

from xdsl.dialects.builtin import FloatAttr, IndexType, IntegerAttr, UnitAttr, i32
from xdsl.ir import Block, Operation, Region, SSAValue
from xdsl.irdl import IRDLOperation
from xdsl.rewriter import InsertPoint, Rewriter

from xgpu.analysis.aliasing import is_allocation, origin, widens
from xgpu.analysis.buffer_effects import BufferEffects, buffer_effects, is_pointer_like
from xgpu.analysis.data_layout import DataLayout
from xgpu.analysis.facts import DISTINCT, MAX_ALIGNMENT
from xgpu.analysis.integer_ranges import IntegerRanges
from xgpu.analysis.lane_strides import LaneStrides
from xgpu.analysis.launch_bounds import BoundsAnalysis
from xgpu.analysis.threads import ThreadIds
from xgpu.analysis.uniformity import Uniformities
from xgpu.analysis.variables import written_globals
from xgpu.dialects import gpu
from xgpu.dialects.core import arith, memref, scf
from xgpu.dialects.utils import reachable_symbols
from xgpu.dialects.utils.constants import constant_attribute, constant_integer
from xgpu.ir import (
    Allocates,
    Branch,
    GlobalAddress,
    IntegerCast,
    IntegerOperation,
    Loop,
    ReadsShape,
    ViewOf,
)
from xgpu.targets import AMD, find_chip
from xgpu.transforms.base import DevicePass
from xgpu.transforms.gpu_common.all_reduce import mark_uniform_collectives
from xgpu.transforms.gpu_common.argument_attributes import ALIGN, FEW_ELEMENTS, TESTED
from xgpu.transforms.utils.editing import Emitter

from .base import device_modules, dictionaries_of, element_bytes, integer_in
from .entry_test import SMALL, EntryTest
from .integers import SIGNED_32
from .interfaces import SPECIALIZED
from .version_gains import Gains

_MAX_BUFFERS = 12
"""Each pair needs a comparison."""

_TOTAL = ("add", "sub", "mul", "and", "or", "xor", "mins", "minu", "maxs", "maxu")
"""The operations that are defined for all operands, and so can move before the test."""


@dataclass(frozen=True)
class VersionKernelsPass(DevicePass):
    """
    Where it is unknown whether a kernel's buffers are distinct, aligned or contiguous, or whether
    its sizes fit 32 bits, and that would matter, gives it a second body that assumes so. One
    uniform test at the entry chooses between them. Where the bodies differ only in facts about
    addresses, it leaves the copying to `gpu-mark-fast-bodies`.
    """

    name: ClassVar[str] = "gpu-version-kernels"

    chip: str = ""
    """With a chip, only the facts that help on it count."""
    index_bitwidth: int = 0
    """The width that `index` will be lowered to. The test needs 64 bits."""
    max_ops: int = 2000
    """A larger kernel keeps its one body."""

    def run(self, root: Operation) -> None:
        chip = find_chip(self.chip) if self.chip else None
        bounds = BoundsAnalysis.for_chip(chip)
        # AMD's wide accesses to global memory need no alignment.
        alignment = 1 if chip and chip.vendor == AMD else MAX_ALIGNMENT
        for module in device_modules(root):
            if (self.index_bitwidth or DataLayout.at(module).index_bitwidth) != 64:
                continue
            for kernel, effects in buffer_effects(module).items():
                if not isinstance(kernel, gpu.FuncOp) or not kernel.is_kernel or effects.is_opaque:
                    continue
                ranges = IntegerRanges(kernel, 64, bounds)
                if len(ranges.ops) <= self.max_ops and _can_copy(kernel, ranges.ops):
                    _Versioning(kernel, ranges, effects).run(bounds, alignment)


def _can_copy(kernel: gpu.FuncOp, ops: Sequence[Operation]) -> bool:
    """A second copy of an allocation would take more memory, unless both bodies can share it."""
    is_shareable = (
        op.parent is kernel.entry and not op.operands for op in ops if Allocates.find(op)
    )
    return kernel.entry.next_block is None and all(is_shareable)


@dataclass
class _Facts:
    """What the fast body assumes."""

    apart: list[tuple[SSAValue, SSAValue]] = field(default_factory=list[tuple[SSAValue, SSAValue]])
    aligned: set[SSAValue] = field(default_factory=set[SSAValue])
    contiguous: set[SSAValue] = field(default_factory=set[SSAValue])
    few_elements: set[SSAValue] = field(default_factory=set[SSAValue])
    small: list[SSAValue] = field(default_factory=list[SSAValue])


class _Versioning:
    def __init__(self, kernel: gpu.FuncOp, ranges: IntegerRanges, effects: BufferEffects) -> None:
        self._kernel, self._ranges, self._effects = kernel, ranges, effects
        attributes = dictionaries_of(kernel, "arg_attrs", len(kernel.args))
        arguments = list[SSAValue](kernel.args)
        self._stated = dict(zip(arguments, attributes, strict=True))
        self._fixed = dict.fromkeys(_fixed_by_launch(kernel, ranges.ops))
        self._parameters = [a for a in arguments if is_pointer_like(a.type) and a.first_use]
        self._views = self._views_to_test()
        """For a parameter, the value that has all the elements which the kernel may reach by it."""

    def run(self, bounds: BoundsAnalysis, alignment: int) -> None:
        gains, facts = Gains(self._ranges, self._parameters), _Facts()
        # A variant for a call was given all that holds of its buffers' addresses.
        if SPECIALIZED not in self._kernel.attributes:
            self._choose_apart(gains, facts)
            self._choose_wide(gains, facts, bounds, alignment)
        if gains.of_small_sizes():
            self._choose_small(facts)
        if any(vars(facts).values()):
            self._split(facts, alignment)

    def _views_to_test(self) -> dict[SSAValue, SSAValue]:
        reaching: dict[SSAValue, list[Operation]] = {each: [] for each in self._parameters}
        for op in filter(widens, self._ranges.ops):
            reaching.get(origin(op.results[0]), []).append(op)
        views: dict[SSAValue, SSAValue] = {}
        for parameter, casts in reaching.items():
            users = {use.operation for use in parameter.uses} - {*casts}
            if not casts:
                views[parameter] = parameter
            elif len(casts) == 1 and casts[0] in self._fixed and all(map(_reads_layout, users)):
                views[parameter] = casts[0].results[0]
        return {given: view for given, view in views.items() if self._has_span(view)}

    def _has_span(self, buffer: SSAValue) -> bool:
        type = memref.as_ranked(buffer.type)
        if type is None or memref.strides_and_offset(type) is None or not element_bytes(buffer):
            return False
        is_ascending = all(each.high >= 0 for each in self._ranges.layout(buffer).strides)
        return is_ascending and memref.memory_space(type) in _GLOBAL_SPACES

    def _choose_apart(self, gains: Gains, facts: _Facts) -> None:
        if len(self._views) < len(self._parameters) or len(self._views) > _MAX_BUFFERS:
            return
        unknown = [each for each in self._parameters if DISTINCT not in self._stated[each]]
        pairs = [
            pair
            for pair in combinations(unknown, 2)
            if self._effects.written.intersection(pair)
            and not all("llvm.noalias" in self._stated[each] for each in pair)
        ]
        overlaps = {one: {b for p in pairs if one in p for b in p} - {one} for one in unknown}
        if gains.of_distinct(overlaps) and not self._strays_from_views():
            facts.apart = pairs

    def _strays_from_views(self) -> bool:
        """Whether an argument may overlap memory that the kernel reaches past the tested views."""
        callees = list(reachable_symbols(self._kernel))
        if any(widens(op) for callee in callees for op in callee.walk()):
            return True
        for source in (origin(op.results[0]) for op in filter(widens, self._ranges.ops)):
            is_own = is_allocation(source) or GlobalAddress.find(source.owner)
            if not is_own and source.owner is not self._kernel.entry:
                return True
        return any(map(written_globals, (self._kernel, *callees)))

    def _choose_wide(
        self, gains: Gains, facts: _Facts, bounds: BoundsAnalysis, alignment: int
    ) -> None:
        ranges = self._ranges
        if not gains.of_wide_accesses(lambda _: None):
            return  # not even where the lanes would allow them all
        lanes = LaneStrides(ranges, Uniformities(self._kernel, ranges, bounds), ThreadIds(bounds))
        for parameter in gains.of_wide_accesses(lanes.of) & self._views.keys():
            offset, _, (*outer, last) = ranges.layout(view := self._views[parameter])
            if last.exact is None:
                facts.contiguous.add(parameter)
            elif last.exact != 1:
                continue
            is_known = integer_in(self._stated[parameter], ALIGN) >= alignment and offset.exact == 0
            has_even_rows = all(each.exact is not None and each.low % 2 == 0 for each in outer)
            if element_bytes(view) < alignment and has_even_rows and not is_known:
                facts.aligned.add(parameter)

    def _choose_small(self, facts: _Facts) -> None:
        ranges = self._ranges
        values = (*self._kernel.args, *(result for op in self._fixed for result in op.results))
        facts.small = [
            value
            for value in values
            if isinstance(value.type, IndexType)
            and not (known := ranges.of(value)).within(SIGNED_32)
            and known.low < SMALL
            and any(use.operation not in self._fixed for use in value.uses)
        ]
        facts.few_elements = {
            parameter
            for parameter, view in self._views.items()
            if any(each.exact is None for each in ranges.layout(view).strides)
        }

    def _split(self, facts: _Facts, alignment: int) -> None:
        entry, location = self._kernel.entry, self._kernel.location
        for op in self._fixed:
            op.detach()
        *body, _ = rest = list(entry.ops)
        emit, fast, general = Emitter(InsertPoint.before(rest[0]), location), Block(), Region()
        Rewriter.insert_op(list(self._fixed), emit.point)
        test = EntryTest(emit, self._ranges)
        known = self._assume(facts, test, Emitter.at_end(fast, location), alignment)
        choice = scf.IfOp(test.finish(alignment), [], Region(fast), general)
        emit.op(choice)
        # Only LLVM uses the other facts, so a body that lacks these is lowered once, then copied.
        if facts.small or facts.few_elements or facts.contiguous:
            mark_uniform_collectives(self._kernel)
            fast.add_ops(op.clone(known) for op in body)
            general.add_block(Block(map(entry.detach_op, body)))
        for block in (fast, *general.blocks):
            Emitter.at_end(block, location).op(scf.YieldOp())

    def _assume(
        self, facts: _Facts, test: EntryTest, emit: Emitter, alignment: int
    ) -> dict[SSAValue, SSAValue]:
        """Add each fact to the test, and return the values that state them for the fast body."""
        known: dict[SSAValue, SSAValue] = {}
        for pair in facts.apart:
            test.require_apart(*(self._views[each] for each in pair))
        for value in facts.small:
            test.require_small(value)
            known[value] = emit(arith.AndIOp(value, emit.as_index(SMALL - 1)))
        for parameter, view in self._views.items():
            better, promise = view, 1
            if parameter in facts.contiguous:
                test.require_unit_stride(view)
                offset, sizes, strides, _ = test.span(view)
                better = emit(_with_layout(emit, view, offset, sizes, [*strides[:-1], 1]))
            if parameter in facts.aligned:
                test.require_aligned(view)
                promise = alignment
            marks = [DISTINCT] * bool(facts.apart)
            if parameter in facts.few_elements:
                test.require_few_elements(view)
                marks.append(FEW_ELEMENTS)
            if marks or promise > 1:
                statement = emit.op(memref.AssumeAlignmentOp(better, IntegerAttr(promise, i32)))
                statement.attributes |= dict.fromkeys([TESTED, *marks], UnitAttr())
                better = statement.results[0]
            known[view] = better
        return known


_GLOBAL_SPACES = (None, gpu.AddressSpaceAttr(gpu.AddressSpace.GLOBAL))


def _with_layout(
    emit: Emitter,
    buffer: SSAValue,
    offset: SSAValue | int,
    sizes: Sequence[SSAValue | int],
    strides: Sequence[SSAValue | int],
) -> Operation:
    """A view of the same type, so a number that the type leaves open is given as a value."""
    type = memref.ranked_type(buffer)
    layout = cast(memref.Strided, memref.strides_and_offset(type))
    stated = ([layout.offset], memref.static_shape(type), layout.strides)
    start, counts, steps = (
        [emit.as_index(value) if n is None else n for n, value in zip(numbers, values, strict=True)]
        for numbers, values in zip(stated, ([offset], sizes, strides), strict=True)
    )
    return memref.ReinterpretCastOp.from_dynamic(buffer, start, counts, steps, type)


def _reads_layout(op: Operation) -> bool:
    is_taken_apart = isinstance(op, memref.ExtractStridedMetaDataOp)
    return op.results[0].first_use is None if is_taken_apart else bool(ReadsShape.find(op))


def _fixed_by_launch(kernel: gpu.FuncOp, ops: Sequence[Operation]) -> Iterator[Operation]:
    """The ops that both bodies can share, as they can run first and depend on no thread."""
    values, blocks = set[SSAValue](kernel.args), {kernel.entry}
    for op in ops:
        if op.parent not in blocks:
            continue
        if Loop.find(op) or Branch.find(op):
            blocks.update(block for region in op.regions for block in region.blocks)
        elif Allocates.find(op):
            yield op
        elif values.issuperset(op.operands) and _is_always_defined(op, kernel):
            values.update(op.results)
            yield op


def _is_always_defined(op: Operation, kernel: gpu.FuncOp) -> bool:
    if isinstance(op, gpu.BoundedOp):
        return not isinstance(op, gpu.IdOp) and op.bound is None
    if view := ViewOf.find(op):
        return view.reaches_further and op.parent is kernel.entry
    if ReadsShape.find(op):
        is_ranked = all(memref.as_ranked(each.type) for each in op.operands[:1])
        is_in_range = is_ranked and None not in map(constant_integer, op.operands[1:])
        return op.parent is kernel.entry or is_in_range
    if IntegerOperation.of(op) in _TOTAL or IntegerCast.find(op):
        return not _has_flags(op)
    # Poison is a constant too, and the test must not branch on it.
    return any(isinstance(constant_attribute(each), IntegerAttr | FloatAttr) for each in op.results)


def _has_flags(op: Operation) -> bool:
    """A flag such as `nsw` or `disjoint` makes the result poison where it does not hold."""
    fields = op.get_irdl_definition().properties if isinstance(op, IRDLOperation) else {}
    return any(
        name not in fields or value != fields[name].default_value
        for name, value in op.properties.items()
    )
