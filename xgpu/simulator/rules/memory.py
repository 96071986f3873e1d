"""Intrinsics that touch memory or pointers."""

from collections.abc import Iterator

from xgpu.dialects import llvm
from xgpu.simulator.core.events import Copied, Mode, StackAllocated
from xgpu.simulator.core.memory import STACK_HEADER
from xgpu.simulator.core.observing import notify
from xgpu.simulator.core.state import the_launch, this_thread
from xgpu.simulator.emit.control import Variable, when
from xgpu.simulator.emit.values import I32, I64, Float, Int, Ptr, Value, composite, select, spilled
from xgpu.support.errors import Error
from xgpu.transforms.index_checks import CHECK_INDEX

from .arithmetic import combine
from .base import Call, Effect, Pointer, expect, paired, rule
from .pointers import Memory, from_host, to_host

RED_ZONE = 16
"""Bytes between allocations, so that a short overrun through any pointer hits nothing."""


def stack_cost(size: int, alignment: int) -> int:
    return size + alignment + STACK_HEADER + RED_ZONE


def push(call: Call, size: Int, alignment: int, *, is_written: bool = False) -> Ptr:
    """Allocates on the thread's stack."""
    thread, limit = this_thread(), the_launch().stack_bytes.to(I64)
    lowest = thread.stack + (thread.stack_top + (RED_ZONE + STACK_HEADER))
    memory = lowest + (I64(0) - lowest.address() & alignment - 1)
    end = memory - thread.stack + size
    fits = (size <= limit) & (end <= limit)
    call.require(fits, "stack overflow: no room for {} more bytes in a stack of {}", size, limit)
    (memory + -STACK_HEADER).store(size)
    thread.stack_top = end.to(I32)
    notify(StackAllocated(memory, size, is_written))
    return memory


def _as_result(call: Call, address: Ptr) -> Value:
    return from_host(address, call.result_memory or Memory.HOST, call.result)


@rule("llvm.stacksave")
def _save_stack(call: Call) -> Value:
    thread = this_thread()
    return _as_result(call, thread.stack + thread.stack_top)


@rule("llvm.stackrestore")
def _restore_stack(call: Call) -> None:
    thread, pointer = this_thread(), call.pointer(0)
    thread.stack_top = (to_host(pointer.value, pointer.memory) - thread.stack).to(I32)


def _size(call: Call, index: int) -> Int | int:
    size = call.integer(index)
    return size if call.constants[index] is None else call.constant(index)


def copy(call: Call, target: Pointer, source: Pointer, size: Int | int, alignment: int) -> None:
    read = call.access(source, size, alignment, Mode.READ | Mode.COPY)
    written = call.access(target, size, alignment, Mode.WRITE, read)
    written.copy_from(read, length := size if isinstance(size, Int) else I64(size))
    notify(Copied(this_thread(), I64(0), length))


@rule("llvm.(memcpy|memmove)(.inline)?")
def _copy(call: Call) -> None:
    copy(call, call.pointer(0), call.pointer(1), _size(call, 2), 1)


@rule("llvm.memset(.inline)?")
def _set(call: Call) -> None:
    byte = spilled(call.integer(1))
    address = call.access(call.pointer(0), _size(call, 2), 1, Mode.WRITE | Mode.FILL, byte)
    address.fill(call.integer(1), call.integer(2))


def _enabled(call: Call, place: int, values: list[Value]) -> Iterator[tuple[int, Pointer, int]]:
    """Runs the caller's code for each of `values` that the mask enables, with its alignment."""
    pointer, op, taken = call.pointer(place), call.op, Variable(I64(0))
    stated = op.alignment.value.data or 1 if isinstance(op, llvm.MaskedAccessOp) else 1
    is_scattered = call[1] in ("gather", "scatter")
    bases = pointer.value.scalars() if is_scattered else [pointer.value] * len(values)
    mask = call.argument(place + 1).scalars()
    for index, (value, base, is_on) in enumerate(paired(values, bases, mask)):
        size = value.type.stride
        with when(expect(is_on, Int)):
            if is_scattered:
                yield index, Pointer(base, pointer.memory), stated
            elif call[1] in ("load", "store"):
                known = stated | index * size
                yield index, pointer.moved(index * size), known & -known
            else:
                yield index, pointer.moved(taken.value), 1
                taken.value += size


@rule("llvm.masked.(load|gather|expandload)")
def _masked_load(call: Call) -> Value:
    fallback = (call.argument(2) if len(call.arguments) > 2 else call.result.zero).scalars()
    values = [Variable(value) for value in fallback]
    for index, pointer, alignment in _enabled(call, 0, fallback):
        values[index].value = call.load(pointer, fallback[index].type, alignment)
    return composite(call.result, [each.value for each in values])


@rule("llvm.masked.(store|scatter|compressstore)")
def _masked_store(call: Call) -> None:
    values = call.argument(0).scalars()
    for index, pointer, alignment in _enabled(call, 1, values):
        call.store(pointer, values[index], alignment)


def updated(operation: str, old: Value, value: Value, *, signed: bool) -> Value:
    """The new value of an element under one of PTX's atomic operations, other than `cas`."""
    is_float = isinstance(old, Float)
    match operation:
        case "inc":
            return select(old.compare("uge", value), old.type(0), old.binary("add", 1))
        case "dec":
            wraps = old.compare("eq", 0) | old.compare("ugt", value)
            return select(wraps, value, old.binary("sub", 1))
        case "min" | "max":
            return combine(
                f"{operation}imumnum" if is_float else "us"[signed] + operation, old, value
            )
        case "add" if is_float:
            return combine("fadd", old, value)
        case _:
            return combine("swap" if operation == "exch" else operation, old, value)


@rule("llvm.nvvm.atomic.(add|exch|max|min|inc|dec|and|or|xor|cas).gen.[if].(cta|sys)", Effect.POLLS)
def _update_in_scope(call: Call) -> Value:
    value, size = call.argument(-1), call.result.bytes
    mode = Mode.READ | Mode.WRITE | Mode.ATOMIC | (Mode.LOCAL if call[2] == "cta" else 0)
    address = call.access(call.pointer(0), size, size, mode)
    old = address.load(value.type)
    if call[1] == "cas":
        address.store(select(old.compare("eq", call.argument(1)), value, old))
    else:
        address.store(updated(call[1], old, value, signed=True))
    return old


@rule("llvm.nvvm.ldu.global.[ifp]")
def _load_uniform(call: Call) -> Value:
    return call.load(call.pointer(0), call.result, call.constant(1))


@rule("llvm.assume")
def _assume(call: Call) -> None:
    call.assume(call.integer(0), "broken assumption: the condition of 'llvm.intr.assume' is false")


@rule("llvm.invariant.start")
def _token(call: Call) -> Value:
    return call.result.zero


@rule("llvm.((launder|strip).invariant.group|(ptr.)?annotation|ssa.copy)")
@rule("llvm.(canonicalize|arithmetic.fence)")
def _unchanged(call: Call) -> Value:
    return call.argument(0)


@rule("llvm.ptrmask")
def _mask_pointer(call: Call) -> Value:
    pointer = expect(call.argument(0), Ptr)
    return (pointer.address() & call.integer(1).to(I64)).cast("inttoptr", call.result)


@rule("llvm.nvvm.isspacep.(global|shared|local)|llvm.amdgcn.is.(shared|private)")
def _is_in_space(call: Call) -> Value:
    launch, thread, address = the_launch(), this_thread(), expect(call.argument(0), Ptr)
    own = launch.workgroup + thread.block.workgroup_offset
    is_shared = address - own < launch.workgroup_stride.to(I64)
    is_private = address - thread.stack < launch.stack_bytes.to(I64)
    known = {"shared": is_shared, "global": ~is_shared & ~is_private}
    return known.get(call[1] or call[2], is_private)


@rule("llvm.nvvm.mapa(.shared.cluster)?")
def _in_other_block(call: Call) -> Value:
    launch, pointer, rank = the_launch(), call.pointer(0), call.integer(1)
    call.require(rank < launch.cluster_blocks, "out of bounds: the cluster has no block {}", rank)
    offset = to_host(pointer.value, pointer.memory) - launch.workgroup
    stride = launch.workgroup_stride.to(I64)
    return _as_result(call, launch.workgroup + (offset % stride + rank.to(I64) * stride))


def lane_slot(pointer: Pointer, size: int) -> Pointer:
    """This lane's place in a load straight to workgroup memory, where lanes lie side by side."""
    if size not in (1, 2, 4, 12, 16):
        raise Error(f"cannot load {size} bytes a lane to workgroup memory")
    return pointer.moved(this_thread().lane * (4 if size <= 4 else 16))


@rule("llvm.amdgcn.(global.load|load.to).lds")
def _load_to_workgroup(call: Call) -> None:
    size, offset = call.constant(2), call.integer(3).to(I64, signed=True)
    target = lane_slot(call.pointer(1), size).moved(offset)
    if size < 4:
        call.store(target, I32(0))
    copy(call, target, call.pointer(0).moved(offset), size, min(size, 4))


@rule("llvm.amdgcn.groupstaticsize")
def _static_size(call: Call) -> Value:
    return the_launch().static_bytes


@rule(CHECK_INDEX)
def _check_index(call: Call) -> None:
    index, size, axis, depth = map(call.integer, range(4))
    for is_direct, place in ((depth == 0, "a memref"), (depth != 0, "the source of a subview")):
        message = (
            f"out of bounds: index {{}} is outside dimension {{}} of {place}, whose size is {{}}"
        )
        call.assume((index < size) | ~is_direct, message, index, axis, size)
