"""Shapes, strides and offsets of memref types. `None` stands for a dynamic number."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias, cast

from xdsl.dialects.builtin import (
    DYNAMIC_INDEX,
    AffineMapAttr,
    IntegerAttr,
    MemRefType,
    NoneAttr,
    ShapedType,
    StridedLayoutAttr,
    UnrankedMemRefType,
)
from xdsl.ir import Attribute
from xdsl.ir.affine import (
    AffineBinaryOpExpr,
    AffineBinaryOpKind,
    AffineConstantExpr,
    AffineDimExpr,
    AffineExpr,
    AffineMap,
)
from xdsl.utils.hints import isa

__all__ = [
    "AnyMemRef",
    "Extent",
    "Ranked",
    "Strided",
    "Unranked",
    "as_any",
    "as_ranked",
    "contiguous_strides",
    "has_identity_layout",
    "has_unit_inner_stride",
    "is_row_major",
    "make_type",
    "memory_space",
    "product",
    "static_shape",
    "strides_and_offset",
]

Ranked: TypeAlias = MemRefType[Attribute]
Unranked: TypeAlias = UnrankedMemRefType[Attribute]
AnyMemRef: TypeAlias = Ranked | Unranked
Extent: TypeAlias = int | None


class Strided(NamedTuple):
    strides: tuple[Extent, ...]
    offset: Extent


def as_ranked(type: Attribute) -> Ranked | None:
    return cast(Ranked, type) if isinstance(type, MemRefType) else None


def as_any(type: Attribute) -> AnyMemRef | None:
    return cast(AnyMemRef, type) if isinstance(type, MemRefType | UnrankedMemRefType) else None


def static_shape(type: ShapedType) -> tuple[Extent, ...]:
    return tuple(None if size == DYNAMIC_INDEX else size for size in type.get_shape())


def memory_space(type: AnyMemRef) -> Attribute | None:
    """The memory space, or `None` for the default one, which may also be written as 0."""
    space = type.memory_space
    is_zero = isa(space, IntegerAttr) and space.value.data == 0
    return None if is_zero or isinstance(space, NoneAttr) else space


def make_type(like: AnyMemRef, shape: Iterable[Extent], layout: Strided | None = None) -> Ranked:
    """A memref with the element type and memory space of `like`."""
    return MemRefType(
        like.element_type,
        [DYNAMIC_INDEX if size is None else size for size in shape],
        NoneAttr() if layout is None else StridedLayoutAttr(*layout),
        like.memory_space,
    )


def plus(left: Extent, right: Extent) -> Extent:
    return None if left is None or right is None else left + right


def product(*factors: Extent) -> Extent:
    if 0 in factors:
        return 0
    result = 1
    for factor in factors:
        if factor is None:
            return None
        result *= factor
    return result


def contiguous_strides(shape: Sequence[Extent]) -> tuple[Extent, ...]:
    strides: list[Extent] = []
    stride: Extent = 1
    for size in reversed(shape):
        strides.append(stride)
        # As in MLIR, nothing is known about the strides outside an empty dimension.
        stride = product(stride, size or None)
    return tuple(reversed(strides))


def symbol_count(layout: Attribute) -> int:
    """The number of operands that allocating a memref with this layout takes."""
    if isinstance(layout, StridedLayoutAttr):
        return [*layout.get_strides(), layout.get_offset()].count(None)
    return layout.data.num_symbols if isinstance(layout, AffineMapAttr) else 0


def has_identity_layout(type: Ranked) -> bool:
    layout = type.layout
    if isinstance(layout, AffineMapAttr):
        return layout.data.results == AffineMap.identity(len(type.shape)).results
    return isinstance(layout, NoneAttr)


def strides_and_offset(type: Ranked) -> Strided | None:
    """The strides and the offset, or `None` if the layout is not a sum of strides."""
    layout = type.layout
    if isinstance(layout, StridedLayoutAttr):
        return Strided(tuple(layout.get_strides()), layout.get_offset())
    if has_identity_layout(type):
        return Strided(contiguous_strides(static_shape(type)), 0)
    if not isinstance(layout, AffineMapAttr) or len(layout.data.results) != 1:
        return None
    if (terms := _linear_terms(layout.data.results[0])) is None:
        return None
    return Strided(tuple(terms.get(dim, 0) for dim in range(len(type.shape))), terms.get(None, 0))


def _linear_terms(expr: AffineExpr) -> dict[int | None, Extent] | None:
    """The coefficient of each dimension and, under `None`, the constant term."""
    if isinstance(expr, AffineDimExpr):
        return {expr.position: 1}
    if not isinstance(expr, AffineBinaryOpExpr):
        return {None: expr.value if isinstance(expr, AffineConstantExpr) else None}
    left, right = _linear_terms(expr.lhs), _linear_terms(expr.rhs)
    if left is None or right is None:
        return None
    if expr.kind is AffineBinaryOpKind.Add:
        return {key: plus(left.get(key, 0), right.get(key, 0)) for key in left | right}
    for terms, factor in ((left, right), (right, left)):
        if expr.kind is AffineBinaryOpKind.Mul and set(factor) == {None}:
            return {key: product(value, factor[None]) for key, value in terms.items()}
    return None


def has_unit_inner_stride(type: Ranked) -> bool:
    layout = strides_and_offset(type)
    return layout is not None and layout.strides[-1:] in ((), (1,))


def is_row_major(type: Ranked) -> bool:
    """Whether the elements are known to follow each other without gaps, from any offset."""
    if has_identity_layout(type):
        return True
    shape, layout = static_shape(type), strides_and_offset(type)
    if layout is None or None in shape:
        return False
    pairs = zip(layout.strides, contiguous_strides(shape), strict=True)
    return all(size == 1 or a == b for size, (a, b) in zip(shape, pairs, strict=True))


def may_be_equal(left: Extent, right: Extent) -> bool:
    return left is None or right is None or left == right


def have_compatible_shapes(left: AnyMemRef, right: AnyMemRef) -> bool:
    if not (isinstance(left, MemRefType) and isinstance(right, MemRefType)):
        return True
    sizes, others = static_shape(left), static_shape(right)
    return len(sizes) == len(others) and all(map(may_be_equal, sizes, others))
