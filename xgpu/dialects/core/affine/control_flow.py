"""Sequential loops and conditions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from typing_extensions import override
from xdsl.dialects import affine as stock
from xdsl.dialects.builtin import AffineMapAttr, AffineSetAttr, IndexType, IntegerAttr
from xdsl.ir import Attribute, Operation, Region, SSAValue
from xdsl.ir.affine import AffineConstantExpr, AffineMap, AffineSymExpr
from xdsl.irdl import (
    prop_def,
    region_def,
    traits_def,
    var_operand_def,
    var_result_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import (
    IsTerminator,
    Pure,
    RecursivelySpeculatable,
    RecursiveMemoryEffect,
    SingleBlockImplicitTerminator,
)
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.core.replacing import CoreOp
from xgpu.dialects.core.structure import (
    Body,
    parse_carried,
    print_assignments,
    verify_alternatives,
    verify_loop,
)
from xgpu.dialects.utils import (
    SEGMENTED,
    parse_arrow_types,
    parse_body,
    parse_index,
    print_arrow_types,
    print_body,
)
from xgpu.ir import Branch, CountedLoop, Interval, Ranges
from xgpu.xdsl_ext.internals import peek

from .maps import parse_applied_map, parse_inputs, print_applied_map, print_inputs, verify_inputs
from .ranges import extreme_range

__all__ = ["ForOp", "IfOp", "YieldOp"]

_SYMBOL = AffineMapAttr(AffineMap(0, 1, (AffineSymExpr(0),)))


class YieldOp(CoreOp, replaces=stock.YieldOp):
    """Ends the body of an affine loop or condition."""

    arguments = var_operand_def()
    traits = traits_def(IsTerminator(), Pure())
    assembly_format = "attr-dict ($arguments^ `:` type($arguments))?"

    def __init__(self, *operands: SSAValue | Operation) -> None:
        super().__init__(operands=[operands])

    def verify_(self) -> None:
        if not isinstance(self.parent_op(), stock.ForOp | stock.IfOp | stock.ParallelOp | None):
            raise VerifyException("belongs in 'affine.for', 'affine.if' or 'affine.parallel'")


def _bound(bound: int | AffineMapAttr) -> AffineMapAttr:
    return AffineMapAttr(AffineMap.constant_map(bound)) if isinstance(bound, int) else bound


def _parse_bound(parser: Parser, choice: str) -> tuple[AffineMapAttr, list[SSAValue]]:
    start, chooses = parser.pos, parser.parse_optional_keyword(choice)
    if peek(parser).text.startswith("%"):
        return _SYMBOL, [parse_index(parser)]
    if (number := parser.parse_optional_integer(allow_boolean=False)) is not None:
        return _bound(number), []
    map, operands = parse_applied_map(parser)
    if len(map.data.results) > 1 and not chooses:
        parser.raise_error(f"a bound with several results needs '{choice}' before it", start)
    return map, operands


def _print_bound(
    printer: Printer, map: AffineMapAttr, operands: Sequence[SSAValue], choice: str
) -> None:
    first, *others = map.data.results
    if map == _SYMBOL:
        printer.print_operand(operands[0])
    elif isinstance(first, AffineConstantExpr) and not (others or operands):
        printer.print_string(str(first.value))
    else:
        printer.print_string(f"{choice} " if others else "")
        print_applied_map(printer, map, operands)


class _AffineLoop(CountedLoop):
    @override
    def bounds(self, op: Operation, ranges: Ranges) -> tuple[Interval, Interval, Interval]:
        assert isinstance(op, ForOp)
        lower = extreme_range("maxs", op.lowerBoundMap.data, op.lowerBoundOperands, op, ranges)
        upper = extreme_range("mins", op.upperBoundMap.data, op.upperBoundOperands, op, ranges)
        return lower, upper, ranges.of(op.step.value.data)


class ForOp(CoreOp, replaces=stock.ForOp):
    """Counts from the greatest result of one map up to the least result of another."""

    lowerBoundOperands = var_operand_def(IndexType)
    upperBoundOperands = var_operand_def(IndexType)
    inits = var_operand_def()
    res = var_result_def()
    lowerBoundMap = prop_def(AffineMapAttr)
    upperBoundMap = prop_def(AffineMapAttr)
    step = prop_def(IntegerAttr[IndexType])
    body = region_def("single_block")
    irdl_options = SEGMENTED
    traits = traits_def(
        SingleBlockImplicitTerminator(stock.YieldOp), RecursiveMemoryEffect(), _AffineLoop("inits")
    )

    @staticmethod
    def from_region(
        lower_operands: Sequence[Operation | SSAValue],
        upper_operands: Sequence[Operation | SSAValue],
        inits: Sequence[Operation | SSAValue],
        result_types: Sequence[Attribute],
        lower_bound: int | AffineMapAttr,
        upper_bound: int | AffineMapAttr,
        region: Region,
        step: int = 1,
    ) -> ForOp:
        properties = {
            "lowerBoundMap": _bound(lower_bound),
            "upperBoundMap": _bound(upper_bound),
            "step": IntegerAttr(step, IndexType()),
        }
        return ForOp(
            operands=[lower_operands, upper_operands, inits],
            result_types=[result_types],
            properties=properties,
            regions=[region],
        )

    def verify_(self) -> None:
        verify_inputs(self.lowerBoundMap.data, self.lowerBoundOperands)
        verify_inputs(self.upperBoundMap.data, self.upperBoundOperands)
        if not (self.lowerBoundMap.data.results and self.upperBoundMap.data.results):
            raise VerifyException("needs maps that have a result")
        if self.step.value.data <= 0:
            raise VerifyException("needs a positive step")
        verify_loop(self, IndexType(), self.inits)

    @classmethod
    def parse(cls, parser: Parser) -> ForOp:
        counter = parser.parse_argument(expect_type=False).resolve(IndexType())
        parser.parse_punctuation("=")
        lower, lower_operands = _parse_bound(parser, "max")
        parser.parse_keyword("to")
        upper, upper_operands = _parse_bound(parser, "min")
        has_step = parser.parse_optional_keyword("step")
        step = parser.parse_integer(allow_boolean=False) if has_step else 1
        carried, initial = parse_carried(parser, "iter_args")
        body = parse_body(parser, [counter, *carried], YieldOp)
        types = [value.type for value in initial]
        op = cls.from_region(
            lower_operands, upper_operands, initial, types, lower, upper, body, step
        )
        return op.with_attributes(parser.parse_optional_attr_dict())

    def print(self, printer: Printer) -> None:
        counter, *carried = self.body.block.args
        printer.print_string(" ")
        printer.print_ssa_value(counter)
        printer.print_string(" = ")
        _print_bound(printer, self.lowerBoundMap, self.lowerBoundOperands, "max")
        printer.print_string(" to ")
        _print_bound(printer, self.upperBoundMap, self.upperBoundOperands, "min")
        if (step := self.step.value.data) != 1:
            printer.print_string(f" step {step}")
        print_assignments(printer, " iter_args", carried, self.inits)
        print_arrow_types(printer, self.result_types)
        print_body(printer, self.body)
        self.print_attributes(printer)


class IfOp(CoreOp, replaces=stock.IfOp):
    """Runs one of two regions, depending on whether a point is in a set."""

    args = var_operand_def(IndexType)
    res = var_result_def()
    condition = prop_def(AffineSetAttr)
    then_region = region_def("single_block")
    else_region = region_def()
    traits = traits_def(
        SingleBlockImplicitTerminator(stock.YieldOp),
        RecursiveMemoryEffect(),
        RecursivelySpeculatable(),
        Branch(),
    )

    def __init__(
        self,
        condition: AffineSetAttr,
        args: Sequence[SSAValue],
        result_types: Sequence[Attribute],
        then_region: Body,
        else_region: Body | None = None,
    ) -> None:
        super().__init__(
            operands=[args],
            result_types=[result_types],
            properties={"condition": condition},
            regions=[then_region, Region() if else_region is None else else_region],
        )

    def verify_(self) -> None:
        verify_inputs(self.condition.data, self.args)
        verify_alternatives(self)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        start = parser.pos
        if not isinstance(condition := parser.parse_attribute(), AffineSetAttr):
            parser.raise_error("expected an affine set", start)
        operands, types = parse_inputs(parser, condition.data), parse_arrow_types(parser)
        then = parse_body(parser, (), YieldOp)
        other = parse_body(parser, (), YieldOp) if parser.parse_optional_keyword("else") else None
        op = cls(condition, operands, types, then, other)
        return op.with_attributes(parser.parse_optional_attr_dict())

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_attribute(self.condition)
        print_inputs(printer, self.condition.data.num_dims, self.args)
        print_arrow_types(printer, self.result_types, bare=True)
        print_body(printer, self.then_region)
        if self.else_region.first_block is not None:
            print_body(printer, self.else_region, " else ")
        self.print_attributes(printer)
