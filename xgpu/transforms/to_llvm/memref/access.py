"""Rules for reading and writing elements."""

from collections.abc import Callable, Sequence
from typing import cast

from xdsl.dialects.builtin import FixedBitwidthType, IntegerType
from xdsl.ir import SSAValue
from xdsl.rewriter import InsertPoint

from xgpu.dialects import llvm
from xgpu.dialects.core import memref
from xgpu.support.errors import Error
from xgpu.transforms.conversion import (
    ConversionRewriter,
    MemRefDescriptor,
    Replacement,
    bitcast,
    call_function,
    fields_of,
    index_constant,
    size_in_bytes,
)
from xgpu.transforms.conversion.control_flow import add_block_after, split_block, while_loop

from .common import RULES, alignment_of, element_address, save_stack, spill, without_casts
from .unranked import as_unranked

_Kind, _Atomic = memref.AtomicRMWKind, llvm.AtomicBinOp
_ATOMICS = {
    _Kind.ADDF: _Atomic.FADD,
    _Kind.ADDI: _Atomic.ADD,
    _Kind.ANDI: _Atomic.AND,
    _Kind.ASSIGN: _Atomic.XCHG,
    _Kind.MAXIMUMF: _Atomic.FMAXIMUM,
    _Kind.MAXNUMF: _Atomic.FMAX,
    _Kind.MAXS: _Atomic.MAX,
    _Kind.MAXU: _Atomic.UMAX,
    _Kind.MINIMUMF: _Atomic.FMINIMUM,
    _Kind.MINNUMF: _Atomic.FMIN,
    _Kind.MINS: _Atomic.MIN,
    _Kind.MINU: _Atomic.UMIN,
    _Kind.ORI: _Atomic.OR,
    _Kind.XORI: _Atomic.XOR,
}
_ORDERING = llvm.AtomicOrdering.ACQ_REL


@RULES.on(memref.LoadOp)
def lower_load(op: memref.LoadOp, rewriter: ConversionRewriter) -> Replacement:
    return llvm.LoadOp(
        element_address(rewriter, op.memref, op.indices, in_bounds=True),
        rewriter.types.convert(op.result.type),
        alignment=alignment_of(op.alignment),
        nontemporal=bool(op.nontemporal),
    )


@RULES.on(memref.StoreOp)
def lower_store(op: memref.StoreOp, rewriter: ConversionRewriter) -> Replacement:
    return llvm.StoreOp(
        rewriter.lowered(op.value),
        element_address(rewriter, op.memref, op.indices, in_bounds=True),
        alignment=alignment_of(op.alignment),
        nontemporal=bool(op.nontemporal),
    )


@RULES.on(memref.PrefetchOp)
def lower_prefetch(op: memref.PrefetchOp, rewriter: ConversionRewriter) -> Replacement:
    return llvm.PrefetchOp(
        element_address(rewriter, op.memref, op.indices),
        rw=int(bool(op.is_write)),
        hint=op.locality_hint.value.data,
        cache=int(bool(op.is_data_cache)),
    )


def _atomic_bits(op: memref.AtomicRMWOp | memref.GenericAtomicRMWOp) -> IntegerType:
    bits = cast(FixedBitwidthType, op.result.type).bitwidth
    if bits < 8 or bits & (bits - 1):
        raise Error(f"there are no atomic operations on {op.result.type}")
    return IntegerType(bits)


def _compare_and_swap(
    op: memref.AtomicRMWOp | memref.GenericAtomicRMWOp,
    rewriter: ConversionRewriter,
    update: Callable[[SSAValue], SSAValue],
) -> SSAValue:
    """Update an element in a loop of compare-and-swap, and return its old value."""
    emit, type, bits = rewriter.emit, rewriter.types.convert(op.result.type), _atomic_bits(op)

    rest = split_block(rewriter)
    loop = add_block_after(rewriter.insertion_point.block, [bits])
    address = element_address(rewriter, op.memref, op.indices)
    rewriter.insert(llvm.BrOp(loop, [emit(llvm.LoadOp(address, bits))]))
    rewriter.insertion_point = InsertPoint.at_end(loop)
    (expected,) = loop.args
    new = bitcast(rewriter, update(bitcast(rewriter, expected, type)), bits)
    failure = llvm.AtomicOrdering.MONOTONIC
    outcome = emit(llvm.AtomicCmpXchgOp(address, expected, new, _ORDERING, failure))
    found, is_swapped = fields_of(rewriter, outcome)
    rewriter.insert(llvm.CondBrOp(is_swapped, rest, (), loop, [found]))
    rewriter.insertion_point = InsertPoint.at_start(rest)
    return bitcast(rewriter, found, type)


@RULES.on(memref.AtomicRMWOp)
def lower_atomic_rmw(op: memref.AtomicRMWOp, rewriter: ConversionRewriter) -> Replacement:
    kind, value = _Kind.of(op.kind), rewriter.lowered(op.value)
    _atomic_bits(op)
    if kind.endswith("f") and not llvm.is_float(value.type):
        raise Error(f"LLVM has no arithmetic on {op.value.type}")
    if kind in _ATOMICS:
        address = element_address(rewriter, op.memref, op.indices)
        return llvm.AtomicRMWOp(address, value, _ATOMICS[kind], _ORDERING)
    multiply = llvm.FMulOp if kind is _Kind.MULF else llvm.MulOp
    return _compare_and_swap(op, rewriter, lambda old: rewriter.emit(multiply(old, value)))


@RULES.on(memref.GenericAtomicRMWOp)
def lower_generic_atomic_rmw(
    op: memref.GenericAtomicRMWOp, rewriter: ConversionRewriter
) -> Replacement:
    def update(old: SSAValue) -> SSAValue:
        body = op.atomic_body.block
        body.args[0].replace_all_uses_with(rewriter.cast(old, op.result.type))
        *steps, end = body.ops
        for step in steps:
            step.detach()
            rewriter.insert(step)
        return rewriter.lowered(end.operands[0])

    return _compare_and_swap(op, rewriter, update)


def _copy_bytes(source: MemRefDescriptor, target: MemRefDescriptor) -> None:
    rewriter, emit = source.rewriter, source.rewriter.emit
    count = index_constant(rewriter, 1)
    for dimension in range(source.rank):
        count = emit(llvm.MulOp(count, source.size(dimension)))
    size = emit(llvm.MulOp(count, size_in_bytes(rewriter, source.element_type)))
    start, destination = (
        emit(llvm.GEPOp(each.aligned(), each.element_type, [each.offset()]))
        for each in (source, target)
    )
    rewriter.insert(llvm.MemcpyOp(destination, start, size))


def _copy_elements(
    source: MemRefDescriptor, target: MemRefDescriptor, indices: Sequence[SSAValue] = ()
) -> None:
    rewriter, emit = source.rewriter, source.rewriter.emit
    if len(indices) == source.rank:
        element = emit(llvm.LoadOp(source.element_address(indices, True), source.element_type))
        rewriter.insert(llvm.StoreOp(element, target.element_address(indices, True)))
        return

    def step(index: SSAValue) -> list[SSAValue]:
        _copy_elements(source, target, [*indices, index])
        return [emit(llvm.AddOp(index, index_constant(rewriter, 1)))]

    def is_within(index: SSAValue) -> SSAValue:
        return emit(llvm.ICmpOp(index, size, "slt"))

    size = source.size(len(indices))
    while_loop(rewriter, [index_constant(rewriter, 0)], is_within, step)


def _copy_with_runtime(rewriter: ConversionRewriter, buffers: Sequence[SSAValue]) -> None:
    stack = save_stack(rewriter)
    descriptors = [as_unranked(rewriter, buffer) for buffer in buffers]
    addresses = [spill(rewriter, descriptor) for descriptor in descriptors]
    size = size_in_bytes(rewriter, memref.any_type(buffers[0]).element_type)
    call_function(rewriter, "memrefCopy", [size, *addresses])
    rewriter.insert(llvm.StackRestoreOp(stack))


@RULES.on(memref.CopyOp)
def lower_copy(op: memref.CopyOp, rewriter: ConversionRewriter) -> Replacement:
    is_on_device = rewriter.is_on_device
    buffers = [
        without_casts(buffer) if is_on_device or memref.as_ranked(buffer.type) else buffer
        for buffer in op.operands
    ]
    ranked = [type for buffer in buffers if (type := memref.as_ranked(buffer.type))]
    descriptors = (MemRefDescriptor.of(rewriter, buffer) for buffer in buffers)
    if len(ranked) == 2 and all(map(memref.is_row_major, ranked)):
        _copy_bytes(*descriptors)
    elif not is_on_device:
        _copy_with_runtime(rewriter, buffers)
    elif len(ranked) == 2:
        source, target = descriptors
        _copy_elements(source, target)
    else:
        raise Error("device code cannot copy an unranked memref", hint="cast it to a ranked one")
    return ()
