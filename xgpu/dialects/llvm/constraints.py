"""The classes of types that ops accept."""

from xdsl.dialects.builtin import i1
from xdsl.ir import Attribute

from xgpu.dialects.utils import Satisfies, as_vector

from .types import (
    ArrayType,
    FunctionType,
    LabelType,
    MetadataType,
    PointerType,
    StructType,
    TargetExtType,
    TokenType,
    VoidType,
    is_compatible,
    is_float,
    is_integer,
)


def vector_of(element: Satisfies) -> Satisfies:
    def holds(type: Attribute) -> bool:
        vector = as_vector(type)
        return vector is not None and len(vector.shape) == 1 and element.holds(vector.element_type)

    return Satisfies(f"a 1-D vector whose element is {element.summary}", holds)


def scalar_or_vector_of(element: Satisfies) -> Satisfies:
    is_scalar, is_vector = element.holds, vector_of(element).holds
    return Satisfies(
        f"{element.summary} or a 1-D vector of them", lambda t: is_scalar(t) or is_vector(t)
    )


def _is_llvm_type(type: Attribute) -> bool:
    """Whether the outermost type is one of LLVM's. Ops look no deeper."""
    if (vector := as_vector(type)) is not None:
        return len(vector.shape) == 1
    return isinstance(type, StructType | ArrayType | FunctionType) or is_compatible(type)


def _is_loadable(type: Attribute) -> bool:
    match type:
        case VoidType() | FunctionType() | TokenType() | LabelType() | MetadataType():
            return False
        case StructType():
            return not type.is_opaque
        case TargetExtType():
            return type.supports_memory_ops
        case _:
            return _is_llvm_type(type)


ANY_TYPE = Satisfies("an LLVM type", _is_llvm_type)
PRIMITIVE = Satisfies(
    "an LLVM value type", lambda t: _is_llvm_type(t) and not isinstance(t, VoidType | FunctionType)
)
LOADABLE = Satisfies("an LLVM type with a size", _is_loadable)
AGGREGATE = Satisfies("an LLVM struct or array", lambda t: isinstance(t, StructType | ArrayType))
NON_AGGREGATE = Satisfies(
    "an LLVM type that is no struct or array", lambda t: _is_llvm_type(t) and not AGGREGATE.holds(t)
)
INTEGER = Satisfies("a signless integer", is_integer)
FLOAT = Satisfies("an LLVM float", is_float)
POINTER = Satisfies("an LLVM pointer", lambda type: isinstance(type, PointerType))
VECTOR = vector_of(
    Satisfies(
        "an integer, a float or a pointer",
        lambda type: is_integer(type) or is_float(type) or isinstance(type, PointerType),
    )
)
INTEGER_LIKE = scalar_or_vector_of(INTEGER)
FLOAT_LIKE = scalar_or_vector_of(FLOAT)
POINTER_LIKE = scalar_or_vector_of(POINTER)
BOOL_LIKE = scalar_or_vector_of(Satisfies("an i1", lambda type: type == i1))
