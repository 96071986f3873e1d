"""Branches and loops in the place of the op that is being lowered."""

from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager
from typing import cast

from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.rewriter import InsertPoint

from xgpu.analysis.functions import is_function
from xgpu.dialects import llvm
from xgpu.dialects.core import cf, scf
from xgpu.transforms.utils.editing import require_room_for_blocks, split_before

from .rewriter import ConversionRewriter


@contextmanager
def inserting_at(rewriter: ConversionRewriter, point: InsertPoint) -> Generator[None]:
    resume, rewriter.insertion_point = rewriter.insertion_point, point
    yield
    rewriter.insertion_point = resume


def add_block_after(block: Block, argument_types: Sequence[Attribute] = ()) -> Block:
    new = Block(arg_types=argument_types)
    cast(Region, block.parent).insert_block_after(new, block)
    return new


def split_block(rewriter: ConversionRewriter) -> Block:
    """Split at the insertion point, go on at the end of the first block, and give the second."""
    head, first = rewriter.insertion_point.block, rewriter.insertion_point.insert_before
    if first is None:
        rest = add_block_after(head)
    else:
        require_room_for_blocks(first)
        head, rest = split_before(first)
    rewriter.insertion_point = InsertPoint.at_end(head)
    return rest


def while_loop(
    rewriter: ConversionRewriter,
    initial: Sequence[SSAValue],
    goes_on: Callable[..., SSAValue],
    step: Callable[..., Sequence[SSAValue]],
) -> None:
    """Insert a loop. `goes_on` and `step` both take the values that it carries."""
    rest = split_block(rewriter)
    header = add_block_after(rewriter.insertion_point.block, [value.type for value in initial])
    body = add_block_after(header)
    rewriter.insert(llvm.BrOp(header, initial))
    rewriter.insertion_point = InsertPoint.at_end(header)
    rewriter.insert(llvm.CondBrOp(goes_on(*header.args), body, (), rest, ()))
    rewriter.insertion_point = InsertPoint.at_end(body)
    rewriter.insert(llvm.BrOp(header, step(*header.args)))
    rewriter.insertion_point = InsertPoint.at_start(rest)


@contextmanager
def guarded(
    rewriter: ConversionRewriter,
    op: Operation,
    condition: SSAValue,
    *,
    when: bool = True,
    structured: bool = False,
) -> Generator[None]:
    """A context whose inserted ops run before `op`, and only if `condition` is `when`."""
    if not structured and is_function(cast(Operation, op.parent_op())):
        rest = split_block(rewriter)
        body = add_block_after(rewriter.insertion_point.block)
        taken, other = (body, rest) if when else (rest, body)
        rewriter.insert(cf.ConditionalBranchOp(condition, taken, [], other, []))
        end = rewriter.insert(cf.BranchOp(rest), InsertPoint.at_end(body))
    else:
        # The region may have to stay one block.
        end = scf.YieldOp()
        then, otherwise = ([end], None) if when else ([scf.YieldOp()], [end])
        rewriter.insert(scf.IfOp(condition, [], then, otherwise))
    rewriter.insertion_point = InsertPoint.before(end)
    yield
    rewriter.insertion_point = InsertPoint.before(op)
