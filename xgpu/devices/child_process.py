"""The caller's end of the child process in which simulated programs run."""

import mmap
import os
import signal
import tempfile
import weakref
from collections.abc import Generator
from contextlib import contextmanager
from functools import partial
from itertools import count
from typing import Any

from xgpu.devices.execution.session import Result
from xgpu.runtime.arguments import Arguments
from xgpu.runtime.staging import Staging
from xgpu.support.errors import Error
from xgpu.support.worker import Worker, WorkerDied

from .base import ProgramCode
from .sim import Request

_PERFORM = "xgpu.devices.sim:perform"


def _new_worker() -> Worker:
    return Worker("the simulator", environment={"OPENBLAS_NUM_THREADS": "1"})


_SHARED_WORKER = _new_worker()
_PROGRAM_NUMBERS = count()
_forgotten: list[int] = []


class SimulatedProgram:
    """One that `has_state` gets a process of its own, which no other program's crash can end."""

    def __init__(self, supplier: ProgramCode, *, has_state: bool) -> None:
        self._supplier, self._has_state = supplier, has_state
        self._number = next(_PROGRAM_NUMBERS)
        self._worker = _new_worker() if has_state else _SHARED_WORKER
        if not has_state:
            weakref.finalize(self, _forget, self._number)

    def call(
        self, method: str, arguments: Arguments, details: tuple[Any, ...], *, check: bool
    ) -> list[Result]:
        """Call a method of the program's `Session`. If it fails, the arrays stay as they were."""
        staging = Staging(arguments)
        with _shared_memory(staging.size) as (arena, path), staging.copied_to(arena):
            request = Request(
                self._number,
                check,
                method,
                arguments.values,
                details,
                path,
                staging.offsets,
                staging.gaps,
                [] if self._has_state else _take_forgotten(),
            )
            answer = partial(_answer, self._supplier)
            try:
                return self._worker.call(_PERFORM, request, on_message=answer)
            except WorkerDied as death:
                lost = ", and its program's globals start afresh" if self._has_state else ""
                message = f"'{details[0]}' crashed{lost}: {death.message}"
                raise Error(message, hint=_advice(death, check=check)) from None


def _forget(program: int) -> None:
    """Let the shared child drop what it holds for a program, on the next call."""
    if _SHARED_WORKER.pid is not None:
        _forgotten.append(program)


def _take_forgotten() -> list[int]:
    taken = _forgotten[:]
    del _forgotten[: len(taken)]
    return taken


def _advice(death: WorkerDied, *, check: bool) -> str:
    if death.status == -signal.SIGFPE:
        return "host code has probably divided an integer by zero"
    if check:
        return "the checks cover kernels, so suspect the host code, or endless recursion"
    return "run it with check=True, or --check, to find an access out of bounds"


def _answer(supplier: ProgramCode, question: tuple[str, tuple[Any, ...]]) -> Any:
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
