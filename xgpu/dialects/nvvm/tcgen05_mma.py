"""Matrix products that accumulate in tensor memory."""

from enum import StrEnum
from typing import NamedTuple

from xdsl.dialects.builtin import I32, IntegerAttr, UnitAttr, i1, i8, i32, i64
from xdsl.ir import SSAValue
from xdsl.irdl import operand_def, opt_operand_def, opt_prop_def, prop_def, result_def, traits_def
from xdsl.traits import Pure

from xgpu.dialects.utils import SEGMENTED, IntrinsicCall, one_of, require

from .base import BLACKWELL, TENSOR, NVVMOp, dotted, vector
from .enums import CTAGroupKind, CTAGroupKindAttr
from .matrix_attributes import (
    MMABlockScaleKind,
    MMABlockScaleKindAttr,
    Tcgen05MMABlockScale,
    Tcgen05MMABlockScaleAttr,
    Tcgen05MMACollectorBBuffer,
    Tcgen05MMACollectorBBufferAttr,
    Tcgen05MMACollectorOp,
    Tcgen05MMACollectorOpAttr,
    Tcgen05MMAKind,
    Tcgen05MMAKindAttr,
)
from .requirements import RequiresSM
from .tcgen05 import Tcgen05Op

_Collector = Tcgen05MMACollectorOp
_MATRIX_A = one_of(TENSOR, i64)
_LANE_MASK = one_of(vector(4, i32), vector(8, i32))
_DENSE = "$matrixD `,` $matrixA `,` $matrixB `,` $idesc `,` $enableInputD"
_SPARSE = f"{_DENSE} `,` $sparseMetadata"
_TYPES = "attr-dict `:` `(` type(operands) `)`"
_SCALE_AND_MASK = "(`scale` `=` $scaleInputD^)? (`mask` `=` $disableOutputLane^)?"
_WHOLE_CHIPS = RequiresSM("100a 110a", 86)


def _code(case: StrEnum) -> IntegerAttr[I32]:
    """LLVM's number for a case of an enum, which is its place in the definition."""
    return IntegerAttr(list(type(case)).index(case), i32)


class Tcgen05MmaSmemDescOp(NVVMOp, op="nvvm.tcgen05.mma_smem_desc"):
    """Packs the descriptor of a matrix in shared memory."""

    startAddr = operand_def(i32)
    leadingDimOffset = operand_def(i32)
    strideDimOffset = operand_def(i32)
    baseOffset = operand_def(i8)
    leadingDimMode = operand_def(i1)
    swizzleMode = operand_def(i8)
    res = result_def(i64)
    traits = traits_def(Pure())
    assembly_format = "`(` operands `)` attr-dict `:` `(` type(operands) `)` `->` type($res)"

    def __init__(
        self,
        start: SSAValue,
        leading_offset: SSAValue,
        stride_offset: SSAValue,
        base_offset: SSAValue,
        leading_mode: SSAValue,
        swizzle_mode: SSAValue,
    ) -> None:
        super().__init__(
            [start, leading_offset, stride_offset, base_offset, leading_mode, swizzle_mode], [i64]
        )


class Tcgen05Product(NamedTuple):
    """The operands of every product."""

    d: SSAValue
    a: SSAValue
    """An address in tensor memory, or a descriptor like `b`."""
    b: SSAValue
    idesc: SSAValue
    enable_input_d: SSAValue
    sparse_metadata: SSAValue | None = None
    """The positions of A's elements, which only the sparse ops take."""

    def values(self) -> list[SSAValue]:
        return [value for value in self if value is not None]


class Tcgen05ProductOp(Tcgen05Op):
    """Starts `D = A * B + D`, with the shapes and types that `idesc` encodes."""

    collector_op = prop_def(
        Tcgen05MMACollectorOpAttr,
        Tcgen05MMACollectorOpAttr(_Collector.DISCARD),
        prop_name="collectorOp",
    )

    def _name(self, *modifiers: object) -> str:
        space = "tensor" if self.operands[1].type == TENSOR else "shared"
        return dotted(self.intrinsic_name().removesuffix(".block_scale"), space, *modifiers)


class Tcgen05UnscaledOp(Tcgen05ProductOp):
    """Can divide D by a power of two first, leave lanes unwritten, and shift A down a row."""

    scaleInputD = opt_operand_def(i64)
    disableOutputLane = opt_operand_def(_LANE_MASK)
    kind = prop_def(Tcgen05MMAKindAttr)
    cta_group = prop_def(CTAGroupKindAttr, prop_name="ctaGroup")
    a_shift = opt_prop_def(UnitAttr, prop_name="aShift")
    irdl_options = SEGMENTED

    def __init__(
        self,
        product: Tcgen05Product,
        kind: Tcgen05MMAKind,
        *,
        cta_group: CTAGroupKind = CTAGroupKind.CTA_1,
        collector_op: Tcgen05MMACollectorOp = _Collector.DISCARD,
        a_shift: bool = False,
        scale_input_d: SSAValue | None = None,
        disable_output_lane: SSAValue | None = None,
    ) -> None:
        super().__init__(
            [*product.values(), scale_input_d, disable_output_lane],
            kind=kind,
            cta_group=cta_group,
            collector_op=collector_op,
            a_shift=a_shift,
        )

    def verify_(self) -> None:
        mask = self.disableOutputLane
        type = vector(4 * self.cta_group.size, i32)
        require(
            mask is None or mask.type == type, f"needs a mask of {type} for {self.cta_group.data}"
        )
        if self.a_shift:
            require(self.operands[1].type == TENSOR, "can shift A only in tensor memory")
            require(
                self.collector_op.data in (_Collector.DISCARD, _Collector.LASTUSE),
                f"cannot shift A and '{self.collector_op.data}' the collector",
            )

    def requires(self) -> RequiresSM:
        if self.kind.data is Tcgen05MMAKind.I8:
            return _WHOLE_CHIPS
        return RequiresSM("100f", 86) if self.scaleInputD else super().requires()

    def intrinsic_call(self) -> IntrinsicCall:
        scale, mask = self.scaleInputD, self.disableOutputLane
        if scale and self.kind.data not in (Tcgen05MMAKind.F16, Tcgen05MMAKind.TF32):
            raise self._untranslatable(f"cannot scale D in a product of kind {self.kind.data}")
        blocks = self.cta_group.size
        name = self._name(
            scale and "scale_d",
            mask and f"disable_output_lane.cg{blocks}",
            self.a_shift and "ashift",
        )
        group = [] if mask else [IntegerAttr(blocks, i32)]
        return IntrinsicCall(
            name, [*self.operands, _code(self.kind.data), *group, _code(self.collector_op.data)]
        )


class Tcgen05BlockScaledOp(Tcgen05ProductOp):
    """A product that first scales blocks of A and B."""

    scaleA = operand_def(TENSOR)
    scaleB = operand_def(TENSOR)
    kind = prop_def(MMABlockScaleKindAttr)
    cta_group = prop_def(CTAGroupKindAttr, prop_name="ctaGroup")
    block_scale = prop_def(
        Tcgen05MMABlockScaleAttr,
        Tcgen05MMABlockScaleAttr(Tcgen05MMABlockScale.DEFAULT),
        prop_name="blockScale",
    )

    def __init__(
        self,
        product: Tcgen05Product,
        scale_a: SSAValue,
        scale_b: SSAValue,
        kind: MMABlockScaleKind,
        *,
        cta_group: CTAGroupKind = CTAGroupKind.CTA_1,
        block_scale: Tcgen05MMABlockScale = Tcgen05MMABlockScale.DEFAULT,
        collector_op: Tcgen05MMACollectorOp = _Collector.DISCARD,
    ) -> None:
        super().__init__(
            [*product.values(), scale_a, scale_b],
            kind=kind,
            cta_group=cta_group,
            block_scale=block_scale,
            collector_op=collector_op,
        )

    def verify_(self) -> None:
        is_nv = self.kind.data is MMABlockScaleKind.MXF4NVF4
        lacking = Tcgen05MMABlockScale.DEFAULT if is_nv else Tcgen05MMABlockScale.BLOCK16
        require(
            self.block_scale.data is not lacking,
            f"of kind {self.kind.data} has no block scale '{lacking}'",
        )

    def requires(self) -> RequiresSM:
        is_sparse = isinstance(self, _Metadata)
        if is_sparse and self.kind.data is not MMABlockScaleKind.MXF8F6F4:
            return RequiresSM("100a 103a 110a", 88)
        return RequiresSM(BLACKWELL, 88)

    def intrinsic_call(self) -> IntrinsicCall:
        block = self.block_scale.data is not Tcgen05MMABlockScale.DEFAULT and self.block_scale
        flags = [IntegerAttr(self.cta_group.size, i32), _code(self.collector_op.data)]
        return IntrinsicCall(self._name(self.kind, "block_scale", block), [*self.operands, *flags])


class Tcgen05WeightStationaryOp(Tcgen05ProductOp):
    """Keeps B in a collector buffer between products, and can take some of its columns as zero."""

    zeroColMask = opt_operand_def(i64)
    kind = prop_def(Tcgen05MMAKindAttr)
    collector_b_buffer = prop_def(
        Tcgen05MMACollectorBBufferAttr,
        Tcgen05MMACollectorBBufferAttr(Tcgen05MMACollectorBBuffer.B0),
        prop_name="collectorBBuffer",
    )

    def __init__(
        self,
        product: Tcgen05Product,
        kind: Tcgen05MMAKind,
        *,
        buffer: Tcgen05MMACollectorBBuffer = Tcgen05MMACollectorBBuffer.B0,
        collector_op: Tcgen05MMACollectorOp = _Collector.DISCARD,
        zero_col_mask: SSAValue | None = None,
    ) -> None:
        super().__init__(
            [*product.values(), zero_col_mask],
            kind=kind,
            collector_b_buffer=buffer,
            collector_op=collector_op,
        )

    def requires(self) -> RequiresSM:
        return _WHOLE_CHIPS if self.kind.data is Tcgen05MMAKind.I8 else super().requires()

    def intrinsic_call(self) -> IntrinsicCall:
        flags = (self.kind.data, self.collector_b_buffer.data, self.collector_op.data)
        return IntrinsicCall(
            self._name(self.zeroColMask and "zero_col_mask"), [*self.operands, *map(_code, flags)]
        )


# IRDL numbers operands in the order of the bases, so these go before the family's own.


class _Dense:
    matrixD = operand_def(TENSOR)
    matrixA = operand_def(_MATRIX_A)
    matrixB = operand_def(i64)
    idesc = operand_def(i32)
    enableInputD = operand_def(i1)


class _Metadata:
    sparseMetadata = operand_def(TENSOR)


class Tcgen05MMAOp(_Dense, Tcgen05UnscaledOp, op="nvvm.tcgen05.mma"):
    assembly_format = f"{_DENSE} {_SCALE_AND_MASK} {_TYPES}"


class Tcgen05MMASparseOp(_Dense, _Metadata, Tcgen05UnscaledOp, op="nvvm.tcgen05.mma.sp"):
    assembly_format = f"{_SPARSE} {_SCALE_AND_MASK} {_TYPES}"


class Tcgen05MMABlockScaleOp(_Dense, Tcgen05BlockScaledOp, op="nvvm.tcgen05.mma.block_scale"):
    assembly_format = f"{_DENSE} `,` $scaleA `,` $scaleB {_TYPES}"


class Tcgen05MMASparseBlockScaleOp(
    _Dense, _Metadata, Tcgen05BlockScaledOp, op="nvvm.tcgen05.mma.sp.block_scale"
):
    assembly_format = f"{_SPARSE} `,` $scaleA `,` $scaleB {_TYPES}"


class Tcgen05MMAWsOp(_Dense, Tcgen05WeightStationaryOp, op="nvvm.tcgen05.mma.ws"):
    assembly_format = f"{_DENSE} (`,` $zeroColMask^)? {_TYPES}"


class Tcgen05MMAWsSparseOp(
    _Dense, _Metadata, Tcgen05WeightStationaryOp, op="nvvm.tcgen05.mma.ws.sp"
):
    assembly_format = f"{_SPARSE} (`,` $zeroColMask^)? {_TYPES}"
