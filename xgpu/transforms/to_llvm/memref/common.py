"""The rule set and the helpers that the rules for memref ops share."""

from collections.abc import Sequence

from xdsl.dialects.builtin import I64, IntegerAttr
from xdsl.ir import SSAValue

from xgpu.dialects import llvm
from xgpu.dialects.core import memref
from xgpu.transforms.conversion import (
    ConversionRewriter,
    MemRefDescriptor,
    RuleSet,
    index_constant,
    stack_allocate,
)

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
    """The address of an element, from operands that are not yet lowered."""
    descriptor = MemRefDescriptor.of(rewriter, without_casts(buffer))
    return descriptor.element_address(rewriter.lowered_all(indices), in_bounds)


def lowered_index(rewriter: ConversionRewriter, index: memref.Mixed) -> SSAValue:
    return index_constant(rewriter, index) if isinstance(index, int) else rewriter.lowered(index)


def spill(rewriter: ConversionRewriter, value: SSAValue) -> SSAValue:
    """The address of a copy of `value` on the stack."""
    slot = stack_allocate(rewriter, value.type, index_constant(rewriter, 1))
    rewriter.insert(llvm.StoreOp(value, slot))
    return slot


def save_stack(rewriter: ConversionRewriter) -> SSAValue:
    space = rewriter.types.layout_at(rewriter.symbol_table()).stack_space
    return rewriter.emit(llvm.StackSaveOp(llvm.PointerType(space)))


def alignment_of(attribute: IntegerAttr[I64] | None) -> int | None:
    return None if attribute is None else attribute.value.data
