"""The state of one program on one device, and the path that each of its launches takes."""

import ctypes
import weakref
from collections.abc import Hashable
from contextlib import suppress
from functools import cache, partial
from typing import Any, TypeVar

from xgpu.analysis.facts import LaunchFacts
from xgpu.devices.base import Device
from xgpu.devices.launches import Launch, Parameters, Plan, ProgramCode, Shape, Start
from xgpu.runtime.signature import Field, View, first_fields, split
from xgpu.runtime.streams import DEFAULT_STREAM
from xgpu.runtime.tensor_maps import TensorMap, Tiling
from xgpu.simulator.image import Buffer
from xgpu.simulator.marks import Marks
from xgpu.simulator.profiling import Profiling
from xgpu.support.errors import Error, Location

from .checks import RunChecks
from .kernel_arguments import encode, observe, usable_buffers
from .memory import Memory

_V = TypeVar("_V")

_REMEMBERED = 512


class Session:
    """A session's work runs in the order in which it is asked for, on the current call's stream."""

    def __init__(self, code: ProgramCode, device: Device) -> None:
        self.code, self.device = code, device
        self.memory = Memory(device)
        self.stream = DEFAULT_STREAM
        self.profiling: Profiling | None = None
        self.checks: RunChecks | None = None
        self.kernel_types, self._promises = cache(code.kernel_types), cache(code.promises)
        self._plans: dict[Hashable, Plan] = {}
        self._starts: dict[Hashable, Start] = {}
        self._modules: dict[int, Any] = {}
        weakref.finalize(self, _unload, device, self._modules).atexit = False

    def launch(
        self,
        kernel: str,
        shape: Shape,
        fields: tuple[Field, ...],
        site: Location | None = None,
        token: int = 0,
    ) -> None:
        """Only a check looks at `token`, the stream that host code has named."""
        fields = self.memory.registrations.with_device_addresses(self.kernel_types(kernel), fields)
        # The facts are a function of the key, so a launch seen before is known to be valid.
        key = (kernel, shape, fields, self.stream, self.memory.is_checked, self.profiling)
        if (start := self._starts.get(key)) is None:
            start = remember(self._starts, key, self.prepare(kernel, shape, fields, site)[0])
        if self.checks is None:
            start()
        else:
            self.checks.launch(kernel, token, start)

    def prepare(
        self, kernel: str, shape: Shape, fields: tuple[Field, ...], site: Location | None = None
    ) -> tuple[Start, Launch]:
        """Check a launch, observe its arguments, and load the variant that suits them."""
        types = self.kernel_types(kernel)
        if len(fields) != (count := first_fields(types)[-1]):
            raise Error(f"passes {len(fields)} values to '{kernel}', which takes {count}")
        arguments = split(types, fields)
        for promise in self._promises(kernel):
            promise.check(types, arguments)
        facts = LaunchFacts(shape.grid, shape.block, observe(types, arguments))
        check = self.memory.is_checked
        checks_indices = check and not self.device.is_optimized
        if (plan := self._plans.get(key := (kernel, shape, facts, checks_indices))) is None:
            planned = self.code.plan(kernel, shape, facts, site, checks_indices)
            plan = remember(self._plans, key, planned)
        if plan.key not in self._modules:
            self._modules[plan.key] = self.device.load(self.code, plan.key)
        shape = shape._replace(grid=plan.coarse.grid, block=plan.coarse.block)
        fields += plan.coarse.passed
        parameters = Parameters([encode(fields[field], type) for field, type in plan.parameters])
        buffers = partial(usable_buffers, types, arguments, plan, self.memory)
        memory = buffers, partial(_marks, weakref.proxy(self))
        launch = Launch(
            plan, shape, parameters, self.stream, check, *memory, self.code.write, self.profiling
        )
        return self.device.prepare(self._modules[plan.key], launch), launch

    def copy(self, destination: int, source: int, size: int) -> None:
        self.device.copy(destination, source, size, self.stream)

    def map_tensor(self, tiling: Tiling, tensor: View) -> int:
        """The address of a new tensor map in device memory, which lasts for the current call."""
        encoded = self.device.encode_tensor_map(TensorMap.of(tiling, *tensor))
        data = ctypes.create_string_buffer(encoded, len(encoded))
        address = self.memory.allocate_on_device(len(encoded), shared=False)
        self.copy(address, ctypes.addressof(data), len(encoded))
        return address

    def synchronize(self) -> None:
        self.device.synchronize(self.stream)


def remember(recent: dict[Hashable, _V], key: Hashable, value: _V) -> _V:
    if len(recent) >= _REMEMBERED:
        del recent[next(iter(recent))]
    recent[key] = value
    return value


def _marks(session: Session, buffer: Buffer) -> Marks:
    return Marks() if session.checks is None else session.checks.marks(buffer)


def _unload(device: Device, modules: dict[int, Any]) -> None:
    with suppress(Error), device:
        for module in modules.values():
            device.unload(module)
