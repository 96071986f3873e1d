"""The flags of every command that runs a host function or a kernel."""

import argparse
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xgpu.api.program import Kernel, Program
from xgpu.runtime.staging import KEPT_ALIGNMENT
from xgpu.support.errors import Error
from xgpu.syntax.source import Source


def add_call_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--entry", metavar="FUNCTION", help="default: main, or the only host function")
    add(
        "--args",
        nargs="+",
        action="extend",
        default=[],
        metavar="VALUE",
        help="numbers and .npy files",
    )


def add_run_flags(parser: argparse.ArgumentParser) -> None:
    add_call_flags(parser)
    add = parser.add_argument
    add("--check", action="store_true", help="look for races, bad accesses and false assumptions")
    add(
        "--tolerance",
        type=float,
        default=0.0,
        metavar="RELATIVE",
        help="by how much the floats of two runs may differ (default: 0)",
    )


def add_launch_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    for flag, what in (("--grid", "blocks"), ("--block", "threads in a block")):
        add(flag, type=_size, metavar="X[,Y[,Z]]", help=f"launch a kernel with so many {what}")
    add("--dynamic-shared-bytes", type=int, default=0, metavar="BYTES", help="of that launch")


def _size(text: str) -> tuple[int, ...]:
    if not re.fullmatch(r"[0-9]{1,20}(,[0-9]{1,20}){0,2}", text):
        raise argparse.ArgumentTypeError(
            f"expected one to three numbers, such as 16,8, not '{text}'"
        )
    return tuple(map(int, text.split(",")))


def kernel_to_launch(program: Program, source: Source, flags: argparse.Namespace) -> Kernel | None:
    """The kernel that the flags ask for, or `None` if they ask for a host function."""
    is_launch = flags.grid or flags.block or flags.dynamic_shared_bytes
    if not (is_launch or (program.kernels and source.is_llvm)):
        return None
    if not (flags.grid and flags.block):
        raise Error("a kernel's launch needs both --grid and --block")
    names = list(program.kernels)
    if flags.entry is None and len(names) != 1:
        hint = f"name the entry, one of: {', '.join(names)}" if names else None
        raise Error(f"the program has {len(names)} kernels", hint=hint)
    return program.kernels[flags.entry or names[0]]


def read_arguments(words: list[str]) -> list[Any]:
    """The values of `--args`. A file that is named twice is one buffer."""
    arrays: dict[Path, Any] = {}

    def read(word: str) -> Any:
        if not word.endswith(".npy"):
            return _number(word)
        if (path := Path(word).resolve()) not in arrays:
            try:
                with path.open("rb") as file:
                    arrays[path] = _aligned(np.lib.format.read_array(file))
            except OSError as problem:
                raise Error(f"cannot read '{word}': {problem.strerror}") from None
            except (ValueError, EOFError, MemoryError) as problem:
                raise Error(f"cannot read '{word}' as a NumPy array: {problem}") from None
        return arrays[path]

    return list(map(read, words))


def _aligned(array: NDArray[Any]) -> NDArray[Any]:
    """A copy that starts as an allocation on a GPU does, so that all runs count alike."""
    memory = np.empty(array.nbytes + KEPT_ALIGNMENT, np.uint8)
    copy = np.ndarray(array.shape, array.dtype, memory, -memory.ctypes.data % KEPT_ALIGNMENT)
    copy[...] = array
    return copy


def _number(word: str) -> int | float:
    if word in ("true", "false"):
        return word == "true"
    with suppress(ValueError):
        return int(word, 0)
    with suppress(ValueError):
        return float(word)
    raise Error(f"the argument '{word}' is neither a number nor a .npy file")
