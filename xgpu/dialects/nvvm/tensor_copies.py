"""Asynchronous copies of a box of a tensor, which a tensor map describes."""

from collections.abc import Sequence

from xdsl.dialects.builtin import BoolAttr, IntegerAttr, i1, i16, i32, i64
from xdsl.ir import SSAValue
from xdsl.irdl import (
    operand_def,
    opt_operand_def,
    opt_prop_def,
    prop_def,
    traits_def,
    var_operand_def,
)

from xgpu.dialects.llvm.types import PointerType
from xgpu.dialects.utils import SEGMENTED, IntrinsicCall, one_of, require
from xgpu.ir import Convergent

from .base import (
    BLACKWELL,
    FALSE,
    GENERIC,
    SHARED,
    SHARED_CLUSTER,
    NVVMOp,
    dotted,
    flagged,
    llvm_nvvm,
)
from .enums import (
    CTAGroupKind,
    CTAGroupKindAttr,
    TMALoadMode,
    TMALoadModeAttr,
    TMAReduxKind,
    TMAReduxKindAttr,
    TMAStoreMode,
    TMAStoreModeAttr,
)
from .requirements import RequiresSM

_BOX = "`box` `[` $coordinates `]`"
_OFFSETS = "(`im2col` `[` $im2colOffsets^ `]`)?"
_HINT = "(`l2_cache_hint` `=` $l2CacheHint^)?"
_FOUR_ROWS = (TMALoadMode.TILE_GATHER4, TMAStoreMode.TILE_SCATTER4)
_WIDE = (TMALoadMode.IM2COL_W, TMALoadMode.IM2COL_W_128)
_LOAD_TILE, _STORE_TILE = TMALoadModeAttr(TMALoadMode.TILE), TMAStoreModeAttr(TMAStoreMode.TILE)
_HOPPER, _BLACKWELL = RequiresSM(90, 80), RequiresSM(BLACKWELL, 86)


def _verify_box(mode: TMALoadMode | TMAStoreMode, coordinates: Sequence[SSAValue]) -> None:
    least = 5 if mode in _FOUR_ROWS else 3 if mode.startswith("im2col") else 1
    expected = "5" if least == 5 else f"{least} to 5"
    require(
        least <= len(coordinates) <= 5,
        f"needs {expected} coordinates in mode '{mode}', not {len(coordinates)}",
    )


def _verify_load(
    mode: TMALoadMode, coordinates: Sequence[SSAValue], offsets: Sequence[SSAValue]
) -> None:
    _verify_box(mode, coordinates)
    expected = 2 if mode in _WIDE else len(coordinates) - 2 if mode is TMALoadMode.IM2COL else 0
    require(
        len(offsets) == expected,
        f"needs {expected} im2col offsets in mode '{mode}', not {len(offsets)}",
    )


def _intrinsic(
    action: str, mode: TMALoadMode | TMAStoreMode, coordinates: Sequence[SSAValue]
) -> str:
    rank = 2 if mode in _FOUR_ROWS else len(coordinates)
    return llvm_nvvm("cp.async.bulk.tensor", action, mode.replace("_", "."), f"{rank}d")


class CpAsyncBulkTensorGlobalToSharedClusterOp(
    NVVMOp, op="nvvm.cp.async.bulk.tensor.shared.cluster.global"
):
    """Starts to load a box into shared memory, and counts its bytes on `mbar`."""

    dstMem = operand_def(one_of(SHARED, SHARED_CLUSTER))
    tmaDescriptor = operand_def(GENERIC)
    coordinates = var_operand_def(i32)
    mbar = operand_def(SHARED)
    im2colOffsets = var_operand_def(i16)
    multicastMask = opt_operand_def(i16)
    l2CacheHint = opt_operand_def(i64)
    predicate = opt_operand_def(i1)
    mode = prop_def(TMALoadModeAttr, _LOAD_TILE)
    is_cta_only = prop_def(BoolAttr, FALSE, prop_name="isCTAOnly")
    group = opt_prop_def(CTAGroupKindAttr)
    irdl_options = SEGMENTED
    traits = traits_def(Convergent(), RequiresSM(90, 80, verified=True))
    assembly_format = (
        f"$dstMem `,` $tmaDescriptor `,` $mbar `,` {_BOX} {_OFFSETS} "
        f"(`multicast_mask` `=` $multicastMask^)? {_HINT} (`predicate` `=` $predicate^)? "
        "attr-dict `:` type($dstMem) `,` type($tmaDescriptor)"
    )

    def __init__(
        self,
        dst: SSAValue,
        descriptor: SSAValue,
        coordinates: Sequence[SSAValue],
        mbar: SSAValue,
        *,
        mode: TMALoadMode = TMALoadMode.TILE,
        im2col_offsets: Sequence[SSAValue] = (),
        multicast_mask: SSAValue | None = None,
        l2_cache_hint: SSAValue | None = None,
        predicate: SSAValue | None = None,
        group: CTAGroupKind | None = None,
    ) -> None:
        options = [im2col_offsets, multicast_mask, l2_cache_hint, predicate]
        super().__init__(
            [dst, descriptor, coordinates, mbar, *options],
            mode=mode,
            is_cta_only=dst.type == SHARED and predicate is None,
            group=group,
        )

    def verify_(self) -> None:
        if self.predicate:
            require(not self.is_cta_only, "takes no predicate with 'isCTAOnly'")
            require(
                self.mode.data in (TMALoadMode.TILE, TMALoadMode.IM2COL),
                f"takes no predicate in mode '{self.mode.data}'",
            )
        elif self.is_cta_only:
            require(self.dstMem.type == SHARED, f"writes to {SHARED} with 'isCTAOnly'")
            require(
                not (self.multicastMask or self.group),
                "takes no 'multicast_mask' or 'group' with 'isCTAOnly'",
            )
        else:
            require(
                self.dstMem.type == SHARED_CLUSTER,
                f"writes to {SHARED_CLUSTER} without 'isCTAOnly'",
            )
        _verify_load(self.mode.data, self.coordinates, self.im2colOffsets)

    def requires(self) -> RequiresSM:
        if self.is_cta_only and self.mode.data is not TMALoadMode.IM2COL_W_128:
            return RequiresSM(
                90 if self.mode.data in (TMALoadMode.TILE, TMALoadMode.IM2COL) else 100, 86
            )
        return _BLACKWELL if self.group or self.mode.data in (*_WIDE, *_FOUR_ROWS) else _HOPPER

    def needs_inline_ptx(self) -> bool:
        return self.predicate is not None

    def intrinsic_call(self) -> IntrinsicCall:
        name = _intrinsic(
            "g2s.cta" if self.is_cta_only else "g2s", self.mode.data, self.coordinates
        )
        copy = [self.dstMem, self.mbar, self.tmaDescriptor, *self.coordinates, *self.im2colOffsets]
        hint, has_hint = flagged(self.l2CacheHint, i64)
        if self.is_cta_only:
            return IntrinsicCall(name, [*copy, hint, has_hint])
        mask, has_mask = flagged(self.multicastMask, i16)
        group = IntegerAttr(self.group.size if self.group else 0, i32)
        return IntrinsicCall(name, [*copy, mask, hint, has_mask, has_hint, group])


class CpAsyncBulkTensorPrefetchOp(NVVMOp, op="nvvm.cp.async.bulk.tensor.prefetch"):
    """Starts to bring a box into the L2 cache."""

    tmaDescriptor = operand_def(GENERIC)
    coordinates = var_operand_def(i32)
    im2colOffsets = var_operand_def(i16)
    l2CacheHint = opt_operand_def(i64)
    mode = prop_def(TMALoadModeAttr, _LOAD_TILE)
    irdl_options = SEGMENTED
    traits = traits_def(Convergent(), _HOPPER)
    assembly_format = (
        f"$tmaDescriptor `,` {_BOX} {_OFFSETS} {_HINT} attr-dict `:` type($tmaDescriptor)"
    )

    def __init__(
        self,
        descriptor: SSAValue,
        coordinates: Sequence[SSAValue],
        *,
        mode: TMALoadMode = TMALoadMode.TILE,
        im2col_offsets: Sequence[SSAValue] = (),
        l2_cache_hint: SSAValue | None = None,
    ) -> None:
        super().__init__([descriptor, coordinates, im2col_offsets, l2_cache_hint], mode=mode)

    def verify_(self) -> None:
        _verify_load(self.mode.data, self.coordinates, self.im2colOffsets)

    def requires(self) -> RequiresSM:
        return _BLACKWELL if self.mode.data in (*_WIDE, *_FOUR_ROWS) else _HOPPER

    def intrinsic_call(self) -> IntrinsicCall:
        box = [self.tmaDescriptor, *self.coordinates, *self.im2colOffsets]
        return IntrinsicCall(
            _intrinsic("prefetch", self.mode.data, self.coordinates),
            [*box, *flagged(self.l2CacheHint, i64)],
        )


class CpAsyncBulkTensorSharedCTAToGlobalOp(
    NVVMOp, op="nvvm.cp.async.bulk.tensor.global.shared.cta"
):
    """Starts to store a box from shared memory."""

    tmaDescriptor = operand_def(GENERIC)
    srcMem = operand_def(SHARED)
    coordinates = var_operand_def(i32)
    l2CacheHint = opt_operand_def(i64)
    predicate = opt_operand_def(i1)
    mode = prop_def(TMAStoreModeAttr, _STORE_TILE)
    irdl_options = SEGMENTED
    traits = traits_def(Convergent(), _HOPPER)
    assembly_format = (
        f"$tmaDescriptor `,` $srcMem `,` {_BOX} {_HINT} (`,` `predicate` `=` $predicate^)? "
        "attr-dict `:` type($tmaDescriptor) `,` short(type($srcMem))"
    )

    def __init__(
        self,
        descriptor: SSAValue,
        src: SSAValue,
        coordinates: Sequence[SSAValue],
        *,
        mode: TMAStoreMode = TMAStoreMode.TILE,
        l2_cache_hint: SSAValue | None = None,
        predicate: SSAValue | None = None,
    ) -> None:
        super().__init__([descriptor, src, coordinates, l2_cache_hint, predicate], mode=mode)

    def verify_(self) -> None:
        require(
            not self.predicate or (self.mode == _STORE_TILE and not self.l2CacheHint),
            "takes a predicate only in mode 'tile' and without a cache hint",
        )
        _verify_box(self.mode.data, self.coordinates)

    def requires(self) -> RequiresSM:
        return _BLACKWELL if self.mode.data in _FOUR_ROWS else _HOPPER

    def needs_inline_ptx(self) -> bool:
        return self.predicate is not None

    def intrinsic_call(self) -> IntrinsicCall:
        copy = [self.srcMem, self.tmaDescriptor, *self.coordinates]
        return IntrinsicCall(
            _intrinsic("s2g", self.mode.data, self.coordinates),
            [*copy, *flagged(self.l2CacheHint, i64)],
        )


class CpAsyncBulkTensorReduceOp(NVVMOp, op="nvvm.cp.async.bulk.tensor.reduce"):
    """Starts to combine a box in shared memory into the tensor."""

    tmaDescriptor = operand_def(PointerType)
    srcMem = operand_def(SHARED)
    coordinates = var_operand_def(i32)
    l2CacheHint = opt_operand_def(i64)
    red_kind = prop_def(TMAReduxKindAttr, prop_name="redKind")
    mode = prop_def(TMAStoreModeAttr, _STORE_TILE)
    irdl_options = SEGMENTED
    traits = traits_def(Convergent(), _HOPPER)
    assembly_format = (
        f"$tmaDescriptor `,` $srcMem `,` {_BOX} {_HINT} attr-dict `:` type($tmaDescriptor) `,` "
        "short(type($srcMem))"
    )

    def __init__(
        self,
        descriptor: SSAValue,
        src: SSAValue,
        coordinates: Sequence[SSAValue],
        kind: TMAReduxKind,
        *,
        mode: TMAStoreMode = TMAStoreMode.TILE,
        l2_cache_hint: SSAValue | None = None,
    ) -> None:
        super().__init__([descriptor, src, coordinates, l2_cache_hint], red_kind=kind, mode=mode)

    def verify_(self) -> None:
        require(self.mode.data not in _FOUR_ROWS, f"has no mode '{self.mode.data}'")
        _verify_box(self.mode.data, self.coordinates)

    def intrinsic_call(self) -> IntrinsicCall:
        self._expect_pointer(self.tmaDescriptor, GENERIC)
        copy = [self.srcMem, self.tmaDescriptor, *self.coordinates]
        name = _intrinsic(dotted("reduce", self.red_kind), self.mode.data, self.coordinates)
        return IntrinsicCall(name, [*copy, *flagged(self.l2CacheHint, i64)])
