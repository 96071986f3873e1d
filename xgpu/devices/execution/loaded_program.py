"""A program that is loaded on a device, in the process that runs its native code."""

import ctypes
import threading
from collections.abc import Generator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from xgpu.devices.base import Device
from xgpu.devices.launches import Launch, ProgramCode, Shape, Start
from xgpu.runtime.arguments import Arguments, Result, Values
from xgpu.runtime.host_memory import read_unranked
from xgpu.runtime.signature import Field, MemRef, Type, View, split
from xgpu.runtime.staging import Staging, relocated
from xgpu.simulator.profiling import Profiling

from .checks import RunChecks
from .host_executor import HostExecutor
from .session import Session


class Call(NamedTuple):
    """A call of a host function, or a launch if it has a shape."""

    name: str
    shape: Shape | None
    check: bool
    host_uses_arrays: bool = False
    profiling: Profiling | None = None


class LoadedProgram:
    def __init__(self, code: ProgramCode, device: Device) -> None:
        self._session = Session(code, device)
        self._device, self._memory = device, self._session.memory
        self._lock = threading.Lock()

    @cached_property
    def _host(self) -> HostExecutor:
        return HostExecutor(self._session)

    def call(self, call: Call, arguments: Arguments) -> list[Result]:
        """`perform`, on the device's copies of the host's arrays."""
        with self._entered(arguments):
            self._device.order(arguments.streams.earlier, [arguments.streams.launch])
            if not arguments.arrays:
                return self.perform(call, arguments.values)
            staging = Staging(arguments)
            on_host = np.empty(staging.size, np.uint8)
            with staging.copied_to(on_host):
                arena = self._device.allocate(staging.size, shared=call.host_uses_arrays)
                try:
                    self._session.copy(arena, on_host.ctypes.data, staging.size)
                    values = relocated(arguments.values, staging.offsets, arena)
                    results = self.perform(call, values)
                    self._session.copy(on_host.ctypes.data, arena, staging.size)
                finally:
                    self._device.free(arena)
        return results

    def perform(self, call: Call, values: Values) -> list[Result]:
        """Make a call on memory that the device can use, and wait for all that it started."""
        session, self._memory.is_checked = self._session, call.check
        session.profiling = call.profiling
        session.checks = RunChecks(self._memory) if call.check and call.shape is None else None
        try:
            if call.shape is not None:
                fields = self._flatten(session.kernel_types(call.name), values)
                session.launch(call.name, call.shape, fields)
                session.synchronize()
                return []
            function = self._host.functions[call.name]
            fields = self._host.call(function, self._flatten(function.inputs, values))
            session.synchronize()
            return list(map(self._result, function.outputs, split(function.outputs, fields)))
        finally:
            session.checks = None
            self._memory.release()

    def prepare(self, kernel: str, shape: Shape, arguments: Arguments) -> tuple[Start, Launch]:
        """A launch on the device's own ranked arrays, which the caller may start many times."""
        device, streams = self._device, arguments.streams
        with self._entered(arguments):
            try:
                fields = self._flatten(self._session.kernel_types(kernel), arguments.values)
                start, launch = self._session.prepare(kernel, shape, fields)
                self._memory.keep_for(launch.parameters)
            finally:
                self._memory.release()

        def start_in_order() -> None:
            with device:
                device.order(streams.earlier, [streams.launch])
                start()
                device.order([streams.launch], streams.later)
                if streams.is_awaited:
                    device.synchronize(streams.launch)

        return start_in_order if streams.earlier or streams.is_awaited else start, launch

    @contextmanager
    def _entered(self, arguments: Arguments) -> Generator[None]:
        with self._lock, self._device:
            self._session.stream, self._memory.is_checked = arguments.streams.launch, False
            yield

    def _flatten(self, types: Sequence[Type], values: Values) -> tuple[Field, ...]:
        fields: list[Field] = []
        for type, value in zip(types, values, strict=True):
            if not isinstance(value, View):
                fields.append(value)
            elif isinstance(type, MemRef):
                fields += self._descriptor(type, value)
            elif type.mapped is not None:
                tensor, tiling = type.mapped
                self._memory.borrow(value, tensor.element.size)
                fields.append(self._session.map_tensor(tiling, value))
            else:
                self._memory.borrow(value, 1)
                fields.append(value.address)
        return tuple(fields)

    def _descriptor(self, type: MemRef, view: View) -> Sequence[int]:
        self._memory.borrow(view, type.element.size)
        offset = type.offset or 0
        base = view.address - offset * type.element.size
        fields = (base, base, offset, *view.shape, *view.strides)
        if type.is_ranked:
            return fields
        packed = (ctypes.c_int64 * len(fields))(*fields)
        address = self._memory.allocate_on_device(ctypes.sizeof(packed), shared=True)
        self._session.copy(address, ctypes.addressof(packed), ctypes.sizeof(packed))
        return len(view.shape), address

    def _result(self, type: Type, fields: Sequence[Any]) -> Result:
        if not isinstance(type, MemRef):
            return fields[0]
        view = View.of(fields if type.is_ranked else read_unranked(*fields), type.element.size)
        extent = view.extent(type.element.size)
        self._memory.check_range(extent, f"a result of type {type.text}")
        data = ctypes.create_string_buffer(len(extent))
        self._session.copy(ctypes.addressof(data), extent.start, len(extent))
        return view._replace(address=view.address - extent.start), data.raw
