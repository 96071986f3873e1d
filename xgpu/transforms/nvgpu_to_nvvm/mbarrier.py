"""Rules for barriers. A group of them is a memref of i64, in a global of its own."""

from typing import cast

from xdsl.dialects.builtin import i32
from xdsl.ir import SSAValue
from xdsl.rewriter import InsertPoint

from xgpu.dialects import llvm, nvgpu, nvvm
from xgpu.dialects.core import memref
from xgpu.transforms.conversion import ConversionRewriter, MemRefDescriptor, Replacement

from .rules import RULES, Settings, optional, word_of


def barrier_address(rewriter: ConversionRewriter, group: SSAValue, index: SSAValue) -> SSAValue:
    storage = cast(nvgpu.MBarrierGroupType, group.type).storage
    descriptor = MemRefDescriptor(rewriter, rewriter.lowered(group), storage)
    return descriptor.element_address([rewriter.lowered(index)])


@RULES.on(nvgpu.MBarrierCreateOp)
def lower_create(
    op: nvgpu.MBarrierCreateOp, rewriter: ConversionRewriter, _: Settings
) -> Replacement:
    name, type = rewriter.symbol_namer().unique("__mbarrier"), op.barriers.type.storage
    start = InsertPoint.at_start(rewriter.symbol_table().regions[0].block)
    rewriter.insert(memref.GlobalOp(name, type, visibility="private", alignment=8), start)
    return memref.GetGlobalOp(name, type)


@RULES.on(nvgpu.MBarrierGetOp)
def lower_get(op: nvgpu.MBarrierGetOp, rewriter: ConversionRewriter, _: Settings) -> Replacement:
    address = barrier_address(rewriter, op.barriers, op.mbarId)
    return llvm.PtrToIntOp(address, op.mbarrierPointer.type)


@RULES.on(nvgpu.MBarrierInitOp)
def lower_init(op: nvgpu.MBarrierInitOp, rewriter: ConversionRewriter, _: Settings) -> Replacement:
    address = barrier_address(rewriter, op.barriers, op.mbarId)
    count = word_of(rewriter, op.count)
    return nvvm.MBarrierInitOp(address, count, predicate=optional(rewriter, op.predicate))


@RULES.on(nvgpu.MBarrierArriveOp)
def lower_arrive(
    op: nvgpu.MBarrierArriveOp, rewriter: ConversionRewriter, _: Settings
) -> Replacement:
    return nvvm.MBarrierArriveOp(barrier_address(rewriter, op.barriers, op.mbarId))


@RULES.on(nvgpu.MBarrierArriveNoCompleteOp)
def lower_arrive_no_complete(
    op: nvgpu.MBarrierArriveNoCompleteOp, rewriter: ConversionRewriter, _: Settings
) -> Replacement:
    address = barrier_address(rewriter, op.barriers, op.mbarId)
    return nvvm.MBarrierArriveNocompleteOp(address, word_of(rewriter, op.count))


@RULES.on(nvgpu.MBarrierArriveExpectTxOp)
def lower_expect_tx(
    op: nvgpu.MBarrierArriveExpectTxOp, rewriter: ConversionRewriter, _: Settings
) -> Replacement:
    address = barrier_address(rewriter, op.barriers, op.mbarId)
    operands = [address, word_of(rewriter, op.txcount), optional(rewriter, op.predicate)]
    return nvvm.MBarrierArriveExpectTxOp.build(operands=operands, result_types=[None])


@RULES.on(nvgpu.MBarrierTestWaitOp)
def lower_test_wait(
    op: nvgpu.MBarrierTestWaitOp, rewriter: ConversionRewriter, _: Settings
) -> Replacement:
    address = barrier_address(rewriter, op.barriers, op.mbarId)
    return nvvm.MBarrierTestWaitOp(address, rewriter.lowered(op.token))


@RULES.on(nvgpu.MBarrierTryWaitParityOp)
def lower_wait_for_parity(
    op: nvgpu.MBarrierTryWaitParityOp, rewriter: ConversionRewriter, _: Settings
) -> Replacement:
    address, ticks = barrier_address(rewriter, op.barriers, op.mbarId), word_of(rewriter, op.ticks)
    parity = rewriter.emit(llvm.ZExtOp(rewriter.lowered(op.phaseParity), i32))
    return nvvm.MBarrierTryWaitParityOp(address, parity, ticks)
