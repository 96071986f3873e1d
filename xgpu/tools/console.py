"""What all of xgpu's commands share: error reports, exit status and safe output."""

import argparse
import os
import re
import sys
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from xgpu.support.errors import Error, did_you_mean, reason
from xgpu.support.limits import room_for_large_input

TRACEBACK_VARIABLE = "XGPU_TRACEBACK"

_HELP_WIDTH = 80
_MAX_LINKS = 40


class ArgumentParser(argparse.ArgumentParser):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        # To ask for the terminal's width, argparse imports shutil and three compressors.
        formatter = partial(
            options.pop("formatter_class", argparse.HelpFormatter), width=_HELP_WIDTH
        )
        super().__init__(*arguments, formatter_class=formatter, **options)

    def add_load_flag(self) -> None:
        help = "take in the dialects, passes and rule sets that a Python file defines"
        self.add_argument("--load", action="append", default=[], metavar="FILE.py", help=help)

    def flags(self) -> list[str]:
        return [flag for action in self._actions for flag in action.option_strings]

    def error(self, message: str) -> NoReturn:
        raise Error(message, hint=self._suggestion(message) or f"see '{self.prog} --help'")

    def _suggestion(self, message: str) -> str | None:
        if flag := re.match(r"unrecognized arguments:.*? (-[\w-]+)", message):
            return did_you_mean(flag[1], self.flags())
        if choice := re.search(r"invalid choice: '(.*)' \(choose from (.*)\)", message):
            return did_you_mean(choice[1], re.findall(r"[\w-]+", choice[2]))
        return None


@room_for_large_input
def run_command(command: Callable[[], int]) -> int:
    """The exit status of `command`, whose failures are reported without a traceback."""
    show_warning = warnings.showwarning

    def show(message: Warning | str, *details: Any, **more: Any) -> None:
        if isinstance(message, Error):
            print(message, file=sys.stderr)
        else:
            show_warning(message, *details, **more)

    with warnings.catch_warnings():
        warnings.showwarning = show
        try:
            return command()
        except KeyboardInterrupt:
            return 130
        except BrokenPipeError:
            _discard_output()
            return 141
        except Exception as problem:
            if os.environ.get(TRACEBACK_VARIABLE):
                raise
            print(_as_error(problem), file=sys.stderr)
            return 1


def _discard_output() -> None:
    """Python flushes standard output on exit, which must not fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _as_error(problem: Exception) -> Error:
    if isinstance(problem, Error):
        return problem
    if isinstance(problem, MemoryError):
        return Error("out of memory")
    return Error(
        f"internal error: {type(problem).__name__}: {str(problem)[:500]}",
        hint=f"this is a bug in xgpu; set {TRACEBACK_VARIABLE}=1 for a traceback to report",
    )


def to_bytes(content: str | bytes) -> bytes:
    return content.encode(errors="surrogateescape") if isinstance(content, str) else content


def write_output(content: str | bytes, destination: str | None) -> None:
    """Write to standard output, or replace a file in one step."""
    data = to_bytes(content)
    if destination in (None, "-"):
        _print(data)
        return
    try:
        _replace(Path(destination), data)
    except BrokenPipeError:
        raise
    except (OSError, ValueError, OverflowError) as problem:
        raise Error(f"cannot write '{destination}': {reason(problem)}") from None


def _print(data: bytes) -> None:
    try:
        sys.stdout.flush()
        sys.stdout.buffer.write(data)
        sys.stdout.flush()
    except BrokenPipeError:
        raise
    except OSError as problem:
        _discard_output()
        raise Error(f"cannot write the output: {reason(problem)}") from None


def _descriptor_named_by(path: Path) -> int | None:
    """As /dev/stdout names 1. Whoever opened the file behind it may still write there."""
    for _ in range(_MAX_LINKS):
        folder = os.path.realpath(path.parent)
        if re.fullmatch(rf"/dev/fd|/proc/{os.getpid()}(/task/\d+)?/fd", folder):
            return int(path.name) if path.name.isdecimal() else None
        if not path.is_symlink():
            break
        path = Path(folder, path.readlink())
    return None


def _replace(path: Path, data: bytes) -> None:
    if (descriptor := _descriptor_named_by(path)) is not None:
        sys.stdout.flush()
        with open(descriptor, "wb", closefd=False) as file:
            file.write(data)
        return
    if path.exists() and not path.is_file():
        path.write_bytes(data)  # a device or a pipe
        return
    path = Path(os.path.realpath(path))
    # Importing tempfile would add a tenth to the time of a cached compile.
    draft = path.with_name(f".xgpu-{os.urandom(8).hex()}")
    try:
        with draft.open("xb") as file:
            if os.path.lexists(path):
                draft.chmod(path.stat().st_mode)
            file.write(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
