"""Builtin attributes, printed so that MLIR reads back the same bits."""

from xdsl.dialects.builtin import (
    AffineMapAttr,
    AffineSetAttr,
    AnyFloat,
    DenseIntOrFPElementsAttr,
    FusedLoc,
    NoneAttr,
)
from xdsl.ir import Attribute
from xdsl.printer import Printer
from xdsl.utils.hints import isa

from xgpu.dialects.utils.affine_syntax import map_text, set_text
from xgpu.dialects.utils.literals import dense_literal, float_literal


class AttributePrinter(Printer):
    def print_float(self, value: float, type: AnyFloat) -> None:
        self.print_string(float_literal(value, type))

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
        else:
            super().print_attribute(attribute)

    def _print_fused(self, location: FusedLoc) -> None:
        with self.in_location():
            self.print_string("fused")
            if not isinstance(location.metadata, NoneAttr):
                self.printing_location = False
                with self.in_angle_brackets():
                    self.print_attribute(location.metadata)
                self.printing_location = True
            self.print_attribute(location.locations)
