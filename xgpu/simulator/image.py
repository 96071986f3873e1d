"""An image: the data that the building half of the simulator hands to the launching half."""

from typing import NamedTuple

from xgpu.support.errors import Location
from xgpu.targets import Chip

Dimensions = tuple[int, int, int]

DYNAMIC_STACK_BYTES = 1 << 17
"""A thread's stack beyond its fixed allocations, if it recurses or allocates as it goes."""


class Buffer(NamedTuple):
    """Memory that a kernel may use. In workgroup memory, the address is an offset."""

    address: int
    size: int
    name: str = ""
    parameter: int | None = None
    """The kernel's parameter that points to it, and may access nothing else."""
    is_own: bool = False
    """Whether the simulator provides it, as it does a global."""
    is_constant: bool = False


class Site(NamedTuple):
    """A place in the kernel that findings and counts refer to."""

    location: Location | None
    what: str
    """An access (`4-byte load`), or an op's name."""
    number: int = 0
    """Keeps apart sites that are otherwise alike."""
    instructions: tuple[tuple[Location | None, int], ...] = ()
    """How many instructions of each line a thread has run through when it gets here."""


BRANCH = "a branch"
"""The `what` of a counted site at which lanes can part."""


class KernelInfo(NamedTuple):
    """What a launch must know of a kernel: its entry, its memory and its launch bounds."""

    name: str
    location: Location | None
    entry: str
    """The native function that starts one thread."""
    variables: tuple[Buffer, ...]
    """The static workgroup memory."""
    dynamic_offset: int
    zeroed_bytes: int
    """How much of the static memory, from its start, is zero before the first block."""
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
    """The functions that the module calls in place of GPU ops."""
    kernels: dict[str, KernelInfo]
    globals: dict[str, int]
    """The size of each variable in global memory."""
    constants: frozenset[str]
    """Those of them that a kernel may not change."""
    sites: tuple[Site, ...]
    counters: tuple[str, ...]
    granule: int | None
    """How many bytes an observer may treat as one location, or `None` if none watches memory."""


def host_name(symbol: str) -> str:
    """A symbol's name on the host, where a kernel's `exp` must not hide the C library's."""
    return f"device.{symbol}"
