"""Loads the next trip's tiles into a second buffer, while this trip computes."""

from collections.abc import Collection, Generator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from math import prod
from typing import ClassVar, cast

from xdsl.dialects.builtin import IndexType, IntegerAttr, MemRefType, VectorType, i64
from xdsl.ir import Block, BlockArgument, Operation, Region, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter

from xgpu import analysis
from xgpu.analysis.aliasing import origin
from xgpu.analysis.data_layout import DataLayout
from xgpu.analysis.effects import Effects, effects_of, is_dead
from xgpu.analysis.facts import MAX_ALIGNMENT
from xgpu.analysis.integer_ranges import IntegerRanges
from xgpu.analysis.launch_bounds import BoundsAnalysis
from xgpu.analysis.queries import Analyses
from xgpu.dialects import gpu
from xgpu.dialects.core import arith, memref, scf, vector
from xgpu.targets import NVIDIA, find_chip
from xgpu.transforms.base import DevicePass
from xgpu.transforms.optimize.base import dictionaries_of, element_bytes, set_dictionaries
from xgpu.transforms.utils.editing import Emitter, constant_of

from .common import add_attributions, kernels_to_tune
from .copies import TILE_ALIGN, TILE_ATTRIBUTES, Copies, InnerLoop
from .tiles import TiledLoop, TileFinder

_Registers = dict[memref.StoreOp, SSAValue]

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
            _align(kernel, tiles)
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
        self._async: dict[memref.StoreOp, int] = {}
        """The elements in each asynchronous copy."""
        self.staged: dict[memref.StoreOp, list[InnerLoop]] = {}
        for stores in tiled.stores.values():
            nests = copies.nests(stores, tiled.loop)
            if nests and may_be_async and (widths := copies.async_widths(nests)):
                self._async |= widths
            elif nests:
                self.staged |= nests
        self._load_widths = {s: copies.load_width(s, nest) for s, nest in self.staged.items()}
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
        self._start(first, {counter: loop.lb}, {})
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
        self._start(early := Block(), following, registers)
        _guard(emit, has_next, early)
        if registers:
            self._finish(late := Block(), following, registers)
            _guard(Emitter.before(cast(Operation, body.last_op)), has_next, late)

        for op in (*tiled.fillers, *self._spare):
            Rewriter.erase_op(op)
        _erase_dead([op for op in tiled.needed if op.parent is not None])
        if self._ends_with_barrier:
            Emitter.at_end(last := Block(), self._barrier.location).op(gpu.BarrierOp())
            _guard(Emitter(InsertPoint.after(loop), loop.location), has_trips, last)

    def _start(self, block: Block, values: dict[SSAValue, SSAValue], registers: _Registers) -> None:
        """Emit what comes before a trip's work. A store that has no `registers` is made at once."""
        # An asynchronous copy among the loads would keep LLVM from merging those.
        stores = [each for some in self._tiled.stores.values() for each in some]
        with self._copied(
            block, values, [each for each in stores if each not in self._async]
        ) as made:
            for store, buffer in registers.items():
                emit, copy = Emitter.before(made[store]), cast(memref.StoreOp, made[store])
                _hold(copy, self._load_widths[store], buffer, self._slot(emit, store, made))
                Rewriter.erase_op(copy)
        with self._copied(block, values, self._async) as made:
            for store, elements in self._async.items():
                _start_copy(cast(memref.StoreOp, made[store]), elements)
                Rewriter.erase_op(made[store])

    def _finish(
        self, block: Block, values: dict[SSAValue, SSAValue], registers: _Registers
    ) -> None:
        """Emit the stores of what has waited in registers."""
        with self._copied(block, values, registers) as made:
            for store, buffer in registers.items():
                emit = Emitter.before(made[store])
                made[store].operands[0] = emit(
                    memref.LoadOp(buffer, [self._slot(emit, store, made)])
                )

    @contextmanager
    def _copied(
        self, block: Block, values: dict[SSAValue, SSAValue], kept: Collection[memref.StoreOp]
    ) -> Generator[dict[Operation, Operation]]:
        """Copy the filling with only some stores, and afterwards erase what those do not need."""
        made, values = dict[Operation, Operation](), dict(values)
        block.add_ops(copies := [op.clone(values) for op in self._tiled.needed])
        for op, copy in zip(self._tiled.needed, copies, strict=True):
            made |= zip(op.walk(), copy.walk(), strict=True)
        for store in {each for some in self._tiled.stores.values() for each in some} - {*kept}:
            Rewriter.erase_op(made[store])
        yield made
        _erase_dead([op for each in block.ops for op in each.walk(region_first=True)])

    def _slot(
        self, emit: Emitter, store: memref.StoreOp, made: dict[Operation, Operation]
    ) -> SSAValue:
        """The number of the trips so far of the loops around a store, as if each had its most."""
        slot = emit.as_index(0)
        for inner in self.staged[store]:
            loop = cast(scf.ForOp, made[inner.loop])
            done = emit(arith.SubiOp(loop.body.block.args[0], loop.lb))
            trip = emit(arith.DivUIOp(done, loop.step))
            if not isinstance(trip.type, IndexType):
                trip = emit(arith.IndexCastUIOp(trip, IndexType()))
            earlier = emit(arith.MuliOp(slot, emit.as_index(inner.most_trips)))
            slot = emit(arith.AddiOp(earlier, trip))
        return slot


@contextmanager
def _once_in(trips: int, store: memref.StoreOp) -> Generator[Emitter]:
    """A place beside `store` that only the first of so many trips reaches, a power of two."""
    emit = Emitter.before(store)
    if trips == 1:
        yield emit
        return
    loop = cast(scf.ForOp, store.parent_op())
    done = emit(arith.SubiOp(loop.body.block.args[0], loop.lb))
    mask, zero = (emit(constant_of(done.type, each)) for each in (trips - 1, 0))
    is_first = emit(arith.CmpiOp(emit(arith.AndIOp(done, mask)), zero, "eq"))
    yield Emitter.at_end(block := Block(), store.location)
    _guard(emit, is_first, block)


def _start_copy(store: memref.StoreOp, elements: int) -> None:
    from xgpu.dialects import nvgpu

    load = cast(memref.LoadOp, store.value.owner)
    with _once_in(elements, store) as emit:
        ends = (load.memref, load.indices), (store.memref, store.indices)
        emit.op(nvgpu.DeviceAsyncCopyOp(*ends, elements))


def _hold(store: memref.StoreOp, elements: int, registers: SSAValue, slot: SSAValue) -> None:
    """LLVM loses track of the alignment of the next trip's address, so a wide load states it."""
    with _once_in(elements, store) as emit:
        if elements == 1:
            emit.op(memref.StoreOp(store.value, registers, [slot]))
            return
        load, type = (
            cast(memref.LoadOp, store.value.owner),
            VectorType(store.value.type, [elements]),
        )
        wide = emit.op(vector.LoadOp(load.memref, load.indices, type))
        wide.alignment = IntegerAttr(elements * element_bytes(registers), i64)
        emit.op(vector.StoreOp(wide.result, registers, [slot]))


def _align(kernel: gpu.FuncOp, tiles: Sequence[BlockArgument]) -> None:
    """LLVM cannot raise the alignment of a buffer that it reaches through a choice of two."""
    stated = dictionaries_of(kernel, TILE_ATTRIBUTES, len(kernel.workgroup_attributions))
    for tile in tiles:
        own = stated[tile.index - len(kernel.function_type.inputs)]
        own.setdefault(TILE_ALIGN, IntegerAttr(MAX_ALIGNMENT, i64))
    set_dictionaries(kernel, TILE_ATTRIBUTES, stated)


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
