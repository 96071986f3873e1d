"""Conversions between f32 and the floats that are packed into a register."""

from xdsl.dialects.builtin import BoolAttr, IntegerAttr, VectorType, f16, f32, i1, i32
from xdsl.ir import SSAValue
from xdsl.irdl import operand_def, result_def, traits_def
from xdsl.traits import Pure

from xgpu.dialects.llvm.constraints import ANY_TYPE

from .availability import FROM_GFX12, FROM_GFX942
from .base import AMDGCNOp, immediate


class CvtPkRtzOp(AMDGCNOp, op="rocdl.cvt.pkrtz"):
    """Two f32 as a `vector<2xf16>`, rounded towards zero."""

    srcA = operand_def(f32)
    srcB = operand_def(f32)
    res = result_def(ANY_TYPE)
    traits = traits_def(Pure())
    assembly_format = "attr-dict $srcA `,` $srcB `:` type($res)"

    def __init__(self, a: SSAValue, b: SSAValue) -> None:
        super().__init__(operands=[a, b], result_types=[VectorType(f16, [2])])


class Float8Op(AMDGCNOp, on=f"{FROM_GFX942} {FROM_GFX12}"):
    """
    A conversion of 8-bit floats. `fp8` is E4M3 and `bf8` is E5M2: the FNUZ kinds on gfx942, and
    OCP's after it.
    """

    res = result_def(ANY_TYPE)
    traits = traits_def(Pure())


class ExtendByteOp(Float8Op):
    """One byte of `srcA` as an f32."""

    srcA = operand_def(i32)
    byteSel = immediate(i32)
    assembly_format = "attr-dict $srcA `[` $byteSel `]` `:` type($res)"
    IMMEDIATES = ("byteSel",)

    def __init__(self, src: SSAValue, *, byte: int) -> None:
        properties = {"byteSel": IntegerAttr(byte, i32)}
        super().__init__(operands=[src], result_types=[f32], properties=properties)


class CvtF32Bf8Op(ExtendByteOp, op="rocdl.cvt.f32.bf8"): ...


class CvtF32Fp8Op(ExtendByteOp, op="rocdl.cvt.f32.fp8"): ...


class ExtendWordOp(Float8Op):
    """The two bytes in one half of `src` as a `vector<2xf32>`."""

    src = operand_def(i32)
    wordSel = immediate(i1)
    assembly_format = "attr-dict $src `[` $wordSel `]` `:` type($res)"
    IMMEDIATES = ("wordSel",)

    def __init__(self, src: SSAValue, *, high: bool) -> None:
        properties = {"wordSel": BoolAttr.from_bool(high)}
        super().__init__(operands=[src], result_types=[VectorType(f32, [2])], properties=properties)


class CvtPkF32Bf8Op(ExtendWordOp, op="rocdl.cvt.pk.f32.bf8"): ...


class CvtPkF32Fp8Op(ExtendWordOp, op="rocdl.cvt.pk.f32.fp8"): ...


class TruncateWordOp(Float8Op):
    """`old`, with `srcA` and `srcB` in one half."""

    srcA = operand_def(f32)
    srcB = operand_def(f32)
    old = operand_def(i32)
    wordSel = immediate(i1)
    assembly_format = "attr-dict $srcA `,` $srcB `->` $old `[` $wordSel `]` `:` type($res)"
    IMMEDIATES = ("wordSel",)

    def __init__(self, a: SSAValue, b: SSAValue, old: SSAValue, *, high: bool) -> None:
        properties = {"wordSel": BoolAttr.from_bool(high)}
        super().__init__(operands=[a, b, old], result_types=[i32], properties=properties)


class CvtPkBf8F32Op(TruncateWordOp, op="rocdl.cvt.pk.bf8.f32"): ...


class CvtPkFp8F32Op(TruncateWordOp, op="rocdl.cvt.pk.fp8.f32"): ...


class RoundByteOp(Float8Op):
    """`old`, with `srcA` in one byte, rounded by the random bits in `srcB`."""

    srcA = operand_def(f32)
    srcB = operand_def(i32)
    old = operand_def(i32)
    byteSel = immediate(i32)
    assembly_format = "attr-dict $srcA `,` $srcB `->` $old `[` $byteSel `]` `:` type($res)"
    IMMEDIATES = ("byteSel",)

    def __init__(self, src: SSAValue, seed: SSAValue, old: SSAValue, *, byte: int) -> None:
        properties = {"byteSel": IntegerAttr(byte, i32)}
        super().__init__(operands=[src, seed, old], result_types=[i32], properties=properties)


class CvtSrBf8F32Op(RoundByteOp, op="rocdl.cvt.sr.bf8.f32"): ...


class CvtSrFp8F32Op(RoundByteOp, op="rocdl.cvt.sr.fp8.f32"): ...
