"""Syntax and checks that ops with regions share."""

from collections.abc import Sequence

from xdsl.dialects.builtin import DYNAMIC_INDEX, IndexType
from xdsl.dialects.utils import parse_assignment, print_assignment
from xdsl.ir import Attribute, Block, BlockArgument, Operation, Region, SSAValue
from xdsl.parser import Parser, UnresolvedOperand
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.utils import MixedList, parse_arrow_types, parse_index

Assignments = Sequence[tuple[Parser.UnresolvedArgument, UnresolvedOperand]]
Body = Region | Sequence[Block] | Sequence[Operation]


def verify_types(what: str, values: Sequence[SSAValue], expected: Sequence[Attribute]) -> None:
    if (actual := tuple(value.type for value in values)) != tuple(expected):
        wanted, found = (", ".join(map(str, types)) for types in (expected, actual))
        raise VerifyException(f"needs {what} of types ({wanted}), not ({found})")


def terminator(region: Region) -> Operation:
    """The last op of a region with one block."""
    last = region.block.last_op
    assert last is not None
    return last


def verify_alternatives(op: Operation) -> None:
    """Check that each region of `op` yields its results."""
    for region in op.regions:
        if region.first_block is not None:
            verify_types("block arguments", region.block.args, ())
            verify_types("to yield values", terminator(region).operands, op.result_types)
        elif op.results:
            raise VerifyException("has results, so it needs an 'else'")


def verify_loop(op: Operation, counter: Attribute, initial: Sequence[SSAValue]) -> None:
    (body,) = op.regions
    verify_types("initial values", initial, op.result_types)
    verify_types("block arguments", body.block.args, (counter, *op.result_types))
    verify_types("to yield values", terminator(body).operands, op.result_types)


def parse_induction_variables(parser: Parser) -> list[Parser.Argument]:
    """Read `(%i, %j)`."""
    return parser.parse_comma_separated_list(
        parser.Delimiter.PAREN,
        lambda: parser.parse_argument(expect_type=False).resolve(IndexType()),
    )


def parse_mixed_list(parser: Parser) -> list[SSAValue | int]:
    """Read `(4, %n)`."""

    def item() -> SSAValue | int:
        start, number = parser.pos, parser.parse_optional_integer(allow_boolean=False)
        if number is not None and not DYNAMIC_INDEX < number < 2**63:
            parser.raise_error("this number does not fit in an index", start)
        return parse_index(parser) if number is None else number

    return parser.parse_comma_separated_list(parser.Delimiter.PAREN, item)


def print_mixed_list(printer: Printer, prefix: str, items: MixedList) -> None:
    def print_one(item: SSAValue | int) -> None:
        if isinstance(item, int):
            printer.print_string(str(item))
        else:
            printer.print_operand(item)

    printer.print_string(prefix)
    with printer.in_parens():
        printer.print_list(items, print_one)


def parse_assignments(parser: Parser) -> Assignments:
    """Read `(%argument = %operand, ...)`."""
    paren = parser.Delimiter.PAREN
    return parser.parse_comma_separated_list(paren, lambda: parse_assignment(parser))


def resolve_assignments(
    parser: Parser, assignments: Assignments, types: Sequence[Attribute]
) -> tuple[list[Parser.Argument], list[SSAValue]]:
    if len(assignments) != len(types):
        parser.raise_error(f"there are {len(types)} types for {len(assignments)} values")
    typed = list(zip(assignments, types, strict=True))
    return (
        [argument.resolve(type) for (argument, _), type in typed],
        [parser.resolve_operand(operand, type) for (_, operand), type in typed],
    )


def parse_carried(parser: Parser, keyword: str) -> tuple[list[Parser.Argument], list[SSAValue]]:
    """Read an optional `keyword(%argument = %operand, ...) -> (types)`."""
    if not parser.parse_optional_keyword(keyword):
        return [], []
    return resolve_assignments(parser, parse_assignments(parser), parse_arrow_types(parser))


def print_assignments(
    printer: Printer, prefix: str, arguments: Sequence[BlockArgument], operands: Sequence[SSAValue]
) -> None:
    if operands:
        printer.print_string(prefix)
        with printer.in_parens():
            pairs = zip(arguments, operands, strict=True)
            printer.print_list(pairs, lambda pair: print_assignment(printer, *pair))
