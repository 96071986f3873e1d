"""Ops that merge and split dimensions."""

from collections.abc import Sequence

from xdsl.dialects import memref as stock
from xdsl.dialects.builtin import I64, ArrayAttr, IntegerAttr, MemRefType, i64
from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import prop_def, result_def, traits_def
from xdsl.traits import Pure
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.core.replacing import CoreOp
from xgpu.dialects.utils import Mixed, join_mixed, require, split_mixed
from xgpu.ir import ViewOf

from .base import extents, ranked_type, verify_strided
from .layout import (
    Extent,
    Ranked,
    Strided,
    has_identity_layout,
    make_type,
    may_be_equal,
    product,
    static_shape,
)
from .views import verify_same_memory

__all__ = ["CollapseShapeOp", "ExpandShapeOp"]


def _groups_attr(groups: Sequence[Sequence[int]]) -> Attribute:
    return ArrayAttr(ArrayAttr(IntegerAttr(each, i64) for each in group) for group in groups)


class _ReassociativeOp(CoreOp):
    reassociation = prop_def(ArrayAttr[ArrayAttr[IntegerAttr[I64]]])
    result = result_def(MemRefType)

    traits = traits_def(Pure(), ViewOf("src", keeps_base=True))

    @property
    def groups(self) -> list[list[int]]:
        """For each collapsed dimension, the expanded ones that it stands for."""
        return [[each.value.data for each in group] for group in self.reassociation]

    def verify_shapes(self, collapsed: Ranked, expanded: Ranked) -> None:
        verify_same_memory(self.operands[0], self.result)
        groups, sizes = self.groups, static_shape(expanded)
        require(len(groups) == len(collapsed.shape), "needs a group for each collapsed dimension")
        if not groups:
            return require(set(sizes) <= {1}, "needs sizes of 1 opposite a memref of rank 0")
        listed = [dimension for group in groups for dimension in group]
        is_partition = all(groups) and listed == list(range(len(sizes)))
        require(is_partition, "must list each expanded dimension once, in order")
        for size, group in zip(static_shape(collapsed), groups, strict=True):
            parts = [sizes[dimension] for dimension in group]
            if size != (None if None in parts else product(*parts)):
                raise VerifyException(f"has sizes for dimensions {group} that do not multiply up")

    def verify_layout(self, strides: Sequence[Extent]) -> None:
        source, type = ranked_type(self.operands[0]), ranked_type(self.result)
        if has_identity_layout(source):
            return require(has_identity_layout(type), "must keep the identity layout")
        layout = Strided(tuple(strides), verify_strided(source).offset)
        if verify_strided(type) != layout:
            raise VerifyException(f"must give {make_type(type, static_shape(type), layout)}")


class CollapseShapeOp(_ReassociativeOp, stock.CollapseShapeOp):
    """Merges groups of dimensions, each of which must be contiguous."""

    def __init__(self, source: SSAValue, groups: Sequence[Sequence[int]], type: Attribute) -> None:
        super().__init__(
            operands=[source],
            result_types=[type],
            properties={"reassociation": _groups_attr(groups)},
        )

    def verify_(self) -> None:
        source = ranked_type(self.src)
        self.verify_shapes(ranked_type(self.result), source)
        sizes, strides = static_shape(source), verify_strided(source).strides
        collapsed: list[Extent] = []
        for group in self.groups:
            # The stride of a dimension of size 1 means nothing.
            real = [dimension for dimension in group if sizes[dimension] != 1] or group[:1]
            is_known = sizes[real[-1]] is not None or real[-1] == group[0]
            collapsed.append(step := strides[real[-1]] if is_known else None)
            for dimension in reversed(real):
                is_contiguous = may_be_equal(step, strides[dimension])
                require(is_contiguous, f"cannot merge dimensions {group}, which have gaps")
                step = product(step, sizes[dimension])
        self.verify_layout(collapsed)


class ExpandShapeOp(_ReassociativeOp, stock.ExpandShapeOp):
    """Splits each dimension into a group."""

    assembly_format = (
        "$src $reassociation `output_shape`"
        " custom<DynamicIndexList>($output_shape, $static_output_shape)"
        " attr-dict `:` type($src) `into` type($result)"
    )

    def __init__(
        self,
        source: SSAValue,
        groups: Sequence[Sequence[int]],
        sizes: Sequence[Mixed],
        type: Attribute,
    ) -> None:
        static, dynamic = split_mixed(sizes)
        super().__init__(
            operands=[source, dynamic],
            result_types=[type],
            properties={"reassociation": _groups_attr(groups), "static_output_shape": static},
        )

    @property
    def mixed_sizes(self) -> list[Mixed]:
        return join_mixed(self.static_output_shape, self.output_shape)

    def verify_(self) -> None:
        source, type = ranked_type(self.src), ranked_type(self.result)
        self.verify_shapes(source, type)
        sizes, given = static_shape(type), extents(self.mixed_sizes)
        require(
            len(given) == len(sizes)
            and all(size in (None, other) for size, other in zip(sizes, given, strict=True)),
            "has an output shape that differs from its result's",
        )
        expanded: list[Extent] = [1] * len(sizes)
        for group, stride in zip(self.groups, verify_strided(source).strides, strict=True):
            for dimension in reversed(group):
                expanded[dimension], stride = stride, product(stride, sizes[dimension])
        self.verify_layout(expanded)
