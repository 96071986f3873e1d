"""
The vendors' math libraries, and their arithmetic instructions.

Functions are computed in double precision by the host's C library, and rounded once. That is at
least as exact as any GPU, and need not agree with one in the last bits.
"""

import math
from collections.abc import Callable

from xgpu.simulator.emit import values
from xgpu.simulator.emit.values import (
    BF16,
    BOOL,
    F16,
    F32,
    F64,
    I8,
    I16,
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

from .base import Call, expect, rule

_IN_LIBM = (
    "a?(?:cos|sin|tan)h?|atan2|cbrt|ceil|copysign|erfc?|exp2?|expm1|fabs|fdim|floor|fmod|"
    "hypot|[lt]gamma|log(?:2|10|1p|b)?|nearbyint|pow|remainder|rint|round|sqrt|trunc|[jy][01]"
)


def _libm(name: str, *arguments: Float) -> Float:
    return values.call(name, F64, *arguments)


def _sin_pi(x: Float) -> Float:
    """The sine of pi times `x`, reduced first so that it is exact at the integers."""
    nearest = _libm("rint", x)
    sine = _libm("sin", (x - nearest) * math.pi)
    return select(_libm("fmod", nearest, F64(2)).compare("oeq", 0), sine, F64(0) - sine)


def _cos_pi(x: Float) -> Float:
    return _sin_pi(F64(0.5) - _libm("fabs", _libm("remainder", x, F64(2))))


_UNARY: dict[str, Callable[[Float], Float]] = {
    "rsqrt": lambda x: F64(1) / _libm("sqrt", x),
    "rcbrt": lambda x: F64(1) / _libm("cbrt", x),
    "rcp": lambda x: F64(1) / x,
    "exp10": lambda x: _libm("pow", F64(10), x),
    "sinpi": _sin_pi,
    "cospi": _cos_pi,
    "normcdf": lambda x: _libm("erfc", x * -math.sqrt(0.5)) * 0.5,
    "saturate": lambda x: intrinsic("minimum", intrinsic("maximumnum", x, F64(0)), F64(1)),
}


def _library(names: str) -> str:
    return f"__(?:nv_(?:fast_)?|ocml_(?:native_)?)({names})(?:[fd]|_f16|_f32|_f64)?"


def _doubles(call: Call) -> list[Float]:
    return [
        value.cast("sitofp", F64) if isinstance(value, Int) else call.real(index).to(F64)
        for index, value in enumerate(call.arguments)
    ]


def _rounded(call: Call, value: Float) -> Value:
    return value.to(expect(call.result.zero, Float).type)


def _evaluate(call: Call, name: str) -> Value:
    if name in _UNARY:
        return _rounded(call, _UNARY[name](call.real(0).to(F64)))
    return _rounded(call, _libm(name, *_doubles(call)))


@rule(_library("|".join((_IN_LIBM, *_UNARY))))
def _function(call: Call) -> Value:
    return _evaluate(call, call[1])


@rule(_library("fmax|fmin"))
def _extreme(call: Call) -> Value:
    """Unlike the host's C library, a GPU orders the zeros and ignores a signalling NaN."""
    left, right = call.real(0).to(F64), call.real(1).to(F64)
    return _rounded(call, intrinsic(f"{call[1][1:]}imumnum", left, right))


@rule(_library("pow[in]"))
def _integer_power(call: Call) -> Value:
    return _evaluate(call, "pow")


def _flushed(call: Call, value: Float) -> Float:
    """An instruction with `.ftz` takes and gives zero for a subnormal f32."""
    if ".ftz" not in call[0] or value.type != F32:
        return value
    bits = value.as_bits()
    return select(bits & 0x7F80_0000 == 0, bits & 1 << 31, bits).bitcast(F32)


@rule(_library("fdivide"))
@rule("llvm.nvvm.div.(?:approx|full|rn)(?:.ftz)?(?:.[fd])?")
def _divide(call: Call) -> Value:
    return _flushed(call, _flushed(call, call.real(0)) / _flushed(call, call.real(1)))


@rule(_library("fma"))
def _fused(call: Call) -> Value:
    return intrinsic("fma", call.real(0), call.real(1), call.real(2))


@rule("llvm.fma.bf16")
def _fused_bf16(call: Call) -> Value:
    """A bf16 `fma`. The host would round twice, unless a sum that is inexact in f64 is made odd."""

    def fused(*operands: Value) -> Value:
        a, b, c = (expect(each, Float).to(F32).to(F64) for each in operands)
        total = (product := a * b) + c
        share = total - product
        lack = (product - (total - share)) + (c - share)
        bits = total.as_bits()
        odd = bits - ((bits ^ lack.as_bits()) >> 63) | 1
        return select(lack.compare("one", 0), odd, bits).bitcast(F64).to(BF16)

    return call.elementwise(3, fused)


@rule(_library("ldexp|scalbn"))
def _scale(call: Call) -> Value:
    return _rounded(call, values.call("ldexp", F64, call.real(0).to(F64), call.integer(1).to(I32)))


@rule(_library("isnan|isinf|isfinite|finite|signbit"))
def _classify(call: Call) -> Value:
    x = call.real(0)
    known = {"isnan": x.is_nan(), "isinf": x.is_infinite(), "signbit": x.as_bits().is_negative()}
    answer = known.get(call[1], ~x.is_nan() & ~x.is_infinite())
    return answer.to(integer(call.result.bits))


@rule(_library("sincos"))
def _sine_and_cosine(call: Call) -> Value | None:
    """NVIDIA's `sincos` stores both results, and AMD's returns the sine."""
    x = call.real(0)
    sine, cosine = (_libm(name, x.to(F64)).to(x.type) for name in ("sin", "cos"))
    call.store(call.pointer(len(call.arguments) - 1), cosine)
    return sine if call.result_type else call.store(call.pointer(1), sine)


@rule("__nv_(?:ll)?(abs)|__nv_(u?)(?:ll)?(min|max)")
def _integer_function(call: Call) -> Value:
    if call[1]:
        return intrinsic("abs", call.integer(0), BOOL(0))
    return intrinsic((call[2] or "s") + call[3], call.integer(0), call.integer(1))


_INSTRUCTIONS = {"ex2": "exp2", "lg2": "log2", "rsq": "rsqrt", "log": "log2"}


@rule("llvm.nvvm.(rcp|ex2|lg2|sin|cos|tanh|rsqrt|sqrt)(?:.approx|.rn)?(?:.ftz)?(?:.[fd])?")
@rule("llvm.amdgcn.(rcp|rsq|sqrt|exp2|log|tanh)")
def _instruction(call: Call) -> Value:
    name, x = _INSTRUCTIONS.get(call[1], call[1]), _flushed(call, call.real(0))
    wide = x.to(F64)
    return _flushed(call, (_UNARY[name](wide) if name in _UNARY else _libm(name, wide)).to(x.type))


@rule("llvm.amdgcn.(sin|cos)")
def _of_revolutions(call: Call) -> Value:
    return _rounded(call, _UNARY[f"{call[1]}pi"](call.real(0).to(F64) * 2))


@rule("llvm.amdgcn.fmed3")
def _median(call: Call) -> Value:
    def median_of(a: Value, b: Value, c: Value) -> Value:
        low, high = intrinsic("minnum", a, b), intrinsic("maxnum", a, b)
        median = intrinsic("maxnum", low, intrinsic("minnum", high, c))
        has_nan = a.compare("uno", b) | c.compare("uno", c)
        return select(has_nan, intrinsic("minnum", low, c), median)

    return call.elementwise(3, median_of)


@rule("llvm.amdgcn.cvt.pkrtz")
def _pack_toward_zero(call: Call) -> Value:
    halves: list[Value] = []
    for x in (call.real(0), call.real(1)):
        nearest = x.to(F16)
        went_up = intrinsic("fabs", nearest.to(F32)).compare("ogt", intrinsic("fabs", x))
        halves.append((nearest.as_bits() - went_up.to(I16)).bitcast(F16))
    return composite(call.result, halves)


@rule("llvm.nvvm.prmt")
def _permute_bytes(call: Call) -> Value:
    source, result = call.integer(1).to(I64) << 32 | call.integer(0).to(I64), I32(0)
    for index in range(4):
        selector = call.integer(2) >> 4 * index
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


def combine(kind: str, left: Value, right: Value) -> Value:
    """The step of a reduction or an atomic update. `kind` is an opcode or an intrinsic's name."""
    if "min" in kind or "max" in kind:
        return intrinsic(kind, left, right)
    return right if kind == "swap" else left.binary(kind, right)


def safe_divisor(call: Call, *, signed: bool) -> Value:
    """A divisor on which the host cannot trap: a GPU gives some result for any division."""

    def safe(dividend: Int, divisor: Int) -> Int:
        is_undefined = divisor == 0
        if signed:
            is_undefined |= (dividend == 1 << dividend.type.bits - 1) & (divisor == -1)
        call.assume(~is_undefined, "undefined division of {} by {}", dividend, divisor)
        return select(is_undefined, divisor.type(1), divisor)

    return call.elementwise(2, safe)
