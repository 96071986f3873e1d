"""The func dialect."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self, cast

from typing_extensions import override
from xdsl.dialects import func as stock
from xdsl.dialects.builtin import (
    FlatSymbolRefAttrConstr,
    FunctionType,
    StringAttr,
    SymbolRefAttr,
    UnitAttr,
)
from xdsl.ir import BlockArgument, Operation, Region, SSAValue
from xdsl.irdl import (
    operand_def,
    opt_prop_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
    var_result_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import (
    ConstantLike,
    Pure,
)
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.core.replacing import CoreOp
from xgpu.dialects.core.structure import verify_types
from xgpu.dialects.utils import (
    Dictionaries,
    collect_dialect,
    lookup_symbol,
    parse_parameters,
    parse_results,
    print_parameters,
    print_results,
    print_types,
    verify_dialect_prefixes,
    verify_visibility,
)
from xgpu.ir import Call

__all__ = ["DIALECT", "CallIndirectOp", "CallOp", "ConstantOp", "FuncOp", "ReturnOp"]


class FuncOp(CoreOp, stock.FuncOp):
    """A function or, without a body, the declaration of one."""

    no_inline = opt_prop_def(UnitAttr)

    @property
    def args(self) -> tuple[BlockArgument, ...]:
        return () if (entry := self.body.first_block) is None else entry.args

    def verify_(self) -> None:
        visibility = verify_visibility(self)
        if not self.is_declaration:
            verify_types("entry block arguments", self.args, self.function_type.inputs.data)
        elif visibility == "public":
            raise VerifyException("has no body, so it must be 'private'")
        verify_dialect_prefixes(self.arg_attrs, self.res_attrs)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        visibility = parser.parse_optional_visibility_keyword()
        name = parser.parse_symbol_name().data
        inputs, outputs = parse_parameters(parser), parse_results(parser)
        attributes = parser.parse_optional_attr_dict_with_keyword(
            ("sym_name", "function_type", "sym_visibility")
        )
        start = parser.pos
        body = parser.parse_optional_region(inputs.arguments or None)
        if body is not None and body.first_block is None:
            parser.raise_error("a function's body cannot be empty", start)
        op = cls(
            name,
            (inputs.types, outputs.types),
            Region() if body is None else body,
            visibility,
            arg_attrs=inputs.attributes,
            res_attrs=outputs.attributes,
        )
        return op.with_attributes(attributes.data if attributes else {})

    def print(self, printer: Printer) -> None:
        printer.print_string(f" {self.sym_visibility.data} " if self.sym_visibility else " ")
        printer.print_symbol_name(self.sym_name)
        print_parameters(printer, self.args or self.function_type.inputs.data, self.arg_attrs)
        print_results(printer, self.function_type.outputs.data, self.res_attrs)
        self.print_attributes(printer, ["no_inline"], keyword=True)
        if not self.is_declaration:
            printer.print_string(" ")
            printer.print_region(self.body, False, False)


def _function_named(op: Operation, symbol: SymbolRefAttr) -> FunctionType:
    if not isinstance(function := lookup_symbol(op, symbol), stock.FuncOp):
        raise VerifyException(f"refers to {symbol}, which is no 'func.func'")
    return function.function_type


class _MatchesItsCallee(stock.CallOpSymbolUserOpInterface):
    """Checks a call's types, without xDSL's search of the whole module for each call."""

    @override
    def verify(self, op: Operation) -> None:
        signature = _function_named(op, cast(CallOp, op).callee)
        verify_types("operands", op.operands, signature.inputs.data)
        verify_types("results", op.results, signature.outputs.data)


class CallOp(CoreOp, stock.CallOp):
    """Calls a function by its name."""

    arg_attrs = opt_prop_def(Dictionaries)
    res_attrs = opt_prop_def(Dictionaries)
    no_inline = opt_prop_def(UnitAttr)
    traits = traits_def(Call("callee"), _MatchesItsCallee())


class CallIndirectOp(CoreOp, op="func.call_indirect"):
    """Calls the function that a value holds."""

    callee = operand_def(FunctionType)
    arguments = var_operand_def()
    res = var_result_def()
    arg_attrs = opt_prop_def(Dictionaries)
    res_attrs = opt_prop_def(Dictionaries)
    traits = traits_def(Call())

    def __init__(self, callee: SSAValue, arguments: Sequence[SSAValue | Operation]) -> None:
        outputs = cast(FunctionType, callee.type).outputs.data
        super().__init__(operands=[callee, arguments], result_types=[outputs])

    def verify_(self) -> None:
        signature = cast(FunctionType, self.callee.type)
        verify_types("operands", self.arguments, signature.inputs.data)
        verify_types("results", self.results, signature.outputs.data)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        callee, start = parser.parse_unresolved_operand(), parser.pos
        names = parser.parse_op_args_list()
        attributes = parser.parse_optional_attr_dict()
        parser.parse_punctuation(":")
        signature = parser.parse_function_type()
        arguments = parser.resolve_operands(names, signature.inputs.data, start)
        return cls(parser.resolve_operand(callee, signature), arguments).with_attributes(attributes)

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_operand(self.callee)
        printer.print_operands(self.arguments)
        self.print_attributes(printer, ["arg_attrs", "res_attrs"])
        print_types(printer, self.callee)


class ConstantOp(CoreOp, op="func.constant"):
    """A function as a value."""

    value = prop_def(FlatSymbolRefAttrConstr)
    result = result_def()
    traits = traits_def(Pure(), ConstantLike())
    assembly_format = "attr-dict $value `:` type($result)"

    def __init__(self, function: str | StringAttr | SymbolRefAttr, type: FunctionType) -> None:
        super().__init__(result_types=[type], properties={"value": SymbolRefAttr.get(function)})

    def verify_(self) -> None:
        if (signature := _function_named(self, self.value)) != self.result.type:
            raise VerifyException(f"must have the type of {self.value}, which is {signature}")


class ReturnOp(CoreOp, stock.ReturnOp):
    """Leaves the function."""

    traits = traits_def(Pure())

    def verify_(self) -> None:
        if isinstance(function := self.parent_op(), stock.FuncOp):
            verify_types("operands", self.arguments, function.function_type.outputs.data)


DIALECT = collect_dialect("func", globals())
