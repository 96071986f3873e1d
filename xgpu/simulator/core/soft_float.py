"""The float functions of a C compiler's support library, which Python need not have loaded."""

from functools import cache

from xgpu.simulator.emit.control import leave
from xgpu.simulator.emit.functions import defining
from xgpu.simulator.emit.unit import Unit
from xgpu.simulator.emit.values import (
    BF16,
    F16,
    F32,
    F64,
    I16,
    I32,
    I64,
    Float,
    Type,
    Value,
    call,
    intrinsic,
    select,
)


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


def _widen(value: Value) -> Float:
    """Extends an f16 to an f32."""
    bits = value.as_bits().to(I32)
    shifted = (bits & 0x7FFF) << 13
    finite = (shifted.bitcast(F32) * 2.0**112).as_bits()
    magnitude = select((bits & 0x7C00) == 0x7C00, shifted | 0x7F800000, finite)
    return (magnitude | bits >> 15 << 31).bitcast(F32)


@cache
def soft_float_ir() -> str:
    with (unit := Unit()).active():
        for mode, type in (("sf", F32), ("df", F64)):
            for short_mode, short, fraction_bits in (("hf", F16, 10), ("bf", BF16, 7)):
                with defining(f"__trunc{mode}{short_mode}2", [type], short) as (value,):
                    leave(_narrow(type.named(value.text).to(F64), short, fraction_bits))
            with defining(f"__powi{mode}2", [type, I32], type) as (value, exponent):
                base = type.named(value.text).to(F64)
                leave(call("pow", F64, base, exponent.cast("sitofp", F64)).to(type))
        with defining("__extendhfsf2", [F16], F32) as (value,):
            leave(_widen(value))
    return str(unit)
