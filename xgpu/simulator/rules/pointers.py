"""
How the simulator holds pointers.

As on the hardware, a pointer to workgroup or private memory is an offset, from the start of its
cluster's memory or its thread's stack. Generic, global and constant pointers are host addresses.
"""

from enum import Enum, auto

from xdsl.ir import Attribute

from xgpu.dialects import llvm
from xgpu.simulator.core.memory import start_of
from xgpu.simulator.core.state import Space
from xgpu.simulator.emit.values import I32, I64, NULL, PTR, AnyType, Int, Ptr, Value, select
from xgpu.support.errors import Error
from xgpu.targets import AMD, NVIDIA, Chip


class Memory(Enum):
    HOST = auto()
    WORKGROUP = auto()
    PRIVATE = auto()
    RESOURCE = auto()
    """AMD's 128-bit description of a buffer."""
    BUFFER = auto()
    """A resource with a 32-bit offset below it."""


SPACES = {Memory.WORKGROUP: Space.WORKGROUP, Memory.PRIVATE: Space.PRIVATE}
_COMMON = dict.fromkeys((0, 1, 4), Memory.HOST) | {3: Memory.WORKGROUP, 5: Memory.PRIVATE}
_MEMORIES = {
    NVIDIA: _COMMON | {7: Memory.WORKGROUP, 101: Memory.HOST},
    AMD: _COMMON | {7: Memory.BUFFER, 8: Memory.RESOURCE},
}


def memory_of(type: Attribute, chip: Chip) -> Memory:
    """The memory that a pointer, or a vector of them, points to."""
    pointer = llvm.scalar_type(type)
    assert isinstance(pointer, llvm.PointerType)
    if (memory := _MEMORIES[chip.vendor].get(pointer.address_space)) is None:
        raise Error(f"cannot simulate address space {pointer.address_space} of {chip}")
    return memory


def offset_of(pointer: Value) -> Int:
    """A pointer's offset, signed so that a step back from the first variable is reported so."""
    return pointer.cast("ptrtoint", I32).to(I64, signed=True)


def to_host(pointer: Value, memory: Memory) -> Ptr:
    if memory is Memory.HOST:
        return PTR.named(pointer.text)
    if memory in (Memory.RESOURCE, Memory.BUFFER):
        raise Error("cannot simulate this op on a buffer pointer")
    return start_of(SPACES[memory]) + offset_of(pointer)


def from_host(address: Ptr, memory: Memory, type: AnyType) -> Value:
    if memory is Memory.HOST:
        return address
    if memory in (Memory.RESOURCE, Memory.BUFFER):
        raise Error("cannot simulate a cast to a buffer pointer")
    return (address - start_of(SPACES[memory])).to(I32).cast("inttoptr", type)


def cast_pointer(
    pointer: Value, source: Memory, target: Memory, type: AnyType, chip: Chip
) -> Value:
    if (source, target) == (Memory.RESOURCE, Memory.BUFFER):
        return pointer.cast("zext", type).binary("shl", 32)
    if source is target:
        return pointer
    address = to_host(pointer, source)
    result = from_host(address, target, type)
    if chip.vendor != AMD:
        return result
    # On AMD, the null of a narrow pointer is all ones.
    if type.bits == 32:
        return select(address.is_null(), I32(-1).cast("inttoptr", type), result)
    if pointer.type.bits == 32:
        return select(offset_of(pointer) == -1, NULL, result)
    return result
