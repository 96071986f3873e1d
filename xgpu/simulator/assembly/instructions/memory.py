"""Moves, addresses, loads, stores and atomics."""

from xgpu.simulator.assembly.instruction import Instruction, Kind, instruction
from xgpu.simulator.assembly.syntax import Statement
from xgpu.simulator.core.events import Mode
from xgpu.simulator.emit.values import (
    BOOL,
    I32,
    I64,
    PTR,
    AnyType,
    Ptr,
    composite,
    integer,
    select,
    vector,
)
from xgpu.simulator.rules.base import Effect, expect
from xgpu.simulator.rules.memory import updated
from xgpu.simulator.rules.pointers import Memory, from_host, to_host

_ORDERINGS = {
    "weak": Mode(0),
    "volatile": Mode.ATOMIC,
    "relaxed": Mode.ATOMIC,
    "acquire": Mode.ATOMIC | Mode.ACQUIRE,
    "release": Mode.ATOMIC | Mode.RELEASE,
    "acq_rel": Mode.ATOMIC | Mode.ACQUIRE | Mode.RELEASE,
}


@instruction("mov", passive=True)
def _move(it: Instruction) -> None:
    it.write(0, it.read(1, it.kind().type))


@instruction("cvta", passive=True)
def _convert_address(it: Instruction) -> None:
    from_generic, memory, type = it.take("to"), it.space(), it.kind("u32|u64").type
    pointer = it.pointer(1, Memory.HOST if from_generic else memory)
    address = to_host(pointer.value, pointer.memory)
    result = expect(from_host(address, memory, PTR), Ptr) if from_generic else address
    it.write(0, result.address().to(integer(type.bits)))


@instruction("isspacep", passive=True)
def _is_in_space(it: Instruction) -> None:
    space = it.need("global|local|shared(::cta)?").partition(":")[0]
    it.write(0, it.run(f"llvm.nvvm.isspacep.{space}", BOOL, it.pointer(1, Memory.HOST)))


@instruction("mapa", passive=True)
def _in_other_block(it: Instruction) -> None:
    memory = Memory.WORKGROUP if it.take("shared::cluster") else Memory.HOST
    type = integer(it.kind("u32|u64").type.bits)
    address = it.run("llvm.nvvm.mapa", PTR, it.pointer(1, memory), it.read(2, I32))
    it.write(0, expect(from_host(address, memory, PTR), Ptr).address().to(type))


def take_cache_hints(it: Instruction) -> int:
    """Takes the hints, which change no value. Gives how many operands they add at the end."""
    it.options(r"L1::(evict_\w+|no_allocate)", r"L2::evict_\w+", r"L2::\d+B")
    if has_policy := bool(it.take("L2::cache_hint")):
        it.read(max(len(it.operands) - 1, 0), I64)
    return int(has_policy)


def _mode(it: Instruction, orderings: str, default: str) -> Mode:
    scope = Mode.LOCAL if it.take("cta|cluster") else Mode(0)
    it.options("gpu|sys", "mmio")
    take_cache_hints(it)
    return _ORDERINGS[it.take(orderings) or default] | scope


def _accessed(it: Instruction) -> tuple[Kind, AnyType]:
    count, kind = int(it.take("v[248]")[1:] or 1), it.kind("(?!pred).*")
    count *= kind.type.bits // kind.element.bits
    return kind, kind.element if count == 1 else vector(count, kind.element)


def _effect_of_load(statement: Statement) -> Effect:
    is_atomic = not {"volatile", "relaxed", "acquire"}.isdisjoint(statement.name.split("."))
    return Effect.POLLS if is_atomic else Effect.NONE


@instruction("ld ldu", _effect_of_load, passive=True)
def _load(it: Instruction) -> None:
    it.options("ca|cg|cs|lu|cv", "nc")
    mode = _mode(it, "weak|volatile|relaxed|acquire", "weak") | Mode.READ
    memory, (kind, type) = it.space(), _accessed(it)
    address = it.call.access(it.pointer(1, memory), type.bytes, type.bytes, mode)
    it.write(0, address.load(type), signed=kind.is_signed)


@instruction("st")
def _store(it: Instruction) -> None:
    it.take("wb|cg|cs|wt")
    mode = _mode(it, "weak|volatile|relaxed|release", "weak")
    memory, (_, type) = it.space(), _accessed(it)
    it.call.store(it.pointer(0, memory), it.read(1, type), type.bytes, mode)


@instruction("atom", Effect.POLLS)
@instruction("red")
def _update(it: Instruction) -> None:
    it.take("noftz")
    mode = _mode(it, "relaxed|acquire|release|acq_rel", "relaxed") | Mode.READ | Mode.WRITE
    memory, (kind, type) = it.space(), _accessed(it)
    operation = it.need("add|min|max|exch" + "|inc|dec|and|or|xor|cas" * (not kind.is_float))
    first = int(it.opcode == "atom")
    value = it.read(first + 1, type)
    address = it.call.access(it.pointer(first, memory), type.bytes, type.bytes, mode)
    old = address.load(type)
    if operation == "cas":
        address.store(select(old.as_bits() == value.as_bits(), it.read(first + 2, type), old))
    else:
        pairs = zip(old.scalars(), value.scalars(), strict=True)
        new = [updated(operation, *pair, signed=kind.is_signed) for pair in pairs]
        address.store(composite(type, new))
    if first:
        it.write(0, old)


@instruction("prefetch prefetchu", passive=True)
def _prefetch(it: Instruction) -> None:
    it.options("L[12]", r"L2::evict_\w+", "param", "tensormap")
    it.pointer(0, it.space())


@instruction("createpolicy.fractional", passive=True)
def _create_cache_policy(it: Instruction) -> None:
    it.options(r"L2::evict_\w+", r"L2::evict_\w+")
    if len(it.operands) > 1:
        it.operand(1)
    it.write(0, it.kind("b64").type.zero)
