"""Conversions of small floats, whose element types spell the name of the intrinsic."""

from xdsl.dialects.builtin import VectorType, f32, i32
from xdsl.ir import Attribute, Operation, SSAValue

from xgpu.dialects import amdgpu, llvm, rocdl
from xgpu.dialects.llvm import bit_width, element_count
from xgpu.dialects.utils import scalar_of
from xgpu.support.errors import Error
from xgpu.targets import Chipset
from xgpu.transforms.conversion import ConversionRewriter, Replacement, bitcast, integer_constant
from xgpu.transforms.conversion.packing import pad, to_registers

from .rules import RULES, intrinsic, word_for

Filler = type[llvm.UndefOp | llvm.ZeroOp]


def _direction(op: Operation, chipset: Chipset) -> str:
    """The end of an intrinsic's name: `f32.fp8` converts from fp8 to f32."""
    return f"{word_for(op.results[0], chipset)}.{word_for(op.operands[0], chipset)}"


def _pair_index(op: Operation, index: int, packed: SSAValue) -> int:
    if index >= (pairs := 16 // bit_width(scalar_of(packed))):
        raise Error(
            f"cannot lower '{op.name}': a register holds {pairs} pairs of {scalar_of(packed)}, "
            f"so there is no pair {index}"
        )
    return index


def _register(rewriter: ConversionRewriter, source: SSAValue, filler: Filler) -> SSAValue:
    length = 32 // bit_width(scalar_of(source))
    return bitcast(rewriter, pad(rewriter, rewriter.lowered(source), length, filler), i32)


def _existing(
    op: amdgpu.PackingOp, rewriter: ConversionRewriter, type: Attribute, filler: Filler
) -> SSAValue:
    if op.existing is None:
        return rewriter.emit(filler(type))
    return bitcast(rewriter, rewriter.lowered(op.existing), type)


def _as_result(op: Operation, rewriter: ConversionRewriter, packing: Operation) -> SSAValue:
    return bitcast(rewriter, rewriter.emit(packing), rewriter.types.convert(op.results[0].type))


@RULES.on(amdgpu.ExtPackedFp8Op)
def lower_extend(
    op: amdgpu.ExtPackedFp8Op, rewriter: ConversionRewriter, chipset: Chipset
) -> Replacement:
    direction, index = _direction(op, chipset), op.index.value.data
    source = _register(rewriter, op.source, llvm.UndefOp)
    if op.res.type == f32:
        return intrinsic(op, rocdl.ExtendByteOp, f"cvt.{direction}", chipset)(source, byte=index)
    extend = intrinsic(op, rocdl.ExtendWordOp, f"cvt.pk.{direction}", chipset)
    return extend(source, high=bool(_pair_index(op, index, op.source)))


@RULES.on(amdgpu.PackedTrunc2xFp8Op)
def lower_truncate(
    op: amdgpu.PackedTrunc2xFp8Op, rewriter: ConversionRewriter, chipset: Chipset
) -> Replacement:
    truncate = intrinsic(op, rocdl.TruncateWordOp, f"cvt.pk.{_direction(op, chipset)}", chipset)
    a = rewriter.lowered(op.sourceA)
    b = rewriter.emit(llvm.UndefOp(f32)) if op.sourceB is None else rewriter.lowered(op.sourceB)
    old = _existing(op, rewriter, i32, llvm.UndefOp)
    return _as_result(op, rewriter, truncate(a, b, old, high=bool(op.wordIndex.value.data)))


@RULES.on(amdgpu.PackedStochRoundFp8Op)
def lower_stochastic_round(
    op: amdgpu.PackedStochRoundFp8Op, rewriter: ConversionRewriter, chipset: Chipset
) -> Replacement:
    truncate = intrinsic(op, rocdl.RoundByteOp, f"cvt.sr.{_direction(op, chipset)}", chipset)
    source, seed = rewriter.lowered_all(op.operands[:2])
    old = _existing(op, rewriter, i32, llvm.UndefOp)
    return _as_result(op, rewriter, truncate(source, seed, old, byte=op.storeIndex.value.data))


@RULES.on(amdgpu.ScaledExtPackedOp)
def lower_scaled_extend(
    op: amdgpu.ScaledExtPackedOp, rewriter: ConversionRewriter, chipset: Chipset
) -> Replacement:
    name = f"cvt.scalef32.pk.{_direction(op, chipset)}"
    extend = intrinsic(op, rocdl.ScaledConversionOp, name, chipset)
    source, scale = _register(rewriter, op.source, llvm.ZeroOp), rewriter.lowered(op.scale)
    return extend(source, scale, select=_pair_index(op, op.index.value.data, op.source))


def _pair(rewriter: ConversionRewriter, source: SSAValue) -> list[SSAValue]:
    """Two elements, or one and a zero: apart if they are f32, and else in one vector."""
    emit = rewriter.emit
    if element_count(source.type) == 1:
        first = integer_constant(rewriter, 0)
        only = emit(llvm.ExtractElementOp(source, first))
        zeros = emit(llvm.ZeroOp(VectorType(only.type, [2])))
        source = emit(llvm.InsertElementOp(zeros, only, first))
    if scalar_of(source) != f32:
        return [source]
    positions = [integer_constant(rewriter, index) for index in range(2)]
    return [emit(llvm.ExtractElementOp(source, position)) for position in positions]


@RULES.on(amdgpu.PackedScaledTruncOp)
def lower_scaled_truncate(
    op: amdgpu.PackedScaledTruncOp, rewriter: ConversionRewriter, chipset: Chipset
) -> Replacement:
    name = f"cvt.scalef32.pk.{_direction(op, chipset)}"
    truncate = intrinsic(op, rocdl.ScaledConversionOp, name, chipset)
    old = _existing(op, rewriter, truncate.named_result_type(), llvm.ZeroOp)
    sources = _pair(rewriter, rewriter.lowered(op.source))
    scale, index = rewriter.lowered(op.scale), _pair_index(op, op.index.value.data, op.res)
    return _as_result(op, rewriter, truncate(old, *sources, scale, select=index))


@RULES.on(amdgpu.ScaledExtPackedMatrixOp)
def lower_matrix_extend(
    op: amdgpu.ScaledExtPackedMatrixOp, rewriter: ConversionRewriter, chipset: Chipset
) -> Replacement:
    name = f"cvt.scale.pk{element_count(op.res.type)}.{_direction(op, chipset)}"
    extend = intrinsic(op, rocdl.BlockExtendOp, name, chipset)
    is_small_block = op.blockSize.value.data == 16
    upper_lanes, byte = op.firstScaleLane.value.data // 16, op.firstScaleByte.value.data
    if bit_width(scalar_of(op.source)) == 8:
        select = is_small_block | byte << 1 | upper_lanes << 3
    else:
        select = is_small_block | (byte == 2) << 1 | upper_lanes << 2
    scale = to_registers(rewriter, rewriter.lowered(op.scale))
    return extend(to_registers(rewriter, rewriter.lowered(op.source)), scale, select=select)
