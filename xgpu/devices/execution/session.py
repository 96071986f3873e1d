"""A program that is loaded on a device, in the process that runs its native code."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

from xgpu.devices.base import Device, ProgramCode, Shape
from xgpu.runtime.host_memory import read_unranked
from xgpu.runtime.signature import Field, MemRef, Type, View, split

from .launcher import Launcher, Prepared
from .memory import Memory

if TYPE_CHECKING:
    from .host_executor import HostExecutor

Values: TypeAlias = Sequence[Field | View]
Result: TypeAlias = Field | tuple[View, bytes]


class Session:
    def __init__(self, supplier: ProgramCode, device: Device) -> None:
        self.supplier, self.device = supplier, device
        self.memory = Memory(device)
        self._launchers: dict[str, Launcher] = {}

    def launcher(self, kernel: str) -> Launcher:
        if (launcher := self._launchers.get(kernel)) is None:
            launcher = Launcher(kernel, self.supplier, self.device, self.memory)
            self._launchers[kernel] = launcher
        return launcher

    @cached_property
    def _host(self) -> HostExecutor:
        from .host_executor import HostExecutor

        return HostExecutor(self.supplier.host_code(), self)

    def launch(self, values: Values, kernel: str, shape: Shape) -> list[Result]:
        """Start a kernel, which may still be running afterwards."""
        launcher = self.launcher(kernel)
        try:
            launcher.launch(shape, self._flatten(launcher.types, values))
        finally:
            self.memory.release()
        return []

    def prepare(self, values: Values, kernel: str, shape: Shape) -> Prepared:
        """A launch that is the caller's own. Its memrefs must be ranked."""
        launcher = self.launcher(kernel)
        try:
            return launcher.prepare(shape, self._flatten(launcher.types, values))
        finally:
            self.memory.release()

    def run(self, values: Values, name: str) -> list[Result]:
        """Call a host function, and wait for all that it started."""
        function = self._host.functions[name]
        try:
            fields = self._host.call(function, self._flatten(function.inputs, values))
            self.device.synchronize()
            return list(map(self._result, function.outputs, split(function.outputs, fields)))
        finally:
            self.memory.release()

    def _flatten(self, types: Sequence[Type], values: Values) -> tuple[Field, ...]:
        fields: list[Field] = []
        for type, value in zip(types, values, strict=True):
            if not isinstance(value, View):
                fields.append(value)
            elif isinstance(type, MemRef):
                fields += self._descriptor(type, value)
            else:
                self.memory.borrow(value, 1)
                fields.append(value.address)
        return tuple(fields)

    def _descriptor(self, type: MemRef, view: View) -> Sequence[int]:
        self.memory.borrow(view, type.element.size)
        offset = type.offset or 0
        base = view.address - offset * type.element.size
        fields = (base, base, offset, *view.shape, *view.strides)
        if type.is_ranked:
            return fields
        packed = (ctypes.c_int64 * len(fields))(*fields)
        address = self.memory.allocate_on_device(ctypes.sizeof(packed), shared=True)
        self.device.copy(address, ctypes.addressof(packed), ctypes.sizeof(packed))
        return len(view.shape), address

    def _result(self, type: Type, fields: Sequence[Any]) -> Result:
        if not isinstance(type, MemRef):
            return fields[0]
        view = View.of(fields if type.is_ranked else read_unranked(*fields), type.element.size)
        extent = view.extent(type.element.size)
        self.memory.check_range(extent, f"a result of type {type.text}")
        data = ctypes.create_string_buffer(len(extent))
        self.device.copy(ctypes.addressof(data), extent.start, len(extent))
        return view._replace(address=view.address - extent.start), data.raw
