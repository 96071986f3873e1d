"""
MLIR's three ways to store an enum.

| generic form         | definition                    |
|----------------------|-------------------------------|
| `#gpu<dim x>`        | `KeywordAttr[Dimension]`      |
| `#nvvm.scope<cta>`   | `AngleEnumAttr[Scope]`        |
| `predicate = 2 : i64`| `prop_def(CodeOf(Predicate))` |
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, ClassVar, Self, TypeVar, cast, get_args

from xdsl.dialects.builtin import IntegerAttr, IntegerType, i64
from xdsl.ir import Attribute, Data, SpacedOpaqueSyntaxAttribute
from xdsl.irdl import AttrConstraint, IntConstraint, VerificationContext
from xdsl.parser import AttrParser, BaseParser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa
from xdsl.utils.mlir_lexer import MLIRTokenKind

from xgpu.xdsl_ext.assembly_format import SpeltConstraint
from xgpu.xdsl_ext.deferred import attr_definition
from xgpu.xdsl_ext.internals import peek

from .constants import integer_attr

__all__ = [
    "AngleEnumAttr",
    "CodeOf",
    "CodedEnum",
    "KeywordAttr",
    "parse_enum",
    "parse_optional_enum",
]

_EnumT = TypeVar("_EnumT", bound=StrEnum)


def parse_optional_enum(parser: BaseParser, enum: type[_EnumT]) -> _EnumT | None:
    """Parse a case of `enum`, bare or quoted. Nothing is consumed if there is none."""
    token = peek(parser)
    if token.kind not in (MLIRTokenKind.BARE_IDENT, MLIRTokenKind.STRING_LIT):
        return None
    try:
        case = enum(token.text.strip('"'))
    except ValueError:
        return None
    parser.parse_optional_identifier_or_str_literal()
    return case


def parse_enum(parser: BaseParser, enum: type[_EnumT]) -> _EnumT:
    if (case := parse_optional_enum(parser, enum)) is None:
        parser.raise_error(f"expected one of: {', '.join(enum)}")
    return case


class CodedEnum(StrEnum):
    """An enum whose cases also have numbers. They are written `NAME = "keyword", code`."""

    code: int

    def __new__(cls, keyword: str, code: int) -> Self:
        case = str.__new__(cls, keyword)
        case._value_ = keyword
        case.code = code
        return case

    @classmethod
    def of(cls, attribute: Attribute) -> Self:
        """The case that an integer attribute stands for."""
        if isa(attribute, IntegerAttr):
            for case in cls:
                if case.code == attribute.value.data:
                    return case
        raise VerifyException(f"{attribute} is no valid {cls.__name__}")

    def attr(self, type: IntegerType = i64) -> IntegerAttr:
        return integer_attr(self.code, type)


@dataclass(frozen=True)
class CodeOf(AttrConstraint[IntegerAttr], SpeltConstraint):
    """An integer that stands for a case of `enum`."""

    enum: type[CodedEnum]
    type: IntegerType = i64

    def verify(self, attr: Attribute, constraint_context: VerificationContext) -> None:
        if attr != self.enum.of(attr).attr(self.type):
            raise VerifyException(f"{attr} must have type {self.type}")

    def parse_attr(self, parser: BaseParser) -> Attribute:
        return parse_enum(parser, self.enum).attr(self.type)

    def print_attr(self, printer: Printer, attr: Attribute) -> None:
        printer.print_identifier_or_string_literal(self.enum.of(attr).value)

    def mapping_type_vars(
        self, type_var_mapping: Mapping[Any, AttrConstraint | IntConstraint]
    ) -> Self:
        return self


class _EnumAttr(Data[_EnumT]):
    """The base of `class ScopeAttr(AngleEnumAttr[Scope], name="nvvm.scope"): ...`"""

    ENUM: ClassVar[type[StrEnum]]

    def __init_subclass__(cls, name: str | None = None) -> None:
        super().__init_subclass__()
        cls.ENUM = get_args(vars(cls)["__orig_bases__"][0])[0]
        if name is not None:
            cls.name = name
            attr_definition(cls)

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> _EnumT:
        return cast(_EnumT, parse_enum(parser, cls.ENUM))

    def print_parameter(self, printer: Printer) -> None:
        printer.print_identifier_or_string_literal(self.data.value)


class KeywordAttr(_EnumAttr[_EnumT], SpacedOpaqueSyntaxAttribute):
    """`#dialect<name case>`, and `case` in an op's format."""


class AngleEnumAttr(_EnumAttr[_EnumT]):
    """`#dialect.name<case>`, and `<case>` in an op's format."""

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> _EnumT:
        with parser.in_angle_brackets():
            return super().parse_parameter(parser)

    def print_parameter(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            super().print_parameter(printer)
