"""Ops that the threads of a warp run together."""

from xdsl.dialects.builtin import BoolAttr, IntegerAttr, UnitAttr, f32, i1, i32, i64
from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import operand_def, opt_operand_def, opt_prop_def, prop_def, result_def, traits_def

from xgpu.dialects.llvm.types import StructType
from xgpu.dialects.utils import IntrinsicCall, one_of, require
from xgpu.ir import Convergent

from .base import FALSE, NVVMOp, expect_result, llvm_nvvm
from .enums import (
    MatchSyncKind,
    MatchSyncKindAttr,
    ReduxKind,
    ReduxKindAttr,
    ShflKind,
    ShflKindAttr,
    VoteSyncKind,
    VoteSyncKindAttr,
)
from .requirements import RequiresSM


def _with_predicate(type: Attribute) -> StructType:
    return StructType([type, i1])


class ShflOp(NVVMOp, op="nvvm.shfl.sync"):
    """Reads `val` from another lane, and optionally whether that lane was in range."""

    thread_mask = operand_def(i32)
    val = operand_def(one_of(i32, f32))
    offset = operand_def(i32)
    mask_and_clamp = operand_def(i32)
    kind = prop_def(ShflKindAttr)
    return_value_and_is_valid = opt_prop_def(UnitAttr)
    res = result_def()
    traits = traits_def(Convergent(), RequiresSM(30, 60, verified=True))
    assembly_format = (
        "$kind $thread_mask `,` $val `,` $offset `,` $mask_and_clamp attr-dict `:` type($val) "
        "`->` type($res)"
    )

    def __init__(
        self,
        thread_mask: SSAValue,
        val: SSAValue,
        offset: SSAValue,
        mask_and_clamp: SSAValue,
        kind: ShflKind,
        *,
        return_value_and_is_valid: bool = False,
    ) -> None:
        type = _with_predicate(val.type) if return_value_and_is_valid else val.type
        super().__init__(
            [thread_mask, val, offset, mask_and_clamp],
            [type],
            kind=kind,
            return_value_and_is_valid=return_value_and_is_valid,
        )

    def verify_(self) -> None:
        if self.return_value_and_is_valid:
            expect_result(self, _with_predicate(self.val.type), "with 'return_value_and_is_valid'")
        else:
            expect_result(self, self.val.type, "without 'return_value_and_is_valid'")

    def intrinsic_name(self) -> str:
        return llvm_nvvm("shfl.sync", self.kind, self.val.type) + (
            "p" if self.return_value_and_is_valid else ""
        )


class VoteSyncOp(NVVMOp, op="nvvm.vote.sync"):
    """Combines a predicate over the lanes in `mask`."""

    mask = operand_def(i32)
    pred = operand_def(i1)
    kind = prop_def(VoteSyncKindAttr)
    res = result_def()
    traits = traits_def(Convergent())
    assembly_format = "$kind $mask `,` $pred attr-dict `->` type($res)"

    def __init__(self, mask: SSAValue, pred: SSAValue, kind: VoteSyncKind) -> None:
        super().__init__([mask, pred], [self._result_type(kind)], kind=kind)

    @staticmethod
    def _result_type(kind: VoteSyncKind) -> Attribute:
        return i32 if kind is VoteSyncKind.BALLOT else i1

    def verify_(self) -> None:
        expect_result(self, self._result_type(self.kind.data), f"for '{self.kind.data}'")

    def intrinsic_name(self) -> str:
        return llvm_nvvm("vote", self.kind, "sync")


class MatchSyncOp(NVVMOp, op="nvvm.match.sync"):
    """The mask of the lanes that hold the same `val`."""

    thread_mask = operand_def(i32)
    val = operand_def(one_of(i32, i64))
    kind = prop_def(MatchSyncKindAttr)
    res = result_def()
    traits = traits_def(Convergent(), RequiresSM(70, 60))
    assembly_format = "$kind $thread_mask `,` $val attr-dict `:` type($val) `->` type($res)"

    def __init__(self, thread_mask: SSAValue, val: SSAValue, kind: MatchSyncKind) -> None:
        super().__init__([thread_mask, val], [self._result_type(kind)], kind=kind)

    @staticmethod
    def _result_type(kind: MatchSyncKind) -> Attribute:
        return _with_predicate(i32) if kind is MatchSyncKind.ALL else i32

    def verify_(self) -> None:
        expect_result(self, self._result_type(self.kind.data), f"for '{self.kind.data}'")

    def intrinsic_name(self) -> str:
        return llvm_nvvm("match", self.kind, "sync", self.val.type) + (
            "p" if self.kind.data is MatchSyncKind.ALL else ""
        )


class ReduxOp(NVVMOp, op="nvvm.redux.sync"):
    """Reduces `val` over the lanes in a mask."""

    val = operand_def(one_of(i32, f32))
    mask_and_clamp = operand_def(i32)
    kind = prop_def(ReduxKindAttr)
    abs = prop_def(BoolAttr, FALSE)
    nan = prop_def(BoolAttr, FALSE)
    res = result_def()
    traits = traits_def(Convergent(), RequiresSM(80, 70, verified=True))
    assembly_format = "$kind $val `,` $mask_and_clamp attr-dict `:` type($val) `->` type($res)"

    def __init__(
        self,
        val: SSAValue,
        mask_and_clamp: SSAValue,
        kind: ReduxKind,
        *,
        abs: bool = False,
        nan: bool = False,
    ) -> None:
        super().__init__([val, mask_and_clamp], [val.type], kind=kind, abs=abs, nan=nan)

    def verify_(self) -> None:
        type = f32 if self.kind.data in (ReduxKind.FMIN, ReduxKind.FMAX) else i32
        require(self.val.type == type, f"'{self.kind.data}' reduces {type}, not {self.val.type}")
        require(type == f32 or not (self.abs or self.nan), "takes 'abs' and 'nan' only with f32")
        expect_result(self, type)

    def requires(self) -> RequiresSM:
        return RequiresSM("100f", 86) if self.val.type == f32 else super().requires()

    def intrinsic_name(self) -> str:
        return llvm_nvvm("redux.sync", self.kind, self.abs and "abs", self.nan and "NaN")


class SyncWarpOp(NVVMOp, op="nvvm.bar.warp.sync"):
    """Waits for the lanes in `mask`, and orders their memory accesses."""

    mask = operand_def(i32)
    traits = traits_def(Convergent())
    assembly_format = "$mask attr-dict `:` type($mask)"

    def __init__(self, mask: SSAValue) -> None:
        super().__init__([mask])


class ElectSyncOp(NVVMOp, op="nvvm.elect.sync"):
    """True in one of the lanes in `membermask`, which by default holds them all."""

    membermask = opt_operand_def(i32)
    pred = result_def(i1)
    traits = traits_def(Convergent(), RequiresSM(90, 80))
    assembly_format = "($membermask^)? attr-dict `->` type($pred)"

    def __init__(self, membermask: SSAValue | None = None) -> None:
        super().__init__([membermask], [i1])

    def intrinsic_call(self) -> IntrinsicCall:
        return IntrinsicCall(self.intrinsic_name(), [self.membermask or IntegerAttr(-1, i32)])
