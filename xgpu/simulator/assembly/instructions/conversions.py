"""`cvt`."""

from xgpu.simulator.assembly.instruction import Instruction, Kind, instruction
from xgpu.simulator.emit.values import (
    F32,
    I16,
    I32,
    I64,
    Float,
    Int,
    Value,
    integer,
    intrinsic,
)
from xgpu.simulator.rules import rounding
from xgpu.simulator.rules.base import expect

_SCALARS = "[su](8|16|32|64)|b?f16|f32|f64"


def _clamped(value: Int, bits: int, *, was_signed: bool, signed: bool) -> Int:
    """The nearest integer of so many `bits`, in a wider type."""
    wide = value.to(integer(128), signed=was_signed)
    low, high = (-(1 << bits - 1), (1 << bits - 1) - 1) if signed else (0, (1 << bits) - 1)
    return intrinsic("smin", intrinsic("smax", wide, wide.type(low)), wide.type(high))


def _from_integer(it: Instruction, value: Int, source: Kind, target: Kind) -> Value:
    if target.is_float:
        type = expect(target.type.zero, Float).type
        return rounding.to_float(value, type, it.need("r[nzmp]"), signed=source.is_signed)
    bits = target.type.bits
    if it.take("sat"):
        value = _clamped(value, bits, was_signed=source.is_signed, signed=target.is_signed)
    return value.to(integer(bits), signed=source.is_signed)


def _from_float(it: Instruction, value: Float, target: Kind) -> Value:
    if not target.is_float:
        it.take("sat")
        type, mode = integer(target.type.bits), it.need("r[nzmp]i")[:2]
        return rounding.to_integer(value, type, mode, signed=target.is_signed)
    if mode := it.take("r[nzmp]i"):
        value = rounding.integral(value, mode[:2])
    type = expect(target.type.zero, Float).type
    return rounding.narrowed(value, type, it.take("r[nzmp]") or "rn")


@instruction("cvt", passive=True)
def _convert(it: Instruction) -> None:
    if not {"e4m3x2", "e5m2x2"}.isdisjoint(it.modifiers):
        return _convert_float8(it)
    is_pair = it.modifiers[-2:] in (["f16x2", "f32"], ["bf16x2", "f32"])
    if is_pair or not {"tf32", "relu", "satfinite"}.isdisjoint(it.modifiers):
        return _narrow(it)
    target, source, flushes = it.kind(_SCALARS), it.kind(_SCALARS), bool(it.take("ftz"))

    def flush(value: Value) -> Value:
        return rounding.flushed(value) if flushes and value.type == F32 else value

    value = flush(it.read(1, source.type))
    if isinstance(value, Float):
        result = flush(_from_float(it, value, target))
    else:
        result = _from_integer(it, expect(value, Int), source, target)
    if isinstance(result, Float) and it.take("sat"):
        result = rounding.saturated(result)
    return it.write(0, result, signed=target.is_signed)


def _narrow(it: Instruction) -> None:
    """The forms that take one or two f32, and have intrinsics."""
    target, _ = it.kind("b?f16(x2)?|tf32"), it.kind("f32")
    count = target.type.bits // target.element.bits
    name = f"llvm.nvvm.{'f' * count}2{target.name}{it.options('rna?|rz', 'relu', 'satfinite')}"
    it.write(0, it.run(name, target.type, *(it.read(1 + index, F32) for index in range(count))))


def _convert_float8(it: Instruction) -> None:
    target, source = (it.need("e4m3x2|e5m2x2|f16x2|f32") for _ in range(2))
    name = f"llvm.nvvm.{source.replace('f32', 'ff')}.to.{target}{it.options('rn', 'relu')}"
    halves = Kind("f16x2").type
    if target == "f16x2":
        return it.write(0, it.run(name, halves, it.read(1, I16)))
    it.need("satfinite")
    values = [it.read(1, F32), it.read(2, F32)] if source == "f32" else [it.read(1, halves)]
    return it.write(0, it.run(name, I16, *values))


@instruction("cvt.pack.sat", passive=True)
def _pack(it: Instruction) -> None:
    target = it.need("[su](2|4|8|16)")
    it.need("s32")
    bits, signed = int(target[1:]), target[0] == "s"
    packed = it.read(3, I32).to(I64) if bits < 16 and it.need("b32") else I64(0)
    for index in (1, 2):
        clamped = _clamped(it.read(index, I32), bits, was_signed=True, signed=signed)
        packed = packed << bits | clamped.to(integer(bits)).to(I64)
    it.write(0, packed.to(I32))
