"""Pieces of custom syntax that ops of several dialects have."""

from collections.abc import Callable, Sequence

from xdsl.dialects.builtin import FunctionType, IndexType
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import IsTerminator
from xdsl.utils.mlir_lexer import MLIRTokenKind

from xgpu.xdsl_ext.internals import peek

__all__ = [
    "parse_arrow_types",
    "parse_body",
    "parse_index",
    "parse_typed_operands",
    "print_arrow_types",
    "print_body",
    "print_typed_operands",
    "print_types",
]


def parse_index(parser: Parser) -> SSAValue:
    return parser.resolve_operand(parser.parse_unresolved_operand(), IndexType())


def parse_typed_operands(parser: Parser) -> Sequence[SSAValue]:
    """`(%a, %b : i32, f32)` or `()`"""
    with parser.in_parens():
        if peek(parser).kind is MLIRTokenKind.R_PAREN:
            return ()
        names = parser.parse_comma_separated_list(
            parser.Delimiter.NONE, parser.parse_unresolved_operand
        )
        parser.parse_punctuation(":")
        start = parser.pos
        types = parser.parse_comma_separated_list(parser.Delimiter.NONE, parser.parse_type)
        return parser.resolve_operands(names, types, start)


def print_typed_operands(printer: Printer, values: Sequence[SSAValue]) -> None:
    with printer.in_parens():
        if values:
            printer.print_list(values, printer.print_ssa_value)
            printer.print_string(" : ")
            printer.print_list([value.type for value in values], printer.print_attribute)


def print_types(printer: Printer, *values: SSAValue, between: str = ", ") -> None:
    printer.print_string(" : ")
    printer.print_list((value.type for value in values), printer.print_attribute, between)


def parse_arrow_types(parser: Parser) -> list[Attribute]:
    """Parse `-> type` or `-> (types)`, if it is there."""
    if not parser.parse_optional_punctuation("->"):
        return []
    types = parser.parse_optional_comma_separated_list(parser.Delimiter.PAREN, parser.parse_type)
    return [parser.parse_type()] if types is None else list(types)


def print_arrow_types(printer: Printer, types: Sequence[Attribute], *, bare: bool = False) -> None:
    """Print `-> (types)`. With `bare`, a single type goes without parentheses."""
    if not types:
        return
    printer.print_string(" -> ")
    if bare and len(types) == 1 and not isinstance(types[0], FunctionType):
        printer.print_attribute(types[0])
    else:
        with printer.in_parens():
            printer.print_list(types, printer.print_attribute)


def parse_body(
    parser: Parser, arguments: Sequence[Parser.Argument], implicit: Callable[[], Operation]
) -> Region:
    """A region whose terminator may be left out."""
    region = parser.parse_region(arguments or None)
    if (block := region.last_block) is None:
        region.add_block(block := Block())
    if block.last_op is None or not block.last_op.has_trait(
        IsTerminator, value_if_unregistered=False
    ):
        block.add_op(implicit())
    return region


def print_body(printer: Printer, region: Region, prefix: str = " ") -> None:
    """Print a region without its arguments, and without a terminator that says nothing."""
    last = region.last_block and region.last_block.last_op
    is_implicit = last is not None and not (last.operands or last.attributes)
    printer.print_string(prefix)
    printer.print_region(region, False, False, not is_implicit)
