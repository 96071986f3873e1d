"""Exception handling."""

from collections.abc import Sequence
from typing import Self

from xdsl.dialects.builtin import SymbolRefAttr, UnitAttr
from xdsl.ir import Attribute, Block, SSAValue
from xdsl.irdl import (
    operand_def,
    opt_prop_def,
    result_def,
    successor_def,
    traits_def,
    var_operand_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import IsTerminator
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.utils import DialectOp, print_types, unit_if

from .attributes import CConvAttr
from .branches import WeightedBranchOp
from .calls import FunctionCallOp, callee_parts, optional_result
from .casts import BitcastOp
from .constants import ZeroOp
from .constraints import ANY_TYPE
from .enums import CConv
from .functions import enclosing_function
from .syntax import (
    Properties,
    Value,
    parse_attributes,
    parse_bundles,
    parse_destination,
    parse_keyword_or,
    print_destination,
    print_keywords,
)
from .types import ArrayType
from .variables import AddressOfOp


class InvokeOp(FunctionCallOp, WeightedBranchOp, op="llvm.invoke"):
    """A call that goes on at `normalDest` if it returns, and at `unwindDest` if it throws."""

    callee_operands = var_operand_def(ANY_TYPE)
    normalDestOperands = var_operand_def(ANY_TYPE)
    unwindDestOperands = var_operand_def(ANY_TYPE)
    op_bundle_operands = var_operand_def(ANY_TYPE)
    normalDest = successor_def()
    unwindDest = successor_def()

    PASSED = ("normalDestOperands", "unwindDestOperands")

    def __init__(
        self,
        callee: str | SymbolRefAttr | Value,
        arguments: Sequence[Value],
        result_type: Attribute | None,
        normal: tuple[Block, Sequence[Value]],
        unwind: tuple[Block, Sequence[Value]],
    ) -> None:
        symbol, pointer = callee_parts(callee)
        super().__init__(
            operands=[[*pointer, *arguments], normal[1], unwind[1], []],
            result_types=[optional_result(result_type)],
            successors=[normal[0], unwind[0]],
            properties={"callee": symbol},
        )

    def verify_(self) -> None:
        FunctionCallOp.verify_(self)
        WeightedBranchOp.verify_(self)
        if not isinstance(self.unwindDest.first_op, LandingpadOp):
            raise VerifyException("must unwind to a block that starts with 'llvm.landingpad'")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        properties: Properties = {"CConv": CConvAttr(parse_keyword_or(parser, CConv.C))}
        names = cls._parse_callee(parser, properties)
        is_indirect = "callee" not in properties
        parser.parse_keyword("to")
        normal, normal_operands = parse_destination(parser)
        parser.parse_keyword("unwind")
        unwind, unwind_operands = parse_destination(parser)
        cls._parse_vararg(parser, properties)
        bundled = parse_bundles(parser, properties)
        attributes = parse_attributes(parser, cls, properties)
        operands, result = cls._parse_signature(parser, names, properties, is_indirect=is_indirect)
        return cls.build(
            operands=[operands, normal_operands, unwind_operands, bundled],
            result_types=[result],
            successors=[normal, unwind],
            properties=properties,
            attributes=attributes,
        )

    def print(self, printer: Printer) -> None:
        self._print_callee(printer)
        printer.print_string(" to ")
        print_destination(printer, self.normalDest, self.normalDestOperands)
        printer.print_string(" unwind ")
        print_destination(printer, self.unwindDest, self.unwindDestOperands)
        self._print_vararg_and_tail(printer)


class LandingpadOp(DialectOp, op="llvm.landingpad"):
    """Receives an exception. A clause that is an array is a filter; any other is a catch."""

    clauses = var_operand_def(ANY_TYPE)
    cleanup = opt_prop_def(UnitAttr)
    res = result_def(ANY_TYPE)

    def __init__(self, clauses: Sequence[Value], type: Attribute, *, cleanup: bool = False) -> None:
        super().__init__(
            operands=[clauses], result_types=[type], properties={"cleanup": unit_if(cleanup)}
        )

    def verify_(self) -> None:
        if (function := enclosing_function(self)) is not None and function.personality is None:
            raise VerifyException("needs a function with a personality")
        if self.cleanup is None and not self.clauses:
            raise VerifyException("needs a clause or 'cleanup'")
        for index, clause in enumerate(self.clauses):
            source = clause.owner.arg.owner if isinstance(clause.owner, BitcastOp) else clause.owner
            if not isinstance(clause.type, ArrayType) and not isinstance(
                source, AddressOfOp | ZeroOp
            ):
                raise VerifyException(f"clause #{index} must be null or the address of a global")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        cleanup = parser.parse_optional_keyword("cleanup") is not None
        clauses: list[SSAValue] = []
        while parser.parse_optional_punctuation("("):
            if parser.parse_optional_keyword_in(("catch", "filter")) is None:
                parser.raise_error("expected 'catch' or 'filter'")
            name = parser.parse_unresolved_operand()
            parser.parse_punctuation(":")
            clauses.append(parser.resolve_operand(name, parser.parse_type()))
            parser.parse_punctuation(")")
        attributes = parser.parse_optional_attr_dict()
        parser.parse_punctuation(":")
        op = cls(clauses, parser.parse_type(), cleanup=cleanup)
        return op.with_attributes(attributes)

    def print(self, printer: Printer) -> None:
        print_keywords(printer, None if self.cleanup is None else "cleanup")
        for clause in self.clauses:
            printer.print_string(" (filter " if isinstance(clause.type, ArrayType) else " (catch ")
            printer.print_ssa_value(clause)
            printer.print_string(f" : {clause.type})")
        printer.print_op_attributes(self.attributes)
        print_types(printer, self.res)


class ResumeOp(DialectOp, op="llvm.resume"):
    """Passes an exception on to the caller."""

    value = operand_def(ANY_TYPE)

    traits = traits_def(IsTerminator())
    assembly_format = "$value attr-dict `:` type($value)"

    def __init__(self, value: Value) -> None:
        super().__init__(operands=[value])
