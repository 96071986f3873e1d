"""Rules for loading and storing one row."""

import math
from typing import TypeAlias, get_args

from xdsl.dialects.builtin import IntegerType
from xdsl.ir import Attribute, SSAValue
from xdsl.utils.hints import isa

from xgpu.dialects import llvm
from xgpu.dialects.core import memref, vector
from xgpu.support.errors import Error
from xgpu.transforms.conversion import ConversionRewriter, MemRefDescriptor, Replacement
from xgpu.transforms.to_llvm.memref.common import alignment_of, element_address

from .rules import DEFAULTS, RULES, TUNABLE, Options
from .transfers import has_rows

_Load: TypeAlias = vector.LoadOp | vector.MaskedLoadOp | vector.GatherOp | vector.ExpandLoadOp
_Scattered: TypeAlias = vector.GatherOp | vector.ScatterOp
_Store: TypeAlias = (
    vector.StoreOp | vector.MaskedStoreOp | vector.ScatterOp | vector.CompressStoreOp
)


def _natural_alignment(rewriter: ConversionRewriter, type: Attribute) -> int:
    type = rewriter.types.convert(type)
    while isinstance(type, llvm.ArrayType):
        type = type.element_type
    size = rewriter.types.layout.sizes.size(type)
    return min(size, 8) if isinstance(type, IntegerType) else 1 << (size - 1).bit_length()


def _padded_bits(element: Attribute, rewriter: ConversionRewriter) -> int | None:
    """The bits of an element in a memref, if LLVM packs those of a vector more tightly."""
    if not isa(lowered := rewriter.types.convert(element), IntegerType):
        return None
    bits = 8 * rewriter.types.layout.sizes.size(lowered)
    return None if bits == lowered.bitwidth else bits


def _in_memory(op: _Load | _Store, type: Attribute, rewriter: ConversionRewriter) -> Attribute:
    """The vector whose elements lie where scalar accesses find those of `type`."""
    bits = _padded_bits(memref.ranked_type(op.base).element_type, rewriter)
    return type if bits is None else llvm.with_scalar_type(type, IntegerType(bits))


def _widened(op: _Load | _Store, original: SSAValue, rewriter: ConversionRewriter) -> SSAValue:
    value = rewriter.lowered(original)
    type = _in_memory(op, value.type, rewriter)
    return value if type == value.type else rewriter.emit(llvm.ZExtOp(value, type))


def _address_and_alignment(
    op: _Load | _Store, value: SSAValue, rewriter: ConversionRewriter, options: Options
) -> tuple[SSAValue, int]:
    type, is_plain = memref.ranked_type(op.base), isinstance(op, vector.LoadOp | vector.StoreOp)
    if not is_plain and len(vector.shape_of(value)) > 1:
        raise Error(f"'{op.name}' can be lowered only for vectors of one dimension")
    aligned_type = value.type if options.vector_alignment else type.element_type
    alignment = alignment_of(op.alignment) or _natural_alignment(rewriter, aligned_type)
    is_one = vector.shape_of(value) == (1,) and not isinstance(op, _Scattered)
    if not (is_plain or is_one or memref.has_unit_inner_stride(type)):
        raise Error(f"'{op.name}' needs a memref whose last dimension has stride 1")
    if not isinstance(op, _Scattered):
        return element_address(rewriter, op.base, op.indices), alignment
    start, element = element_address(rewriter, op.base, op.offsets), type.element_type
    lanes = llvm.GEPOp(
        start,
        rewriter.types.convert(element),
        [rewriter.lowered(op.indices)],
        result_type=llvm.with_scalar_type(op.indices.type, start.type),
    )
    return rewriter.emit(lanes), alignment


@TUNABLE.on(*get_args(_Load))
@RULES.on(*get_args(_Load))
def lower_load(op: _Load, rewriter: ConversionRewriter, options: Options = DEFAULTS) -> Replacement:
    if has_rows(op.base, op.result) and not isinstance(op, vector.ExpandLoadOp):
        return None
    emit, wanted = rewriter.emit, rewriter.types.convert(op.result.type)
    type = _in_memory(op, wanted, rewriter)
    address, alignment = _address_and_alignment(op, op.result, rewriter, options)
    if isinstance(op, vector.LoadOp):
        load = llvm.LoadOp(address, type, alignment=alignment, nontemporal=bool(op.nontemporal))
    else:
        mask, rest = rewriter.lowered(op.mask), _widened(op, op.pass_thru, rewriter)
        if isinstance(op, vector.ExpandLoadOp):
            stated = alignment_of(op.alignment) or 1
            load = llvm.MaskedExpandLoadOp(address, mask, rest, alignment=stated)
        else:
            kind = llvm.MaskedGatherOp if isinstance(op, vector.GatherOp) else llvm.MaskedLoadOp
            load = kind(address, mask, rest, type, alignment=alignment)
    return load if type == wanted else llvm.TruncOp(emit(load), wanted)


@TUNABLE.on(*get_args(_Store))
@RULES.on(*get_args(_Store))
def lower_store(
    op: _Store, rewriter: ConversionRewriter, options: Options = DEFAULTS
) -> Replacement:
    if has_rows(op.base, op.value_to_store) and not isinstance(op, vector.CompressStoreOp):
        return None
    value = _widened(op, op.value_to_store, rewriter)
    address, alignment = _address_and_alignment(op, op.value_to_store, rewriter, options)
    if isinstance(op, vector.StoreOp):
        return llvm.StoreOp(value, address, alignment=alignment, nontemporal=bool(op.nontemporal))
    mask = rewriter.lowered(op.mask)
    if isinstance(op, vector.CompressStoreOp):
        stated = alignment_of(op.alignment) or 1
        return llvm.MaskedCompressStoreOp(value, address, mask, alignment=stated)
    store = llvm.MaskedScatterOp if isinstance(op, vector.ScatterOp) else llvm.MaskedStoreOp
    return store(value, address, mask, alignment=alignment)


@RULES.on(vector.TypeCastOp)
def lower_type_cast(op: vector.TypeCastOp, rewriter: ConversionRewriter) -> Replacement:
    element = memref.ranked_type(op.memref).element_type
    if _padded_bits(element, rewriter) is not None:
        raise Error(f"a memref pads each {element} to whole bytes, and a vector does not")
    for type in (memref.ranked_type(op.memref), memref.ranked_type(op.result)):
        sizes = [size for size, _ in vector.dimensions(type.element_type)]
        length = math.prod(sizes[-1:])
        if length & (length - 1) and math.prod(sizes) * type.element_count() > length:
            raise Error(f"LLVM pads rows of {length} elements, so {type} is not contiguous")
    source = MemRefDescriptor.of(rewriter, op.memref)
    pointers = source.allocated(), source.aligned()
    return MemRefDescriptor.from_static_shape(rewriter, op.result.type, *pointers).value
