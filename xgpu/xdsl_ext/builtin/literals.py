"""Numbers as exact bit patterns. Through Python's floats, xDSL loses NaN payloads and `-0.0`."""

import math
import struct
from collections.abc import Sequence
from fractions import Fraction

from xdsl.dialects.builtin import (
    AnyFloat,
    ComplexType,
    DenseArrayBase,
    DenseIntOrFPElementsAttr,
    FloatAttr,
    FloatData,
    IndexType,
    IntegerType,
    Signedness,
    bf16,
    f16,
    f32,
    f64,
    f80,
    f128,
)
from xdsl.ir import Attribute
from xdsl.utils.hints import isa

_FRACTION_BITS: dict[Attribute, int] = {f16: 10, bf16: 7, f32: 23, f64: 52}
_WIDE_FRACTION_BITS: dict[Attribute, int] = {f80: 64, f128: 112}
_WIDE_BIAS = 16383
_LONGEST_LIST = 100


def _double_bits(value: float) -> int:
    return int.from_bytes(struct.pack("<d", value), "little")


def _double(bits: int) -> float:
    return struct.unpack("<d", bits.to_bytes(8, "little"))[0]


def float_bits(value: float, type: AnyFloat) -> int:
    """`value`, rounded to `type`, as that type stores it."""
    double = _double_bits(value)
    sign, payload = double >> 63 << (type.bitwidth - 1), double & (2**52 - 1)
    if (fraction := _WIDE_FRACTION_BITS.get(type)) is not None:
        if not math.isfinite(value):
            exponent, significand = 0x7FFF, 2**52 | payload
        else:
            mantissa, exponent = math.frexp(abs(value))
            exponent, significand = value and exponent - 1 + _WIDE_BIAS, int(mantissa * 2**53)
        # f80 stores the leading one, and f128 implies it.
        stored = significand << 11 if type == f80 else (significand & (2**52 - 1)) << 60
        return sign | int(exponent) << fraction | stored
    if math.isnan(value) and (fraction := _FRACTION_BITS.get(type)) is not None:
        ones = (1 << (type.bitwidth - 1)) - (1 << fraction)
        return sign | ones | (payload >> (52 - fraction) or 1 << (fraction - 1))
    return int.from_bytes(type.pack((type.round(value),)), "little")


def float_from_bits(bits: int, type: AnyFloat) -> FloatAttr:
    """The float with these bits. An f80 or f128 that needs more than a double is a `ValueError`."""
    sign = bits >> (type.bitwidth - 1) << 63
    if (fraction := _WIDE_FRACTION_BITS.get(type)) is not None:
        exponent = bits >> fraction & 0x7FFF
        payload = bits >> (11 if type == f80 else 60) & (2**52 - 1)
        biased = {0: 0, 0x7FFF: 0x7FF}.get(exponent, exponent - _WIDE_BIAS + 1023)
        value = _double(sign | (biased & 0x7FF) << 52 | payload)
        if float_bits(value, type) != bits:
            raise ValueError(f"xgpu supports only {type} constants that are exact as f64")
    else:
        value = type.unpack(bits.to_bytes(type.compile_time_size, "little"), 1)[0]
        if math.isnan(value) and (fraction := _FRACTION_BITS.get(type)) is not None:
            value = _double(sign | 0x7FF << 52 | (bits & ((1 << fraction) - 1)) << (52 - fraction))
    return FloatAttr[AnyFloat].new((FloatData(value), type))


def float_literal(value: float, type: AnyFloat) -> str:
    """MLIR's text for a float: six digits if they give the same number, else all that matter."""
    if not math.isfinite(value):
        return f"0x{float_bits(value, type):0{type.bitwidth // 4}X}"
    sign = "-" * (math.copysign(1, value) < 0)
    digits, power = _decimal(abs(value), 6)
    short = f"{sign}{digits[0]}.{digits[1:]:0<6}e{power:+03}"
    if (Fraction(short) if is_wide(type) else type.round(float(short))) == value:
        return short
    fraction_bits = (_FRACTION_BITS | _WIDE_FRACTION_BITS).get(type, 23)
    precision = 2 + (fraction_bits + (type != f80)) * 59 // 196  # f80 stores its leading one
    digits, power = _decimal(abs(value), precision)
    if power < -3 or power >= min(len(digits) + 3, precision):
        return f"{sign}{digits[0]}.{digits[1:] or 0}E{power:+}"
    if power < 0:
        return f"{sign}0.{'0' * (-1 - power)}{digits}"
    if fraction := digits[power + 1 :]:
        return f"{sign}{digits[: power + 1]}.{fraction}"
    # Without a point, a literal would be read as an integer.
    return f"0x{float_bits(value, type):X}"


def _decimal(magnitude: float, precision: int) -> tuple[str, int]:
    """At most `precision` digits, and the power of ten of the first."""
    if not magnitude:
        return "0", 0
    number, denominator = magnitude.as_integer_ratio()
    scale = denominator.bit_length() - 1
    number *= 5**scale
    # LLVM cuts off about all the surplus before it rounds, so 0.9f is not 9.0e-01 to it.
    cut = max(0, number.bit_length() - (precision * 196 + 58) // 59) * 59 // 196
    number //= 10**cut
    surplus = max(0, len(str(number)) - precision)
    digits = str((number + 10**surplus // 2) // 10**surplus)
    return digits.rstrip("0"), len(digits) - 1 + surplus + cut - scale


def is_wide(type: Attribute) -> bool:
    """Whether this is a number that xDSL's dense attribute cannot hold."""
    return isinstance(type, IntegerType | AnyFloat) and type.bitwidth > 64


def element_size(type: Attribute) -> int:
    """The bytes of one element in a dense attribute's data."""
    if isa(type, IntegerType) and type.bitwidth > 64:
        raise ValueError("dense attributes of integers wider than 64 bits are not supported")
    assert isinstance(type, IntegerType | IndexType | AnyFloat | ComplexType)
    if type in _WIDE_FRACTION_BITS:
        raise ValueError(f"dense attributes of {type} are not supported")
    return type.compile_time_size


def _element_literal(data: bytes, type: Attribute) -> str:
    if isinstance(type, ComplexType):
        half, part = len(data) // 2, type.parameters[0]
        return f"({_element_literal(data[:half], part)},{_element_literal(data[half:], part)})"
    bits = int.from_bytes(data, "little")
    if isinstance(type, AnyFloat):
        return float_literal(float_from_bits(bits, type).value.data, type)
    if isa(type, IntegerType) and type.bitwidth == 1:
        return "true" if bits else "false"
    is_unsigned = isa(type, IntegerType) and type.signedness.data is Signedness.UNSIGNED
    return str(int.from_bytes(data, "little", signed=not is_unsigned))


def array_literal(array: DenseArrayBase) -> str:
    """The text between the brackets of `array<...>`."""
    data, type = array.data.data, array.elt_type
    size = type.compile_time_size
    parts = [_element_literal(data[at : at + size], type) for at in range(0, len(data), size)]
    return f"{type}: {', '.join(parts)}" if parts else str(type)


def is_splat(attribute: DenseIntOrFPElementsAttr) -> bool:
    """Whether all elements have the same bits."""
    data, size = attribute.data.data, element_size(attribute.get_element_type())
    return bool(data) and data.startswith(memoryview(data)[size:])


def dense_literal(attribute: DenseIntOrFPElementsAttr, *, hexadecimal: bool = True) -> str:
    """The text between the brackets of `dense<...>`."""
    data, type = attribute.data.data, attribute.get_element_type()
    size = element_size(type)
    if not data:
        return ""
    if is_splat(attribute):
        return _element_literal(data[:size], type)
    is_plain = isinstance(type, IndexType | AnyFloat) or size * 8 == getattr(type, "bitwidth", 0)
    if hexadecimal and is_plain and len(attribute) > _LONGEST_LIST:
        return f'"0x{data.hex().upper()}"'
    parts: Sequence[str] = [
        _element_literal(data[start : start + size], type) for start in range(0, len(data), size)
    ]
    return nested_literal(parts, attribute.get_shape())


def nested_literal(parts: Sequence[str], shape: Sequence[int]) -> str:
    for extent in reversed(shape):
        parts = [f"[{', '.join(parts[i : i + extent])}]" for i in range(0, len(parts), extent)]
    return parts[0]
