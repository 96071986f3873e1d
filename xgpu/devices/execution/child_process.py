"""Runs a program in a child process, so that its crash cannot end the caller."""

import mmap
import os
import signal
import tempfile
import weakref
from collections.abc import Callable, Generator
from contextlib import contextmanager
from functools import partial
from itertools import count
from typing import Any, NamedTuple, cast

from xgpu.devices.base import Device
from xgpu.devices.launches import ProgramCode
from xgpu.runtime.arguments import Arguments, Result, Values
from xgpu.runtime.heap import address_of, guard_page
from xgpu.runtime.staging import Staging, relocated
from xgpu.simulator.profiling import Profiling
from xgpu.support import worker
from xgpu.support.errors import Error

from .loaded_program import Call, LoadedProgram

_new_worker = partial(worker.Worker, "the simulator", environment={"OPENBLAS_NUM_THREADS": "1"})

_SHARED_WORKER = _new_worker()
_PROGRAM_NUMBERS = count()
_forgotten: list[int] = []
"""The programs that have gone since the last call to the shared child."""
_loaded: dict[int, LoadedProgram] = {}
"""The child's programs, by their numbers."""


class _Arena(NamedTuple):
    """The file that holds a call's arrays, laid out by a `Staging`."""

    path: str
    offsets: dict[int, int]
    gaps: list[int]


class ChildProgram:
    """A program that `has_state` gets a child of its own, which no other's crash can end."""

    def __init__(self, code: ProgramCode, device: Device, *, has_state: bool) -> None:
        self._code, self._device, self._has_state = code, device, has_state
        self._number = next(_PROGRAM_NUMBERS)
        self._worker = _new_worker() if has_state else _SHARED_WORKER
        if not has_state:
            weakref.finalize(self, _forgotten.append, self._number)

    def call(self, call: Call, arguments: Arguments) -> list[Result]:
        """If the call fails, or runs only a sample of blocks, the arrays stay as they were."""
        is_whole = call.profiling is None or call.profiling.sample is None
        staging, gone = Staging(arguments), [] if self._has_state else _take_forgotten()
        staged = staging.copied_to if is_whole else staging.shown_in
        with _shared_memory(staging.size) as (memory, path), staged(memory):
            arena = _Arena(path, staging.offsets, staging.gaps)
            request = type(self._device), self._number, call, arguments.values, arena, gone
            try:
                results, filled = self._worker.call(
                    f"{__name__}:perform", *request, on_message=self._answer
                )
            except worker.WorkerDied as death:
                lost = ", and its program's globals start afresh" if self._has_state else ""
                message = f"'{call.name}' crashed{lost}: {death.message}"
                raise Error(message, hint=_advice(death, check=call.check)) from None
        if call.profiling is not None:
            call.profiling.tallies = filled.tallies
        return results

    def _answer(self, question: tuple[str, tuple[Any, ...]]) -> Any:
        method, arguments = question
        try:
            return getattr(self._code, method)(*arguments)
        except Error as error:
            return error


class _ParentCode:
    """Stands, in the child, for the `ProgramCode` of the current call."""

    def write(self, output: bytes) -> None:
        worker.notify(("write", (output,)))

    def __getattr__(self, method: str) -> Callable[..., Any]:
        def ask(*arguments: Any) -> Any:
            if isinstance(answer := worker.ask((method, arguments)), Error):
                raise answer
            return answer

        return ask


def perform(
    device: type[Device], program: int, call: Call, values: Values, arena: _Arena, gone: list[int]
) -> tuple[list[Result], Profiling | None]:
    """The child's side of `ChildProgram.call`."""
    for each in gone:
        _loaded.pop(each, None)
    if program not in _loaded:
        _loaded[program] = LoadedProgram(cast(ProgramCode, _ParentCode()), device.find())
    with open(arena.path, "r+b") as file, mmap.mmap(file.fileno(), 0) as memory:
        address = address_of(memory)
        for gap in arena.gaps:
            guard_page(address + gap)
        results = _loaded[program].perform(call, relocated(values, arena.offsets, address))
    return results, call.profiling


def _take_forgotten() -> list[int]:
    taken = _forgotten[:]
    del _forgotten[: len(taken)]
    return taken


def _advice(death: worker.WorkerDied, *, check: bool) -> str:
    if death.status == -signal.SIGFPE:
        return "host code has probably divided an integer by zero"
    if check:
        return "the checks cover kernels, so suspect the host code, or endless recursion"
    return "run it with check=True, or --check, to find an access out of bounds"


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
