"""Scaled conversions that read or write only one part of a register."""

from xdsl.dialects.builtin import VectorType, f16, f32, i1, i16, i32
from xdsl.irdl import operand_def

from .base import Types, immediate
from .scaled_conversions import OwnScaleOp, packed_type

_V2F16, _V2I16 = VectorType(f16, [2]), VectorType(i16, [2])


class ScaleByteOp(OwnScaleOp):
    """Extends what is in one byte of `src`."""

    src = operand_def()
    scale = operand_def(f32)
    srcSelIndex = immediate(i32)
    assembly_format = "attr-dict $src `[` $srcSelIndex `]` `,` $scale `:` type($res)"
    IMMEDIATES = ("srcSelIndex",)


class CvtScaleF32F32Bf8Op(ScaleByteOp, op="rocdl.cvt.scalef32.f32.bf8"): ...


class CvtScaleF32F32Fp8Op(ScaleByteOp, op="rocdl.cvt.scalef32.f32.fp8"): ...


class CvtScaleF32PkBf16Fp4Op(ScaleByteOp, op="rocdl.cvt.scalef32.pk.bf16.fp4"): ...


class CvtScaleF32PkF16Fp4Op(ScaleByteOp, op="rocdl.cvt.scalef32.pk.f16.fp4"): ...


class CvtScaleF32PkF32Fp4Op(ScaleByteOp, op="rocdl.cvt.scalef32.pk.f32.fp4"): ...


class ScaleWordOp(OwnScaleOp):
    """Extends the two bytes in one half of `src`."""

    src = operand_def()
    scale = operand_def(f32)
    srcLoHiSel = immediate(i1)
    assembly_format = "attr-dict $src `[` $srcLoHiSel `]` `,` $scale `:` type($res)"
    IMMEDIATES = ("srcLoHiSel",)


class CvtScaleF32PkBf16Bf8Op(ScaleWordOp, op="rocdl.cvt.scalef32.pk.bf16.bf8"): ...


class CvtScaleF32PkBf16Fp8Op(ScaleWordOp, op="rocdl.cvt.scalef32.pk.bf16.fp8"): ...


class CvtScaleF32PkF16Bf8Op(ScaleWordOp, op="rocdl.cvt.scalef32.pk.f16.bf8"): ...


class CvtScaleF32PkF16Fp8Op(ScaleWordOp, op="rocdl.cvt.scalef32.pk.f16.fp8"): ...


class CvtScaleF32PkF32Bf8Op(ScaleWordOp, op="rocdl.cvt.scalef32.pk.f32.bf8"): ...


class CvtScaleF32PkF32Fp8Op(ScaleWordOp, op="rocdl.cvt.scalef32.pk.f32.fp8"): ...


class ScaleToHalfOp(OwnScaleOp):
    """Extends one byte of `src` into one element of `oldVdst`."""

    oldVdst = operand_def(_V2F16)
    src = operand_def(i32)
    scale = operand_def(f32)
    srcSelIndex = immediate(i32)
    dstLoHiSel = immediate(i1)
    assembly_format = (
        "attr-dict $src `[` $srcSelIndex `]` `,` $scale `->` $oldVdst `[` $dstLoHiSel `]`"
        " `:` type($res)"
    )
    IMMEDIATES = ("srcSelIndex", "dstLoHiSel")

    @classmethod
    def types_named_by(cls, words: list[str]) -> Types:
        return {"res": _V2F16}


class CvtScaleF32F16Bf8Op(ScaleToHalfOp, op="rocdl.cvt.scalef32.f16.bf8"): ...


class CvtScaleF32F16Fp8Op(ScaleToHalfOp, op="rocdl.cvt.scalef32.f16.fp8"): ...


class ToWordOp(OwnScaleOp):
    """Truncates two floats into one half of `oldVdst`."""

    dstLoHiSel = immediate(i1)
    IMMEDIATES = ("dstLoHiSel",)

    @classmethod
    def types_named_by(cls, words: list[str]) -> Types:
        return {"src0": f32 if words[-1] == "f32" else packed_type(words[-1], 2), "res": _V2I16}


class PairToWordOp(ToWordOp):
    oldVdst = operand_def(_V2I16)
    src0 = operand_def()
    scale = operand_def(f32)
    assembly_format = "attr-dict $src0 `,` $scale `->` $oldVdst `[` $dstLoHiSel `]` `:` type($res)"


class CvtScaleF32PkBf8Bf16Op(PairToWordOp, op="rocdl.cvt.scalef32.pk.bf8.bf16"): ...


class CvtScaleF32PkBf8F16Op(PairToWordOp, op="rocdl.cvt.scalef32.pk.bf8.f16"): ...


class CvtScaleF32PkFp8Bf16Op(PairToWordOp, op="rocdl.cvt.scalef32.pk.fp8.bf16"): ...


class CvtScaleF32PkFp8F16Op(PairToWordOp, op="rocdl.cvt.scalef32.pk.fp8.f16"): ...


class FloatsToWordOp(ToWordOp):
    oldVdst = operand_def(_V2I16)
    src0 = operand_def(f32)
    src1 = operand_def(f32)
    scale = operand_def(f32)
    assembly_format = (
        "attr-dict $src0 `,` $src1 `,` $scale `->` $oldVdst `[` $dstLoHiSel `]` `:` type($res)"
    )


class CvtScaleF32PkBf8F32Op(FloatsToWordOp, op="rocdl.cvt.scalef32.pk.bf8.f32"): ...


class CvtScaleF32PkFp8F32Op(FloatsToWordOp, op="rocdl.cvt.scalef32.pk.fp8.f32"): ...


class ToByteOp(OwnScaleOp):
    """Truncates one 8-bit float, or two 4-bit ones, into one byte of `oldVdst`."""

    dstSelIndex = immediate(i32)
    IMMEDIATES = ("dstSelIndex",)


class PairToByteOp(ToByteOp):
    oldVdst = operand_def(i32)
    src = operand_def()
    scale = operand_def(f32)
    assembly_format = "attr-dict $src `,` $scale `->` $oldVdst `[` $dstSelIndex `]` `:` type($res)"


class CvtScaleF32PkFp4Bf16Op(PairToByteOp, op="rocdl.cvt.scalef32.pk.fp4.bf16"): ...


class CvtScaleF32PkFp4F16Op(PairToByteOp, op="rocdl.cvt.scalef32.pk.fp4.f16"): ...


class CvtScaleF32PkFp4F32Op(ToByteOp, op="rocdl.cvt.scalef32.pk.fp4.f32"):
    oldVdst = operand_def(i32)
    src0 = operand_def(f32)
    src1 = operand_def(f32)
    scale = operand_def(f32)
    assembly_format = (
        "attr-dict $src0 `,` $src1 `,` $scale `->` $oldVdst `[` $dstSelIndex `]` `:` type($res)"
    )


class RoundPairOp(ToByteOp):
    oldVdst = operand_def(i32)
    src = operand_def()
    seed = operand_def(i32)
    scale = operand_def(f32)
    assembly_format = (
        "attr-dict $src `,` $seed `,` $scale `->` $oldVdst `[` $dstSelIndex `]` `:` type($res)"
    )


class CvtScaleF32SrPkFp4Bf16Op(RoundPairOp, op="rocdl.cvt.scalef32.sr.pk.fp4.bf16"): ...


class CvtScaleF32SrPkFp4F16Op(RoundPairOp, op="rocdl.cvt.scalef32.sr.pk.fp4.f16"): ...


class CvtScaleF32SrPkFp4F32Op(RoundPairOp, op="rocdl.cvt.scalef32.sr.pk.fp4.f32"): ...


class RoundToByteOp(ToByteOp):
    oldVdst = operand_def(i32)
    src0 = operand_def()
    seed = operand_def(i32)
    scale = operand_def(f32)
    assembly_format = (
        "attr-dict $src0 `,` $seed `,` $scale `->` $oldVdst `[` $dstSelIndex `]` `:` type($res)"
    )

    @classmethod
    def types_named_by(cls, words: list[str]) -> Types:
        return {"src0": packed_type(words[-1], 1), "res": i32}


class CvtScaleF32SrBf8Bf16Op(RoundToByteOp, op="rocdl.cvt.scalef32.sr.bf8.bf16"): ...


class CvtScaleF32SrBf8F16Op(RoundToByteOp, op="rocdl.cvt.scalef32.sr.bf8.f16"): ...


class CvtScaleF32SrBf8F32Op(RoundToByteOp, op="rocdl.cvt.scalef32.sr.bf8.f32"): ...


class CvtScaleF32SrFp8Bf16Op(RoundToByteOp, op="rocdl.cvt.scalef32.sr.fp8.bf16"): ...


class CvtScaleF32SrFp8F16Op(RoundToByteOp, op="rocdl.cvt.scalef32.sr.fp8.f16"): ...


class CvtScaleF32SrFp8F32Op(RoundToByteOp, op="rocdl.cvt.scalef32.sr.fp8.f32"): ...
