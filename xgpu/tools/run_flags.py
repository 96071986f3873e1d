"""The flags of every command that runs a host function."""

import argparse
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from xgpu.support.errors import Error


def add_run_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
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
    add(
        "--tolerance",
        type=float,
        default=0.0,
        metavar="RELATIVE",
        help="by how much the floats of two runs may differ (default: 0)",
    )


def read_arguments(words: list[str]) -> list[Any]:
    """The values of `--args`. A file that is named twice is one buffer."""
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
