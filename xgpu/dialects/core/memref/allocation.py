"""Ops that make, name and free buffers."""

from typing import Any, Self, cast

from xdsl.dialects import memref as stock
from xdsl.dialects.builtin import (
    I64,
    AnyFloat,
    ComplexType,
    DenseIntOrFPElementsAttr,
    DenseResourceAttr,
    FlatSymbolRefAttrConstr,
    IndexType,
    IntegerAttr,
    IntegerType,
    MemRefType,
    StringAttr,
    TensorType,
    UnitAttr,
)
from xdsl.dialects.memref import AllocaScopeOp, AllocaScopeReturnOp, DeallocOp
from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import (
    operand_def,
    opt_operand_def,
    opt_prop_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import (
    Pure,
)
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa

from xgpu.dialects.core.replacing import CoreOp
from xgpu.dialects.utils import (
    SEGMENTED,
    lookup_symbol,
    optional_i64,
    optional_string,
    require,
    unit_if,
    verify_visibility,
)
from xgpu.ir import Allocates, Branch, Frees, GlobalAddress, OnStack, ResultRanges
from xgpu.xdsl_ext.builtin.literals import dense_literal
from xgpu.xdsl_ext.internals import parse_resource_handle

from .base import print_attr_dict, ranked_type, verify_alignment
from .layout import Ranked, as_ranked, has_identity_layout, memory_space, static_shape, symbol_count
from .ranges import allocated_layout

__all__ = [
    "AllocLikeOp",
    "AllocOp",
    "AllocaOp",
    "AllocaScopeOp",
    "AllocaScopeReturnOp",
    "DeallocOp",
    "GetGlobalOp",
    "GlobalOp",
    "ReallocOp",
]


Branch().attach(AllocaScopeOp)
Frees("memref").attach(DeallocOp)


class AllocLikeOp(CoreOp):
    """Makes a buffer, given its dynamic sizes and the symbols of its layout."""

    dynamic_sizes = var_operand_def(IndexType)
    symbol_operands = var_operand_def(IndexType)
    alignment = opt_prop_def(IntegerAttr[I64])
    memref = result_def(MemRefType)

    traits = traits_def(
        Allocates("memref"),
        ResultRanges(lambda op, ranges: allocated_layout(op, op.dynamic_sizes, ranges)),
    )
    irdl_options = SEGMENTED
    assembly_format = (
        "`(` $dynamic_sizes `)` (`` `[` $symbol_operands^ `]`)? attr-dict `:` type($memref)"
    )

    def verify_(self) -> None:
        type = ranked_type(self.memref)
        verify_alignment(self.alignment)
        if len(self.dynamic_sizes) != (count := static_shape(type).count(None)):
            raise VerifyException(f"needs {count} sizes, one for each dynamic dimension")
        count = symbol_count(type.layout)
        require(len(self.symbol_operands) == count, f"needs {count} symbols for its layout")


class AllocOp(AllocLikeOp, stock.AllocOp):
    """Allocates a buffer on the heap."""


class AllocaOp(AllocLikeOp, stock.AllocaOp):
    """Allocates a buffer on the stack, until its function or `memref.alloca_scope` ends."""

    traits = traits_def(OnStack())


class ReallocOp(CoreOp, op="memref.realloc"):
    """Resizes a one-dimensional buffer, which may move it."""

    source = operand_def(MemRefType)
    dynamic_result_size = opt_operand_def(IndexType)
    alignment = opt_prop_def(IntegerAttr[I64])
    result = result_def(MemRefType)

    assembly_format = (
        "$source (`(` $dynamic_result_size^ `)`)? attr-dict `:` type($source) `to` type($result)"
    )

    def __init__(self, source: SSAValue, size: SSAValue | None, type: Attribute) -> None:
        super().__init__(operands=[source, size], result_types=[type])

    def verify_(self) -> None:
        old, new = ranked_type(self.source), ranked_type(self.result)
        verify_alignment(self.alignment)
        require(len(old.shape) == len(new.shape) == 1, "needs one-dimensional memrefs")
        require(has_identity_layout(old) and has_identity_layout(new), "needs identity layouts")
        require(memory_space(old) == memory_space(new), "cannot change the memory space")
        require(old.element_type == new.element_type, "cannot change the element type")
        require(
            (self.dynamic_result_size is not None) == (None in static_shape(new)),
            "takes a size exactly when its result is dynamic",
        )


class GlobalOp(CoreOp, stock.GlobalOp):
    """A named buffer. It is external without an initial value, and uninitialized with `unit`."""

    sym_visibility = opt_prop_def(StringAttr)
    type = prop_def(MemRefType[Attribute])
    initial_value = opt_prop_def(Attribute)

    def __init__(
        self,
        name: str,
        type: Ranked,
        initial_value: Attribute | None = None,
        *,
        visibility: str | None = None,
        constant: bool = False,
        alignment: int | None = None,
    ) -> None:
        super().__init__(
            properties={
                "sym_name": StringAttr(name),
                "sym_visibility": optional_string(visibility),
                "type": type,
                "initial_value": initial_value,
                "constant": unit_if(constant),
                "alignment": optional_i64(alignment),
            }
        )

    @property
    def is_public(self) -> bool:
        return self.sym_visibility is None or self.sym_visibility.data == "public"

    def verify_(self) -> None:
        verify_alignment(self.alignment)
        require(None not in static_shape(self.type), "needs a static shape")
        verify_visibility(self)
        value = self.initial_value
        if value is None or isinstance(value, UnitAttr):
            return
        if not isinstance(value, DenseIntOrFPElementsAttr | DenseResourceAttr):
            raise VerifyException(
                "needs elements of up to 64 bits, or `uninitialized`, as its initial value"
            )
        given: Any = cast(DenseResourceAttr, value).type
        if (given.shape, given.element_type) != (self.type.shape, self.type.element_type):
            raise VerifyException(f"has an initial value of type {given} for {self.type}")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        visibility = parser.parse_optional_str_literal()
        constant = parser.parse_optional_keyword("constant") is not None
        name = parser.parse_symbol_name().data
        parser.parse_punctuation(":")
        start = parser.pos
        if (type := as_ranked(parser.parse_type())) is None or None in static_shape(type):
            parser.raise_error("expected a memref with a static shape", start)
        value = (
            _parse_initial_value(parser, type) if parser.parse_optional_punctuation("=") else None
        )
        op = cls(name, type, value, visibility=visibility, constant=constant)
        return op.with_attributes(parser.parse_optional_attr_dict())

    def print(self, printer: Printer) -> None:
        if self.sym_visibility is not None:
            printer.print_string(f" {self.sym_visibility}")
        printer.print_string(" constant " if self.constant else " ")
        printer.print_symbol_name(self.sym_name.data)
        printer.print_string(" : ")
        printer.print_attribute(self.type)
        if isa(value := self.initial_value, DenseIntOrFPElementsAttr):
            printer.print_string(f" = dense<{dense_literal(value)}>")
        elif isinstance(value, DenseResourceAttr):
            printer.print_string(" = ")
            value.print_without_type(printer)
        elif value is not None:
            printer.print_string(" = uninitialized")
        print_attr_dict(printer, self, *set(self.properties) - {"alignment"})


def _parse_initial_value(parser: Parser, type: Ranked) -> Attribute:
    tensor: Any = TensorType(type.element_type, type.shape)
    if parser.parse_optional_keyword("uninitialized"):
        return UnitAttr()
    if parser.parse_optional_keyword("dense"):
        if not issubclass(
            type.element_type.__class__, AnyFloat | IntegerType | IndexType | ComplexType
        ):
            parser.raise_error(f"there are no dense elements of type {type.element_type}")
        return parser.parse_dense_int_or_fp_elements_attr(tensor)
    if parser.parse_optional_keyword("dense_resource"):
        with parser.in_angle_brackets():
            return DenseResourceAttr.from_params(parse_resource_handle(parser), tensor)
    return parser.parse_attribute()


class GetGlobalOp(CoreOp, stock.GetGlobalOp):
    """The buffer of a `memref.global`."""

    name_ = prop_def(FlatSymbolRefAttrConstr, prop_name="name")
    result = result_def(MemRefType)

    traits = traits_def(Pure(), GlobalAddress("name_"))
    assembly_format = "$name `:` type($result) attr-dict"

    def verify_(self) -> None:
        if not isinstance(target := lookup_symbol(self, self.name_), GlobalOp | stock.GlobalOp):
            raise VerifyException(f"refers to {self.name_}, which is no memref.global")
        if target.type != self.result.type:
            raise VerifyException(f"gives {self.result.type}, but the global is {target.type}")
