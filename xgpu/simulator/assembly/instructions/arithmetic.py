"""The arithmetic that PTX has for floats, and under the same opcodes for integers."""

from collections.abc import Callable
from functools import partial

from xgpu.simulator.assembly.instruction import Instruction, Kind, instruction
from xgpu.simulator.core.state import this_thread
from xgpu.simulator.emit.values import (
    BOOL,
    I32,
    Int,
    Value,
    composite,
    integer,
    intrinsic,
    select,
)
from xgpu.simulator.rules.arithmetic import divisor_or_one

_NUMBERS = r"[su](16|32|64)(x2)?|b?f\w+"


def _on_floats(it: Instruction, kind: Kind, name: str, count: int) -> None:
    operands = [it.read(index + 1, kind.type) for index in range(count)]
    it.write(0, it.run(f"llvm.nvvm.{name}", kind.type, *operands))


def _rounded(it: Instruction, kind: Kind, name: str, count: int) -> None:
    rounding = it.take("r[nzmp]|approx|full") or "rn"
    _on_floats(it, kind, f"{name}.{rounding}{it.options('ftz', 'sat|relu')}", count)


def _on_integers(it: Instruction, kind: Kind, count: int, compute: Callable[..., Value]) -> None:
    lanes = [it.read(index + 1, kind.type).scalars() for index in range(count)]
    it.write(0, composite(kind.type, [compute(*each) for each in zip(*lanes, strict=True)]))


def _sum(it: Instruction, operation: str, left: Int, right: Int) -> Int:
    """An addition or a subtraction, with the carry that the instruction reads and writes."""
    if it.take("sat"):
        return intrinsic(f"s{operation}.sat", left, right)
    wide = integer(left.type.bits + 1)
    total = left.to(wide).binary(operation, right.to(wide))
    if it.opcode.endswith("c"):
        total = total.binary(operation, this_thread().carry.to(wide))
    if it.take("cc"):
        this_thread().carry = total.bit(left.type.bits).to(I32)
    return total.to(left.type)


@instruction("add sub addc subc")
def _add(it: Instruction) -> None:
    if (kind := it.kind(_NUMBERS)).is_float:
        return _rounded(it, kind, it.opcode, 2)
    return _on_integers(it, kind, 2, partial(_sum, it, it.opcode[:3]))


@instruction("mul mad madc fma mul24 mad24")
def _multiply(it: Instruction) -> None:
    adds, kind = not it.opcode.startswith("mul"), it.kind(r"[su](16|32|64)|b?f\w+")
    if kind.is_float:
        return _rounded(it, kind, {"mad": "fma"}.get(it.opcode, it.opcode), 2 + adds)
    type, is_short = integer(kind.type.bits), it.opcode.endswith("24")
    factor, wide = integer(24) if is_short else type, integer(2 * type.bits)
    left, right = (it.read(i, type).to(factor).to(wide, signed=kind.is_signed) for i in (1, 2))
    product, part = left * right, it.need("lo|hi|wide")
    if part != "wide":
        product = (product >> (0 if part == "lo" else 16 if is_short else type.bits)).to(type)
    return it.write(0, _sum(it, "add", product, it.read(3, product.type)) if adds else product)


@instruction("div rem", passive=True)
def _divide(it: Instruction) -> None:
    if (kind := it.kind(_NUMBERS)).is_float:
        return _rounded(it, kind, it.opcode, 2)

    def divide(dividend: Int, divisor: Int) -> Int:
        safe = divisor_or_one(it.call, dividend, divisor, signed=kind.is_signed)
        return dividend.binary("us"[kind.is_signed] + it.opcode, safe)

    return _on_integers(it, kind, 2, divide)


@instruction("rcp sqrt rsqrt sin cos lg2 ex2 tanh", passive=True)
def _function(it: Instruction) -> None:
    _rounded(it, it.kind(r"b?f\w+"), it.opcode, 1)


@instruction("abs neg", passive=True)
def _change_sign(it: Instruction) -> None:
    if (kind := it.kind(_NUMBERS)).is_float:
        _on_floats(it, kind, {"abs": "fabs", "neg": "neg"}[it.opcode] + it.options("ftz"), 1)
        return

    def change(value: Int) -> Int:
        return intrinsic("abs", value, BOOL(0)) if it.opcode == "abs" else value.type(0) - value

    _on_integers(it, kind, 1, change)


@instruction("min max", passive=True)
def _extreme(it: Instruction) -> None:
    if (kind := it.kind(_NUMBERS)).is_float:
        options = it.options("ftz", "NaN", "xorsign", "abs").lower()
        return _on_floats(it, kind, f"f{it.opcode}{options}", max(len(it.operands) - 1, 2))
    is_clamped = bool(it.take("relu"))

    def extreme(left: Int, right: Int) -> Int:
        value = intrinsic("us"[kind.is_signed] + it.opcode, left, right)
        return select(value.is_negative() & is_clamped, value.type(0), value)

    return _on_integers(it, kind, 2, extreme)


@instruction("copysign", passive=True)
def _copy_sign(it: Instruction) -> None:
    type = it.kind("f32|f64").type
    it.write(0, intrinsic("copysign", it.read(2, type), it.read(1, type)))


@instruction("sad", passive=True)
def _add_difference(it: Instruction) -> None:
    kind = it.kind("[su](16|32|64)")
    operands = [it.read(index, kind.type) for index in (1, 2, 3)]
    it.write(0, it.run("llvm.nvvm.sad." + ("i" if kind.is_signed else "ui"), kind.type, *operands))


@instruction("dp4a dp2a", passive=True)
def _dot_product(it: Instruction) -> None:
    left, right = (it.need("[su]32")[0] for _ in "ab")
    a, b, c = (it.read(index, I32) for index in (1, 2, 3))
    half = [BOOL(it.need("lo|hi") == "hi")] if it.opcode == "dp2a" else []
    it.write(0, it.run(f"llvm.nvvm.i{it.opcode}.{left}.{right}", I32, a, b, *half, c))
