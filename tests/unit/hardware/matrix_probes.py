"""Probes of `mma.sync` and `wmma`. The floats are small and whole, so that no sum is rounded."""

import re
from itertools import product

import numpy as np
from hardware.probe import encode, probe, struct

BITS = {"tf32": 32, "e4m3": 8, "e5m2": 8}
SMALL_FLOATS = {"e4m3": [0, 0x38, 0x40, 0x44], "e5m2": [0, 0x3C, 0x40, 0x42]}
"""0, 1, 2 and 3."""
REGISTERS = {"f16": "vector<2xf16>", "f32": "f32", "f64": "f64"}
LAYOUTS = [".".join(pair) for pair in product(("row", "col"), repeat=2)]


def width(kind):
    return BITS.get(kind) or int(kind.lstrip("bfsu"))


def elements(p, kind, count):
    """The bytes of `count` elements for each thread."""
    if kind == "s32":
        # Near both ends, where `satfinite` shows.
        return (2**31 - 2**7 + p.random(count, below=2**8)).astype(np.uint32).view(np.uint8)
    if kind[0] in "su":
        return p.random(count * width(kind) // 8).astype(np.uint8)
    if kind in SMALL_FLOATS:
        signs = p.random(count, below=2) << 7
        return (np.take(SMALL_FLOATS[kind], p.random(count, below=4)) | signs).astype(np.uint8)
    bits = encode(p.random(count, below=7) - 3, kind.removeprefix("t"))
    if kind == "tf32":
        bits |= p.random(count, below=2**13).astype(np.uint32)  # which the chip ignores
    return bits.view(np.uint8)


def register_types(kind, count):
    return [REGISTERS.get(kind, "i32")] * (count * width(kind) // max(width(kind), 32))


def fragment(p, kind, count):
    types = register_types(kind, count)
    dtype = {"vector<2xf16>": np.uint16, "f64": np.uint64}.get(types[0], np.uint32)
    return [p.given(type, elements(p, kind, count // len(types)).view(dtype)) for type in types]


def sizes(shape):
    return map(int, re.findall(r"\d+", shape))


def multiply(p, shape, suffix, a, b, c, layouts="row.col"):
    m, n, k = sizes(shape)
    lanes = 8 if (shape, a) == ("m8n8k4", "f16") else 32
    parts = (a, m * k // lanes), (b, n * k // lanes), (c, m * n // lanes)
    operands = [each for part in parts for each in fragment(p, *part)]
    name = f"mma.{shape}.{layouts}.{suffix}"
    p.show(name, p.call(name, struct(*register_types(*parts[2])), *operands))


@probe("f16", "f32", sm=80)
def mma_of_halves(p, sum):
    for shape in ("m16n8k8", "m16n8k16"):
        multiply(p, shape, f"{sum}.{sum}", "f16", "f16", sum)
    for layouts in LAYOUTS:
        multiply(p, "m8n8k4", f"{sum}.{sum}", "f16", "f16", sum, layouts)


@probe(("bf16", 8), ("tf32", 4), sm=80)
def mma_of_floats(p, kind, depth):
    for k in (depth, 2 * depth):
        multiply(p, f"m16n8k{k}", kind, kind, kind, "f32")


@probe(sm=90)
def mma_of_doubles(p):
    for shape in ("m8n8k4", "m16n8k4", "m16n8k8", "m16n8k16"):
        multiply(p, shape, "f64", "f64", "f64", "f64")


@probe("f16", "f32", sm=89)
def mma_of_bytes(p, sum):
    for k, (a, b) in product((16, 32), product(SMALL_FLOATS, repeat=2)):
        multiply(p, f"m16n8k{k}", f"{sum}.{a}.{b}.{sum}", a, b, sum)


@probe(*product((4, 8), ("wrapping", "satfinite")), sm=80)
def mma_of_integers(p, bits, overflow):
    depth, clamp = 128 // bits, "satfinite." * (overflow == "satfinite")
    for shape in (f"m8n8k{depth}", f"m16n8k{depth}", f"m16n8k{2 * depth}"):
        for a, b in product((f"s{bits}", f"u{bits}"), repeat=2):
            multiply(p, shape, clamp + (a if a == b else f"{a}.{b}"), a, b, "s32")


WIDE = ("m16n16k16", "m32n8k16", "m8n32k16")
PAIRS = [("f16", "f16"), ("f16", "f32"), ("bf16", "f32"), ("s8", "s32"), ("u8", "s32")]


@probe(
    *((shape, *pair) for shape in WIDE for pair in PAIRS),
    ("m16n16k8", "tf32", "f32"),
    ("m8n8k4", "f64", "f64"),
    sm=80,
    block=(32,),
)
def wmma(p, shape, kind, sum):
    """Through memory, as the layout in registers is not specified."""
    m, n, k = sizes(shape)
    stride, count = p.constant(32), 32
    sums = register_types(sum, m * n // 32)

    def load(matrix, order, kind, types):
        name = f"wmma.{shape}.load.{matrix}.{order}.stride.{kind}"
        result = struct(*types) if len(types) > 1 else types[0]
        return p.fields(p.call(name, result, p.buffer(elements(p, kind, count)), stride))

    held = [16, 16] if kind == "f16" else [m * k // 32, n * k // 32]
    for layouts in ("row.col", "col.row"):
        orders = layouts.split(".")
        operands = [
            each
            for matrix, order, size in zip("ab", orders, held, strict=True)
            for each in load(matrix, order, kind, register_types(kind, size))
        ]
        operands += load("c", orders[0], sum, sums)
        suffix = f"{sum}.{sum}" if kind == "f16" else kind
        result = p.call(f"wmma.{shape}.mma.{layouts}.{suffix}", struct(*sums), *operands)
        memory, row = p.buffer(elements(p, sum, count)), f"vector<{count * width(sum) // 64}xi64>"
        p.call(
            f"wmma.{shape}.store.d.{orders[1]}.stride.{sum}",
            None,
            memory,
            *p.fields(result),
            stride,
        )
        p.op("gpu.barrier")
        p.show(layouts, p.load(p.at(memory, p.thread, row), row))
