"""Barriers in shared memory, which count arrivals and the bytes of asynchronous copies."""

from xdsl.dialects.builtin import IndexType, IntegerType, i1, i32, i64
from xdsl.ir import SSAValue
from xdsl.irdl import operand_def, opt_operand_def, result_def, traits_def

from xgpu.dialects.utils import DialectOp, one_of
from xgpu.ir import Convergent

from .attributes import MBarrierGroupType, MBarrierTokenType

PREDICATE = "(`,` `predicate` `=` $predicate^)?"
_BARRIER = "$barriers `[` $mbarId `]`"
_GROUP = "attr-dict `:` short(type($barriers))"
_TOKEN = MBarrierTokenType()


class MBarrierCreateOp(DialectOp, op="nvgpu.mbarrier.create"):
    """The block's memory for a group of barriers, which are not yet initialised."""

    barriers = result_def(MBarrierGroupType)
    assembly_format = "attr-dict `->` short(type($barriers))"

    def __init__(self, type: MBarrierGroupType) -> None:
        super().__init__(result_types=[type])


class MBarrierGetOp(DialectOp, op="nvgpu.mbarrier.get"):
    """The address of a barrier, as an integer."""

    barriers = operand_def(MBarrierGroupType)
    mbarId = operand_def(IndexType)
    mbarrierPointer = result_def(one_of(i32, i64))
    assembly_format = f"{_BARRIER} {_GROUP} `->` type($mbarrierPointer)"

    def __init__(self, barriers: SSAValue, index: SSAValue, type: IntegerType = i32) -> None:
        super().__init__(operands=[barriers, index], result_types=[type])


class MBarrierOp(DialectOp):
    """An op on the barrier `barriers[mbarId]`. It may have any effect, as others wait for it."""

    traits = traits_def(Convergent())


class MBarrierInitOp(MBarrierOp, op="nvgpu.mbarrier.init"):
    """Makes a barrier expect `count` arrivals in each phase."""

    barriers = operand_def(MBarrierGroupType)
    count = operand_def(IndexType)
    mbarId = operand_def(IndexType)
    predicate = opt_operand_def(i1)
    assembly_format = f"{_BARRIER} `,` $count {PREDICATE} {_GROUP}"

    def __init__(
        self,
        barriers: SSAValue,
        index: SSAValue,
        count: SSAValue,
        predicate: SSAValue | None = None,
    ) -> None:
        super().__init__(operands=[barriers, count, index, predicate])


class MBarrierArriveOp(MBarrierOp, op="nvgpu.mbarrier.arrive"):
    barriers = operand_def(MBarrierGroupType)
    mbarId = operand_def(IndexType)
    token = result_def(MBarrierTokenType)
    assembly_format = f"{_BARRIER} {_GROUP} `->` type($token)"

    def __init__(self, barriers: SSAValue, index: SSAValue) -> None:
        super().__init__(operands=[barriers, index], result_types=[_TOKEN])


class MBarrierArriveNoCompleteOp(MBarrierOp, op="nvgpu.mbarrier.arrive.nocomplete"):
    """Arrives `count` times, which must not complete the phase."""

    barriers = operand_def(MBarrierGroupType)
    mbarId = operand_def(IndexType)
    count = operand_def(IndexType)
    token = result_def(MBarrierTokenType)
    assembly_format = f"{_BARRIER} `,` $count {_GROUP} `->` type($token)"

    def __init__(self, barriers: SSAValue, index: SSAValue, count: SSAValue) -> None:
        super().__init__(operands=[barriers, index, count], result_types=[_TOKEN])


class MBarrierArriveExpectTxOp(MBarrierOp, op="nvgpu.mbarrier.arrive.expect_tx"):
    """Makes the phase wait for `txcount` more bytes, and arrives."""

    barriers = operand_def(MBarrierGroupType)
    txcount = operand_def(IndexType)
    mbarId = operand_def(IndexType)
    predicate = opt_operand_def(i1)
    assembly_format = f"{_BARRIER} `,` $txcount {PREDICATE} {_GROUP}"

    def __init__(
        self,
        barriers: SSAValue,
        index: SSAValue,
        bytes: SSAValue,
        predicate: SSAValue | None = None,
    ) -> None:
        super().__init__(operands=[barriers, bytes, index, predicate])


class MBarrierTestWaitOp(MBarrierOp, op="nvgpu.mbarrier.test.wait"):
    """Whether the phase of `token` is complete. It does not wait."""

    barriers = operand_def(MBarrierGroupType)
    token = operand_def(MBarrierTokenType)
    mbarId = operand_def(IndexType)
    waitComplete = result_def(i1)
    assembly_format = f"{_BARRIER} `,` $token {_GROUP} `,` type($token)"

    def __init__(self, barriers: SSAValue, index: SSAValue, token: SSAValue) -> None:
        super().__init__(operands=[barriers, token, index], result_types=[i1])


class MBarrierTryWaitParityOp(MBarrierOp, op="nvgpu.mbarrier.try_wait.parity"):
    """Waits until the phase with the given parity is complete, and looks again each `ticks`."""

    barriers = operand_def(MBarrierGroupType)
    phaseParity = operand_def(i1)
    ticks = operand_def(IndexType)
    mbarId = operand_def(IndexType)
    assembly_format = f"{_BARRIER} `,` $phaseParity `,` $ticks {_GROUP}"

    def __init__(
        self, barriers: SSAValue, index: SSAValue, parity: SSAValue, ticks: SSAValue
    ) -> None:
        super().__init__(operands=[barriers, parity, ticks, index])
