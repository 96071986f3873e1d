"""Sequential loops and conditions."""

from collections.abc import Sequence
from typing import Self, cast

from typing_extensions import override
from xdsl.dialects import affine as stock
from xdsl.dialects.builtin import AffineMapAttr, AffineSetAttr, IndexType, IntegerAttr
from xdsl.ir import Attribute, Operation, Region, SSAValue
from xdsl.ir.affine import AffineConstantExpr, AffineMap, AffineSymExpr
from xdsl.irdl import (
    prop_def,
    region_def,
    traits_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import (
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


class YieldOp(CoreOp, stock.YieldOp):
    """Ends the body of an affine loop or condition."""

    def __init__(self, *operands: SSAValue | Operation) -> None:
        super().__init__(operands=[operands])

    def verify_(self) -> None:
        if not isinstance(self.parent_op(), stock.ForOp | stock.IfOp | stock.ParallelOp | None):
            raise VerifyException("belongs in 'affine.for', 'affine.if' or 'affine.parallel'")


def _parse_bound(parser: Parser, choice: str) -> tuple[AffineMapAttr, list[SSAValue]]:
    start, chooses = parser.pos, parser.parse_optional_keyword(choice)
    if peek(parser).text.startswith("%"):
        return _SYMBOL, [parse_index(parser)]
    if (number := parser.parse_optional_integer(allow_boolean=False)) is not None:
        return AffineMapAttr(AffineMap.constant_map(number)), []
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


class ForOp(CoreOp, stock.ForOp):
    """Counts from the greatest result of one map up to the least result of another."""

    step = prop_def(IntegerAttr[IndexType])
    body = region_def("single_block")
    traits = traits_def(
        SingleBlockImplicitTerminator(stock.YieldOp), RecursiveMemoryEffect(), _AffineLoop("inits")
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
    def parse(cls, parser: Parser) -> Self:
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
        return cast(Self, op).with_attributes(parser.parse_optional_attr_dict())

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


class IfOp(CoreOp, stock.IfOp):
    """Runs one of two regions, depending on whether a point is in a set."""

    traits = traits_def(SingleBlockImplicitTerminator(stock.YieldOp), Branch())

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
