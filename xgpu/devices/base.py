"""What the runtime needs from a device, and from the compiler."""

from __future__ import annotations

import ctypes
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeAlias

from xgpu.analysis.facts import LaunchFacts
from xgpu.runtime.heap import Heap
from xgpu.runtime.host_code import HostCode
from xgpu.runtime.signature import Scalar, Type
from xgpu.simulator.image import Buffer, Dimensions, Image
from xgpu.support.errors import Location

if TYPE_CHECKING:
    from xgpu.runtime.promises import Promise


class Shape(NamedTuple):
    """The sizes of one launch. The grid counts blocks."""

    grid: Dimensions
    block: Dimensions
    cluster: Dimensions | None = None
    dynamic_shared_bytes: int = 0


class Parameters:
    """A `void *[]` that points to each value, as `cuLaunchKernel` takes it."""

    _ALIGNMENT = 128

    def __init__(self, values: Sequence[bytes]) -> None:
        slots = [value + bytes(-len(value) % self._ALIGNMENT) for value in values]
        content = b"".join(slots)
        self._data = ctypes.create_string_buffer(len(content) + self._ALIGNMENT)
        start = ctypes.addressof(self._data) + -ctypes.addressof(self._data) % self._ALIGNMENT
        ctypes.memmove(start, content, len(content))
        self._table = (ctypes.c_void_p * (len(slots) + 1))(
            *accumulate(map(len, slots), initial=start)
        )
        self.address = ctypes.addressof(self._table)
        """Valid as long as this object is."""

    def value(self, index: int, size: int) -> memoryview:
        """Writing to it changes the parameter, for launches that start afterwards."""
        start = self._table[index] - ctypes.addressof(self._data)
        return memoryview(self._data).cast("B")[start : start + size]


class Rows(NamedTuple):
    address: int
    pitch: int
    """The bytes from the start of one row to that of the next."""


class Plan(NamedTuple):
    """The variant of a kernel that serves a launch."""

    code: int
    """Stands for the module that holds it."""
    name: str
    parameters: tuple[tuple[int, Scalar], ...]
    """Which field of the kernel's arguments each one is, and its type."""
    cluster: tuple[int, ...]
    """The size of its clusters, if the kernel itself states it."""
    assumed: frozenset[int]
    """The positions of the integer arguments whose values are part of its code, or promised."""

    def parameter_for(self, field: int) -> int | None:
        """Its index, unless the variant does without that field."""
        return next((at for at, (each, _) in enumerate(self.parameters) if each == field), None)


class ProgramCode(Protocol):
    """Compiles what is asked for, and takes the output. It may be in another process."""

    def host_code(self) -> HostCode: ...
    def kernel_types(self, kernel: str) -> tuple[Type, ...]: ...
    def promises(self, kernel: str) -> tuple[Promise, ...]: ...
    def plan(
        self, kernel: str, shape: Shape, facts: LaunchFacts, site: Location | None
    ) -> Plan: ...
    def image(self, code: int, check: bool) -> Image: ...
    def write(self, output: bytes) -> None: ...


Buffers: TypeAlias = Callable[[], Iterable[Buffer]]
"""Lists the memory that a launch may use."""


class Device(ABC):
    """Runs the kernels of one program. Everything happens in the order in which it is asked for."""

    heap: Heap
    """Where host code allocates."""
    stream: int = 0
    """Where work goes, on a device that has streams. A prepared launch keeps its own."""
    checks: bool = False
    """Whether the current run looks for faults."""

    @abstractmethod
    def prepare(
        self, plan: Plan, shape: Shape, parameters: Parameters, buffers: Buffers
    ) -> Callable[[], None]:
        """A function that starts this launch."""

    @abstractmethod
    def allocate(self, size: int, *, shared: bool) -> int:
        """Device memory. If it is `shared`, the host can use it too."""

    @abstractmethod
    def free(self, address: int) -> None: ...

    @abstractmethod
    def copy(self, destination: int, source: int, size: int) -> None:
        """Copy within or between the host and the device, and wait for it."""

    @abstractmethod
    def copy_rows(self, destination: Rows, source: Rows, width: int, height: int) -> None:
        """Like `copy`, for `height` rows of `width` bytes."""

    @abstractmethod
    def fill(self, destination: int, pattern: bytes, count: int) -> None: ...

    @abstractmethod
    def register(self, address: int, size: int) -> None:
        """Let kernels use host memory, at the same address."""

    @abstractmethod
    def unregister(self, address: int) -> None: ...

    @abstractmethod
    def synchronize(self) -> None: ...

    @property
    @abstractmethod
    def number(self) -> int:
        """What `gpu.set_default_device` calls this device."""
