"""The simulator as a device."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from typing_extensions import override

from xgpu.runtime.heap import GuardedHeap
from xgpu.runtime.host_memory import elements
from xgpu.runtime.signature import View
from xgpu.runtime.tensor_maps import TensorMap
from xgpu.support.errors import CheckWarning

from .base import Device, Rows
from .launches import Launch, ProgramCode, Start

if TYPE_CHECKING:
    from xgpu.simulator.launch import Simulator

_DEVICE_ALIGNMENT = 256


class _Module(NamedTuple):
    simulator: Callable[[Launch], Simulator]
    """Gives the simulator that checks, counts or only runs. They share their globals."""
    warn: Callable[[CheckWarning], None]


class SimulatedGpu(Device):
    """Its memory is the host's, and a kernel has ended when its launch returns."""

    name, title, chip = "sim", "the simulator", "sm_90"
    can_check = in_child_process = True

    def __init__(self, number: int) -> None:
        super().__init__(number)
        self.heap = GuardedHeap()

    @override
    def load(self, code: ProgramCode, key: int) -> _Module:
        from xgpu.simulator.launch import Simulator  # it loads LLVM

        built: dict[tuple[bool, bool], Simulator] = {}

        def simulator(launch: Launch) -> Simulator:
            check, counts = mode = launch.check, launch.profiling is not None
            if mode not in built:
                image = (
                    code.counting_image(key)
                    if counts
                    else code.image(key, check, self.is_optimized)
                )
                built[mode] = Simulator(image, sharing=next(reversed(built.values()), None))
            return built[mode]

        return _Module(simulator, code.warn)

    @override
    def prepare(self, module: _Module, launch: Launch) -> Start:
        simulator, shape = module.simulator(launch), launch.shape
        return lambda: simulator.launch(
            launch.plan.name,
            shape.grid,
            shape.block,
            launch.parameters.address,
            cluster=shape.cluster,
            dynamic_bytes=shape.dynamic_shared_bytes,
            buffers=list(launch.buffers()) if launch.check else (),
            marks=launch.marks,
            write=launch.write,
            warn=module.warn,
            profiling=launch.profiling,
        )

    @override
    def allocate(self, size: int, *, shared: bool) -> int:
        return self.heap.allocate(size, _DEVICE_ALIGNMENT)

    @override
    def free(self, address: int) -> None:
        self.heap.free(address)

    @override
    def copy(self, destination: int, source: int, size: int, stream: int) -> None:
        ctypes.memmove(destination, source, size)

    @override
    def copy_rows(self, to: Rows, source: Rows, width: int, height: int, stream: int) -> None:
        new, given = (View(at, (height, width), (pitch, 1)) for at, pitch in (to, source))
        elements(new, 1)[...] = elements(given, 1)

    @override
    def encode_tensor_map(self, map: TensorMap) -> bytes:
        return map.pack()

    @override
    def fill(self, destination: int, pattern: bytes, count: int, stream: int) -> None:
        elements(View(destination, (count,), (1,)), len(pattern))[...] = np.void(pattern)


class OptimizedSimulatedGpu(SimulatedGpu):
    """Runs code after LLVM's optimiser. That can reshape a global, so this device has its own."""

    title, is_optimized = "the simulator of optimised code", True
