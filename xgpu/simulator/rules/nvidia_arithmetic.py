"""NVIDIA's arithmetic instructions, which libdevice is made of. They take pairs of floats too."""

from collections.abc import Callable
from functools import partial, reduce

from xgpu.simulator.emit.control import Variable, counting, when
from xgpu.simulator.emit.values import (
    BOOL,
    F16,
    F32,
    F64,
    I8,
    I32,
    I64,
    Float,
    Int,
    Value,
    composite,
    integer,
    intrinsic,
    select,
)

from . import rounding
from .arithmetic import evaluate, fused
from .base import Call, expect, rule


def _reciprocal(x: Float) -> Float:
    return x.type(1) / x


_TYPE = "(?:.(?:[fd]|b?f16x2))?"
_OPERATIONS: dict[str, tuple[int, Callable[..., Float]]] = {
    "add": (2, Float.__add__),
    "sub": (2, Float.__sub__),
    "mul": (2, Float.__mul__),
    "div": (2, Float.__truediv__),
    "fma": (3, fused),
    "rcp": (1, _reciprocal),
    "sqrt": (1, partial(intrinsic, "sqrt")),
}
"""The exactly rounded operations, with how many operands they take."""
_FUNCTIONS = {"ex2": "exp2", "lg2": "log2"}
_INTEGRAL = {"floor": "rm", "ceil": "rp", "trunc": "rz", "round": "rn"}


def _on_floats(call: Call, count: int, compute: Callable[..., Float]) -> Value:
    """Applies `compute` to each lane, under the modifiers in the call's name."""
    modifiers = call[0].split(".")

    def flush(value: Float) -> Float:
        return rounding.flushed(value) if "ftz" in modifiers else value

    def apply(*operands: Value) -> Value:
        result = flush(compute(*(flush(expect(each, Float)) for each in operands)))
        if "sat" in modifiers:
            return rounding.saturated(result)
        return rounding.rectified(result) if "relu" in modifiers else result

    return call.elementwise(count, apply)


@rule(f"llvm.nvvm.(add|sub|mul|div|fma|rcp|sqrt).(r[nzmp])(?:.ftz)?(?:.sat|.relu)?{_TYPE}")
@rule(f"llvm.nvvm.(div|rcp|sqrt)(?:.approx|.full)?()(?:.ftz)?{_TYPE}")
def _operation(call: Call) -> Value:
    (count, compute), mode = _OPERATIONS[call[1]], call[2] or "rn"

    def rounded(*operands: Float) -> Float:
        if (type := operands[0].type).bits > 16 or compute is fused:
            return rounding.directed(mode, compute, *operands)
        return rounding.narrowed(compute(*(each.to(F64) for each in operands)), type, mode)

    return _on_floats(call, count, rounded)


@rule(f"llvm.nvvm.(ex2|lg2|sin|cos|tanh|rsqrt).approx(?:.ftz)?{_TYPE}")
def _function(call: Call) -> Value:
    return _on_floats(call, 1, partial(evaluate, _FUNCTIONS.get(call[1], call[1])))


@rule(f"llvm.nvvm.(floor|ceil|trunc|round|saturate|fabs|neg)(?:.ftz)?{_TYPE}")
def _exact_function(call: Call) -> Value:
    def apply(x: Float) -> Float:
        if call[1] in _INTEGRAL:
            return rounding.integral(x, _INTEGRAL[call[1]])
        if call[1] == "saturate":
            return rounding.saturated(x)
        bits, sign = x.as_bits(), 1 << x.type.bits - 1
        return (bits ^ sign if call[1] == "neg" else bits & ~sign).bitcast(x.type)

    return _on_floats(call, 1, apply)


@rule(f"llvm.nvvm.f(min|max)(?:.ftz)?(.nan)?(.xorsign)?(.abs)?{_TYPE}")
def _extreme(call: Call) -> Value:
    name = call[1] + ("imum" if call[2] else "imumnum")

    def extreme(*operands: Float) -> Float:
        wide = [each.to(F64) for each in operands]
        sizes = [intrinsic("fabs", each) for each in wide] if call[4] else wide
        result = reduce(lambda left, right: intrinsic(name, left, right), sizes)
        if call[3]:
            result = intrinsic(
                "copysign", result, (wide[0].as_bits() ^ wide[-1].as_bits()).bitcast(F64)
            )
        return result.to(operands[0].type)

    return _on_floats(call, max(len(call.arguments), 2), extreme)


@rule("llvm.nvvm.(u?)(?:i|ll)2[fd].(r[nzmp])")
def _to_float(call: Call) -> Value:
    type = expect(call.result.zero, Float).type
    return rounding.to_float(call.integer(0), type, call[2], signed=not call[1])


@rule("llvm.nvvm.[fd]2(u?)(?:i|ll).(r[nzmp])(.ftz)?")
def _to_integer(call: Call) -> Value:
    value = rounding.flushed(call.real(0)) if call[3] else call.real(0)
    return rounding.to_integer(value, integer(call.result.bits), call[2], signed=not call[1])


@rule("llvm.nvvm.d2f.(r[nzmp])(.ftz)?")
def _to_single(call: Call) -> Value:
    value = rounding.narrowed(call.real(0), F32, call[1])
    return rounding.flushed(value) if call[2] else value


@rule("llvm.nvvm.f2h.rn(?:.ftz)?")
def _to_half_bits(call: Call) -> Value:
    return call.real(0).to(F16).as_bits()


def _limited(call: Call, value: Float, infinity: int, step: int = 1) -> Float:
    """Applies `.relu` and `.satfinite`. `step` is the last place of the value's bits."""
    if ".satfinite" in call[0]:
        bits = value.as_bits()
        is_infinite = bits & (1 << bits.type.bits - 1) - 1 == infinity
        value = select(is_infinite, bits - step, bits).bitcast(value.type)
    return rounding.rectified(value) if ".relu" in call[0] else value


@rule("llvm.nvvm.(?:f2|ff2)(b?)f16(?:x2)?.(rn|rz)(?:.relu)?(?:.satfinite)?")
def _to_halves(call: Call) -> Value:
    """Of a pair, the first operand goes to the upper half."""
    type = expect(call.result.zero.scalars()[0], Float).type
    values = (rounding.narrowed(call.real(i), type, call[2]) for i in range(len(call.arguments)))
    halves = [_limited(call, each, 0x7F80 if call[1] else 0x7C00) for each in values]
    return composite(call.result, halves[::-1])


@rule("llvm.nvvm.f2tf32.(rna|rn|rz)(?:.relu)?(?:.satfinite)?")
def _to_tf32(call: Call) -> Value:
    value = call.real(0)
    bits = value.as_bits()
    half = {"rna": I32(0x1000), "rn": (bits >> 13 & 1) + 0xFFF, "rz": I32(0)}[call[1]]
    rounded = select(value.is_nan(), I32(0x7FFF_E000), bits + half & ~0x1FFF).bitcast(F32)
    return _limited(call, rounded, 0x7F80_0000, 0x2000).bitcast(call.result)


@rule("llvm.nvvm.d2i.(lo|hi)")
def _half_of_double(call: Call) -> Value:
    return (I64.require(call.real(0).as_bits()) >> (32 if call[1] == "hi" else 0)).to(I32)


@rule("llvm.nvvm.lohi.i2d")
def _double_of_halves(call: Call) -> Value:
    return (call.integer(1).to(I64) << 32 | call.integer(0).to(I64)).bitcast(F64)


@rule("llvm.nvvm.mul(hi|24).(u?)(?:s|i|ll)")
def _product(call: Call) -> Value:
    type = call.integer(0).type
    factor, wide = type if call[1] == "hi" else integer(24), integer(2 * type.bits)
    left, right = (call.integer(i).to(factor).to(wide, signed=not call[2]) for i in (0, 1))
    return (left * right >> (type.bits if call[1] == "hi" else 0)).to(type)


@rule("llvm.nvvm.sad.(u?)(?:s|i|ll)")
def _add_difference(call: Call) -> Value:
    left, right = call.integer(0), call.integer(1)
    is_less = left.compare("ult" if call[1] else "slt", right)
    return select(is_less, right - left, left - right) + call.integer(2)


@rule("llvm.nvvm.fns")
def _find_set_bit(call: Call) -> Value:
    """The place of the n-th set bit from a base: up, or for a negative n, down."""
    mask, base, n = (call.integer(index) for index in range(3))
    left, found = Variable(intrinsic("abs", n, BOOL(0)).max(1)), Variable(I32(-1))
    for step in counting(select(n == 0, I32(1), 32)):
        place = select(n.is_negative(), base - step, base + step)
        with when((place < 32) & mask.bit(place & 31)):
            left.value -= 1
            found.value = select(left.value == 0, place, found.value)
    return found.value


_SELECTORS = {
    ".f4e": 0x6543_5432_4321_3210,
    ".b4e": 0x0123_7012_6701_5670,
    ".rc8": 0x3333_2222_1111_0000,
    ".ecl": 0x3333_3222_3211_3210,
    ".ecr": 0x3210_2210_1110_0000,
    ".rc16": 0x3232_1010_3232_1010,
}
"""The four selectors of `prmt` that a mode chooses among."""


@rule(f"llvm.nvvm.prmt({'|'.join(_SELECTORS)})?")
def _permute_bytes(call: Call) -> Value:
    source, selectors = call.integer(-2).to(I64) << 32 | call.integer(0).to(I64), call.integer(-1)
    if call[1]:
        selectors = I64(_SELECTORS[call[1]]) >> (selectors & 3).to(I64) * 16
    result: Int = I32(0)
    for index in range(4):
        selector = selectors >> 4 * index
        byte = (source >> ((selector & 7) * 8).to(I64)).to(I8)
        result |= select(selector.bit(3), byte.binary("ashr", 7), byte).to(I32) << 8 * index
    return result


@rule("llvm.nvvm.idp([24])a.([su]).([su])", ops="nvvm.dot.accumulate.4way nvvm.dot.accumulate.2way")
def _dot_product(call: Call) -> Value:
    count, left, right = int(call[1]), call.argument(0).as_bits(), call.argument(1).as_bits()
    if count == 2:
        right >>= 16 * call.constant(2)
    total, width = call.integer(-1), 32 // count
    for index in range(count):
        a = (left >> width * index).to(integer(width)).to(I32, signed=call[2] == "s")
        total += a * (right >> 8 * index).to(I8).to(I32, signed=call[3] == "s")
    return total
