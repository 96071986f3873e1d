"""What the rules for memref ops share."""

from collections.abc import Callable, Sequence
from typing import cast

from xdsl.dialects.builtin import I64, IntegerAttr, IntegerType
from xdsl.ir import Attribute, Block, Region, SSAValue
from xdsl.rewriter import InsertPoint

from xgpu.dialects import llvm
from xgpu.dialects.core import memref
from xgpu.errors import Error
from xgpu.transforms.conversion import (
    ConversionRewriter,
    MemRefDescriptor,
    RuleSet,
    index_constant,
    stack_allocate,
)
from xgpu.transforms.editing import split_before

RULES = RuleSet[[]]()


def without_casts(value: SSAValue) -> SSAValue:
    """The ranked memref that `value` was cast from, whose type often says more."""
    while isinstance(op := value.owner, memref.CastOp) and memref.as_ranked(op.source.type):
        value = op.source
    return value


def element_address(
    rewriter: ConversionRewriter,
    buffer: SSAValue,
    indices: Sequence[SSAValue],
    *,
    in_bounds: bool = False,
) -> SSAValue:
    """From the operands of an op, before they are lowered."""
    descriptor = MemRefDescriptor.of(rewriter, without_casts(buffer))
    return descriptor.element_address(rewriter.lowered_all(indices), in_bounds)


def lowered_index(rewriter: ConversionRewriter, index: memref.Mixed) -> SSAValue:
    return index_constant(rewriter, index) if isinstance(index, int) else rewriter.lowered(index)


def to_index(rewriter: ConversionRewriter, value: SSAValue) -> SSAValue:
    index = rewriter.types.index_type
    if value.type == index:
        return value
    is_wider = cast(IntegerType, value.type).bitwidth > index.bitwidth
    return rewriter.emit((llvm.TruncOp if is_wider else llvm.SExtOp)(value, index))


def spill(rewriter: ConversionRewriter, value: SSAValue) -> SSAValue:
    """The address of a copy of `value` on the stack."""
    slot = stack_allocate(rewriter, value.type, index_constant(rewriter, 1))
    rewriter.insert(llvm.StoreOp(value, slot))
    return slot


def save_stack(rewriter: ConversionRewriter) -> SSAValue:
    space = rewriter.types.layout_at(rewriter.symbol_table()).stack_space
    return rewriter.emit(llvm.StackSaveOp(llvm.PointerType(space)))


def split_block(rewriter: ConversionRewriter) -> Block:
    """Split at the insertion point, go on at the end of the first block, and give the second."""
    block, first = rewriter.insertion_point.block, rewriter.insertion_point.insert_before
    around = block.parent_op()
    assert around is not None
    if around.dialect_name() in ("scf", "affine") and around.name != "scf.execute_region":
        raise Error(
            f"this op lowers to branches, which cannot stand in '{around.name}'",
            hint="run lower-affine and convert-scf-to-cf first",
        )
    head, rest = (block, add_block_after(block)) if first is None else split_before(first)
    rewriter.insertion_point = InsertPoint.at_end(head)
    return rest


def add_block_after(block: Block, argument_types: Sequence[Attribute] = ()) -> Block:
    new = Block(arg_types=argument_types)
    cast(Region, block.parent).insert_block_after(new, block)
    return new


def while_loop(
    rewriter: ConversionRewriter,
    initial: Sequence[SSAValue],
    goes_on: Callable[..., SSAValue],
    step: Callable[..., Sequence[SSAValue]],
) -> None:
    """Both callbacks take the values that the loop carries."""
    rest = split_block(rewriter)
    header = add_block_after(rewriter.insertion_point.block, [value.type for value in initial])
    body = add_block_after(header)
    rewriter.insert(llvm.BrOp(header, initial))
    rewriter.insertion_point = InsertPoint.at_end(header)
    rewriter.insert(llvm.CondBrOp(goes_on(*header.args), body, (), rest, ()))
    rewriter.insertion_point = InsertPoint.at_end(body)
    rewriter.insert(llvm.BrOp(header, step(*header.args)))
    rewriter.insertion_point = InsertPoint.at_start(rest)


def alignment_of(attribute: IntegerAttr[I64] | None) -> int | None:
    return None if attribute is None else attribute.value.data
