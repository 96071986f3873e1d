"""NVIDIA's conversions to and from floats of 8 bits."""

from xgpu.simulator.emit.values import (
    F16,
    F64,
    I8,
    I16,
    Float,
    Int,
    Value,
    composite,
    intrinsic,
    select,
)

from . import rounding
from .base import Call, expect, rule
from .products import decode

_FORMATS = {"e4m3": (3, 0x7E), "e5m2": (2, 0x7B)}
"""The bits of the fraction, and the encoding of the largest finite number."""
_NAN = 0x7F


def _encoded(value: Float, kind: str) -> Int:
    """Rounds to the nearest finite number, ties to even."""
    (fraction_bits, largest), wide = _FORMATS[kind], value.to(F64)
    lowest = 1025 - (1 << 6 - fraction_bits)
    magnitude = intrinsic("minnum", intrinsic("fabs", wide), F64(2.0**17))
    exponent = (magnitude.as_bits() >> 52).max(lowest)
    # Adding a power of two whose last place is the result's makes the host round.
    rounder = (exponent + (52 - fraction_bits) << 52).bitcast(F64)
    steps = (magnitude + rounder).as_bits() - rounder.as_bits()
    bits = ((exponent - lowest << fraction_bits) + steps).min(largest) | wide.as_bits() >> 63 << 7
    return select(value.is_nan(), I8(_NAN), bits.to(I8))


@rule(
    "llvm.nvvm.(ff|f16x2).to.(e4m3|e5m2)x2.rn(.relu)?",
    ops="nvvm.convert.f32x2.to.f8x2 nvvm.convert.f16x2.to.f8x2",
)
def _narrow(call: Call) -> Value:
    """Of two operands, the first goes to the upper byte."""
    pair = [call.argument(1), call.argument(0)] if call[1] == "ff" else call.argument(0).scalars()
    values = (expect(each, Float) for each in (pair[0], pair[-1]))
    low, high = (_encoded(rounding.rectified(v) if call[3] else v, call[2]) for v in values)
    return high.to(I16) << 8 | low.to(I16)


@rule("llvm.nvvm.(e4m3|e5m2)x2.to.f16x2.rn(.relu)?", ops="nvvm.convert.f8x2.to.f16x2")
def _widen(call: Call) -> Value:
    pair = I16.require(call.integer(0))
    values = (expect(decode((pair >> shift).to(I8), call[1]), Float) for shift in (0, 8))
    halves = [(rounding.rectified(each) if call[2] else each).to(F16) for each in values]
    return composite(call.result, halves)
