"""Turns variables in memory into values."""

from collections import defaultdict, deque
from dataclasses import dataclass
from typing import ClassVar, cast

from xdsl.dialects.builtin import UnrealizedConversionCastOp
from xdsl.ir import Block, Operation, Region, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter

from xgpu.analysis.aliasing import origin
from xgpu.dialects.utils import BranchOp, GraphRegions
from xgpu.ir.slots import AccessesSlot, AllocatesSlot, MentionsSlot, Slot
from xgpu.transforms.base import Pass
from xgpu.transforms.utils.editing import Emitter

from .dominators import Dominators
from .mentions import forget, mentions_from


@dataclass(frozen=True)
class Mem2RegPass(Pass):
    """
    Replaces an `llvm.alloca`, or a `memref.alloca` of one element, by values and block arguments.
    Its address must not escape, and every access must be in the region that allocates it.
    """

    name: ClassVar[str] = "mem2reg"

    region_simplify: bool = True
    """Accepted as MLIR has it, where it has no effect either."""

    def run(self, root: Operation) -> None:
        allocations = defaultdict[Region, list[Operation]](list)
        for op in root.walk():
            if AllocatesSlot.find(op) and (region := op.parent_region()) is not None:
                allocations[region].append(op)
        for region, ops in allocations.items():
            if not cast(Operation, region.parent).has_trait(GraphRegions):
                _Promoter(region).promote_all(ops)


def _access(op: Operation) -> AccessesSlot:
    return cast(AccessesSlot, AccessesSlot.find(op))


class _Promoter:
    """Promotes the slots of one region."""

    def __init__(self, region: Region) -> None:
        self._region = region
        self._dominators = Dominators(region)
        ops = (op for block in region.blocks for op in block.ops)
        self._position = {op: position for position, op in enumerate(ops)}
        # A branch gets all its new operands at once. Until then, an op in no block uses each.
        self._passed = defaultdict[tuple[BranchOp, int], list[Operation]](list)
        self._queue = deque[Operation]()
        self._refused = set[Operation]()

    def promote_all(self, allocations: list[Operation]) -> None:
        self._queue += allocations
        while self._queue:
            if not self._promote(op := self._queue.popleft()):
                self._refused.add(op)
        for branch in dict.fromkeys(branch for branch, _ in self._passed):
            passed = [list(branch.successor_operands(i)) for i in range(len(branch.successors))]
            for index, values in enumerate(passed):
                for holder in self._passed.get((branch, index), ()):
                    values += holder.operands
                    holder.erase()
            branch.set_successor_operands(passed)

    def _promote(self, allocation: Operation) -> bool:
        trait = cast(AllocatesSlot, AllocatesSlot.find(allocation))
        home, reachable = cast(Block, allocation.parent), self._dominators.number
        slot = trait.promotable(allocation)
        if slot is None or slot.pointer.first_use is None or home not in reachable:
            return False
        accesses, others = defaultdict[Block, list[Operation]](list), list[Operation]()
        written = set[Block]()
        for user in dict.fromkeys(use.operation for use in slot.pointer.uses):
            if (access := AccessesSlot.find(user)) and access.can_promote(user, slot):
                if (block := user.parent) is None or block.parent is not self._region:
                    return False
                accesses[block].append(user)
                if access.overwrites(user, slot):
                    written.add(block)
            else:
                others.append(user)
        for ops in accesses.values():
            ops.sort(key=self._position.__getitem__)
        read = {block for block, ops in accesses.items() if _access(ops[0]).reads(ops[0], slot)}
        merges = self._dominators.merges(written, read, home)
        entries = (use.operation for block in merges for use in block.uses)
        if not all(isinstance(op, BranchOp) for op in entries):
            return False
        if (mentions := mentions_from(others)) is None:
            return False
        start = Emitter(InsertPoint.at_start(home), allocation.location)
        unwritten = start.op(trait.unwritten(slot))
        changes = self._rename(slot, accesses, merges, unwritten.results[0])
        for op in others:
            mention = cast(MentionsSlot, MentionsSlot.find(op))
            for value, point in changes:
                mention.note_value(op, value, point)
        for op in (op for ops in accesses.values() for op in ops):
            Rewriter.erase_op(op)
        forget(mentions)
        if unwritten.results[0].first_use is None:
            Rewriter.erase_op(unwritten)
        Rewriter.erase_op(allocation)
        return True

    def _rename(
        self,
        slot: Slot,
        accesses: dict[Block, list[Operation]],
        merges: set[Block],
        unwritten: SSAValue,
    ) -> list[tuple[SSAValue, InsertPoint]]:
        """Give each access the value that reaches it. Returns where the slot takes a new one."""
        dominators, location = self._dominators, cast(Operation, unwritten.owner).location
        edges = defaultdict[Block, list[tuple[BranchOp, int]]](list)
        for use in (use for block in merges for use in block.uses):
            branch = cast(BranchOp, use.operation)
            edges[cast(Block, branch.parent)].append((branch, use.index))
        changes: list[tuple[SSAValue, InsertPoint]] = []
        ends: dict[Block | None, SSAValue] = {None: unwritten}
        for block, above in dominators.in_order([*accesses, *merges, *edges]):
            held = ends[above]
            if block in merges:
                held = block.insert_arg(slot.type, len(block.args), location)
                changes.append((held, InsertPoint.before(cast(Operation, block.first_op))))
            for op in accesses.get(block, ()):
                if not _access(op).overwrites(op, slot):
                    self._replace(op, slot, held)
                elif block in dominators.number:  # an unreachable block writes nothing
                    held = self._replace(op, slot, held)
                    changes.append((held, InsertPoint.before(op)))
                    self._retry(origin(held).owner)
            for edge in edges.get(block, ()):
                self._passed[edge].append(UnrealizedConversionCastOp.get([held], []))
            ends[block] = held
        return changes

    def _replace(self, op: Operation, slot: Slot, held: SSAValue) -> SSAValue:
        """Promote one access. What takes its place may access another slot, at its position."""
        stop = op.prev_op
        held = _access(op).promote(op, slot, held)
        made = op.prev_op
        while made is not None and made is not stop:
            self._position[made] = self._position[op]
            made = made.prev_op
        return held

    def _retry(self, allocation: Operation | Block) -> None:
        """Try again a slot whose address was stored in one that is now gone."""
        if isinstance(allocation, Operation) and allocation in self._refused:
            self._refused.remove(allocation)
            self._queue.append(allocation)
