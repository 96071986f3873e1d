"""Rules for `cp.async` and its groups. A token becomes a zero."""

from xgpu.dialects import llvm, nvgpu, nvvm
from xgpu.targets import NVIDIA
from xgpu.transforms.conversion import (
    ConversionRewriter,
    Replacement,
    integer_constant,
    to_address_space,
)

from .rules import RULES, Settings, address_of, require_whole_bytes, word_of


@RULES.on(nvgpu.DeviceAsyncCopyOp)
def lower_copy(
    op: nvgpu.DeviceAsyncCopyOp, rewriter: ConversionRewriter, settings: Settings
) -> Replacement:
    require_whole_bytes(op, op.element_bits, settings)
    target = address_of(rewriter, op.dst, op.dstIndices)
    source = address_of(rewriter, op.src, op.srcIndices)
    source, read_bytes = to_address_space(rewriter, source, NVIDIA.global_space), None
    if op.srcElements is not None:
        three, width = integer_constant(rewriter, 3), integer_constant(rewriter, op.element_bits)
        bits = rewriter.emit(llvm.MulOp(width, word_of(rewriter, op.srcElements)))
        read_bytes = rewriter.emit(llvm.LShrOp(bits, three))
    cache = nvvm.LoadCacheModifierKind.CG if op.bypassL1 else nvvm.LoadCacheModifierKind.CA
    rewriter.insert(nvvm.CpAsyncOp(target, source, op.bytes, cache, read_bytes))
    return integer_constant(rewriter, 0)


@RULES.on(nvgpu.DeviceAsyncCreateGroupOp)
def lower_create_group(
    op: nvgpu.DeviceAsyncCreateGroupOp, rewriter: ConversionRewriter, _: Settings
) -> Replacement:
    rewriter.insert(nvvm.CpAsyncCommitGroupOp())
    return integer_constant(rewriter, 0)


@RULES.on(nvgpu.DeviceAsyncWaitOp)
def lower_wait(op: nvgpu.DeviceAsyncWaitOp, _: ConversionRewriter, __: Settings) -> Replacement:
    return nvvm.CpAsyncWaitGroupOp(0 if op.numGroups is None else op.numGroups.value.data)
