"""Ops that give another view of the same memory."""

from typing import Self

from xdsl.dialects import memref as stock
from xdsl.dialects.builtin import AffineMapAttr, IndexType, IntegerType, MemRefType, i8
from xdsl.dialects.utils import DynamicIndexList
from xdsl.ir import Attribute, SSAValue
from xdsl.ir.affine import AffineDimExpr, AffineMap
from xdsl.irdl import operand_def, prop_def, result_def, traits_def, var_operand_def
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import Pure
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.core.replacing import CoreOp
from xgpu.dialects.utils import SEGMENTED, Mixed, join_mixed, print_types, require
from xgpu.ir import Reads, ResultRanges, ViewOf
from xgpu.xdsl_ext.builtin.affine_syntax import map_text, parse_map

from .base import (
    ANY_MEMREF,
    I64_ARRAY,
    any_type,
    extents,
    parse_memref_type,
    ranked_type,
    verify_strided,
)
from .layout import (
    Ranked,
    Strided,
    as_ranked,
    has_identity_layout,
    have_compatible_shapes,
    make_type,
    may_be_equal,
    memory_space,
    plus,
    product,
    static_shape,
    strides_and_offset,
)
from .ranges import given_layout, same_layout

__all__ = [
    "CastOp",
    "MemorySpaceCastOp",
    "ReinterpretCastOp",
    "ReshapeOp",
    "SubviewOp",
    "TransposeOp",
    "ViewOp",
]


def verify_same_memory(source: SSAValue, result: SSAValue) -> None:
    old, new = any_type(source), any_type(result)
    require(old.element_type == new.element_type, "cannot change the element type")
    require(memory_space(old) == memory_space(new), "cannot change the memory space")


class _CastOp(CoreOp):
    source = operand_def(ANY_MEMREF)
    dest = result_def(ANY_MEMREF)

    traits = traits_def(Pure(), ViewOf("source", keeps_base=True), ResultRanges(same_layout))
    assembly_format = "$source attr-dict `:` type($source) `to` type($dest)"


class CastOp(_CastOp, stock.CastOp):
    """Forgets or asserts a rank, sizes, strides or an offset."""

    def __init__(self, source: SSAValue, type: Attribute) -> None:
        super().__init__(operands=[source], result_types=[type])

    def verify_(self) -> None:
        verify_same_memory(self.source, self.dest)
        old, new = as_ranked(self.source.type), as_ranked(self.dest.type)
        if old is None or new is None:
            return require(old is not new, "needs a ranked source or result")
        require(have_compatible_shapes(old, new), "cannot change the shape")
        if old.layout != new.layout:
            before, after = verify_strided(old), verify_strided(new)
            require(may_be_equal(before.offset, after.offset), "cannot change the offset")
            dimensions = zip(
                static_shape(old), static_shape(new), *(before[0], after[0]), strict=True
            )
            for size, new_size, stride, new_stride in dimensions:
                is_kept = 1 in (size, new_size) or may_be_equal(stride, new_stride)
                require(is_kept, "cannot change a stride")


class MemorySpaceCastOp(_CastOp, stock.MemorySpaceCastOp):
    """The same memory, through a pointer of another address space."""

    def verify_(self) -> None:
        old, new = any_type(self.source), any_type(self.dest)
        is_kept = old.parameters[:-1] == new.parameters[:-1]
        require(is_kept, "can change nothing but the memory space")


class _StridedViewOp(CoreOp):
    source = operand_def(ANY_MEMREF)
    offsets = var_operand_def(IndexType)
    sizes = var_operand_def(IndexType)
    strides = var_operand_def(IndexType)
    static_offsets = prop_def(I64_ARRAY)
    static_sizes = prop_def(I64_ARRAY)
    static_strides = prop_def(I64_ARRAY)
    result = result_def(MemRefType)

    traits = traits_def(Pure())
    irdl_options = SEGMENTED
    custom_directives = (DynamicIndexList,)

    @property
    def mixed_offsets(self) -> list[Mixed]:
        return join_mixed(self.static_offsets, self.offsets)

    @property
    def mixed_sizes(self) -> list[Mixed]:
        return join_mixed(self.static_sizes, self.sizes)

    @property
    def mixed_strides(self) -> list[Mixed]:
        return join_mixed(self.static_strides, self.strides)

    def verify_lists(self, offsets: int, rank: int) -> None:
        verify_same_memory(self.source, self.result)
        lengths = len(self.mixed_offsets), len(self.mixed_sizes), len(self.mixed_strides)
        if lengths != (offsets, rank, rank):
            raise VerifyException(f"needs {offsets} offsets, {rank} sizes and {rank} strides")
        for number in extents(self.mixed_offsets + self.mixed_sizes):
            require(number is None or number >= 0, "cannot have a negative offset or size")


class ReinterpretCastOp(_StridedViewOp, stock.ReinterpretCastOp):
    """Keeps the pointers of a memref, and replaces its offset, sizes and strides."""

    traits = traits_def(
        ViewOf("source", keeps_base=True, reaches_further=True), ResultRanges(given_layout)
    )

    assembly_format = (
        "$source `to` `offset` `` `:` custom<DynamicIndexList>($offsets, $static_offsets)"
        " `` `,` `sizes` `` `:` custom<DynamicIndexList>($sizes, $static_sizes)"
        " `` `,` `strides` `` `:` custom<DynamicIndexList>($strides, $static_strides)"
        " attr-dict `:` type($source) `to` type($result)"
    )

    def verify_(self) -> None:
        type = ranked_type(self.result)
        self.verify_lists(1, len(type.shape))
        strides, offset = verify_strided(type)
        for what, stated, given in (
            ("size", static_shape(type), self.mixed_sizes),
            ("offset", [offset], self.mixed_offsets),
            ("stride", strides, self.mixed_strides),
        ):
            for number, actual in zip(stated, extents(given), strict=True):
                if number is not None and number != actual:
                    shown = "a dynamic one" if actual is None else actual
                    raise VerifyException(f"has {what} {number} in its type, but is given {shown}")


class SubviewOp(_StridedViewOp, stock.SubviewOp):
    """A strided part of a memref. The result may lack dimensions of size 1."""

    traits = traits_def(ViewOf("source", keeps_base=True))

    assembly_format = (
        "$source `` custom<DynamicIndexList>($offsets, $static_offsets)"
        " custom<DynamicIndexList>($sizes, $static_sizes)"
        " custom<DynamicIndexList>($strides, $static_strides)"
        " attr-dict `:` type($source) `to` type($result)"
    )

    def full_type(self) -> Ranked:
        """The result's type, if no dimension were dropped."""
        source = ranked_type(self.source)
        strides, offset = verify_strided(source)
        for start, stride in zip(extents(self.mixed_offsets), strides, strict=True):
            offset = plus(offset, product(start, stride))
        strides = tuple(map(product, strides, extents(self.mixed_strides)))
        return make_type(source, extents(self.mixed_sizes), Strided(strides, offset))

    def kept_dimensions(self) -> list[int]:
        """The dimension of the source for each dimension of the result."""
        full, type = self.full_type(), ranked_type(self.result)
        (strides, offset), layout = verify_strided(full), verify_strided(type)
        wanted = list(zip(static_shape(type), layout.strides, strict=True))
        kept: list[int] = []
        fits = offset == layout.offset
        for dimension, size in reversed(list(enumerate(static_shape(full)))):
            if wanted and wanted[-1] == (size, strides[dimension]):
                wanted.pop()
                kept.insert(0, dimension)
            else:
                fits &= size == 1
        if wanted or not fits:
            raise VerifyException(f"must give {full}, or that without dimensions of size 1")
        return kept

    def verify_(self) -> None:
        if (source := as_ranked(self.source.type)) is None:
            raise VerifyException("needs a ranked source")
        self.verify_lists(len(source.shape), len(source.shape))
        self.kept_dimensions()
        lists = map(extents, (self.mixed_offsets, self.mixed_sizes, self.mixed_strides))
        for bound, start, size, stride in zip(static_shape(source), *lists, strict=True):
            last = start if not size or stride is None else plus(start, (size - 1) * stride)
            for index in (start, last) if size != 0 else ():
                if bound is not None and index is not None and not 0 <= index < bound:
                    raise VerifyException(f"reaches index {index} of a dimension of size {bound}")


class ViewOp(CoreOp, stock.ViewOp):
    """A contiguous memref of any type within a buffer of bytes."""

    source = operand_def(MemRefType.constr(i8))

    traits = traits_def(Pure(), ViewOf("source"))

    def verify_(self) -> None:
        old, new = ranked_type(self.source), ranked_type(self.result)
        require(len(old.shape) == 1, "needs a one-dimensional source")
        require(has_identity_layout(old) and has_identity_layout(new), "needs identity layouts")
        require(memory_space(old) == memory_space(new), "cannot change the memory space")
        count = static_shape(new).count(None)
        require(len(self.sizes) == count, f"needs {count} sizes, one for each dynamic dimension")


class ReshapeOp(CoreOp, op="memref.reshape"):
    """A contiguous memref in the shape that another memref holds."""

    source = operand_def(ANY_MEMREF)
    shape = operand_def(MemRefType)
    result = result_def(ANY_MEMREF)

    traits = traits_def(Reads("shape"), ViewOf("source", keeps_base=True))
    assembly_format = "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)"

    def __init__(self, source: SSAValue, shape: SSAValue, type: Attribute) -> None:
        super().__init__(operands=[source, shape], result_types=[type])

    def verify_(self) -> None:
        old, new, shape = any_type(self.source), any_type(self.result), ranked_type(self.shape)
        require(old.element_type == new.element_type, "cannot change the element type")
        is_list = len(shape.shape) == 1 and isinstance(shape.element_type, IntegerType | IndexType)
        require(is_list, "needs a one-dimensional memref of integers as the shape")
        for type in (old, new):
            ranked = as_ranked(type)
            require(ranked is None or has_identity_layout(ranked), "needs identity layouts")
        if (ranked := as_ranked(new)) is not None:
            rank = len(ranked.shape)
            require(static_shape(shape) == (rank,), f"needs a shape of length {rank}")


class TransposeOp(CoreOp, op="memref.transpose"):
    """Permutes the dimensions, by permuting sizes and strides."""

    in_ = operand_def(MemRefType)
    permutation = prop_def(AffineMapAttr)
    result = result_def(MemRefType)

    traits = traits_def(Pure(), ViewOf("in_", keeps_base=True))

    def __init__(self, source: SSAValue, permutation: AffineMap, type: Attribute) -> None:
        super().__init__(
            operands=[source],
            result_types=[type],
            properties={"permutation": AffineMapAttr(permutation)},
        )

    @property
    def order(self) -> list[int]:
        """The dimension of the source for each dimension of the result."""
        results = self.permutation.data.results
        return [each.position if isinstance(each, AffineDimExpr) else -1 for each in results]

    def verify_(self) -> None:
        old, new, order = ranked_type(self.in_), ranked_type(self.result), self.order
        verify_same_memory(self.in_, self.result)
        rank = len(old.shape)
        is_permutation = sorted(order) == list(range(rank))
        require(is_permutation and self.permutation.data.num_dims == rank, "needs a permutation")
        (strides, offset), sizes = verify_strided(old), static_shape(old)
        layout = Strided(tuple(strides[each] for each in order), offset)
        expected = make_type(old, [sizes[each] for each in order], layout)
        if new.shape != expected.shape or strides_and_offset(new) != layout:
            raise VerifyException(f"must give {expected}")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        name, permutation = parser.parse_unresolved_operand(), parse_map(parser)
        attributes = parser.parse_optional_attr_dict()
        source = parser.resolve_operand(name, parse_memref_type(parser))
        op = cls(source, permutation, parse_memref_type(parser, "to"))
        return op.with_attributes(attributes)

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_operand(self.in_)
        printer.print_string(f" {map_text(self.permutation.data)}")
        printer.print_op_attributes(self.attributes)
        print_types(printer, self.in_, self.result, between=" to ")
