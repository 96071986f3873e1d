"""Chooses the device for each call of a program, and takes the arguments there."""

from __future__ import annotations

import threading
from collections.abc import Collection, Generator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from xgpu.devices import cuda
from xgpu.devices.base import Device, Shape
from xgpu.devices.child_process import SimulatedProgram
from xgpu.devices.execution.launcher import Prepared
from xgpu.devices.execution.session import Result, Session, Values
from xgpu.devices.gpu import CudaDevice
from xgpu.runtime.arguments import Arguments
from xgpu.runtime.staging import Staging, relocated
from xgpu.support.errors import Error
from xgpu.targets import NVIDIA

from .compiled_code import CompiledCode

if TYPE_CHECKING:
    from xgpu.compiler.compilation import Compilation


class Runner:
    def __init__(self, compilation: Compilation) -> None:
        self.compilation = compilation
        self.supplier = CompiledCode(compilation)
        self._simulated = SimulatedProgram(self.supplier, has_state=compilation.has_state)
        self._sessions: dict[int, Session] = {}
        self._places = set[str]()
        """Where the program has run, each with a copy of its globals."""
        self._lock = threading.Lock()

    def call(
        self,
        method: Literal["run", "launch"],
        arguments: Arguments,
        details: tuple[Any, ...],
        device: str,
        check: bool,
        used_on_host: Collection[int],
    ) -> list[Result]:
        if (gpu := self._place(device, check, arguments)) is None:
            return self._simulated.call(method, arguments, details, check=check)
        for position in arguments.on_gpu.keys() & used_on_host:
            raise Error(
                f"argument #{position} of '{details[0]}' is on the GPU, "
                "but host code may use its elements",
                hint="pass a NumPy array, or launch the kernel itself",
            )
        with self._session(gpu, arguments) as session:
            gpu.order(arguments.streams.earlier, [arguments.streams.launch])
            shared = not arguments.arrays.keys().isdisjoint(used_on_host)
            with _staged(arguments, session.device, shared=shared) as values:
                results = getattr(session, method)(values, *details)
                session.device.synchronize()
        return results

    def queue(self, kernel: str, shape: Shape, arguments: Arguments, device: str) -> Prepared:
        """Launch on arrays that are on a GPU, in a way that can be repeated."""
        gpu = self._place(device, False, arguments)
        assert gpu is not None
        with self._session(gpu, arguments) as session:
            launch = session.prepare(arguments.values, kernel, shape)
            launch = launch._replace(start=gpu.ordered(launch.start, arguments.streams))
            launch.start()
        return launch

    @contextmanager
    def _session(self, gpu: cuda.Gpu, arguments: Arguments) -> Generator[Session]:
        with self._lock, gpu:
            if (session := self._sessions.get(gpu.number)) is None:
                session = Session(self.supplier, CudaDevice(gpu, self.supplier))
                self._sessions[gpu.number] = session
            session.device.stream = arguments.streams.launch
            yield session

    def _place(self, device: str, check: bool, arguments: Arguments) -> cuda.Gpu | None:
        """`_choose`, unless the choice would part the program from its globals unasked."""
        gpu = self._choose(device, check, arguments)
        place = "the simulator" if gpu is None else "CUDA"
        has_moved = self._places and place not in self._places
        if has_moved and device == "auto" and self.compilation.has_state:
            (other,) = self._places
            raise Error(
                f"this would run on {place}, but the program's globals are on {other}",
                hint="give every run the same device; only 'sim' can check",
            )
        self._places.add(place)
        return gpu

    def _choose(self, device: str, check: bool, arguments: Arguments) -> cuda.Gpu | None:
        """A GPU, or `None` for the simulator."""
        if device not in ("auto", "sim", "cuda"):
            raise Error(f"there is no device '{device}'", hint="the devices are auto, sim and cuda")
        numbers = {
            cuda.gpu_holding(a.address) if a.gpu is None else a.gpu
            for a in arguments.on_gpu.values()
        }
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
    if not arguments.arrays:
        yield arguments.values
        return
    staging = Staging(arguments)
    on_host = np.empty(staging.size, np.uint8)
    with staging.copied_to(on_host):
        arena = device.allocate(staging.size, shared=shared)
        try:
            device.copy(arena, on_host.ctypes.data, staging.size)
            yield relocated(arguments.values, staging.offsets, arena)
            device.copy(on_host.ctypes.data, arena, staging.size)
        finally:
            device.free(arena)
