"""Each op that IEEE 754 specifies exactly, against rational arithmetic."""

import math
import operator
import re
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hardware.number_probes import float_bits
from hardware.probe import FLOATS, Probe, decode, unsigned

import xgpu
from xgpu.backend import toolchain

COUNT = 1024


MODES = {
    "to_nearest_even": round,
    "to_nearest_away": lambda x: int(x + (Fraction(1, 2) if x > 0 else Fraction(-1, 2))),
    "downward": math.floor,
    "upward": math.ceil,
    "toward_zero": int,
}


def rounded(exact, type, mode="to_nearest_even"):
    exponent_bits, fraction_bits = FLOATS[type]
    bias, size = 2 ** (exponent_bits - 1) - 1, abs(exact)
    power = size.numerator.bit_length() - size.denominator.bit_length()
    power -= size < Fraction(2) ** power
    step = Fraction(2) ** (max(power, 1 - bias) - fraction_bits)
    nearest = MODES[mode](exact / step) * step
    if abs(nearest) < 2 ** (bias + 1):
        return float(nearest)
    sign, largest = -1 if exact < 0 else 1, 2.0**bias * (2 - 2.0**-fraction_bits)
    return sign * (math.inf if MODES[mode](Fraction(3 * sign, 4)) else largest)


def root(x):
    """Near enough, and on the right side of each tie."""
    scale = 2**1200
    whole = math.isqrt(int(x * scale**2))
    return Fraction(2 * whole + (whole**2 != x * scale**2), 2 * scale)


OPS = {
    "arith.addf %x, %y": operator.add,
    "arith.subf %x, %y": operator.sub,
    "arith.mulf %x, %y": operator.mul,
    "arith.divf %x, %y": operator.truediv,
    "arith.remf %x, %y": lambda x, y: x - y * int(x / y),
    "llvm.frem %x, %y": lambda x, y: x - y * int(x / y),
    "math.fma %x, %y, %z": lambda x, y, z: x * y + z,
    "math.sqrt %x": root,
    "math.ceil %x": math.ceil,
    "math.floor %x": math.floor,
    "math.trunc %x": int,
    "math.roundeven %x": round,
    "math.round %x": MODES["to_nearest_away"],
}


def source(type):
    inputs, outputs = f"memref<3x{COUNT}x{type}>", f"memref<{len(OPS)}x{COUNT}x{type}>"
    lines = [f"%c{n} = arith.constant {n} : index" for n in range(len(OPS))]
    lines += (f"%{name} = memref.load %in[%c{n}, %i] : {inputs}" for n, name in enumerate("xyz"))
    for n, op in enumerate(OPS):
        lines += [f"%r{n} = {op} : {type}", f"memref.store %r{n}, %out[%c{n}, %i] : {outputs}"]
    return f"""gpu.module @m {{ gpu.func @k(%in: {inputs}, %out: {outputs}) kernel {{
      %i = gpu.global_id x {" ".join(lines)} gpu.return }} }}"""


def operands(type):
    probe = Probe("exact", block=(COUNT,))
    bits = np.array([float_bits(probe, type, n) for n in range(3)]).astype(unsigned(type))
    # Products that tie, with an addend so small that rounding twice would lose it.
    exponent_bits, fraction_bits = FLOATS[type]
    one, ties = 2 ** (exponent_bits - 1) - 1 << fraction_bits, np.arange(64, dtype=bits.dtype)
    bits[0, -64:] = one + (4 << fraction_bits) + (1 << fraction_bits - 1)
    bits[1, -64:] = one + (4 << fraction_bits) + 1 + 2 * (ties // 2)
    bits[2, -64:] = 1 + (ties % 2 << exponent_bits + fraction_bits)
    return bits


def mistakes(type, given, results):
    """Of the results that come from numbers and are not zero, whose sign other tests cover."""
    numbers = decode(given, type).T.tolist()
    for (op, compute), row in zip(OPS.items(), decode(results, type).tolist(), strict=True):
        for own, result in zip(numbers, row, strict=True):
            own = own[: op.count("%")]
            if not all(map(math.isfinite, own)) or 0 in own[1:2] or ("sqrt" in op and own[0] < 0):
                continue
            if (expected := rounded(Fraction(compute(*map(Fraction, own))), type)) != result:
                yield f"{op} of {own} is {expected}, not {result}"
                break


def as_passed(bits, type):
    return bits if type == "bf16" else bits.view(f"float{type[1:]}")


def check(type, chip, device):
    given, results = operands(type), np.zeros((len(OPS), COUNT), unsigned(type))
    kernel = xgpu.compile(source(type), chip).kernels["k"]
    kernel.launch(
        COUNT // 256, 256, as_passed(given, type), as_passed(results, type), device=device
    )
    assert not list(mistakes(type, given, results))
    check_conversions(type, chip, device)
    if type != "f64":
        check_rounding_modes(type, chip, device)


def near_ties(type, bits):
    """Integers at and beside the middle between two floats."""
    digits = FLOATS[type][1] + 1
    powers = range(min(digits + 1, bits - 2), bits - 1)
    ties = [2**power + odd * 2 ** max(power - digits, 0) for power in powers for odd in (1, 3)]
    return [sign * (tie + off) for tie in ties for off in (-1, 0, 1) for sign in (1, -1)]


def check_conversions(type, chip, device):
    wide = np.ldexp(np.array(near_ties(type, 53), float), -40)
    sources = [("truncf", "f64", wide)] * (type != "f64")
    for bits, (op, kind) in product((32, 64), (("sitofp", "int"), ("uitofp", "uint"))):
        sources.append((op, f"i{bits}", np.array(near_ties(type, bits)).astype(f"{kind}{bits}")))
    for op, source, given in sources:
        expected = [rounded(Fraction(each), type) for each in given.tolist()]
        assert converted(f"{op} %x", given, source, type, chip, device) == expected, (op, source)


def check_rounding_modes(type, chip, device):
    ties = np.array(near_ties(type, 40), float)
    given = np.concatenate([ties * 2.0**power for power in (-160, -45, -20, 100)] + [[0, 1, 1e300]])
    for mode in MODES:
        expected = [rounded(Fraction(each), type, mode) for each in given.tolist()]
        assert converted(f"truncf %x {mode}", given, "f64", type, chip, device) == expected, mode


def converted(op, given, source, type, chip, device):
    text = f"""gpu.module @m {{ gpu.func @k(%in: memref<?x{source}>, %out: memref<?x{type}>)
      kernel {{ %i = gpu.block_id x %x = memref.load %in[%i] : memref<?x{source}>
      %r = arith.{op} : {source} to {type}
      memref.store %r, %out[%i] : memref<?x{type}> gpu.return }} }}"""
    results, kernel = np.zeros(len(given), unsigned(type)), xgpu.compile(text, chip).kernels["k"]
    kernel.launch(len(given), 1, given, as_passed(results, type), device=device)
    return decode(results, type).tolist()


@pytest.mark.parametrize("target", ["sm_75", "sm_90", "gfx942"])
@pytest.mark.parametrize("type", FLOATS)
def test_on_the_simulator(type, target):
    check(type, target, "sim")


@pytest.mark.parametrize("type", FLOATS)
def test_on_the_gpu(type, chip):
    check(type, chip, "cuda")


@pytest.mark.parametrize("type", FLOATS)
@pytest.mark.parametrize("op", ["math.sqrt %x", "arith.divf %x, %y"])
def test_only_fastmath_approximates(op, type):
    """The simulator cannot tell, as it does not run the vendor's code."""

    def assembly(target, **options):
        text = f"""gpu.module @m {{ gpu.func @k(%x: {type}, %y: {type}, %out: !llvm.ptr) kernel {{
          %r = {op} : {type} llvm.store %r, %out : {type}, !llvm.ptr gpu.return }} }}"""
        return xgpu.compile(text, target, **options).assembly

    assert re.findall(r"\t(?:sqrt|div|rcp|rsqrt)\.(\w+)", assembly("sm_90")) == ["rn"]
    # AMD's instructions are estimates, which exact code refines or computes in more bits.
    refined = r"v_div_fixup|v_fma_f(32|64)" + "|v_sqrt_f16" * (type == "f16")
    assert re.search(refined, assembly("gfx942"))
    if type == "f32" and toolchain.LIBDEVICE.find():
        assert re.search(r"\t\w+\.(approx|full)", assembly("sm_90", fastmath=True))
        assert not re.search(refined, assembly("gfx942", fastmath=True))


@pytest.mark.parametrize("op", ["maxnumf", "minnumf"])
def test_the_simulated_library_orders_zeros_and_skips_nan(op):
    text = f"""gpu.module @m {{ gpu.func @k(%x: memref<4xf64>, %y: memref<4xf64>) kernel {{
      %i = gpu.thread_id x
      %a = memref.load %x[%i] : memref<4xf64> %b = memref.load %y[%i] : memref<4xf64>
      %r = arith.{op} %a, %b : f64 memref.store %r, %x[%i] : memref<4xf64> gpu.return }} }}"""
    signalling = np.uint64(0x7FF0_0000_0000_0001).view(float)
    x, y = np.array([0.0, -0.0, signalling, 2]), np.array([-0.0, 0.0, 2, signalling])
    xgpu.compile(text, "sm_90").kernels["k"].launch(1, 4, x, y, device="sim")
    zero = 0.0 if op == "maxnumf" else -0.0
    assert x.tobytes() == np.array([zero, zero, 2, 2]).tobytes()


def test_llvms_remainder_comes_from_the_library_on_nvidia():
    text = """gpu.module @m { gpu.func @k(%x: vector<2xf32>, %out: !llvm.ptr) kernel {
      %r = llvm.frem %x, %x : vector<2xf32>
      llvm.store %r, %out : vector<2xf32>, !llvm.ptr gpu.return } }"""
    assert xgpu.compile(text, "sm_90").llvm_ir.count("call float @__nv_fmodf") == 2
