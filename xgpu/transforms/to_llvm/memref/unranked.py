"""Unranked memrefs, whose ranked descriptors live on the stack."""

from collections.abc import Iterator

from xdsl.dialects.builtin import UnrankedMemRefType, i8
from xdsl.ir import SSAValue

from xgpu.dialects import llvm
from xgpu.dialects.core import memref
from xgpu.transforms.conversion import (
    ConversionRewriter,
    MemRefDescriptor,
    RankedFields,
    UnrankedMemRefDescriptor,
    stack_allocate,
)

from .common import spill


def pointers_of(rewriter: ConversionRewriter, buffer: SSAValue) -> Iterator[SSAValue]:
    """The allocated pointer, the aligned one and the offset. Each is read when it is asked for."""
    if memref.as_ranked(buffer.type) is not None:
        descriptor = MemRefDescriptor.of(rewriter, buffer)
        yield descriptor.allocated()
        yield descriptor.aligned()
        yield descriptor.offset()
    else:
        fields = UnrankedMemRefDescriptor.of(rewriter, buffer).fields()
        yield rewriter.emit(llvm.LoadOp(fields.allocated, fields.pointer_type))
        yield rewriter.emit(llvm.LoadOp(fields.aligned(), fields.pointer_type))
        yield rewriter.emit(llvm.LoadOp(fields.offset(), rewriter.types.index_type))


def as_unranked(rewriter: ConversionRewriter, buffer: SSAValue) -> SSAValue:
    """The unranked descriptor of any memref."""
    if (type := memref.as_ranked(buffer.type)) is None:
        return rewriter.lowered(buffer)
    unranked = UnrankedMemRefType(type.element_type, type.memory_space)
    fields = [len(type.shape), spill(rewriter, rewriter.lowered(buffer))]
    return UnrankedMemRefDescriptor.pack(rewriter, unranked, fields).value


def new_unranked(
    rewriter: ConversionRewriter, type: memref.AnyMemRef, rank: SSAValue
) -> tuple[SSAValue, RankedFields, SSAValue]:
    """A descriptor, the fields of the blank ranked one that it points to, and their size."""
    descriptor = UnrankedMemRefDescriptor.pack(rewriter, type, [rank])
    size = descriptor.ranked_size_in_bytes()
    descriptor.set_pointer(room := stack_allocate(rewriter, i8, size))
    return descriptor.value, RankedFields(rewriter, room, type), size
