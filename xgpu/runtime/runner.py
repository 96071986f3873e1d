"""Chooses the device for each call of a program, and takes the arguments there."""

from __future__ import annotations

import threading
import weakref
from collections.abc import Collection, Generator
from contextlib import contextmanager, suppress
from itertools import count
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from xgpu.errors import Error
from xgpu.targets import NVIDIA

from . import cuda
from .arguments import Arguments
from .device import Device, Shape
from .launcher import Prepared
from .session import Result, Session, Values
from .simulator_process import forget, simulate
from .staging import Staging, relocated
from .supplier import CompilerSupplier

if TYPE_CHECKING:
    from xgpu.compiler.compilation import Compilation

_PROGRAM_NUMBERS = count()


class Runner:
    def __init__(self, compilation: Compilation) -> None:
        self.compilation = compilation
        self.supplier = CompilerSupplier(compilation)
        self._number = next(_PROGRAM_NUMBERS)
        self._sessions: dict[int, Session] = {}
        self._lock = threading.Lock()
        weakref.finalize(self, forget, self._number)

    def call(
        self,
        method: Literal["run", "launch"],
        arguments: Arguments,
        details: tuple[Any, ...],
        device: str,
        check: bool,
        used_on_host: Collection[int],
    ) -> list[Result]:
        if (gpu := self._choose(device, check, arguments)) is None:
            return simulate(self._number, self.supplier, method, arguments, details, check=check)
        for position in arguments.gpus.keys() & used_on_host:
            raise Error(
                f"argument #{position} of '{details[0]}' is on the GPU, "
                "but host code may use its elements",
                hint="pass a NumPy array, or launch the kernel itself",
            )
        with self._lock, gpu:
            session = self._session(gpu)
            if not arguments.arrays:
                results = getattr(session, method)(arguments.values, *details)
                if not arguments.gpus:
                    session.device.synchronize()
                return results
            shared = not arguments.arrays.keys().isdisjoint(used_on_host)
            with _staged(arguments, session.device, shared=shared) as values:
                return getattr(session, method)(values, *details)

    def queue(self, kernel: str, shape: Shape, arguments: Arguments, device: str) -> Prepared:
        """Launch on arrays that are on a GPU, in a way that can be repeated."""
        gpu = self._choose(device, False, arguments)
        assert gpu is not None
        with self._lock, gpu:
            launch = self._session(gpu).prepare(arguments.values, kernel, shape)
            launch.start()
        return launch

    def _session(self, gpu: cuda.Gpu) -> Session:
        if gpu.number not in self._sessions:
            self._sessions[gpu.number] = Session(self.supplier, cuda.CudaDevice(gpu, self.supplier))
        return self._sessions[gpu.number]

    def _choose(self, device: str, check: bool, arguments: Arguments) -> cuda.Gpu | None:
        """A GPU, or `None` for the simulator."""
        if device not in ("auto", "sim", "cuda"):
            raise Error(f"there is no device '{device}'", hint="the devices are auto, sim and cuda")
        numbers = set(arguments.gpus.values())
        if device == "cuda" and check:
            raise Error("only the simulator can check a run", hint="use the device 'sim'")
        if numbers and (device == "sim" or check):
            raise Error(
                "the simulator cannot use an array that is on a GPU", hint="copy it to NumPy"
            )
        if len(numbers) > 1:
            raise Error(f"the arrays are on different GPUs: {sorted(numbers)}")
        chip = self.compilation.chip
        if device == "auto" and not numbers:
            with suppress(Error):
                if not check and chip.vendor == NVIDIA and (gpu := cuda.current_gpu()).runs(chip):
                    return gpu
            return None
        if device == "sim":
            return None
        if chip.vendor != NVIDIA:
            raise Error(f"code for {chip.name} cannot run on CUDA", hint="use the device 'sim'")
        gpu = cuda.find_gpu(numbers.pop()) if numbers else cuda.current_gpu()
        if not gpu.runs(chip):
            raise Error(
                f"code for {chip.name} cannot run on this GPU", hint=f"compile it for {gpu.chip}"
            )
        return gpu


@contextmanager
def _staged(arguments: Arguments, device: Device, *, shared: bool) -> Generator[Values]:
    """The arguments, with copies on `device` of the host's arrays, which change at the end."""
    staging = Staging(arguments)
    on_host = np.empty(staging.size, np.uint8)
    staging.fill(on_host)
    arena = device.allocate(staging.size, shared=shared)
    try:
        device.copy(arena, on_host.ctypes.data, staging.size)
        yield relocated(arguments.values, staging.offsets, arena)
        device.synchronize()
        device.copy(on_host.ctypes.data, arena, staging.size)
    finally:
        device.free(arena)
    staging.copy_back(on_host)
