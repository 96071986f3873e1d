"""What all of xgpu's commands share: error reports, exit status and safe output."""

import argparse
import os
import sys
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from xgpu.errors import CompileWarning, Error

TRACEBACK_VARIABLE = "XGPU_TRACEBACK"


class ArgumentParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Error(message, hint=f"see '{self.prog} --help'")


def run_command(command: Callable[[], int]) -> int:
    """The exit status of `command`, whose failures are reported without a traceback."""
    show_warning = warnings.showwarning

    def show(message: Warning | str, *details: Any, **more: Any) -> None:
        if isinstance(message, CompileWarning):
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
            # Python flushes standard output on exit, which must not fail again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 141
        except Exception as problem:
            if os.environ.get(TRACEBACK_VARIABLE):
                raise
            print(problem if isinstance(problem, Error) else _bug(problem), file=sys.stderr)
            return 1


def _bug(problem: Exception) -> Error:
    return Error(
        f"internal error: {type(problem).__name__}: {str(problem)[:500]}",
        hint=f"this is a bug in xgpu; set {TRACEBACK_VARIABLE}=1 for a traceback to report",
    )


def write_output(content: str | bytes, destination: str | None) -> None:
    """Write to standard output, or replace a file in one step."""
    data = content.encode(errors="surrogateescape") if isinstance(content, str) else content
    if destination in (None, "-"):
        sys.stdout.flush()
        sys.stdout.buffer.write(data)
        sys.stdout.flush()
        return
    try:
        _replace(Path(destination), data)
    except OSError as problem:
        raise Error(f"cannot write '{destination}': {problem.strerror}") from None


def _replace(path: Path, data: bytes) -> None:
    if path.exists() and not path.is_file():
        path.write_bytes(data)  # a device or a pipe
        return
    path = path.resolve()
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".xgpu-") as folder:
        draft = Path(folder, path.name)
        draft.write_bytes(data)
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
