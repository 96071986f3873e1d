"""xDSL's test dialect, with the ops of MLIR's that stand in for another dialect's regions."""

from collections.abc import Iterator
from typing import Self

from xdsl.dialects.test import Test
from xdsl.ir import Region, SSAValue
from xdsl.irdl import operand_def, region_def, traits_def, var_operand_def, var_result_def
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import IsTerminator, Pure, SymbolTable

from xgpu.dialects.core.structure import terminator, verify_types
from xgpu.dialects.utils import (
    DialectOp,
    collect_dialect,
    parse_arrow_types,
    print_arrow_types,
    require,
)
from xgpu.ir import Branch, Forwards, HoldsBranches


class OneRegionOp(DialectOp, op="test.one_region_op"):
    """Runs its region once."""

    body = region_def()
    traits = traits_def(Branch(), HoldsBranches())


class SymbolScopeOp(DialectOp, op="test.symbol_scope"):
    """A table of symbols."""

    body = region_def("single_block")
    traits = traits_def(SymbolTable())


class AllocaScopeRegionOp(DialectOp, op="test.alloca_scope_region"):
    """A region that keeps its stack memory to itself."""

    body = region_def()
    traits = traits_def(HoldsBranches())
    assembly_format = "$body attr-dict"


class RegionYieldOp(DialectOp, op="test.region_yield"):
    value = operand_def()
    traits = traits_def(IsTerminator(), Pure())
    assembly_format = "$value `:` type($value) attr-dict"


class RegionIfYieldOp(DialectOp, op="test.region_if_yield"):
    values = var_operand_def()
    traits = traits_def(IsTerminator(), Pure())
    assembly_format = "$values `:` type($values) attr-dict"


def _through_regions(op: "RegionIfOp") -> Iterator[tuple[SSAValue, SSAValue]]:
    for region in op.regions[:2]:
        yield from zip(op.inputs, region.block.args, strict=True)
        yield from zip(terminator(region).operands, op.join.block.args, strict=True)
    yield from zip(terminator(op.join).operands, op.results, strict=True)


class RegionIfOp(DialectOp, op="test.region_if"):
    """Passes its operands through one of the first two regions, and then through the third."""

    inputs = var_operand_def()
    outputs = var_result_def()
    then = region_def("single_block")
    other = region_def("single_block")
    join = region_def("single_block")
    traits = traits_def(Forwards(_through_regions))

    KEYWORDS = ("then", "else", "join")

    def verify_(self) -> None:
        for region in self.regions:
            require(region.block.last_op is not None, "needs a terminator in each region")
        for region in self.regions[:2]:
            verify_types("block arguments", region.block.args, self.operand_types)
            verify_types("to yield values", terminator(region).operands, self.join.block.arg_types)
        verify_types("to yield values", terminator(self.join).operands, self.result_types)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        start, plain = parser.pos, parser.Delimiter.NONE
        names = parser.parse_comma_separated_list(plain, parser.parse_unresolved_operand)
        parser.parse_punctuation(":")
        types = parser.parse_comma_separated_list(plain, parser.parse_type)
        results, regions = parse_arrow_types(parser), list[Region]()
        for keyword in cls.KEYWORDS:
            parser.parse_keyword(keyword)
            regions.append(parser.parse_region())
        operands = parser.resolve_operands(names, types, start)
        return cls.build(operands=[operands], result_types=[results], regions=regions)

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_list(self.inputs, printer.print_operand)
        printer.print_string(": ")
        printer.print_list(self.operand_types, printer.print_attribute)
        print_arrow_types(printer, self.result_types, bare=True)
        for keyword, region in zip(self.KEYWORDS, self.regions, strict=True):
            printer.print_string(f" {keyword} ")
            printer.print_region(region)


DIALECT = collect_dialect("test", globals(), extends=Test)
