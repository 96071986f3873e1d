"""The options of a compile. Nothing here needs xDSL."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

OptionValue: TypeAlias = bool | int | Sequence[int]


class Options(NamedTuple):
    optimize: bool = True
    """Run xgpu's own optimisations. LLVM's run either way."""
    infer: bool = True
    """Take the launches in the module to be the only ones of the kernels that they launch."""
    min_resident_blocks: int = 0
    """Replaces `xgpu.min_resident_blocks` on every kernel, unless it is 0."""
    max_registers: int = 0
    """Replaces `xgpu.max_registers` on every kernel, unless it is 0."""
    line_tables: bool = False
    """Mark the assembly with the source lines that it came from."""
    fastmath: bool = False
    """Let floating-point results change. Infinities and NaNs still count."""
    distinct_buffers: bool = False
    """A promise that no two memrefs of one launch overlap. Launches by xgpu check instead."""
    buffer_alignment: int = 0
    """The promised alignment of each memref, in bytes. Launches by xgpu check instead."""
    offload: bool = False
    """Turn the stencils, linalg ops and parallel loops of host code into kernels."""
    tile_sizes: tuple[int, ...] = ()
    """The block of each offloaded kernel, in x, y and z. By default it suits the sizes."""
    coarsen_threads: tuple[int, ...] = ()
    """Give each thread the work of so many, in x, y and z."""
    coarsen_blocks: tuple[int, ...] = ()
    """Give each block the work of so many, in x, y and z."""
    double_buffer: bool = False
    """Load a loop's next tiles into workgroup memory while it computes."""
    pad_workgroup: int = 0
    """The elements to add to each row of a workgroup buffer that may have bank conflicts."""
