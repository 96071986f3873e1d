"""
The vendors' math libraries.

Functions are computed in double precision by the host's C library, and rounded once. That is at
least as exact as any GPU, and need not agree with one in the last bits.
"""

import math
from collections.abc import Callable
from functools import partial

from xgpu.simulator.emit import values
from xgpu.simulator.emit.values import (
    BOOL,
    F32,
    F64,
    I32,
    Float,
    Int,
    Value,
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


def evaluate(name: str, x: Float) -> Float:
    """A function of one argument, by its name in the libraries."""
    wide = x.to(F64)
    return (_UNARY[name](wide) if name in _UNARY else _libm(name, wide)).to(x.type)


@rule("__nv_fast_powf|__ocml_native_powr_f32")
def _fast_power(call: Call) -> Value:
    """The hardware raises 2 to `y * log2(x)`: NaN for a negative base, and for 0 to the 0."""
    x, y = call.real(0).to(F64), call.real(1).to(F64)
    exponent = y * _libm("log2", x)
    return _rounded(call, select(exponent.is_nan(), exponent, _libm("pow", _libm("fabs", x), y)))


@rule("__nv_fast_fdividef")
def _fast_divide(call: Call) -> Value:
    """The hardware multiplies by a reciprocal, which is flushed to zero beyond 2 to the 126."""
    x, y = call.real(0), call.real(1)
    is_huge = intrinsic("fabs", y).compare("ogt", 2.0**126)
    return select(is_huge, x * intrinsic("copysign", y.type(0), y), x / y)


@rule(_library("|".join((_IN_LIBM, *_UNARY))))
def _function(call: Call) -> Value:
    if call[1] in _UNARY:
        return _rounded(call, evaluate(call[1], call.real(0).to(F64)))
    return _rounded(call, _libm(call[1], *_doubles(call)))


@rule(_library("fmax|fmin"))
def _extreme(call: Call) -> Value:
    """Unlike the host's C library, a GPU orders the zeros and ignores a signalling NaN."""
    left, right = call.real(0).to(F64), call.real(1).to(F64)
    return _rounded(call, intrinsic(f"{call[1][1:]}imumnum", left, right))


@rule(_library("pow[in]"))
def _integer_power(call: Call) -> Value:
    return _rounded(call, _libm("pow", *_doubles(call)))


@rule(_library("fdivide"))
def _divide(call: Call) -> Value:
    return call.real(0) / call.real(1)


def fused(*operands: Value) -> Float:
    """An `fma`. In 16 bits the host rounds twice, unless a sum that is inexact in f64 is odd."""
    a, b, c = (expect(each, Float) for each in operands)
    if (type := a.type).bits > 16:
        return intrinsic("fma", a, b, c)
    a, b, c = (each.to(F32).to(F64) for each in (a, b, c))
    total = (product := a * b) + c
    share = total - product
    lack = (product - (total - share)) + (c - share)
    bits = total.as_bits()
    odd = bits - ((bits ^ lack.as_bits()) >> 63) | 1
    return select(lack.compare("one", 0), odd, bits).bitcast(F64).to(type)


@rule(_library("fma") + "|llvm.fma.bf16")
def _fused(call: Call) -> Value:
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


def combine(kind: str, left: Value, right: Value) -> Value:
    """The step of a reduction or an atomic update. `kind` is an opcode or an intrinsic's name."""
    if "min" in kind or "max" in kind:
        return intrinsic(kind, left, right)
    return right if kind == "swap" else left.binary(kind, right)


def divisor_or_one(call: Call, dividend: Int, divisor: Int, *, signed: bool) -> Int:
    """A divisor on which the host cannot trap: a GPU gives some result for any division."""
    is_undefined = divisor == 0
    if signed:
        is_undefined |= (dividend == 1 << dividend.type.bits - 1) & (divisor == -1)
    call.assume(~is_undefined, "undefined division of {} by {}", dividend, divisor)
    return select(is_undefined, divisor.type(1), divisor)


def safe_divisor(call: Call, *, signed: bool) -> Value:
    return call.elementwise(2, partial(divisor_or_one, call, signed=signed))
