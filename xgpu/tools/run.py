"""`xgpu run`: runs a host function, or compares what it does on two targets."""

from __future__ import annotations

import argparse
import io
import re
import sys
from contextlib import redirect_stdout, suppress
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from xgpu.errors import Error
from xgpu.tools.compile_flags import add_compile_flags, compile_options
from xgpu.tools.console import write_output

if TYPE_CHECKING:
    from xgpu.runtime import Program
    from xgpu.syntax.source import Source

_DEFAULT_TARGET = "sm_90"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", help="an MLIR file, or - for standard input")
    add(
        "--target",
        action="append",
        default=[],
        metavar="CHIP",
        help=f"default: this machine's GPU, or {_DEFAULT_TARGET}; give two to compare them",
    )
    add("--device", choices=("auto", "sim", "cuda"), default="auto")
    add("--entry", metavar="FUNCTION", help="default: main, or the only host function")
    add("--check", action="store_true", help="look for races, bad accesses and false assumptions")
    add(
        "--args",
        nargs="+",
        action="extend",
        default=[],
        metavar="VALUE",
        help="numbers and .npy files",
    )
    add("--save", action="store_true", help="write the arrays back to their .npy files")
    add(
        "--results", metavar="FILE.npz", help="save the function's results instead of printing them"
    )
    add(
        "--tolerance",
        type=float,
        default=0.0,
        metavar="RELATIVE",
        help="by how much the floats of two targets may differ (default: 0)",
    )
    add_compile_flags(parser)


class _Outcome(NamedTuple):
    arguments: list[Any]
    results: tuple[Any, ...]


def run(options: argparse.Namespace) -> int:
    from xgpu.syntax.source import Source

    source = Source.read(options.input)
    first, *others = options.target or [_default_target(options)]
    if not others:
        _deliver(_run_on(first, source, options), options)
        return 0
    text, outcome = _captured(first, source, options)
    sys.stdout.write(text)
    for other in others:
        other_text, other_outcome = _captured(other, source, options)
        difference = _text_difference(text, other_text) or _value_difference(
            outcome, other_outcome, options.tolerance
        )
        if difference is not None:
            where, one, another = difference
            raise Error(
                f"{first} and {other} differ at {where}\n  {first}: {one}\n  {other}: {another}"
            )
    _deliver(outcome, options)
    print(f"{' and '.join(options.target)} agree", file=sys.stderr)
    return 0


def _default_target(options: argparse.Namespace) -> str:
    from xgpu.runtime.cuda import current_gpu
    from xgpu.targets import CHIPS

    if options.device != "sim" and not options.check:
        with suppress(Error):
            gpu = current_gpu()
            if (name := f"sm_{gpu.major}{gpu.minor}") in CHIPS:
                return name
    return _DEFAULT_TARGET


def _run_on(target: str, source: Source, options: argparse.Namespace) -> _Outcome:
    from xgpu.compiler.compilation import Compilation
    from xgpu.runtime import Program
    from xgpu.targets import find_chip

    arguments = _read_arguments(options.args)
    program = Program(Compilation(source, find_chip(target), compile_options(options)))
    entry = options.entry or _default_entry(program)
    results: Any = program.run(entry, *arguments, device=options.device, check=options.check)
    count = len(program.host_function(entry).outputs)
    return _Outcome(arguments, results if count > 1 else (results,) * count)


def _captured(target: str, source: Source, options: argparse.Namespace) -> tuple[str, _Outcome]:
    try:
        with redirect_stdout(io.StringIO()) as output:
            outcome = _run_on(target, source, options)
    except Error as error:
        error.message = f"on {target}: {error.message}"
        raise
    return output.getvalue(), outcome


def _default_entry(program: Program) -> str:
    names = program.host_functions
    return names[0] if len(names) == 1 else "main"


def _read_arguments(words: list[str]) -> list[Any]:
    """A file that is named twice is one buffer."""
    import numpy as np

    arrays: dict[Path, Any] = {}

    def read(word: str) -> Any:
        if not word.endswith(".npy"):
            return _number(word)
        if (path := Path(word).resolve()) not in arrays:
            try:
                with path.open("rb") as file:
                    arrays[path] = np.array(np.lib.format.read_array(file), order="C")
            except OSError as problem:
                raise Error(f"cannot read '{word}': {problem.strerror}") from None
            except (ValueError, EOFError, MemoryError) as problem:
                raise Error(f"cannot read '{word}' as a NumPy array: {problem}") from None
        return arrays[path]

    return list(map(read, words))


def _number(word: str) -> int | float:
    if word in ("true", "false"):
        return word == "true"
    with suppress(ValueError):
        return int(word, 0)
    with suppress(ValueError):
        return float(word)
    raise Error(f"the argument '{word}' is neither a number nor a .npy file")


def _deliver(outcome: _Outcome, options: argparse.Namespace) -> None:
    import numpy as np

    if options.save:
        for word, array in dict(zip(options.args, outcome.arguments, strict=True)).items():
            if word.endswith(".npy"):
                np.save(content := io.BytesIO(), array)
                write_output(content.getvalue(), word)
    if options.results is None:
        for result in outcome.results:
            print(result)
    else:
        np.savez(content := io.BytesIO(), *outcome.results)
        write_output(content.getvalue(), options.results)


def _text_difference(one: str, other: str) -> tuple[str, object, object] | None:
    def lines(text: str) -> list[str]:
        return re.sub(r"base@ = 0x\w+", "base@ = ...", text).splitlines()

    for number, (a, b) in enumerate(
        zip_longest(lines(one), lines(other), fillvalue="(no such line)"), 1
    ):
        if a != b:
            return f"line {number} of the output", a, b
    return None


def _value_difference(
    one: _Outcome, other: _Outcome, tolerance: float
) -> tuple[str, object, object] | None:
    import numpy as np

    for kind, ours, theirs in zip(("argument", "result"), one, other, strict=True):
        for position, pair in enumerate(zip(ours, theirs, strict=True)):
            a, b = map(np.asarray, pair)
            if a.shape != b.shape:
                return f"the shape of {kind} #{position}", a.shape, b.shape
            is_float = a.dtype.kind in "fc"
            same = np.isclose(a, b, rtol=tolerance, atol=0, equal_nan=True) if is_float else a == b
            if len(wrong := np.argwhere(np.logical_not(same))):
                index = tuple(wrong[0].tolist())
                element = (
                    f", element {list(index)} ({len(wrong)} of {a.size} differ)" if index else ""
                )
                return f"{kind} #{position}{element}", a[index], b[index]
    return None
