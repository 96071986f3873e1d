"""The float functions of a C compiler's support library, which Python need not have loaded."""

from typing import Annotated

from xgpu.simulator.emit import (
    BF16,
    F16,
    F32,
    F64,
    I16,
    I32,
    I64,
    Float,
    Int,
    Int32,
    Type,
    Unit,
    call,
    intrinsic,
    native,
    select,
)

_Half = Annotated[Float, F16]
_BFloat = Annotated[Float, BF16]
_Single = Annotated[Float, F32]
_Double = Annotated[Float, F64]


def _narrow(value: Float, to: Type[Float], fraction_bits: int) -> Float:
    """Rounds a double to the nearest 16-bit float, ties to even."""
    bias = (1 << (14 - fraction_bits)) - 1
    infinity = (2 * bias + 1) << fraction_bits
    magnitude = intrinsic("fabs", value)
    exponent = (magnitude.as_bits() >> 52).max(1024 - bias).min(1024 + bias)
    # Adding a power of two whose last place is the result's makes the hardware round.
    rounder = ((exponent + (52 - fraction_bits)) << 52).bitcast(F64)
    steps = (magnitude + rounder).as_bits() - rounder.as_bits()
    bits = (((exponent - (1024 - bias)) << fraction_bits) + steps).min(infinity)
    bits = select(value.is_nan(), I64(infinity | 1 << (fraction_bits - 1)), bits)
    return (bits | value.as_bits() >> 63 << 15).to(I16).bitcast(to)


@native("__truncdfhf2")
def double_to_half(value: _Double) -> _Half:
    return _narrow(value, F16, 10)


@native("__truncsfhf2")
def single_to_half(value: _Single) -> _Half:
    return _narrow(value.to(F64), F16, 10)


@native("__truncdfbf2")
def double_to_bfloat(value: _Double) -> _BFloat:
    return _narrow(value, BF16, 7)


@native("__truncsfbf2")
def single_to_bfloat(value: _Single) -> _BFloat:
    return _narrow(value.to(F64), BF16, 7)


@native("__extendhfsf2")
def half_to_single(value: _Half) -> _Single:
    bits = value.as_bits().to(I32)
    shifted = (bits & 0x7FFF) << 13
    finite = (shifted.bitcast(F32) * 2.0**112).as_bits()
    magnitude = select((bits & 0x7C00) == 0x7C00, shifted | 0x7F800000, finite)
    return (magnitude | bits >> 15 << 31).bitcast(F32)


def _power(base: Float, exponent: Int) -> Float:
    return call("pow", F64, base.to(F64), exponent.cast("sitofp", F64))


@native("__powisf2")
def single_power(base: _Single, exponent: Int32) -> _Single:
    return _power(base, exponent).to(F32)


@native("__powidf2")
def double_power(base: _Double, exponent: Int32) -> _Double:
    return _power(base, exponent)


def soft_float_ir() -> str:
    narrowing = double_to_half, single_to_half, double_to_bfloat, single_to_bfloat
    with (unit := Unit()).active():
        for function in (*narrowing, half_to_single, single_power, double_power):
            function.export()
    return str(unit)
