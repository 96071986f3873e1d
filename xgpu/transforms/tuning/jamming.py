"""Makes one thread run several copies of a body, op by op."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple, cast

from xdsl.ir import Block, Operation, Region, SSAValue
from xdsl.traits import IsTerminator

from xgpu.analysis.effects import Effects, effects_of
from xgpu.dialects import gpu
from xgpu.ir import Branch, CountedLoop, Loop, WhileLoop
from xgpu.ir.control_flow import last_ops
from xgpu.transforms.utils.combining import combination
from xgpu.transforms.utils.editing import Emitter, clone_body

_Place = tuple[Operation, int]
"""An op, and the position of one of its operands."""


class _Slot(NamedTuple):
    """Operands that a loop or a branch hands on, and the values that receive them."""

    senders: Sequence[_Place]
    receivers: Sequence[SSAValue]


def _slots(op: Operation) -> list[_Slot] | None:
    """`None` unless `op` is a loop or a branch that can hand on any number of values."""
    loop = Loop.find(op)
    is_known = isinstance(loop, CountedLoop | WhileLoop) or Branch.find(op)
    if not is_known or "operandSegmentSizes" in op.properties:
        return None
    if any(region.first_block is not region.last_block for region in op.regions):
        return None
    ends = last_ops(op.regions)
    if loop is None:
        return [_Slot([(end, each.index) for end in ends], [each]) for each in op.results]
    carried, is_while = loop.carried(op), isinstance(loop, WhileLoop)
    first = len(op.operands) - len(carried)
    slots = [
        _Slot(
            [(op, first + at), (ends[-1], at)],
            [each.argument] if is_while else [each.argument, op.results[at]],
        )
        for at, each in enumerate(carried)
    ]
    if is_while:
        pairs = enumerate(zip(op.regions[1].block.args, op.results, strict=True))
        slots += (_Slot([(ends[0], 1 + at)], pair) for at, pair in pairs)
    return slots


class Differences:
    """
    Which values of a body may differ between its copies. All copies take turns at each op, which
    is one of the orders that their threads could have had. So a load from one address is shared.
    """

    def __init__(self, body: Block, seeds: Iterable[SSAValue], *, is_one_block: bool) -> None:
        """With `is_one_block`, the copies are threads of one block, and share its reductions."""
        self.is_one_block = is_one_block
        self.values = set[SSAValue]()
        self.repeated = set[Operation]()
        """The ops that each copy runs by itself, with all that they hold."""
        self._slots: dict[_Place, _Slot] = {}
        self._inner_uses = defaultdict[SSAValue, list[Operation]](list)
        self._pending = list(seeds)
        self._survey(body)
        while self._pending:
            if (value := self._pending.pop()) not in self.values:
                self.values.add(value)
                for use in value.uses:
                    self._follow(use.operation, use.index)
                for op in self._inner_uses.get(value, ()):
                    self._repeat(op)

    def is_widened(self, op: Operation, position: int) -> bool:
        """Whether a loop, a branch or a terminator needs this operand once for each copy."""
        slot = self._slots.get((op, position))
        return slot is not None and slot.receivers[0] in self.values

    def _survey(self, block: Block) -> None:
        for op in block.ops:
            if self._is_joint(op) or op.has_trait(IsTerminator, value_if_unregistered=False):
                continue
            if op.regions and (slots := _slots(op)) is not None:
                self._slots |= {place: slot for slot in slots for place in slot.senders}
                for inner in (each for region in op.regions for each in region.blocks):
                    self._survey(inner)
            elif effects_of(op) > Effects.READS:
                self._repeat(op)
            else:
                for inner in (each for region in op.regions for each in region.walk()):
                    for value in inner.operands:
                        self._inner_uses[value].append(op)

    def _is_joint(self, op: Operation) -> bool:
        is_reduction = isinstance(op, gpu.AllReduceOp) and self.is_one_block
        return is_reduction or isinstance(op, gpu.BarrierOp)

    def _follow(self, op: Operation, position: int) -> None:
        if (slot := self._slots.get((op, position))) is not None:
            self._pending += slot.receivers
        elif op.has_trait(IsTerminator, value_if_unregistered=False):
            self._repeat(cast(Operation, op.parent_op()))
        elif not self._is_joint(op):
            self._repeat(op)

    def _repeat(self, op: Operation) -> None:
        if op not in self.repeated:
            self.repeated.add(op)
            self._pending += op.results


class Jammer:
    """Emits the copies. Each has a map from the values of the body to its own."""

    def __init__(self, differences: Differences, copies: Sequence[dict[SSAValue, SSAValue]]):
        self._differences, self._copies = differences, copies

    def jam(self, ops: Iterable[Operation], into: Block) -> None:
        for op in ops:
            if op in self._differences.repeated:
                into.add_ops(op.clone(copy) for copy in self._copies)
            elif isinstance(op, gpu.AllReduceOp):
                self._reduce(op, into)
            elif op.has_trait(IsTerminator) or (op.regions and _slots(op) is not None):
                into.add_op(self._widen(op))
            else:
                self._share(op, into)

    def _share(self, op: Operation, into: Block) -> Operation:
        into.add_op(shared := op.clone(self._copies[0]))
        self._define(op.results, shared.results)
        return shared

    def _reduce(self, op: gpu.AllReduceOp, into: Block) -> None:
        emit = Emitter.at_end(into, op.location)

        def combine(one: SSAValue, other: SSAValue) -> SSAValue:
            if op.op is None:
                return clone_body(emit, op.body.block, [one, other])[0]
            return emit(combination(op.op.data.value, one, other))

        total = reduce(combine, (copy.get(op.value, op.value) for copy in self._copies))
        self._share(op, into).operands[0] = total

    def _widen(self, op: Operation) -> Operation:
        """One op for all copies, which hands on the values of each."""
        operands = [
            copy.get(value, value)
            for position, value in enumerate(op.operands)
            for copy in self._copies[: None if self._differences.is_widened(op, position) else 1]
        ]
        regions = [Region([self._block(each) for each in region.blocks]) for region in op.regions]
        wide = op.create(
            operands=operands,
            result_types=[each.type for each in self._spread(op.results)],
            properties=dict(op.properties),
            attributes=dict(op.attributes),
            regions=regions,
        )
        wide.location = op.location
        self._define(op.results, wide.results)
        return wide

    def _block(self, block: Block) -> Block:
        wide = Block(arg_types=[each.type for each in self._spread(block.args)])
        self._define(block.args, wide.args)
        self.jam(block.ops, wide)
        return wide

    def _spread(self, values: Sequence[SSAValue]) -> list[SSAValue]:
        count, differing = len(self._copies), self._differences.values
        return [each for each in values for _ in range(count if each in differing else 1)]

    def _define(self, old: Sequence[SSAValue], new: Sequence[SSAValue]) -> None:
        following = iter(new)
        for value in old:
            shared = None if value in self._differences.values else next(following)
            for copy in self._copies:
                copy[value] = next(following) if shared is None else shared
