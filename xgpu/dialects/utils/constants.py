"""Recognising constants, whichever dialect defines them."""

from functools import lru_cache

from xdsl.dialects.builtin import IndexType, IntegerAttr, IntegerType
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.traits import ConstantLike
from xdsl.utils.hints import isa


def constant_attribute(value: SSAValue) -> Attribute | None:
    op = value.owner
    if isinstance(op, Operation) and op.has_trait(ConstantLike, value_if_unregistered=False):
        return op.get_attr_or_prop("value")
    return None


def constant_integer(value: SSAValue | int) -> int | None:
    if isinstance(value, int):
        return value
    attribute = constant_attribute(value)
    return attribute.value.data if isa(attribute, IntegerAttr) else None


INDEX = IndexType()


@lru_cache(maxsize=1024)
def integer_attr(value: int, type: IntegerType | IndexType = INDEX) -> IntegerAttr:
    """Lowering makes the same few again and again, and xDSL verifies each new attribute."""
    return IntegerAttr(value, type)
