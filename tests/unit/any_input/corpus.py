"""The inputs of the lit tests, and random changes to them."""

import os
import re
import shlex
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

from xgpu.compiler.passes import PASS_NAMES
from xgpu.syntax.source import Source

LIT_TESTS = Path(__file__).parents[2] / "filecheck"

_TOKEN = re.compile(r'"(?:[^"\\\n]|\\.)*"|[%@^#!]?[a-zA-Z_$][\w$.]*|%\d+|\d+(?:\.\d*)?|->|\s+|.')
_SCALAR = re.compile(r"(?:(?<=[\d?*]x)|(?<![\w%@.]))(?:[su]?i\d+|b?f\d+|index)\b")
_NUMBER = re.compile(r"(?<![\w%#.^])\d+")
_SCALARS = [
    *("i0", "i1", "i4", "i8", "i16", "i24", "i32", "i64", "i128", "si32", "ui8", "index"),
    *("f16", "bf16", "f32", "f64", "f80", "f8E4M3FN"),
]
_TYPES = [
    *("none", "complex<f32>", "tuple<i32>", "tensor<2xf32>", "!llvm.ptr", "!llvm.struct<()>"),
    *("vector<f32>", "vector<1xi1>", "vector<3xf16>", "vector<2x2xi32>", "vector<[4]xf32>"),
    *("memref<f32>", "memref<0xi8>", "memref<*xf32>", "memref<?xf32, strided<[?], offset: ?>>"),
    *("memref<4xf32, 3>", 'memref<4xf32, "far">', "memref<4xf32, affine_map<(i) -> (i mod 2)>>"),
]
_NUMBERS = [0, 0, 1, 1, 2, 3, 5, 7, 33, 1025, -1, 2**31, 2**32, 2**63 - 1, 2**64]


class Case(NamedTuple):
    file: str
    text: str
    pipelines: tuple[tuple[tuple[str, ...], ...], ...]
    """For each RUN line, its passes: a name, and perhaps options."""


def seeded(name, count):
    """A source of randomness for each case of a test."""
    seed = os.environ.get("XGPU_FUZZ_SEED", "0")
    for index in range(int(count * float(os.environ.get("XGPU_FUZZ", "1")))):
        yield Random(f"{name} {seed} {index}")


@cache
def cases():
    """Every part of every lit test, without its comments."""
    found = []
    for path in sorted(LIT_TESTS.rglob("*.mlir")):
        source = Source.read(path)
        commands = re.findall(r"RUN:(.*)", re.sub(r"\\\n// RUN:", "", source.text))
        pipelines = tuple(filter(None, map(_passes_of, commands)))
        for part in source.split():
            lines = (re.sub(r"(^|\s)//.*", "", line) for line in part.text.split("\n"))
            if text := "\n".join(filter(str.strip, lines)):
                found.append(Case(str(path.relative_to(LIT_TESTS)), text, pipelines))
    return found


def _passes_of(command):
    flags = (word.lstrip("-").split("=", 1) for word in shlex.split(command) if word[:1] == "-")
    return tuple(tuple(flag) for flag in flags if flag[0] in PASS_NAMES)


def one_function(text, random):
    """With the aliases and declarations, so that an error in another does not hide this one's."""
    bodies = list(re.finditer(r"^(?:func|llvm)\.func .*\{\n(?:[ ^].*\n)*\}", text, re.MULTILINE))
    kept = random.choice(bodies or [None])
    for body in reversed(bodies):
        name = re.search(r'@(?:"[^"]*"|[\w$.]+)', body[0])[0]
        if body is not kept and text.count(name) == 1:
            text = text[: body.start()] + text[body.end() :]
    return text


def _kind(token):
    return token[0] if token[0] in '%@^#!"' else (token[0].isalnum(), "." in token)


def _change_token(text, random):
    tokens = _TOKEN.findall(text)
    index = random.choice([i for i, token in enumerate(tokens) if token.strip()] or [0])
    other = random.choice(_TOKEN.findall(random.choice(cases()).text))
    tokens[index : index + random.choice([0, 1, 1, 2, 4])] = random.choice([[], [other]])
    return "".join(tokens)


def _swap_with_its_like(text, random):
    """An op for an op, a value for a value: the text often stays valid."""
    tokens = _TOKEN.findall(text)
    index = random.choice([i for i, token in enumerate(tokens) if len(token.strip()) > 1] or [0])
    tokens[index] = random.choice([t for t in tokens if _kind(t) == _kind(tokens[index])])
    return "".join(tokens)


def replacing(pattern, replacements):
    """One match, or all that are spelt like it."""

    def mutate(text, random):
        if not (matches := list(pattern.finditer(text))):
            return text
        old, new = random.choice(matches), str(random.choice(replacements))
        if random.random() < 0.3:
            return text[: old.start()] + new + text[old.end() :]
        return pattern.sub(lambda each: new if each[0] == old[0] else each[0], text)

    return mutate


def _change_line(text, random):
    lines = text.split("\n")
    line = lines.pop(random.randrange(len(lines)))
    for _ in range(random.randrange(3)):
        lines.insert(random.randint(0, len(lines)), line)
    return "\n".join(lines)


def _change_bytes(text, random):
    data = bytearray(text.encode(errors="surrogateescape"))
    start = random.randrange(len(data))
    data[start : start + random.choice([0, 1, 1, 8, len(data)])] = random.randbytes(1)
    return data.decode(errors="surrogateescape")


_MUTATIONS = (
    _change_token,
    _change_line,
    _change_bytes,
    *2 * [_swap_with_its_like, replacing(_SCALAR, _SCALARS), replacing(_NUMBER, _NUMBERS)],
    replacing(_SCALAR, _TYPES),
    replacing(re.compile(r"(?:memref|vector)<[^<>]*>"), _TYPES),
    replacing(re.compile(r"(?<=[<x])(?:\d+|\?)x"), ["", "?x", "1x", "[4]x", "2x3x"]),
    replacing(re.compile(r"(?<== )[^,{}<>\[\]()%\n]+(?=[,}])"), ["unit", '""', "[]", "@f", "0"]),
    replacing(re.compile(r"[\w.]+ = [^,{}\n]+, |, %\w+|, \d+"), [""]),
    replacing(re.compile(r"@[\w$.]+"), ['@""', r'@"a\"\\\0A\00 é"', "@malloc", "@llvm.trap"]),
)


def mutated(text, random):
    for _ in range(random.choice([1, 1, 1, 2, 3])):
        text = random.choice(_MUTATIONS)(text, random) or "\n"
    return text
