"""Types, syntax and checks that the ops of the memref and vector dialects share."""

from collections.abc import Sequence
from typing import Any, cast

from xdsl.dialects.builtin import (
    DenseArrayBase,
    IndexType,
    IntegerAttr,
    MemRefType,
    UnrankedMemRefType,
    i64,
)
from xdsl.ir import Operation, SSAValue
from xdsl.irdl import AttrSizedOperandSegments, base
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.utils import Mixed

from .layout import AnyMemRef, Extent, Ranked, Strided, as_ranked, strides_and_offset

__all__ = ["Mixed", "any_type", "ranked_type"]


ANY_MEMREF = base(MemRefType) | base(UnrankedMemRefType)
I64_ARRAY = DenseArrayBase.constr(i64)


def ranked_type(value: SSAValue) -> Ranked:
    """The type of a value that is known to be a ranked memref."""
    return cast(Ranked, value.type)


def any_type(value: SSAValue) -> AnyMemRef:
    """The type of a value that is known to be a memref."""
    return cast(AnyMemRef, value.type)


def verify_alignment(alignment: IntegerAttr[Any] | None) -> None:
    if alignment is not None and ((bytes := alignment.value.data) <= 0 or bytes & (bytes - 1)):
        raise VerifyException(f"has alignment {bytes}, which is not a power of two")


def verify_indices(memref: SSAValue, indices: Sequence[SSAValue]) -> None:
    if len(indices) != (rank := len(ranked_type(memref).shape)):
        raise VerifyException(f"needs {rank} indices for {memref.type}, but has {len(indices)}")


def verify_strided(type: Ranked) -> Strided:
    if (layout := strides_and_offset(type)) is None:
        raise VerifyException(f"needs a strided layout, which {type} does not have")
    return layout


def extents(values: Sequence[Mixed]) -> list[Extent]:
    return [value if isinstance(value, int) else None for value in values]


def parse_indices(parser: Parser) -> list[SSAValue]:
    """Read `[%i, %j]`."""
    names = parser.parse_comma_separated_list(
        parser.Delimiter.SQUARE, parser.parse_unresolved_operand
    )
    return [parser.resolve_operand(name, IndexType()) for name in names]


def print_indexed(printer: Printer, memref: SSAValue, indices: Sequence[SSAValue]) -> None:
    """Print ` %memref[%i, %j]`."""
    printer.print_string(" ")
    printer.print_operand(memref)
    with printer.in_square_brackets():
        printer.print_list(indices, printer.print_operand)


def print_attr_dict(printer: Printer, op: Operation, *elided: str) -> None:
    reserved = (*elided, AttrSizedOperandSegments.attribute_name)
    printer.print_op_attributes(op.properties | op.attributes, reserved_attr_names=reserved)


def parse_memref_type(parser: Parser, before: str = ":") -> Ranked:
    parser.parse_characters(before)
    start = parser.pos
    if (type := as_ranked(parser.parse_type())) is None:
        parser.raise_error("expected a ranked memref type", start)
    return type
