"""Barriers and waits."""

from xdsl.dialects.builtin import IntegerAttr

from xgpu.dialects import amdgpu, llvm, rocdl
from xgpu.targets import Chipset
from xgpu.transforms.conversion import ConversionRewriter, Replacement

from .rules import GFX90A, RULES, require

_WHOLE_WORKGROUP = -1
_NO_LIMIT = 2**15 - 1


def _lds_fence(ordering: llvm.AtomicOrdering) -> llvm.FenceOp:
    fence = llvm.FenceOp(ordering, syncscope="workgroup")
    fence.attributes["llvm.mmra"] = llvm.MMRATagAttr("amdgpu-synchronize-as", "local")
    return fence


@RULES.on(amdgpu.LDSBarrierOp)
def lower_lds_barrier(
    op: amdgpu.LDSBarrierOp, rewriter: ConversionRewriter, chipset: Chipset
) -> Replacement:
    rewriter.insert(_lds_fence(llvm.AtomicOrdering.RELEASE))
    if chipset < GFX90A:
        # On these chips, LLVM waits for global memory too before any barrier that it can see.
        text = ";;;WARNING: BREAKS DEBUG WATCHES\ns_barrier"
        rewriter.insert(
            llvm.InlineAsmOp(text, "", [], None, has_side_effects=True, dialect=llvm.AsmDialect.ATT)
        )
    elif chipset.major < 12:
        rewriter.insert(rocdl.SBarrierOp())
    else:
        rewriter.insert(rocdl.BarrierSignalOp(_WHOLE_WORKGROUP))
        rewriter.insert(rocdl.BarrierWaitOp(_WHOLE_WORKGROUP))
    return _lds_fence(llvm.AtomicOrdering.ACQUIRE)


@RULES.on(amdgpu.SchedBarrierOp)
def lower_sched_barrier(
    op: amdgpu.SchedBarrierOp, rewriter: ConversionRewriter, chipset: Chipset
) -> Replacement:
    return rocdl.SchedBarrier(int(op.opts.data))


def _limit(*counts: IntegerAttr | None) -> int:
    """The sum of those counts that are given, which are unsigned."""
    given = [count.value.data % 2**32 for count in counts if count is not None]
    return min(sum(given), _NO_LIMIT) if given else _NO_LIMIT


def _waitcnt(chipset: Chipset, memory: int, export: int, ds: int) -> int:
    """The operand of `s_waitcnt`. A field that is all ones waits for nothing."""
    memory = min(memory, 15 if chipset.major < 9 else 63)
    export, ds = min(export, 7), min(ds, 15 if chipset.major < 10 else 63)
    if chipset.major == 11:
        return export | ds << 4 | memory << 10
    return memory & 15 | export << 4 | ds << 8 | (memory >> 4) << 14


@RULES.on(amdgpu.MemoryCounterWaitOp)
def lower_counter_wait(
    op: amdgpu.MemoryCounterWaitOp, rewriter: ConversionRewriter, chipset: Chipset
) -> Replacement:
    if chipset.major < 12:
        if op.tensor is not None:
            require(op, rocdl.WaitTensorcntOp, chipset)
        # One counter serves loads and stores.
        limits = _limit(op.load, op.store), _limit(op.exp), _limit(op.ds)
        return rocdl.SWaitcntOp(_waitcnt(chipset, *limits))
    for count, wait in (
        (op.ds, rocdl.WaitDscntOp),
        (op.load, rocdl.WaitLoadcntOp),
        (op.store, rocdl.WaitStorecntOp),
        (op.exp, rocdl.WaitExpcntOp),
        (op.tensor, rocdl.WaitTensorcntOp),
    ):
        if count is not None:
            rewriter.insert(wait(_limit(count)))
    return ()
