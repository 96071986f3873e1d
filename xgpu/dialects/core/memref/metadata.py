"""Ops that ask or assert something about a buffer without touching it."""

from collections.abc import Sequence

from xdsl.dialects import memref as stock
from xdsl.dialects.builtin import IndexType, MemRefType
from xdsl.ir import SSAValue
from xdsl.irdl import (
    RangeOf,
    RangeVarConstraint,
    VarConstraint,
    base,
    operand_def,
    result_def,
    traits_def,
    var_operand_def,
    var_result_def,
)
from xdsl.traits import Pure

from xgpu.dialects.core.replacing import CoreOp
from xgpu.dialects.utils import require
from xgpu.ir import ReadsAddress, ReadsShape, ResultRanges, ViewOf

from .base import ANY_MEMREF, ranked_type, verify_alignment, verify_strided
from .layout import as_ranked, make_type
from .ranges import descriptor_fields, same_layout, size_of_dimension

__all__ = [
    "AssumeAlignmentOp",
    "DimOp",
    "DistinctObjectsOp",
    "ExtractAlignedPointerAsIndexOp",
    "ExtractStridedMetaDataOp",
    "RankOp",
]

_SAME = VarConstraint("T", base(MemRefType))
_ALL_SAME = RangeVarConstraint("T", RangeOf(base(MemRefType)))


class DimOp(CoreOp, stock.DimOp):
    """The size of one dimension."""

    traits = traits_def(ReadsShape(), ResultRanges(size_of_dimension))
    assembly_format = "attr-dict $source `,` $index `:` type($source)"

    def verify_(self) -> None:
        type = as_ranked(self.source.type)
        require(type is None or len(type.shape), "needs a memref that has dimensions")


class RankOp(CoreOp, stock.RankOp):
    """The number of dimensions."""

    memref = operand_def(ANY_MEMREF)
    result = result_def(IndexType)

    traits = traits_def(Pure(), ReadsShape())
    assembly_format = "$memref attr-dict `:` type($memref)"

    def __init__(self, memref: SSAValue) -> None:
        super().__init__(operands=[memref], result_types=[IndexType()])


class ExtractAlignedPointerAsIndexOp(CoreOp, stock.ExtractAlignedPointerAsIndexOp):
    """The address of a buffer, before its offset."""

    source = operand_def(ANY_MEMREF)

    traits = traits_def(Pure(), ReadsAddress())
    assembly_format = "$source `:` type($source) `->` type($aligned_pointer) attr-dict"

    def __init__(self, source: SSAValue) -> None:
        super().__init__(operands=[source], result_types=[IndexType()])


class ExtractStridedMetaDataOp(CoreOp, stock.ExtractStridedMetaDataOp):
    """Takes a memref apart. `memref.reinterpret_cast` puts it together again."""

    traits = traits_def(
        Pure(),
        ViewOf("source", keeps_base=True, reaches_further=True),
        ResultRanges(descriptor_fields),
    )

    def verify_(self) -> None:
        type = ranked_type(self.source)
        verify_strided(type)
        require(len(self.sizes) == len(type.shape), "gives a size and a stride for each dimension")
        buffer = make_type(type, ())
        require(self.base_buffer.type == buffer, f"gives a base buffer of type {buffer}")


class AssumeAlignmentOp(CoreOp, stock.AssumeAlignmentOp):
    """The same buffer, with a promise about the address of its first element."""

    traits = traits_def(ViewOf("memref", keeps_base=True), ResultRanges(same_layout))

    def verify_(self) -> None:
        verify_alignment(self.alignment)


class DistinctObjectsOp(CoreOp, op="memref.distinct_objects"):
    """The same buffers, with a promise that they do not overlap."""

    buffers = var_operand_def(_ALL_SAME)
    distinct = var_result_def(_ALL_SAME)

    traits = traits_def(Pure())
    assembly_format = "$buffers attr-dict `:` type($buffers)"

    def __init__(self, buffers: Sequence[SSAValue]) -> None:
        super().__init__(operands=[buffers], result_types=[[each.type for each in buffers]])

    def verify_(self) -> None:
        require(self.buffers, "needs at least one operand")
