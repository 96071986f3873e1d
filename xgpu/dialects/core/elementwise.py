"""Types of ops that work on a scalar, or on each element of a vector or a tensor."""

from typing import Any, cast

from xdsl.dialects.builtin import (
    AnyFloat,
    ContainerType,
    IndexType,
    MemRefType,
    SignlessIntegerConstraint,
    TensorType,
    UnrankedTensorType,
    VectorType,
    container_of,
)
from xdsl.ir import Attribute
from xdsl.irdl import base
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.type import have_compatible_shape

FLOATS = container_of(AnyFloat)
INTEGERS = container_of(SignlessIntegerConstraint)
INTEGERS_OR_INDICES = container_of(SignlessIntegerConstraint | base(IndexType))


def element_of(type: Attribute) -> Attribute:
    is_container = isinstance(type, ContainerType)
    return cast("ContainerType[Attribute]", type).get_element_type() if is_container else type


def with_element(type: Attribute, element: Attribute) -> Attribute:
    """The type that has the shape of `type`, and `element`s in it."""
    if not isinstance(type, VectorType | TensorType | UnrankedTensorType):
        return element
    shaped = cast("VectorType | TensorType | UnrankedTensorType", type)
    names = (name for name, _ in shaped.get_irdl_definition().parameters)
    pairs = zip(names, shaped.parameters, strict=True)
    return cast(Any, shaped).new([element if n == "element_type" else old for n, old in pairs])


def verify_same_shape(first: Attribute, second: Attribute) -> None:
    if with_element(second, element_of(first)) == first:
        return
    kinds: tuple[Any, ...] = (TensorType, UnrankedTensorType), MemRefType
    may_be_dynamic = any(isinstance(first, kind) and isinstance(second, kind) for kind in kinds)
    if not (may_be_dynamic and have_compatible_shape(first, second)):
        raise VerifyException(f"needs types of one shape, not {first} and {second}")
