"""Builds a kernel in which each thread computes labelled values from inputs of its own."""

import re
from hashlib import shake_128
from math import prod
from typing import NamedTuple

import numpy as np

import xgpu

PROBES = {}
"""By name, a function that returns a `Probe`."""

FLOATS = {"f16": (5, 10), "bf16": (8, 7), "f32": (8, 23), "f64": (11, 52)}
"""The bits of the exponent and of the fraction."""

SHARED = "!llvm.ptr<3>"


def probe(*variants, sm=75, **launch):
    """Registers a function that fills a `Probe`, once for each variant of its other arguments."""

    def register(fill):
        for variant in variants or [()]:
            arguments = variant if isinstance(variant, tuple) else (variant,)
            name = "-".join([fill.__name__, *map(str, arguments)])

            def build(name=name, arguments=arguments):
                built = Probe(name, sm, **launch)
                fill(built, *arguments)
                return built

            PROBES[name] = build
        return fill

    return register


class Value(NamedTuple):
    name: str
    type: str

    def __str__(self):
        return self.name


class Output(NamedTuple):
    offset: int
    type: str
    tolerance: float


def element_of(type):
    return re.search(r"(b?f|i)\d+", type)[0]


def bits_of(type):
    return int(element_of(type).lstrip("bfi"))


def lanes_of(type):
    return int(found[1]) if (found := re.match(r"vector<(\d+)x", type)) else 1


def unsigned(type):
    return np.dtype(f"u{max(bits_of(type) // 8, 1)}")


def struct(*types):
    return f"!llvm.struct<({', '.join(types)})>"


def encode(numbers, type):
    """The bits of floats, cut short for bf16."""
    if element_of(type) == "bf16":
        return (encode(numbers, "f32") >> 16).astype(np.uint16)
    with np.errstate(invalid="ignore"):
        return np.asarray(numbers).astype(f"f{bits_of(type) // 8}").view(unsigned(type))


def decode(bits, type):
    if element_of(type) == "bf16":
        return decode(bits.astype(np.uint32) << 16, "f32")
    with np.errstate(invalid="ignore"):
        return bits.view(f"f{bits_of(type) // 8}").astype(np.float64)


class Probe:
    def __init__(
        self, name, sm=75, block=(64,), grid=(1,), cluster=None, dynamic_bytes=0, is_specific=False
    ):
        self.name, self.sm, self.is_specific = name, sm, is_specific
        """`sm` is the oldest GPU that can run it or, if it `is_specific`, the only one."""
        self.shape = grid, block
        self.options = {"cluster": cluster, "dynamic_shared_bytes": dynamic_bytes}
        self.threads, self.block_threads = prod(grid) * prod(block), prod(block)
        self.lanes = np.arange(self.threads) % prod(block) % 32
        self.outputs, self.symbols, self.lines = {}, {}, []
        self._inputs, self._output_bytes, self._draws = b"", 0, 0
        self.thread = self._flat_id("tid", block)
        self.block = self._flat_id("ctaid", grid)
        first = self.binary("mul", self.block, self.constant(prod(block)))
        self.index = self.binary("add", first, self.thread)

    def _flat_id(self, register, sizes):
        flat = self.constant(0)
        for axis, size in reversed(list(zip("xyz", sizes, strict=False))):
            own = self.op(f"nvvm.read.ptx.sreg.{register}.{axis} : i32", "i32")
            flat = self.binary("add", self.binary("mul", flat, self.constant(size)), own)
        return flat

    def random(self, count=1, below=None):
        """`count` numbers for each thread, which no release of NumPy changes."""
        self._draws += 1
        data = shake_128(f"{self.name} {self._draws}".encode()).digest(8 * count * self.threads)
        numbers = np.frombuffer(data, "<u8")
        return numbers if below is None else (numbers % np.uint64(below)).astype(np.int64)

    def op(self, text, type=None):
        value = Value(f"%v{len(self.lines)}", type)
        self.lines.append(f"{value} = {text}" if type else text)
        return value

    def constant(self, number, type="i32"):
        return self.op(f"llvm.mlir.constant({number} : {type}) : {type}", type)

    def binary(self, name, left, right):
        return self.op(f"llvm.{name} {left}, {right} : {left.type}", left.type)

    def cast(self, name, value, type):
        return self.op(f"{name} {value} : {value.type} to {type}", type)

    def call(self, name, result, *arguments):
        """Of an intrinsic of NVVM, or of a function of libdevice."""
        values, types = (", ".join(each[part] for each in arguments) for part in (0, 1))
        callee = f'llvm.call_intrinsic "llvm.nvvm.{name}"'
        if name.startswith("__nv_"):
            callee = f"llvm.call @{name}"
            self.symbols[name] = f"llvm.func @{name}({types})" + f" -> {result}" * bool(result)
        return self.op(f"{callee}({values}) : ({types}) -> {result or '()'}", result)

    def fields(self, value):
        if not value.type.startswith("!llvm.struct"):
            return [value]
        return [
            self.op(f"llvm.extractvalue {value}[{index}] : {value.type}", type)
            for index, type in enumerate(value.type[14:-2].split(", "))
        ]

    def at(self, pointer, index, type="i8"):
        operand = f", {index.type}" if isinstance(index, Value) else ""
        types = f"({pointer.type}{operand}) -> {pointer.type}, {type}"
        return self.op(f"llvm.getelementptr {pointer}[{index}] : {types}", pointer.type)

    def load(self, pointer, type):
        return self.op(f"llvm.load {pointer} : {pointer.type} -> {type}", type)

    def store(self, pointer, value):
        self.op(f"llvm.store {value}, {pointer} : {value.type}, {pointer.type}")

    def shared(self, size, alignment=32):
        """New workgroup memory."""
        name = f"shared{len(self.symbols)}"
        self.symbols[name] = (
            f"llvm.mlir.global internal @{name}() {{addr_space = 3 : i32,"
            f" alignment = {alignment} : i64}} : !llvm.array<{size} x i8>"
        )
        return self.op(f"llvm.mlir.addressof @{name} : {SHARED}", SHARED)

    def buffer(self, array):
        """New global memory that holds `array`."""
        self._inputs += bytes(-len(self._inputs) % 256)
        start = self.at(Value("%in", "!llvm.ptr"), len(self._inputs))
        self._inputs += array.tobytes()
        return start

    def given(self, type, bits=None):
        """Each thread's own of `bits`, by default random ones."""
        if type == "i1":
            return self.cast("llvm.trunc", self.given("i8", bits), "i1")
        bits = self.random(lanes_of(type)) if bits is None else bits
        start = self.buffer(np.asarray(bits).astype(unsigned(type)))
        return self.load(self.at(start, self.index, type), type)

    def show(self, label, value, tolerance=0.0):
        """A `tolerance` is relative, or absolute below 1."""
        for number, field in enumerate(self.fields(value)):
            if element_of(field.type) == "i1":
                field = self.cast("llvm.zext", field, field.type.replace("i1", "i8"))
            name = f"{label} #{number}" if number else label
            assert name not in self.outputs
            self.outputs[name] = Output(self._output_bytes, field.type, tolerance)
            start = self.at(Value("%out", "!llvm.ptr"), self._output_bytes)
            self.store(self.at(start, self.index, field.type), field)
            size = self.threads * lanes_of(field.type) * unsigned(field.type).itemsize
            self._output_bytes += size + -size % 32

    def when(self, condition, fill):
        self.op(f"scf.if {condition} {{")
        fill()
        self.op("}")

    @property
    def source(self):
        head = "gpu.func @probe(%in: !llvm.ptr, %out: !llvm.ptr) kernel {"
        lines = ["gpu.module @m {", *self.symbols.values(), head, *self.lines, "gpu.return } }"]
        return "\n".join(lines)

    def run(self, chip, device):
        """The bits of each output. All NaNs are made alike, as no op promises a payload."""
        inputs, memory = _aligned(len(self._inputs) + 1), _aligned(self._output_bytes)
        inputs[:-1] = np.frombuffer(self._inputs, np.uint8)
        kernel = xgpu.compile(self.source, chip + "a" * self.is_specific).kernels["probe"]
        kernel.launch(*self.shape, inputs, memory, device=device, **self.options)
        results = {}
        for label, (offset, type, _) in self.outputs.items():
            bits = memory[offset:].view(unsigned(type))[: self.threads * lanes_of(type)].copy()
            if element_of(type) in FLOATS:
                bits[np.isnan(decode(bits, type))] = np.iinfo(bits.dtype).max
            results[label] = bits
        return results

    def differences(self, simulated, measured):
        for label, (_, type, tolerance) in self.outputs.items():
            ours, theirs = simulated[label], measured[label]
            differs = ours != theirs
            if tolerance:
                numbers = decode(ours, type), decode(theirs, type)
                differs &= ~np.isclose(*numbers, rtol=tolerance, atol=tolerance)
            if len(places := np.flatnonzero(differs)):
                first = places[0]
                yield (
                    f"{label}: {len(places)} differ; [{first}] is {ours[first]:#x} "
                    f"on the simulator and {theirs[first]:#x} on the GPU"
                )


def _aligned(size):
    memory = np.full(size + 256, 0xA5, np.uint8)
    return memory[-memory.ctypes.data % 256 :][:size]
