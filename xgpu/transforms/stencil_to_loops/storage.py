"""
Gives each temp of a block a field to live in. A loaded temp stays in its field, and a result goes
straight to the field that it is stored to, unless another op could tell. Then it is copied.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from xdsl.dialects import stencil
from xdsl.ir import Block, Operation, OpResult, Region, SSAValue
from xdsl.rewriter import Rewriter

from xgpu.analysis.aliasing import Aliasing, origin
from xgpu.analysis.effects import Effects, effects_of
from xgpu.analysis.independence import Sharing
from xgpu.dialects.core import memref
from xgpu.ir import ViewOf
from xgpu.support.errors import Error
from xgpu.transforms.utils.editing import Emitter, replace_op
from xgpu.transforms.utils.overlap import assert_disjoint, can_check

from .bounds import accesses_of
from .fields import Bounds, as_memref, bounds_of, common_part, is_field, new_field, stencil_type

_Planned = stencil.LoadOp | stencil.ApplyOp | stencil.StoreOp


class _Use(NamedTuple):
    """From one position in the block to another, a field's contents matter to an op."""

    start: int
    end: float
    field: SSAValue
    writes: bool
    op: Operation


def assign_storage(block: Block) -> None:
    """Temps of the blocks around it must have theirs already."""
    if any(isinstance(op, _Planned) for op in block.ops):
        plan = _Plan(block)
        _assert_disjoint(plan.ops, plan.uses)
        _Rewrite(plan).run()


class _Plan:
    """It takes fields of different origins to be disjoint, and notes where that matters."""

    def __init__(self, block: Block) -> None:
        self.ops = list(block.ops)
        self._positions: dict[Operation | Block, int] = {
            op: position for position, op in enumerate(self.ops)
        }
        self.homes: dict[SSAValue, SSAValue] = {}
        """The temps that need no field of their own."""
        self.direct_stores = set[Operation]()
        self.uses: list[_Use] = []
        self._last_use: dict[SSAValue, float] = {}
        self._last_write: dict[SSAValue, int] = {}
        self._writes = defaultdict[SSAValue, list[int]](list)
        self._unknown_reads: list[int] = []
        self._unknown_writes: list[int] = []
        for position, op in enumerate(self.ops):
            self._survey(position, op)
        for position, op in enumerate(self.ops):
            match op:
                case stencil.LoadOp():
                    self._plan_load(position, op)
                case stencil.ApplyOp():
                    self._plan_apply(position, op)
                case stencil.StoreOp():
                    self._plan_store(position, op)
                case _:
                    pass

    def position_of(self, op: Operation | Block | None) -> float:
        """That of the op around it in this block. Any other is later than all."""
        while op is not None and op not in self._positions:
            op = op.parent_op()
        return inf if op is None else self._positions[op]

    def end_of(self, temp: SSAValue, without: Operation | None = None) -> float:
        users = (use.operation for use in temp.uses if use.operation is not without)
        return max(map(self.position_of, users), default=self.position_of(temp.owner))

    def is_defined_before(self, field: SSAValue, position: float) -> bool:
        return field.owner not in self._positions or self.position_of(field.owner) < position

    def _survey(self, position: int, op: Operation) -> None:
        if isinstance(op, stencil.StoreOp | stencil.ApplyOp):
            for field in [op.field] if isinstance(op, stencil.StoreOp) else op.dest:
                self._writes[origin(field)].append(position)
        elif not isinstance(op, stencil.LoadOp) and not ViewOf.find(op):
            if (effects := effects_of(op)) & Effects.OBSERVABLE:
                self._unknown_writes.append(position)
            if effects & ~Effects.ALLOCATES:
                self._unknown_reads.append(position)

    def _is_overwritten(self, field: SSAValue, start: float, end: float) -> bool:
        lists = self._writes[origin(field)], self._unknown_writes
        return any(_has_one_within(each, start, end) for each in lists)

    def _note(self, use: _Use, busy_until: float | None = None) -> None:
        self.uses.append(use)
        source, end = origin(use.field), use.end if busy_until is None else busy_until
        self._last_use[source] = max(self._last_use.get(source, -1), end)
        if use.writes:
            self._last_write[source] = use.start

    def _plan_load(self, position: int, op: stencil.LoadOp) -> None:
        if self._is_overwritten(op.field, position, end := self.end_of(op.res)):
            end = position
        else:
            self.homes[op.res] = op.field
        self._note(_Use(position, end, op.field, False, op))

    def _plan_apply(self, position: int, op: stencil.ApplyOp) -> None:
        for field in op.dest:
            if not self._can_update_in_place(op, field):
                hint = "give it a result, and stencil.store that to the field"
                raise Error.at(op, "one point may read what another writes", hint=hint)
        for value in op.operands:
            if is_field(value) or memref.as_any(value.type):
                self._note(_Use(position, position, value, value in op.dest, op))

    def _plan_store(self, position: int, op: stencil.StoreOp) -> None:
        if isinstance(apply := op.temp.owner, stencil.ApplyOp) and self._is_direct(op, apply):
            self.homes[op.temp] = op.field
            self.direct_stores.add(op)
            use = _Use(self._positions[apply], self.end_of(op.temp), op.field, True, op)
            self._note(use, busy_until=self.end_of(op.temp, without=op))
        else:
            if is_field(op.temp):
                self._note(_Use(position, position, op.temp, False, op))
            self._note(_Use(position, position, op.field, True, op))

    def _is_direct(self, store: stencil.StoreOp, apply: stencil.ApplyOp) -> bool:
        """Whether the apply can do the store's work."""
        if apply not in self._positions or store.temp in self.homes:
            return False
        start, end, field = self._positions[apply], self._positions[store], store.field
        return (
            apply.get_bounds() == store.bounds
            and self.is_defined_before(field, start)
            and self._last_use.get(origin(field), -1) <= start
            and self._last_write.get(origin(field), -1) < start
            and not _has_one_within(self._unknown_reads, start, end)
            and not self._is_overwritten(field, end, self.end_of(store.temp))
            and self._can_update_in_place(apply, field)
        )

    def _can_update_in_place(self, apply: stencil.ApplyOp, field: SSAValue) -> bool:
        """Whether each point reads only its own element of `field`, and before it writes that."""
        homes = [self.homes.get(each, each) for each in apply.args]
        same = [n for n, each in enumerate(homes) if origin(each) is origin(field)]
        if any(homes[n] is not field for n in same):
            return False
        arguments = {apply.region.block.args[n] for n in same}
        reads = [op for op in accesses_of(apply) if op.temp in arguments]
        is_own = all(isinstance(op, stencil.AccessOp) and not any(op.offset) for op in reads)
        return is_own and not (reads and _stores_early(apply))


def _has_one_within(positions: Sequence[int], start: float, end: float) -> bool:
    """After `start`, and up to `end`."""
    return bisect_right(positions, start) < bisect_right(positions, end)


def _stores_early(apply: stencil.ApplyOp) -> bool:
    """Whether a result is stored under a condition, before the end of the body."""
    results = (op for op in apply.walk() if isinstance(op, stencil.StoreResultOp))
    return any(op.parent_op() is not apply for op in results)


def _assert_disjoint(ops: Sequence[Operation], uses: Sequence[_Use]) -> None:
    """Have the host check each pair of fields of which one is written while the other matters."""
    aliasing, checked = Aliasing(), set[frozenset[SSAValue]]()
    active: dict[tuple[SSAValue, bool], _Use] = {}
    for use in sorted(uses, key=lambda use: use.start):
        active = {key: each for key, each in active.items() if each.end >= use.start}
        for other in active.values():
            write, read = (use, other) if use.writes else (other, use)
            fields = write.field, read.field
            if not write.writes or origin(write.field) is origin(read.field):
                continue
            if frozenset(fields) not in checked and aliasing.may_alias(*fields):
                checked.add(frozenset(fields))
                emit = Emitter.before(before := ops[use.start])._replace(location=write.op.location)
                sharings = [
                    Sharing(as_memref(emit, write.field), as_memref(emit, read.field), False)
                ]
                if not can_check(sharings, before):
                    raise Error.at(write.op, "cannot tell whether its field overlaps another")
                assert_disjoint(emit, sharings)
        known = active.get(key := (use.field, use.writes), use)
        active[key] = max(known, use, key=lambda each: each.end)


class _Rewrite:
    """Replaces each temp with its field, so that only applies with `outs` are left."""

    def __init__(self, plan: _Plan) -> None:
        self._plan = plan
        self._ends: dict[SSAValue, float] = {
            temp: plan.end_of(temp)
            for op in plan.ops
            if isinstance(op, _Planned)
            for temp in op.results
        }
        self._frees = defaultdict[float, list[SSAValue]](list)

    def run(self) -> None:
        for position, op in enumerate(self._plan.ops):
            emit = Emitter.before(op)
            for field in self._frees.pop(position - 1, ()):
                emit.op(memref.DeallocOp.get(as_memref(emit, field)))
            match op:
                case stencil.LoadOp():
                    replace_op(op, [self._plan.homes.get(op.res) or self._snapshot(emit, op)])
                case stencil.ApplyOp():
                    self._give_destinations(emit, position, op)
                case stencil.StoreOp():
                    if op not in self._plan.direct_stores:
                        _copy(emit, op.temp, op.field, op.bounds)
                    replace_op(op, ())
                case _:
                    pass

    def _scratch(self, emit: Emitter, temp: SSAValue, bounds: Bounds) -> SSAValue:
        self._frees[self._ends[temp]].append(field := new_field(emit, bounds, temp))
        return field

    def _snapshot(self, emit: Emitter, op: stencil.LoadOp) -> SSAValue:
        needed, present = bounds_of(op.res), bounds_of(op.field)
        if not (needed and present and (bounds := common_part(needed, present))):
            return op.field  # nothing of it can be read
        _copy(emit, op.field, field := self._scratch(emit, op.res, bounds), bounds)
        return field

    def _give_destinations(self, emit: Emitter, position: int, op: stencil.ApplyOp) -> None:
        bounds, end = op.get_bounds(), op.region.block.last_op
        assert isinstance(bounds, Bounds)
        assert isinstance(end, stencil.ReturnOp)
        kept = [each for each in op.res if each.uses] or op.res[:1]
        fields = [
            self._plan.homes.get(each) or self._result_field(emit, position, op, each)
            for each in kept
        ]
        if count := end.unroll_factor if kept else 0:
            end.operands = [end.arg[each.index * count + n] for each in kept for n in range(count)]
        for argument, value in zip(op.region.block.args, op.args, strict=True):
            if argument.type != value.type:
                Rewriter.replace_value_with_new_type(argument, value.type)
        new = _apply(op.args, [*op.dest, *fields], op.detach_region(0), bounds)
        emit.op(new).attributes |= op.attributes
        for result, field in zip(kept, fields, strict=True):
            result.replace_all_uses_with(field)
        Rewriter.erase_op(op)

    def _result_field(
        self, emit: Emitter, position: int, op: stencil.ApplyOp, result: OpResult
    ) -> SSAValue:
        """Where a result is left out, the copy to its field must leave that as it is."""
        bounds = op.get_bounds()
        assert isinstance(bounds, Bounds)
        field = self._scratch(emit, result, bounds)
        if any(isinstance(each, stencil.StoreResultOp) and not each.arg for each in op.walk()):
            for store in (use.operation for use in result.uses):
                if isinstance(store, stencil.StoreOp):
                    if not self._plan.is_defined_before(store.field, position):
                        raise Error.at(store, "needs its field to be defined before the apply")
                    _copy(emit, store.field, field, store.bounds)
        return field


def _apply(
    args: Sequence[SSAValue], dest: Sequence[SSAValue], body: Region, bounds: Bounds
) -> stencil.ApplyOp:
    return stencil.ApplyOp.build(
        operands=[args, dest], result_types=[[]], regions=[body], properties={"bounds": bounds}
    )


def _copy(emit: Emitter, source: SSAValue, destination: SSAValue, bounds: Bounds) -> None:
    body = Block(arg_types=[source.type])
    within = Emitter.at_end(body, emit.location)
    value = within(stencil.AccessOp(body.args[0], [0] * stencil_type(source).get_num_dims()))
    within.op(stencil.ReturnOp([value]))
    emit.op(_apply([source], [destination], Region(body), bounds))
