"""The matrix instructions of CDNA chips."""

from collections.abc import Sequence

from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import result_def, traits_def, var_operand_def
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.llvm.constraints import ANY_TYPE
from xgpu.dialects.utils import IntrinsicCall
from xgpu.ir import Convergent

from .availability import FROM_GFX90A, FROM_GFX908, FROM_GFX942, GFX950
from .base import AMDGCNOp

_CDNA1_AND_2 = "gfx908 gfx90a"


class MatrixCoreOp(AMDGCNOp):
    """The wavefront computes A * B + C. The name gives C's type, MxNxK, and A's and B's."""

    args = var_operand_def(ANY_TYPE)
    res = result_def(ANY_TYPE)
    traits = traits_def(Convergent())
    assembly_format = "$args attr-dict `:` functional-type($args, $res)"

    def __init__(self, args: Sequence[SSAValue], type: Attribute) -> None:
        super().__init__(operands=[args], result_types=[type])


class MfmaOp(MatrixCoreOp, on=FROM_GFX908):
    """A dense product, which takes A, B, C and the constants `cbsz`, `abid` and `blgp`."""


class MfmaF324x4x1f32Op(MfmaOp, op="rocdl.mfma.f32.4x4x1f32"): ...


class MfmaF324x4x4f16Op(MfmaOp, op="rocdl.mfma.f32.4x4x4f16"): ...


class MfmaF3216x16x1f32Op(MfmaOp, op="rocdl.mfma.f32.16x16x1f32"): ...


class MfmaF3216x16x4f16Op(MfmaOp, op="rocdl.mfma.f32.16x16x4f16"): ...


class MfmaF3216x16x4f32Op(MfmaOp, op="rocdl.mfma.f32.16x16x4f32"): ...


class MfmaF3216x16x16f16Op(MfmaOp, op="rocdl.mfma.f32.16x16x16f16"): ...


class MfmaF3232x32x1f32Op(MfmaOp, op="rocdl.mfma.f32.32x32x1f32"): ...


class MfmaF3232x32x2f32Op(MfmaOp, op="rocdl.mfma.f32.32x32x2f32"): ...


class MfmaF3232x32x4f16Op(MfmaOp, op="rocdl.mfma.f32.32x32x4f16"): ...


class MfmaF3232x32x8f16Op(MfmaOp, op="rocdl.mfma.f32.32x32x8f16"): ...


class MfmaI324x4x4i8Op(MfmaOp, op="rocdl.mfma.i32.4x4x4i8"): ...


class MfmaI3216x16x4i8Op(MfmaOp, op="rocdl.mfma.i32.16x16x4i8"): ...


class MfmaI3232x32x4i8Op(MfmaOp, op="rocdl.mfma.i32.32x32x4i8"): ...


class MfmaF3216x16x8Xf32Op(MfmaOp, op="rocdl.mfma.f32.16x16x8.xf32", on="gfx942"): ...


class MfmaF3232x32x4Xf32Op(MfmaOp, op="rocdl.mfma.f32.32x32x4.xf32", on="gfx942"): ...


class MfmaF324x4x4bf161kOp(MfmaOp, op="rocdl.mfma.f32.4x4x4bf16.1k", on=FROM_GFX90A): ...


class MfmaF3216x16x4bf161kOp(MfmaOp, op="rocdl.mfma.f32.16x16x4bf16.1k", on=FROM_GFX90A): ...


class MfmaF3216x16x16bf161kOp(MfmaOp, op="rocdl.mfma.f32.16x16x16bf16.1k", on=FROM_GFX90A): ...


class MfmaF3232x32x4bf161kOp(MfmaOp, op="rocdl.mfma.f32.32x32x4bf16.1k", on=FROM_GFX90A): ...


class MfmaF3232x32x8bf161kOp(MfmaOp, op="rocdl.mfma.f32.32x32x8bf16.1k", on=FROM_GFX90A): ...


class MfmaF644x4x4f64Op(MfmaOp, op="rocdl.mfma.f64.4x4x4f64", on=FROM_GFX90A): ...


class MfmaF6416x16x4f64Op(MfmaOp, op="rocdl.mfma.f64.16x16x4f64", on=FROM_GFX90A): ...


class MfmaF3216x16x32Bf8Bf8Op(MfmaOp, op="rocdl.mfma.f32.16x16x32.bf8.bf8", on=FROM_GFX942): ...


class MfmaF3216x16x32Bf8Fp8Op(MfmaOp, op="rocdl.mfma.f32.16x16x32.bf8.fp8", on=FROM_GFX942): ...


class MfmaF3216x16x32Fp8Bf8Op(MfmaOp, op="rocdl.mfma.f32.16x16x32.fp8.bf8", on=FROM_GFX942): ...


class MfmaF3216x16x32Fp8Fp8Op(MfmaOp, op="rocdl.mfma.f32.16x16x32.fp8.fp8", on=FROM_GFX942): ...


class MfmaF3232x32x16Bf8Bf8Op(MfmaOp, op="rocdl.mfma.f32.32x32x16.bf8.bf8", on=FROM_GFX942): ...


class MfmaF3232x32x16Bf8Fp8Op(MfmaOp, op="rocdl.mfma.f32.32x32x16.bf8.fp8", on=FROM_GFX942): ...


class MfmaF3232x32x16Fp8Bf8Op(MfmaOp, op="rocdl.mfma.f32.32x32x16.fp8.bf8", on=FROM_GFX942): ...


class MfmaF3232x32x16Fp8Fp8Op(MfmaOp, op="rocdl.mfma.f32.32x32x16.fp8.fp8", on=FROM_GFX942): ...


class MfmaI3216x16x32I8Op(MfmaOp, op="rocdl.mfma.i32.16x16x32.i8", on=FROM_GFX942): ...


class MfmaI3232x32x16I8Op(MfmaOp, op="rocdl.mfma.i32.32x32x16.i8", on=FROM_GFX942): ...


class MfmaF3216x16x32Bf16Op(MfmaOp, op="rocdl.mfma.f32.16x16x32.bf16", on=GFX950): ...


class MfmaF3216x16x32F16Op(MfmaOp, op="rocdl.mfma.f32.16x16x32.f16", on=GFX950): ...


class MfmaF3232x32x16Bf16Op(MfmaOp, op="rocdl.mfma.f32.32x32x16.bf16", on=GFX950): ...


class MfmaF3232x32x16F16Op(MfmaOp, op="rocdl.mfma.f32.32x32x16.f16", on=GFX950): ...


class MfmaI3216x16x64I8Op(MfmaOp, op="rocdl.mfma.i32.16x16x64.i8", on=GFX950): ...


class MfmaI3232x32x32I8Op(MfmaOp, op="rocdl.mfma.i32.32x32x32.i8", on=GFX950): ...


class MfmaF324x4x2bf16Op(MfmaOp, op="rocdl.mfma.f32.4x4x2bf16", on=_CDNA1_AND_2): ...


class MfmaF3216x16x2bf16Op(MfmaOp, op="rocdl.mfma.f32.16x16x2bf16", on=_CDNA1_AND_2): ...


class MfmaF3216x16x8bf16Op(MfmaOp, op="rocdl.mfma.f32.16x16x8bf16", on=_CDNA1_AND_2): ...


class MfmaF3232x32x2bf16Op(MfmaOp, op="rocdl.mfma.f32.32x32x2bf16", on=_CDNA1_AND_2): ...


class MfmaF3232x32x4bf16Op(MfmaOp, op="rocdl.mfma.f32.32x32x4bf16", on=_CDNA1_AND_2): ...


class MfmaI3216x16x16i8Op(MfmaOp, op="rocdl.mfma.i32.16x16x16i8", on=_CDNA1_AND_2): ...


class MfmaI3232x32x8i8Op(MfmaOp, op="rocdl.mfma.i32.32x32x8i8", on=_CDNA1_AND_2): ...


class ScaledMfmaOp(MatrixCoreOp, on=GFX950):
    """
    A scaled product. It takes A, B, C, the formats of A and B, then for each a byte index and its
    scales.
    """

    def verify_(self) -> None:
        if len(self.args) < 2:
            raise VerifyException("needs the matrices A and B as its first operands")

    def intrinsic_call(self) -> IntrinsicCall:
        return super().intrinsic_call()._replace(overloads=self.args.types[:2])


class MfmaScaleF3216x16x128F8f6f4Op(ScaledMfmaOp, op="rocdl.mfma.scale.f32.16x16x128.f8f6f4"): ...


class MfmaScaleF3232x32x64F8f6f4Op(ScaledMfmaOp, op="rocdl.mfma.scale.f32.32x32x64.f8f6f4"): ...


class SmfmacOp(MatrixCoreOp, on=FROM_GFX942):
    """
    A sparse product. It takes a 2:4 sparse A, B, C, the positions of A's elements, `cbsz` and
    `abid`.
    """


class SmfmacF3216x16x32Bf16Op(SmfmacOp, op="rocdl.smfmac.f32.16x16x32.bf16"): ...


class SmfmacF3216x16x32F16Op(SmfmacOp, op="rocdl.smfmac.f32.16x16x32.f16"): ...


class SmfmacF3216x16x64Bf8Bf8Op(SmfmacOp, op="rocdl.smfmac.f32.16x16x64.bf8.bf8"): ...


class SmfmacF3216x16x64Bf8Fp8Op(SmfmacOp, op="rocdl.smfmac.f32.16x16x64.bf8.fp8"): ...


class SmfmacF3216x16x64Fp8Bf8Op(SmfmacOp, op="rocdl.smfmac.f32.16x16x64.fp8.bf8"): ...


class SmfmacF3216x16x64Fp8Fp8Op(SmfmacOp, op="rocdl.smfmac.f32.16x16x64.fp8.fp8"): ...


class SmfmacF3232x32x16Bf16Op(SmfmacOp, op="rocdl.smfmac.f32.32x32x16.bf16"): ...


class SmfmacF3232x32x16F16Op(SmfmacOp, op="rocdl.smfmac.f32.32x32x16.f16"): ...


class SmfmacF3232x32x32Bf8Bf8Op(SmfmacOp, op="rocdl.smfmac.f32.32x32x32.bf8.bf8"): ...


class SmfmacF3232x32x32Bf8Fp8Op(SmfmacOp, op="rocdl.smfmac.f32.32x32x32.bf8.fp8"): ...


class SmfmacF3232x32x32Fp8Bf8Op(SmfmacOp, op="rocdl.smfmac.f32.32x32x32.fp8.bf8"): ...


class SmfmacF3232x32x32Fp8Fp8Op(SmfmacOp, op="rocdl.smfmac.f32.32x32x32.fp8.fp8"): ...


class SmfmacI3216x16x64I8Op(SmfmacOp, op="rocdl.smfmac.i32.16x16x64.i8"): ...


class SmfmacI3232x32x32I8Op(SmfmacOp, op="rocdl.smfmac.i32.32x32x32.i8"): ...


class SmfmacF3216x16x64Bf16Op(SmfmacOp, op="rocdl.smfmac.f32.16x16x64.bf16", on=GFX950): ...


class SmfmacF3216x16x64F16Op(SmfmacOp, op="rocdl.smfmac.f32.16x16x64.f16", on=GFX950): ...


class SmfmacF3216x16x128Bf8Bf8Op(SmfmacOp, op="rocdl.smfmac.f32.16x16x128.bf8.bf8", on=GFX950): ...


class SmfmacF3216x16x128Bf8Fp8Op(SmfmacOp, op="rocdl.smfmac.f32.16x16x128.bf8.fp8", on=GFX950): ...


class SmfmacF3216x16x128Fp8Bf8Op(SmfmacOp, op="rocdl.smfmac.f32.16x16x128.fp8.bf8", on=GFX950): ...


class SmfmacF3216x16x128Fp8Fp8Op(SmfmacOp, op="rocdl.smfmac.f32.16x16x128.fp8.fp8", on=GFX950): ...


class SmfmacF3232x32x32Bf16Op(SmfmacOp, op="rocdl.smfmac.f32.32x32x32.bf16", on=GFX950): ...


class SmfmacF3232x32x32F16Op(SmfmacOp, op="rocdl.smfmac.f32.32x32x32.f16", on=GFX950): ...


class SmfmacF3232x32x64Bf8Bf8Op(SmfmacOp, op="rocdl.smfmac.f32.32x32x64.bf8.bf8", on=GFX950): ...


class SmfmacF3232x32x64Bf8Fp8Op(SmfmacOp, op="rocdl.smfmac.f32.32x32x64.bf8.fp8", on=GFX950): ...


class SmfmacF3232x32x64Fp8Bf8Op(SmfmacOp, op="rocdl.smfmac.f32.32x32x64.fp8.bf8", on=GFX950): ...


class SmfmacF3232x32x64Fp8Fp8Op(SmfmacOp, op="rocdl.smfmac.f32.32x32x64.fp8.fp8", on=GFX950): ...


class SmfmacI3216x16x128I8Op(SmfmacOp, op="rocdl.smfmac.i32.16x16x128.i8", on=GFX950): ...


class SmfmacI3232x32x64I8Op(SmfmacOp, op="rocdl.smfmac.i32.32x32x64.i8", on=GFX950): ...
