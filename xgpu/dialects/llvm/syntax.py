"""Pieces of custom syntax and of constructors that several ops share."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import TypeVar

from xdsl.dialects.builtin import (
    ArrayAttr,
    DenseArrayBase,
    StringAttr,
    i32,
)
from xdsl.ir import Attribute, Block, Operation, SSAValue
from xdsl.irdl import AttrSizedOperandSegments, IRDLOperation
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.utils.mlir_lexer import MLIRTokenKind

from xgpu.dialects.utils import parse_optional_enum, parse_typed_operands, print_typed_operands
from xgpu.xdsl_ext.internals import peek

from .types import PointerType

Value = SSAValue | Operation
"""An operand of a constructor: a value, or an op that stands for its only result."""
Properties = dict[str, Attribute | None]


_EnumT = TypeVar("_EnumT", bound=StrEnum)


def type_of(value: Value) -> Attribute:
    return SSAValue.get(value).type


def parse_keyword_or(parser: Parser, default: _EnumT) -> _EnumT:
    """A bare keyword of the enum that `default` belongs to."""
    if peek(parser).kind is not MLIRTokenKind.BARE_IDENT:
        return default
    return parse_optional_enum(parser, type(default)) or default


def print_keywords(printer: Printer, *keywords: str | None) -> None:
    printer.print_string("".join(f" {keyword}" for keyword in keywords if keyword))


def parse_attributes(
    parser: Parser, op_type: type[IRDLOperation], properties: Properties, *, keyword: bool = False
) -> dict[str, Attribute]:
    """Read `attr-dict`. Its properties go to `properties`; the rest is returned."""
    start = parser.pos
    if keyword and not parser.parse_optional_keyword("attributes"):
        return {}
    attributes = parser.parse_optional_attr_dict()
    for name in attributes.keys() & op_type.get_irdl_definition().properties.keys():
        if properties.get(name) not in (None, attributes[name]):
            parser.raise_error(f"'{name}' is given twice", start)
        properties[name] = attributes.pop(name)
    return attributes


def print_attributes(
    printer: Printer,
    op: IRDLOperation,
    shown: Iterable[str],
    *,
    always: Sequence[str] = (),
    keyword: bool = False,
) -> None:
    """Print `attr-dict`, with the properties that are neither `shown` elsewhere nor defaults."""
    hidden = {*shown, AttrSizedOperandSegments.attribute_name}
    defaults = {
        name: each.default_value for name, each in op.get_irdl_definition().properties.items()
    }
    properties = {
        name: value
        for name, value in op.properties.items()
        if name not in hidden and (name in always or value != defaults.get(name))
    }
    printer.print_op_attributes(op.attributes | properties, print_keyword=keyword)


def parse_destination(parser: Parser) -> tuple[Block, Sequence[SSAValue]]:
    """`^block` or `^block(%a : i32)`"""
    block = parser.parse_successor()
    has_operands = peek(parser).kind is MLIRTokenKind.L_PAREN
    return block, parse_typed_operands(parser) if has_operands else ()


def print_destination(printer: Printer, block: Block, values: Sequence[SSAValue]) -> None:
    printer.print_block_name(block)
    if values:
        print_typed_operands(printer, values)


def parse_attributes_into(parser: Parser, op: IRDLOperation) -> None:
    """Read `attr-dict`, for an op that is built already."""
    properties: Properties = {}
    op.attributes |= parse_attributes(parser, type(op), properties)
    op.properties |= {name: value for name, value in properties.items() if value is not None}


def parse_pointer_type(parser: Parser) -> Attribute:
    """`!llvm.ptr<3>`, which MLIR may shorten to `<3>`."""
    if peek(parser).kind is MLIRTokenKind.LESS:
        return PointerType.new(PointerType.parse_parameters(parser))
    return parser.parse_type()


def parse_bundles(parser: Parser, properties: Properties) -> list[SSAValue]:
    """`["tag"(%a : i32), ...]`, if it is there. Fills in the tags and sizes."""
    bundles = parser.parse_optional_comma_separated_list(
        parser.Delimiter.SQUARE,
        lambda: (parser.parse_str_literal(), parse_typed_operands(parser)),
    )
    if not bundles:
        return []
    properties["op_bundle_tags"] = ArrayAttr(StringAttr(tag) for tag, _ in bundles)
    properties["op_bundle_sizes"] = DenseArrayBase.from_list(i32, [len(v) for _, v in bundles])
    return [value for _, values in bundles for value in values]


def print_bundles(printer: Printer, bundles: Sequence[tuple[str, Sequence[SSAValue]]]) -> None:
    def print_bundle(bundle: tuple[str, Sequence[SSAValue]]) -> None:
        printer.print_string_literal(bundle[0])
        print_typed_operands(printer, bundle[1])

    if bundles:
        printer.print_string(" ")
        with printer.in_square_brackets():
            printer.print_list(bundles, print_bundle)
