"""The simulator as a device, and the child's end of the process that it runs in."""

import ctypes
import mmap
from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numpy as np

from xgpu.devices.execution.session import Result, Session, Values
from xgpu.runtime.heap import GuardedHeap, address_of, guard_page
from xgpu.runtime.host_memory import elements
from xgpu.runtime.signature import View
from xgpu.runtime.staging import relocated
from xgpu.support import worker
from xgpu.support.errors import Error

from .base import Buffers, Device, Parameters, Plan, ProgramCode, Rows, Shape

_DEVICE_ALIGNMENT = 256


class Request(NamedTuple):
    """A call of `Session.run` or `Session.launch`."""

    program: int
    check: bool
    method: str
    values: Values
    details: tuple[Any, ...]
    arena: str
    """The path of the file that holds the arrays."""
    offsets: dict[int, int]
    gaps: list[int]
    forgotten: list[int]
    """Programs that no longer exist."""


class SimulatedDevice(Device):
    def __init__(self, supplier: ProgramCode) -> None:
        self._supplier = supplier
        self.heap = GuardedHeap()
        self._simulators: dict[tuple[int, bool], Any] = {}

    def prepare(
        self, plan: Plan, shape: Shape, parameters: Parameters, buffers: Buffers
    ) -> Callable[[], None]:
        return lambda: self._simulator(plan.code).launch(
            plan.name,
            shape.grid,
            shape.block,
            parameters.address,
            cluster=shape.cluster,
            dynamic_bytes=shape.dynamic_shared_bytes,
            buffers=list(buffers()) if self.checks else (),
            write=self._supplier.write,
        )

    def _simulator(self, code: int) -> Any:
        from xgpu.simulator.launch import Simulator

        if (key := (code, self.checks)) not in self._simulators:
            twin = self._simulators.get((code, not self.checks))
            self._simulators[key] = Simulator(self._supplier.image(*key), sharing=twin)
        return self._simulators[key]

    def allocate(self, size: int, *, shared: bool) -> int:
        return self.heap.allocate(size, _DEVICE_ALIGNMENT)

    def free(self, address: int) -> None:
        self.heap.free(address)

    def copy(self, destination: int, source: int, size: int) -> None:
        ctypes.memmove(destination, source, size)

    def copy_rows(self, destination: Rows, source: Rows, width: int, height: int) -> None:
        to, given = (View(at, (height, width), (pitch, 1)) for at, pitch in (destination, source))
        elements(to, 1)[...] = elements(given, 1)

    def fill(self, destination: int, pattern: bytes, count: int) -> None:
        size = len(pattern)
        elements(View(destination, (count,), (1,)), size)[...] = np.void(pattern)

    def register(self, address: int, size: int) -> None:
        """Kernels can use all of the host's memory."""

    def unregister(self, address: int) -> None:
        """There is nothing to undo."""

    def synchronize(self) -> None:
        """A kernel has ended when its launch returns."""

    @property
    def number(self) -> int:
        return 0


class _Parent:
    """Stands for the `ProgramCode` of the current request, which is in the parent process."""

    def write(self, output: bytes) -> None:
        worker.notify(("write", (output,)))

    def __getattr__(self, method: str) -> Callable[..., Any]:
        def ask(*arguments: Any) -> Any:
            if isinstance(answer := worker.ask((method, arguments)), Error):
                raise answer
            return answer

        return ask


_SUPPLIER = cast(ProgramCode, _Parent())
_SESSIONS: dict[int, Session] = {}


def perform(request: Request) -> list[Result]:
    for program in request.forgotten:
        _SESSIONS.pop(program, None)
    if (session := _SESSIONS.get(request.program)) is None:
        session = _SESSIONS[request.program] = Session(_SUPPLIER, SimulatedDevice(_SUPPLIER))
    session.device.checks = request.check
    with open(request.arena, "r+b") as file, mmap.mmap(file.fileno(), 0) as arena:
        address = address_of(arena)
        for gap in request.gaps:
            guard_page(address + gap)
        values = relocated(request.values, request.offsets, address)
        return getattr(session, request.method)(values, *request.details)
