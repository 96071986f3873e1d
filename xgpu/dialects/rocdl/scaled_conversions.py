"""
Conversions to and from floats of 8, 6 and 4 bits that also apply the exponent of `scale`.
A name ends in the result's element and the source's; `pk8` makes them vectors of 8, `pk` of 2,
and `sr` rounds stochastically, by the random bits in `seed`.
"""

import re

from xdsl.dialects.builtin import IntegerAttr, VectorType, bf16, f16, f32, i1, i32
from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import operand_def, result_def, traits_def
from xdsl.traits import Pure

from xgpu.ir import Convergent

from .availability import GFX950, GFX1250
from .base import AMDGCNOp, Types, immediate

_WIDE = {"f16": f16, "bf16": bf16, "f32": f32}
_V16F32 = VectorType(f32, [16])


def packed_type(element: str, count: int) -> Attribute:
    """The type that holds some floats. Small ones are packed into as many i32 as they need."""
    if element in _WIDE:
        return _WIDE[element] if count == 1 else VectorType(_WIDE[element], [count])
    registers = count * int(element[-1]) // 32
    return i32 if registers <= 1 else VectorType(i32, [registers])


class ScaledConversionOp(AMDGCNOp, on=GFX950):
    res = result_def()

    def __init__(self, *operands: SSAValue, select: int | tuple[int, int] = 0) -> None:
        """`select` is the index of the part that is read, or written, or both."""
        selects = (select,) if isinstance(select, int) else select
        properties = {
            name: IntegerAttr(value, i1 if name.endswith("LoHiSel") else i32)
            for name, value in zip(self.IMMEDIATES, selects, strict=False)
        }
        types = [self.named_result_type()]
        super().__init__(operands=operands, result_types=types, properties=properties)

    @classmethod
    def types_named_by(cls, words: list[str]) -> Types:
        *_, packing, result, source = words
        match = re.fullmatch(r"pk(\d*)", packing)
        count = int(match[1] or 2) if match else 1
        return {"src": packed_type(source, count), "res": packed_type(result, count)}


class OwnScaleOp(ScaledConversionOp):
    """A conversion in which each lane scales its values by its own `scale`."""

    traits = traits_def(Pure())


class BlockExtendOp(ScaledConversionOp, on=GFX1250):
    """Extends a vector; `scaleSel` picks its scale among the bytes of the lanes' `scale`."""

    src = operand_def()
    scale = operand_def(i32)
    scaleSel = immediate(i32)
    traits = traits_def(Convergent())
    assembly_format = "attr-dict $src `,` $scale `[` $scaleSel `]` `:` type($res)"
    IMMEDIATES = ("scaleSel",)


class CvtScalePk8Bf16Bf8Op(BlockExtendOp, op="rocdl.cvt.scale.pk8.bf16.bf8"): ...


class CvtScalePk8Bf16Fp4Op(BlockExtendOp, op="rocdl.cvt.scale.pk8.bf16.fp4"): ...


class CvtScalePk8Bf16Fp8Op(BlockExtendOp, op="rocdl.cvt.scale.pk8.bf16.fp8"): ...


class CvtScalePk8F16Bf8Op(BlockExtendOp, op="rocdl.cvt.scale.pk8.f16.bf8"): ...


class CvtScalePk8F16Fp4Op(BlockExtendOp, op="rocdl.cvt.scale.pk8.f16.fp4"): ...


class CvtScalePk8F16Fp8Op(BlockExtendOp, op="rocdl.cvt.scale.pk8.f16.fp8"): ...


class CvtScalePk8F32Bf8Op(BlockExtendOp, op="rocdl.cvt.scale.pk8.f32.bf8"): ...


class CvtScalePk8F32Fp4Op(BlockExtendOp, op="rocdl.cvt.scale.pk8.f32.fp4"): ...


class CvtScalePk8F32Fp8Op(BlockExtendOp, op="rocdl.cvt.scale.pk8.f32.fp8"): ...


class CvtScalePk16Bf16Bf6Op(BlockExtendOp, op="rocdl.cvt.scale.pk16.bf16.bf6"): ...


class CvtScalePk16Bf16Fp6Op(BlockExtendOp, op="rocdl.cvt.scale.pk16.bf16.fp6"): ...


class CvtScalePk16F16Bf6Op(BlockExtendOp, op="rocdl.cvt.scale.pk16.f16.bf6"): ...


class CvtScalePk16F16Fp6Op(BlockExtendOp, op="rocdl.cvt.scale.pk16.f16.fp6"): ...


class CvtScalePk16F32Bf6Op(BlockExtendOp, op="rocdl.cvt.scale.pk16.f32.bf6"): ...


class CvtScalePk16F32Fp6Op(BlockExtendOp, op="rocdl.cvt.scale.pk16.f32.fp6"): ...


class ScaleVectorOp(OwnScaleOp, on=GFX1250):
    """Converts a whole vector."""

    src = operand_def()
    scale = operand_def(f32)
    assembly_format = "attr-dict $src `,` $scale `:` type($res)"


class CvtScaleF32Pk8Bf8Bf16Op(ScaleVectorOp, op="rocdl.cvt.scalef32.pk8.bf8.bf16"): ...


class CvtScaleF32Pk8Bf8F16Op(ScaleVectorOp, op="rocdl.cvt.scalef32.pk8.bf8.f16"): ...


class CvtScaleF32Pk8Bf8F32Op(ScaleVectorOp, op="rocdl.cvt.scalef32.pk8.bf8.f32"): ...


class CvtScaleF32Pk8Fp4Bf16Op(ScaleVectorOp, op="rocdl.cvt.scalef32.pk8.fp4.bf16"): ...


class CvtScaleF32Pk8Fp4F16Op(ScaleVectorOp, op="rocdl.cvt.scalef32.pk8.fp4.f16"): ...


class CvtScaleF32Pk8Fp4F32Op(ScaleVectorOp, op="rocdl.cvt.scalef32.pk8.fp4.f32"): ...


class CvtScaleF32Pk8Fp8Bf16Op(ScaleVectorOp, op="rocdl.cvt.scalef32.pk8.fp8.bf16"): ...


class CvtScaleF32Pk8Fp8F16Op(ScaleVectorOp, op="rocdl.cvt.scalef32.pk8.fp8.f16"): ...


class CvtScaleF32Pk8Fp8F32Op(ScaleVectorOp, op="rocdl.cvt.scalef32.pk8.fp8.f32"): ...


class CvtScaleF32Pk16Bf6Bf16Op(ScaleVectorOp, op="rocdl.cvt.scalef32.pk16.bf6.bf16"): ...


class CvtScaleF32Pk16Bf6F16Op(ScaleVectorOp, op="rocdl.cvt.scalef32.pk16.bf6.f16"): ...


class CvtScaleF32Pk16Bf6F32Op(ScaleVectorOp, op="rocdl.cvt.scalef32.pk16.bf6.f32"): ...


class CvtScaleF32Pk16Fp6Bf16Op(ScaleVectorOp, op="rocdl.cvt.scalef32.pk16.fp6.bf16"): ...


class CvtScaleF32Pk16Fp6F16Op(ScaleVectorOp, op="rocdl.cvt.scalef32.pk16.fp6.f16"): ...


class CvtScaleF32Pk16Fp6F32Op(ScaleVectorOp, op="rocdl.cvt.scalef32.pk16.fp6.f32"): ...


class CvtScaleF32Pk32Bf6Bf16Op(ScaleVectorOp, op="rocdl.cvt.scalef32.pk32.bf6.bf16", on=GFX950): ...


class CvtScaleF32Pk32Bf6F16Op(ScaleVectorOp, op="rocdl.cvt.scalef32.pk32.bf6.f16", on=GFX950): ...


class CvtScaleF32Pk32Bf16Bf6Op(ScaleVectorOp, op="rocdl.cvt.scalef32.pk32.bf16.bf6", on=GFX950): ...


class CvtScaleF32Pk32Bf16Fp6Op(ScaleVectorOp, op="rocdl.cvt.scalef32.pk32.bf16.fp6", on=GFX950): ...


class CvtScaleF32Pk32F16Bf6Op(ScaleVectorOp, op="rocdl.cvt.scalef32.pk32.f16.bf6", on=GFX950): ...


class CvtScaleF32Pk32F16Fp6Op(ScaleVectorOp, op="rocdl.cvt.scalef32.pk32.f16.fp6", on=GFX950): ...


class CvtScaleF32Pk32F32Bf6Op(ScaleVectorOp, op="rocdl.cvt.scalef32.pk32.f32.bf6", on=GFX950): ...


class CvtScaleF32Pk32F32Fp6Op(ScaleVectorOp, op="rocdl.cvt.scalef32.pk32.f32.fp6", on=GFX950): ...


class CvtScaleF32Pk32Fp6Bf16Op(ScaleVectorOp, op="rocdl.cvt.scalef32.pk32.fp6.bf16", on=GFX950): ...


class CvtScaleF32Pk32Fp6F16Op(ScaleVectorOp, op="rocdl.cvt.scalef32.pk32.fp6.f16", on=GFX950): ...


class RoundVectorOp(OwnScaleOp, on=GFX1250):
    """Truncates a whole vector stochastically."""

    src = operand_def()
    seed = operand_def(i32)
    scale = operand_def(f32)
    assembly_format = "attr-dict $src `,` $seed `,` $scale `:` type($res)"


class CvtScaleF32SrPk8Bf8Bf16Op(RoundVectorOp, op="rocdl.cvt.scalef32.sr.pk8.bf8.bf16"): ...


class CvtScaleF32SrPk8Bf8F16Op(RoundVectorOp, op="rocdl.cvt.scalef32.sr.pk8.bf8.f16"): ...


class CvtScaleF32SrPk8Bf8F32Op(RoundVectorOp, op="rocdl.cvt.scalef32.sr.pk8.bf8.f32"): ...


class CvtScaleF32SrPk8Fp4Bf16Op(RoundVectorOp, op="rocdl.cvt.scalef32.sr.pk8.fp4.bf16"): ...


class CvtScaleF32SrPk8Fp4F16Op(RoundVectorOp, op="rocdl.cvt.scalef32.sr.pk8.fp4.f16"): ...


class CvtScaleF32SrPk8Fp4F32Op(RoundVectorOp, op="rocdl.cvt.scalef32.sr.pk8.fp4.f32"): ...


class CvtScaleF32SrPk8Fp8Bf16Op(RoundVectorOp, op="rocdl.cvt.scalef32.sr.pk8.fp8.bf16"): ...


class CvtScaleF32SrPk8Fp8F16Op(RoundVectorOp, op="rocdl.cvt.scalef32.sr.pk8.fp8.f16"): ...


class CvtScaleF32SrPk8Fp8F32Op(RoundVectorOp, op="rocdl.cvt.scalef32.sr.pk8.fp8.f32"): ...


class CvtScaleF32SrPk16Bf6Bf16Op(RoundVectorOp, op="rocdl.cvt.scalef32.sr.pk16.bf6.bf16"): ...


class CvtScaleF32SrPk16Bf6F16Op(RoundVectorOp, op="rocdl.cvt.scalef32.sr.pk16.bf6.f16"): ...


class CvtScaleF32SrPk16Bf6F32Op(RoundVectorOp, op="rocdl.cvt.scalef32.sr.pk16.bf6.f32"): ...


class CvtScaleF32SrPk16Fp6Bf16Op(RoundVectorOp, op="rocdl.cvt.scalef32.sr.pk16.fp6.bf16"): ...


class CvtScaleF32SrPk16Fp6F16Op(RoundVectorOp, op="rocdl.cvt.scalef32.sr.pk16.fp6.f16"): ...


class CvtScaleF32SrPk16Fp6F32Op(RoundVectorOp, op="rocdl.cvt.scalef32.sr.pk16.fp6.f32"): ...


class CvtScaleF32SrPk32Bf6Bf16Op(
    RoundVectorOp, op="rocdl.cvt.scalef32.sr.pk32.bf6.bf16", on=GFX950
): ...


class CvtScaleF32SrPk32Bf6F16Op(
    RoundVectorOp, op="rocdl.cvt.scalef32.sr.pk32.bf6.f16", on=GFX950
): ...


class CvtScaleF32SrPk32Bf6F32Op(
    RoundVectorOp, op="rocdl.cvt.scalef32.sr.pk32.bf6.f32", on=GFX950
): ...


class CvtScaleF32SrPk32Fp6Bf16Op(
    RoundVectorOp, op="rocdl.cvt.scalef32.sr.pk32.fp6.bf16", on=GFX950
): ...


class CvtScaleF32SrPk32Fp6F16Op(
    RoundVectorOp, op="rocdl.cvt.scalef32.sr.pk32.fp6.f16", on=GFX950
): ...


class CvtScaleF32SrPk32Fp6F32Op(
    RoundVectorOp, op="rocdl.cvt.scalef32.sr.pk32.fp6.f32", on=GFX950
): ...


class InterleaveOp(OwnScaleOp):
    """Truncates two vectors, taking elements from each in turn."""

    src0 = operand_def(_V16F32)
    src1 = operand_def(_V16F32)
    scale = operand_def(f32)
    assembly_format = "attr-dict $src0 `,` $src1 `,` $scale `:` type($res)"

    @classmethod
    def types_named_by(cls, words: list[str]) -> Types:
        return {"res": packed_type(words[-2], 32)}


class CvtScaleF322xpk16Bf6F32Op(InterleaveOp, op="rocdl.cvt.scalef32.2xpk16.bf6.f32"): ...


class CvtScaleF322xpk16Fp6F32Op(InterleaveOp, op="rocdl.cvt.scalef32.2xpk16.fp6.f32"): ...
