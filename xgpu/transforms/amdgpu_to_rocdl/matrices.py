"""Matrix multiplications. An op's shape and element types spell the name of its intrinsic."""

from xdsl.dialects.builtin import (
    IntegerType,
    Signedness,
    UnitAttr,
    f8E4M3FN,
    f32,
    i32,
    i64,
)
from xdsl.ir import SSAValue
from xdsl.utils.hints import isa

from xgpu.dialects import amdgpu, rocdl
from xgpu.dialects.llvm import bit_width, element_count
from xgpu.dialects.utils import scalar_of
from xgpu.support.errors import Error
from xgpu.targets import Chipset
from xgpu.transforms.conversion import ConversionRewriter, Replacement, bitcast, integer_constant
from xgpu.transforms.conversion.packing import to_registers, without_bf16

from .rules import GFX90A, GFX942, GFX950, GFX1250, RULES, intrinsic, no_instruction, word_for

_FORMATS = ("fp8", "bf8", "fp6", "bf6", "fp4")
"""The small floats, in the order of their codes in the `f8f6f4` instructions."""


def _tile(op: amdgpu.MatrixOp, chipset: Chipset) -> str:
    """The middle of an intrinsic's name: `f32.16x16x32`."""
    return f"{word_for(op.operands[2], chipset)}.{'x'.join(map(str, op.shape))}"


def _sources(op: amdgpu.MatrixOp, chipset: Chipset, separator: str) -> str:
    """The end of an intrinsic's name: `f16`, or with both kinds of 8-bit float, `fp8.bf8`."""
    a, b = (word_for(source, chipset) for source in op.operands[:2])
    return a + separator + b if a in _FORMATS else a


def _formats(op: amdgpu.MatrixOp, chipset: Chipset) -> list[int]:
    return [_FORMATS.index(word_for(source, chipset)) for source in op.operands[:2]]


def _packed(rewriter: ConversionRewriter, source: SSAValue, *, has_bf16: bool) -> SSAValue:
    """A matrix as intrinsics take it: elements of up to a byte go in whole registers."""
    value = rewriter.lowered(source)
    if bit_width(scalar_of(value)) <= 8:
        return to_registers(rewriter, value)
    return value if has_bf16 else without_bf16(rewriter, value)


def _scaled_mfma(
    op: amdgpu.MFMAOp | amdgpu.ScaledMFMAOp, rewriter: ConversionRewriter, chipset: Chipset
) -> Replacement:
    mfma = intrinsic(op, rocdl.ScaledMfmaOp, f"mfma.scale.{_tile(op, chipset)}.f8f6f4", chipset)
    m, n, _ = op.shape
    if element_count(op.destC.type) != m * n // 64:
        raise no_instruction(op)
    a, b = (_packed(rewriter, source, has_bf16=False) for source in op.operands[:2])
    arguments = [a, b, rewriter.lowered(op.destC)]
    arguments += [integer_constant(rewriter, code) for code in _formats(op, chipset)]
    if isinstance(op, amdgpu.MFMAOp):
        arguments += [integer_constant(rewriter, 0)] * 4
    else:
        for byte, scales in ((op.scalesIdxA, op.scalesA), (op.scalesIdxB, op.scalesB)):
            arguments.append(integer_constant(rewriter, byte.value.data))
            arguments.append(to_registers(rewriter, rewriter.lowered(scales)))
    return mfma(arguments, op.destD.type)


RULES.on(amdgpu.ScaledMFMAOp)(_scaled_mfma)


def _mfma_name(op: amdgpu.MFMAOp, chipset: Chipset) -> str:
    bits = bit_width(op.sourceA.type)
    word = "i8" if op.sourceA.type in (i32, i64) else _sources(op, chipset, ".")
    if word == "f32" and bits == 64 and op.reducePrecision is not None:
        word = "xf32"
    # The first instructions for each type take this many bits, and have no dot before it.
    if bits == {"i8": 32, "bf16": 32, "f16": 64, "f32": 32, "f64": 64}.get(word):
        ending = word
    elif (word, bits) == ("bf16", 64):
        ending = "bf16.1k"
    elif op.blocks.value.data == 1:
        ending = f".{word}"
    else:
        raise no_instruction(op)
    return f"mfma.{_tile(op, chipset)}{ending}"


@RULES.on(amdgpu.MFMAOp)
def lower_mfma(op: amdgpu.MFMAOp, rewriter: ConversionRewriter, chipset: Chipset) -> Replacement:
    if op.negations and chipset < GFX942:
        raise Error(f"cannot lower '{op.name}': negation needs gfx942 or gfx950, not {chipset}")
    controls = (op.cbsz.value.data, op.abid.value.data, op.blgp.data.code | op.negations)
    if element_count(op.sourceA.type) == 32:
        if any(controls):
            raise Error(f"cannot lower '{op.name}': this shape takes no cbsz, abid or blgp")
        return _scaled_mfma(op, rewriter, chipset)

    name = _mfma_name(op, chipset)
    is_retired = name.endswith(("bf16", "8i8", "16i8")) and not name.endswith(".bf16")
    # As in MLIR, an instruction that later chips dropped still lowers; compiling refuses it.
    if chipset in (GFX942, GFX950) and (is_retired or name.endswith("xf32")):
        chipset = GFX90A if is_retired else GFX942
    mfma = intrinsic(op, rocdl.MfmaOp, name, chipset)

    def matrix(source: SSAValue) -> SSAValue:
        if bit_width(source.type) == 64 and bit_width(scalar_of(source)) == 8:
            return bitcast(rewriter, rewriter.lowered(source), i64)
        return _packed(rewriter, source, has_bf16=name.endswith(".bf16"))

    arguments = [matrix(op.sourceA), matrix(op.sourceB), rewriter.lowered(op.destC)]
    return mfma(
        [*arguments, *(integer_constant(rewriter, each) for each in controls)], op.destD.type
    )


@RULES.on(amdgpu.SparseMFMAOp)
def lower_sparse_mfma(
    op: amdgpu.SparseMFMAOp, rewriter: ConversionRewriter, chipset: Chipset
) -> Replacement:
    name = f"smfmac.{_tile(op, chipset)}.{_sources(op, chipset, '.')}"
    smfmac = intrinsic(op, rocdl.SmfmacOp, name, chipset)
    has_bf16 = bit_width(op.sourceA.type) == 128
    a, b = (_packed(rewriter, source, has_bf16=has_bf16) for source in op.operands[:2])
    positions = to_registers(rewriter, rewriter.lowered(op.sparseIdx))
    controls = [integer_constant(rewriter, each.value.data) for each in (op.cbsz, op.abid)]
    return smfmac([a, b, rewriter.lowered(op.destC), positions, *controls], op.destD.type)


def _is_signed(source: SSAValue, unsigned_flag: UnitAttr | None) -> bool:
    element = scalar_of(source)
    assert isa(element, IntegerType)
    if element.signedness.data is Signedness.SIGNLESS:
        return unsigned_flag is None
    return element.signedness.data is Signedness.SIGNED


@RULES.on(amdgpu.WMMAOp)
def lower_wmma(op: amdgpu.WMMAOp, rewriter: ConversionRewriter, chipset: Chipset) -> Replacement:
    sources = _sources(op, chipset, "_").replace("i", "iu")
    wmma = intrinsic(op, rocdl.WmmaOp, f"wmma.{_tile(op, chipset)}.{sources}", chipset)
    modifiers: dict[str, int] = {}
    if op.subwordOffset.value.data:
        if chipset.major != 11:
            raise Error(f"cannot lower '{op.name}': subwordOffset needs gfx11, not {chipset}")
        if scalar_of(op.destC) not in (f32, i32):
            modifiers["opsel"] = 1
    if sources.startswith("iu"):
        modifiers["signA"] = _is_signed(op.sourceA, op.unsignedA)
        modifiers["signB"] = _is_signed(op.sourceB, op.unsignedB)
        modifiers["clamp"] = op.clamp is not None
    has_bf16 = chipset >= GFX1250
    a, b, c = (_packed(rewriter, matrix, has_bf16=has_bf16) for matrix in op.operands)
    product = rewriter.emit(wmma(a, b, c, type=c.type, **modifiers))
    return bitcast(rewriter, product, op.destD.type)


@RULES.on(amdgpu.ScaledWMMAOp)
def lower_scaled_wmma(
    op: amdgpu.ScaledWMMAOp, rewriter: ConversionRewriter, chipset: Chipset
) -> Replacement:
    scale_bits = bit_width(op.scaleA.type)
    if scale_bits != bit_width(op.scaleB.type):
        raise Error(f"cannot lower '{op.name}': A and B need the same number of scales")
    is_mixed = op.shape[0] == 16
    kind = "scale16" if scale_bits == 64 else "scale"
    name = f"wmma.{kind}.{_tile(op, chipset)}.{'f8f6f4' if is_mixed else 'f4'}"
    wmma = intrinsic(op, rocdl.WmmaOp, name, chipset)
    modifiers = {
        "scaleAType": op.a_first_scale_lane.value.data // 16,
        "scaleBType": op.b_first_scale_lane.value.data // 16,
        "fmtScaleA": 2 if scalar_of(op.scaleA) == f8E4M3FN else 0,
        "fmtScaleB": 2 if scalar_of(op.scaleB) == f8E4M3FN else 0,
    }
    if is_mixed:
        modifiers["fmtA"], modifiers["fmtB"] = _formats(op, chipset)
    matrices = [_packed(rewriter, matrix, has_bf16=True) for matrix in op.operands[:3]]
    scales = [
        bitcast(rewriter, each, IntegerType(scale_bits))
        for each in rewriter.lowered_all(op.operands[3:])
    ]
    return wmma(*matrices, *scales, type=op.destD.type, **modifiers)
