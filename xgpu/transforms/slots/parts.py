"""The parts of LLVM's aggregates, found once for each type however often it is used."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from xdsl.ir import Attribute, Operation

from xgpu.analysis.memory_layout import is_sized, layout_at
from xgpu.dialects import llvm

MOST_ELEMENTS = 16
"""The length of the longest array that is split."""


class Part(NamedTuple):
    type: Attribute
    offset: int
    size: int


class Shape(NamedTuple):
    size: int
    """The bytes that a store writes."""
    stride: int
    alignment: int
    parts: Sequence[Part]
    """The fields of a struct or the elements of a short array. Any other type has none."""


@dataclass(frozen=True)
class _Same:
    """A type that is compared by its address, as its hash takes as long as its fields."""

    address: int
    type: Attribute = field(compare=False)


def shape_of(type: Attribute, user: Operation) -> Shape | None:
    """`None` if `type` has no fixed size."""
    return _shape(_Same(id(type), type), layout_at(user))


def parts_of(type: Attribute, user: Operation) -> Sequence[Part]:
    return shape.parts if (shape := shape_of(type, user)) else ()


@lru_cache(maxsize=64)
def _shape(key: _Same, layout: llvm.DataLayout) -> Shape | None:
    if not is_sized(type := key.type):
        return None
    placed: Sequence[tuple[Attribute, int]] = ()
    if isinstance(type, llvm.StructType):
        placed = list(zip(type.fields, layout.offsets(type), strict=True))
    elif isinstance(type, llvm.ArrayType) and type.size <= MOST_ELEMENTS:
        stride = layout.size(type.element_type)
        placed = [(type.element_type, index * stride) for index in range(type.size)]
    parts = [Part(each, offset, layout.store_size(each)) for each, offset in placed]
    return Shape(layout.store_size(type), layout.size(type), layout.alignment(type), parts)
