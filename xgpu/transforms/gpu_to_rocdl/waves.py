"""Barriers, shuffles and broadcasts."""

from collections.abc import Sequence

from xdsl.dialects.builtin import bf16, f16, f32, f64, i1, i16, i32, i64
from xdsl.ir import SSAValue

from xgpu.dialects import amdgpu, gpu, llvm, rocdl
from xgpu.dialects.utils.constants import constant_integer
from xgpu.targets import Chipset
from xgpu.transforms.conversion import ConversionRewriter, Replacement, RuleSet, integer_constant
from xgpu.transforms.conversion.packing import map_words
from xgpu.transforms.gpu_common.subgroups import lane_id
from xgpu.transforms.gpu_common.vendor import VendorLowering

RULES = RuleSet[[VendorLowering]]()
PERMUTATIONS = RuleSet[[Chipset]]()

_STEPS = {
    gpu.ShuffleMode.XOR: llvm.XOrOp,
    gpu.ShuffleMode.DOWN: llvm.AddOp,
    gpu.ShuffleMode.UP: llvm.SubOp,
}


@RULES.on(gpu.BarrierOp)
def lower_barrier(
    op: gpu.BarrierOp, rewriter: ConversionRewriter, _: VendorLowering
) -> Replacement:
    return rocdl.BarrierOp()


@PERMUTATIONS.on(gpu.ShuffleOp)
def lower_fixed_exchange(
    op: gpu.ShuffleOp, rewriter: ConversionRewriter, chipset: Chipset
) -> Replacement:
    """Lower an exchange over a constant distance in a whole wave, which needs no lane's address."""
    distance = constant_integer(op.offset)
    if op.mode.data is not gpu.ShuffleMode.XOR or constant_integer(op.width) != 64:
        return None
    if distance is not None and distance in (16, 32) and chipset == Chipset(9, 5, 0):
        moved = amdgpu.PermlaneSwapOp(op.value, distance)
    elif distance is not None and 0 <= distance < 32:
        moved = amdgpu.SwizzleBitModeOp(op.value, xor_mask=distance)
    else:
        return None
    return rewriter.emit(moved), integer_constant(rewriter, 1, i1)


@RULES.on(gpu.ShuffleOp)
def lower_shuffle(
    op: gpu.ShuffleOp, rewriter: ConversionRewriter, lowering: VendorLowering
) -> Sequence[SSAValue]:
    """Shuffle within each run of `width` lanes, so that code for warps of 32 works in any wave."""
    emit, step = rewriter.emit, _STEPS.get(op.mode.data)
    value, offset, width = rewriter.lowered_all(op.operands)
    lane = lane_id(rewriter, lowering)
    is_power_of_two = (constant_integer(op.width) or 0).bit_count() == 1
    if is_power_of_two and step is not None and step is not llvm.SubOp:
        # MLIR's sequence, which finds only the end of the run, and only for these widths.
        negated = emit(llvm.SubOp(integer_constant(rewriter, 0, i32), width))
        end = emit(llvm.AndOp(emit(llvm.AddOp(lane, width)), negated))
        source = emit(step(lane, offset))
        valid = emit(llvm.ICmpOp(source, end, "slt"))
    else:
        position = emit(llvm.URemOp(lane, width))
        wanted = offset if step is None else emit(step(position, offset))
        source = emit(llvm.AddOp(emit(llvm.SubOp(lane, position)), wanted))
        valid = emit(llvm.ICmpOp(wanted, width, "ult"))
    source = emit(llvm.SelectOp(valid, source, lane))
    address = emit(llvm.ShlOp(source, integer_constant(rewriter, 2, i32)))
    return map_words(rewriter, value, lambda word: emit(rocdl.DsBpermuteOp(address, word))), valid


@RULES.on(gpu.SubgroupBroadcastOp)
def lower_broadcast(
    op: gpu.SubgroupBroadcastOp, rewriter: ConversionRewriter, _: VendorLowering
) -> Replacement:
    def read(value: SSAValue) -> SSAValue:
        if op.lane is None:
            return rewriter.emit(rocdl.ReadfirstlaneOp(value))
        return rewriter.emit(rocdl.ReadlaneOp(value, rewriter.lowered(op.lane)))

    value = rewriter.lowered(op.src)
    is_whole = llvm.as_vector(value.type) is None or llvm.bit_width(value.type) in (32, 64, 128)
    is_native = is_whole and llvm.scalar_type(value.type) in (i16, i32, i64, f16, bf16, f32, f64)
    return read(value) if is_native else map_words(rewriter, value, read)
