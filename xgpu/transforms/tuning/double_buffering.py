"""Loads the next trip's tiles into a second buffer, while this trip computes."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from typing import ClassVar, cast

from xdsl.dialects.builtin import IndexType, MemRefType
from xdsl.ir import Block, BlockArgument, Operation, Region, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter

from xgpu import analysis
from xgpu.analysis.aliasing import origin
from xgpu.analysis.data_layout import DataLayout
from xgpu.analysis.effects import Effects, effects_of, is_dead
from xgpu.analysis.integer_ranges import IntegerRanges
from xgpu.analysis.launch_bounds import BoundsAnalysis
from xgpu.analysis.queries import Analyses
from xgpu.dialects import gpu
from xgpu.dialects.core import arith, memref, scf
from xgpu.targets import NVIDIA, find_chip
from xgpu.transforms.base import DevicePass
from xgpu.transforms.utils.editing import Emitter, constant_of

from .common import add_attributions, kernels_to_tune
from .copies import Copies, InnerLoop
from .tiles import TiledLoop, TileFinder

_PRIVATE = gpu.AddressSpaceAttr(gpu.AddressSpace.PRIVATE)


@dataclass(frozen=True)
class DoubleBufferPass(DevicePass):
    """
    Where each trip of a loop loads tiles into workgroup memory, passes a barrier and reads them,
    starts the next trip's loads, into second buffers, before the reading. That saves a barrier.
    """

    name: ClassVar[str] = "gpu-double-buffer"

    chip: str = ""
    """From sm_80 on, plain copies use `cp.async`. All others wait in registers."""
    async_copies: bool = True
    """Use `cp.async` where the chip has it."""
    index_bitwidth: int = 0
    """The width that `index` will be lowered to; 0 takes it from the data layout, or else 64."""

    def run(self, root: Operation) -> None:
        chip = find_chip(self.chip) if self.chip else None
        may_be_async = self.async_copies and chip and chip.vendor == NVIDIA and chip.sm >= 80
        for kernel in kernels_to_tune(root, self.name):
            facts = analysis.of(kernel, self.chip or None)
            if not kernel.workgroup_attributions or not (
                loops := TileFinder(kernel, facts).loops()
            ):
                continue
            bits = self.index_bitwidth or DataLayout.at(kernel).index_bitwidth
            copies = Copies(kernel, IntegerRanges(kernel, bits, BoundsAnalysis.for_chip(chip)))
            pipelines = [_Pipeline(each, copies, bool(may_be_async)) for each in loops]
            for each in pipelines:
                each.find_spare_barriers(facts, set(kernel.private_attributions))
            tiles = [tile for each in loops for tile in each.stores]
            seconds = add_attributions(kernel, [each.type for each in tiles], tiles)
            staged = {store: nest for each in pipelines for store, nest in each.staged.items()}
            registers = add_attributions(kernel, [_registers(*each) for each in staged.items()])
            others = dict[object, SSAValue](
                zip((*tiles, *staged), seconds + registers, strict=True)
            )
            for each in pipelines:
                each.rewrite(others)


def _registers(store: memref.StoreOp, nest: Sequence[InnerLoop]) -> MemRefType:
    count = prod(each.most_trips for each in nest)
    return MemRefType(store.value.type, [count], memory_space=_PRIVATE)


class _Pipeline:
    """
    Rewrites one loop. A store becomes an asynchronous copy, or waits in registers until the trip
    ends. With too many elements for either, it goes to the second buffer at once.
    """

    def __init__(self, tiled: TiledLoop, copies: Copies, may_be_async: bool) -> None:
        self._tiled, self._loop = tiled, tiled.loop
        self._barrier = cast(Operation, tiled.barrier)
        self._async = set[memref.StoreOp]()
        self.staged: dict[memref.StoreOp, list[InnerLoop]] = {}
        for stores in tiled.stores.values():
            nests = copies.nests(stores, tiled.loop)
            if nests and may_be_async and copies.can_be_async(nests):
                self._async.update(stores)
            elif nests:
                self.staged |= nests
        ops = list(self._loop.body.block.ops)
        at = ops.index(self._barrier)
        self._head, self._tail = ops[:at], ops[at + 1 : -1]
        self._starts_with_barrier = any(isinstance(op, gpu.BarrierOp) for op in self._head)
        self._spare = list[Operation]()
        self._ends_with_barrier = False

    def find_spare_barriers(self, facts: Analyses, private: set[BlockArgument]) -> None:
        """Those that only a thread's own work will part from the next trip's barrier."""
        needed = set(self._tiled.needed)
        for op in reversed([*self._tail, *self._head]):
            if isinstance(op, gpu.BarrierOp):
                self._spare.append(op)
                continue
            reads, writes, is_complete = facts.accesses(op)
            is_own = is_complete and private.issuperset(map(origin, reads | writes))
            # What is needed early has been proved to read nothing that the loop writes.
            if not (
                op in needed or effects_of(op) == Effects.NONE or (is_own and (reads or writes))
            ):
                break
        self._ends_with_barrier = not set(self._spare).isdisjoint(self._tail)

    def rewrite(self, others: dict[object, SSAValue]) -> None:
        """`others` has the second buffer of each tile, and the registers of each staged store."""
        loop, tiled, body = self._loop, self._tiled, self._loop.body.block
        counter, order = body.args[0], "ult" if loop.unsigned_cmp else "slt"

        emit, first = Emitter.before(loop), Block()
        has_trips = emit(arith.CmpiOp(loop.lb, loop.ub, order))
        if self._starts_with_barrier:
            Emitter.at_end(first, self._barrier.location).op(gpu.BarrierOp())
        self._fill(first, {counter: loop.lb}, {}, is_early=True)
        _guard(emit, has_trips, first)

        emit = Emitter.before(self._barrier)
        if self._async:
            from xgpu.dialects import nvgpu

            emit.op(nvgpu.DeviceAsyncWaitOp(emit(nvgpu.DeviceAsyncCreateGroupOp([]))))
        emit = Emitter(InsertPoint.after(self._barrier), self._barrier.location)
        one = emit(constant_of(counter.type, 1))
        trip = emit(arith.DivUIOp(emit(arith.SubiOp(counter, loop.lb)), loop.step))
        is_odd = emit(arith.CmpiOp(emit(arith.AndIOp(trip, one)), one, "eq"))
        # The sum may wrap in the last trip, where the difference cannot.
        has_next = emit(arith.CmpiOp(emit(arith.SubiOp(loop.ub, counter)), loop.step, "ugt"))
        following: dict[SSAValue, SSAValue] = {counter: emit(arith.AddiOp(counter, loop.step))}
        for tile, stores in tiled.stores.items():
            filling = set[Operation](stores)
            reads = [use for use in tile.uses if loop.is_ancestor(use.operation)]
            current = emit(arith.SelectOp(is_odd, others[tile], tile))
            following[tile] = emit(arith.SelectOp(is_odd, tile, others[tile]))
            for use in reads:
                if use.operation not in filling:
                    use.operation.operands[use.index] = current
        registers = {store: others[store] for store in self.staged}
        self._fill(early := Block(), dict(following), registers, is_early=True)
        _guard(emit, has_next, early)
        if registers:
            self._fill(late := Block(), following, registers, is_early=False)
            _guard(Emitter.before(cast(Operation, body.last_op)), has_next, late)

        for op in (*tiled.fillers, *self._spare):
            Rewriter.erase_op(op)
        _erase_dead([op for op in tiled.needed if op.parent is not None])
        if self._ends_with_barrier:
            Emitter.at_end(last := Block(), self._barrier.location).op(gpu.BarrierOp())
            _guard(Emitter(InsertPoint.after(loop), loop.location), has_trips, last)

    def _fill(
        self,
        block: Block,
        values: dict[SSAValue, SSAValue],
        registers: dict[memref.StoreOp, SSAValue],
        *,
        is_early: bool,
    ) -> None:
        """Copy the filling into `block`: the part before a trip's work, or the part after it."""
        copy_of: dict[Operation, Operation] = {}
        for op in self._tiled.needed:
            block.add_op(copy := op.clone(values))
            copy_of |= zip(op.walk(), copy.walk(), strict=True)
        for store in (each for stores in self._tiled.stores.values() for each in stores):
            copy = cast(memref.StoreOp, copy_of[store])
            emit = Emitter.before(copy)
            if store in registers:
                nest = [each._replace(loop=copy_of[each.loop]) for each in self.staged[store]]
                slot = [_slot(emit, nest)]
                if not is_early:
                    copy.operands[0] = emit(memref.LoadOp(registers[store], slot))
                    continue
                emit.op(memref.StoreOp(copy.value, registers[store], slot))
            elif is_early and store in self._async:
                from xgpu.dialects import nvgpu

                load = cast(memref.LoadOp, copy.value.owner)
                ends = (load.memref, load.indices), (copy.memref, copy.indices)
                emit.op(nvgpu.DeviceAsyncCopyOp(*ends, 1))
            elif is_early:
                continue
            Rewriter.erase_op(copy)
        _erase_dead([op for each in block.ops for op in each.walk(region_first=True)])


def _slot(emit: Emitter, nest: Sequence[InnerLoop]) -> SSAValue:
    """The number of the trips so far of a nest of loops, as if each had its most."""
    slot = emit.as_index(0)
    for loop, _, most_trips in nest:
        done = emit(arith.SubiOp(loop.body.block.args[0], loop.lb))
        trip = emit(arith.DivUIOp(done, loop.step))
        if not isinstance(trip.type, IndexType):
            trip = emit(arith.IndexCastUIOp(trip, IndexType()))
        slot = emit(arith.AddiOp(emit(arith.MuliOp(slot, emit.as_index(most_trips))), trip))
    return slot


def _guard(emit: Emitter, condition: SSAValue, block: Block) -> None:
    Emitter.at_end(block, emit.location).op(scf.YieldOp())
    emit.op(scf.IfOp(condition, [], Region(block), Region()))


def _erase_dead(ops: Sequence[Operation]) -> None:
    """Erase those of `ops` that have no use and no effect. Each stands after what it needs."""
    erased = set[Operation]()
    for op in reversed(ops):
        if op not in erased and is_dead(op):
            erased.update(op.walk())
            Rewriter.erase_op(op)
