"""Pieces of syntax that several ops share."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeVar

from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, MemRefType
from xdsl.ir import Attribute, BlockArgument, SSAValue
from xdsl.irdl import IRDLOperation
from xdsl.irdl.declarative_assembly_format import (
    CustomDirective,
    ParsingState,
    PrintingState,
    TypeDirective,
    VariadicOperandVariable,
    irdl_custom_directive,
)
from xdsl.parser import Parser, UnresolvedOperand
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa

from .attributes import AddressSpace, AddressSpaceAttr
from .types import AsyncTokenType

_OpT = TypeVar("_OpT", bound=IRDLOperation)

ASYNC = "custom<AsyncDependencies>(type($asyncToken), $asyncDependencies) "


def parse_async(parser: Parser) -> tuple[list[Attribute], list[UnresolvedOperand]]:
    """`async [%a, %b]`, both parts optional: the token's type, if any, and the dependencies."""
    token: list[Attribute] = [AsyncTokenType()] if parser.parse_optional_keyword("async") else []
    dependencies = parser.parse_optional_comma_separated_list(
        parser.Delimiter.SQUARE, parser.parse_unresolved_operand
    )
    return token, dependencies or []


def print_async(printer: Printer, is_async: bool, dependencies: Sequence[SSAValue]) -> None:
    if is_async:
        printer.print_string(" async")
    if dependencies:
        with printer.delimited(" [", "]"):
            printer.print_list(dependencies, printer.print_operand)


@irdl_custom_directive
class AsyncDependencies(CustomDirective):
    token: TypeDirective
    dependencies: VariadicOperandVariable

    def parse(self, parser: Parser, state: ParsingState) -> None:
        token, dependencies = parse_async(parser)
        self.token.set(state, token)
        self.dependencies.set(state, dependencies)

    def print(self, printer: Printer, state: PrintingState, op: IRDLOperation) -> None:
        print_async(printer, bool(self.token.get(op)), self.dependencies.get(op))


class Parameter(NamedTuple):
    """`%name: type {attributes} loc(...)`"""

    argument: Parser.Argument
    attributes: Mapping[str, Attribute]


def parse_parameters(parser: Parser) -> list[Parameter]:
    def parse_one() -> Parameter:
        argument = parser.parse_argument()
        attributes = parser.parse_optional_dictionary_attr_dict()
        argument.location = parser.parse_optional_location() or argument.location
        return Parameter(argument, attributes)

    return parser.parse_comma_separated_list(parser.Delimiter.PAREN, parse_one)


def parse_attributions(parser: Parser, keyword: str) -> list[Parameter]:
    return parse_parameters(parser) if parser.parse_optional_keyword(keyword) else []


def dictionaries(each: Sequence[Mapping[str, Attribute]]) -> ArrayAttr[DictionaryAttr] | None:
    """The attributes of some parameters as a property, which is left out if there are none."""
    return ArrayAttr(map(DictionaryAttr, each)) if any(each) else None


def print_parameters(
    printer: Printer,
    arguments: Sequence[BlockArgument],
    attributes: ArrayAttr[DictionaryAttr] | None,
    colon: str = ": ",
) -> None:
    def print_one(index: int) -> None:
        argument = arguments[index]
        printer.print_block_argument(argument, print_type=False)
        printer.print_string(colon)
        printer.print_attribute(argument.type)
        if attributes is not None and index < len(attributes):
            printer.print_op_attributes(attributes.data[index].data)
        if printer.print_debuginfo:
            printer.print_string(" ")
            printer.print_attribute(argument.location)

    with printer.in_parens():
        printer.print_list(range(len(arguments)), print_one)


def print_attributions(
    printer: Printer,
    keyword: str,
    arguments: Sequence[BlockArgument],
    attributes: ArrayAttr[DictionaryAttr] | None = None,
) -> None:
    if arguments:
        printer.print_string(f" {keyword}")
        print_parameters(printer, arguments, attributes, " : ")


def verify_attributions(arguments: Sequence[BlockArgument], space: AddressSpace) -> None:
    for argument in arguments:
        if not isa(type := argument.type, MemRefType):
            raise VerifyException(f"a {space} attribution must be a memref, not {type}")
        # A numbered space belongs to a vendor, so nothing is known about it here.
        if isinstance(type.memory_space, AddressSpaceAttr) and type.memory_space.data != space:
            raise VerifyException(f"a {space} attribution cannot be in {type.memory_space}")


def with_attributes(op: _OpT, entries: Mapping[str, Attribute]) -> _OpT:
    """`op`, given a parsed attribute dictionary, in which its properties may be too."""
    properties = op.get_irdl_definition().properties
    for name, value in entries.items():
        (op.properties if name in properties else op.attributes)[name] = value
    return op
