"""Pieces of the custom syntax of vector ops."""

from xdsl.parser import Parser, UnresolvedOperand

from xgpu.dialects.utils import as_vector

from .base import Vector


def parse_vector_type(parser: Parser, before: str = ":") -> Vector:
    parser.parse_characters(before)
    start = parser.pos
    if (type := as_vector(parser.parse_type())) is None:
        parser.raise_error("expected a vector type", start)
    return type


def parse_operands(parser: Parser, fewest: int, most: int) -> list[UnresolvedOperand]:
    names = [parser.parse_unresolved_operand()]
    while len(names) < fewest:
        parser.parse_punctuation(",")
        names.append(parser.parse_unresolved_operand())
    while len(names) < most and parser.parse_optional_punctuation(","):
        names.append(parser.parse_unresolved_operand())
    return names
