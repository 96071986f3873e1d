"""
AMD's buffer instructions. Outside the buffer's range, a load gives zero and a store does nothing.

A resource has the layout of the hardware's: the address in bits 0 to 47, then a stride of 16
bits, a size in bytes of 32, and flags of 32.
"""

from collections.abc import Iterator

from xgpu.simulator.core.events import Mode
from xgpu.simulator.emit.control import Variable, when
from xgpu.simulator.emit.values import (
    I16,
    I32,
    I64,
    AnyType,
    Int,
    Ptr,
    Value,
    composite,
    integer,
    scratch,
    select,
)
from xgpu.support.errors import Error

from .arithmetic import combine
from .base import Call, Effect, Pointer, expect, rule
from .memory import lane_slot
from .pointers import Memory, cast_pointer, to_host

_RESOURCE = integer(128)
_RAW = "llvm.amdgcn.raw(?:.ptr)?.buffer"


class Window:
    """A place in a buffer. `skipped` is the scalar offset, which the range check leaves out."""

    def __init__(self, call: Call, resource: Value, offset: Int, skipped: Int) -> None:
        if resource.type.bits != _RESOURCE.bits:
            raise Error(f"a buffer resource has 128 bits, not {resource.type.bits}")
        bits = resource.as_bits()
        self._call, self._offset = call, offset
        self._base = (bits.to(I64) & (1 << 48) - 1).to_pointer() + skipped
        self._size = (bits >> 64).to(I32).to(I64)
        # On RDNA two flags choose the check, and all but the raw one see no offset.
        if call.chip.chipset.major >= 10 and call.chip.chipset < (12, 5, 0):
            check = (bits >> 124).to(I32) & 3
            limit = select(check == 0, (bits >> 48).to(I64) & 0x3FFF, 1 << 33)
            self._size = select((check == 3) | (self._size == 0), self._size, limit)

    @staticmethod
    def at(call: Call, pointer: Value) -> "Window":
        """The place that a pointer of address space 7 points to."""
        bits = expect(pointer, Int)
        return Window(call, (bits >> 32).to(_RESOURCE), bits.to(I32), I32(0))

    def pieces(self, size: int, step: int = 4) -> Iterator[tuple[int, Pointer, int]]:
        """Runs the caller's code for each word that is in range, with its offset and size."""
        for start in range(0, size, step):
            length, offset = min(step, size - start), (self._offset + start).to(I64)
            with when(offset + length <= self._size):
                yield start, Pointer(self._base + offset), length

    def load(self, type: AnyType) -> Value:
        staging = _zeroed(type.bytes)
        for start, pointer, length in self.pieces(type.bytes):
            (staging + start).store(self._call.load(pointer, integer(8 * length), 1))
        return staging.load(type)

    def store(self, value: Value) -> None:
        staging = scratch(value.type.stride)
        staging.store(value)
        for start, pointer, length in self.pieces(value.type.bytes):
            self._call.store(pointer, (staging + start).load(integer(8 * length)), 1)

    def address(self, size: int, mode: Mode) -> Ptr:
        """The address for an atomic access. Out of range, it has a zero that nobody else sees."""
        address = Variable(_zeroed(size))
        for _, pointer, _ in self.pieces(size, size):
            address.value = self._call.access(pointer, size, size, mode)
        return address.value


def _zeroed(size: int) -> Ptr:
    memory = scratch(size)
    memory.fill(0, I64(size))
    return memory


def _window(call: Call, first: int) -> Window:
    return Window(call, call.argument(first), call.integer(first + 1), call.integer(first + 2))


@rule("llvm.amdgcn.make.buffer.rsrc")
def _make_resource(call: Call) -> Value:
    base = call.pointer(0)
    address = to_host(base.value, base.memory).address() & (1 << 48) - 1
    fields = {48: call.integer(1).to(I16), 64: call.integer(2).to(I32), 96: call.integer(3)}
    resource = address.to(_RESOURCE)
    for shift, field in fields.items():
        resource |= field.to(_RESOURCE) << shift
    memory = call.result_memory or Memory.HOST
    return cast_pointer(resource, Memory.RESOURCE, memory, call.result, call.chip)


@rule(f"{_RAW}.load")
def _load(call: Call) -> Value:
    return _window(call, 0).load(call.result)


@rule(f"{_RAW}.store")
def _store(call: Call) -> None:
    _window(call, 1).store(call.argument(0))


@rule(f"{_RAW}.load.lds")
def _load_to_workgroup(call: Call) -> None:
    size, offset = call.constant(2), call.integer(5)
    window = Window(call, call.argument(0), call.integer(3) + offset, call.integer(4))
    data = expect(window.load(integer(8 * size)), Int).to(integer(8 * max(size, 4)))
    call.store(lane_slot(call.pointer(1), size).moved(offset), data, 4)


@rule(f"{_RAW}.atomic.(swap|f?add|sub|and|or|xor|[fsu]min|[fsu]max|cmpswap)", Effect.POLLS)
def _update(call: Call) -> Value | None:
    kind, value = {"fmin": "minnum", "fmax": "maxnum"}.get(call[1], call[1]), call.argument(0)
    window = _window(call, 2 if kind == "cmpswap" else 1)
    address = window.address(value.type.bytes, Mode.READ | Mode.WRITE | Mode.ATOMIC)
    old = address.load(value.type)
    if kind == "cmpswap":
        address.store(select(old.as_bits() == call.argument(1).as_bits(), value, old))
    else:
        pairs = zip(old.scalars(), value.scalars(), strict=True)
        address.store(composite(value.type, [combine(kind, *pair) for pair in pairs]))
    return None if call.result_type is None else old
