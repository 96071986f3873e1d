"""Floats and conversions under PTX's modes of rounding: `rn`, `rz`, `rm` and `rp`."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from xgpu.simulator.emit.values import (
    BF16,
    F16,
    F32,
    F64,
    I32,
    Float,
    Int,
    Type,
    Value,
    call,
    intrinsic,
    opaque,
    select,
)

V = TypeVar("V", bound=Value)

_MODES = {"rz": 0, "rn": 1, "rp": 2, "rm": 3}
"""The arguments of `llvm.set.rounding`."""
_INTEGRAL = {"rz": "trunc", "rn": "rint", "rp": "ceil", "rm": "floor"}
_FRACTION_BITS = {F16.text: 10, BF16.text: 7, F32.text: 23, F64.text: 52}


def directed(mode: str, compute: Callable[..., V], *operands: Value) -> V:
    """One operation on f32 or f64, with the host's processor set to round by `mode`."""
    if mode == "rn":
        return compute(*operands)
    call("llvm.set.rounding", None, I32(_MODES[mode]))
    # LLVM assumes the default mode, and would fold the operation or move it.
    result = opaque(compute(*map(opaque, operands)))
    call("llvm.set.rounding", None, I32(_MODES["rn"]))
    return result


def flushed(value: V) -> V:
    """Zero, with its sign, in place of a subnormal."""
    bits, sign = value.as_bits(), 1 << value.type.bits - 1
    is_tiny = bits & ~sign < 1 << _FRACTION_BITS[value.type.text]
    return select(is_tiny, bits & sign, bits).bitcast(value.type)


def saturated(value: Float) -> Float:
    """The nearest value from 0 to 1, and 0 for a NaN."""
    return select(value.compare("ogt", 0), select(value.compare("olt", 1), value, 1), 0)


def rectified(value: Float) -> Float:
    return select(value.compare("ole", 0), value.type(0), value)


def integral(value: Float, mode: str) -> Float:
    wide = value if value.type.bits > 16 else value.to(F32)
    return intrinsic(_INTEGRAL[mode], wide).to(value.type)


def narrowed(value: Float, type: Type[Float], mode: str) -> Float:
    """Converts to the nearest float, and steps to its neighbour if that is on the wrong side."""
    exact = value.to(F64)
    nearest = exact.to(type)
    if mode == "rn":
        return nearest
    bits, size = nearest.as_bits(), intrinsic("fabs", nearest.to(F64))
    is_negative, wanted = bits.is_negative(), intrinsic("fabs", exact)
    outward = (is_negative == (mode == "rm")) & (mode != "rz")
    too_small, too_large = size.compare("olt", wanted), size.compare("ogt", wanted)
    step = (outward & too_small).to(bits.type) - (~outward & too_large).to(bits.type)
    return (bits + step).bitcast(type)


def to_float(value: Int, type: Type[Float], mode: str, *, signed: bool) -> Float:
    wide, opcode = type if type.bits > 16 else F64, "sitofp" if signed else "uitofp"
    result = directed(mode, partial(Value.cast, opcode=opcode, type=wide), value)
    # The host converts some integers by a subtraction, whose zero is negative under `rm`.
    return narrowed(select(value == 0, wide(0), result), type, "rn" if wide == type else mode)


def to_integer(value: Float, type: Type[Int], mode: str, *, signed: bool) -> Int:
    """NVIDIA's conversion, which saturates. A NaN gives 0, or with 64 bits about, the sign bit."""
    name = f"llvm.fpto{'us'[signed]}i.sat.{type}.f64"
    result = call(name, type, integral(value.to(F64), mode))
    is_wide = 64 in (type.bits, value.type.bits)
    return select(value.is_nan(), type(is_wide << type.bits - 1), result)
