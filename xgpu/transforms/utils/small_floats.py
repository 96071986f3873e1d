"""Floats of 8 bits or fewer, which LLVM can only store, computed with wider floats and integers."""

from collections.abc import Callable
from math import inf, nan

from xdsl.dialects.builtin import (
    AnyFloat,
    FloatNanEncoding,
    FloatNonfiniteBehavior,
    FloatSemantics,
    IntegerType,
    ReducedPrecisionFloatType,
    f8E8M0FNU,
    f32,
    f64,
)
from xdsl.ir import Attribute, Operation, SSAValue

from xgpu.dialects.core import arith, math
from xgpu.dialects.core.elementwise import element_of, with_element
from xgpu.support.errors import Error
from xgpu.transforms.conversion import ConversionRewriter, Replacement, RuleSet
from xgpu.transforms.utils.editing import constant_of
from xgpu.xdsl_ext.builtin.literals import float_bits

RULES = RuleSet[[]]()
"""The rules that rewrite arith and math ops on small floats to others of those dialects."""


def _small(type: Attribute) -> FloatSemantics | None:
    element = element_of(type)
    if isinstance(element, ReducedPrecisionFloatType) and element.bitwidth <= 8:
        return element.SEMANTICS
    return None


def _width(type: Attribute) -> int:
    element = element_of(type)
    assert isinstance(element, AnyFloat)
    return element.bitwidth


def _convert(rewriter: ConversionRewriter, value: SSAValue, element: Attribute) -> SSAValue:
    """Convert `value` from any float type to `element`."""
    if (type := with_element(value.type, element)) == value.type:
        return value
    if _width(type) == _width(value.type):
        value = _convert(rewriter, value, f32)
    cast = arith.ExtFOp if _width(type) > _width(value.type) else arith.TruncFOp
    return rewriter.emit(cast(value, type))


class _Bits:
    """Integer arithmetic on the bits of an f32 or f64, or of a vector of them."""

    def __init__(self, rewriter: ConversionRewriter, shape: Attribute, is_double: bool) -> None:
        self.emit, self.scalar = rewriter.emit, f64 if is_double else f32
        self.width, self.mantissa_bits, self.bias = (64, 52, 1023) if is_double else (32, 23, 127)
        self.integer = with_element(shape, IntegerType(self.width))
        self.real = with_element(shape, self.scalar)

    def _value(self, value: SSAValue | int) -> SSAValue:
        return self.emit(constant_of(self.integer, value)) if isinstance(value, int) else value

    def __call__(self, kind: Callable[..., Operation], a: SSAValue, b: SSAValue | int) -> SSAValue:
        return self.emit(kind(a, self._value(b)))

    def test(self, a: SSAValue, predicate: str, b: int) -> SSAValue:
        return self.emit(arith.CmpiOp(a, self._value(b), predicate))

    def select(self, test: SSAValue, a: SSAValue | int, b: SSAValue | int) -> SSAValue:
        return self.emit(arith.SelectOp(test, self._value(a), self._value(b)))

    def of(self, number: float) -> int:
        return float_bits(number, self.scalar)

    def with_float(self, kind: Callable[..., Operation], a: SSAValue, b: float) -> SSAValue:
        """Apply the float op `kind` to `a` and the constant `b`, and return the result's bits."""
        result = self.emit(kind(a, self.emit(constant_of(self.real, b))))
        return self.emit(arith.BitcastOp(result, self.integer))


@RULES.on(arith.ExtFOp)
def expand_extf(op: arith.ExtFOp, rewriter: ConversionRewriter) -> Replacement:
    if (small := _small(op.input.type)) is None:
        return None
    emit, bits = rewriter.emit, _Bits(rewriter, op.input.type, False)
    narrow = with_element(op.input.type, IntegerType(small.bitwidth))
    code = emit(arith.ExtUIOp(emit(arith.BitcastOp(op.input, narrow)), bits.integer))
    sign_bit, fraction = 1 << small.sign_shift, small.mantissa_bits
    magnitude = bits(arith.AndIOp, code, sign_bit - 1)
    shifted = bits(arith.ShLIOp, magnitude, bits.mantissa_bits - fraction)
    normal = bits(arith.AddiOp, shifted, bits.bias - small.exponent_bias << bits.mantissa_bits)
    if small.has_zero:
        step = 2.0 ** (1 - small.exponent_bias - fraction)
        tiny = bits.with_float(arith.MulfOp, emit(arith.UIToFPOp(magnitude, bits.real)), step)
    else:
        tiny = bits.of(2.0**-small.exponent_bias)
    wide = bits.select(bits.test(magnitude, "ult", 1 << fraction), tiny, normal)
    if small.nonfinite is FloatNonfiniteBehavior.IEEE:
        is_special = bits.test(magnitude, "uge", small.max_exponent << fraction)
        wide = bits.select(is_special, bits(arith.OrIOp, shifted, bits.of(inf)), wide)
    elif small.nan_encoding is FloatNanEncoding.NEGATIVE_ZERO:
        wide = bits.select(bits.test(code, "eq", sign_bit), bits.of(nan), wide)
    elif small.nonfinite is FloatNonfiniteBehavior.NAN_ONLY:
        wide = bits.select(bits.test(magnitude, "eq", sign_bit - 1), bits.of(nan), wide)
    if small.has_sign:
        sign = bits(arith.ShLIOp, bits(arith.AndIOp, code, sign_bit), 31 - small.sign_shift)
        wide = bits(arith.OrIOp, wide, sign)
    return _convert(rewriter, emit(arith.BitcastOp(wide, bits.real)), element_of(op.result.type))


@RULES.on(arith.TruncFOp)
def expand_truncf(op: arith.TruncFOp, rewriter: ConversionRewriter) -> Replacement:
    if (small := _small(op.result.type)) is None:
        return None
    mode = op.roundingmode and arith.RoundingMode.of(op.roundingmode)
    if mode not in (None, arith.RoundingMode.TO_NEAREST_EVEN):
        raise Error(f"xgpu rounds to {element_of(op.result.type)} only in the default mode")
    is_double = _width(op.input.type) > 32 and small.has_sign
    emit, bits = rewriter.emit, _Bits(rewriter, op.input.type, is_double)
    wide = emit(arith.BitcastOp(_convert(rewriter, op.input, bits.scalar), bits.integer))
    # A scale has no sign and no fraction. As in MLIR, it is the exponent alone.
    code = _rounded(bits, wide, small) if small.has_sign else bits(arith.ShRUIOp, wide, 23)
    narrow = with_element(op.result.type, IntegerType(small.bitwidth))
    return arith.BitcastOp(emit(arith.TruncIOp(code, narrow)), op.result.type)


def _rounded(bits: _Bits, wide: SSAValue, small: FloatSemantics) -> SSAValue:
    """The code of the nearest small float, with ties to even."""
    fraction, sign_bit = small.mantissa_bits, 1 << small.sign_shift
    dropped = bits.mantissa_bits - fraction
    magnitude = bits(arith.AndIOp, wide, (1 << bits.width - 1) - 1)
    is_odd = bits(arith.AndIOp, bits(arith.ShRUIOp, magnitude, dropped), 1)
    nudged = bits(arith.AddiOp, bits(arith.AddiOp, magnitude, is_odd), (1 << dropped - 1) - 1)
    rebias = bits.bias - small.exponent_bias << fraction
    normal = bits(arith.SubiOp, bits(arith.ShRUIOp, nudged, dropped), rebias)
    # Adding a number whose last place is a subnormal's makes the hardware do the rounding.
    anchor = 2.0 ** (1 - small.exponent_bias + dropped)
    total = bits.with_float(arith.AddfOp, bits.emit(arith.BitcastOp(magnitude, bits.real)), anchor)
    is_tiny = bits.test(magnitude, "ult", bits.of(2.0 ** (1 - small.exponent_bias)))
    code = bits.select(is_tiny, bits(arith.SubiOp, total, bits.of(anchor)), normal)
    sign = bits(arith.ShRUIOp, wide, bits.width - 1 - small.sign_shift)
    sign = bits(arith.AndIOp, sign, sign_bit)
    if small.nan_encoding is FloatNanEncoding.NEGATIVE_ZERO:
        signed = bits.select(bits.test(code, "eq", 0), 0, bits(arith.OrIOp, code, sign))
        return bits.select(bits.test(code, "uge", sign_bit), sign_bit, signed)
    if small.nonfinite is FloatNonfiniteBehavior.IEEE:
        infinity = small.max_exponent << fraction
        is_nan, quiet = bits.test(magnitude, "ugt", bits.of(inf)), infinity | 1 << fraction - 1
        code = bits.select(is_nan, quiet, bits(arith.MinUIOp, code, infinity))
    else:
        # The last code is NaN or, in a format without one, the largest number.
        code = bits(arith.MinUIOp, code, sign_bit - 1)
    return bits(arith.OrIOp, code, sign)


@RULES.on(arith.ScalingExtFOp, arith.ScalingTruncFOp)
def expand_scaling(
    op: arith.ScalingExtFOp | arith.ScalingTruncFOp, rewriter: ConversionRewriter
) -> Replacement:
    wide, result = (element_of(value.type) for value in (op.input, op.result))
    wide = result if op.WIDENS else wide
    scale = _convert(rewriter, _convert(rewriter, op.scale, f8E8M0FNU), wide)
    kind = arith.MulfOp if op.WIDENS else arith.DivfOp
    scaled = rewriter.emit(kind(_convert(rewriter, op.input, wide), scale, op.fastmath))
    if op.WIDENS:
        return scaled
    narrowed = arith.TruncFOp(scaled, op.result.type)
    narrowed.properties |= op.properties
    return narrowed


@RULES.on(math.IsNormalOp)
def expand_isnormal(op: math.IsNormalOp, rewriter: ConversionRewriter) -> Replacement:
    """Compare with the least normal of the small type, as its subnormals are normal in f32."""
    (value,) = op.operands
    if (small := _small(value.type)) is None:
        return None
    bits = _Bits(rewriter, value.type, False)
    wide = rewriter.emit(arith.BitcastOp(_convert(rewriter, value, f32), bits.integer))
    magnitude = bits(arith.AndIOp, wide, (1 << 31) - 1)
    # Only a format with a zero has subnormals.
    least = bits.of(2.0 ** (small.has_zero - small.exponent_bias))
    is_finite = bits.test(magnitude, "ult", bits.of(inf))
    return arith.AndIOp(bits.test(magnitude, "uge", least), is_finite)


@RULES.on(
    arith.FloatingPointLikeBinaryOperation,
    *(arith.RemfOp, arith.NegfOp, arith.CmpfOp),
    *(arith.FPToSIOp, arith.FPToUIOp, arith.SIToFPOp, arith.UIToFPOp),
    *(kind for kind in math.DIALECT.operations if kind is not math.IsNormalOp),
)
def compute_in_f32(op: Operation, rewriter: ConversionRewriter) -> Replacement:
    if not any(map(_small, (*op.operand_types, *op.result_types))):
        return None
    wide = type(op).create(
        operands=[_convert(rewriter, v, f32) if _small(v.type) else v for v in op.operands],
        result_types=[with_element(t, f32) if _small(t) else t for t in op.result_types],
        properties=dict(op.properties),
        attributes=dict(op.attributes),
    )
    pairs = zip(rewriter.insert(wide).results, op.result_types, strict=True)
    return [_convert(rewriter, v, element_of(t)) if _small(t) else v for v, t in pairs]
