"""What the building half of the simulator hands to the launching half."""

from typing import NamedTuple

from xgpu.support.errors import Location
from xgpu.targets import Chip

Dimensions = tuple[int, int, int]

DYNAMIC_STACK_BYTES = 1 << 17
"""What a thread gets on top of its fixed allocations, if it recurses or allocates as it goes."""


class Buffer(NamedTuple):
    """Memory that a kernel may use."""

    address: int
    size: int
    name: str = ""
    parameter: int | None = None
    """One of the kernel's, through which nothing else may be accessed."""


class Site(NamedTuple):
    """A place where native code can report a finding."""

    location: Location | None
    what: str
    """An access (`4-byte load`), an op's name, or a false assumption with `{}` for its values."""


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
    check: bool
    kernel_ir: str
    """The rewritten module, from the production printer."""
    support_ir: str
    """The functions that it calls in place of GPU ops."""
    entries: tuple[KernelInfo, ...]
    globals: tuple[Variable, ...]
    """The function `GLOBAL_ADDRESSES` fills an array with where these are."""
    sites: tuple[Site, ...]
    granule: int
    """How many bytes the race detector may treat as one location."""

    @property
    def kernels(self) -> dict[str, KernelInfo]:
        return {kernel.name: kernel for kernel in self.entries}


GLOBAL_ADDRESSES = "xgpu.global_addresses"


def host_name(symbol: str) -> str:
    """The kernel's own `exp` or `free` must not take the place of the C library's."""
    return f"device.{symbol}"
