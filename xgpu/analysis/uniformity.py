"""Which values are the same in all threads of a subgroup, a block or the grid."""

from collections import defaultdict
from collections.abc import Iterable
from math import prod
from typing import cast

from xdsl.ir import Operation, Region, SSAValue
from xdsl.traits import ConstantLike, IsTerminator, MemoryEffectKind

from xgpu.dialects import gpu
from xgpu.ir import (
    Branch,
    Call,
    CountedLoop,
    Exchanges,
    GlobalAddress,
    IntegerOperation,
    Loop,
    Uniform,
    Uniformity,
    WhileLoop,
)
from xgpu.ir.control_flow import last_ops
from xgpu.ir.effects import MEMORY_ORDER

from .effects import Effects, effects_of, own_effects
from .functions import is_kernel
from .integer_ranges import IntegerRanges
from .launch_bounds import BoundsAnalysis
from .linear_forms import LinearForms
from .threads import ThreadIds

VARYING, SUBGROUP, BLOCK, GRID = Uniformity

_Node = SSAValue | Region
"""A value, or a region, which stands for the choices that its branches between blocks make."""


class Uniformities:
    """
    The uniformity of each value of a function, among the threads that run its definition in the
    same trips of the loops around it. Each value starts as uniform, and its sources lower it.
    """

    def __init__(self, function: Operation, ranges: IntegerRanges, bounds: BoundsAnalysis) -> None:
        self._ranges, self._ids, self._forms = ranges, ThreadIds(bounds), LinearForms(ranges)
        self._levels: dict[_Node, Uniformity] = {}
        self._dependents = defaultdict[_Node, list[_Node]](list)
        # Subgroups load at different times, so they agree only if nothing but barriers orders them.
        self._loaded = SUBGROUP if any(map(_may_order_threads, ranges.ops)) else BLOCK
        self._passed = set[SSAValue]()
        """The values of host code that a launch uses, which all its threads share."""
        self._add_arguments(function)
        for op in ranges.ops:
            self._add(op)
        self._levels |= dict.fromkeys(self._passed, GRID)
        pending = list(self._levels)
        while pending:
            level = self._levels[node := pending.pop()]
            for dependent in self._dependents.get(node, ()):
                if level < self._levels[dependent] and dependent not in self._passed:
                    self._levels[dependent] = level
                    pending.append(dependent)

    def of(self, value: SSAValue) -> Uniformity:
        return self._levels.get(value, VARYING)

    def _define(self, value: SSAValue, most: Uniformity, sources: Iterable[_Node] = ()) -> None:
        if self._ranges.bits(value.type) and self._ranges.of(value).exact is not None:
            most, sources = GRID, ()
        self._levels[value] = most
        self._connect(sources, value)

    def _connect(self, sources: Iterable[_Node], dependent: _Node) -> None:
        for source in sources:
            self._levels.setdefault(source, VARYING)  # until it is defined, if it ever is
            self._dependents[source].append(dependent)

    def _add_arguments(self, op: Operation) -> None:
        """All threads get a kernel's arguments. Those of any other function may vary."""
        self._add_blocks(op.regions[0])
        if is_kernel(op) and (entry := op.regions[0].first_block):
            for argument in entry.args:
                self._define(argument, GRID)
        if isinstance(op, gpu.FuncOp):
            self._add_attributions(op)

    def _add_attributions(self, op: gpu.FuncOp | gpu.LaunchOp) -> None:
        for buffer in op.workgroup_attributions:
            self._define(buffer, BLOCK)
        for buffer in op.private_attributions:
            self._define(buffer, VARYING)

    def _add_launch(self, op: gpu.LaunchOp) -> None:
        for value in (*op.grid_dims, *op.block_dims, *op.cluster_dims):
            self._define(value, GRID)
        for value in (*op.block_ids, *op.cluster_ids):
            self._define(value, BLOCK)
        for value in op.thread_ids:
            self._define(value, self._of_thread_id(value))
        self._add_attributions(op)
        inside = {*op.body.walk(), *op.walk_blocks()}
        used = (value for each in op.body.walk() for value in each.operands)
        self._passed.update(value for value in used if value.owner not in inside)

    def _add(self, op: Operation) -> None:
        for region in op.regions:
            self._add_blocks(region)
        if isinstance(op, gpu.LaunchOp):
            self._add_launch(op)
        elif Loop.find(op) or Branch.find(op):
            self._add_structure(op)
        elif op.results:
            most, sources = self._rule(op)
            for result in op.results:
                self._define(result, most, sources)

    def _rule(self, op: Operation) -> tuple[Uniformity, list[_Node]]:
        """The most that the results of an op can be, and what may lower them."""
        # A thread that leaves a cycle of blocks early keeps an earlier load than the others.
        region = cast(Region, op.parent_region())
        if self._ids.axis(op.results[0]) is not None:
            return self._of_thread_id(op.results[0]), []
        if trait := Uniform.find(op):
            return trait.of(op), [] if effects_of(op) == Effects.NONE else [region]
        if op.has_trait(ConstantLike, value_if_unregistered=False):
            return GRID, []
        if GlobalAddress.find(op):
            return BLOCK, []
        if op.regions or not op.operands or Call.find(op):
            return VARYING, []
        if (others := self._beside_subgroup_number(op)) is not None:
            return SUBGROUP, others
        if (effects := effects_of(op)) == Effects.READS:
            return self._loaded, [*op.operands, region]
        return GRID if effects == Effects.NONE else VARYING, [*op.operands]

    def _of_thread_id(self, id: SSAValue) -> Uniformity:
        block, axis = self._ids.block(id), self._ids.axis(id)
        assert axis is not None
        if block[axis].most.value == 1:
            return BLOCK
        return SUBGROUP if axis and self._fills_subgroups(id, axis) else VARYING

    def _fills_subgroups(self, id: SSAValue, axes: int) -> bool:
        """Whether the threads along the first `axes` axes make whole subgroups."""
        sizes = (size.exact or 1 for size in self._ids.block(id)[:axes])
        return prod(sizes) % self._ids.widest_subgroup == 0

    def _beside_subgroup_number(self, op: Operation) -> list[_Node] | None:
        """If `op` divides the thread's x id by whole subgroups, the dividend's other terms."""
        if (operation := IntegerOperation.of(op) or "")[:3] not in ("div", "shr", "flo"):
            return None
        if not self._ranges.bits(op.results[0].type):
            return None
        left, right = (self._ranges.of(value) for value in op.operands)
        if left.low < 0 or right.exact is None or right.low <= 0:
            return None
        divisor = 1 << min(right.low, 64) if operation.startswith("shr") else right.low
        form = self._forms.of(op.operands[0])
        ids = [each for each in form.terms if self._ids.is_local_x(each)]
        if len(ids) != 1 or form.terms[ids[0]] != 1:
            return None
        is_flat = all(size.most.value == 1 for size in self._ids.block(ids[0])[1:])
        others = {value: factor for value, factor in form.terms.items() if value is not ids[0]}
        numbers = (divisor, form.constant, *others.values())
        is_aligned = not any(number % self._ids.widest_subgroup for number in numbers)
        return [*others] if is_aligned and (is_flat or self._fills_subgroups(ids[0], 1)) else None

    def _add_blocks(self, region: Region) -> None:
        """Any operand of any jump may reach, or choose, the arguments of any block."""
        self._levels[region] = GRID
        for block in region.blocks:
            for argument in block.args if block.prev_block else ():
                self._define(argument, GRID, [region])
            if (end := block.last_op) and end.successors:
                self._connect(end.operands, region)

    def _add_structure(self, op: Operation) -> None:
        ends, loop = last_ops(op.regions), Loop.find(op)
        carried = loop.carried(op) if loop else []
        control = list(op.operands)
        for value in carried:
            control.remove(value.initial)
            self._define(value.argument, GRID, [value.initial, value.yielded])
        if isinstance(loop, WhileLoop):
            condition, *forwarded = ends[0].operands
            for value, *receivers in zip(
                forwarded, op.regions[1].block.args, op.results, strict=True
            ):
                self._define(receivers[0], GRID, [value])
                self._define(receivers[1], GRID, [value, condition])
        elif isinstance(loop, CountedLoop):
            self._define(op.regions[0].block.args[0], GRID, control)
            for result, value in zip(op.results, carried, strict=True):
                self._define(result, GRID, [value.argument, *control])
        elif loop is None:
            for result in op.results:
                self._define(
                    result, GRID, [*control, *(end.operands[result.index] for end in ends)]
                )


def _may_order_threads(op: Operation) -> bool:
    """Whether `op` may order some threads of a block against others, as an atomic does."""
    if Uniform.find(op) or Exchanges.find(op):
        return False
    if (effects := own_effects(op)) is None:
        return not op.has_trait(IsTerminator, value_if_unregistered=False)
    kinds = {each.kind for each in effects}
    is_atomic = {MemoryEffectKind.READ, MemoryEffectKind.WRITE} <= kinds
    return is_atomic or any(each.resource == MEMORY_ORDER for each in effects)
