"""Logic, shifts and bit fields."""

from xgpu.simulator.assembly.instruction import Instruction, instruction
from xgpu.simulator.emit.values import BOOL, I32, I64, Int, Type, integer, intrinsic, select


def _type(it: Instruction, pattern: str) -> tuple[Type[Int], bool]:
    """The instruction's type, and whether that is signed."""
    kind = it.kind(pattern)
    return integer(kind.type.bits), kind.is_signed


def _shifted(value: Int, opcode: str, amount: Int) -> Int:
    """A shift by any amount. One beyond the width leaves zero, or the sign."""
    last = value.type.bits - 1
    moved = value.binary(opcode, amount.min(last).to(value.type))
    return moved if opcode == "ashr" else select(amount > last, value.type(0), moved)


def _low_bits(type: Type[Int], count: Int) -> Int:
    return ~_shifted(type(-1), "shl", count)


def _amount(it: Instruction, index: int, mode: str) -> Int:
    return it.read(index, I32).min(32) if mode == "clamp" else it.read(index, I32) & 31


@instruction("and or xor", passive=True)
def _logic(it: Instruction) -> None:
    type, _ = _type(it, "pred|b(16|32|64)")
    it.write(0, it.read(1, type).binary(it.opcode, it.read(2, type)))


@instruction("not cnot", passive=True)
def _invert(it: Instruction) -> None:
    value = it.read(1, _type(it, "pred|b(16|32|64)")[0])
    it.write(0, ~value if it.opcode == "not" else (value == 0).to(value.type))


@instruction("lop3", passive=True)
def _look_up(it: Instruction) -> None:
    it.need("b32")
    (a, b, c), table, result = (it.read(i, I32) for i in (1, 2, 3)), it.constant(4), I32(0)
    for row in (row for row in range(8) if table >> row & 1):
        result |= (a if row & 4 else ~a) & (b if row & 2 else ~b) & (c if row & 1 else ~c)
    it.write(0, result)


@instruction("shl shr", passive=True)
def _shift(it: Instruction) -> None:
    type, signed = _type(it, "[bsu](16|32|64)")
    opcode = "shl" if it.opcode == "shl" else "ashr" if signed else "lshr"
    it.write(0, _shifted(it.read(1, type), opcode, it.read(2, I32)))


@instruction("shf.l shf.r", passive=True)
def _funnel_shift(it: Instruction) -> None:
    it.need("b32")
    both = it.read(2, I32).to(I64) << 32 | it.read(1, I32).to(I64)
    amount = _amount(it, 3, it.need("clamp|wrap")).to(I64)
    it.write(0, (both << amount >> 32 if it.opcode == "shf.l" else both >> amount).to(I32))


@instruction("popc clz brev", passive=True)
def _count(it: Instruction) -> None:
    value = it.read(1, _type(it, "b32|b64")[0])
    if it.opcode == "brev":
        return it.write(0, intrinsic("bitreverse", value))
    count = value.popcount() if it.opcode == "popc" else intrinsic("ctlz", value, BOOL(0))
    return it.write(0, count.to(I32))


@instruction("bfind", passive=True)
def _find_highest(it: Instruction) -> None:
    type, signed = _type(it, "[su](32|64)")
    value = it.read(1, type)
    value = select(value.is_negative() & signed, ~value, value)
    zeros = intrinsic("ctlz", value, BOOL(0)).to(I32)
    found = zeros if it.take("shiftamt") else I32(type.bits - 1) - zeros
    it.write(0, select(value == 0, I32(-1), found))


@instruction("fns", passive=True)
def _find_set_bit(it: Instruction) -> None:
    it.need("b32")
    it.write(0, it.run("llvm.nvvm.fns", I32, *(it.read(index, I32) for index in (1, 2, 3))))


@instruction("bfe", passive=True)
def _extract(it: Instruction) -> None:
    type, signed = _type(it, "[su](32|64)")
    start, length = it.read(2, I32) & 255, it.read(3, I32) & 255
    moved = _shifted(it.read(1, type), "ashr" if signed else "lshr", start)
    it.write(0, _extended(moved, length, signed=signed))


def _extended(value: Int, length: Int, *, signed: bool) -> Int:
    """The lowest `length` bits of `value`, with zeros or their sign above them."""
    mask = _low_bits(value.type, length)
    is_negative = (value & (mask ^ mask >> 1) != 0) & signed
    return select(is_negative, value | ~mask, value & mask)


@instruction("szext", passive=True)
def _extend(it: Instruction) -> None:
    length, (_, signed) = _amount(it, 2, it.need("clamp|wrap")), _type(it, "[su]32")
    it.write(0, _extended(it.read(1, I32), length, signed=signed))


@instruction("bfi", passive=True)
def _insert(it: Instruction) -> None:
    type, _ = _type(it, "b32|b64")
    start, length = it.read(3, I32) & 255, it.read(4, I32) & 255
    mask = _shifted(_low_bits(type, length), "shl", start)
    it.write(0, _shifted(it.read(1, type), "shl", start) & mask | it.read(2, type) & ~mask)


@instruction("bmsk", passive=True)
def _make_mask(it: Instruction) -> None:
    it.need("b32")
    mode = it.need("clamp|wrap")
    it.write(0, _shifted(_low_bits(I32, _amount(it, 2, mode)), "shl", _amount(it, 1, mode)))


@instruction("prmt", passive=True)
def _permute_bytes(it: Instruction) -> None:
    it.need("b32")
    name = "llvm.nvvm.prmt" + it.options("[fb]4e|rc8|ec[lr]|rc16")
    it.write(0, it.run(name, I32, *(it.read(index, I32) for index in (1, 2, 3))))
