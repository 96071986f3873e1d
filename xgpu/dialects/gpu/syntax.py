"""Pieces of syntax that several ops share."""

from collections.abc import Sequence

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

from xgpu.dialects.utils import Parameters, parse_parameters, print_parameters

from .attributes import AddressSpace, AddressSpaceAttr
from .types import AsyncTokenType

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


def parse_attributions(parser: Parser, keyword: str) -> Parameters:
    return (
        parse_parameters(parser, named=True)
        if parser.parse_optional_keyword(keyword)
        else Parameters()
    )


def print_attributions(
    printer: Printer,
    keyword: str,
    arguments: Sequence[BlockArgument],
    attributes: ArrayAttr[DictionaryAttr] | None = None,
) -> None:
    if arguments:
        printer.print_string(f" {keyword}")
        print_parameters(printer, arguments, attributes, colon=" : ")


def verify_attributions(arguments: Sequence[BlockArgument], space: AddressSpace) -> None:
    for argument in arguments:
        if not isa(type := argument.type, MemRefType):
            raise VerifyException(f"a {space} attribution must be a memref, not {type}")
        # A numbered space belongs to a vendor, so nothing is known about it here.
        if isinstance(type.memory_space, AddressSpaceAttr) and type.memory_space.data != space:
            raise VerifyException(f"a {space} attribution cannot be in {type.memory_space}")
