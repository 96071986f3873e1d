"""Lets a kernel rely on facts about its arguments."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import ClassVar, cast

from xdsl.dialects.builtin import (
    AnyFloat,
    IndexType,
    IntegerAttr,
    IntegerType,
    UnitAttr,
    VectorType,
    i64,
)
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.rewriter import InsertPoint

from xgpu.analysis.aliasing import is_allocation, is_parameter
from xgpu.analysis.facts import DISTINCT, MAX_ALIGNMENT, ArgumentFacts, BufferFacts, LaunchFacts
from xgpu.analysis.functions import defined_functions, is_kernel
from xgpu.analysis.integer_ranges import IntegerRanges, is_signless
from xgpu.analysis.launch_bounds import EXPORTED
from xgpu.analysis.launch_sites import launch_sites
from xgpu.dialects import gpu, llvm
from xgpu.dialects.core import arith, memref
from xgpu.ir import ViewOf
from xgpu.support.errors import Error
from xgpu.transforms.base import ArgumentPass
from xgpu.transforms.gpu_common.argument_attributes import ALIGN
from xgpu.transforms.utils.editing import Emitter, splat_attribute

from .base import device_modules, dictionaries_of, entry_of, integer_in, set_dictionaries
from .sites import HostRanges


@dataclass(frozen=True)
class PropagateArgumentsPass(ArgumentPass):
    """
    Tells each kernel what all its launches in the module pass alike: constant integers, sizes and
    strides, buffers from allocations of their own, and their alignment. It assumes that a kernel
    which the module launches has no other launches.
    """

    name: ClassVar[str] = "gpu-propagate-arguments"

    def run(self, root: Operation) -> None:
        sites, host = launch_sites(root), _Host()
        for module in device_modules(root):
            for kernel in defined_functions(module):
                is_own = kernel in sites and EXPORTED not in kernel.attributes
                if is_own and isinstance(kernel, gpu.FuncOp):
                    facts = reduce(LaunchFacts.join, map(host.facts, sites[kernel]))
                    assume_arguments(kernel, facts.arguments)


@dataclass(frozen=True)
class AssumeBuffersPass(ArgumentPass):
    """Records the user's promise about every ranked memref that a kernel is ever given."""

    name: ClassVar[str] = "gpu-assume-buffers"

    distinct: bool = False
    """Promise that no memref shares a byte with another argument."""
    alignment: int = 0
    """Promise that each memref's aligned pointer is a multiple of this many bytes."""

    def run(self, root: Operation) -> None:
        if self.alignment not in (0, *(2**power for power in range(32))):
            raise Error(f"the alignment of buffers must be a power of two, not {self.alignment}")
        facts = BufferFacts(self.distinct, self.alignment, None, (), ())
        for module in device_modules(root):
            for kernel in filter(is_kernel, defined_functions(module)):
                if isinstance(kernel, gpu.FuncOp):
                    _mark_buffers(kernel, [facts] * len(kernel.args))


def assume_arguments(kernel: Operation, arguments: Sequence[ArgumentFacts]) -> None:
    entry = entry_of(kernel)
    emit = Emitter(InsertPoint.at_start(entry), kernel.location)
    for argument, facts in zip(entry.args, arguments, strict=False):
        if facts is None or argument.first_use is None:
            continue
        if isinstance(facts, BufferFacts):
            _assume_layout(emit, argument, facts)
        elif is_signless(argument.type):
            kind = llvm.ConstantOp if isinstance(kernel, llvm.FuncOp) else arith.ConstantOp
            argument.replace_all_uses_with(emit(kind(splat_attribute(argument.type, facts))))
    if isinstance(kernel, gpu.FuncOp):
        _mark_buffers(kernel, arguments)


def _mark_buffers(kernel: gpu.FuncOp, arguments: Sequence[ArgumentFacts]) -> None:
    attributes = dictionaries_of(kernel, "arg_attrs", len(kernel.args))
    for argument, facts, own in zip(kernel.args, arguments, attributes, strict=True):
        if isinstance(facts, BufferFacts) and memref.as_ranked(argument.type):
            if facts.is_distinct:
                own[DISTINCT] = UnitAttr()
            if facts.alignment > max(integer_in(own, ALIGN), 1):
                own[ALIGN] = IntegerAttr(facts.alignment, i64)
    set_dictionaries(kernel, "arg_attrs", attributes)


def _assume_layout(emit: Emitter, buffer: SSAValue, facts: BufferFacts) -> None:
    """Put a view with the known numbers in the place of `buffer`."""
    type = memref.ranked_type(buffer)
    if (layout := memref.strides_and_offset(type)) is None:
        return
    stated = (layout.offset, *memref.static_shape(type), *layout.strides)
    known = (facts.offset, *facts.sizes, *facts.strides)
    pairs = list(zip(stated, known, strict=True))
    if not any(number is None and fact is not None for number, fact in pairs):
        return
    uses = list(buffer.uses)
    fields: Sequence[SSAValue] = ()
    if (None, None) in pairs:
        fields = emit.op(memref.ExtractStridedMetaDataOp(buffer)).results[1:]
    offset, *rest = (
        number if number is not None else fields[i] if fact is None else emit.as_index(fact)
        for i, (number, fact) in enumerate(pairs)
    )
    rank = len(facts.sizes)
    view = emit(
        memref.ReinterpretCastOp.from_dynamic(buffer, [offset], rest[:rank], rest[rank:], type)
    )
    for use in uses:
        use.operation.operands[use.index] = view


class _Host:
    def __init__(self) -> None:
        self._ranges = HostRanges()
        self._origins: dict[SSAValue, tuple[SSAValue, int]] = {}

    def facts(self, launch: gpu.LaunchFuncOp) -> LaunchFacts:
        ranges = self._ranges.around(launch)
        sources = [self._origin(v)[0] for v in launch.kernelOperands if not _is_data(v.type)]
        is_known = all(is_allocation(each) or is_parameter(each) for each in sources)
        is_known &= not any(_may_hold_pointers(value.type) for value in launch.kernelOperands)
        parameters = sum(map(is_parameter, sources))

        def of(value: SSAValue) -> ArgumentFacts:
            if not memref.as_ranked(value.type):
                return ranges.of(value, launch).exact if ranges.bits(value.type) else None
            source, alignment = self._origin(value)
            # What a function allocates cannot overlap what it was given.
            is_alone = sources.count(source) == 1 and (is_allocation(source) or parameters == 1)
            return _buffer_facts(ranges, value, is_known and is_alone, alignment)

        return LaunchFacts((), (), tuple(map(of, launch.kernelOperands)))

    def _origin(self, buffer: SSAValue) -> tuple[SSAValue, int]:
        """The value that `buffer` is a view of, and the alignment of its aligned pointer."""
        views: list[tuple[SSAValue, ViewOf]] = []
        while buffer not in self._origins:
            if (
                isinstance(op := buffer.owner, Operation)
                and (view := ViewOf.find(op))
                and buffer is op.results[0]
            ):
                views.append((buffer, view))
                buffer = view.source(op)
            else:
                self._origins[buffer] = buffer, _allocated_alignment(op)
        source, alignment = self._origins[buffer]
        for value, view in reversed(views):
            alignment = alignment if view.keeps_base else 1
            self._origins[value] = source, alignment
        return source, alignment


def _buffer_facts(
    ranges: IntegerRanges, buffer: SSAValue, is_distinct: bool, alignment: int
) -> BufferFacts:
    offset, *lists = ranges.layout(buffer)
    sizes, strides = (tuple(each.exact for each in numbers) for numbers in lists)
    return BufferFacts(is_distinct, min(alignment, MAX_ALIGNMENT), offset.exact, sizes, strides)


def _allocated_alignment(op: object) -> int:
    if isinstance(op, gpu.AllocOp):
        return MAX_ALIGNMENT
    return integer_in(op.properties, "alignment") or 1 if isinstance(op, memref.AllocLikeOp) else 1


def _is_data(type: Attribute) -> bool:
    if isinstance(type, VectorType):
        return _is_data(cast(VectorType[Attribute], type).element_type)
    return isinstance(type, IntegerType | IndexType | AnyFloat)


def _may_hold_pointers(type: Attribute) -> bool:
    buffer = memref.as_any(type)
    return not _is_data(type if buffer is None else buffer.element_type)
