"""Accesses to a memref at the results of a map."""

# xDSL's `parse` of each op returns that op, where a family's returns `Self`.
# pyright: reportIncompatibleMethodOverride=false

from collections.abc import Sequence
from typing import ClassVar, Self, cast

from xdsl.dialects import affine as stock
from xdsl.dialects.builtin import (
    AffineMapAttr,
    IndexType,
    MemRefType,
    VectorType,
)
from xdsl.ir import Attribute, SSAValue
from xdsl.ir.affine import AffineMap
from xdsl.irdl import operand_def, prop_def, result_def, traits_def, var_operand_def
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa

from xgpu.dialects.core.elementwise import element_of
from xgpu.dialects.core.prefetch import PrefetchHintOp
from xgpu.dialects.core.replacing import CoreOp
from xgpu.ir import IndexedAccess, Reads, Writes

from .maps import parse_subscripts, print_access, verify_inputs

__all__ = ["LoadOp", "PrefetchOp", "StoreOp", "VectorLoadOp", "VectorStoreOp"]


def _parse_types(parser: Parser, is_vector: bool) -> tuple[Attribute, Attribute]:
    """Read the type of the memref, and give that of the value too."""
    parser.parse_punctuation(":")
    memref = parser.parse_type()
    if not is_vector:
        return memref, element_of(memref)
    parser.parse_punctuation(",")
    return memref, parser.parse_type()


class _AccessOp(CoreOp):
    IS_VECTOR: ClassVar[bool] = False

    map = prop_def(AffineMapAttr)

    def _verify_access(
        self, memref: SSAValue, indices: Sequence[SSAValue], value: SSAValue | None
    ) -> None:
        verify_inputs(self.map.data, indices)
        type = cast(MemRefType, memref.type)
        if len(self.map.data.results) != type.get_num_dims():
            raise VerifyException(f"needs a subscript for each dimension of {type}")
        if value is None:
            return
        if self.IS_VECTOR and not isa(value.type, VectorType):
            raise VerifyException(f"needs a vector, not {value.type}")
        if (element_of(value.type) if self.IS_VECTOR else value.type) != type.element_type:
            raise VerifyException(f"cannot access {type} as {value.type}")

    def _print_access(
        self, printer: Printer, memref: SSAValue, indices: Sequence[SSAValue]
    ) -> None:
        printer.print_string(" ")
        print_access(printer, memref, self.map.data, indices)

    def _print_types(self, printer: Printer, *values: SSAValue) -> None:
        self.print_attributes(printer)
        printer.print_string(" : ")
        shown = values if self.IS_VECTOR else values[:1]
        printer.print_list([value.type for value in shown], printer.print_attribute)


class _LoadOp(_AccessOp):
    """Reads an element, or a vector of neighbouring ones."""

    memref = operand_def(MemRefType)
    indices = var_operand_def(IndexType)
    result = result_def()
    traits = traits_def(Reads("memref"), IndexedAccess(map="map"))

    def verify_(self) -> None:
        self._verify_access(self.memref, self.indices, self.result)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        name, (map, indices) = parser.parse_unresolved_operand(), parse_subscripts(parser)
        attributes = parser.parse_optional_attr_dict()
        memref, value = _parse_types(parser, cls.IS_VECTOR)
        operands = [parser.resolve_operand(name, memref), indices]
        op = cls.build(operands=operands, result_types=[value], properties={"map": map})
        return op.with_attributes(attributes)

    def print(self, printer: Printer) -> None:
        self._print_access(printer, self.memref, self.indices)
        self._print_types(printer, self.memref, self.result)


class LoadOp(_LoadOp, stock.LoadOp): ...


class VectorLoadOp(_LoadOp, stock.VectorLoadOp):
    IS_VECTOR = True


class _StoreOp(_AccessOp):
    """Writes an element, or a vector of neighbouring ones."""

    value = operand_def()
    memref = operand_def(MemRefType)
    indices = var_operand_def(IndexType)
    traits = traits_def(Writes("memref"), IndexedAccess(map="map"))

    def verify_(self) -> None:
        self._verify_access(self.memref, self.indices, self.value)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        stored = parser.parse_unresolved_operand()
        parser.parse_punctuation(",")
        name, (map, indices) = parser.parse_unresolved_operand(), parse_subscripts(parser)
        attributes = parser.parse_optional_attr_dict()
        types = _parse_types(parser, cls.IS_VECTOR)
        memref, value = parser.resolve_operands((name, stored), types, parser.pos)
        op = cls.build(operands=[value, memref, indices], properties={"map": map})
        return op.with_attributes(attributes)

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_operand(self.value)
        printer.print_string(",")
        self._print_access(printer, self.memref, self.indices)
        self._print_types(printer, self.memref, self.value)


class StoreOp(_StoreOp, stock.StoreOp): ...


class VectorStoreOp(_StoreOp, stock.VectorStoreOp):
    IS_VECTOR = True


class PrefetchOp(_AccessOp, PrefetchHintOp, op="affine.prefetch"):
    """Hints that an element will soon be used. A `locality` of 3 keeps it cached the longest."""

    memref = operand_def(MemRefType)
    indices = var_operand_def(IndexType)

    def __init__(
        self,
        memref: SSAValue,
        indices: Sequence[SSAValue],
        map: AffineMapAttr | None = None,
        *,
        write: bool = False,
        locality: int = 3,
        data: bool = True,
    ) -> None:
        map = map or AffineMapAttr(AffineMap.identity(cast(MemRefType, memref.type).get_num_dims()))
        properties = {"map": map, **self._hints(write, locality, data)}
        super().__init__(operands=[memref, indices], properties=properties)

    def verify_(self) -> None:
        self._verify_access(self.memref, self.indices, None)
        self._verify_hints()

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        name, (map, indices) = parser.parse_unresolved_operand(), parse_subscripts(parser)
        write, locality, data = cls._parse_hints(parser)
        attributes = parser.parse_optional_attr_dict()
        memref = parser.resolve_operand(name, _parse_types(parser, False)[0])
        op = cls(memref, indices, map, write=write, locality=locality, data=data)
        return op.with_attributes(attributes)

    def print(self, printer: Printer) -> None:
        self._print_access(printer, self.memref, self.indices)
        self._print_hints(printer)
        self._print_types(printer, self.memref)
