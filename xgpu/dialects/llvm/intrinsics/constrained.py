"""Conversions with a stated rounding mode and behaviour on floating-point exceptions."""

from collections.abc import Set

from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Attribute, Operation
from xdsl.irdl import operand_def, prop_def, result_def, traits_def
from xdsl.traits import EffectInstance, MemoryEffect, MemoryEffectKind
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.llvm.constraints import ANY_TYPE
from xgpu.dialects.llvm.enums import FPExceptionBehavior, RoundingMode
from xgpu.dialects.llvm.syntax import Value
from xgpu.dialects.utils import CodeOf, IntrinsicCall

from .base import LLVMIntrinsicOp


class _EnvironmentEffect(MemoryEffect):
    @classmethod
    def get_effects(cls, op: Operation) -> Set[EffectInstance]:
        """Effects on the rounding mode and the exception flags, which count as memory."""
        assert isinstance(op, ConstrainedOp)
        effects = set[EffectInstance]()
        if op.properties.get("roundingmode") == RoundingMode.DYNAMIC.attr():
            effects.add(EffectInstance(MemoryEffectKind.READ))
        if FPExceptionBehavior.of(op.exceptions) is FPExceptionBehavior.STRICT:
            effects.add(EffectInstance(MemoryEffectKind.WRITE))
        return effects


class ConstrainedOp(LLVMIntrinsicOp):
    arg_0 = operand_def(ANY_TYPE)
    exceptions = prop_def(CodeOf(FPExceptionBehavior), prop_name="fpExceptionBehavior")
    res = result_def(ANY_TYPE)
    traits = traits_def(_EnvironmentEffect())

    def _constraints(self) -> list[StringAttr]:
        return [StringAttr(f"fpexcept.{FPExceptionBehavior.of(self.exceptions)}")]

    def intrinsic_call(self) -> IntrinsicCall:
        arguments = [self.arg_0, *self._constraints()]
        return IntrinsicCall(self.intrinsic_name(), arguments, [self.res.type, self.arg_0.type])


class _RoundingOp(ConstrainedOp):
    """A conversion that may be inexact."""

    roundingmode = prop_def(CodeOf(RoundingMode))
    assembly_format = (
        "$arg_0 $roundingmode $fpExceptionBehavior attr-dict `:` type($arg_0) `to` type($res)"
    )

    def __init__(
        self,
        value: Value,
        result_type: Attribute,
        *,
        rounding: RoundingMode,
        exceptions: FPExceptionBehavior = FPExceptionBehavior.IGNORE,
    ) -> None:
        self._build(
            [value],
            result_type,
            roundingmode=rounding.attr(),
            fpExceptionBehavior=exceptions.attr(),
        )

    def verify_(self) -> None:
        if RoundingMode.of(self.roundingmode) is RoundingMode.INVALID:
            raise VerifyException("needs a valid rounding mode")

    def _constraints(self) -> list[StringAttr]:
        return [StringAttr(f"round.{RoundingMode.of(self.roundingmode)}"), *super()._constraints()]


class ConstrainedFPTruncOp(_RoundingOp, op="llvm.intr.experimental.constrained.fptrunc"): ...


class ConstrainedSIToFPOp(_RoundingOp, op="llvm.intr.experimental.constrained.sitofp"): ...


class ConstrainedUIToFPOp(_RoundingOp, op="llvm.intr.experimental.constrained.uitofp"): ...


class ConstrainedFPExtOp(ConstrainedOp, op="llvm.intr.experimental.constrained.fpext"):
    """Widens a float, which is exact."""

    assembly_format = "$arg_0 $fpExceptionBehavior attr-dict `:` type($arg_0) `to` type($res)"

    def __init__(
        self,
        value: Value,
        result_type: Attribute,
        *,
        exceptions: FPExceptionBehavior = FPExceptionBehavior.IGNORE,
    ) -> None:
        self._build([value], result_type, fpExceptionBehavior=exceptions.attr())
