"""The matrix product of a subgroup, for any element types and layouts."""

import struct
from collections.abc import Sequence
from typing import NamedTuple

from xdsl.dialects.builtin import f8E4M3FN, f8E4M3FNUZ, f8E5M2, f8E5M2FNUZ

from xgpu.simulator.emit.control import Variable, counting
from xgpu.simulator.emit.functions import constant_bytes
from xgpu.simulator.emit.values import (
    BF16,
    F16,
    F32,
    F64,
    I8,
    I16,
    I32,
    I64,
    AnyType,
    Float,
    Int,
    Ptr,
    Value,
    composite,
    integer,
    intrinsic,
    scratch,
    select,
    vector,
)
from xgpu.support.errors import Error

from .base import Call, expect
from .fragments import Layout
from .waiting import Meeting

_FLOAT8 = {"e4m3": f8E4M3FN, "e5m2": f8E5M2, "e4m3fnuz": f8E4M3FNUZ, "e5m2fnuz": f8E5M2FNUZ}
BITS = {"f64": 64, "f32": 32, "tf32": 32, "s32": 32, "f16": 16, "bf16": 16, "s4": 4, "u4": 4}
BITS |= dict.fromkeys(("s8", "u8", *_FLOAT8), 8)
_FLOATS = {"f64": F64, "f32": F32, "f16": F16, "bf16": BF16}


def elements(registers: Sequence[Value], kind: str) -> list[Int]:
    """The bits of each element that `registers` hold."""
    type = integer(BITS[kind])
    words = [scalar.as_bits() for register in registers for scalar in register.scalars()]
    if not words or any(word.type.bits % type.bits for word in words):
        raise Error(f"cannot simulate a matrix of {kind} in these registers")
    return [(w >> shift).to(type) for w in words for shift in range(0, w.type.bits, type.bits)]


def registers(type: AnyType, values: Sequence[Value]) -> Value:
    """Packs elements into registers of `type`."""
    if sum(value.type.bits for value in values) != type.bits:
        raise Error(f"cannot simulate a matrix of {len(values)} elements as {type}")
    memory = scratch(type.stride)
    for index, value in enumerate(values):
        (memory + index * value.type.bytes).store(value)
    return memory.load(type)


def decode(bits: Int, kind: str) -> Int | Float:
    """An element as an `i16`, `i32`, `f32` or `f64`."""
    if kind[0] in "su":
        return bits if kind == "s32" else bits.to(I16, signed=kind[0] == "s")
    if kind == "tf32":
        return (bits & ~0x1FFF).bitcast(F32)
    if kind in _FLOATS:
        return bits.bitcast(_FLOATS[kind]).to(F64 if kind == "f64" else F32)
    table = b"".join(struct.pack("<f", _FLOAT8[kind].decode_bits(byte)) for byte in range(256))
    return (constant_bytes(table) + bits.to(I32) * 4).load(F32)


class Operand(NamedTuple):
    """A lane's share of A or B."""

    bits: Sequence[Int]
    kind: str
    layout: Layout


def whole_subgroup(call: Call, *shown: Value) -> Meeting:
    width = call.chip.subgroup_size
    meeting = Meeting(call, *shown, mask=I32(-1) if call.chip.vendor.dialect == "nvvm" else None)
    present = meeting.active.popcount()
    call.require(present == width, f"'{call.name}' needs all {width} lanes, but has {{}}", present)
    return meeting


def _holders(
    operand: Operand, lanes: int, depth: int, first: int
) -> tuple[Ptr, dict[tuple[int, int], int]]:
    """A table of the lane and mailbox slot of each element, and where each row starts in it."""
    holders: dict[tuple[int, int, int], tuple[int, int]] = {}
    for lane in range(lanes):
        for index in range(len(operand.bits)):
            holders.setdefault(operand.layout(lane, index), (lane, first + index))
    rows = sorted({place[:2] for place in holders})
    table = bytes(n for row in rows for column in range(depth) for n in holders[*row, column])
    return constant_bytes(table), {row: 2 * depth * index for index, row in enumerate(rows)}


def multiply(
    call: Call,
    a: Operand,
    b: Operand,
    c: Operand,
    depth: int,
    result: str,
    *,
    saturate: bool = False,
    a_block: tuple[int, int] = (0, 0),
) -> list[Value]:
    """
    This lane's elements of `a` times `b` plus `c`. The sum is exact or in f64, and rounded once.
    `a_block` is the size, as a shift, of the groups of blocks that share one A, and which that is.
    """
    lanes = call.chip.subgroup_size
    shown = [decode(bits, each.kind) for each in (a, b) for bits in each.bits]
    element = shown[0].type
    meeting = whole_subgroup(call, composite(vector(len(shown), element), shown))
    try:
        a_table, a_rows = _holders(a, lanes, depth, 0)
        b_table, b_rows = _holders(b, lanes, depth, len(a.bits))
        starts = b""
        for lane in range(lanes):
            for block, row, column in (c.layout(lane, index) for index in range(len(c.bits))):
                shared = (block >> a_block[0] << a_block[0]) + a_block[1] % (1 << a_block[0])
                starts += struct.pack("<HH", a_rows[shared, row], b_rows[block, column])
    except (KeyError, ZeroDivisionError):
        raise Error(f"the operands of '{call.op.name}' do not fit its shape") from None

    wide = I64 if result == "s32" else F64

    def widen(value: Value) -> Value:
        return (
            value.to(I64, signed=True) if isinstance(value, Int) else expect(value, Float).to(F64)
        )

    def fetch(table: Ptr, start: Int, step: Int) -> Value:
        entry = table + start + step * 2
        mailbox = meeting.mailbox(entry.load(I8).to(I32))
        return widen((mailbox + (entry + 1).load(I8).to(I32) * element.bytes).load(element))

    sums = scratch(8 * len(c.bits))
    for index, bits in enumerate(c.bits):
        (sums + 8 * index).store(widen(decode(bits, c.kind)))
    own = constant_bytes(starts) + meeting.lane * (4 * len(c.bits))
    for index in counting(len(c.bits)):
        row, column = (own + index * 4).load(I16), (own + index * 4 + 2).load(I16)
        total = Variable[Value]((sums + index * 8).load(wide))
        for step in counting(depth):
            x, y = fetch(a_table, row, step), fetch(b_table, column, step)
            if wide == F64:
                total.value = intrinsic("fma", x, y, total.value)
            else:
                total.value = x.binary("mul", y).binary("add", total.value)
        (sums + index * 8).store(total.value)
    return [_narrow(sums + 8 * index, result, saturate) for index in range(len(c.bits))]


def _narrow(sum: Ptr, kind: str, saturate: bool) -> Value:
    if kind != "s32":
        return sum.load(F64).to(_FLOATS[kind])
    exact = sum.load(I64)
    if not saturate:
        return exact.to(I32)
    fits = exact.to(I32).to(I64, signed=True) == exact
    return select(fits, exact.to(I32), select(exact.is_negative(), I32(-(2**31)), 2**31 - 1))
