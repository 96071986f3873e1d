"""Types and checks that the ops of the vector dialect share."""

from collections.abc import Iterable
from typing import TypeAlias, cast

from xdsl.dialects.builtin import (
    AnyFloat,
    ArrayAttr,
    BoolAttr,
    IndexType,
    IntegerType,
    VectorType,
    i1,
)
from xdsl.dialects.vector import CombiningKindAttr, CombiningKindFlag
from xdsl.ir import Attribute, SSAValue
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.core.replacing import CoreOp
from xgpu.dialects.utils import as_vector, scalar_of

__all__ = [
    "CombiningKindAttr",
    "CombiningKindFlag",
    "MaskableOp",
    "Vector",
    "dimensions",
    "shape_of",
]

Vector: TypeAlias = VectorType[Attribute]
Dimension: TypeAlias = tuple[int, bool]
"""A size, and whether it is scalable."""

MASK = VectorType.constr(i1)


def vector_type(value: SSAValue) -> Vector:
    """The type of a value that is known to be a vector."""
    return cast(Vector, value.type)


def shape_of(value: SSAValue) -> tuple[int, ...]:
    """The dimensions of a type; a scalar has none."""
    return () if (type := as_vector(value.type)) is None else type.get_shape()


def dimensions(type: Attribute) -> list[Dimension]:
    if (vector := as_vector(type)) is None:
        return []
    return list(zip(vector.get_shape(), vector.get_scalable_dims(), strict=True))


def make_vector(element: Attribute, dimensions: Iterable[Dimension]) -> Vector:
    listed = list(dimensions)
    scalable = ArrayAttr(BoolAttr.from_bool(flag) for _, flag in listed)
    return VectorType(element, [size for size, _ in listed], scalable)


def vector_or_scalar(element: Attribute, dimensions: Iterable[Dimension]) -> Attribute:
    vector = make_vector(element, dimensions)
    return vector if vector.shape.data else element


def mask_for(type: Attribute) -> Vector:
    return make_vector(i1, dimensions(type))


def verify_type(value: SSAValue, expected: Attribute, role: str = "result") -> None:
    if value.type != expected:
        raise VerifyException(f"needs {expected} as its {role}, not {value.type}")


def verify_same_elements(*values: SSAValue) -> None:
    if len(set(map(scalar_of, values))) > 1:
        raise VerifyException("cannot mix element types")


def verify_nonzero_rank(*values: SSAValue) -> None:
    for value in values:
        if not shape_of(value):
            raise VerifyException(f"needs a vector that has dimensions, not {value.type}")


def verify_kind(kind: CombiningKindAttr, element: Attribute) -> None:
    if kind.data in (CombiningKindFlag.ADD, CombiningKindFlag.MUL):
        suits = isinstance(element, AnyFloat | IntegerType | IndexType)
    else:
        suits = isinstance(
            element, AnyFloat if kind.data.endswith("f") else IntegerType | IndexType
        )
    if not suits:
        raise VerifyException(f"of kind '{kind.data}' does not work on {element}")


class MaskableOp(CoreOp):
    """An op that can stand in a `vector.mask`."""

    def mask_type(self) -> Vector:
        """The type of the mask that it takes."""
        raise NotImplementedError
