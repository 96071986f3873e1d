"""Barriers that are 64-bit objects in shared memory."""

from xdsl.dialects.builtin import BoolAttr, IntegerAttr, i1, i32, i64
from xdsl.ir import SSAValue
from xdsl.irdl import operand_def, opt_operand_def, opt_result_def, prop_def, result_def, traits_def

from xgpu.dialects.utils import IntrinsicCall, one_of, require
from xgpu.ir import Convergent

from .base import FALSE, GENERIC, SHARED, SHARED_CLUSTER, NVVMOp, dotted, llvm_nvvm
from .enums import MemScopeKind, MemScopeKindAttr
from .requirements import RequiresSM

_IN_BLOCK = one_of(GENERIC, SHARED)
_IN_CLUSTER = one_of(GENERIC, SHARED, SHARED_CLUSTER)
_PREDICATE = "(`,` `predicate` `=` $predicate^)?"


class BlockMBarrierOp(NVVMOp):
    """An op whose intrinsic has one form for a generic address and one for a shared address."""

    traits = traits_def(Convergent(), RequiresSM(80, 70))

    def intrinsic_name(self) -> str:
        return dotted(super().intrinsic_name(), self.operands[0].type == SHARED and "shared")


class MBarrierInitOp(BlockMBarrierOp, op="nvvm.mbarrier.init"):
    """Makes a barrier that expects `count` arrivals in each phase."""

    addr = operand_def(_IN_BLOCK)
    count = operand_def(i32)
    predicate = opt_operand_def(i1)
    assembly_format = f"$addr `,` $count {_PREDICATE} attr-dict `:` type(operands)"

    def __init__(
        self, addr: SSAValue, count: SSAValue, *, predicate: SSAValue | None = None
    ) -> None:
        super().__init__([addr, count, predicate])

    def needs_inline_ptx(self) -> bool:
        return self.predicate is not None


class MBarrierInvalOp(BlockMBarrierOp, op="nvvm.mbarrier.inval"):
    """Ends the life of a barrier."""

    addr = operand_def(_IN_BLOCK)
    assembly_format = "$addr attr-dict `:` type(operands)"

    def __init__(self, addr: SSAValue) -> None:
        super().__init__([addr])


class MBarrierNocompleteOp(BlockMBarrierOp):
    """Arrives `count` times, which must not complete the phase."""

    addr = operand_def(_IN_BLOCK)
    count = operand_def(i32)
    res = result_def(i64)
    assembly_format = "$addr `,` $count attr-dict `:` type(operands) `->` type($res)"

    def __init__(self, addr: SSAValue, count: SSAValue) -> None:
        super().__init__([addr, count], [i64])


class MBarrierArriveNocompleteOp(MBarrierNocompleteOp, op="nvvm.mbarrier.arrive.nocomplete"):
    INTRINSIC = "llvm.nvvm.mbarrier.arrive.noComplete"


class MBarrierArriveDropNocompleteOp(
    MBarrierNocompleteOp, op="nvvm.mbarrier.arrive_drop.nocomplete"
):
    INTRINSIC = "llvm.nvvm.mbarrier.arrive.drop.noComplete"


class CpAsyncMBarrierArriveOp(BlockMBarrierOp, op="nvvm.cp.async.mbarrier.arrive"):
    """Arrives once this thread's earlier `cp.async` copies are done."""

    addr = operand_def(_IN_BLOCK)
    noinc = prop_def(BoolAttr, FALSE)
    assembly_format = "$addr attr-dict `:` type(operands)"

    def __init__(self, addr: SSAValue, *, noinc: bool = False) -> None:
        super().__init__([addr], noinc=noinc)

    def intrinsic_name(self) -> str:
        return llvm_nvvm(
            "cp.async.mbarrier.arrive",
            self.noinc and "noinc",
            self.addr.type == SHARED and "shared",
        )


class MBarrierTryWaitParityOp(NVVMOp, op="nvvm.mbarrier.try_wait.parity"):
    """Loops until the phase with the given parity is complete."""

    addr = operand_def(_IN_BLOCK)
    phase = operand_def(i32)
    ticks = operand_def(i32)
    traits = traits_def(Convergent(), RequiresSM(90, 78))
    assembly_format = "$addr `,` $phase `,` $ticks attr-dict `:` type(operands)"

    def __init__(self, addr: SSAValue, phase: SSAValue, ticks: SSAValue) -> None:
        super().__init__([addr, phase, ticks])

    def needs_inline_ptx(self) -> bool:
        return True


class ScopedMBarrierOp(NVVMOp):
    """An op that synchronises the block or the cluster. Its intrinsic takes no generic address."""

    scope = prop_def(MemScopeKindAttr, MemScopeKindAttr(MemScopeKind.CTA))
    traits = traits_def(Convergent(), RequiresSM(90, 80))

    @property
    def is_remote(self) -> bool:
        """Whether the barrier may be in another block of the cluster."""
        return self.operands[0].type == SHARED_CLUSTER

    def verify_(self) -> None:
        require(
            self.scope.data in (MemScopeKind.CTA, MemScopeKind.CLUSTER),
            f"has the scope 'cta' or 'cluster', not '{self.scope.data}'",
        )
        require(
            not (self.is_remote and self.results),
            f"gives no result for a barrier in {SHARED_CLUSTER}",
        )

    def _name(self, *modifiers: object) -> str:
        space = "cluster" if self.is_remote else "cta"
        return dotted(
            "llvm", self.name.replace("_", "."), *modifiers, "scope", self.scope, "space", space
        )

    def intrinsic_name(self) -> str:
        return self._name()


class MBarrierTxOp(ScopedMBarrierOp):
    """Raises or lowers the count of bytes that the phase waits for."""

    addr = operand_def(one_of(SHARED, SHARED_CLUSTER))
    txcount = operand_def(i32)
    assembly_format = "$addr `,` $txcount attr-dict `:` type(operands)"

    def __init__(
        self, addr: SSAValue, txcount: SSAValue, *, scope: MemScopeKind = MemScopeKind.CTA
    ) -> None:
        super().__init__([addr, txcount], scope=scope)


class MBarrierExpectTxOp(MBarrierTxOp, op="nvvm.mbarrier.expect_tx"): ...


class MBarrierCompleteTxOp(MBarrierTxOp, op="nvvm.mbarrier.complete_tx"): ...


class OrderedMBarrierOp(ScopedMBarrierOp):
    """An arrival, which releases, or a wait, which acquires. A `relaxed` one does neither."""

    relaxed = prop_def(BoolAttr, FALSE)

    def requires(self) -> RequiresSM:
        return RequiresSM(90, 86) if self.relaxed else super().requires()

    def _is_plain(self) -> bool:
        return not (self.relaxed or self.is_remote or self.scope.data is MemScopeKind.CLUSTER)

    def intrinsic_name(self) -> str:
        return self._name(self.relaxed and "relaxed")


class MBarrierArrivalOp(OrderedMBarrierOp):
    """Arrives, and may give the barrier's state. `drop` also leaves the later phases."""

    res = opt_result_def(i64)


class MBarrierCountedArrivalOp(MBarrierArrivalOp):
    addr = operand_def(_IN_CLUSTER)
    count = opt_operand_def(i32)
    assembly_format = "$addr (`,` $count^)? attr-dict `:` type($addr) (`->` type($res)^)?"

    def __init__(
        self,
        addr: SSAValue,
        count: SSAValue | None = None,
        *,
        scope: MemScopeKind = MemScopeKind.CTA,
        relaxed: bool = False,
    ) -> None:
        state = None if addr.type == SHARED_CLUSTER else i64
        super().__init__([addr, count], [state], scope=scope, relaxed=relaxed)

    def intrinsic_call(self) -> IntrinsicCall:
        return IntrinsicCall(self.intrinsic_name(), [self.addr, self.count or IntegerAttr(1, i32)])


class MBarrierArriveOp(MBarrierCountedArrivalOp, op="nvvm.mbarrier.arrive"):
    def requires(self) -> RequiresSM:
        return RequiresSM(80, 70) if self._is_plain() and not self.count else super().requires()

    def intrinsic_call(self) -> IntrinsicCall:
        if self._is_plain() and not self.count:
            return IntrinsicCall(llvm_nvvm("mbarrier.arrive.shared"), [self.addr])
        return super().intrinsic_call()


class MBarrierArriveDropOp(MBarrierCountedArrivalOp, op="nvvm.mbarrier.arrive_drop"): ...


class MBarrierArriveExpectTxOp(MBarrierArrivalOp, op="nvvm.mbarrier.arrive.expect_tx"):
    addr = operand_def(_IN_CLUSTER)
    txcount = operand_def(i32)
    predicate = opt_operand_def(i1)
    assembly_format = (
        f"$addr `,` $txcount {_PREDICATE} attr-dict `:` type(operands) (`->` type($res)^)?"
    )

    def __init__(
        self,
        addr: SSAValue,
        txcount: SSAValue,
        *,
        scope: MemScopeKind = MemScopeKind.CTA,
        relaxed: bool = False,
        predicate: SSAValue | None = None,
    ) -> None:
        state = None if predicate or addr.type == SHARED_CLUSTER else i64
        super().__init__([addr, txcount, predicate], [state], scope=scope, relaxed=relaxed)

    def verify_(self) -> None:
        super().verify_()
        require(
            not self.predicate or (self._is_plain() and not self.res),
            "with a predicate must stay within the block, not be relaxed and give no result",
        )

    def needs_inline_ptx(self) -> bool:
        return self.predicate is not None


class MBarrierArriveDropExpectTxOp(MBarrierArrivalOp, op="nvvm.mbarrier.arrive_drop.expect_tx"):
    addr = operand_def(_IN_CLUSTER)
    txcount = operand_def(i32)
    assembly_format = "$addr `,` $txcount attr-dict `:` type(operands) (`->` type($res)^)?"

    def __init__(
        self,
        addr: SSAValue,
        txcount: SSAValue,
        *,
        scope: MemScopeKind = MemScopeKind.CTA,
        relaxed: bool = False,
    ) -> None:
        state = None if addr.type == SHARED_CLUSTER else i64
        super().__init__([addr, txcount], [state], scope=scope, relaxed=relaxed)


class MBarrierWaitOp(OrderedMBarrierOp):
    """Whether a phase is complete. It is named by an i64 state, or by its i32 parity."""

    res = result_def(i1)

    def intrinsic_name(self) -> str:
        _, phase, *time_limit = self.operands
        return self._name(
            phase.type == i32 and "parity", time_limit and "tl", self.relaxed and "relaxed"
        )


class MBarrierTestWaitOp(MBarrierWaitOp, op="nvvm.mbarrier.test.wait"):
    addr = operand_def(_IN_BLOCK)
    stateOrPhase = operand_def(one_of(i64, i32))
    assembly_format = "$addr `,` $stateOrPhase attr-dict `:` type(operands) `->` type($res)"

    def __init__(
        self,
        addr: SSAValue,
        state_or_phase: SSAValue,
        *,
        scope: MemScopeKind = MemScopeKind.CTA,
        relaxed: bool = False,
    ) -> None:
        super().__init__([addr, state_or_phase], [i1], scope=scope, relaxed=relaxed)

    def requires(self) -> RequiresSM:
        return RequiresSM(80, 71) if self._is_plain() else super().requires()


class MBarrierTryWaitOp(MBarrierWaitOp, op="nvvm.mbarrier.try_wait"):
    """May suspend the thread, for at most `ticks` nanoseconds."""

    addr = operand_def(_IN_BLOCK)
    stateOrPhase = operand_def(one_of(i64, i32))
    ticks = opt_operand_def(i32)
    assembly_format = (
        "$addr `,` $stateOrPhase (`,` $ticks^)? attr-dict `:` type(operands) `->` type($res)"
    )

    def __init__(
        self,
        addr: SSAValue,
        state_or_phase: SSAValue,
        ticks: SSAValue | None = None,
        *,
        scope: MemScopeKind = MemScopeKind.CTA,
        relaxed: bool = False,
    ) -> None:
        super().__init__([addr, state_or_phase, ticks], [i1], scope=scope, relaxed=relaxed)
