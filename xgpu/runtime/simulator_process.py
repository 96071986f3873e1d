"""The caller's end of the child process in which simulated programs run."""

import mmap
import os
import signal
import tempfile
from collections.abc import Generator
from contextlib import contextmanager
from functools import partial
from typing import Any

from xgpu.backend.worker import Worker, WorkerDied
from xgpu.errors import Error

from .arguments import Arguments
from .device import Supplier
from .session import Result
from .simulated import Request
from .staging import Staging

_WORKER = Worker("the simulator", environment={"OPENBLAS_NUM_THREADS": "1"})
_forgotten: list[int] = []


def forget(program: int) -> None:
    """Let the child drop what it holds for a program, on the next call."""
    if _WORKER.pid is not None:
        _forgotten.append(program)


def simulate(
    program: int,
    supplier: Supplier,
    method: str,
    arguments: Arguments,
    details: tuple[Any, ...],
    *,
    check: bool,
) -> list[Result]:
    """Call a method of the program's `Session`. If it fails, the arrays stay as they were."""
    staging = Staging(arguments)
    forgotten = [_forgotten.pop() for _ in range(len(_forgotten))]
    with _shared_memory(staging.size) as (arena, path):
        staging.fill(arena)
        request = Request(
            program,
            check,
            method,
            arguments.values,
            details,
            path,
            staging.offsets,
            staging.gaps,
            forgotten,
        )
        try:
            results = _WORKER.call(
                "xgpu.runtime.simulated:perform", request, on_message=partial(_answer, supplier)
            )
        except WorkerDied as death:
            hint = _advice(death, check=check)
            raise Error(f"'{details[0]}' crashed: {death.message}", hint=hint) from None
        staging.copy_back(arena)
    return results


def _advice(death: WorkerDied, *, check: bool) -> str:
    if death.status == -signal.SIGFPE:
        return "host code has probably divided an integer by zero"
    if check:
        return "the checks cover kernels, so suspect the host code, or endless recursion"
    return "run it with check=True, or --check, to find an access out of bounds"


def _answer(supplier: Supplier, question: tuple[str, tuple[Any, ...]]) -> Any:
    method, arguments = question
    try:
        return getattr(supplier, method)(*arguments)
    except Error as error:
        return error


@contextmanager
def _shared_memory(size: int) -> Generator[tuple[mmap.mmap, str]]:
    """A mapping, and the path by which another process maps it too."""
    if hasattr(os, "memfd_create") and os.path.isdir(folder := f"/proc/{os.getpid()}/fd"):
        file = open(os.memfd_create("xgpu-arguments"), "r+b")  # noqa: SIM115
        path = f"{folder}/{file.fileno()}"
    else:
        file = tempfile.NamedTemporaryFile(prefix="xgpu-arguments-")  # noqa: SIM115
        path = file.name
    with file:
        file.truncate(size)
        yield mmap.mmap(file.fileno(), size), path
