"""The base of the attributes that stand for LLVM's metadata nodes."""

from collections.abc import Mapping
from typing import ClassVar

from xdsl.dialects.builtin import ArrayAttr
from xdsl.ir import Attribute, ParametrizedAttribute
from xdsl.parser import AttrParser
from xdsl.printer import Printer
from xdsl.utils.hints import isa
from xdsl.utils.mlir_lexer import MLIRTokenKind

from xgpu.dialects.utils import StructAttr
from xgpu.xdsl_ext.internals import peek, rewind


class MetadataAttr(StructAttr):
    """
    A metadata node. A nested node is printed in full, so that it can have an alias. A list has no
    brackets.
    """

    ELEMENTS: ClassVar[Mapping[str, type[ParametrizedAttribute]]] = {}
    """For each list whose elements may go without their `#llvm.name`, their class."""

    @classmethod
    def parse_value(cls, parser: AttrParser, key: str) -> Attribute:
        if cls._class_of(key) is not ArrayAttr:
            return super().parse_value(parser, key)
        elements = [parse_node(parser, cls.ELEMENTS.get(key))]
        while True:
            comma = parser.pos
            if not parser.parse_optional_punctuation(","):
                return ArrayAttr(elements)
            if peek(parser).kind is MLIRTokenKind.BARE_IDENT:
                rewind(parser, comma)
                return ArrayAttr(elements)
            elements.append(parse_node(parser, cls.ELEMENTS.get(key)))

    def print_value(self, printer: Printer, key: str, value: Attribute) -> None:
        if self._class_of(key) is ArrayAttr and isa(value, ArrayAttr[Attribute]):
            printer.print_list(value, printer.print_attribute)
        elif isinstance(value, MetadataAttr):
            printer.print_attribute(value)
        else:
            super().print_value(printer, key, value)


def parse_node(parser: AttrParser, kind: type[ParametrizedAttribute] | None) -> Attribute:
    """Any attribute, or the parameters alone of one of this `kind`."""
    if kind is not None and peek(parser).kind is MLIRTokenKind.LESS:
        return kind.new(kind.parse_parameters(parser))
    return parser.parse_attribute()
