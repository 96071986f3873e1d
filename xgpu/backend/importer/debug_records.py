"""Imports the debug records of a function: `#dbg_value`, `#dbg_declare` and `#dbg_label`."""

from functools import cached_property

from xdsl.ir import Block, Operation, SSAValue

from xgpu.dialects import llvm
from xgpu.syntax.dominance import dominator_tree

from .body import Body
from .debug_info import expression
from .listing import Statement
from .metadata import Node
from .operands import Constant, Local
from .tokens import Tokens


class DebugRecords:
    """A record may name a value that is defined further on, so all are imported last."""

    def __init__(self, body: Body, entry: Block) -> None:
        self._body, self._entry = body, entry
        self._waiting: list[Statement] = []
        self._records: list[tuple[Statement, Operation]] = []

    def add(self, statement: Statement) -> None:
        self._waiting.append(statement)

    def precede(self, op: Operation | None) -> None:
        """The records added since the last call stand before `op`."""
        if self._waiting and op is not None:
            self._records += [(statement, op) for statement in self._waiting]
            self._waiting.clear()

    def insert(self) -> None:
        context = self._body.context
        for (text, context.place), follower in self._records:
            if not self._import(Tokens(text), follower):
                context.warn("dropped a debug record", is_expensive=True)

    def _import(self, tokens: Tokens, follower: Operation) -> bool:
        context = self._body.context
        kind, _ = tokens.next(), tokens.next()
        subject, *parts, place = tokens.until(")", lambda: context.metadata.read(tokens))
        if kind == "#dbg_label":
            if not isinstance(label := context.debug.node(subject), llvm.DILabelAttr):
                return False
            op = llvm.DbgLabelOp(label)
            _insert_before(op, follower)
        else:
            variable = context.debug.node(parts[0])
            if not isinstance(variable, llvm.DILocalVariableAttr):
                return False
            if not isinstance(subject, Constant) and not (
                isinstance(subject, Local) and subject.name in self._body.values
            ):
                return False
            value = self._body.value(subject)
            is_address = kind == "#dbg_declare" and isinstance(value.type, llvm.PointerType)
            record = llvm.DbgDeclareOp if is_address else llvm.DbgValueOp
            if (anchor := self._anchor(value, follower)) is None:
                return False
            op = record(value, variable, expression=expression(parts[1]))
            _insert_before(op, anchor)
        assert isinstance(place, Node)
        op.location = context.debug.location(place)
        return True

    def _anchor(self, value: SSAValue, follower: Operation) -> Operation | None:
        """The op to insert before. MLIR moves every record to the definition of its value."""
        if not self._body.context.options.like_mlir and self._dominates(value, follower):
            return follower
        if isinstance(owner := value.owner, Block):
            first = owner.first_op
            return first.next_op if isinstance(first, llvm.LandingpadOp) else first
        if owner.next_op is not None or owner.parent is None:
            return owner.next_op
        normal = owner.successors[0]
        return normal.last_op if normal in self._tree[owner.parent] else None

    def _dominates(self, value: SSAValue, op: Operation) -> bool:
        start, end = self._spans.get(value.owner, (0, len(self._spans)))
        return start < self._spans[op][0] <= end and not (
            isinstance(value.owner, Operation) and value.owner.successors
        )

    @cached_property
    def _tree(self) -> dict[Block, list[Block]]:
        return dominator_tree(self._entry)

    @cached_property
    def _spans(self) -> dict[Block | Operation, tuple[int, int]]:
        """The number of each block and op in a walk of the tree, and the last that it dominates."""
        numbers: dict[Block | Operation, int] = {}
        spans: dict[Block | Operation, tuple[int, int]] = {}
        pending = [self._entry]
        while pending:
            if (block := pending[-1]) in numbers:
                spans |= {each: (numbers[each], len(numbers) - 1) for each in (block, *block.ops)}
                pending.pop()
                continue
            for each in (block, *block.ops):
                numbers[each] = len(numbers)
            pending += self._tree[block]
        return spans


def _insert_before(op: Operation, anchor: Operation) -> None:
    assert anchor.parent is not None
    anchor.parent.insert_op_before(op, anchor)
