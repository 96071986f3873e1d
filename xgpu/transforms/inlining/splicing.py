"""Puts a copy of a function's body in the place of a call."""

from typing import cast

from xdsl.dialects.builtin import CallSiteLoc, LocationAttr, UnknownLoc
from xdsl.ir import Block, Operation, Region
from xdsl.rewriter import InsertPoint, Rewriter

from xgpu.analysis.functions import is_function, returns_of
from xgpu.ir import Branch, CountedLoop, HoldsBranches, Loop, WhileLoop
from xgpu.ir.inlining import Inlinable
from xgpu.transforms.utils.editing import Emitter, inline_block, replace_op

from .alias_scopes import renew_scopes


def is_straight(body: Region) -> bool:
    """Whether `body` is one block that returns."""
    return body.first_block is body.last_block and bool(returns_of(body))


def can_hold_branches(call: Operation) -> bool:
    parent = cast(Operation, call.parent_op())
    return is_function(parent) or HoldsBranches.find(parent) is not None


def may_repeat(call: Operation) -> bool:
    """Whether `call` may run more than once each time that its function does."""
    while not is_function(call):
        block = cast(Block, call.parent)
        if block.prev_block is not None or Loop.find(call := cast(Operation, block.parent_op())):
            return True
    return False


def stack_entry(call: Operation) -> Block:
    """The block for stack memory that every run of `call` by one thread can share."""
    while True:
        region = cast(Region, call.parent_region())
        call = cast(Operation, region.parent)
        if not (Branch.find(call) or isinstance(Loop.find(call), CountedLoop | WhileLoop)):
            return cast(Block, region.first_block)


def called_from(location: LocationAttr, call: LocationAttr) -> LocationAttr:
    """`location`, with one more call at the end of its stack."""
    stack: list[LocationAttr] = []
    while isinstance(location, CallSiteLoc):
        stack.append(cast(LocationAttr, location.callee))
        location = cast(LocationAttr, location.caller)
    for frame in reversed([*stack, location]):
        call = CallSiteLoc(frame, call)
    return call


def splice(call: Operation, callee: Operation, body: Region) -> None:
    """Unless `body` is straight, `call` must end its block, and the next one be the rest of it."""
    trait = cast(Inlinable, Inlinable.find(call))
    if not isinstance(call.location, UnknownLoc):
        for op in body.walk():
            op.location = called_from(op.location, call.location)
    renew_scopes(body)
    arguments = trait.adapt(call, callee, body)
    entry, returns = cast(Block, body.first_block), returns_of(body)
    if is_straight(body):
        inline_block(entry, arguments, InsertPoint.before(call))
        replace_op(call, returns[0].operands)
        Rewriter.erase_op(returns[0])
        return
    rest = cast(Block, cast(Block, call.parent).next_block)
    for op in returns:
        Emitter.before(op).op(trait.jump(rest, op.operands))
        Rewriter.erase_op(op)
    inline_block(entry, arguments, InsertPoint.before(call))
    body.detach_block(entry)
    body.move_blocks_before(rest)
    replace_op(call, [rest.insert_arg(r.type, r.index, call.location) for r in call.results])
