"""The interface and the signature syntax of `func.func`, `gpu.func` and `llvm.func`."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple, cast

from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, FunctionType
from xdsl.ir import Attribute, BlockArgument, Operation, Region
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import CallableOpInterface
from xdsl.utils.mlir_lexer import MLIRTokenKind

from xgpu.xdsl_ext.internals import peek
from xgpu.xdsl_ext.printer.alias_printer import print_argument_location

from .operation import require
from .syntax import print_arrow_types

__all__ = [
    "Dictionaries",
    "FunctionInterface",
    "Parameters",
    "pack_dictionaries",
    "parse_parameter_types",
    "parse_parameters",
    "parse_results",
    "print_parameters",
    "print_results",
    "unpack_dictionaries",
    "verify_dialect_prefixes",
]


Dictionaries = ArrayAttr[DictionaryAttr]
"""The attributes of each parameter, as in `arg_attrs` and `res_attrs`."""


class FunctionInterface(CallableOpInterface):
    """
    The base of a function: an op with one region, and a `function_type` that has `inputs` and
    `outputs`.
    """

    @classmethod
    def get_callable_region(cls, op: Operation) -> Region:
        return op.regions[0]

    @classmethod
    def get_argument_types(cls, op: Operation) -> tuple[Attribute, ...]:
        return tuple(cast(FunctionType, op.properties["function_type"]).inputs)

    @classmethod
    def get_result_types(cls, op: Operation) -> tuple[Attribute, ...]:
        return tuple(cast(FunctionType, op.properties["function_type"]).outputs)


def pack_dictionaries(dictionaries: Sequence[Mapping[str, Attribute]]) -> Dictionaries | None:
    """The value of `arg_attrs` or `res_attrs`, which are left out if they say nothing."""
    return ArrayAttr(map(DictionaryAttr, dictionaries)) if any(dictionaries) else None


def unpack_dictionaries(packed: Dictionaries | None, count: int) -> list[Mapping[str, Attribute]]:
    given = [dictionary.data for dictionary in packed or ()]
    return [given[index] if index < len(given) else {} for index in range(count)]


def verify_dialect_prefixes(*packed: Dictionaries | None) -> None:
    for dictionary in chain.from_iterable(filter(None, packed)):
        for name in dictionary.data:
            require("." in name, f"has an attribute '{name}' without a dialect's prefix")


class Parameters(NamedTuple):
    types: Sequence[Attribute] = ()
    attributes: Dictionaries | None = None
    arguments: Sequence[Parser.Argument] = ()
    """The named arguments, which is empty if the parameters have no names."""
    is_variadic: bool = False


def parse_parameters(parser: Parser, *, named: bool = False, variadic: bool = False) -> Parameters:
    """`(%a: i32 {attributes} loc(...), ...)`. The names may be left out unless it is `named`."""
    types: list[Attribute] = []
    dictionaries: list[Mapping[str, Attribute]] = []
    arguments: list[Parser.Argument] = []
    has_ellipsis = False

    def parse_one() -> None:
        nonlocal has_ellipsis
        if has_ellipsis:
            parser.raise_error("'...' must be the last argument")
        if variadic and parser.parse_optional_punctuation("..."):
            has_ellipsis = True
            return
        argument = parser.parse_argument() if named else parser.parse_optional_argument()
        if types and (argument is None) == bool(arguments):
            parser.raise_error("either all arguments have names, or none")
        types.append(parser.parse_type() if argument is None else argument.type)
        dictionaries.append(parser.parse_optional_attr_dict())
        location = parser.parse_optional_location()
        if argument is not None:
            argument.location = location or argument.location
            arguments.append(argument)

    parser.parse_comma_separated_list(parser.Delimiter.PAREN, parse_one)
    return Parameters(types, pack_dictionaries(dictionaries), arguments, has_ellipsis)


def parse_parameter_types(parser: Parser) -> Parameters:
    """`(i32 {attributes}, f32)`, or one type alone."""
    if peek(parser).kind is not MLIRTokenKind.L_PAREN:
        return Parameters([parser.parse_type()])
    listed = parser.parse_comma_separated_list(
        parser.Delimiter.PAREN, lambda: (parser.parse_type(), parser.parse_optional_attr_dict())
    )
    return Parameters([type for type, _ in listed], pack_dictionaries([each for _, each in listed]))


def parse_results(parser: Parser) -> Parameters:
    """Parse `->` and the results, if they are there."""
    return (
        parse_parameter_types(parser) if parser.parse_optional_punctuation("->") else Parameters()
    )


def print_parameters(
    printer: Printer,
    parameters: Sequence[BlockArgument | Attribute],
    packed: Dictionaries | None,
    *,
    colon: str = ": ",
    variadic: bool = False,
) -> None:
    dictionaries = unpack_dictionaries(packed, len(parameters))

    def print_one(index: int) -> None:
        if isinstance(parameter := parameters[index], Attribute):
            printer.print_attribute(parameter)
        else:
            printer.print_ssa_value(parameter)
            printer.print_string(colon)
            printer.print_attribute(parameter.type)
        printer.print_op_attributes(dictionaries[index])
        if not isinstance(parameter, Attribute):
            print_argument_location(printer, parameter)

    with printer.in_parens():
        printer.print_list(range(len(parameters)), print_one)
        if variadic:
            printer.print_string(", ..." if parameters else "...")


def print_results(
    printer: Printer, types: Sequence[Attribute], packed: Dictionaries | None
) -> None:
    """Print `->` and the results, if there are any."""
    if any(unpack_dictionaries(packed, len(types))):
        printer.print_string(" -> ")
        print_parameters(printer, types, packed)
    else:
        print_arrow_types(printer, types, bare=True)
