"""Reductions, rotations and broadcasts within a subgroup, from each vendor's way to read a lane."""

from collections.abc import Sequence
from typing import cast

from xdsl.dialects.builtin import AnyFloat, IntegerType, f64, i32, i64
from xdsl.ir import Operation, SSAValue

from xgpu.dialects import gpu, llvm
from xgpu.dialects.core.elementwise import element_of
from xgpu.support.errors import Error
from xgpu.transforms.conversion import (
    ConversionRewriter,
    Replacement,
    RuleSet,
    bitcast,
    integer_constant,
    resize,
)
from xgpu.transforms.conversion.packing import map_words
from xgpu.transforms.utils.combining import combination

from .vendor import VendorLowering

RULES = RuleSet[[VendorLowering, set[Operation]]]()
WIDE_SHUFFLES = RuleSet[[]]()


def lane_id(rewriter: ConversionRewriter, lowering: VendorLowering) -> SSAValue:
    """The id of this lane in its subgroup, as an i32."""
    lane = lowering.read_index(rewriter, gpu.LaneIdOp(), None)
    assert lane is not None
    return lane


class _Lanes:
    def __init__(
        self, rewriter: ConversionRewriter, lowering: VendorLowering, uniform: bool
    ) -> None:
        self.rewriter, self.lowering = rewriter, lowering
        self.active = lowering.active_lanes(rewriter, uniform=uniform)
        self.mask_type = cast(IntegerType, self.active.type)

    def read(self, value: SSAValue, lane: SSAValue) -> SSAValue:
        rewriter, read_lane = self.rewriter, self.lowering.read_lane
        return map_words(rewriter, value, lambda word: read_lane(rewriter, word, lane, self.active))

    def first_of(self, mask: SSAValue) -> SSAValue:
        return resize(self.rewriter, self.rewriter.emit(llvm.CountTrailingZerosOp(mask)), i32)

    def active_among(self, pattern: int, start: SSAValue) -> SSAValue:
        """The active ones of the lanes whose distances from `start` are the bits of `pattern`."""
        emit, type = self.rewriter.emit, self.mask_type
        shift = resize(self.rewriter, start, type)
        lanes = emit(llvm.ShlOp(integer_constant(self.rewriter, pattern, type), shift))
        return emit(llvm.AndOp(lanes, self.active))


@WIDE_SHUFFLES.on(gpu.ShuffleOp)
def split_shuffle(op: gpu.ShuffleOp, rewriter: ConversionRewriter) -> Replacement:
    """Shuffle a 64-bit number as two halves, which are cut and joined as in MLIR."""
    if op.value.type not in (i64, f64):
        return None
    emit, half = rewriter.emit, integer_constant(rewriter, 32, i64)
    bits = bitcast(rewriter, rewriter.lowered(op.value), i64)
    halves = emit(llvm.TruncOp(bits, i32)), emit(llvm.TruncOp(emit(llvm.LShrOp(bits, half)), i32))
    moves = [rewriter.insert(gpu.ShuffleOp(h, op.offset, op.width, op.mode.data)) for h in halves]
    low, high = (emit(llvm.ZExtOp(move.shuffleResult, i64)) for move in moves)
    joined = emit(llvm.OrOp(emit(llvm.ShlOp(high, half)), low))
    valid = emit(llvm.AndOp(*(m.valid for m in moves))) if op.valid.first_use else moves[0].valid
    return bitcast(rewriter, joined, op.value.type), valid


@RULES.on(gpu.SubgroupReduceOp)
def lower_subgroup_reduce(
    op: gpu.SubgroupReduceOp,
    rewriter: ConversionRewriter,
    lowering: VendorLowering,
    unconditional: set[Operation],
) -> SSAValue:
    emit, width = rewriter.emit, lowering.subgroup_size
    stride = op.cluster_stride.value.data
    size = width if op.cluster_size is None else op.cluster_size.value.data
    if size * stride > width:
        raise Error(f"a cluster of {size} lanes, {stride} apart, exceeds a subgroup of {width}")
    offsets = [stride << step for step in range(size.bit_length() - 1)]
    is_uniform = op.uniform is not None or op in unconditional
    threads = lowering.bounds.at(op).threads.exact
    # A small float is lowered to an integer, whose sum would be another.
    is_float = isinstance(element_of(op.value.type), AnyFloat)
    value = rewriter.lowered(op.value)
    computed = op.value.type if is_float else value.type

    def combine(one: SSAValue, other: SSAValue) -> SSAValue:
        operands = (rewriter.cast(each, computed) for each in (one, other))
        return rewriter.lowered(emit(combination(op.op.data, *operands)))

    if is_uniform and threads is not None and threads % width == 0:
        for offset in offsets:
            by, whole = (integer_constant(rewriter, number, i32) for number in (offset, width))
            shuffle = rewriter.insert(gpu.ShuffleOp(value, by, whole, gpu.ShuffleMode.XOR))
            value = combine(value, shuffle.shuffleResult)
        return value
    # Lanes may be missing. Each step joins two groups, all of whose active lanes hold their
    # group's total, so any active lane of the other group will do as a partner.
    lanes, lane = _Lanes(rewriter, lowering, is_uniform), lane_id(rewriter, lowering)
    members, joined = 1, 0
    for offset in offsets:
        start = emit(llvm.AndOp(lane, integer_constant(rewriter, ~joined, i32)))
        other = emit(llvm.XOrOp(start, integer_constant(rewriter, offset, i32)))
        partners = lanes.active_among(members, other)
        exists = emit(llvm.ICmpOp(partners, integer_constant(rewriter, 0, lanes.mask_type), "ne"))
        partner = emit(llvm.SelectOp(exists, lanes.first_of(partners), lane))
        combined = combine(value, lanes.read(value, partner))
        value = emit(llvm.SelectOp(exists, combined, value))
        members, joined = members | members << offset, joined | offset
    return value


@RULES.on(gpu.RotateOp)
def lower_rotate(
    op: gpu.RotateOp, rewriter: ConversionRewriter, lowering: VendorLowering, _: set[Operation]
) -> Sequence[SSAValue]:
    emit, width = rewriter.emit, op.width.value.data
    if width > lowering.subgroup_size:
        raise Error(f"cannot rotate {width} lanes in a subgroup of {lowering.subgroup_size}")
    lanes, lane = _Lanes(rewriter, lowering, False), lane_id(rewriter, lowering)
    moved = emit(llvm.AddOp(lane, integer_constant(rewriter, op.offset.value.data, i32)))
    source = emit(llvm.AndOp(moved, integer_constant(rewriter, width - 1, i32)))
    valid = emit(llvm.ICmpOp(lane, integer_constant(rewriter, width, i32), "ult"))
    return lanes.read(rewriter.lowered(op.value), source), valid


@RULES.on(gpu.SubgroupBroadcastOp)
def lower_broadcast(
    op: gpu.SubgroupBroadcastOp,
    rewriter: ConversionRewriter,
    lowering: VendorLowering,
    _: set[Operation],
) -> SSAValue:
    lanes = _Lanes(rewriter, lowering, op.lane is not None)
    source = lanes.first_of(lanes.active) if op.lane is None else rewriter.lowered(op.lane)
    return lanes.read(rewriter.lowered(op.src), source)
