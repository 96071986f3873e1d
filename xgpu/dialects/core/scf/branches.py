"""Regions that run once or not at all."""

from collections.abc import Sequence
from typing import Self

from xdsl.dialects import scf as stock
from xdsl.dialects.builtin import DenseArrayBase, UnitAttr, i1, i64
from xdsl.dialects.scf import YieldOp
from xdsl.ir import Attribute, Region
from xdsl.irdl import (
    opt_prop_def,
    traits_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import (
    RecursiveMemoryEffect,
)
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.core.replacing import CoreOp
from xgpu.dialects.core.structure import verify_alternatives, verify_types
from xgpu.dialects.utils import (
    parse_arrow_types,
    parse_body,
    parse_index,
    print_arrow_types,
    print_body,
)
from xgpu.ir import Branch, HoldsBranches, IfElse
from xgpu.xdsl_ext.extension import patterns_unless

__all__ = ["ExecuteRegionOp", "IfOp", "IndexSwitchOp", "YieldOp"]


class IfOp(CoreOp, stock.IfOp):
    """Runs one of two regions."""

    traits = traits_def(IfElse("cond"))

    def verify_(self) -> None:
        verify_alternatives(self)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        condition = parser.resolve_operand(parser.parse_unresolved_operand(), i1)
        types = parse_arrow_types(parser)
        then = parse_body(parser, (), YieldOp)
        other = parse_body(parser, (), YieldOp) if parser.parse_optional_keyword("else") else None
        return cls(condition, types, then, other).with_attributes(parser.parse_optional_attr_dict())

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_operand(self.cond)
        print_arrow_types(printer, self.result_types)
        print_body(printer, self.true_region)
        if self.false_region.first_block is not None:
            print_body(printer, self.false_region, " else ")
        self.print_attributes(printer)


class IndexSwitchOp(CoreOp, stock.IndexSwitchOp):
    """Runs the region of the case that equals `arg`, or the default."""

    traits = traits_def(Branch())

    def verify_(self) -> None:
        if len(cases := self.cases.get_values()) != len(self.case_regions):
            raise VerifyException(f"has {len(cases)} cases for {len(self.case_regions)} regions")
        if len(set(cases)) != len(cases):
            raise VerifyException("has two cases with the same value")
        verify_alternatives(self)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        flag, attributes = parse_index(parser), parser.parse_optional_attr_dict()
        types: Sequence[Attribute] = ()
        if parser.parse_optional_punctuation("->"):
            types = parser.parse_comma_separated_list(parser.Delimiter.NONE, parser.parse_type)
        values: list[int] = []
        regions: list[Region] = []
        while parser.parse_optional_keyword("case"):
            values.append(parser.parse_integer(allow_boolean=False))
            regions.append(parse_body(parser, (), YieldOp))
        parser.parse_keyword("default")
        cases, default = DenseArrayBase.from_list(i64, values), parse_body(parser, (), YieldOp)
        return cls(flag, cases, default, regions, types).with_attributes(attributes)

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_operand(self.arg)
        self.print_attributes(printer)
        if self.results:
            printer.print_string(" -> ")
            printer.print_list(self.result_types, printer.print_attribute)
        for value, region in zip(self.cases.get_values(), self.case_regions, strict=True):
            printer.print_string(f"\ncase {value} ")
            printer.print_region(region)
        print_body(printer, self.default_region, "\ndefault ")


class ExecuteRegionOp(CoreOp, stock.ExecuteRegionOp):
    """Runs a region, which may have many blocks, once."""

    no_inline = opt_prop_def(UnitAttr)
    traits = traits_def(
        RecursiveMemoryEffect(),
        HoldsBranches(),
        patterns_unless(
            stock.ExecuteRegionOpHasCanonicalizationPatternsTrait, lambda op: op.no_inline
        ),
    )

    def verify_(self) -> None:
        if (entry := self.region.first_block) is None or entry.args:
            raise VerifyException("needs an entry block without arguments")
        for block in self.region.blocks:
            if isinstance(last := block.last_op, YieldOp):
                verify_types("to yield values", last.operands, self.result_types)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        types = parse_arrow_types(parser)
        stays = {"no_inline": UnitAttr()} if parser.parse_optional_keyword("no_inline") else {}
        op = cls(types, parser.parse_region())
        return op.with_attributes({**stays, **parser.parse_optional_attr_dict()})

    def print(self, printer: Printer) -> None:
        print_arrow_types(printer, self.result_types, bare=True)
        printer.print_string(" no_inline " if self.no_inline else " ")
        printer.print_region(self.region)
        self.print_attributes(printer)
