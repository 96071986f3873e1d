"""Sequential loops."""

from collections.abc import Sequence
from typing import ClassVar, Self

from xdsl.dialects import scf as stock
from xdsl.dialects.builtin import IndexType, SignlessIntegerConstraint, UnitAttr
from xdsl.dialects.scf import ConditionOp, YieldOp
from xdsl.ir import Block, Operation, SSAValue
from xdsl.irdl import (
    VarConstraint,
    base,
    opt_prop_def,
    traits_def,
)
from xdsl.parser import Parser, UnresolvedOperand
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.core.replacing import CoreOp
from xgpu.dialects.core.structure import (
    Body,
    parse_assignments,
    parse_carried,
    print_assignments,
    resolve_assignments,
    verify_loop,
    verify_types,
)
from xgpu.dialects.utils import parse_body, print_arrow_types, print_body, unit_if
from xgpu.ir import CountedLoop, WhileLoop
from xgpu.xdsl_ext.extension import patterns_unless
from xgpu.xdsl_ext.internals import peek

__all__ = ["ConditionOp", "ForOp", "WhileOp"]

_WORDS = ("=", "to", "step")


class ForOp(CoreOp, stock.ForOp):
    """Counts from `lb` up to `ub`, which it leaves out, by a positive `step`."""

    T: ClassVar = VarConstraint("T", base(IndexType) | SignlessIntegerConstraint)

    unsigned_cmp = opt_prop_def(UnitAttr, prop_name="unsignedCmp")
    traits = traits_def(
        CountedLoop("iter_args", unsigned="unsigned_cmp"),
        patterns_unless(stock.ForOpHasCanonicalizationPatternsTrait, lambda op: op.unsigned_cmp),
    )

    def __init__(
        self,
        lb: SSAValue | Operation,
        ub: SSAValue | Operation,
        step: SSAValue | Operation,
        iter_args: Sequence[SSAValue | Operation],
        body: Body | Block,
        *,
        unsigned: bool = False,
    ) -> None:
        super().__init__(lb, ub, step, iter_args, body)
        self.unsigned_cmp = unit_if(unsigned)

    def verify_(self) -> None:
        verify_loop(self, self.lb.type, self.iter_args)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        unsigned = parser.parse_optional_keyword("unsigned") is not None
        counter = parser.parse_argument(expect_type=False)
        names: list[UnresolvedOperand] = []
        for word in _WORDS:
            parser.parse_characters(word)
            names.append(parser.parse_unresolved_operand())
        carried, initial = parse_carried(parser, "iter_args")
        type = parser.parse_type() if parser.parse_optional_punctuation(":") else IndexType()
        lower, upper, step = (parser.resolve_operand(name, type) for name in names)
        body = parse_body(parser, [counter.resolve(type), *carried], YieldOp)
        op = cls(lower, upper, step, initial, body, unsigned=unsigned)
        return op.with_attributes(parser.parse_optional_attr_dict())

    def print(self, printer: Printer) -> None:
        counter, *carried = self.body.block.args
        printer.print_string(" unsigned " if self.unsigned_cmp else " ")
        printer.print_ssa_value(counter)
        for word, value in zip(_WORDS, self.operands, strict=False):
            printer.print_string(f" {word} ")
            printer.print_operand(value)
        print_assignments(printer, " iter_args", carried, self.iter_args)
        print_arrow_types(printer, self.result_types)
        if not isinstance(counter.type, IndexType):
            printer.print_string(f"  : {counter.type}")
        print_body(printer, self.body)
        self.print_attributes(printer)


class WhileOp(CoreOp, stock.WhileOp):
    """Runs `before_region` and, for as long as its condition holds, `after_region` and it again."""

    traits = traits_def(WhileLoop("arguments"))

    def verify_(self) -> None:
        before, after = self.before_region.block, self.after_region.block
        if not isinstance(before.last_op, ConditionOp) or not isinstance(after.last_op, YieldOp):
            raise VerifyException("needs regions that end in 'scf.condition' and in 'scf.yield'")
        verify_types("arguments of its first region", before.args, self.operand_types)
        verify_types("its condition to pass values", before.last_op.args, self.result_types)
        verify_types("arguments of its second region", after.args, self.result_types)
        verify_types("to yield values", after.last_op.operands, self.operand_types)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        assignments = parse_assignments(parser) if peek(parser).text == "(" else ()
        parser.parse_punctuation(":")
        type = parser.parse_function_type()
        carried, initial = resolve_assignments(parser, assignments, type.inputs.data)
        before = parser.parse_region(carried or None)
        parser.parse_keyword("do")
        op = cls(initial, type.outputs.data, before, parser.parse_region())
        attributes = parser.parse_optional_attr_dict_with_keyword()
        return op.with_attributes(attributes.data if attributes else {})

    def print(self, printer: Printer) -> None:
        print_assignments(printer, " ", self.before_region.block.args, self.arguments)
        printer.print_string(" : ")
        printer.print_function_type(self.operand_types, self.result_types)
        printer.print_string(" ")
        printer.print_region(self.before_region, print_entry_block_args=False)
        printer.print_string(" do ")
        printer.print_region(self.after_region)
        self.print_attributes(printer, keyword=True)
