"""The enums and shapes of the matrix ops. A case is spelt as its name in lower case."""

from enum import StrEnum
from typing import NamedTuple

from xdsl.dialects.builtin import IntAttr

from xgpu.dialects.utils import AngleEnumAttr, StructAttr
from xgpu.xdsl_ext.deferred import attr_definition

BlockScaleFormat = StrEnum("BlockScaleFormat", "UE8M0 UE4M3")
MMAB1Op = StrEnum("MMAB1Op", "NONE XOR_POPC AND_POPC")
MMABlockScaleKind = StrEnum("MMABlockScaleKind", "MXF8F6F4 MXF4 MXF4NVF4")
MMAFrag = StrEnum("MMAFrag", "A B C")
MMAIntOverflow = StrEnum("MMAIntOverflow", "WRAPPED SATFINITE")
MMAKind = StrEnum("MMAKind", "F8F6F4")
MMALayout = StrEnum("MMALayout", "ROW COL")
MMATypes = StrEnum("MMATypes", "F16 F32 TF32 U8 S8 S32 B1 U4 S4 BF16 F64 E4M3 E5M2 E3M2 E2M3 E2M1")
ScaleVecSize = StrEnum("ScaleVecSize", "X1 X2 X4")
Tcgen05CpMulticast = StrEnum("Tcgen05CpMulticast", "NONE WARPX2_02_13 WARPX2_01_23 WARPX4")
Tcgen05CpShape = StrEnum(
    "Tcgen05CpShape", "SHAPE_128X256B SHAPE_4X256B SHAPE_128X128B SHAPE_64X128B SHAPE_32X128B"
)
Tcgen05CpSrcFormat = StrEnum("Tcgen05CpSrcFormat", "B6X16_P32 B4X16_P64")
Tcgen05FenceKind = StrEnum("Tcgen05FenceKind", "BEFORE AFTER")
Tcgen05LdStShape = StrEnum(
    "Tcgen05LdStShape", "SHAPE_16X64B SHAPE_16X128B SHAPE_16X256B SHAPE_32X32B SHAPE_16X32BX2"
)
Tcgen05MMABlockScale = StrEnum("Tcgen05MMABlockScale", "DEFAULT BLOCK16 BLOCK32")
Tcgen05MMACollectorBBuffer = StrEnum("Tcgen05MMACollectorBBuffer", "B0 B1 B2 B3")
Tcgen05MMACollectorOp = StrEnum("Tcgen05MMACollectorOp", "DISCARD LASTUSE FILL USE")
Tcgen05MMAKind = StrEnum("Tcgen05MMAKind", "F16 TF32 F8F6F4 I8")
Tcgen05WaitKind = StrEnum("Tcgen05WaitKind", "LOAD STORE")
WGMMAScaleIn = StrEnum("WGMMAScaleIn", "ONE NEG")
WGMMAScaleOut = StrEnum("WGMMAScaleOut", "ZERO ONE")
WGMMATypes = StrEnum("WGMMATypes", "F16 TF32 U8 S8 B1 BF16 E4M3 E5M2 F32 S32")


class LdStMatrixEltType(StrEnum):
    B16 = "b16"
    B8 = "b8"
    B8X16_B6X16_P32 = "b8x16.b6x16_p32"
    B8X16_B4X16_P64 = "b8x16.b4x16_p64"


class BlockScaleFormatAttr(AngleEnumAttr[BlockScaleFormat], name="nvvm.block_scale_format"): ...


class LdStMatrixEltTypeAttr(
    AngleEnumAttr[LdStMatrixEltType], name="nvvm.ld_st_matrix_elt_type"
): ...


class MMAB1OpAttr(AngleEnumAttr[MMAB1Op], name="nvvm.mma_b1op"): ...


class MMABlockScaleKindAttr(AngleEnumAttr[MMABlockScaleKind], name="nvvm.block_scale_kind"): ...


class MMAFragAttr(AngleEnumAttr[MMAFrag], name="nvvm.mma_frag"): ...


class MMAIntOverflowAttr(AngleEnumAttr[MMAIntOverflow], name="nvvm.mma_int_overflow"): ...


class MMAKindAttr(AngleEnumAttr[MMAKind], name="nvvm.mma_kind"): ...


class MMALayoutAttr(AngleEnumAttr[MMALayout], name="nvvm.mma_layout"): ...


class MMATypesAttr(AngleEnumAttr[MMATypes], name="nvvm.mma_type"): ...


class ScaleVecSizeAttr(AngleEnumAttr[ScaleVecSize], name="nvvm.scale_vec_size"): ...


class Tcgen05CpMulticastAttr(
    AngleEnumAttr[Tcgen05CpMulticast], name="nvvm.tcgen05_cp_multicast"
): ...


class Tcgen05CpShapeAttr(AngleEnumAttr[Tcgen05CpShape], name="nvvm.tcgen05_cp_shape"): ...


class Tcgen05CpSrcFormatAttr(AngleEnumAttr[Tcgen05CpSrcFormat], name="nvvm.tcgen05_cp_src_fmt"): ...


class Tcgen05FenceKindAttr(AngleEnumAttr[Tcgen05FenceKind], name="nvvm.tcgen05_fence"): ...


class Tcgen05LdStShapeAttr(AngleEnumAttr[Tcgen05LdStShape], name="nvvm.tcgen05_ldst_shape"): ...


class Tcgen05MMABlockScaleAttr(
    AngleEnumAttr[Tcgen05MMABlockScale], name="nvvm.tcgen05_mma_block_scale"
): ...


class Tcgen05MMACollectorBBufferAttr(
    AngleEnumAttr[Tcgen05MMACollectorBBuffer], name="nvvm.tcgen05_mma_collectorb"
): ...


class Tcgen05MMACollectorOpAttr(
    AngleEnumAttr[Tcgen05MMACollectorOp], name="nvvm.tcgen05_mma_collectorop"
): ...


class Tcgen05MMAKindAttr(AngleEnumAttr[Tcgen05MMAKind], name="nvvm.tcgen05_mma_kind"): ...


class Tcgen05WaitKindAttr(AngleEnumAttr[Tcgen05WaitKind], name="nvvm.tcgen05_wait"): ...


class WGMMAScaleInAttr(AngleEnumAttr[WGMMAScaleIn], name="nvvm.wgmma_scale_in"): ...


class WGMMAScaleOutAttr(AngleEnumAttr[WGMMAScaleOut], name="nvvm.wgmma_scale_out"): ...


class WGMMATypesAttr(AngleEnumAttr[WGMMATypes], name="nvvm.wgmma_type"): ...


class Shape(NamedTuple):
    """The product of an `m` by `k` matrix and a `k` by `n` matrix."""

    m: int
    n: int
    k: int

    def __str__(self) -> str:
        return f"m{self.m}n{self.n}k{self.k}"


@attr_definition
class MMAShapeAttr(StructAttr):
    name = "nvvm.shape"

    m: IntAttr
    n: IntAttr
    k: IntAttr

    def __init__(self, m: int, n: int, k: int) -> None:
        super().__init__(IntAttr(m), IntAttr(n), IntAttr(k))

    @property
    def data(self) -> Shape:
        return Shape(self.m.data, self.n.data, self.k.data)


@attr_definition
class LdStMatrixShapeAttr(StructAttr):
    name = "nvvm.ld_st_matrix_shape"

    m: IntAttr
    n: IntAttr

    def __init__(self, m: int, n: int) -> None:
        super().__init__(IntAttr(m), IntAttr(n))

    @property
    def keyword(self) -> str:
        return f"m{self.m.data}n{self.n.data}"
