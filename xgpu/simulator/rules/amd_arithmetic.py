"""AMD's arithmetic instructions, which ocml is made of."""

from functools import cache, reduce

from xgpu.simulator.emit import values
from xgpu.simulator.emit.functions import constant_bytes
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
    scratch,
    select,
)

from . import rounding
from .arithmetic import evaluate
from .base import Call, expect, paired, rule
from .products import elements

_FUNCTIONS = {"rsq": "rsqrt", "log": "log2"}


@rule("llvm.amdgcn.(rcp|rsq|sqrt|exp2|log|tanh)")
def _function(call: Call) -> Value:
    return evaluate(_FUNCTIONS.get(call[1], call[1]), call.real(0))


@rule("llvm.amdgcn.(sin|cos)")
def _of_revolutions(call: Call) -> Value:
    return evaluate(f"{call[1]}pi", call.real(0).to(F64) * 2).to(call.real(0).type)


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
    return composite(call.result, [rounding.narrowed(call.real(i), F16, "rz") for i in (0, 1)])


@rule("llvm.amdgcn.class")
def _classify(call: Call) -> Value:
    """The bits of the mask are those of `llvm.is.fpclass`, but it need not be a constant."""
    x, mask = call.real(0), call.integer(1)
    name = f"llvm.is.fpclass.{x.type.mangled}"
    tests = (values.call(name, BOOL, x, I32(1 << bit)) & mask.bit(bit) for bit in range(10))
    return reduce(Int.__or__, tests)


@rule("llvm.amdgcn.frexp.(mant|exp)")
def _split(call: Call) -> Value:
    x, exponent = call.real(0), scratch(I32.bytes)
    fraction = values.call("frexp", F64, x.to(F64), exponent).to(x.type)
    is_finite = ~x.is_nan() & ~x.is_infinite()
    if call[1] == "mant":
        return select(is_finite, fraction, x)
    return select(is_finite, exponent.load(I32), 0).to(integer(call.result.bits))


@rule("llvm.amdgcn.fract")
def _fraction(call: Call) -> Value:
    """Never 1, even for a tiny negative number."""
    x = call.real(0)
    below_one, fraction = (x.type(1).as_bits() - 1).bitcast(x.type), x - intrinsic("floor", x)
    return select(fraction.compare("ogt", below_one), below_one, fraction)


_TWO_OVER_PI_BITS = 1201


@cache
def _two_over_pi() -> bytes:
    """The bits after the point that the hardware has, highest first, and then enough zeros."""
    one = 1 << _TWO_OVER_PI_BITS + 64

    def arccot(n: int) -> int:
        return sum((-1) ** k * (one // n ** (2 * k + 1) // (2 * k + 1)) for k in range(300))

    pi = 16 * arccot(5) - 4 * arccot(239)
    return ((one << _TWO_OVER_PI_BITS + 1) // pi << 8 * 340 - _TWO_OVER_PI_BITS).to_bytes(340)


@rule("llvm.amdgcn.trig.preop")
def _part_of_two_over_pi(call: Call) -> Value:
    """53 bits of 2/π, for reducing an angle. The larger that is, the further on they start."""
    exponent = (I64.require(call.real(0).as_bits()) >> 52).to(I32) & 0x7FF
    skipped = (call.integer(1) & 31) * 53 + (exponent.max(1077) - 1077)
    window = intrinsic("bswap", (constant_bytes(_two_over_pi()) + (skipped >> 3)).load(I64))
    bits = window << (skipped & 7).to(I64) >> 11
    scale = select(exponent >= 1968, I32(128), 0) - skipped - 53
    return values.call("ldexp", F64, bits.cast("uitofp", F64), scale)


@rule("llvm.amdgcn.([su])bfe")
def _extract_bits(call: Call) -> Value:
    value, shift = call.integer(0), "ashr" if call[1] == "s" else "lshr"
    last = value.type.bits - 1
    start, length = (call.integer(index).to(value.type) & last for index in (1, 2))
    spare = value.type(0) - length & last
    return select(
        length == 0, value.type(0), (value.binary(shift, start) << spare).binary(shift, spare)
    )


@rule("llvm.amdgcn.alignbyte")
def _align_bytes(call: Call) -> Value:
    return intrinsic("fshr", call.integer(0), call.integer(1), (call.integer(2) & 3) * 8)


@rule("llvm.amdgcn.perm")
def _permute_bytes(call: Call) -> Value:
    """Selectors from 8 on give the sign of an odd byte, then zero, then all ones."""
    source, result = call.integer(0).to(I64) << 32 | call.integer(1).to(I64), I32(0)
    for index in range(4):
        selector = (call.integer(2) >> 8 * index & 255).to(I64)
        is_set = select(selector < 12, source.bit((selector & 3) * 16 + 15), selector > 12)
        byte = select(
            selector < 8, (source >> (selector & 7) * 8).to(I8), is_set.to(I8, signed=True)
        )
        result |= byte.to(I32) << 8 * index
    return result


@rule("llvm.amdgcn.mul(hi)?.([iu])24")
def _multiply_24_bits(call: Call) -> Value:
    left, right = (call.integer(i).to(integer(24)).to(I64, signed=call[2] == "i") for i in (0, 1))
    return (left * right >> (32 if call[1] else 0)).to(integer(call.result.bits))


@rule("llvm.amdgcn.(s|u|su)dot([248])")
def _dot_product(call: Call) -> Value:
    """`sudot` has a constant before each factor that says whether it is signed."""
    is_mixed, kind = call[1] == "su", {"2": "f16", "4": "u8", "8": "u4"}[call[2]]
    signs = [bool(call.constant(i)) for i in (0, 2)] if is_mixed else [call[1] == "s"] * 2
    factors = (elements([call.argument(i)], kind) for i in ((1, 3) if is_mixed else (0, 1)))
    total = call.integer(-2).to(I64, signed=call[1] != "u")
    for pair in paired(*factors):
        left, right = (expect(x, Int).to(I64, signed=s) for x, s in zip(pair, signs, strict=True))
        total += left * right
    if call.constant(-1):
        low, high = (0, 2**32 - 1) if call[1] == "u" else (-(2**31), 2**31 - 1)
        total = intrinsic("smin", intrinsic("smax", total, I64(low)), I64(high))
    return total.to(I32)


@rule("llvm.amdgcn.fdot2")
def _dot_product_of_halves(call: Call) -> Value:
    total = call.real(2).to(F64)
    for left, right in paired(call.argument(0).scalars(), call.argument(1).scalars()):
        total += expect(left, Float).to(F64) * expect(right, Float).to(F64)
    return rounding.saturated(total.to(F32)) if call.constant(3) else total.to(F32)
