"""Loads an image and launches its kernels. Nothing here needs xDSL."""

import ctypes
import struct
import threading
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from math import prod
from typing import Any

import numpy as np

from xgpu.support.errors import CheckWarning, Error
from xgpu.targets.requests import workgroup_banks

from . import jit
from .core.state import (
    LAUNCH,
    MAILBOX_BYTES,
    MAX_CLUSTER_BLOCKS,
    RUN,
    WORKGROUP_ALIGNMENT,
    Launch,
    Region,
    Thread,
)
from .findings import EndedLaunch
from .image import Buffer, Dimensions, Image, KernelInfo, Site, host_name
from .marks import Marks
from .printf import Console
from .profiling import Profiling

MAX_RESIDENT_THREADS = 1 << 19
"""More than any of the chips holds at once. Only spin loops make blocks run side by side."""
_MAX_RESIDENT_BYTES = 1 << 32

# The native state of a launch is one global.
_RUNNING = threading.Lock()


class Simulator:
    """A loaded image. Its global variables keep their values from launch to launch."""

    def __init__(self, image: Image, sharing: "Simulator | None" = None) -> None:
        """Loads `image`. It uses the globals of `sharing`, another image of the same module."""
        self.image, self._owner = image, sharing
        shared = {} if sharing is None else sharing._addresses
        own = [symbol for symbol in map(host_name, image.globals) if symbol not in shared]
        exports = [*own, *(kernel.entry for kernel in image.kernels.values())]
        self._core = jit.shared_library(image.core_ir, RUN, LAUNCH)
        self._library = jit.load(image.kernel_ir, image.support_ir, exports, shared, [self._core])
        self._addresses: dict[str, int] = shared | {s: self._library.address(s) for s in own}
        self._globals = [
            Buffer(
                self._addresses[host_name(name)],
                size,
                f"@{name}",
                is_own=True,
                is_constant=name in image.constants,
            )
            for name, size in image.globals.items()
        ]
        self._totals = np.zeros((len(image.counters), len(image.sites)), np.uint64)

    @property
    def counts(self) -> Counter[tuple[str, Site]]:
        """The total of each counter at each site, over all launches."""
        counters, sites = self.image.counters, self.image.sites
        places = np.argwhere(self._totals).tolist()
        return Counter({(counters[i], sites[j]): int(self._totals[i, j]) for i, j in places})

    def launch(
        self,
        name: str,
        grid: Dimensions,
        block: Dimensions,
        parameters: int,
        *,
        cluster: Dimensions | None = None,
        dynamic_bytes: int = 0,
        buffers: Sequence[Buffer] = (),
        marks: Callable[[Buffer], Marks] = lambda _: Marks(),
        write: Callable[[bytes], object] | None = None,
        warn: Callable[[CheckWarning], object] = warnings.warn,
        profiling: Profiling | None = None,
    ) -> None:
        """
        Runs a kernel to its end. `parameters` is the address of an array of pointers to its
        arguments, as `cuLaunchKernel` takes it. A check allows accesses to `buffers` only.
        """
        if (kernel := self.image.kernels.get(name)) is None:
            raise Error(f"the module has no kernel '{name}'")
        shape = cluster or kernel.cluster or (1, 1, 1)
        self._refuse_bad_launch(kernel, grid, block, shape, dynamic_bytes)
        if 0 in grid:
            return
        dynamic = Buffer(kernel.dynamic_offset, dynamic_bytes, "dynamic workgroup memory")
        variables = [*kernel.variables, dynamic]
        console = Console(write or _write_to_standard_output)
        image = self.image
        counts, clusters = np.zeros_like(self._totals), min(prod(grid) // prod(shape), 2**64 - 1)
        chosen = np.array((profiling and profiling.choose(clusters, prod(shape))) or (), np.uint64)
        with _RUNNING:
            state = Launch.Host.from_address(self._core.address(LAUNCH))
            ctypes.memset(ctypes.byref(state), 0, Launch.SIZE)
            self._describe(state, kernel, grid, block, shape, dynamic_bytes)
            state.parameters = parameters or 0
            state.print = ctypes.cast(console.callback, ctypes.c_void_p).value
            state.counts, state.sites = counts.ctypes.data, len(image.sites)
            state.clusters = simulated = len(chosen) or clusters
            state.chosen = chosen.ctypes.data if len(chosen) else 0
            live = self._live(state, buffers) if image.granule else []
            regions = [*live, *variables, *_by_parameter(buffers)]
            rows = [(*each[:2], number, each.is_constant) for number, each in enumerate(regions)]
            marked = [(*row, *marks(each)) for row, each in zip(rows, live, strict=False)]
            table = (Region.Host * len(regions))(*marked, *rows[len(live) :])
            state.buffers, state.buffer_count = ctypes.addressof(table), len(live)
            state.variables = state.buffers + len(live) * Region.SIZE
            state.reaches = state.variables + len(variables) * Region.SIZE
            state.variable_count = len(variables)
            state.reach_count = len(regions) - len(live) - len(variables)
            ctypes.CFUNCTYPE(None)(self._core.address(RUN))()
            if console.failure is not None:
                raise console.failure
            ended = EndedLaunch(state, kernel, image.sites, [*buffers, *live], variables, regions)
            if state.finding.problem:
                raise ended.error(console.last_message)
            given = ended.warnings()
        for warning in given:
            warn(warning)
        self._totals += counts
        if profiling is not None:
            profiling.add(image, name, counts, prod(grid), simulated * prod(shape))

    def _describe(
        self,
        state: Any,
        kernel: KernelInfo,
        grid: Dimensions,
        block: Dimensions,
        cluster: Dimensions,
        dynamic_bytes: int,
    ) -> None:
        width, threads = self.image.chip.subgroup_size, prod(block)
        state.entry = self._library.address(kernel.entry)
        state.grid[:], state.block[:], state.cluster[:] = grid, block, cluster
        state.subgroup_size, state.block_subgroups = width, -(-threads // width)
        state.block_threads, state.cluster_blocks = threads, prod(cluster)
        state.banks = workgroup_banks(self.image.chip)
        used = kernel.dynamic_offset + max(dynamic_bytes, 1)
        state.workgroup_stride = used + -used % WORKGROUP_ALIGNMENT
        state.dynamic_bytes, state.stack_bytes = dynamic_bytes, kernel.stack_bytes
        state.static_bytes, state.zeroed_bytes = _static_bytes(kernel), kernel.zeroed_bytes
        state.granule_shift = (self.image.granule or 1).bit_length() - 1
        thread_bytes = Thread.SIZE + 2 * MAILBOX_BYTES + kernel.stack_bytes
        block_bytes = threads * thread_bytes + state.workgroup_stride
        blocks = min(MAX_RESIDENT_THREADS // threads, _MAX_RESIDENT_BYTES // block_bytes)
        state.max_resident = max(blocks // prod(cluster), 1)

        # HSA's dispatch packet, and the hidden arguments of code object version 5.
        axes = max(axis + 1 for axis in range(3) if axis == 0 or grid[axis] * block[axis] > 1)
        items = [blocks * size % 2**32 for blocks, size in zip(grid, block, strict=True)]
        segments = kernel.stack_bytes, state.static_bytes + dynamic_bytes
        struct.pack_into("<2xH3H2x3I2I", state.dispatch_packet, 0, axes, *block, *items, *segments)
        struct.pack_into("<3I3H46xH", state.implicit_arguments, 0, *grid, *block, axes)
        struct.pack_into("<I", state.implicit_arguments, 120, dynamic_bytes)

    def _live(self, state: Any, buffers: Iterable[Buffer]) -> list[Buffer]:
        """All global memory, sorted, with overlapping buffers joined: a byte has one shadow."""
        provided = [
            Buffer(ctypes.addressof(block), len(block), name, is_own=True, is_constant=True)
            for block, name in (
                (state.dispatch_packet, "the dispatch packet"),
                (state.implicit_arguments, "the implicit arguments"),
            )
        ]
        joined: list[Buffer] = []
        for buffer in sorted([*buffers, *self._globals, *provided], key=lambda each: each[:2]):
            if joined and buffer.address < joined[-1].address + joined[-1].size:
                last = joined.pop()
                size = max(last.size, buffer.address + buffer.size - last.address)
                buffer = last._replace(size=size, name=last.name or buffer.name)
            joined.append(buffer)
        return joined

    def _refuse_bad_launch(
        self,
        kernel: KernelInfo,
        grid: Dimensions,
        block: Dimensions,
        cluster: Dimensions,
        dynamic_bytes: int,
    ) -> None:
        chip = self.image.chip
        workgroup_bytes = _static_bytes(kernel) + dynamic_bytes
        max_grid = kernel.max_grid or chip.max_grid
        max_cluster = MAX_CLUSTER_BLOCKS if chip.has_clusters else 1
        if min(block + cluster) < 1 or min(*grid, dynamic_bytes) < 0:
            problem = "sizes must be positive"
        elif _exceeds(block, chip.vendor.max_block) or _exceeds(grid, chip.max_grid):
            problem = f"{chip} allows at most {chip.max_grid} and {chip.vendor.max_block}"
        elif not kernel.min_threads <= prod(block) <= kernel.max_threads:
            problem = (
                f"its launch bounds allow {kernel.min_threads} to {kernel.max_threads} threads"
            )
        elif kernel.exact_block not in (None, block):
            problem = f"its launch bounds require blocks of {kernel.exact_block}"
        elif _exceeds(grid, max_grid):
            problem = f"its launch bounds allow a grid of at most {max_grid}"
        elif kernel.cluster not in (None, cluster):
            problem = f"its launch bounds require clusters of {kernel.cluster}, not {cluster}"
        elif prod(cluster) > max_cluster:
            problem = f"a cluster on {chip} has at most {max_cluster} blocks, not {cluster}"
        elif any(blocks % size for blocks, size in zip(grid, cluster, strict=True)):
            problem = f"clusters of {cluster} do not divide the grid"
        elif workgroup_bytes > chip.max_workgroup_bytes:
            limit = chip.max_workgroup_bytes
            problem = f"it needs {workgroup_bytes} bytes of workgroup memory; {chip} has {limit}"
        else:
            return
        launch = f"cannot launch '{kernel.name}' with grid {grid} and block {block}"
        raise Error(f"{launch}: {problem}", kernel.location)


def _static_bytes(kernel: KernelInfo) -> int:
    return sum(variable.size for variable in kernel.variables)


def _exceeds(sizes: Dimensions, limits: Dimensions) -> bool:
    return any(size > limit for size, limit in zip(sizes, limits, strict=True))


def _by_parameter(buffers: Sequence[Buffer]) -> list[Buffer]:
    """The buffers by the number of their parameter, for `Launch.reaches`."""
    known = {each.parameter + 1: each for each in buffers if each.parameter is not None}
    return [known.get(index, Buffer(0, 0)) for index in range(max(known, default=0) + 1)]


def _write_to_standard_output(text: bytes) -> None:
    with open(1, "wb", closefd=False) as output:
        output.write(text)
