"""Copies the ops that touch memory, or whose pointers the host holds differently."""

from xdsl.dialects.builtin import IntegerAttr, i32, i64
from xdsl.ir import Operation, SSAValue

from xgpu.dialects import llvm
from xgpu.dialects.utils import BranchOp, lookup_symbol
from xgpu.simulator.core.events import Access, Mode
from xgpu.simulator.core.observing import is_observed
from xgpu.simulator.core.state import the_launch, this_thread
from xgpu.simulator.emit.control import when
from xgpu.simulator.emit.values import I32, I64, NULL, Int, Ptr, Value, composite, integer, spilled
from xgpu.simulator.rules.base import Call, expect
from xgpu.simulator.rules.buffers import Window
from xgpu.simulator.rules.memory import push
from xgpu.simulator.rules.pointers import Memory, cast_pointer, from_host
from xgpu.support.errors import Error

from .copier import Copier

AccessOp = llvm.LoadOp | llvm.StoreOp | llvm.AtomicRMWOp | llvm.AtomicCmpXchgOp

_WIDEST_ACCESS = 16
_LOCAL_SCOPES = ("singlethread", "wavefront", "block", "workgroup", "cluster")
_Ordering = llvm.AtomicOrdering
_ORDERINGS = {
    _Ordering.NOT_ATOMIC: Mode(0),
    _Ordering.ACQUIRE: Mode.ATOMIC | Mode.ACQUIRE,
    _Ordering.RELEASE: Mode.ATOMIC | Mode.RELEASE,
    _Ordering.ACQ_REL: Mode.ATOMIC | Mode.ACQUIRE | Mode.RELEASE,
    _Ordering.SEQ_CST: Mode.ATOMIC | Mode.ACQUIRE | Mode.RELEASE,
}


def describe_access(op: AccessOp) -> tuple[int, SSAValue, Mode]:
    """The index of the address among the operands, a value of the accessed type, and the mode."""
    ordering = op.success_ordering if isinstance(op, llvm.AtomicCmpXchgOp) else op.ordering
    mode = _ORDERINGS.get(_Ordering.of(ordering), Mode.ATOMIC)
    # Both vendors make a volatile access a relaxed atomic one.
    mode |= Mode.ATOMIC if op.volatile_ is not None else 0
    mode |= Mode.LOCAL if is_local(op) else 0
    match op:
        case llvm.LoadOp():
            mode |= Mode.INVARIANT if op.invariant is not None else 0
            mode |= Mode.ATOMIC if _is_first_guess(op) else 0
            return 0, op.res, mode & ~Mode.RELEASE | Mode.READ
        case llvm.StoreOp():
            return 1, op.value, mode & ~Mode.ACQUIRE | Mode.WRITE
        case _:
            return 0, op.val, mode | Mode.READ | Mode.WRITE


def is_local(op: AccessOp | llvm.FenceOp) -> bool:
    """Whether the scope of `op` is a cluster or less."""
    return op.syncscope is not None and op.syncscope.data.startswith(_LOCAL_SCOPES)


def _is_first_guess(op: llvm.LoadOp) -> bool:
    """Whether `op` starts a compare-and-swap loop, which a stale value only costs a turn."""
    is_swapped = any(isinstance(use.operation, llvm.AtomicCmpXchgOp) for use in op.addr.uses)
    return is_swapped and all(isinstance(use.operation, BranchOp) for use in op.res.uses)


def copy_access(copier: Copier, op: AccessOp, *, is_awaited: bool) -> None:
    index, value, mode = describe_access(op)
    types = copier.output.types
    pointer, type = op.operands[index], types.native(types.convert_stored(value.type))
    alignment = op.alignment.value.data if op.alignment else type.alignment
    if copier.output.target.is_speculative:
        # CUB, for one, states more than its variables have, where no instruction can need it.
        alignment = min(alignment, max(type.alignment, _WIDEST_ACCESS))
    memory = copier.memory(pointer.type)
    if memory is Memory.BUFFER and Mode.ATOMIC not in mode:
        return _access_buffer(copier, op, pointer, value)

    stored = [value] if isinstance(op, llvm.StoreOp) and is_observed(Access) else []

    def locate(call: Call) -> Ptr:
        if memory is Memory.BUFFER:
            return Window.at(call, call.argument(0)).address(type.bytes, mode)
        data = spilled(call.argument(1)) if stored else NULL
        return call.access(call.pointer(0), type.bytes, alignment, mode, data)

    address = copier.values[pointer]
    if memory is not Memory.HOST or is_observed(Access):
        (address,) = copier.native(op, locate, [pointer, *stored], llvm.PointerType())
    copy = copier.copy(op, {index: address})
    # The host would fault on some misaligned accesses that an AMD chip carries out.
    copy.properties["alignment"] = IntegerAttr(1, i64)
    if is_awaited and Mode.WRITE in mode:
        copier.native(op, _notice_change, [address, op.results[0]])
    return None


def _notice_change(call: Call) -> None:
    old = call.argument(1)
    old = old.scalars()[0] if isinstance(call.op, llvm.AtomicCmpXchgOp) else old
    bits = old.address() if isinstance(old, Ptr) else old.as_bits()
    with when(expect(call.argument(0), Ptr).load(integer(old.type.bits)).to(bits.type) != bits):
        the_launch().progress += 1


def _access_buffer(copier: Copier, op: AccessOp, pointer: SSAValue, value: SSAValue) -> None:
    def load(call: Call) -> Value:
        return Window.at(call, call.argument(0)).load(call.result)

    def store(call: Call) -> None:
        Window.at(call, call.argument(0)).store(call.argument(1))

    if op.results:
        (copier.values[value],) = copier.native(op, load, [pointer], value.type)
    else:
        copier.native(op, store, [pointer, value])


def allocation_of(copier: Copier, op: llvm.AllocaOp) -> tuple[int, int]:
    """The size of one element, and the alignment."""
    element = copier.output.types.layout(op.elem_type)
    return element.stride, max(op.alignment.value.data if op.alignment else 1, element.alignment)


def copy_alloca(copier: Copier, op: llvm.AllocaOp) -> None:
    stride, alignment = allocation_of(copier, op)

    def allocate(call: Call) -> Value:
        if call.result_memory not in (Memory.HOST, Memory.PRIVATE):
            raise Error(f"cannot simulate stack memory of type {op.res.type}")
        memory = push(call, call.integer(0).to(I64).min(1 << 32) * stride, alignment)
        return from_host(memory, call.result_memory, call.result)

    (copier.values[op.res],) = copier.native(op, allocate, [op.arraySize], op.res.type)


def copy_address(copier: Copier, op: llvm.AddressOfOp) -> None:
    variable = lookup_symbol(op, op.global_name)
    if variable is None or (offset := copier.output.workgroup_offsets.get(variable)) is None:
        copier.copy(op)
        return

    def address(call: Call) -> Value:
        return (this_thread().block.workgroup_offset + offset).cast("inttoptr", call.result)

    (copier.values[op.res],) = copier.native(op, address, [], op.res.type)


def copy_space_cast(copier: Copier, op: llvm.AddrSpaceCastOp) -> None:
    source, target = copier.memory(op.arg.type), copier.memory(op.res.type)
    assert source is not None
    assert target is not None

    def cast(call: Call) -> Value:
        type = call.result.members[0] if call.result.is_vector else call.result
        pointers = call.argument(0).scalars()
        casts = [cast_pointer(each, source, target, type, call.chip) for each in pointers]
        return composite(call.result, casts)

    if source is target:
        copier.values[op.res] = copier.values[op.arg]
    else:
        (copier.values[op.res],) = copier.native(op, cast, [op.arg], op.res.type)


def is_wide(copier: Copier, op: Operation) -> bool:
    """Whether `op` computes with a pointer that the host holds as an integer."""
    if not isinstance(op, llvm.GEPOp | llvm.PtrToIntOp | llvm.IntToPtrOp):
        return False
    types = (op.operands[0].type, op.results[0].type)
    return any(copier.memory(type) in (Memory.BUFFER, Memory.RESOURCE) for type in types)


def copy_wide(copier: Copier, op: Operation) -> None:
    def resize(call: Call) -> Value:
        return call.integer(0).to(integer(call.result.bits))

    def advance(call: Call) -> Value:
        pointer = call.integer(0)
        offset: Int = pointer.to(I32) + call.integer(1)
        return pointer >> 32 << 32 | offset.to(pointer.type)

    source, result = op.operands[0], op.results[0]
    if not isinstance(op, llvm.GEPOp):
        (copier.values[result],) = copier.native(op, resize, [source], result.type)
        return
    step = copier.add(llvm.ZeroOp(llvm.PointerType()))
    element = copier.output.types.convert(op.elem_type)
    indices = [copier.values[i] if isinstance(i, SSAValue) else i for i in op.indices]
    distance = copier.add(llvm.PtrToIntOp(copier.add(llvm.GEPOp(step, element, indices)), i32))
    (copier.values[result],) = copier.native(op, advance, [source, distance.res], result.type)
