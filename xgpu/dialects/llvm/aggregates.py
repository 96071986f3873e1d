"""Reading and writing the parts of structs, arrays and vectors."""

from collections.abc import Sequence
from functools import lru_cache
from typing import ClassVar, Self

from xdsl.dialects.builtin import I32, I64, DenseArrayBase, VectorType, i32, i64
from xdsl.interfaces import HasFolderInterface
from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import VarConstraint, operand_def, prop_def, result_def, traits_def
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import Pure
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.utils import DialectOp, as_vector, is_scalable, print_types, scalar_type

from .constraints import AGGREGATE, ANY_TYPE, INTEGER, PRIMITIVE, VECTOR
from .syntax import Value, type_of
from .types import ArrayType, StructType


def type_at(container: Attribute, position: Sequence[int]) -> Attribute:
    """The type of the part that `position` leads to, through nested structs and arrays."""
    for index in position:
        if isinstance(container, ArrayType) and 0 <= index < container.size:
            container = container.element_type
        elif isinstance(container, StructType) and 0 <= index < len(container.fields):
            container = container.fields[index]
        elif isinstance(container, ArrayType | StructType):
            raise VerifyException(f"position {index} is out of bounds for {container}")
        else:
            raise VerifyException(f"cannot index into {container}, which is no struct or array")
    return container


def _verify_part(expected: Attribute, actual: Attribute) -> None:
    if actual != expected:
        raise VerifyException(f"the part at this position is {expected}, not {actual}")


def _parse_integers(parser: Parser) -> list[int]:
    return parser.parse_comma_separated_list(parser.Delimiter.SQUARE, parser.parse_integer)


class _ValueAccessOp(DialectOp):
    position = prop_def(DenseArrayBase[I64])

    traits = traits_def(Pure())

    @property
    def indices(self) -> tuple[int, ...]:
        return self.position.get_values()

    @classmethod
    def _parse_container(cls, parser: Parser) -> tuple[Value, list[int], dict[str, Attribute]]:
        container, position = parser.parse_unresolved_operand(), _parse_integers(parser)
        attributes = parser.parse_optional_attr_dict()
        parser.parse_punctuation(":")
        return parser.resolve_operand(container, parser.parse_type()), position, attributes

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_list(reversed(self.operands), printer.print_ssa_value)
        printer.print_string(str(list(self.indices)))
        printer.print_op_attributes(self.attributes)
        print_types(printer, self.operands[0])


@lru_cache(maxsize=256)  # memref descriptors make these the most common ops
def _position(*indices: int) -> Attribute:
    return DenseArrayBase.from_list(i64, indices)


class ExtractValueOp(_ValueAccessOp, HasFolderInterface, op="llvm.extractvalue"):
    """A part of a struct or array."""

    container = operand_def(AGGREGATE)
    res = result_def(ANY_TYPE)

    def __init__(self, container: Value, position: int | Sequence[int]) -> None:
        indices = [position] if isinstance(position, int) else position
        super().__init__(
            operands=[container],
            result_types=[type_at(type_of(container), indices)],
            properties={"position": _position(*indices)},
        )

    def verify_(self) -> None:
        _verify_part(type_at(self.container.type, self.indices), self.res.type)

    def fold(self) -> Sequence[SSAValue] | None:
        """Finds the value that was inserted here, past insertions elsewhere."""
        source, wanted = self.container.owner, self.indices
        seen: set[InsertValueOp] = set()
        while isinstance(source, InsertValueOp) and source not in seen:
            if (written := source.indices) == wanted:
                return (source.value,)
            if written[: len(wanted)] == wanted[: len(written)]:
                break
            seen.add(source)
            source = source.container.owner
        return None

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        container, position, attributes = cls._parse_container(parser)
        return cls(container, position).with_attributes(attributes)


class InsertValueOp(_ValueAccessOp, op="llvm.insertvalue"):
    """A struct or array with one part replaced."""

    T: ClassVar = VarConstraint("T", AGGREGATE)

    container = operand_def(T)
    value = operand_def(PRIMITIVE)
    res = result_def(T)

    def __init__(self, container: Value, value: Value, position: int | Sequence[int]) -> None:
        indices = [position] if isinstance(position, int) else position
        self.init_flat([container, value], [type_of(container)], {"position": _position(*indices)})

    def verify_(self) -> None:
        _verify_part(type_at(self.container.type, self.indices), self.value.type)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        name = parser.parse_unresolved_operand()
        parser.parse_punctuation(",")
        container, position, attributes = cls._parse_container(parser)
        op = cls(
            container, parser.resolve_operand(name, type_at(type_of(container), position)), position
        )
        return op.with_attributes(attributes)


class _ElementAccessOp(DialectOp):
    traits = traits_def(Pure())

    @classmethod
    def _parse_lane(cls, parser: Parser) -> tuple[Value, Value, dict[str, Attribute]]:
        vector = parser.parse_unresolved_operand()
        with parser.in_square_brackets():
            name = parser.parse_unresolved_operand()
            parser.parse_punctuation(":")
            position = parser.resolve_operand(name, parser.parse_type())
        attributes = parser.parse_optional_attr_dict()
        parser.parse_punctuation(":")
        return parser.resolve_operand(vector, parser.parse_type()), position, attributes

    def print(self, printer: Printer) -> None:
        *values, position = self.operands
        printer.print_string(" ")
        printer.print_list(reversed(values), printer.print_ssa_value)
        with printer.in_square_brackets():
            printer.print_ssa_value(position)
            printer.print_string(" : ")
            printer.print_attribute(position.type)
        printer.print_op_attributes(self.attributes)
        print_types(printer, values[0])


class ExtractElementOp(_ElementAccessOp, op="llvm.extractelement"):
    """One lane of a vector."""

    vector = operand_def(VECTOR)
    position = operand_def(INTEGER)
    res = result_def(ANY_TYPE)

    def __init__(self, vector: Value, position: Value) -> None:
        super().__init__(operands=[vector, position], result_types=[scalar_type(type_of(vector))])

    def verify_(self) -> None:
        _verify_part(scalar_type(self.vector.type), self.res.type)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        vector, position, attributes = cls._parse_lane(parser)
        return cls(vector, position).with_attributes(attributes)


class InsertElementOp(_ElementAccessOp, op="llvm.insertelement"):
    """A vector with one lane replaced."""

    T: ClassVar = VarConstraint("T", VECTOR)

    vector = operand_def(T)
    value = operand_def(PRIMITIVE)
    position = operand_def(INTEGER)
    res = result_def(T)

    def __init__(self, vector: Value, value: Value, position: Value) -> None:
        super().__init__(operands=[vector, value, position], result_types=[type_of(vector)])

    def verify_(self) -> None:
        _verify_part(scalar_type(self.vector.type), self.value.type)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        name = parser.parse_unresolved_operand()
        parser.parse_punctuation(",")
        vector, position, attributes = cls._parse_lane(parser)
        op = cls(vector, parser.resolve_operand(name, scalar_type(type_of(vector))), position)
        return op.with_attributes(attributes)


def _shuffled_type(source: Attribute, length: int) -> Attribute:
    if (vector := as_vector(source)) is None or len(vector.shape) != 1:
        raise VerifyException(f"expected a 1-D vector, but got {source}")
    if length == 0:
        raise VerifyException("the mask must not be empty")
    return VectorType(vector.element_type, [length], vector.scalable_dims)


class ShuffleVectorOp(DialectOp, op="llvm.shufflevector"):
    """Picks lanes from two vectors laid end to end. A lane of -1 is poison."""

    T: ClassVar = VarConstraint("T", VECTOR)

    v1 = operand_def(T)
    v2 = operand_def(T)
    mask = prop_def(DenseArrayBase[I32])
    res = result_def(VECTOR)

    traits = traits_def(Pure())

    def __init__(self, v1: Value, v2: Value, mask: Sequence[int]) -> None:
        super().__init__(
            operands=[v1, v2],
            result_types=[_shuffled_type(type_of(v1), len(mask))],
            properties={"mask": DenseArrayBase.from_list(i32, mask)},
        )

    def verify_(self) -> None:
        if self.res.type != (expected := _shuffled_type(self.v1.type, len(self.mask))):
            raise VerifyException(f"must return {expected}, not {self.res.type}")
        if is_scalable(self.v1.type) and any(self.mask.get_values()):
            raise VerifyException("can only splat lane 0 of a scalable vector")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        v1 = parser.parse_unresolved_operand()
        parser.parse_punctuation(",")
        v2, mask = parser.parse_unresolved_operand(), _parse_integers(parser)
        attributes = parser.parse_optional_attr_dict()
        parser.parse_punctuation(":")
        type = parser.parse_type()
        op = cls(parser.resolve_operand(v1, type), parser.resolve_operand(v2, type), mask)
        return op.with_attributes(attributes)

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_list(self.operands, printer.print_ssa_value)
        printer.print_string(f" {list(self.mask.get_values())}")
        printer.print_op_attributes(self.attributes)
        print_types(printer, self.v1)
