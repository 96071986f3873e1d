"""A load that may miss its buffer, and its lowering. xgpu finds the rules beside their op."""

from xdsl.dialects.builtin import IndexType, IntegerAttr, MemRefType
from xdsl.ir import Block, Dialect, Region
from xdsl.irdl import IRDLOperation, irdl_op_definition, operand_def, result_def, traits_def
from xdsl.utils.exceptions import VerifyException

import xgpu
from xgpu.dialects.core import arith, memref, scf
from xgpu.ir import Reads


@irdl_op_definition
class LoadOp(IRDLOperation):
    """The element at `index`, or `padding` if the buffer has none there."""

    name = "padded.load"

    buffer = operand_def(MemRefType)
    index = operand_def(IndexType)
    padding = operand_def()
    result = result_def()

    # Without this, xgpu must assume that the op also writes, and waits for other threads.
    traits = traits_def(Reads("buffer"))

    assembly_format = (
        "$buffer `[` $index `]` `else` $padding attr-dict"
        " `:` type($buffer) `,` type($padding) `->` type($result)"
    )

    def verify_(self) -> None:
        buffer = self.buffer.type
        if buffer.get_num_dims() != 1:
            raise VerifyException("needs a buffer of one dimension")
        if not buffer.element_type == self.padding.type == self.result.type:
            raise VerifyException("needs one type for its elements, its padding and its result")


PADDED = Dialect("padded", [LoadOp])

RULES = xgpu.RuleSet()


@RULES.on(LoadOp)
def lower_load(op: LoadOp, rewriter: xgpu.ConversionRewriter) -> scf.IfOp:
    zero = rewriter.emit(arith.ConstantOp(IntegerAttr(0, IndexType())))
    size = rewriter.emit(memref.DimOp.from_source_and_index(op.buffer, zero))
    # Read as unsigned, a negative index is too large.
    is_inside = rewriter.emit(arith.CmpiOp(op.index, size, "ult"))
    inside = Block([load := memref.LoadOp(op.buffer, [op.index]), scf.YieldOp(load)])
    outside = Block([scf.YieldOp(op.padding)])
    return scf.IfOp(is_inside, [op.result.type], Region(inside), Region(outside))
