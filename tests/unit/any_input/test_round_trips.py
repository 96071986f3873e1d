"""What xgpu prints, it reads back unchanged. `test_mutations.py` says how to run this longer."""

import shutil
import subprocess
from contextlib import suppress

import pytest
from any_input.corpus import cases, seeded

import xgpu
from xgpu.syntax.parser import parse
from xgpu.syntax.printer import to_text
from xgpu.syntax.source import Source

MLIR_OPT = shutil.which("mlir-opt-22")
FLOATS = {"f16": 16, "bf16": 16, "f32": 32, "f64": 64}


class Generator:
    """Writes attributes and types as text, so that it shares nothing with the printer."""

    def __init__(self, random):
        self.random = random

    def one_of(self, *makers):
        return self.random.choice(makers)()

    def some(self, make, least=0):
        return ", ".join(make() for _ in range(self.random.randint(least, 3)))

    def bits(self, width):
        edges = [0, 1, 2**width - 1, 2 ** (width - 1), 2 ** (width - 1) - 1]
        return self.random.choice([*edges, *(self.random.getrandbits(width) for _ in edges)])

    def string(self):
        parts = ["a", " ", "é", "\\n", '\\"', "\\\\", "//", ">", f"\\{self.bits(8):02X}"]
        return f'"{"".join(self.random.choices(parts, k=self.random.randint(1, 5)))}"'

    def scalar(self):
        return self.random.choice([*FLOATS, "index", "i1", "i7", "i8", "ui16", "si32", "i64"])

    def number(self, type):
        if type in FLOATS:
            decimal = f"{self.random.uniform(-9, 9):.9f}e{self.random.randint(-8, 2)}"
            return self.random.choice([f"0x{self.bits(FLOATS[type]):X}", decimal, "-0.0"])
        width = 64 if type == "index" else int(type.lstrip("sui"))
        if width == 1:
            return self.random.choice(["true", "false"])
        return str(self.bits(width) - (0 if type[0] == "u" else 2 ** (width - 1)))

    def shape(self, *extents):
        return self.random.choices(extents, k=self.random.randrange(4))

    def shaped(self, name, shape, *rest):
        return f"{name}<{''.join(f'{extent}x' for extent in shape)}{', '.join(rest)}>"

    def affine(self, depth=3):
        if depth == 0 or self.random.random() < 0.2:
            return self.random.choice(["d0", "d1", "s0", "3", "-2"])
        left, right = self.affine(depth - 1), self.affine(depth - 1)
        by = f"{self.random.choice(['*', 'mod', 'floordiv', 'ceildiv'])} "
        by += self.random.choice(["2", "5", "s0"])
        return self.random.choice([f"{left} + {right}", f"{left} - ({right})", f"({left}) {by}"])

    def memref(self):
        shape = self.shape(0, 4, "?")
        strides = ", ".join(self.random.choice(["?", "1", "-8"]) for _ in shape)
        layout = self.random.choice([[], [f"strided<[{strides}], offset: ?>"]])
        space = self.random.choice([[], ["3"], ["1 : i32"], ["#gpu.address_space<private>"]])
        return self.shaped("memref", shape, self.scalar(), *layout, *space)

    def llvm_type(self):
        return self.one_of(
            *2 * [lambda: self.random.choice(["i32", "f16", "!llvm.ptr", "!llvm.ptr<3>"])],
            lambda: "vector<2xi8>",
            lambda: f"!llvm.array<{self.bits(16)} x {self.llvm_type()}>",
            lambda: (
                f"!llvm.struct<{self.random.choice(['', 'packed '])}({self.some(self.llvm_type)})>"
            ),
        )

    def type(self):
        return self.one_of(
            self.scalar,
            self.memref,
            self.llvm_type,
            lambda: f"memref<*x{self.scalar()}>",
            lambda: self.shaped("vector", self.shape(1, 3, "[4]"), self.scalar()),
            lambda: self.shaped("tensor", self.shape(0, 2, "?"), self.scalar()),
            lambda: f"tuple<{self.some(self.type)}>",
            lambda: f"({self.some(self.type)}) -> ({self.some(self.type)})",
            lambda: f"!llvm.func<{self.llvm_type()} ({self.some(self.llvm_type, 1)}, ...)>",
        )

    def dense(self):
        type, shape = self.scalar(), self.shape(1, 2, 3, 11)

        def rows(shape):
            if not shape:
                return self.number(type)
            return f"[{', '.join(rows(shape[1:]) for _ in range(shape[0]))}]"

        kind = self.shaped(self.random.choice(["vector", "tensor"]), shape, type)
        return f"dense<{rows(self.random.choice([[], shape, shape]))}> : {kind}"

    def array(self):
        type = self.random.choice(["i1", "i8", "i32", "i64", "f32", "f64"])
        return f"array<{type}: {self.some(lambda: self.number(type), 1)}>"

    def location(self):
        return self.one_of(
            *2 * [lambda: f"{self.string()}:{self.bits(20)}:{self.bits(8)}"],
            self.string,
            lambda: f"{self.string()}({self.location()})",
            lambda: f"callsite({self.location()} at {self.location()})",
            lambda: f"fused<{self.string()}>[{self.location()}]",
        )

    def attribute(self):
        type = self.scalar()
        return self.one_of(
            self.string,
            self.type,
            self.dense,
            self.array,
            lambda: self.number(type) + ("" if type == "i1" else f" : {type}"),
            lambda: f"@{self.string()}::@{self.string()}",
            lambda: f"[{self.some(self.attribute)}]",
            lambda: f"{{{self.string()} = {self.attribute()}, z}}",
            lambda: f"loc({self.location()})",
            lambda: f"affine_map<(d0, d1)[s0] -> ({self.some(self.affine)})>",
            lambda: f"affine_set<(d0, d1)[s0] : ({self.affine()} >= 0, {self.affine()} == 0)>",
        )


def read(text):
    return parse(Source(text), xgpu.make_context(allow_unregistered=True))


def holding(attribute):
    return f"module attributes {{test.value = {attribute}}} {{}}\n"


def test_random_attributes_and_types():
    for random in seeded("attributes", 400):
        text = holding(Generator(random).attribute())
        module = read(text)
        printed = to_text(module, generic=random.random() < 0.5)
        assert read(printed).attributes == module.attributes, text
        assert to_text(read(printed)) == to_text(module), text


@pytest.mark.skipif(MLIR_OPT is None, reason="mlir-opt-22 is not installed")
def test_mlir_reads_the_same_from_what_xgpu_prints():
    def through_mlir(texts):
        command = [MLIR_OPT, "--split-input-file", "--mlir-print-local-scope"]
        given = "// -----\n".join(texts)
        done = subprocess.run(command, input=given, capture_output=True, text=True)
        assert done.stderr == ""
        return done.stdout.split("// -----\n")

    texts = [holding(Generator(random).attribute()) for random in seeded("for MLIR", 400)]
    # Each simplifies affine expressions in its own order.
    texts = [text for text in texts if "affine_" not in text]
    printed = [to_text(read(text)) for text in texts]
    for text, mlirs, ours in zip(texts, through_mlir(texts), through_mlir(printed), strict=True):
        assert ours == mlirs, text


def test_the_modules_of_the_lit_tests():
    remaining, checked = list(cases()), 0
    for random in seeded("modules", 60):
        if not remaining:
            break
        case, module = remaining.pop(random.randrange(len(remaining))), None
        with suppress(xgpu.Error):
            module = read(case.text)
        if module is None:
            continue
        expected = to_text(module, generic=True, locations=True)
        for generic in (False, True):
            again = read(to_text(module, generic=generic, locations=True))
            assert to_text(again, generic=True, locations=True) == expected, case.file
        checked += 1
    assert checked > 0


@pytest.mark.parametrize(
    "attribute",
    [
        "array<f32: 0x7FC00001, -0.000000e+00>",
        "array<i1: true, false>",
        "array<ui8: 255>",
        '"\\FF\\00\\\\"',
        '[loc("a":1:2)]',
    ],
)
def test_exact_spellings(attribute):
    assert f"= {attribute}}}" in to_text(read(holding(attribute)), aliases=False)


def test_a_location_is_not_an_optional_attribute():
    module = read('llvm.func @f() { nvvm.barrier loc("a":1:2)\n llvm.return }')
    assert 'nvvm.barrier loc("a":1:2)' in to_text(module, locations=True, aliases=False)
