"""Rules for ops that read a descriptor or make promises about it."""

from itertools import combinations

from xdsl.dialects.builtin import BoolAttr, IndexType, IntegerAttr, i1
from xdsl.ir import SSAValue

from xgpu.dialects import llvm
from xgpu.dialects.core import arith, memref
from xgpu.dialects.utils.constants import constant_integer
from xgpu.transforms.conversion import (
    ConversionRewriter,
    MemRefDescriptor,
    Replacement,
    UnrankedMemRefDescriptor,
    index_constant,
)

from .common import RULES, spill, without_casts


@RULES.on(memref.DimOp)
def lower_dim(op: memref.DimOp, rewriter: ConversionRewriter) -> Replacement:
    emit, index_type, source = rewriter.emit, rewriter.types.index_type, without_casts(op.source)
    if (type := memref.as_ranked(source.type)) is None:
        fields = UnrankedMemRefDescriptor.of(rewriter, source).fields()
        scalar = rewriter.types.convert(memref.make_type(memref.any_type(source), ()))
        offset = emit(llvm.GEPOp(fields.allocated, scalar, [0, 2]))
        distance = emit(llvm.AddOp(index_constant(rewriter, 1), rewriter.lowered(op.index)))
        return llvm.LoadOp(fields.after(offset, distance), index_type)
    descriptor, shape = MemRefDescriptor.of(rewriter, source), memref.static_shape(type)
    if not shape:
        return llvm.PoisonOp(index_type)
    if (index := constant_integer(op.index)) is not None and 0 <= index < len(shape):
        size = shape[index]
        return descriptor.size(index) if size is None else index_constant(rewriter, size)
    sizes = descriptor.sizes()
    address = emit(llvm.GEPOp(spill(rewriter, sizes), sizes.type, [0, rewriter.lowered(op.index)]))
    return llvm.LoadOp(address, index_type)


@RULES.on(memref.RankOp)
def lower_rank(op: memref.RankOp, rewriter: ConversionRewriter) -> Replacement:
    if (type := memref.as_ranked(op.memref.type)) is None:
        return UnrankedMemRefDescriptor.of(rewriter, op.memref).rank()
    return index_constant(rewriter, len(type.shape))


@RULES.on(memref.ExtractAlignedPointerAsIndexOp)
def lower_aligned_pointer(
    op: memref.ExtractAlignedPointerAsIndexOp, rewriter: ConversionRewriter
) -> Replacement:
    if memref.as_ranked(op.source.type) is None:
        fields = UnrankedMemRefDescriptor.of(rewriter, op.source).fields()
        aligned = rewriter.emit(llvm.LoadOp(fields.aligned(), fields.pointer_type))
    else:
        aligned = MemRefDescriptor.of(rewriter, op.source).aligned()
    return llvm.PtrToIntOp(aligned, rewriter.types.index_type)


@RULES.on(memref.ExtractStridedMetaDataOp)
def lower_strided_metadata(
    op: memref.ExtractStridedMetaDataOp, rewriter: ConversionRewriter
) -> Replacement:
    source = MemRefDescriptor.of(rewriter, op.source)
    allocated, aligned, *numbers = source.unpack()
    base = MemRefDescriptor.from_static_shape(rewriter, op.base_buffer.type, allocated, aligned)
    static = (source.layout.offset, *memref.static_shape(source.type), *source.layout.strides)
    for at, known in enumerate(static):
        if known is not None:
            numbers[at] = rewriter.emit(arith.ConstantOp(IntegerAttr(known, IndexType())))
    return [base.value, *numbers]


def _assume(rewriter: ConversionRewriter, promise: str, *operands: SSAValue) -> llvm.AssumeOp:
    true = rewriter.emit(llvm.ConstantOp(BoolAttr.from_bool(True), i1))
    return rewriter.insert(llvm.AssumeOp(true, bundles={promise: operands}))


@RULES.on(memref.AssumeAlignmentOp)
def lower_assume_alignment(
    op: memref.AssumeAlignmentOp, rewriter: ConversionRewriter
) -> Replacement:
    descriptor = MemRefDescriptor.of(rewriter, op.memref)
    start, alignment = descriptor.buffer(), index_constant(rewriter, op.alignment.value.data)
    assumption = _assume(rewriter, "align", start, alignment)
    assumption.attributes |= {k: v for k, v in op.attributes.items() if k.startswith("xgpu.")}
    return descriptor.value


@RULES.on(memref.DistinctObjectsOp)
def lower_distinct_objects(
    op: memref.DistinctObjectsOp, rewriter: ConversionRewriter
) -> Replacement:
    starts = [MemRefDescriptor.of(rewriter, buffer).buffer() for buffer in op.buffers]
    for pair in combinations(starts, 2):
        _assume(rewriter, "separate_storage", *pair)
    return rewriter.lowered_all(op.buffers)
