"""An image: the data that the building half of the simulator hands to the launching half."""

from typing import NamedTuple

from xgpu.support.errors import Location
from xgpu.targets import Chip

Dimensions = tuple[int, int, int]

DYNAMIC_STACK_BYTES = 1 << 17
"""A thread's stack beyond its fixed allocations, if it recurses or allocates as it goes."""


class Buffer(NamedTuple):
    """Memory that a kernel may use."""

    address: int
    size: int
    name: str = ""
    parameter: int | None = None
    """The kernel's parameter that points to it, and may access nothing else."""


class Site(NamedTuple):
    """A place in the kernel that findings and counts refer to."""

    location: Location | None
    what: str
    """An access (`4-byte load`), or an op's name."""


class Variable(NamedTuple):
    """A workgroup variable at its offset, or another global."""

    name: str
    offset: int
    size: int


class KernelInfo(NamedTuple):
    name: str
    location: Location | None
    entry: str
    """The native function that starts one thread."""
    variables: tuple[Variable, ...]
    """The static workgroup memory."""
    dynamic_offset: int
    stack_bytes: int
    max_threads: int
    min_threads: int = 1
    exact_block: Dimensions | None = None
    max_grid: Dimensions | None = None
    cluster: Dimensions | None = None


class Image(NamedTuple):
    """A module as host code."""

    chip: Chip
    core_ir: str
    """The scheduler and the memory model, with the image's observers in them."""
    kernel_ir: str
    """The rewritten module, from the production printer."""
    support_ir: str
    """The functions that it calls in place of GPU ops."""
    entries: tuple[KernelInfo, ...]
    globals: tuple[Variable, ...]
    """The function `GLOBAL_ADDRESSES` fills an array with where these are."""
    sites: tuple[Site, ...]
    counters: tuple[str, ...]
    granule: int | None
    """How many bytes an observer may treat as one location, or `None` if none watches memory."""

    @property
    def kernels(self) -> dict[str, KernelInfo]:
        return {kernel.name: kernel for kernel in self.entries}


GLOBAL_ADDRESSES = "xgpu.global_addresses"


def host_name(symbol: str) -> str:
    """The kernel's own `exp` or `free` must not take the place of the C library's."""
    return f"device.{symbol}"
