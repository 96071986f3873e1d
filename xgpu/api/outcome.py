"""The outcome of one run of a host function, and the first difference between two runs."""

import io
import math
import re
from collections.abc import Sequence
from contextlib import nullcontext, redirect_stdout
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np

from xgpu.support.errors import Error

from .program import Program, host_function

_ADDRESS = re.compile(r"base@ = 0x\w+")
_NUMBER = re.compile(r"(-?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?)")


class Outcome(NamedTuple):
    arguments: Sequence[Any]
    results: Sequence[Any]
    output: str = ""


class Difference(NamedTuple):
    place: str
    one: object
    other: object


def default_entry(program: Program) -> str:
    names = program.host_functions
    if len(names) > 1 and "main" not in names:
        hint = f"name the entry, one of: {', '.join(names)}"
        raise Error("the program has several host functions, and no 'main'", hint=hint)
    return names[0] if len(names) == 1 else "main"


def run_entry(
    program: Program, entry: str, args: Sequence[Any], *, capture: bool, **options: Any
) -> Outcome:
    """To `capture` is to put what the program prints in the outcome, and not on standard output."""
    output = io.StringIO()
    with redirect_stdout(output) if capture else nullcontext():
        results: Any = program.run(entry, *args, **options)
    count = len(host_function(program, entry).outputs)
    return Outcome(args, results if count > 1 else (results,) * count, output.getvalue())


def first_difference(one: Outcome, other: Outcome, tolerance: float) -> Difference | None:
    """Compare two outcomes. `tolerance` is relative, and applies to floats, printed ones too."""
    lines = (_ADDRESS.sub("base@ = ...", each.output).splitlines() for each in (one, other))
    for number, (a, b) in enumerate(zip_longest(*lines, fillvalue="(no such line)"), 1):
        if a != b and not (tolerance and _reads_the_same(a, b, tolerance)):
            return Difference(f"line {number} of the output", a, b)
    for kind, ours, theirs in (
        ("argument", one.arguments, other.arguments),
        ("result", one.results, other.results),
    ):
        for position, (a, b) in enumerate(zip(ours, theirs, strict=True)):
            if found := _in_values(f"{kind} #{position}", np.asarray(a), np.asarray(b), tolerance):
                return found
    return None


def _reads_the_same(one: str, other: str, tolerance: float) -> bool:
    ours, theirs = _NUMBER.split(one), _NUMBER.split(other)
    if ours[::2] != theirs[::2]:
        return False
    # A whole float can print like an integer, but two integers must be equal.
    return all(
        a == b
        or (
            not (a + b).replace("-", "").isdecimal()
            and math.isclose(float(a), float(b), rel_tol=tolerance)
        )
        for a, b in zip(ours[1::2], theirs[1::2], strict=True)
    )


def _in_values(name: str, a: Any, b: Any, tolerance: float) -> Difference | None:
    if a.shape != b.shape:
        return Difference(f"the shape of {name}", a.shape, b.shape)
    is_float = a.dtype.kind in "fc"
    same = np.isclose(a, b, rtol=tolerance, atol=0, equal_nan=True) if is_float else a == b
    if not len(wrong := np.argwhere(np.logical_not(same))):
        return None
    index = tuple(wrong[0].tolist())
    element = f", element {list(index)} ({len(wrong)} of {a.size} differ)" if index else ""
    return Difference(f"{name}{element}", a[index], b[index])
