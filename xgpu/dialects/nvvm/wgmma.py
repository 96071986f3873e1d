"""Asynchronous matrix products of a warpgroup: four warps."""

from collections.abc import Sequence
from typing import NamedTuple

from xdsl.dialects.builtin import I64, IntegerAttr, i64
from xdsl.ir import SSAValue
from xdsl.irdl import operand_def, opt_prop_def, prop_def, result_def, traits_def
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.llvm.types import StructType
from xgpu.dialects.utils import require
from xgpu.ir import Convergent

from .base import BareOp, NVVMOp, expect_result
from .matrix_attributes import (
    MMAIntOverflow,
    MMAIntOverflowAttr,
    MMALayout,
    MMALayoutAttr,
    MMAShapeAttr,
    Shape,
    WGMMAScaleIn,
    WGMMAScaleInAttr,
    WGMMAScaleOut,
    WGMMAScaleOutAttr,
    WGMMATypes,
    WGMMATypesAttr,
)
from .requirements import RequiresSM

_W = WGMMATypes
_HOPPER = RequiresSM("90a", 80, verified=True)


class _Variant(NamedTuple):
    multiplicands: Sequence[WGMMATypes]
    accumulators: Sequence[WGMMATypes]
    k: int


_VARIANTS = (
    _Variant([_W.F16], [_W.F16, _W.F32], 16),
    _Variant([_W.BF16], [_W.F16, _W.F32], 16),
    _Variant([_W.TF32], [_W.F32], 8),
    _Variant([_W.E4M3, _W.E5M2], [_W.F16, _W.F32], 32),
    _Variant([_W.S8, _W.U8], [_W.S32], 32),
    _Variant([_W.B1], [_W.S32], 256),
)


class WgmmaFenceAlignedOp(BareOp, op="nvvm.wgmma.fence.aligned"):
    """Orders earlier accesses to registers before the products that follow."""

    INTRINSIC = "llvm.nvvm.wgmma.fence.sync.aligned"
    traits = traits_def(Convergent(), _HOPPER)


class WgmmaGroupSyncAlignedOp(BareOp, op="nvvm.wgmma.commit.group.sync.aligned"):
    """Makes a group of the products that are in none yet."""

    INTRINSIC = "llvm.nvvm.wgmma.commit_group.sync.aligned"
    traits = traits_def(Convergent(), _HOPPER)


class WgmmaWaitGroupSyncOp(NVVMOp, op="nvvm.wgmma.wait.group.sync.aligned"):
    """Waits until at most `group` groups of products are pending."""

    INTRINSIC = "llvm.nvvm.wgmma.wait_group.sync.aligned"
    IMMEDIATES = ("group",)

    group = prop_def(IntegerAttr[I64])
    traits = traits_def(Convergent(), _HOPPER)
    assembly_format = "attr-dict $group"

    def __init__(self, group: int) -> None:
        super().__init__(group=group)


class WgmmaMatrix(NamedTuple):
    """A multiplicand in shared memory."""

    descriptor: SSAValue
    type: WGMMATypes
    layout: MMALayout
    scale: WGMMAScaleIn = WGMMAScaleIn.ONE


class WgmmaMmaAsyncOp(NVVMOp, op="nvvm.wgmma.mma_async"):
    """Starts `A * B + D`, where D is `inouts` or, if `scaleD` is `zero`, nothing."""

    inouts = operand_def(StructType)
    descriptorA = operand_def(i64)
    descriptorB = operand_def(i64)
    shape = prop_def(MMAShapeAttr)
    type_a = prop_def(WGMMATypesAttr, prop_name="typeA")
    type_b = prop_def(WGMMATypesAttr, prop_name="typeB")
    type_d = prop_def(WGMMATypesAttr, prop_name="typeD")
    scale_a = prop_def(WGMMAScaleInAttr, prop_name="scaleA")
    scale_b = prop_def(WGMMAScaleInAttr, prop_name="scaleB")
    scale_d = prop_def(WGMMAScaleOutAttr, prop_name="scaleD")
    layout_a = prop_def(MMALayoutAttr, prop_name="layoutA")
    layout_b = prop_def(MMALayoutAttr, prop_name="layoutB")
    satfinite = opt_prop_def(MMAIntOverflowAttr)
    # MLIR calls it `results`, which is taken in xDSL.
    res = result_def(StructType)
    traits = traits_def(Convergent())
    assembly_format = (
        "$descriptorA `,` $descriptorB `,` $inouts `,` $shape `,` `D` `[` $typeD `,` $scaleD "
        "(`,` $satfinite^)? `]` `,` `A` `[` $typeA `,` $scaleA `,` $layoutA `]` `,` `B` `[` "
        "$typeB `,` $scaleB `,` $layoutB `]` attr-dict `:` type($inouts) `->` type($res)"
    )

    def __init__(
        self,
        inouts: SSAValue,
        a: WgmmaMatrix,
        b: WgmmaMatrix,
        shape: Shape,
        type_d: WGMMATypes,
        *,
        scale_d: WGMMAScaleOut = WGMMAScaleOut.ONE,
        satfinite: MMAIntOverflow | None = None,
    ) -> None:
        super().__init__(
            [inouts, a.descriptor, b.descriptor],
            [inouts.type],
            shape=MMAShapeAttr(*shape),
            type_a=a.type,
            type_b=b.type,
            type_d=type_d,
            scale_a=a.scale,
            scale_b=b.scale,
            scale_d=scale_d,
            layout_a=a.layout,
            layout_b=b.layout,
            satfinite=satfinite,
        )

    @property
    def saturates(self) -> bool:
        return self.satfinite == MMAIntOverflowAttr(MMAIntOverflow.SATFINITE)

    @property
    def can_transpose(self) -> bool:
        return self.type_a.data in (_W.F16, _W.BF16)

    def verify_(self) -> None:
        expect_result(self, self.inouts.type)
        a, b, d = self.type_a.data, self.type_b.data, self.type_d.data
        m, n, k = self.shape.data
        variant = next((each for each in _VARIANTS if a in each.multiplicands), None)
        if variant is None or b not in variant.multiplicands or d not in variant.accumulators:
            raise VerifyException(f"cannot multiply {a} by {b} into {d}")
        require((m, k) == (64, variant.k), f"needs m = 64 and k = {variant.k} for {a}")
        step = 16 if d is _W.S32 and n > 32 else 8
        require(0 < n <= 256 and n % step == 0, f"has no variant with n = {n} for {a}")
        require(
            self.can_transpose
            or (self.layout_a.data, self.layout_b.data) == (MMALayout.ROW, MMALayout.COL),
            f"needs A in row layout and B in column layout for {a}",
        )
        if d is _W.S32:
            require(
                WGMMAScaleIn.NEG not in (self.scale_a.data, self.scale_b.data),
                "cannot negate integers",
            )
        else:
            require(not self.saturates, f"cannot saturate {d}")
        fields, length = self.res.type.fields, n // (4 if d is _W.F16 else 2)
        require(
            len(fields) == length and len(set(fields)) == 1,
            f"needs {length} registers of one type as its result",
        )

    def requires(self) -> RequiresSM:
        is_mixed_integer = self.type_d.data is _W.S32 and self.type_a != self.type_b
        return RequiresSM("90a", 84 if is_mixed_integer else 80)

    def needs_inline_ptx(self) -> bool:
        return True
