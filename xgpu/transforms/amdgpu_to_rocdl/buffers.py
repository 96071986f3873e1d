"""Buffer resources for memrefs, and accesses through them."""

from functools import reduce

from xdsl.dialects.builtin import IntegerType, i16, i32, i64
from xdsl.ir import Attribute, Operation, SSAValue

from xgpu.dialects import amdgpu, llvm, rocdl
from xgpu.dialects.core import memref
from xgpu.dialects.llvm import bit_width, element_count
from xgpu.support.errors import Error
from xgpu.targets import Chipset
from xgpu.targets.vendors import AMD_DATA_LAYOUT
from xgpu.transforms.conversion import (
    ConversionRewriter,
    MemRefDescriptor,
    Replacement,
    bitcast,
    index_constant,
    integer_constant,
    resize,
)
from xgpu.transforms.conversion.packing import registers_for

from .rules import GFX942, GFX950, GFX1250, RULES

_LAYOUT = llvm.DataLayout(AMD_DATA_LAYOUT)
_WRITES: dict[type[Operation], type[rocdl.BufferWriteOp]] = {
    amdgpu.RawBufferStoreOp: rocdl.RawPtrBufferStoreOp,
    amdgpu.RawBufferAtomicFaddOp: rocdl.RawPtrBufferAtomicFaddOp,
    amdgpu.RawBufferAtomicFmaxOp: rocdl.RawPtrBufferAtomicFmaxOp,
    amdgpu.RawBufferAtomicSmaxOp: rocdl.RawPtrBufferAtomicSmaxOp,
    amdgpu.RawBufferAtomicUminOp: rocdl.RawPtrBufferAtomicUminOp,
}

# Fields of a resource. Raw accesses ignore the format, but it must not be zero.
_FORMAT_F32 = 7 << 12 | 4 << 15
_RDNA_RESERVED = 1 << 24
_RDNA_CHECKED, _RDNA_UNCHECKED = 3 << 28, 2 << 28
_CACHE_SWIZZLE = 1 << 14
_GFX1250_MOST_BYTES = 2**45 - 1


def _extent_in_bytes(source: MemRefDescriptor, bounds_check: bool, chipset: Chipset) -> SSAValue:
    """The bytes of a memref from its first element to the end of the outermost dimension."""
    rewriter, emit = source.rewriter, source.rewriter.emit
    if chipset >= GFX1250 and not bounds_check:
        return integer_constant(rewriter, _GFX1250_MOST_BYTES, i64)
    size = _LAYOUT.size(source.element_type)
    spans = list(map(memref.product, memref.static_shape(source.type), source.layout.strides))
    if None not in spans:
        return integer_constant(rewriter, max((span or 0 for span in spans), default=1) * size, i64)
    dynamic = (emit(llvm.MulOp(source.size(i), source.stride(i))) for i in range(source.rank))
    widest = resize(rewriter, reduce(lambda a, b: emit(llvm.UMaxOp(a, b)), dynamic), i64)
    return emit(llvm.MulOp(widest, integer_constant(rewriter, size, i64)))


def _resource(
    rewriter: ConversionRewriter,
    base: SSAValue,
    extent: SSAValue,
    bounds_check: bool,
    chipset: Chipset,
    space: amdgpu.AddressSpace,
    swizzle: SSAValue | None = None,
) -> SSAValue:
    if swizzle is not None and GFX942 <= chipset <= GFX950:
        stride, enable = (
            resize(rewriter, swizzle, i16),
            integer_constant(rewriter, _CACHE_SWIZZLE, i16),
        )
        stride = rewriter.emit(llvm.OrOp(stride, enable, disjoint=True))
    else:
        stride = integer_constant(rewriter, 0, i16)
    flags = 0 if chipset >= GFX1250 else _FORMAT_F32
    if chipset.major >= 10 and chipset < GFX1250:
        flags |= _RDNA_RESERVED | (_RDNA_CHECKED if bounds_check else _RDNA_UNCHECKED)
    word, type = integer_constant(rewriter, flags), llvm.PointerType(space.code)
    return rewriter.emit(rocdl.MakeBufferRsrcOp(base, stride, extent, word, type))


@RULES.on(amdgpu.FatRawBufferCastOp)
def lower_buffer_cast(
    op: amdgpu.FatRawBufferCastOp, rewriter: ConversionRewriter, chipset: Chipset
) -> Replacement:
    source, checked = MemRefDescriptor.of(rewriter, op.source), bool(op.boundsCheck)
    if op.validBytes is None:
        extent = _extent_in_bytes(source, checked, chipset)
    else:
        extent = rewriter.lowered(op.validBytes)
    if op.resetOffset is None:
        base, offset = source.aligned(), source.offset()
    else:
        base, offset = source.buffer(), index_constant(rewriter, 0)
    arrays = {
        field: rewriter.emit(llvm.ExtractValueOp(source.value, field))
        for field in ((3, 4) if source.rank else ())
    }
    swizzle = op.cacheSwizzleStride and rewriter.lowered(op.cacheSwizzleStride)
    space = amdgpu.AddressSpace.FAT_RAW_BUFFER
    pointer = _resource(rewriter, base, extent, checked, chipset, space, swizzle)
    view = MemRefDescriptor.poison(rewriter, op.result.type).value
    for field, value in ({0: pointer, 1: pointer, 2: offset} | arrays).items():
        view = rewriter.emit(llvm.InsertValueOp(view, value, field))
    return view


def _carrier(op: amdgpu.RawBufferOp, type: Attribute) -> Attribute:
    """The type in which the intrinsic takes or gives the bits of `type`."""
    bits, scalar = bit_width(type), llvm.scalar_type(type)
    if bits > 128 or (bits not in (0, 8, 16) and bits % 32):
        raise Error(
            f"a buffer access cannot move {op.accessed.type}",
            hint="it moves 1, 2, 4, 8, 12 or 16 bytes",
        )
    if isinstance(op, amdgpu.RawBufferAtomicCmpswapOp):
        return IntegerType(bits) if bits else type
    if type == scalar or isinstance(op, amdgpu.RawBufferAtomicFaddOp):
        return type
    if 0 < bit_width(scalar) < 32:
        return registers_for(type) if bits > 32 else IntegerType(bits)
    return scalar if element_count(type) == 1 else type


def _element_offset(op: amdgpu.RawBufferOp, source: MemRefDescriptor) -> SSAValue:
    rewriter, emit = source.rewriter, source.rewriter.emit
    total: SSAValue | None = None
    for dimension, stride in enumerate(source.layout.strides):
        term = rewriter.lowered(op.indices[dimension])
        if stride is None:
            term = emit(llvm.MulOp(term, resize(rewriter, source.stride(dimension), i32)))
        elif stride != 1:
            term = emit(llvm.MulOp(term, integer_constant(rewriter, stride)))
        total = term if total is None else emit(llvm.AddOp(total, term))
    total = total or integer_constant(rewriter, 0)
    if op.indexOffset is not None and op.indexOffset.value.data:
        total = emit(llvm.AddOp(total, integer_constant(rewriter, op.indexOffset.value.data)))
    return total


@RULES.on(amdgpu.RawBufferOp)
def lower_buffer_access(
    op: amdgpu.RawBufferOp, rewriter: ConversionRewriter, chipset: Chipset
) -> Replacement:
    if chipset.major < 9:
        raise Error(f"cannot lower '{op.name}': it needs gfx9 or later, not {chipset}")
    source, emit = MemRefDescriptor.of(rewriter, op.memref), rewriter.emit
    if bit_width(source.element_type) % 8:
        raise Error(f"a buffer access needs elements of whole bytes, not {op.memref.type}")
    type = rewriter.types.convert(op.accessed.type)
    carrier = _carrier(op, type)
    size = integer_constant(rewriter, _LAYOUT.size(source.element_type))
    written = op.operands[: op.operands.index(op.memref)]
    data = [bitcast(rewriter, value, carrier) for value in rewriter.lowered_all(written)]

    base, checked = source.buffer(), bool(op.boundsCheck)
    extent = _extent_in_bytes(source, checked, chipset)
    resource = _resource(rewriter, base, extent, checked, chipset, amdgpu.AddressSpace.BUFFER_RSRC)
    offset = emit(llvm.MulOp(_element_offset(op, source), size))
    uniform = (
        integer_constant(rewriter, 0) if op.sgprOffset is None else rewriter.lowered(op.sgprOffset)
    )
    place = (resource, offset, emit(llvm.MulOp(uniform, size)), integer_constant(rewriter, 0))

    if not op.results:
        return _WRITES[op.__class__](data[0], *place)
    if data:
        result = emit(rocdl.RawPtrBufferAtomicCmpSwap(data[0], data[1], *place))
    else:
        result = emit(rocdl.RawPtrBufferLoadOp(*place, carrier))
    return bitcast(rewriter, result, type)
