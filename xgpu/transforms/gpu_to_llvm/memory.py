"""Allocation, copies and registration become calls."""

from functools import reduce
from math import prod

from xdsl.dialects.builtin import AnyFloat, IntegerType, i8
from xdsl.ir import SSAValue
from xdsl.utils.type import get_element_type_or_self

from xgpu.dialects import gpu, llvm
from xgpu.dialects.core import memref
from xgpu.transforms.conversion import (
    ConversionRewriter,
    MemRefDescriptor,
    Replacement,
    RuleSet,
    bitcast,
    index_constant,
    integer_constant,
    size_in_bytes,
    to_address_space,
    unpack_argument,
)
from xgpu.transforms.to_llvm.memref.allocation import Shape

from .calls import POINTER, Settings, call, has_stream, results, stream_of

RULES = RuleSet[[Settings]]()


def _is_contiguous(*values: SSAValue) -> bool:
    return all(memref.has_identity_layout(memref.ranked_type(value)) for value in values)


def _element_count(value: SSAValue, rewriter: ConversionRewriter) -> SSAValue:
    type = memref.ranked_type(value)
    if None not in memref.static_shape(type):
        return index_constant(rewriter, prod(type.get_shape()))
    buffer = MemRefDescriptor.of(rewriter, value)
    sizes = [buffer.size(dimension) for dimension in range(buffer.rank)]
    return reduce(lambda a, b: rewriter.emit(llvm.MulOp(a, b)), sizes)


def _data(value: SSAValue, rewriter: ConversionRewriter) -> SSAValue:
    return to_address_space(rewriter, MemRefDescriptor.of(rewriter, value).aligned(), 0)


@RULES.on(gpu.AllocOp)
def lower_alloc(op: gpu.AllocOp, rewriter: ConversionRewriter, settings: Settings) -> Replacement:
    type, is_shared = op.memref.type, op.host_shared is not None
    is_supported = op.asyncToken is None if is_shared else has_stream(op)
    if not _is_contiguous(op.memref) or not (is_supported or settings.for_own_runtime):
        return None
    shape = Shape.contiguous(rewriter, type, op.dynamicSizes)
    size = size_in_bytes(rewriter, type.element_type, shape.elements)
    null = rewriter.emit(llvm.ZeroOp(POINTER))
    stream = rewriter.lowered(op.asyncDependencies[0]) if has_stream(op) else null
    flag = integer_constant(rewriter, is_shared, i8)
    (pointer,) = call(rewriter, "mgpuMemAlloc", size, stream, flag, returns=POINTER)
    pointer = to_address_space(rewriter, pointer, rewriter.types.address_space(type))
    return results(op, stream, shape.describe(rewriter, type, pointer, pointer))


@RULES.on(gpu.DeallocOp)
def lower_dealloc(
    op: gpu.DeallocOp, rewriter: ConversionRewriter, settings: Settings
) -> Replacement:
    if not _is_contiguous(op.memref) or (stream := stream_of(op, rewriter, settings)) is None:
        return None
    pointer = MemRefDescriptor.of(rewriter, op.memref).allocated()
    call(rewriter, "mgpuMemFree", to_address_space(rewriter, pointer, 0), stream)
    return results(op, stream)


@RULES.on(gpu.MemcpyOp)
def lower_memcpy(op: gpu.MemcpyOp, rewriter: ConversionRewriter, settings: Settings) -> Replacement:
    if not _is_contiguous(op.dst, op.src) or (stream := stream_of(op, rewriter, settings)) is None:
        return None
    element = get_element_type_or_self(op.src.type)
    size = size_in_bytes(rewriter, element, _element_count(op.src, rewriter))
    source = _data(op.src, rewriter)
    call(rewriter, "mgpuMemcpy", _data(op.dst, rewriter), source, size, stream)
    return results(op, stream)


@RULES.on(gpu.MemsetOp)
def lower_memset(op: gpu.MemsetOp, rewriter: ConversionRewriter, settings: Settings) -> Replacement:
    type = rewriter.types.convert(op.value.type)
    if not isinstance(type, IntegerType | AnyFloat) or type.bitwidth not in (16, 32):
        return None
    if not _is_contiguous(op.dst) or (stream := stream_of(op, rewriter, settings)) is None:
        return None
    count = _element_count(op.dst, rewriter)
    bits = bitcast(rewriter, rewriter.lowered(op.value), IntegerType(type.bitwidth))
    call(rewriter, f"mgpuMemset{type.bitwidth}", _data(op.dst, rewriter), bits, count, stream)
    return results(op, stream)


@RULES.on(gpu.HostRegisterOp, gpu.HostUnregisterOp)
def lower_registration(
    op: gpu.HostRegisterOp | gpu.HostUnregisterOp, rewriter: ConversionRewriter, _: Settings
) -> Replacement:
    verb = "Register" if isinstance(op, gpu.HostRegisterOp) else "Unregister"
    size = size_in_bytes(rewriter, get_element_type_or_self(op.value.type))
    return call(
        rewriter, f"mgpuMemHost{verb}MemRef", *unpack_argument(rewriter, op.value, False), size
    )


@RULES.on(gpu.SetDefaultDeviceOp)
def lower_set_device(
    op: gpu.SetDefaultDeviceOp, rewriter: ConversionRewriter, _: Settings
) -> Replacement:
    return call(rewriter, "mgpuSetDefaultDevice", rewriter.lowered(op.devIndex))
