"""The worklist that applies folds and rewrites until none applies."""

from collections import deque
from collections.abc import Hashable, Iterable, Sequence
from functools import cache
from itertools import count
from typing import TypeVar, cast

from xdsl.ir import Attribute, Block, Operation, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter
from xdsl.traits import ConstantLike, IsolatedFromAbove, SymbolTable

from xgpu.analysis.effects import is_dead
from xgpu.dialects.core import arith
from xgpu.transforms.utils.editing import attributes_key, inline_block

from .regions import simplify_region
from .registry import CONSTANTS, FOLDS, REWRITES, fold

_OpT = TypeVar("_OpT", bound=Operation)


def canonicalize(
    root: Operation, *, rewrites: bool = True, simplify_regions: bool = True, max_rounds: int = 10
) -> None:
    """Simplify the ops in `root`. Without `rewrites`, they are only folded or removed."""
    editor = Editor(root, rewrites)
    editor.revisit(root.walk())
    for _ in range(max_rounds) if max_rounds >= 0 else count():
        editor.drain()
        if not simplify_regions:
            return
        regions = [region for op in root.walk() if op.regions for region in op.regions]
        branching = [region for region in regions if region.first_block is not region.last_block]
        # Inner regions first, as simplifying an outer one can erase them.
        changes = [simplify_region(region, editor) for region in reversed(branching)]
        if not any(changes):
            return
    editor.drain()


@cache
def _is_constant(kind: type[Operation]) -> bool:
    return kind.has_trait(ConstantLike, value_if_unregistered=False)


class Editor:
    """Changes IR, and remembers which ops the changes may have made simpler."""

    def __init__(self, root: Operation, rewrites: bool = True) -> None:
        self._root = root
        self._rewrites = rewrites
        self._queue = deque[Operation]()
        self._queued = set[Operation]()
        self._constants: dict[tuple[Block, Hashable], Operation] = {}
        self._pooled = set[Operation]()

    def revisit(self, ops: Iterable[Operation | Block | None]) -> None:
        for op in ops:
            if isinstance(op, Operation) and op not in self._queued:
                self._queued.add(op)
                self._queue.append(op)

    def drain(self) -> None:
        while self._queue:
            op = self._queue.popleft()
            self._queued.remove(op)
            if op.parent is not None and op is not self._root:
                self._visit(op)

    def insert(self, op: _OpT, before: Operation) -> _OpT:
        op.location = before.location
        Rewriter.insert_op(op, InsertPoint.before(before))
        self.revisit((op,))
        return op

    def constant(self, value: Attribute, type: Attribute, user: Operation) -> SSAValue:
        """A constant that `user` can use, of its own dialect if that has constants."""
        make = CONSTANTS.get(user.dialect_name())
        op = (make and make(value, type)) or arith.ConstantOp(value)
        return self._pool(self.insert(op, user)).results[0]

    def replace_uses(self, old: SSAValue, new: SSAValue) -> None:
        self.revisit(use.operation for use in old.uses)
        old.replace_all_uses_with(new)

    def replace(self, op: Operation, new: Operation | Sequence[SSAValue]) -> bool:
        """
        Replace `op` with `new`, which is inserted if it is an op. Returns `True`, for a rewrite.
        """
        values = self.insert(new, op).results if isinstance(new, Operation) else new
        for result, value in zip(op.results, values, strict=True):
            self.replace_uses(result, value)
        return self.erase(op)

    def set_operand(self, op: Operation, position: int, value: SSAValue) -> bool:
        self.revisit((op, op.operands[position].owner))
        op.operands[position] = value
        return True

    def erase(self, op: Operation) -> bool:
        """Erase `op`, and at once whatever only it used."""
        pending = [op]
        while pending:
            if (block := (op := pending.pop()).parent) is None:
                continue
            owners = {value.owner: None for each in op.walk() for value in each.operands}
            self.revisit((block.parent_op(),))
            op.detach()
            op.drop_all_references()
            for owner in owners:
                if isinstance(owner, Operation) and owner.parent is not None:
                    # A constant may be wanted again, and an op with regions may be mid-rewrite.
                    if not owner.regions and owner not in self._pooled and is_dead(owner):
                        pending.append(owner)
                    else:
                        self.revisit((owner,))
        return True

    def inline(self, op: Operation, block: Block, arguments: Sequence[SSAValue] = ()) -> bool:
        """Replace `op` with one run of its `block`."""
        end = cast(Operation, block.last_op)
        for argument, value in zip(block.args, arguments, strict=True):
            self.replace_uses(argument, value)
        inline_block(block, arguments, InsertPoint.before(op))
        self.replace(op, tuple(end.operands))
        return self.erase(end)

    def _visit(self, op: Operation) -> None:
        kind = type(op)
        if is_dead(op):
            self.erase(op)
        elif _is_constant(kind):
            self._pool(op)
        elif FOLDS.rules_for(kind) and (folded := fold(op)) is not None:
            values = [
                v if isinstance(v, SSAValue) else self.constant(v, result.type, op)
                for v, result in zip(folded, op.results, strict=True)
            ]
            self.replace(op, values)
        elif self._rewrites:
            for rewrite in REWRITES.rules_for(kind):
                if rewrite(op, self):
                    break

    def _pool(self, op: Operation) -> Operation:
        """Move a constant to the start of its function, or replace it with the one there."""
        if op in self._pooled:
            return op
        entry = self._entry_around(op)
        key = entry, (type(op), op.result_types[0], attributes_key(op))
        if (known := self._constants.get(key)) is not None and known.parent is not None:
            self.replace(op, known.results)
            return known
        self._constants[key] = op
        self._pooled.add(op)
        if op.parent is not entry or not (op.prev_op is None or op.prev_op in self._pooled):
            self.revisit((op.parent_op(),))
            op.detach()
            Rewriter.insert_op(op, InsertPoint.at_start(entry))
        return op

    def _entry_around(self, op: Operation) -> Block:
        while True:
            region = op.parent_region()
            assert region is not None
            owner = region.parent
            if owner is None or owner is self._root or _holds_constants(owner):
                return cast(Block, region.first_block)
            op = owner


def _holds_constants(op: Operation) -> bool:
    if op.has_trait(IsolatedFromAbove) or (parent := op.parent_op()) is None:
        return True
    return op.get_attr_or_prop("sym_name") is not None and parent.has_trait(SymbolTable)
