"""`gpu.all_reduce` as shuffles and an exchange through workgroup memory, for any vendor."""

from xdsl.dialects.builtin import (
    FunctionType,
    IndexType,
    IntegerAttr,
    MemRefType,
    UnitAttr,
    i32,
)
from xdsl.ir import Operation, SSAValue
from xdsl.rewriter import Rewriter

from xgpu.analysis.launch_bounds import BoundsAnalysis, runs_unconditionally
from xgpu.dialects import gpu
from xgpu.dialects.core import arith, func, memref
from xgpu.ir.walking import all_ops
from xgpu.support.errors import Error
from xgpu.transforms.conversion import ConversionRewriter, RuleSet
from xgpu.transforms.conversion.control_flow import guarded
from xgpu.transforms.utils.combining import combination

from .indices import linear_thread_id, thread_count
from .placement import function_around

RULES = RuleSet[[BoundsAnalysis, set[Operation], bool]]()
"""The rules for `gpu.all_reduce`. Their last setting asks for `scf.if` in place of branches."""

_MOST_SEQUENTIAL_LOADS = 8
"""The most subtotals for which loading them all takes fewer steps than a second butterfly."""


def unconditional_collectives(root: Operation) -> set[Operation]:
    """The reductions that every thread reaches. Ask before lowering, which splits blocks."""
    kinds = (gpu.AllReduceOp, gpu.SubgroupReduceOp)
    return {op for op in all_ops(root) if isinstance(op, kinds) and runs_unconditionally(op)}


def mark_uniform_collectives(root: Operation) -> None:
    """Let those reductions say so, before a pass puts them under a uniform condition."""
    for op in unconditional_collectives(root):
        op.properties["uniform"] = UnitAttr()


@RULES.on(gpu.AllReduceOp)
def expand_all_reduce(
    op: gpu.AllReduceOp,
    rewriter: ConversionRewriter,
    bounds: BoundsAnalysis,
    unconditional: set[Operation],
    structured: bool,
) -> SSAValue:
    if op.uniform is None and op not in unconditional:
        raise Error(
            "cannot lower a 'gpu.all_reduce' that only some threads of a block may reach",
            hint="if all of them reach it together, mark it 'uniform'",
        )
    # Groups of 32 lanes work in subgroups of any size.
    reduction = _Reduction(op, rewriter, bounds.subgroup_size or 32, structured)
    threads = bounds.at(op).threads
    if threads.exact is None:
        return reduction.over_any_block(threads.most.value)
    return reduction.over_known_block(threads.exact, repeats=op not in unconditional)


class _Reduction:
    """Builds one reduction. One lane alone stores each total, and no unwritten slot is read."""

    def __init__(
        self, op: gpu.AllReduceOp, rewriter: ConversionRewriter, width: int, structured: bool
    ) -> None:
        self.op, self.rewriter, self.width, self.structured = op, rewriter, width, structured
        self.emit = rewriter.emit
        self.combiner = (
            self._outline_body() if op.body.first_block is not op.body.last_block else ""
        )
        self.thread = linear_thread_id(self.emit)
        self.lane = self.emit(arith.RemUIOp(self.thread, self._index(width)))
        self.subgroup = self.emit(arith.DivUIOp(self.thread, self._index(width)))

    def over_known_block(self, threads: int, *, repeats: bool) -> SSAValue:
        count, partial = divmod(threads, self.width)
        count += bool(partial)
        lanes = self._lanes_here(self._index(threads)) if partial else None
        subtotal = self._butterfly(self.op.value, min(threads, self.width), lanes)
        if count == 1:
            return self._from_first_lane(subtotal)
        slots = self._exchange(subtotal, count)
        if partial or count <= _MOST_SEQUENTIAL_LOADS:
            total = self._load(slots, self._index(0))
            for slot in range(1, count):
                total = self._combine(total, self._load(slots, self._index(slot)))
        else:
            total = self._from_first_lane(self._reduce_slots(slots, count, self._index(count)))
        if repeats:
            # The next round must not overwrite a subtotal that another thread has yet to read.
            self.rewriter.insert(gpu.BarrierOp())
        return total

    def over_any_block(self, most_threads: int) -> SSAValue:
        most = -(-most_threads // self.width)
        threads = thread_count(self.emit)
        subtotal = self._butterfly(self.op.value, self.width, self._lanes_here(threads))
        slots = self._exchange(subtotal, most + 1)
        rounded = self.emit(arith.AddiOp(threads, self._index(self.width - 1)))
        count = self.emit(arith.DivUIOp(rounded, self._index(self.width)))
        # The last subgroup may lack the lanes to reduce these itself. The total has a slot of its
        # own, which is next written only after another barrier.
        total, last = self._reduce_slots(slots, most, count), self._index(most)
        self._store_by_first(self.thread, total, slots, last)
        return self._load(slots, last)

    def _lanes_here(self, threads: SSAValue) -> SSAValue:
        """How many threads there are from this subgroup's first one on."""
        return self.emit(arith.SubiOp(threads, self.emit(arith.SubiOp(self.thread, self.lane))))

    def _butterfly(self, value: SSAValue, most: int, lanes: SSAValue | None) -> SSAValue:
        """In lane 0, the total of the first `lanes` lanes, of which there are at most `most`."""
        for step in reversed(range((most - 1).bit_length())):
            other = self._shuffle(value, 1 << step, gpu.ShuffleMode.XOR)
            if lanes is None:
                value = self._combine(value, other)
                continue
            if self.op.op is None:
                # A body may branch or divide, so it must not see what an absent lane gave.
                exists = self._has_partner(step, lanes)
                combined = self._combine(value, self.emit(arith.SelectOp(exists, other, value)))
            else:
                combined, exists = self._combine(value, other), self._has_partner(step, lanes)
            value = self.emit(arith.SelectOp(exists, combined, value))
        return value

    def _has_partner(self, step: int, lanes: SSAValue) -> SSAValue:
        partner = self.emit(arith.XOrIOp(self.lane, self._index(1 << step)))
        return self.emit(arith.CmpiOp(partner, lanes, "ult"))

    def _exchange(self, subtotal: SSAValue, size: int) -> SSAValue:
        slots = self._workgroup_buffer(size)
        self._store_by_first(self.lane, subtotal, slots, self.subgroup)
        return slots

    def _reduce_slots(self, slots: SSAValue, most: int, count: SSAValue) -> SSAValue:
        slot = self.emit(arith.MinUIOp(self.lane, self.emit(arith.SubiOp(count, self._index(1)))))
        return self._butterfly(self._load(slots, slot), most, count)

    def _store_by_first(self, id: SSAValue, value: SSAValue, slots: SSAValue, at: SSAValue) -> None:
        is_first = self.emit(arith.CmpiOp(id, self._index(0), "eq"))
        with guarded(self.rewriter, self.op, is_first, structured=self.structured):
            self.rewriter.insert(memref.StoreOp(value, slots, [at]))
        self.rewriter.insert(gpu.BarrierOp())

    def _load(self, slots: SSAValue, at: SSAValue) -> SSAValue:
        return self.emit(memref.LoadOp(slots, [at]))

    def _from_first_lane(self, value: SSAValue) -> SSAValue:
        return self._shuffle(value, 0, gpu.ShuffleMode.IDX)

    def _shuffle(self, value: SSAValue, by: int, mode: gpu.ShuffleMode) -> SSAValue:
        offset, width = (self.emit(arith.ConstantOp(IntegerAttr(n, i32))) for n in (by, self.width))
        return self.rewriter.insert(gpu.ShuffleOp(value, offset, width, mode)).shuffleResult

    def _index(self, number: int) -> SSAValue:
        return self.emit(arith.ConstantOp(IntegerAttr(number, IndexType())))

    def _combine(self, one: SSAValue, other: SSAValue) -> SSAValue:
        if self.op.op is not None:
            return self.emit(combination(self.op.op.data, one, other))
        if self.combiner:
            return self.emit(func.CallOp(self.combiner, [one, other], [one.type]))
        body = self.op.body.block
        values: dict[SSAValue, SSAValue] = dict(zip(body.args, (one, other), strict=True))
        *computation, end = body.ops
        self.rewriter.insert([each.clone(values) for each in computation])
        return values[end.operands[0]]

    def _outline_body(self) -> str:
        """Copy a body of several blocks into a function, and return its name."""
        body, type = self.op.body.clone(), self.op.value.type
        for block in body.blocks:
            if isinstance(end := block.last_op, gpu.YieldOp):
                Rewriter.replace_op(end, func.ReturnOp(*end.operands))
        name = self.rewriter.symbol_namer().numbered("__all_reduce_body_")
        signature = FunctionType.from_lists([type, type], [type])
        self.rewriter.declare(name, lambda: func.FuncOp(name, signature, body, "private"))
        return name

    def _workgroup_buffer(self, size: int) -> SSAValue:
        space = gpu.AddressSpaceAttr(gpu.AddressSpace.WORKGROUP)
        type = MemRefType(self.op.value.type, [size], memory_space=space)
        if isinstance(function := function_around(self.op), gpu.FuncOp):
            return function.add_workgroup_attribution(type)
        name = self.rewriter.symbol_namer().numbered("__all_reduce_slots_")
        self.rewriter.declare(
            name, lambda: memref.GlobalOp(name, type, UnitAttr(), visibility="private")
        )
        return self.emit(memref.GetGlobalOp(name, type))
