"""The description of a launch, and the questions that a device can ask of the compiler."""

import ctypes
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple, Protocol, TypeAlias

from xgpu.analysis.coarsening import CoarseLaunch
from xgpu.analysis.facts import LaunchFacts
from xgpu.backend.codegen import MachineCode
from xgpu.runtime.host_code import HostCode
from xgpu.runtime.promises import Promise
from xgpu.runtime.signature import Scalar, Type
from xgpu.simulator.image import Buffer, Dimensions, Image
from xgpu.simulator.marks import Marks
from xgpu.simulator.profiling import Profiling
from xgpu.support.errors import CheckWarning, Location

Start: TypeAlias = Callable[[], None]


class Shape(NamedTuple):
    """The sizes of one launch. The grid counts blocks."""

    grid: Dimensions
    block: Dimensions
    cluster: Dimensions | None = None
    dynamic_shared_bytes: int = 0


class Parameters:
    """A `void *[]` that points to each value, as the drivers of GPUs take it."""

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
        """The address of the table, which lives as long as this object."""

    def value(self, index: int, size: int) -> memoryview:
        """The bytes of a parameter. A write to them counts for launches that start afterwards."""
        start = self._table[index] - ctypes.addressof(self._data)
        return memoryview(self._data).cast("B")[start : start + size]


class Plan(NamedTuple):
    """The variant of a kernel that serves a launch."""

    key: int
    """Stands for the module that holds the variant."""
    name: str
    parameters: tuple[tuple[int, Scalar], ...]
    """For each parameter, the field of the kernel's arguments that it holds, and its type."""
    cluster: tuple[int, ...]
    """The size of its clusters, if the kernel itself states it."""
    assumed: frozenset[int]
    """The positions of the integer arguments whose values are part of its code, or promised."""
    coarse: CoarseLaunch
    """The launch to make, which differs from the one asked for if the variant is coarsened."""

    def parameter_for(self, field: int) -> int | None:
        """The index of the parameter that holds `field`, unless the variant does without it."""
        return next((at for at, (each, _) in enumerate(self.parameters) if each == field), None)


class Launch(NamedTuple):
    """A launch that has been checked."""

    plan: Plan
    shape: Shape
    parameters: Parameters
    stream: int
    check: bool
    buffers: Callable[[], Iterable[Buffer]]
    """Lists the memory that the kernel may use."""
    marks: Callable[[Buffer], Marks]
    """Gives what a check knows of the bytes of such memory."""
    write: Callable[[bytes], None]
    """Takes what the kernel prints."""
    profiling: Profiling | None = None


class ProgramCode(Protocol):
    """A program's code, compiled as it is asked for. The compiler may be in another process."""

    def host_code(self) -> HostCode: ...
    def kernel_types(self, kernel: str) -> tuple[Type, ...]: ...
    def promises(self, kernel: str) -> tuple[Promise, ...]: ...
    def plan(
        self, kernel: str, shape: Shape, facts: LaunchFacts, site: Location | None, check: bool
    ) -> Plan: ...
    def machine_code(self, key: int) -> MachineCode: ...
    def image(self, key: int, check: bool, optimized: bool) -> Image: ...
    def counting_image(self, key: int) -> Image: ...
    def warn(self, warning: CheckWarning) -> None: ...
    def write(self, output: bytes) -> None:
        """Show what the program prints."""
