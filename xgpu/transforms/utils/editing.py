"""Small edits of IR, for passes that need no driver."""

import struct
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple, Self, TypeVar, cast

from xdsl.dialects.builtin import (
    AnyFloat,
    ArrayAttr,
    DenseIntOrFPElementsAttr,
    FloatAttr,
    IndexType,
    IntegerAttr,
    IntegerType,
    LocationAttr,
    UnknownLoc,
)
from xdsl.ir import Attribute, Block, Operation, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter
from xdsl.traits import NoTerminator, SingleBlockImplicitTerminator
from xdsl.utils.hints import isa

from xgpu.dialects.core import arith
from xgpu.dialects.core.elementwise import element_of
from xgpu.dialects.missing_passes import pass_that_lowers
from xgpu.dialects.utils.constants import INDEX, integer_attr
from xgpu.ir import Branch, Loop
from xgpu.support.errors import Error
from xgpu.support.integers import signed

_OpT = TypeVar("_OpT", bound=Operation)


class Emitter(NamedTuple):
    """Inserts ops at one point, and gives them one location."""

    point: InsertPoint
    location: LocationAttr

    @classmethod
    def before(cls, op: Operation) -> Self:
        return cls(InsertPoint.before(op), op.location)

    @classmethod
    def at_end(cls, block: Block, location: LocationAttr) -> Self:
        return cls(InsertPoint.at_end(block), location)

    def op(self, op: _OpT) -> _OpT:
        op.location = self.location
        Rewriter.insert_op(op, self.point)
        return op

    def __call__(self, op: Operation) -> SSAValue:
        """Insert an op that has one result, and return that."""
        (result,) = self.op(op).results
        return result

    def as_index(self, value: SSAValue | int) -> SSAValue:
        """`value` itself, or a constant of type index for it."""
        if isinstance(value, int):
            return self(_constant(integer_attr(signed(value, 64)), INDEX))
        return value


def splat_attribute(type: Attribute, number: float) -> Attribute:
    """A constant of `type` with `number`, wrapped or rounded, in every element."""
    element = element_of(type)
    if isinstance(element, IntegerType | IndexType):
        integer = cast("IntegerType | IndexType", element)
        scalar = IntegerAttr(int(number), integer, truncate_bits=True)
    else:
        scalar = FloatAttr(float(number), cast(AnyFloat, element))
    if element is type:
        return scalar
    if isa(element, IntegerType) and element.bitwidth > 64:
        raise Error(f"xgpu supports no constants of type {type}: its elements are too wide")
    return DenseIntOrFPElementsAttr.from_list(cast(Any, type), [scalar.value.data])


def constant_of(type: Attribute, number: float) -> arith.ConstantOp:
    return _constant(splat_attribute(type, number), type)


def _constant(value: Attribute, type: Attribute) -> arith.ConstantOp:
    """`create` takes half the time of IRDL's constructor, and constants are the commonest ops."""
    return arith.ConstantOp.create(result_types=(type,), properties={"value": value})


def replace_op(op: Operation, values: Sequence[SSAValue]) -> None:
    for result, value in zip(op.results, values, strict=True):
        result.replace_all_uses_with(value)
    Rewriter.erase_op(op)


def inline_block(block: Block, arguments: Sequence[SSAValue], point: InsertPoint) -> None:
    """Move the ops of `block` to `point`, with `arguments` in place of the block's own."""
    for argument, value in zip(block.args, arguments, strict=True):
        argument.replace_all_uses_with(value)
    while (op := block.first_op) is not None:
        op.detach()
        Rewriter.insert_op(op, point)


def clone_body(emit: Emitter, block: Block, arguments: Sequence[SSAValue]) -> list[SSAValue]:
    """Insert a copy of the ops of `block` but its terminator, and give what that would take."""
    values = dict[SSAValue, SSAValue](zip(block.args, arguments, strict=True))
    *ops, end = block.ops
    for op in ops:
        Rewriter.insert_op(copy := op.clone(values), emit.point)
        fill_locations(copy, emit.location)
    return [values.get(each, each) for each in end.operands]


def fill_locations(root: Operation, location: LocationAttr) -> None:
    """Give a location to `root` and the ops in it that have none."""
    for op in root.walk():
        if isinstance(op.location, UnknownLoc):
            op.location = location


def split_after(op: Operation) -> Block:
    """Move the ops after `op` to a new block, right after its own."""
    block, rest = op.parent, Block()
    assert block is not None
    assert block.parent is not None
    block.parent.insert_block_after(rest, block)
    while (following := op.next_op) is not None:
        following.detach()
        rest.add_op(following)
    return rest


def split_before(op: Operation) -> tuple[Block, Block]:
    """
    Split the block of `op`, and return both parts, the second starting with `op`. Where it can,
    this moves the shorter part, so that splitting a long block again and again stays cheap.
    """
    block, earlier, later = op.parent, op.prev_op, op.next_op
    assert block is not None
    assert block.parent is not None
    while earlier is not None and later is not None:
        earlier, later = earlier.prev_op, later.next_op
    if earlier is not None or block.args or block.prev_block is None:
        rest = split_after(op)
        op.detach()
        Rewriter.insert_op(op, InsertPoint.at_start(rest))
        return block, rest
    block.parent.insert_block_before(head := Block(), block)
    while (first := block.first_op) is not None and first is not op:
        head.add_op(block.detach_op(first))
    for use in list(block.uses):
        use.operation.successors[use.index] = head
    return head, block


def require_room_for_blocks(op: Operation) -> None:
    """Raise an `Error` unless the region that holds `op` may have several blocks."""
    if (parent := op.parent_op()) is None:
        return
    kinds = (NoTerminator, SingleBlockImplicitTerminator)
    is_single = any(parent.has_trait(kind, value_if_unregistered=False) for kind in kinds)
    if is_single or Loop.find(parent):
        first = pass_that_lowers(parent) if Loop.find(parent) or Branch.find(parent) else None
        raise Error.at(
            op,
            f"cannot lower '{op.name}' in '{parent.name}', which may have only one block",
            hint=first and f"run {first} first",
        )


def attributes_key(op: Operation) -> Hashable:
    """A key that is equal for ops with the same properties and attributes, down to float bits."""
    entries = (*op.properties.items(), *op.attributes.items())
    return frozenset((name, _exact(value)) for name, value in entries) if entries else None


def _exact(attribute: Attribute) -> Hashable:
    if isa(attribute, FloatAttr):
        return attribute.type, struct.pack("d", attribute.value.data)
    if isa(attribute, ArrayAttr):
        return tuple(map(_exact, attribute))
    return attribute
