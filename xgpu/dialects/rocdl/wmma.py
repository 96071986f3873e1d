"""The matrix instructions of RDNA chips and of gfx1250."""

from xdsl.dialects.builtin import IntegerAttr, bf16, f16, f32, i1, i16, i32, i64
from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import operand_def, result_def, traits_def
from xdsl.utils.hints import isa

from xgpu.dialects.llvm.constraints import INTEGER_LIKE, scalar_or_vector_of
from xgpu.dialects.utils import Satisfies, one_of
from xgpu.ir import Convergent

from .availability import GFX1250
from .base import AMDGCNOp, Types, immediate

_RDNA4 = "gfx120?"
_RDNA3_AND_4 = f"gfx11?? {_RDNA4}"


def _made_of(element: Attribute) -> Satisfies:
    return scalar_or_vector_of(one_of(element))


_FLOATS = {"f16": _made_of(f16), "bf16": _made_of(bf16), "f32": _made_of(f32)}


class WmmaOp(AMDGCNOp):
    """The wavefront computes a * b + c. The name gives c's type, MxNxK, and a's and b's."""

    res = result_def()
    traits = traits_def(Convergent())
    assembly_format = "operands attr-dict `:` functional-type(operands, $res)"
    OVERLOADS = ("res", "a")

    def __init__(self, *operands: SSAValue, type: Attribute, **modifiers: int) -> None:
        """`modifiers` are the properties that differ from 0, by name."""
        definitions = self.get_irdl_definition().properties
        properties: dict[str, Attribute] = {}
        for name, value in modifiers.items():
            zero = definitions[name].default_value
            assert isa(zero, IntegerAttr)
            properties[name] = IntegerAttr(value, zero.type)
        super().__init__(operands=operands, result_types=[type], properties=properties)

    @classmethod
    def types_named_by(cls, words: list[str]) -> Types:
        *_, result, shape, source = words
        # Small floats travel in integers, and so does bf16 before gfx1250.
        floats = _FLOATS | {"bf16": INTEGER_LIKE} if shape == "16x16x16" else _FLOATS
        result, addend = ("bf16", "f32") if result == "bf16f32" else (result, result)
        scale = i64 if "scale16" in words else i32
        matrices = {"a": source, "b": source, "c": addend, "res": result}
        types = {field: floats.get(word, INTEGER_LIKE) for field, word in matrices.items()}
        return {**types, "scaleA": scale, "scaleB": scale}


class UnscaledWmmaOp(WmmaOp):
    a = operand_def()
    b = operand_def()
    c = operand_def()


class PlainWmmaOp(UnscaledWmmaOp, on=_RDNA3_AND_4):
    """A product that accumulates in f32."""


class WmmaF3216x16x16Bf16Op(PlainWmmaOp, op="rocdl.wmma.f32.16x16x16.bf16"): ...


class WmmaF3216x16x16F16Op(PlainWmmaOp, op="rocdl.wmma.f32.16x16x16.f16"): ...


class WmmaF3216x16x16Bf8Bf8Op(PlainWmmaOp, op="rocdl.wmma.f32.16x16x16.bf8_bf8", on=_RDNA4): ...


class WmmaF3216x16x16Bf8Fp8Op(PlainWmmaOp, op="rocdl.wmma.f32.16x16x16.bf8_fp8", on=_RDNA4): ...


class WmmaF3216x16x16Fp8Bf8Op(PlainWmmaOp, op="rocdl.wmma.f32.16x16x16.fp8_bf8", on=_RDNA4): ...


class WmmaF3216x16x16Fp8Fp8Op(PlainWmmaOp, op="rocdl.wmma.f32.16x16x16.fp8_fp8", on=_RDNA4): ...


class HalfWmmaOp(UnscaledWmmaOp, on=_RDNA3_AND_4):
    """
    A product that accumulates in 16 bits: on gfx11, the half of each register that `opsel` picks.
    """

    opsel = immediate(i1, 0)
    IMMEDIATES = ("opsel",)


class WmmaBf1616x16x16Bf16Op(HalfWmmaOp, op="rocdl.wmma.bf16.16x16x16.bf16"): ...


class WmmaF1616x16x16F16Op(HalfWmmaOp, op="rocdl.wmma.f16.16x16x16.f16"): ...


class SignedWmmaOp(UnscaledWmmaOp):
    """A product whose `signA` and `signB` mark integers as signed, and negate floats."""

    signA = immediate(i1, 0)
    signB = immediate(i1, 0)


class IntegerWmmaOp(SignedWmmaOp, on=_RDNA3_AND_4):
    """A product of integers, whose sum `clamp` saturates."""

    clamp = immediate(i1, 0)
    ARGUMENTS = ("signA", "a", "signB", "b", "c", "clamp")


class WmmaI3216x16x16Iu4Op(IntegerWmmaOp, op="rocdl.wmma.i32.16x16x16.iu4"): ...


class WmmaI3216x16x16Iu8Op(IntegerWmmaOp, op="rocdl.wmma.i32.16x16x16.iu8"): ...


class WmmaI3216x16x32Iu4Op(IntegerWmmaOp, op="rocdl.wmma.i32.16x16x32.iu4", on=_RDNA4): ...


class ReusingWmmaOp(WmmaOp, on=GFX1250):
    """A product whose `reuseA` and `reuseB` hint that the next one takes the same matrix."""

    reuseA = immediate(i1, 0)
    reuseB = immediate(i1, 0)


class ReusingIntegerWmmaOp(ReusingWmmaOp, SignedWmmaOp):
    clamp = immediate(i1, 0)
    ARGUMENTS = ("signA", "a", "signB", "b", "c", "reuseA", "reuseB", "clamp")


class WmmaI3216x16x64Iu8Op(ReusingIntegerWmmaOp, op="rocdl.wmma.i32.16x16x64.iu8"): ...


class ModifyingWmmaOp(ReusingWmmaOp):
    """
    A product that can change c first: bit 1 of `modC` takes its magnitude, and bit 0 negates it.
    """

    modC = immediate(i16, 0)


class NegatingWmmaOp(ModifyingWmmaOp, SignedWmmaOp):
    ARGUMENTS = ("signA", "a", "signB", "b", "modC", "c", "reuseA", "reuseB")


class WmmaBf1616x16x32Bf16Op(NegatingWmmaOp, op="rocdl.wmma.bf16.16x16x32.bf16"): ...


class WmmaBf16f3216x16x32Bf16Op(NegatingWmmaOp, op="rocdl.wmma.bf16f32.16x16x32.bf16"):
    OVERLOADS = ("res", "a", "c")


class WmmaF1616x16x32F16Op(NegatingWmmaOp, op="rocdl.wmma.f16.16x16x32.f16"): ...


class WmmaF3216x16x4F32Op(NegatingWmmaOp, op="rocdl.wmma.f32.16x16x4.f32"): ...


class WmmaF3216x16x32Bf16Op(NegatingWmmaOp, op="rocdl.wmma.f32.16x16x32.bf16"): ...


class WmmaF3216x16x32F16Op(NegatingWmmaOp, op="rocdl.wmma.f32.16x16x32.f16"): ...


class Float8WmmaOp(ModifyingWmmaOp, UnscaledWmmaOp):
    ARGUMENTS = ("a", "b", "modC", "c", "reuseA", "reuseB")


class WmmaF1616x16x64Bf8Bf8Op(Float8WmmaOp, op="rocdl.wmma.f16.16x16x64.bf8_bf8"): ...


class WmmaF1616x16x64Bf8Fp8Op(Float8WmmaOp, op="rocdl.wmma.f16.16x16x64.bf8_fp8"): ...


class WmmaF1616x16x64Fp8Bf8Op(Float8WmmaOp, op="rocdl.wmma.f16.16x16x64.fp8_bf8"): ...


class WmmaF1616x16x64Fp8Fp8Op(Float8WmmaOp, op="rocdl.wmma.f16.16x16x64.fp8_fp8"): ...


class WmmaF1616x16x128Bf8Bf8Op(Float8WmmaOp, op="rocdl.wmma.f16.16x16x128.bf8_bf8"): ...


class WmmaF1616x16x128Bf8Fp8Op(Float8WmmaOp, op="rocdl.wmma.f16.16x16x128.bf8_fp8"): ...


class WmmaF1616x16x128Fp8Bf8Op(Float8WmmaOp, op="rocdl.wmma.f16.16x16x128.fp8_bf8"): ...


class WmmaF1616x16x128Fp8Fp8Op(Float8WmmaOp, op="rocdl.wmma.f16.16x16x128.fp8_fp8"): ...


class WmmaF3216x16x64Bf8Bf8Op(Float8WmmaOp, op="rocdl.wmma.f32.16x16x64.bf8_bf8"): ...


class WmmaF3216x16x64Bf8Fp8Op(Float8WmmaOp, op="rocdl.wmma.f32.16x16x64.bf8_fp8"): ...


class WmmaF3216x16x64Fp8Bf8Op(Float8WmmaOp, op="rocdl.wmma.f32.16x16x64.fp8_bf8"): ...


class WmmaF3216x16x64Fp8Fp8Op(Float8WmmaOp, op="rocdl.wmma.f32.16x16x64.fp8_fp8"): ...


class WmmaF3216x16x128Bf8Bf8Op(Float8WmmaOp, op="rocdl.wmma.f32.16x16x128.bf8_bf8"): ...


class WmmaF3216x16x128Bf8Fp8Op(Float8WmmaOp, op="rocdl.wmma.f32.16x16x128.bf8_fp8"): ...


class WmmaF3216x16x128Fp8Bf8Op(Float8WmmaOp, op="rocdl.wmma.f32.16x16x128.fp8_bf8"): ...


class WmmaF3216x16x128Fp8Fp8Op(Float8WmmaOp, op="rocdl.wmma.f32.16x16x128.fp8_fp8"): ...


class ScaledFp4WmmaOp(ModifyingWmmaOp):
    """Scales each block of a and b. `scale?Type` picks the lanes that hold the scales."""

    a = operand_def()
    b = operand_def()
    c = operand_def()
    scaleA = operand_def()
    scaleB = operand_def()
    scaleAType = immediate(i32, 0)
    fmtScaleA = immediate(i32, 0)
    scaleBType = immediate(i32, 0)
    fmtScaleB = immediate(i32, 0)
    ARGUMENTS = (
        *("a", "b", "modC", "c"),
        *("scaleAType", "fmtScaleA", "scaleA", "scaleBType", "fmtScaleB", "scaleB"),
        *("reuseA", "reuseB"),
    )
    OVERLOADS = ("res", "a", "b")


class WmmaScale16F3232x16x128F4Op(ScaledFp4WmmaOp, op="rocdl.wmma.scale16.f32.32x16x128.f4"): ...


class WmmaScaleF3232x16x128F4Op(ScaledFp4WmmaOp, op="rocdl.wmma.scale.f32.32x16x128.f4"): ...


class ScaledWmmaOp(ScaledFp4WmmaOp):
    """A scaled product, whose `fmtA` and `fmtB` say which small float each matrix holds."""

    fmtA = immediate(i32, 0)
    fmtB = immediate(i32, 0)
    ARGUMENTS = ("fmtA", "a", "fmtB", *ScaledFp4WmmaOp.ARGUMENTS[1:])


class WmmaScale16F3216x16x128F8f6f4Op(
    ScaledWmmaOp, op="rocdl.wmma.scale16.f32.16x16x128.f8f6f4"
): ...


class WmmaScaleF3216x16x128F8f6f4Op(ScaledWmmaOp, op="rocdl.wmma.scale.f32.16x16x128.f8f6f4"): ...
