"""Moves between lanes, a register at a time."""

from typing import cast

from xdsl.dialects.builtin import ArrayAttr, IntegerAttr, IntegerType, i32
from xdsl.ir import SSAValue
from xdsl.utils.hints import isa

from xgpu.dialects import amdgpu, llvm, rocdl
from xgpu.dialects.amdgpu import DPPPerm
from xgpu.dialects.llvm import bit_width
from xgpu.support.errors import Error
from xgpu.targets import Chipset
from xgpu.transforms.conversion import (
    ConversionRewriter,
    Replacement,
    bitcast,
    fields_of,
    integer_constant,
)
from xgpu.transforms.conversion.packing import join, pad, split

from .rules import RULES, intrinsic

_DPP_CONTROLS = {
    DPPPerm.ROW_SHL: 0x100,
    DPPPerm.ROW_SHR: 0x110,
    DPPPerm.ROW_ROR: 0x120,
    DPPPerm.WAVE_SHL: 0x130,
    DPPPerm.WAVE_ROL: 0x134,
    DPPPerm.WAVE_SHR: 0x138,
    DPPPerm.WAVE_ROR: 0x13C,
    DPPPerm.ROW_MIRROR: 0x140,
    DPPPerm.ROW_HALF_MIRROR: 0x141,
    DPPPerm.ROW_BCAST_15: 0x142,
    DPPPerm.ROW_BCAST_31: 0x143,
}


def _dpp_control(op: amdgpu.DPPOp) -> int:
    argument = op.permArgument
    if op.kind.data is DPPPerm.QUAD_PERM:
        lanes = cast(ArrayAttr[IntegerAttr], argument)
        return sum(lane.value.data << 2 * position for position, lane in enumerate(lanes))
    return _DPP_CONTROLS[op.kind.data] + (argument.value.data if isa(argument, IntegerAttr) else 0)


@RULES.on(amdgpu.DPPOp)
def lower_dpp(op: amdgpu.DPPOp, rewriter: ConversionRewriter, chipset: Chipset) -> Replacement:
    def move(old: SSAValue, src: SSAValue) -> SSAValue:
        update = rocdl.DPPUpdateOp(
            old,
            src,
            control=_dpp_control(op),
            row_mask=op.row_mask.value.data,
            bank_mask=op.bank_mask.value.data,
            bound_control=bool(op.bound_ctrl),
        )
        return rewriter.emit(update)

    def widen(value: SSAValue) -> SSAValue:
        narrow = bitcast(rewriter, value, IntegerType(bits))
        return bitcast(rewriter, pad(rewriter, narrow, 32 // bits, llvm.UndefOp), i32)

    old, src = rewriter.lowered_all(op.operands)
    if not (bits := bit_width(src.type)):
        raise Error(f"cannot lower '{op.name}': it moves numbers and vectors, not {op.src.type}")
    is_scalar = llvm.as_vector(src.type) is None
    if is_scalar and bits in (32, 64):
        return move(old, src)
    if is_scalar and 32 % bits == 0:
        wide_src = widen(src)
        return join(rewriter, [move(widen(old), wide_src)], src.type)
    return join(rewriter, list(map(move, split(rewriter, old), split(rewriter, src))), src.type)


@RULES.on(amdgpu.SwizzleBitModeOp)
def lower_swizzle(
    op: amdgpu.SwizzleBitModeOp, rewriter: ConversionRewriter, chipset: Chipset
) -> Replacement:
    masks = [mask.value.data for mask in (op.and_mask, op.or_mask, op.xor_mask)]
    if not all(0 <= mask < 32 for mask in masks):
        raise Error(f"cannot lower '{op.name}': each mask must be 0 to 31, to fit its five bits")
    src = rewriter.lowered(op.src)
    registers = split(rewriter, src)
    pattern = integer_constant(rewriter, masks[0] | masks[1] << 5 | masks[2] << 10)
    moved = [rewriter.emit(rocdl.DsSwizzleOp(register, pattern)) for register in registers]
    return join(rewriter, moved, src.type)


@RULES.on(amdgpu.PermlaneSwapOp)
def lower_permlane_swap(
    op: amdgpu.PermlaneSwapOp, rewriter: ConversionRewriter, chipset: Chipset
) -> Replacement:
    swap = intrinsic(op, rocdl.PermlaneSwapOp, f"permlane{op.row_length.value.data}.swap", chipset)
    flags = {"fetch_inactive": bool(op.fetch_inactive), "bound_control": bool(op.bound_ctrl)}

    def move(own: SSAValue) -> SSAValue:
        # Swapping a register with itself gives each lane its own value and its partner's.
        pair = rewriter.emit(swap(own, own, type=swap.PAIR, **flags))
        first, second = fields_of(rewriter, pair)
        is_own = rewriter.emit(llvm.ICmpOp(first, own, "eq"))
        return rewriter.emit(llvm.SelectOp(is_own, second, first))

    src = rewriter.lowered(op.src)
    return join(rewriter, list(map(move, split(rewriter, src))), src.type)
