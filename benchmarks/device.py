"""Loads, checks and times kernels through CUDA's driver, in the same way for every compiler."""

import ctypes
import sys
from collections.abc import Callable, Hashable, Mapping
from contextlib import ExitStack
from statistics import median
from typing import Any, Self, TypeVar

import numpy as np

from benchmarks.assembling import assemble
from benchmarks.launches import Buffer, Build, Case
from benchmarks.programs import Gap
from xgpu.backend import toolchain
from xgpu.devices.cuda import Cuda
from xgpu.support.errors import Error

_K = TypeVar("_K", bound=Hashable)
Start = Callable[[], object]

_ROUNDS = 15
_LAUNCHES_IN_A_SAMPLE = 3


class Device:
    """All that it allocates or loads is released when its `with` ends."""

    def __init__(self, gpu: Cuda) -> None:
        self.chip = gpu.chip
        self._gpu, self._call, self._driver = gpu, gpu.call, gpu.driver
        self._stream = gpu.driver.CUstream(0)
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        self._cleanup.enter_context(self._gpu)
        return self

    def __exit__(self, *_: object) -> None:
        self._driver.cuCtxSynchronize()
        self._cleanup.close()

    def allocate(self, like: np.ndarray) -> int:
        address = int(self._call("cuMemAlloc", like.nbytes))
        self._cleanup.callback(self._driver.cuMemFree, address)
        self.upload(address, like)
        return address

    def upload(self, address: int, array: np.ndarray) -> None:
        self._call("cuMemcpy", address, array.ctypes.data, array.nbytes)
        self._call("cuCtxSynchronize")

    def download(self, address: int, like: np.ndarray) -> np.ndarray:
        self._call("cuCtxSynchronize")
        array = np.empty_like(like)
        self._call("cuMemcpy", array.ctypes.data, address, array.nbytes)
        return array

    def copier(self, destination: int, source: int, size: int) -> Start:
        return lambda: self._call("cuMemcpyDtoDAsync", destination, source, size, self._stream)

    def launcher(self, build: Build, case: Case, buffers: list[int]) -> Start:
        addresses = {Buffer(n, case.shapes[n]).address: at for n, at in enumerate(buffers)}
        values = [
            ctypes.create_string_buffer(addresses.get(field, field).to_bytes(size, sys.byteorder))
            for field, size in zip(build.fields, build.parameter_bytes, strict=True)
        ]
        pointers = (ctypes.c_void_p * len(values))(*map(ctypes.addressof, values))
        function = self._call("cuModuleGetFunction", self._load(build), build.symbol.encode())
        arguments = (function, *build.grid, *build.block, 0, self._stream)

        def start(_held: object = values) -> None:
            self._call("cuLaunchKernel", *arguments, ctypes.addressof(pointers), 0)

        return start

    def milliseconds(self, starts: Mapping[_K, Start], rounds: int = _ROUNDS) -> dict[_K, float]:
        """Medians. All take turns, so that a change of clock speed falls on all."""
        begin, end = self._event(), self._event()
        samples: dict[_K, list[float]] = {key: [] for key in starts}
        for _ in range(rounds):
            for key, start in starts.items():
                # It warms up, and keeps the GPU busy while Python queues the rest.
                start()
                self._call("cuEventRecord", begin, self._stream)
                for _ in range(_LAUNCHES_IN_A_SAMPLE):
                    start()
                self._call("cuEventRecord", end, self._stream)
                self._call("cuEventSynchronize", end)
                samples[key].append(self._call("cuEventElapsedTime", begin, end))
        return {key: median(each) / _LAUNCHES_IN_A_SAMPLE for key, each in samples.items()}

    def _load(self, build: Build) -> Any:
        if toolchain.PTXAS.find() is None:
            image = build.assembly.encode() + b"\0"  # the driver compiles it
        else:
            image = assemble(build.assembly, self.chip)[0]
        try:
            module = self._call("cuModuleLoadData", image)
        except Error as error:
            raise Gap(error.message) from None
        self._cleanup.callback(self._driver.cuModuleUnload, module)
        return module

    def _event(self) -> Any:
        event = self._call("cuEventCreate", 0)
        self._cleanup.callback(self._driver.cuEventDestroy, event)
        return event
