"""The blocks and values of the function that is being imported."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple, TypeVar

from xdsl.dialects.builtin import LocationAttr
from xdsl.ir import Attribute, Block, Operation, SSAValue

from xgpu.support.errors import Error

from .constants import ConstantPool
from .context import UNKNOWN, ImportContext
from .listing import BasicBlock, Function
from .opcodes import FLAGS
from .operands import Constant, Operand
from .tokens import NAME, Tokens

_Op = TypeVar("_Op", bound=Operation)

PHI = re.compile(rf"%{NAME} = phi ")
_SUCCESSOR = re.compile(rf'label (%{NAME})|"[^"]*"')


def _successors(block: BasicBlock) -> Iterator[str]:
    return filter(None, _SUCCESSOR.findall(block.statements[-1].text))


def _reverse_postorder(blocks: Sequence[BasicBlock]) -> list[BasicBlock]:
    """The blocks that the first reaches, each after all that dominate it."""
    unseen = {block.label: block for block in blocks[1:]}
    order, path = list[BasicBlock](), [(blocks[0], _successors(blocks[0]))]
    while path:
        block, successors = path[-1]
        if (label := next((each for each in successors if each in unseen), None)) is None:
            order.append(block)
            path.pop()
        else:
            path.append((unseen[label], _successors(unseen.pop(label))))
    return order[::-1]


class _Phi(NamedTuple):
    name: str
    type: Attribute
    incoming: dict[str, Operand]
    """By the label of the predecessor."""
    location: LocationAttr


def _read_phis(block: BasicBlock, context: ImportContext) -> Iterator[_Phi]:
    for text, context.place in takewhile(lambda each: PHI.match(each.text), block.statements):
        tokens, incoming = Tokens(text), dict[str, Operand]()
        name = tokens.next()
        tokens.expect("=", "phi")
        tokens.accept_all(FLAGS)
        type = context.types.read(tokens)
        while tokens.accept("[") or tokens.accept_clause("["):
            operand, _ = context.operands.read(tokens, type), tokens.next()
            incoming[tokens.next()] = operand
            tokens.expect("]")
        debug = dict(context.metadata.attachments(tokens)).get("dbg")
        yield _Phi(name, type, incoming, context.debug.location(debug) if debug else UNKNOWN)


class Body:
    """Blocks that cannot be reached are left out, as in MLIR."""

    def __init__(
        self, context: ImportContext, function: Function, entry: Block, parameters: Sequence[str]
    ) -> None:
        self.context = context
        first = function.blocks[0]
        first.label = first.label or f"%{sum(name[1:].isdigit() for name in parameters)}"
        self.order = _reverse_postorder(function.blocks)
        self.values: dict[str, SSAValue] = dict(zip(parameters, entry.args, strict=True))
        self.blocks = {first.label: entry}
        self.label = first.label
        """That of the block being filled."""
        self.emitted: list[Operation] = []
        """The ops of the current instruction."""
        self._constants = ConstantPool(context, entry)
        self._phis: dict[str, list[_Phi]] = {}
        for block in self.order[1:]:
            phis = self._phis[block.label] = list(_read_phis(block, context))
            own = self.blocks[block.label] = Block(arg_types=[phi.type for phi in phis])
            for phi, argument in zip(phis, own.args, strict=True):
                self.values[phi.name], argument.location = argument, phi.location

    def emit(self, op: _Op) -> _Op:
        self.blocks[self.label].add_op(op)
        self.emitted.append(op)
        return op

    def value(self, operand: Operand) -> SSAValue:
        if isinstance(operand, Constant):
            return self._constants.value(operand)
        if operand.name not in self.values:
            raise Error(f"cannot import the use of {operand.name} as a value of {operand.type}")
        return self.values[operand.name]

    def read(self, tokens: Tokens) -> SSAValue:
        """A type and a value."""
        return self.value(self.context.operands.typed(tokens))

    def incoming(self, target: str) -> list[Operand]:
        """What the current block passes to `target`."""
        return [phi.incoming[self.label] for phi in self._phis[target]]

    def edge(self, target: str) -> tuple[Block, list[SSAValue]]:
        return self.blocks[target], list(map(self.value, self.incoming(target)))

    def locate(self, location: LocationAttr) -> None:
        """Finish the current instruction."""
        for op in self.emitted:
            op.location = location
        self.emitted.clear()
