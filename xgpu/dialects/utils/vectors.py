"""Questions about a type that may be a scalar or a vector."""

from typing import cast

from xdsl.dialects.builtin import AnyFloat, IntegerType, VectorType
from xdsl.ir import Attribute, SSAValue

__all__ = [
    "as_vector",
    "bit_width",
    "element_count",
    "is_scalable",
    "scalar_of",
    "scalar_type",
    "with_scalar_type",
]


def as_vector(type: Attribute) -> VectorType[Attribute] | None:
    return cast(VectorType[Attribute], type) if type.__class__ is VectorType else None


def is_scalable(type: Attribute) -> bool:
    return (vector := as_vector(type)) is not None and vector.get_num_scalable_dims() > 0


def element_count(type: Attribute) -> int:
    return 1 if (vector := as_vector(type)) is None else vector.element_count()


def bit_width(type: Attribute) -> int:
    """The bits in an integer, a float or a vector of them; 0 for any other type."""
    scalar = scalar_type(type)
    return (
        scalar.bitwidth * element_count(type) if isinstance(scalar, IntegerType | AnyFloat) else 0
    )


def scalar_type(type: Attribute) -> Attribute:
    """The element type of a vector; any other type itself."""
    return type if (vector := as_vector(type)) is None else vector.element_type


def with_scalar_type(type: Attribute, scalar: Attribute) -> Attribute:
    """`scalar` in the shape of `type`."""
    if (vector := as_vector(type)) is None:
        return scalar
    return VectorType(scalar, vector.shape, vector.scalable_dims)


def scalar_of(value: SSAValue) -> Attribute:
    """The `scalar_type` of a value."""
    return scalar_type(value.type)
