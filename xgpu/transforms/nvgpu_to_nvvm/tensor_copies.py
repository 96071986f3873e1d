"""Rules for tensor maps and their copies. A map is a pointer to device memory."""

from math import prod
from typing import cast

from xdsl.dialects.builtin import (
    IntegerAttr,
    IntegerType,
    Signedness,
    bf16,
    f16,
    f32,
    f64,
    i32,
    i64,
)
from xdsl.ir import Attribute, SSAValue
from xdsl.rewriter import InsertPoint
from xdsl.utils.hints import isa

from xgpu.dialects import llvm, nvgpu, nvvm
from xgpu.dialects.core import memref
from xgpu.dialects.nvvm.base import SHARED_CLUSTER
from xgpu.dialects.utils import bit_width
from xgpu.support.errors import Error
from xgpu.transforms.conversion import (
    ConversionRewriter,
    Replacement,
    RuleSet,
    call_function,
    integer_constant,
    resize,
    to_address_space,
    unpack_argument,
)

from .mbarrier import barrier_address
from .rules import RULES, Settings, address_of, checked, optional, word_of

HOST_RULES = RuleSet[[]]()

_MAP_BYTES, _MAX_RANK = 128, 5
_UNSIGNED_CODES, _SIGNED_CODES = {8: 0, 16: 1, 32: 2, 64: 4}, {32: 3, 64: 5}
_FLOAT_CODES: dict[Attribute, int] = {f16: 6, f32: 7, f64: 8, bf16: 9}


def element_code(element: Attribute) -> int:
    """The driver's `CUtensorMapDataType`. A type that it lacks is copied as unsigned integers."""
    bits = bit_width(element)
    is_signed = isa(element, IntegerType) and element.signedness.data != Signedness.UNSIGNED
    code = _FLOAT_CODES.get(element, _SIGNED_CODES.get(bits) if is_signed else None)
    if code is None and bits not in _UNSIGNED_CODES:
        raise Error(f"a tensor map needs elements of 1, 2, 4 or 8 bytes, not {element}")
    return _UNSIGNED_CODES[bits] if code is None else code


def wide_constant(rewriter: ConversionRewriter, value: int) -> SSAValue:
    """An i64 whose attribute is an i32, as MLIR spells it here."""
    return rewriter.emit(llvm.ConstantOp(IntegerAttr(value, i32), i64))


def tile_address(
    rewriter: ConversionRewriter, tile: SSAValue, map: SSAValue, settings: Settings
) -> SSAValue:
    """The start of a tile of `map`'s boxes. A swizzle's pattern is eight rows, by address."""
    type = nvgpu.map_type(map)
    size = prod(type.tensor.get_shape()) * bit_width(type.tensor.element_type) // 8
    needs = settings.tile_alignments
    needs[size] = max(needs.get(size, 128), 8 * type.swizzle.data.bytes)
    return address_of(rewriter, tile)


@HOST_RULES.on(nvgpu.TmaCreateDescriptorOp)
def lower_create(op: nvgpu.TmaCreateDescriptorOp, rewriter: ConversionRewriter) -> Replacement:
    pointer = llvm.PointerType()
    element = wide_constant(rewriter, element_code(memref.any_type(op.tensor).element_type))
    tensor = unpack_argument(rewriter, op.tensor)
    box = rewriter.emit(llvm.AllocaOp(wide_constant(rewriter, _MAX_RANK), i64))
    for position, size in enumerate(rewriter.lowered_all(op.boxDimensions)):
        place = rewriter.emit(llvm.GEPOp(box, pointer, [wide_constant(rewriter, position)]))
        rewriter.insert(llvm.StoreOp(resize(rewriter, size, i64), place))
    modes = [wide_constant(rewriter, mode) for mode in op.tensorMap.type.modes]
    end = InsertPoint.at_end(rewriter.symbol_table().regions[0].block)
    arguments = [*tensor, element, *modes, box]
    return call_function(rewriter, "mgpuTensorMapEncodeTiledMemref", arguments, pointer, end)


@RULES.on(nvgpu.TmaCreateDescriptorOp)
def refuse_on_device(
    op: nvgpu.TmaCreateDescriptorOp, rewriter: ConversionRewriter, _: Settings
) -> Replacement:
    if rewriter.is_on_device:
        raise Error(f"cannot lower '{op.name}' in a kernel", hint="only host code can do this")
    return None


@RULES.on(nvgpu.TmaFenceOp)
def lower_fence(op: nvgpu.TmaFenceOp, rewriter: ConversionRewriter, _: Settings) -> Replacement:
    map, size = rewriter.lowered(op.tensorMapDescriptor), integer_constant(rewriter, _MAP_BYTES)
    return nvvm.FenceProxyAcquireOp(map, size, nvvm.MemScopeKind.SYS)


@RULES.on(nvgpu.TmaPrefetchOp)
def lower_prefetch(
    op: nvgpu.TmaPrefetchOp, rewriter: ConversionRewriter, _: Settings
) -> Replacement:
    map = rewriter.lowered(op.tensorMapDescriptor)
    return nvvm.PrefetchOp(map, predicate=optional(rewriter, op.predicate))


@RULES.on(nvgpu.TmaAsyncLoadOp)
def lower_load(
    op: nvgpu.TmaAsyncLoadOp, rewriter: ConversionRewriter, settings: Settings
) -> Replacement:
    if not nvgpu.is_shared(cast(nvgpu.MBarrierGroupType, op.barriers.type).memorySpace):
        raise Error(f"cannot lower '{op.name}': its barrier is not in workgroup memory")
    tile = tile_address(rewriter, op.dst, op.tensorMapDescriptor, settings)
    tile = to_address_space(rewriter, tile, SHARED_CLUSTER.address_space)
    barrier = barrier_address(rewriter, op.barriers, op.mbarId)
    load = nvvm.CpAsyncBulkTensorGlobalToSharedClusterOp(
        tile,
        rewriter.lowered(op.tensorMapDescriptor),
        [word_of(rewriter, each) for each in op.coordinates],
        barrier,
        multicast_mask=optional(rewriter, op.multicastMask),
        predicate=optional(rewriter, op.predicate),
    )
    return checked(load, op)


@RULES.on(nvgpu.TmaAsyncStoreOp)
def lower_store(
    op: nvgpu.TmaAsyncStoreOp, rewriter: ConversionRewriter, settings: Settings
) -> Replacement:
    return nvvm.CpAsyncBulkTensorSharedCTAToGlobalOp(
        rewriter.lowered(op.tensorMapDescriptor),
        tile_address(rewriter, op.src, op.tensorMapDescriptor, settings),
        [word_of(rewriter, each) for each in op.coordinates],
        predicate=optional(rewriter, op.predicate),
    )
