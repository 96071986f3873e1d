"""Launches an `scf.parallel` that has results: each block reduces its share, and the host those."""

from collections.abc import Sequence
from math import prod

from xdsl.dialects.builtin import DYNAMIC_INDEX, MemRefType
from xdsl.ir import Block, Region, SSAValue

from xgpu.analysis.data_layout import padded_bytes
from xgpu.analysis.effects import effects_of
from xgpu.dialects import gpu
from xgpu.dialects.core import arith, memref, scf
from xgpu.dialects.utils import Mixed
from xgpu.support.integers import next_power_of_two
from xgpu.transforms.utils.editing import Emitter, clone_body
from xgpu.transforms.utils.loops import carry_through, open_if

from .nests import Nest
from .shapes import THREADS, blocks_for, has_trips, product, split_index

_MAX_BLOCKS = 1024


def obstacle_to_reduction(loop: scf.ParallelOp) -> str | None:
    for type, region in zip(loop.result_types, loop.reduce.reductions, strict=True):
        *ops, _ = region.ops
        owners = [value.owner for op in region.walk() for value in op.operands]
        if padded_bytes(type) is None:
            return f"threads cannot reduce values of type {type}"
        if any(map(effects_of, ops)):
            return "its reduction has side effects"
        if any(loop.is_ancestor(each) and not region.is_ancestor(each) for each in owners):
            return "its reduction uses a value of the loop's body"
    return None


def launch_reduction(nest: Nest, tile_sizes: Sequence[int]) -> Sequence[SSAValue]:
    """The loop's results. It needs no neutral element, so any region can reduce."""
    loop, host = nest.root, Emitter.before(nest.root)
    trips = [each.trips for each in nest.dimensions]
    threads = prod(tile_sizes) if tile_sizes else THREADS
    if (condition := has_trips(host, trips)) is None:
        return _Reduction(nest, threads).launch(host, trips)
    branch = host.op(scf.IfOp(condition, loop.result_types, Region(Block()), Region(Block())))
    then, otherwise = (Emitter.at_end(each.block, host.location) for each in branch.regions)
    then.op(scf.YieldOp(*_Reduction(nest, threads).launch(then, trips)))
    otherwise.op(scf.YieldOp(*loop.initVals))
    return branch.results


class _Reduction:
    def __init__(self, nest: Nest, threads: int) -> None:
        self._nest, self._threads = nest, threads
        self._loop, self._end = nest.root, nest.root.reduce

    def launch(self, host: Emitter, trips: Sequence[Mixed]) -> Sequence[SSAValue]:
        count = product(host, trips)
        blocks = host.as_index(blocks_for(host, count, self._threads, _MAX_BLOCKS))
        zero, one, threads = map(host.as_index, (0, 1, self._threads))
        types = [MemRefType(type, [DYNAMIC_INDEX]) for type in self._loop.result_types]
        partials = [host.op(gpu.AllocOp(type, [blocks])).memref for type in types]
        space = gpu.AddressSpaceAttr(gpu.AddressSpace.WORKGROUP)
        shared = [
            MemRefType(t, [self._threads], memory_space=space) for t in self._loop.result_types
        ]
        launch = host.op(gpu.LaunchOp([blocks, one, one], [threads, one, one], workgroup=shared))
        end = Emitter.at_end(launch.entry, host.location).op(gpu.TerminatorOp())
        self._fill(Emitter.before(end), launch, count, trips, partials)
        copies = [host(memref.AllocOp([blocks], [], type)) for type in types]
        for copy, partial in zip(copies, partials, strict=True):
            host.op(gpu.MemcpyOp(copy, partial))
            host.op(gpu.DeallocOp(partial))
        totals = carry_through(
            host,
            [(zero, blocks, one)],
            self._loop.initVals,
            lambda emit, block, totals: self._combine(emit, totals, _load(emit, copies, *block)),
        )
        for copy in copies:
            host.op(memref.DeallocOp.get(copy))
        self._end.erase()
        return totals

    def _fill(
        self,
        emit: Emitter,
        launch: gpu.LaunchOp,
        count: Mixed,
        trips: Sequence[Mixed],
        partials: Sequence[SSAValue],
    ) -> None:
        block, thread, shared = (
            launch.block_ids[0],
            launch.thread_ids[0],
            launch.workgroup_attributions,
        )
        zero, threads, end = map(emit.as_index, (0, self._threads, count))
        start = emit(arith.MuliOp(block, threads))
        first = emit(arith.AddiOp(start, thread))

        def trip(
            emit: Emitter, ids: Sequence[SSAValue], totals: Sequence[SSAValue]
        ) -> list[SSAValue]:
            self._nest.inline(emit, split_index(emit, ids[0], trips))
            self._end.detach()
            values, is_first = self._end.args, emit(arith.CmpiOp(ids[0], first, "eq"))
            pairs = zip(values, self._combine(emit, totals, values), strict=True)
            return [emit(arith.SelectOp(is_first, *pair)) for pair in pairs]

        step = emit(arith.MuliOp(emit(gpu.GridDimOp(0)), threads))
        _store(
            emit,
            carry_through(emit, [(first, end, step)], self._loop.initVals, trip),
            shared,
            thread,
        )
        active = emit(arith.MinSIOp(threads, emit(arith.SubiOp(end, start))))
        half = next_power_of_two(self._threads)
        while half := half // 2:
            emit.op(gpu.BarrierOp())
            other = emit(arith.AddiOp(thread, emit.as_index(half)))
            limit = emit(arith.MinSIOp(active, emit.as_index(2 * half)))
            within = open_if(emit, emit(arith.CmpiOp(other, limit, "slt")))
            pair = _load(within, shared, thread), _load(within, shared, other)
            _store(within, self._combine(within, *pair), shared, thread)
        within = open_if(emit, emit(arith.CmpiOp(thread, zero, "eq")))
        _store(within, _load(within, shared, zero), partials, block)

    def _combine(
        self, emit: Emitter, ones: Sequence[SSAValue], others: Sequence[SSAValue]
    ) -> list[SSAValue]:
        rows = zip(self._end.reductions, ones, others, strict=True)
        return [clone_body(emit, region.block, pair)[0] for region, *pair in rows]


def _load(emit: Emitter, buffers: Sequence[SSAValue], index: SSAValue) -> list[SSAValue]:
    return [emit(memref.LoadOp(buffer, [index])) for buffer in buffers]


def _store(
    emit: Emitter, values: Sequence[SSAValue], buffers: Sequence[SSAValue], index: SSAValue
) -> None:
    for value, buffer in zip(values, buffers, strict=True):
        emit.op(memref.StoreOp(value, buffer, [index]))
