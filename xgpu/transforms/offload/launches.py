"""Turns each outermost `scf.parallel` into a launch with one thread for each trip."""

from collections.abc import Sequence

from xdsl.ir import Operation, SSAValue

from xgpu.dialects import gpu
from xgpu.dialects.core import arith, scf
from xgpu.dialects.utils import Mixed
from xgpu.support.errors import warn
from xgpu.transforms.base import child_ops, ops_within
from xgpu.transforms.map_parallel_loops import MAPPING
from xgpu.transforms.parallel_loops_to_gpu.launch import build_launch
from xgpu.transforms.parallel_loops_to_gpu.nest import UnmappableError, analyse, uses_processors
from xgpu.transforms.utils.editing import Emitter, replace_op
from xgpu.transforms.utils.loops import open_for, open_if

from .host import HostOnlyOps
from .nests import Nest
from .reductions import launch_reduction, obstacle_to_reduction
from .shapes import block_for, blocks_for, has_trips, most_blocks, product, split_index


def launch_loops(parent: Operation, tile_sizes: Sequence[int], host_only: HostOnlyOps) -> None:
    for op in child_ops(parent):
        if isinstance(op, scf.ParallelOp):
            if (reason := host_only.obstacle_in(op) or obstacle_to_reduction(op)) is None:
                if not _launch_as_mapped(op):
                    _launch(op, tile_sizes)
                continue
            warn(op, f"this loop stays on the host: {reason}")
        if op.regions and not isinstance(op, gpu.LaunchOp):
            launch_loops(op, tile_sizes, host_only)


def _launch_as_mapped(loop: scf.ParallelOp) -> bool:
    """Follow the loop's own `mapping`, if it has one that works."""
    try:
        if is_mapped := uses_processors(loop):
            build_launch(analyse(loop, store_once=True))
    except UnmappableError as reason:
        warn(reason.op, f"this nest of loops is not mapped as it asks: {reason}")
        return False
    return is_mapped


def _launch(loop: scf.ParallelOp, tile_sizes: Sequence[int]) -> None:
    for each in ops_within(loop, scf.ParallelOp):
        each.attributes.pop(MAPPING, None)
    nest = Nest(loop)
    trips = [each.trips for each in nest.dimensions]
    if 0 in trips:
        replace_op(loop, loop.initVals)
    elif loop.results:
        replace_op(loop, launch_reduction(nest, tile_sizes))
    else:
        _launch_each_trip(nest, trips, tile_sizes)
        replace_op(loop, ())


def _launch_each_trip(nest: Nest, trips: Sequence[Mixed], tile_sizes: Sequence[int]) -> None:
    host = Emitter.before(nest.root)
    if (condition := has_trips(host, trips)) is not None:
        host = open_if(host, condition)
    # All dimensions after the second share z.
    counts = [*trips[:2], *([product(host, trips[2:])] if trips[2:] else [])]
    block = block_for(counts, tile_sizes)
    grid = [
        blocks_for(host, count, threads, most_blocks(axis, threads))
        for axis, (count, threads) in enumerate(zip(counts, block, strict=True))
    ]
    launch = gpu.LaunchOp(
        *([host.as_index(n) for n in (*each, 1, 1)[:3]] for each in (grid, block))
    )
    end = Emitter.at_end(host.op(launch).entry, host.location).op(gpu.TerminatorOp())
    emit, ids = Emitter.before(end), list[SSAValue]()
    for axis in reversed(range(len(counts))):
        emit, id = _enter_axis(emit, launch, axis, counts[axis], grid[axis], block[axis])
        ids[:0] = split_index(emit, id, trips[2:]) if axis == 2 else [id]
    nest.inline(emit, ids)


def _enter_axis(
    emit: Emitter, launch: gpu.LaunchOp, axis: int, count: Mixed, blocks: Mixed, threads: int
) -> tuple[Emitter, SSAValue]:
    """Go on where the thread has a trip, and in a loop if the grid may be too small for all."""
    id = launch.block_ids[axis]
    if threads > 1:
        first = emit(arith.MuliOp(id, emit.as_index(threads)))
        id = emit(arith.AddiOp(first, launch.thread_ids[axis]))
    if not isinstance(count, int) or not isinstance(blocks, int) or count > blocks * threads:
        grid = blocks if isinstance(blocks, int) else emit(gpu.GridDimOp(axis))
        step = emit.as_index(product(emit, [grid, threads]))
        return open_for(emit, id, emit.as_index(count), step)
    if count < blocks * threads:
        emit = open_if(emit, emit(arith.CmpiOp(id, emit.as_index(count), "slt")))
    return emit, id
