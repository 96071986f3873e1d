"""Rules for ops that make one descriptor from another."""

from collections.abc import Callable
from itertools import islice
from typing import cast

from xdsl.dialects.builtin import i8
from xdsl.ir import Operation, SSAValue

from xgpu.dialects import llvm
from xgpu.dialects.core import memref
from xgpu.support.errors import Error
from xgpu.transforms.conversion import (
    ConversionRewriter,
    MemRefDescriptor,
    Replacement,
    UnrankedMemRefDescriptor,
    index_constant,
    resize,
    to_address_space,
)
from xgpu.transforms.conversion.control_flow import while_loop
from xgpu.transforms.utils.views import is_identity_view

from .common import RULES, lowered_index
from .unranked import as_unranked, new_unranked, pointers_of


@RULES.on(memref.SubviewOp, memref.CollapseShapeOp, memref.ExpandShapeOp, memref.ReinterpretCastOp)
def lower_identity_view(op: Operation, rewriter: ConversionRewriter) -> Replacement:
    """Lower a view that equals its source. The others are for `expand-strided-metadata`."""
    return rewriter.lowered(op.operands[0]) if is_identity_view(op) else None


@RULES.on(memref.CastOp)
def lower_cast(op: memref.CastOp, rewriter: ConversionRewriter) -> Replacement:
    type = rewriter.types.convert(op.dest.type)
    if memref.as_ranked(op.dest.type) is None:
        return as_unranked(rewriter, op.source)
    if memref.as_ranked(op.source.type) is None:
        return llvm.LoadOp(UnrankedMemRefDescriptor.of(rewriter, op.source).pointer(), type)
    return rewriter.lowered(op.source)


@RULES.on(memref.MemorySpaceCastOp)
def lower_memory_space_cast(
    op: memref.MemorySpaceCastOp, rewriter: ConversionRewriter
) -> Replacement:
    types, type = rewriter.types, memref.any_type(op.dest)
    space = types.address_space(type)
    if space == types.address_space(memref.any_type(op.source)):
        return rewriter.lowered(op.source)
    if memref.as_ranked(type) is not None:
        fields = MemRefDescriptor.of(rewriter, op.source).unpack()
        fields[:2] = [to_address_space(rewriter, pointer, space) for pointer in fields[:2]]
        return MemRefDescriptor.pack(rewriter, type, fields).value
    source = UnrankedMemRefDescriptor.of(rewriter, op.source)
    result, new, size = new_unranked(rewriter, type, source.rank())
    pointers = list(islice(pointers_of(rewriter, op.source), 2))
    allocated, aligned = (to_address_space(rewriter, pointer, space) for pointer in pointers)
    rewriter.insert(llvm.StoreOp(allocated, new.allocated))
    rewriter.insert(llvm.StoreOp(aligned, new.aligned()))
    pointer_size = types.layout_at(rewriter.symbol_table()).pointer_bitwidth(space) // 8
    rest = rewriter.emit(llvm.SubOp(size, index_constant(rewriter, 2 * pointer_size)))
    rewriter.insert(llvm.MemcpyOp(new.offset(), source.fields().offset(), rest))
    return result


def _on_same_memory(
    rewriter: ConversionRewriter, source: SSAValue, result: SSAValue
) -> MemRefDescriptor:
    descriptor = MemRefDescriptor.poison(rewriter, result.type)
    allocated, aligned = islice(pointers_of(rewriter, source), 2)
    descriptor.set_allocated(allocated)
    descriptor.set_aligned(aligned)
    return descriptor


@RULES.on(memref.ReinterpretCastOp)
def lower_reinterpret_cast(
    op: memref.ReinterpretCastOp, rewriter: ConversionRewriter
) -> Replacement:
    result = _on_same_memory(rewriter, op.source, op.result)
    result.set_offset(lowered_index(rewriter, op.mixed_offsets[0]))
    for dimension, (size, stride) in enumerate(zip(op.mixed_sizes, op.mixed_strides, strict=True)):
        result.set_size(dimension, lowered_index(rewriter, size))
        result.set_stride(dimension, lowered_index(rewriter, stride))
    return result.value


@RULES.on(memref.TransposeOp)
def lower_transpose(op: memref.TransposeOp, rewriter: ConversionRewriter) -> Replacement:
    source = MemRefDescriptor.of(rewriter, op.in_)
    if op.order == sorted(op.order):
        return source.value
    result = _on_same_memory(rewriter, op.in_, op.result)
    result.set_offset(source.offset())
    for dimension, original in enumerate(op.order):
        result.set_size(dimension, source.size(original))
        result.set_stride(dimension, source.stride(original))
    return result.value


def _set_contiguous(result: MemRefDescriptor, dynamic_size: Callable[[int], SSAValue]) -> None:
    rewriter, shape = result.rewriter, memref.static_shape(result.type)
    result.set_offset(0)
    inner: tuple[SSAValue, SSAValue] | None = None
    for dimension in reversed(range(result.rank)):
        static, known = shape[dimension], result.layout.strides[dimension]
        size = dynamic_size(dimension) if static is None else index_constant(rewriter, static)
        result.set_size(dimension, size)
        if known is None and inner is not None:
            stride = rewriter.emit(llvm.MulOp(*inner))
        else:
            stride = index_constant(rewriter, cast(int, known))
        result.set_stride(dimension, stride)
        inner = stride, size


@RULES.on(memref.ViewOp)
def lower_view(op: memref.ViewOp, rewriter: ConversionRewriter) -> Replacement:
    source = MemRefDescriptor.of(rewriter, op.source)
    result = MemRefDescriptor.poison(rewriter, op.result.type)
    result.set_allocated(source.allocated())
    shift = rewriter.lowered(op.byte_shift)
    result.set_aligned(rewriter.emit(llvm.GEPOp(source.aligned(), i8, [shift])))
    sizes = rewriter.lowered_all(op.sizes)
    _set_contiguous(result, lambda _: sizes.pop())
    return result.value


@RULES.on(memref.ReshapeOp)
def lower_reshape(op: memref.ReshapeOp, rewriter: ConversionRewriter) -> Replacement:
    emit, type = rewriter.emit, memref.any_type(op.result)
    shape = MemRefDescriptor.of(rewriter, op.shape)

    def read_size(index: SSAValue, in_bounds: bool) -> SSAValue:
        address = shape.element_address([index], in_bounds)
        size = emit(llvm.LoadOp(address, shape.element_type))
        return resize(rewriter, size, rewriter.types.index_type, signed=True)

    if rewriter.types.address_space(type) != rewriter.types.address_space(
        memref.any_type(op.source)
    ):
        raise Error("a reshape cannot change the address space")
    if memref.as_ranked(type) is not None:
        ranked = _on_same_memory(rewriter, op.source, op.result)
        _set_contiguous(ranked, lambda at: read_size(index_constant(rewriter, at), True))
        return ranked.value

    rank = shape.size(0)
    result, fields, _ = new_unranked(rewriter, type, rank)
    allocated, aligned, offset = pointers_of(rewriter, op.source)
    rewriter.insert(llvm.StoreOp(allocated, fields.allocated))
    rewriter.insert(llvm.StoreOp(aligned, fields.aligned()))
    rewriter.insert(llvm.StoreOp(offset, fields.offset()))
    sizes = fields.sizes()
    strides, one = fields.after(sizes, rank), index_constant(rewriter, 1)

    def is_left(index: SSAValue, _: SSAValue) -> SSAValue:
        return emit(llvm.ICmpOp(index, index_constant(rewriter, 0), "sge"))

    def fill(index: SSAValue, stride: SSAValue) -> list[SSAValue]:
        size = read_size(index, False)
        rewriter.insert(llvm.StoreOp(size, fields.after(sizes, index)))
        rewriter.insert(llvm.StoreOp(stride, fields.after(strides, index)))
        return [emit(llvm.SubOp(index, one)), emit(llvm.MulOp(stride, size))]

    while_loop(rewriter, [emit(llvm.SubOp(rank, one)), one], is_left, fill)
    return result
