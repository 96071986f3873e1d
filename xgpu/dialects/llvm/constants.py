"""Constants."""

from collections.abc import Sequence
from math import prod
from typing import Self, cast

from xdsl.dialects.builtin import (
    AnyFloat,
    ArrayAttr,
    BytesAttr,
    ContainerType,
    DenseIntOrFPElementsAttr,
    DenseResourceAttr,
    FloatAttr,
    IndexType,
    IntegerAttr,
    IntegerType,
    ShapedType,
    StringAttr,
    VectorType,
    i8,
)
from xdsl.interfaces import HasFolderInterface
from xdsl.ir import Attribute, TypedAttribute
from xdsl.irdl import prop_def, result_def, traits_def
from xdsl.traits import ConstantLike, Pure
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa

from xgpu.dialects.utils import DialectOp, as_vector, is_scalable, scalar_type
from xgpu.xdsl_ext.builtin.attributes import SparseElementsAttr, WideElementsAttr
from xgpu.xdsl_ext.builtin.literals import is_splat

from .attributes import PoisonAttr, UndefAttr, ZeroAttr
from .constraints import ANY_TYPE
from .types import ArrayType, StructType, TargetExtType, TokenType

String = StringAttr | BytesAttr
"""A string constant. xDSL holds one that is not UTF-8 as bytes."""


class ConstantOp(DialectOp, HasFolderInterface, op="llvm.mlir.constant"):
    """A number, a string, or a vector, array or struct of them."""

    value = prop_def()
    res = result_def(ANY_TYPE)

    traits = traits_def(Pure(), ConstantLike())
    assembly_format = "`(` $value `)` attr-dict `:` type($res)"

    def __init__(self, value: Attribute, type: Attribute | None = None) -> None:
        """The result has the type of `value`, unless another is given."""
        if type is None:
            type = cast(TypedAttribute, value).get_type()
        self.init_flat([], [type], {"value": value})

    @classmethod
    def integer(cls, value: int, type: Attribute) -> Self:
        """`value`, wrapped to the integer `type`, or in each lane of the vector `type`."""
        element = cast(IntegerType, scalar_type(type))
        scalar = IntegerAttr(value, element, truncate_bits=True)
        if as_vector(type) is None:
            return cls(scalar)
        vector = cast(VectorType[IntegerType], type)
        return cls(DenseIntOrFPElementsAttr.from_list(vector, [scalar.value.data]))

    @classmethod
    def floating(cls, value: float, type: Attribute) -> Self:
        """`value`, rounded to the float `type`, or in each lane of the vector `type`."""
        if as_vector(type) is None:
            return cls(FloatAttr(value, cast(AnyFloat, type)))
        return cls(DenseIntOrFPElementsAttr.from_list(cast(VectorType[AnyFloat], type), [value]))

    def fold(self) -> Sequence[Attribute]:
        return (self.value,)

    def verify_(self) -> None:
        value, type = self.value, self.res.type
        if isinstance(value, String):
            verify_string_type(value, type)
        elif isinstance(type, TargetExtType):
            raise VerifyException("cannot have a target extension type")
        elif isinstance(type, StructType):
            _verify_struct(value, type)
        elif isa(value, IntegerAttr):
            if not isinstance(type, IntegerType):
                raise VerifyException(f"has an integer value, but the type {type}")
        elif isa(value, FloatAttr):
            _verify_element(value.type, _flatten(type)[1])
        elif isinstance(value, SparseElementsAttr):
            _verify_elements(value.dense, type)
        elif isa(value, DenseIntOrFPElementsAttr) or isinstance(
            value, DenseResourceAttr | WideElementsAttr
        ):
            _verify_elements(value, type)
        elif isa(value, ArrayAttr[Attribute]):
            _verify_nested(value, type)
        else:
            raise VerifyException("needs an integer, a float, a string, elements or an array")


def string_type(value: String) -> ArrayType:
    data = value.data
    return ArrayType(
        len(data if isinstance(data, bytes) else data.encode(errors="surrogateescape")), i8
    )


def verify_string_type(value: String, type: Attribute) -> None:
    if type != (expected := string_type(value)):
        raise VerifyException(f"holds a string of type {expected}, not {type}")


def _flatten(type: Attribute) -> tuple[int, Attribute]:
    """The number and type of the scalars in nested arrays and vectors."""
    count = 1
    while isinstance(type, ArrayType):
        count, type = count * type.size, type.element_type
    if (vector := as_vector(type)) is not None:
        return count * prod(vector.get_shape()), vector.element_type
    return count, type


def _verify_element(given: Attribute, expected: Attribute) -> None:
    """Check a value's element type. A float that LLVM lacks is held as an integer of its width."""
    if isinstance(given, AnyFloat):
        if isinstance(expected, AnyFloat) and expected != given:
            raise VerifyException(f"has a value of type {given}, but holds {expected}")
        if isinstance(expected, IntegerType) and expected.bitwidth != given.bitwidth:
            raise VerifyException(f"needs i{given.bitwidth} to hold {given}, not {expected}")
    elif isinstance(given, IntegerType | IndexType) and not isinstance(expected, IntegerType):
        raise VerifyException(f"has integer elements, but holds {expected}")


def _verify_elements(
    value: DenseIntOrFPElementsAttr | DenseResourceAttr | WideElementsAttr, type: Attribute
) -> None:
    if not isinstance(type, ArrayType) and as_vector(type) is None:
        raise VerifyException(f"has elements, so it needs a vector or array type, not {type}")
    count, element = _flatten(type)
    innermost = type
    while isinstance(innermost, ArrayType):
        innermost = innermost.element_type
    if is_scalable(innermost):
        if isinstance(value, DenseResourceAttr | WideElementsAttr) or not is_splat(value):
            raise VerifyException("can fill a scalable vector only with a splat")
    elif count != (given := cast(ShapedType, value.type).element_count()):
        raise VerifyException(f"has {given} elements, but its type has {count}")
    _verify_element(cast(ContainerType, value.type).get_element_type(), element)


def _verify_struct(value: Attribute, type: StructType) -> None:
    if not isa(value, ArrayAttr[Attribute]) or len(value) != len(type.fields):
        raise VerifyException(f"needs an array of {len(type.fields)} values for {type}")
    for index, (part, field) in enumerate(zip(value, type.fields, strict=True)):
        if not isinstance(field, IntegerType | AnyFloat):
            raise VerifyException(f"supports only integer and float fields, not {field}")
        if not (isa(part, IntegerAttr) or isa(part, FloatAttr)) or part.type != field:
            raise VerifyException(f"needs a value of type {field} for field {index}")


def _verify_nested(value: Attribute, type: Attribute) -> None:
    """Check the value of an array of structs, which is spelt as nested lists."""
    if isinstance(value, ZeroAttr | UndefAttr):
        return
    if not isinstance(type, ArrayType | StructType):
        raise VerifyException(f"has a list of values, which needs structs as elements, not {type}")
    size = type.size if isinstance(type, ArrayType) else len(type.fields)
    if not isa(value, ArrayAttr[Attribute]) or len(value) != size:
        raise VerifyException(f"needs a list of {size} values for {type}")
    if isinstance(type, ArrayType):
        for part in value:
            _verify_nested(part, type.element_type)


class _UniformOp(DialectOp):
    res = result_def(ANY_TYPE)

    traits = traits_def(Pure(), ConstantLike())
    assembly_format = "attr-dict `:` type($res)"

    def __init__(self, type: Attribute) -> None:
        super().__init__(result_types=[type])


class UndefOp(_UniformOp, HasFolderInterface, op="llvm.mlir.undef"):
    """Any value, and maybe another at each use."""

    def fold(self) -> Sequence[Attribute]:
        return (UndefAttr(),)


class PoisonOp(_UniformOp, HasFolderInterface, op="llvm.mlir.poison"):
    """A value that spoils whatever is computed from it."""

    def fold(self) -> Sequence[Attribute]:
        return (PoisonAttr(),)


class ZeroOp(_UniformOp, HasFolderInterface, op="llvm.mlir.zero"):
    """All bits clear: zero, a null pointer, or an aggregate of them."""

    def fold(self) -> Sequence[Attribute]:
        return (ZeroAttr(),)

    def verify_(self) -> None:
        if isinstance(self.res.type, TargetExtType) and not self.res.type.has_zero:
            raise VerifyException(f"{self.res.type} has no zero value")


class NoneTokenOp(DialectOp, op="llvm.mlir.none"):
    """The empty token."""

    res = result_def(TokenType)

    traits = traits_def(Pure())
    assembly_format = "attr-dict `:` type($res)"

    def __init__(self) -> None:
        super().__init__(result_types=[TokenType()])
