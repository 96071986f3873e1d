"""Comparing and selecting, of scalars and of each element of a shaped type."""

from typing import ClassVar, Self

from xdsl.dialects import arith as stock
from xdsl.dialects.builtin import IntegerAttr, i1, i64
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.irdl import AnyAttr, VarConstraint, operand_def, prop_def, result_def, traits_def
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import Pure
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.core.elementwise import FLOATS, INTEGERS_OR_INDICES, with_element
from xgpu.dialects.core.replacing import CoreOp
from xgpu.dialects.utils import CodedEnum, CodeOf, parse_enum, print_types
from xgpu.ir import IntegerComparison, Selection
from xgpu.xdsl_ext.extension import patterns_unless

__all__ = ["CmpFPredicate", "CmpIPredicate", "CmpfOp", "CmpiOp", "SelectOp"]


class CmpIPredicate(CodedEnum):
    EQ = "eq", 0
    NE = "ne", 1
    SLT = "slt", 2
    SLE = "sle", 3
    SGT = "sgt", 4
    SGE = "sge", 5
    ULT = "ult", 6
    ULE = "ule", 7
    UGT = "ugt", 8
    UGE = "uge", 9


class CmpFPredicate(CodedEnum):
    FALSE = "false", 0
    OEQ = "oeq", 1
    OGT = "ogt", 2
    OGE = "oge", 3
    OLT = "olt", 4
    OLE = "ole", 5
    ONE = "one", 6
    ORD = "ord", 7
    UEQ = "ueq", 8
    UGT = "ugt", 9
    UGE = "uge", 10
    ULT = "ult", 11
    ULE = "ule", 12
    UNE = "une", 13
    UNO = "uno", 14
    TRUE = "true", 15


class _ComparisonOp(CoreOp):
    PREDICATES: ClassVar[type[CodedEnum]]

    lhs = operand_def()
    rhs = operand_def()
    result = result_def()
    predicate = prop_def(IntegerAttr)
    traits = traits_def(Pure())

    def __init__(
        self, operand1: Operation | SSAValue, operand2: Operation | SSAValue, arg: int | str
    ) -> None:
        code = arg if isinstance(arg, int) else {c.value: c.code for c in self.PREDICATES}[arg]
        self.init_parts(
            operands=[operand1, operand2],
            result_types=[with_element(SSAValue.get(operand1).type, i1)],
            properties={"predicate": IntegerAttr(code, i64)},
        )

    def verify_(self) -> None:
        if self.result.type != (expected := with_element(self.lhs.type, i1)):
            raise VerifyException(f"must have a result of type {expected}")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        predicate = parse_enum(parser, cls.PREDICATES)
        parser.parse_punctuation(",")
        lhs = parser.parse_unresolved_operand()
        parser.parse_punctuation(",")
        rhs = parser.parse_unresolved_operand()
        attributes: dict[str, Attribute] = {}
        if cls.PREDICATES is CmpFPredicate and parser.parse_optional_keyword("fastmath"):
            flags = stock.FastMathFlagsAttr.parse_parameter(parser)
            attributes["fastmath"] = stock.FastMathFlagsAttr(flags)
        attributes |= parser.parse_optional_attr_dict()
        parser.parse_punctuation(":")
        type = parser.parse_type()
        op = cls(parser.resolve_operand(lhs, type), parser.resolve_operand(rhs, type), predicate)
        return op.with_attributes(attributes)

    def print(self, printer: Printer) -> None:
        printer.print_string(f" {self.PREDICATES.of(self.predicate)}, ")
        printer.print_list(self.operands, printer.print_operand)
        if isinstance(self, CmpfOp) and self.fastmath.data:
            printer.print_string(" fastmath")
            self.fastmath.print_parameter(printer)
        self.print_attributes(printer)
        print_types(printer, self.lhs)


class CmpiOp(_ComparisonOp, stock.CmpiOp):
    """Compares integers: `CmpiOp(lhs, rhs, "slt")`."""

    PREDICATES = CmpIPredicate
    T: ClassVar = VarConstraint("T", INTEGERS_OR_INDICES)

    lhs = operand_def(T)
    rhs = operand_def(T)
    predicate = prop_def(CodeOf(CmpIPredicate))
    traits = traits_def(
        IntegerComparison(lambda op: CmpIPredicate.of(op.predicate).value),
        patterns_unless(stock.CmpiHasCanonicalizationPatterns, lambda op: op.result.type != i1),
    )


class CmpfOp(_ComparisonOp, stock.CmpfOp):
    """Compares floats: `CmpfOp(lhs, rhs, "olt")`."""

    PREDICATES = CmpFPredicate
    T: ClassVar = VarConstraint("T", FLOATS)

    lhs = operand_def(T)
    rhs = operand_def(T)
    predicate = prop_def(CodeOf(CmpFPredicate))

    def __init__(
        self,
        operand1: Operation | SSAValue,
        operand2: Operation | SSAValue,
        arg: int | str,
        fastmath: stock.FastMathFlagsAttr | None = None,
    ) -> None:
        super().__init__(operand1, operand2, arg)
        if fastmath is not None:
            self.fastmath = fastmath


class SelectOp(CoreOp, stock.SelectOp):
    """`lhs` where `cond` holds and `rhs` elsewhere. `cond` is one bit, or one for each element."""

    T: ClassVar = VarConstraint("T", AnyAttr())

    cond = operand_def()
    lhs = operand_def(T)
    rhs = operand_def(T)
    result = result_def(T)
    traits = traits_def(Selection())

    def verify_(self) -> None:
        if self.cond.type not in (i1, with_element(self.result.type, i1)):
            raise VerifyException(f"cannot select {self.result.type} by {self.cond.type}")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        start = parser.pos
        names = parser.parse_comma_separated_list(
            parser.Delimiter.NONE, parser.parse_unresolved_operand
        )
        attributes = parser.parse_optional_attr_dict()
        parser.parse_punctuation(":")
        condition, type = i1, parser.parse_type()
        if parser.parse_optional_punctuation(","):
            condition, type = type, parser.parse_type()
        operands = parser.resolve_operands(names, (condition, type, type), start)
        return cls.create(operands=operands, result_types=[type], attributes=attributes)

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_list(self.operands, printer.print_operand)
        self.print_attributes(printer)
        printer.print_string(" : ")
        types = (self.cond.type, self.result.type)
        printer.print_list(types[self.cond.type == i1 :], printer.print_attribute)
