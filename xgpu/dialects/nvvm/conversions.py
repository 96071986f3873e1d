"""Conversions between float formats. Those narrower than 16 bits travel packed in integers."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import ClassVar

from xdsl.dialects.builtin import BoolAttr, bf16, f16, f32, i8, i16, i32
from xdsl.ir import Attribute, SSAValue, TypeAttribute
from xdsl.irdl import operand_def, opt_operand_def, prop_def, result_def, traits_def
from xdsl.traits import Pure

from xgpu.dialects.utils import one_of, require

from .base import FALSE, FROM_BLACKWELL, NVVMOp, expect_result, llvm_nvvm, vector
from .enums import FPRoundingMode, FPRoundingModeAttr, SaturationMode, SaturationModeAttr
from .requirements import RequiresSM

_R = FPRoundingMode
_FP8 = {"f8E4M3FN": "e4m3", "f8E5M2": "e5m2"}
_FP6 = {"f6E2M3FN": "e2m3", "f6E3M2FN": "e3m2"}
_FP4 = {"f4E2M1FN": "e2m1"}
_SCALE = {"f8E8M0FNU": "ue8m0"}
_TWO_BYTES = one_of(i16, vector(2, i8))
_NO_ROUNDING, _NO_SATURATION = FPRoundingModeAttr(_R.NONE), SaturationModeAttr(SaturationMode.NONE)


def _expect_rounding(given: FPRoundingModeAttr, *allowed: FPRoundingMode) -> None:
    require(given.data in allowed, f"rounds by {' or '.join(allowed)} here, not by '{given.data}'")


def _saturation(mode: SaturationModeAttr) -> str:
    return "" if mode == _NO_SATURATION else mode.data


class ConvertFloatToTF32Op(NVVMOp, op="nvvm.convert.float.to.tf32"):
    """Rounds an f32 to tf32."""

    src = operand_def(f32)
    rnd = prop_def(FPRoundingModeAttr, _NO_ROUNDING)
    sat = prop_def(SaturationModeAttr, _NO_SATURATION)
    relu = prop_def(BoolAttr, FALSE)
    res = result_def(i32)
    traits = traits_def(Pure())
    assembly_format = "$src attr-dict"

    def __init__(
        self,
        src: SSAValue,
        rnd: FPRoundingMode,
        *,
        sat: SaturationMode = SaturationMode.NONE,
        relu: bool = False,
    ) -> None:
        super().__init__([src], [i32], rnd=rnd, sat=sat, relu=relu)

    def verify_(self) -> None:
        _expect_rounding(self.rnd, _R.RN, _R.RZ, *([] if self.relu else [_R.RNA]))

    def requires(self) -> RequiresSM:
        if self.rnd.data is _R.RNA:
            return RequiresSM(80, 81 if _saturation(self.sat) else 70)
        return RequiresSM(100, 86) if _saturation(self.sat) else RequiresSM(90, 78)

    def intrinsic_name(self) -> str:
        return llvm_nvvm("f2tf32", self.rnd, self.relu and "relu", _saturation(self.sat))


class ConvertToHalvesOp(NVVMOp):
    """Rounds two f32 values to a pair. Rounding by `rs` is stochastic, and takes random bits."""

    ELEMENT: ClassVar[Attribute]

    src_hi = operand_def(f32)
    src_lo = operand_def(f32)
    random_bits = opt_operand_def(i32)
    rnd = prop_def(FPRoundingModeAttr, _NO_ROUNDING)
    sat = prop_def(SaturationModeAttr, _NO_SATURATION)
    relu = prop_def(BoolAttr, FALSE)
    dst = result_def()
    traits = traits_def(Pure())
    assembly_format = "$src_hi `,` $src_lo (`,` $random_bits^)? attr-dict `:` type($dst)"

    def __init__(
        self,
        src_hi: SSAValue,
        src_lo: SSAValue,
        rnd: FPRoundingMode,
        *,
        random_bits: SSAValue | None = None,
        sat: SaturationMode = SaturationMode.NONE,
        relu: bool = False,
    ) -> None:
        super().__init__(
            [src_hi, src_lo, random_bits], [vector(2, self.ELEMENT)], rnd=rnd, sat=sat, relu=relu
        )

    def verify_(self) -> None:
        expect_result(self, vector(2, self.ELEMENT))
        _expect_rounding(self.rnd, _R.RN, _R.RZ, _R.RS)
        require(
            (self.rnd.data is _R.RS) == bool(self.random_bits),
            "takes random bits with 'rs', and with no other rounding",
        )

    def requires(self) -> RequiresSM:
        if self.random_bits:
            return RequiresSM("100a 103a", 87)
        return RequiresSM(80, 81 if _saturation(self.sat) else 70)

    def intrinsic_name(self) -> str:
        return llvm_nvvm(
            f"ff2{self.ELEMENT}x2", self.rnd, self.relu and "relu", _saturation(self.sat)
        )


class ConvertF32x2ToF16x2Op(ConvertToHalvesOp, op="nvvm.convert.f32x2.to.f16x2"):
    ELEMENT = f16


class ConvertF32x2ToBF16x2Op(ConvertToHalvesOp, op="nvvm.convert.f32x2.to.bf16x2"):
    ELEMENT = bf16


class PackedConversionOp(NVVMOp):
    """Converts to or from a narrow format, which is a property as its values are integers."""

    FORMATS: ClassVar[Mapping[str, str]]
    """PTX's name for each format, by the name of its type."""

    traits = traits_def(Pure())

    @property
    @abstractmethod
    def narrow_type(self) -> Attribute: ...

    @property
    def ptx_format(self) -> str:
        return self.FORMATS[self.narrow_type.name]

    def verify_(self) -> None:
        require(
            self.narrow_type.name in self.FORMATS,
            f"converts {' or '.join(self.FORMATS)}, not {self.narrow_type}",
        )

    def requires(self) -> RequiresSM:
        return (
            RequiresSM(89, 81) if self.narrow_type.name in _FP8 else RequiresSM(FROM_BLACKWELL, 86)
        )


class NarrowingOp(PackedConversionOp):
    dst_ty = prop_def(TypeAttribute, prop_name="dstTy")

    @property
    def narrow_type(self) -> Attribute:
        return self.dst_ty


_FROM_PAIR = "$a `,` $b attr-dict `:` type($dst) `(` $dstTy `)`"
_FROM_VECTOR = "$a attr-dict `:` type($a) `->` type($dst) `(` $dstTy `)`"


class ConvertF32x2ToSubByteOp(NarrowingOp):
    a = operand_def(f32)
    b = operand_def(f32)
    relu = prop_def(BoolAttr, FALSE)
    assembly_format = _FROM_PAIR

    def __init__(
        self,
        a: SSAValue,
        b: SSAValue,
        result_type: Attribute,
        dst_ty: Attribute,
        *,
        relu: bool = False,
    ) -> None:
        super().__init__([a, b], [result_type], dst_ty=dst_ty, relu=relu)

    def intrinsic_name(self) -> str:
        return llvm_nvvm(f"ff.to.{self.ptx_format}x2.rn", self.relu and "relu", "satfinite")


class ConvertF32x2ToF4x2Op(ConvertF32x2ToSubByteOp, op="nvvm.convert.f32x2.to.f4x2"):
    FORMATS = _FP4
    dst = result_def(i8)


class ConvertF32x2ToF6x2Op(ConvertF32x2ToSubByteOp, op="nvvm.convert.f32x2.to.f6x2"):
    FORMATS = _FP6
    dst = result_def(_TWO_BYTES)


class ConvertF32x2ToF8x2Op(NarrowingOp, op="nvvm.convert.f32x2.to.f8x2"):
    FORMATS = _FP8 | _SCALE

    a = operand_def(f32)
    b = operand_def(f32)
    rnd = prop_def(FPRoundingModeAttr, _NO_ROUNDING)
    sat = prop_def(SaturationModeAttr, _NO_SATURATION)
    relu = prop_def(BoolAttr, FALSE)
    dst = result_def(_TWO_BYTES)
    assembly_format = _FROM_PAIR

    def __init__(
        self,
        a: SSAValue,
        b: SSAValue,
        result_type: Attribute,
        dst_ty: Attribute,
        rnd: FPRoundingMode,
        *,
        sat: SaturationMode = SaturationMode.SATFINITE,
        relu: bool = False,
    ) -> None:
        super().__init__([a, b], [result_type], dst_ty=dst_ty, rnd=rnd, sat=sat, relu=relu)

    def verify_(self) -> None:
        super().verify_()
        if self.dst_ty.name in _FP8:
            _expect_rounding(self.rnd, _R.RN)
            require(_saturation(self.sat), f"must saturate when it converts to {self.dst_ty}")
        else:
            _expect_rounding(self.rnd, _R.RZ, _R.RP)
            require(not self.relu, f"takes no 'relu' with {self.dst_ty}")

    def intrinsic_name(self) -> str:
        modifier = (self.relu and "relu") if self.dst_ty.name in _FP8 else _saturation(self.sat)
        return llvm_nvvm(f"ff.to.{self.ptx_format}x2", self.rnd, modifier)


class ConvertF16x2ToF8x2Op(NarrowingOp, op="nvvm.convert.f16x2.to.f8x2"):
    FORMATS = _FP8

    a = operand_def(vector(2, f16))
    relu = prop_def(BoolAttr, FALSE)
    dst = result_def(_TWO_BYTES)
    assembly_format = _FROM_VECTOR

    def __init__(
        self, a: SSAValue, result_type: Attribute, dst_ty: Attribute, *, relu: bool = False
    ) -> None:
        super().__init__([a], [result_type], dst_ty=dst_ty, relu=relu)

    def intrinsic_name(self) -> str:
        return llvm_nvvm(f"f16x2.to.{self.ptx_format}x2.rn", self.relu and "relu")


class ConvertBF16x2ToF8x2Op(NarrowingOp, op="nvvm.convert.bf16x2.to.f8x2"):
    FORMATS = _SCALE

    a = operand_def(vector(2, bf16))
    rnd = prop_def(FPRoundingModeAttr, _NO_ROUNDING)
    sat = prop_def(SaturationModeAttr, _NO_SATURATION)
    dst = result_def(_TWO_BYTES)
    assembly_format = _FROM_VECTOR

    def __init__(
        self,
        a: SSAValue,
        result_type: Attribute,
        dst_ty: Attribute,
        rnd: FPRoundingMode,
        *,
        sat: SaturationMode = SaturationMode.NONE,
    ) -> None:
        super().__init__([a], [result_type], dst_ty=dst_ty, rnd=rnd, sat=sat)

    def verify_(self) -> None:
        super().verify_()
        _expect_rounding(self.rnd, _R.RZ, _R.RP)

    def intrinsic_name(self) -> str:
        return llvm_nvvm("bf16x2.to.ue8m0x2", self.rnd, _saturation(self.sat))


class ConvertF32x4Op(NarrowingOp):
    """Rounds four values stochastically, and saturates."""

    RESULT: ClassVar[Attribute] = vector(4, i8)

    src = operand_def(vector(4, f32))
    rbits = operand_def(i32)
    relu = prop_def(BoolAttr, FALSE)
    dst = result_def()
    traits = traits_def(RequiresSM("100a 103a", 87, verified=True))
    assembly_format = "$src `,` $rbits attr-dict `:` type($src) `->` type($dst) `(` $dstTy `)`"

    def __init__(
        self, src: SSAValue, rbits: SSAValue, dst_ty: Attribute, *, relu: bool = False
    ) -> None:
        super().__init__([src, rbits], [self.RESULT], dst_ty=dst_ty, relu=relu)

    def verify_(self) -> None:
        super().verify_()
        expect_result(self, self.RESULT)

    def requires(self) -> RequiresSM:
        return NVVMOp.requires(self)

    def intrinsic_name(self) -> str:
        return llvm_nvvm(f"f32x4.to.{self.ptx_format}x4.rs", self.relu and "relu", "satfinite")


class ConvertF32x4ToF8x4Op(ConvertF32x4Op, op="nvvm.convert.f32x4.to.f8x4"):
    FORMATS = _FP8


class ConvertF32x4ToF6x4Op(ConvertF32x4Op, op="nvvm.convert.f32x4.to.f6x4"):
    FORMATS = _FP6


class ConvertF32x4ToF4x4Op(ConvertF32x4Op, op="nvvm.convert.f32x4.to.f4x4"):
    FORMATS = _FP4
    RESULT = i16


class WideningOp(PackedConversionOp):
    src_type = prop_def(TypeAttribute, prop_name="srcType")
    assembly_format = "$src attr-dict `:` type($src) `(` $srcType `)` `->` type($dst)"

    @property
    def narrow_type(self) -> Attribute:
        return self.src_type


class WidenToF16x2Op(WideningOp):
    relu = prop_def(BoolAttr, FALSE)
    dst = result_def(vector(2, f16))

    def __init__(self, src: SSAValue, src_type: Attribute, *, relu: bool = False) -> None:
        super().__init__([src], [vector(2, f16)], src_type=src_type, relu=relu)

    def intrinsic_name(self) -> str:
        return llvm_nvvm(f"{self.ptx_format}x2.to.f16x2.rn", self.relu and "relu")


class ConvertF8x2ToF16x2Op(WidenToF16x2Op, op="nvvm.convert.f8x2.to.f16x2"):
    FORMATS = _FP8
    src = operand_def(vector(2, i8))


class ConvertF6x2ToF16x2Op(WidenToF16x2Op, op="nvvm.convert.f6x2.to.f16x2"):
    FORMATS = _FP6
    src = operand_def(vector(2, i8))


class ConvertF4x2ToF16x2Op(WidenToF16x2Op, op="nvvm.convert.f4x2.to.f16x2"):
    FORMATS = _FP4
    src = operand_def(i8)


class ConvertF8x2ToBF16x2Op(WideningOp, op="nvvm.convert.f8x2.to.bf16x2"):
    FORMATS = _SCALE
    INTRINSIC = "llvm.nvvm.ue8m0x2.to.bf16x2"

    src = operand_def(vector(2, i8))
    dst = result_def(vector(2, bf16))

    def __init__(self, src: SSAValue, src_type: Attribute) -> None:
        super().__init__([src], [vector(2, bf16)], src_type=src_type)
