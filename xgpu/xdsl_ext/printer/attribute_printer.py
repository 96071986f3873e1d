"""Builtin attributes, printed so that MLIR reads back the same bits."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar, cast

from typing_extensions import override
from xdsl.dialects.builtin import (
    DYNAMIC_INDEX,
    AffineMapAttr,
    AffineSetAttr,
    AnyFloat,
    ArrayAttr,
    DenseArrayBase,
    DenseIntOrFPElementsAttr,
    FusedLoc,
    IntegerAttr,
    MemRefType,
    NoneAttr,
    UnrankedMemRefType,
    i64,
)
from xdsl.ir import Attribute
from xdsl.printer import Printer
from xdsl.utils.hints import isa

from xgpu.xdsl_ext.builtin.affine_syntax import map_text, set_text
from xgpu.xdsl_ext.builtin.literals import array_literal, dense_literal, float_literal
from xgpu.xdsl_ext.builtin.locations import parts_of

_ESCAPES = {byte: f"\\{byte:02X}" for byte in range(256) if not 0x20 <= byte < 0x7F}
_ESCAPES |= {ord('"'): "\\22", ord("\\"): "\\\\"}

_T = TypeVar("_T")


class AttributePrinter(Printer):
    @override
    def print_float(self, value: float, type: AnyFloat) -> None:
        self.print_string(float_literal(value, type))

    @override
    def print_string_literal(self, string: str) -> None:
        self.print_bytes_literal(string.encode(errors="surrogateescape"))

    @override
    def print_bytes_literal(self, bytestring: bytes) -> None:
        self.print_string(f'"{bytestring.decode("latin-1").translate(_ESCAPES)}"')

    @override
    def print_attribute(self, attribute: Attribute) -> None:
        if isinstance(attribute, AffineMapAttr):
            self.print_string(f"affine_map<{map_text(attribute.data)}>")
        elif isinstance(attribute, AffineSetAttr):
            self.print_string(f"affine_set<{set_text(attribute.data)}>")
        elif isinstance(attribute, FusedLoc):
            self._print_fused(attribute)
        elif isa(attribute, DenseIntOrFPElementsAttr):
            self.print_string(f"dense<{dense_literal(attribute)}> : ")
            self.print_attribute(attribute.type)
        elif isinstance(attribute, DenseArrayBase):
            self.print_string(f"array<{array_literal(cast(DenseArrayBase, attribute))}>")
        elif isinstance(attribute, ArrayAttr):
            with self.in_square_brackets():
                self.print_list(cast(ArrayAttr[Attribute], attribute), self._print_without_i64)
        elif isinstance(attribute, MemRefType | UnrankedMemRefType):
            self._print_memref(cast("MemRefType | UnrankedMemRefType", attribute))
        else:
            super().print_attribute(attribute)

    @override
    def print_list(
        self, elems: Iterable[_T], print_fn: Callable[[_T], Any], delimiter: str = ", "
    ) -> None:
        # xDSL's arith dialect leaves the space out of `overflow<nsw, nuw>`.
        super().print_list(elems, print_fn, ", " if elems == ("nsw", "nuw") else delimiter)

    def _print_without_i64(self, attribute: Attribute) -> None:
        if isa(attribute, IntegerAttr) and attribute.type == i64:
            self.print_string(str(attribute.value.data))
        else:
            self.print_attribute(attribute)

    def _print_memref(self, type: MemRefType | UnrankedMemRefType) -> None:
        shape = type.get_shape() if isinstance(type, MemRefType) else ("*",)
        self.print_string(
            "memref<" + "".join(f"{'?' if n == DYNAMIC_INDEX else n}x" for n in shape)
        )
        layout = type.layout if isinstance(type, MemRefType) else NoneAttr()
        parts = (type.element_type, layout, type.memory_space)
        self.print_list((p for p in parts if not isinstance(p, NoneAttr)), self._print_without_i64)
        self.print_string(">")

    def _print_fused(self, location: FusedLoc) -> None:
        with self.in_location():
            self.print_string("fused")
            if not isinstance(location.metadata, NoneAttr):
                self.printing_location = False
                with self.in_angle_brackets():
                    self.print_attribute(location.metadata)
                self.printing_location = True
            with self.in_square_brackets():
                self.print_list(parts_of(location), self.print_attribute)
