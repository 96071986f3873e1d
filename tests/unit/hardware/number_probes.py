"""Probes of arithmetic, conversions, libdevice and atomics."""

from itertools import product

import numpy as np
from hardware.probe import FLOATS, bits_of, decode, element_of, encode, lanes_of, probe, struct

INTEGERS = ("i8", "i16", "i32", "i64")
MANY = {"block": (256,), "grid": (4,)}


def float_bits(p, type, operand=0):
    """
    First each pair of the special values, for operands 0 and 1. Then any bits, and numbers of
    one size, some with few bits, so that results tie.
    """
    exponent, fraction = FLOATS[element_of(type)]
    one, top = (2 ** (exponent - 1) - 1) << fraction, (2**exponent - 1) << fraction
    unit, sign, count = 1 << fraction, 1 << exponent + fraction, lanes_of(type)
    special = [0, 1, unit - 1, unit, one - unit - 1, one - unit, one, one + unit + unit // 4]
    special += [top - 1, top, top + unit // 2]
    special = np.array(special + [each | sign for each in special[:-1]], np.uint64)
    bits, kind = p.random(count), p.random(count, below=4)
    near = np.uint64(one - 4 * unit) + p.random(count) % np.uint64(12 * unit)
    dropped = (p.random(count, below=fraction) * (kind == 3)).astype(np.uint64)
    bits = np.where(kind == 0, bits, near >> dropped << dropped | bits & np.uint64(sign))
    pairs = np.divmod(np.arange(len(special) ** 2), len(special))
    bits[: len(pairs[0])] = special[pairs[operand] if operand < 2 else sum(pairs) % len(special)]
    return bits & np.uint64(2 * sign - 1)


def floats(p, type, count):
    return [p.given(type, float_bits(p, type, operand)) for operand in range(count)]


def between(p, type, low, high):
    return p.given(type, encode(low + (high - low) * p.random(below=2**40) / 2**40, type))


def integer_bits(p, type):
    """Of every length, and both signs."""
    bits = p.random() >> (64 - bits_of(type) + p.random(below=bits_of(type))).astype(np.uint64)
    return np.where(p.random(below=2), bits, ~bits)


EXACT = {
    1: "arith.negf math.absf math.ceil math.floor math.round math.roundeven math.trunc math.sqrt",
    2: "arith.addf arith.subf arith.mulf arith.divf arith.remf math.copysign "
    "arith.maximumf arith.minimumf arith.maxnumf arith.minnumf",
    3: "math.fma",
}


@probe(*FLOATS, "vector<2xf16>", "vector<2xbf16>", "vector<2xf32>", **MANY)
def float_arithmetic(p, type):
    x, y, z = operands = floats(p, type, 3)
    for count, names in EXACT.items():
        for name in names.split():
            p.show(name, p.op(f"{name} {', '.join(map(str, operands[:count]))} : {type}", type))
    scaled = p.op(f"arith.mulf {x}, {z} : {type}", type)
    p.show("not contracted", p.op(f"arith.addf {scaled}, {y} : {type}", type))
    truth = type.replace(element_of(type), "i1")
    for name in ("isnan", "isinf", "isfinite", "isnormal"):
        p.show(name, p.op(f"math.{name} {x} : {type}", truth))
    for name in ("oeq", "olt", "oge", "one", "ord", "ueq", "ult", "uge", "une"):
        p.show(name, p.op(f"arith.cmpf {name}, {x}, {y} : {type}", truth))


@probe(*FLOATS, **MANY)
def conversions(p, type):
    bits = float_bits(p, type)
    x = p.given(type, bits)
    for other in FLOATS:
        if bits_of(other) < bits_of(type):
            p.show(f"to {other}", p.cast("arith.truncf", x, other))
            # Just above and below halfway, where rounding twice shows.
            tie = encode(
                decode(float_bits(p, other).astype(f"u{bits_of(other) // 8}"), other), type
            )
            tie = (
                tie
                + (1 << FLOATS[type][1] - FLOATS[other][1] - 1)
                - 1
                + p.random(below=3).astype(tie.dtype)
            )
            p.show(f"ties to {other}", p.cast("arith.truncf", p.given(type, tie), other))
        elif bits_of(other) > bits_of(type):
            p.show(f"to {other}", p.cast("arith.extf", x, other))
    for other in INTEGERS:
        whole, size = p.given(other, integer_bits(p, other)), min(2.0 ** bits_of(other), 60000)
        for sign, low in (("s", -size / 2.1), ("u", 0)):
            p.show(f"from {sign}{other}", p.cast(f"arith.{sign}itofp", whole, type))
            fitting = between(p, type, low, low + size / 1.05)
            p.show(f"to {sign}{other}", p.cast(f"arith.fpto{sign}i", fitting, other))


@probe(*INTEGERS, block=(256,))
def integer_arithmetic(p, type):
    x, y = (p.given(type, integer_bits(p, type)) for _ in range(2))
    for name in ("addi", "muli", "minsi", "maxui"):
        p.show(name, p.op(f"arith.{name} {x}, {y} : {type}", type))
    divisor = p.given(type, integer_bits(p, type) & ~np.uint64(1) | np.uint64(2))
    for name in ("divsi", "divui", "remsi", "remui", "ceildivsi", "floordivsi"):
        p.show(name, p.op(f"arith.{name} {x}, {divisor} : {type}", type))
    distance = p.given(type, p.random(below=bits_of(type)))
    for name in ("shli", "shrsi", "shrui"):
        p.show(name, p.op(f"arith.{name} {x}, {distance} : {type}", type))
    for name in ("absi", "ctlz", "cttz", "ctpop"):
        p.show(name, p.op(f"math.{name} {x} : {type}", type))
    if type in ("i32", "i64"):
        long = "ll" * (type == "i64")
        p.show("abs", p.call(f"__nv_{long}abs", type, x))
        for sign, name in product(("", "u"), ("min", "max")):
            p.show(sign + name, p.call(f"__nv_{sign}{long}{name}", type, x, y))


@probe(block=(256,))
def byte_instructions(p):
    a, b, c = (p.given("i32") for _ in range(3))
    p.show("prmt", p.call("prmt", "i32", a, b, c))
    for signs in map(".".join, product("su", repeat=2)):
        p.show(f"4 {signs}", p.call(f"idp4a.{signs}", "i32", a, b, c))
        for high in (0, 1):
            p.show(
                f"2 {signs} {high}",
                p.call(f"idp2a.{signs}", "i32", a, b, p.constant(high, "i1"), c),
            )


@probe(**MANY)
def rounded_instructions(p):
    for type, forms in (("f32", ("rn.f", "rn.ftz.f")), ("f64", ("rn.d",))):
        x, y = floats(p, type, 2)
        for form in forms:
            p.show(f"div.{form}", p.call(f"div.{form}", type, x, y))
            for name in (f"sqrt.{form}", f"rcp.{form}"):
                p.show(name, p.call(name, type, x))


@probe(block=(256,))
def approximate_instructions(p):
    x, y = (between(p, "f32", 0.01, 3) for _ in range(2))
    p.show("rcp", p.call("rcp.approx.ftz.f", "f32", x), 1e-6)
    for flush, name in product(("", ".ftz"), ("lg2", "sin", "cos", "rsqrt", "sqrt")):
        p.show(name + flush, p.call(f"{name}.approx{flush}.f", "f32", x), 1e-6)
    p.show("ex2", p.call("ex2.approx", "f32", x), 1e-6)
    for name in ("div.approx.f", "div.full"):
        p.show(name, p.call(name, "f32", x, y), 1e-6)
    for name in ("sin", "cos", "exp", "exp10", "log", "log2", "log10"):
        p.show(f"fast {name}", p.call(f"__nv_fast_{name}f", "f32", x), 2e-6)
    for name in ("pow", "fdivide"):
        p.show(f"fast {name}", p.call(f"__nv_fast_{name}f", "f32", x, y), 1e-5)


def library(name, type):
    return f"__nv_{name}{'f' * (type == 'f32')}"


@probe("f32", "f64", **MANY)
def exact_library(p, type):
    x, y, z = floats(p, type, 3)
    for name in ("ceil", "fabs", "floor", "logb", "nearbyint", "rint", "round", "trunc"):
        p.show(name, p.call(library(name, type), type, x))
    for name in ("copysign", "fdim", "fmax", "fmin", "fmod", "remainder"):
        p.show(name, p.call(library(name, type), type, x, y))
    p.show("fma", p.call(library("fma", type), type, x, y, z))
    power = p.given("i32", p.random(below=80) - 40)
    for name in ("ldexp", "scalbn"):
        p.show(name, p.call(library(name, type), type, x, power))
    tests = ("isnanf", "isinff", "finitef", "signbitf")
    for name in tests if type == "f32" else ("isnand", "isinfd", "isfinited", "signbitd"):
        answer = p.call(f"__nv_{name}", "i32", x)
        p.show(name, p.op(f'llvm.icmp "ne" {answer}, {p.constant(0)} : i32', "i1"))
    if type == "f32":
        p.show("saturate", p.call("__nv_saturatef", type, x))


APPROXIMATED = (
    "acos acosh asin asinh atan atanh cbrt cos cosh cospi erf erfc exp exp10 exp2 expm1 j0 j1 "
    "lgamma log log10 log1p log2 normcdf rcbrt rsqrt sin sinh sinpi tan tanh tgamma y0 y1"
)


@probe(("f32", 2e-6), ("f64", 1e-11), block=(256,))
def approximate_library(p, type, tolerance):
    x, y = (between(p, type, -4, 4) for _ in range(2))
    for name in APPROXIMATED.split():
        p.show(name, p.call(library(name, type), type, x), tolerance)
    for name in ("atan2", "hypot", "pow"):
        p.show(name, p.call(library(name, type), type, x, y), tolerance)
    power = p.given("i32", p.random(below=12) - 4)
    p.show("powi", p.call(library("powi", type), type, x, power), tolerance)
    p.op(f"%sine, %cosine = math.sincos {x} : {type}")
    for name in ("sine", "cosine"):
        p.show(name, x._replace(name=f"%{name}"), tolerance)


def cell(p, space, value):
    """Each thread's own, which holds `value`."""
    start = p.shared(8 * p.threads) if space == "shared" else p.buffer(p.random())
    p.store(own := p.at(start, p.thread, value.type), value)
    p.op("gpu.barrier")
    return start, own


def update(p, kind, pointer, value):
    types = f"{pointer.type}, {value.type}"
    return p.op(f"llvm.atomicrmw {kind} {pointer}, {value} monotonic : {types}", value.type)


@probe(*product(("global", "shared"), INTEGERS))
def integer_atomics(p, space, type):
    commuting = ["add", "sub", "_and", "_or", "_xor", "max", "min", "umax", "umin"]
    for kind in [*commuting, "xchg", "nand", "uinc_wrap", "udec_wrap"]:
        old, value = (p.given(type, integer_bits(p, type)) for _ in range(2))
        start, own = cell(p, space, old)
        p.show(f"{kind} returns", update(p, kind, own, value))
        p.op("gpu.barrier")
        if kind in commuting:
            update(p, kind, p.at(start, p.given("i32", p.random(below=8)), type), value)
            p.op("gpu.barrier")
        p.show(f"{kind} leaves", p.load(own, type))
    old, expected, new = (p.given(type, p.random(below=3) - 1) for _ in range(3))
    _, own = cell(p, space, old)
    swap = f"llvm.cmpxchg {own}, {expected}, {new} acq_rel acquire : {own.type}, {type}"
    p.show("cmpxchg returns", p.op(swap, struct(type, "i1")))
    p.op("gpu.barrier")
    p.show("cmpxchg leaves", p.load(own, type))


@probe(*product(("global", "shared"), FLOATS), block=(512,))
def float_atomics(p, space, type):
    any_floats = floats(p, type, 2)
    # LLVM lets an atomic sum flush subnormals, and `fmax` take either zero.
    ordinary = [between(p, type, -4, 4) for _ in range(2)]
    for kind in ("fadd", "fsub", "fmax", "fmin", "fmaximum", "fminimum", "xchg"):
        old, value = ordinary if kind in ("fadd", "fmax", "fmin") else any_floats
        _, own = cell(p, space, old)
        p.show(f"{kind} returns", update(p, kind, own, value))
        p.op("gpu.barrier")
        p.show(f"{kind} leaves", p.load(own, type))
