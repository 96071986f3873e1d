"""Parallel loops."""

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import NamedTuple, Self

from xdsl.dialects import affine as stock
from xdsl.dialects.builtin import (
    I64,
    AffineMapAttr,
    AnyFloat,
    ArrayAttr,
    DenseIntElementsAttr,
    IndexType,
    IntegerAttr,
    IntegerType,
    TensorType,
    i32,
    i64,
)
from xdsl.ir import Attribute, SSAValue
from xdsl.ir.affine import AffineExpr, AffineMap
from xdsl.irdl import prop_def, traits_def
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import RecursiveMemoryEffect, SingleBlockImplicitTerminator
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.core.memref import AtomicRMWKind
from xgpu.dialects.core.replacing import CoreOp
from xgpu.dialects.core.structure import (
    Body,
    parse_induction_variables,
    print_mixed_list,
    terminator,
    verify_types,
)
from xgpu.dialects.utils import (
    parse_arrow_types,
    parse_body,
    parse_enum,
    print_arrow_types,
    print_body,
)
from xgpu.ir import Loop

from .control_flow import YieldOp
from .maps import InlineMapParser, print_inline, verify_inputs

__all__ = ["Bounds", "ParallelOp"]


class Bounds(NamedTuple):
    """The lower or the upper bounds of a nest: each loop has a group of the results of `map`."""

    map: AffineMapAttr
    group_sizes: Sequence[int]
    operands: Sequence[SSAValue]

    def groups(self) -> list[AffineMap]:
        whole, sizes = self.map.data, self.group_sizes
        return [
            AffineMap(whole.num_dims, whole.num_symbols, whole.results[end - size : end])
            for size, end in zip(sizes, accumulate(sizes), strict=True)
        ]


def _parse_bounds(parser: Parser, choice: str) -> Bounds:
    inline, paren = InlineMapParser(parser), parser.Delimiter.PAREN

    def group() -> list[AffineExpr]:
        if parser.parse_optional_keyword(choice):
            return parser.parse_comma_separated_list(paren, inline.expression)
        return [inline.expression()]

    groups = parser.parse_comma_separated_list(paren, group)
    map, operands = inline.finish(list(chain(*groups)))
    return Bounds(map, [len(each) for each in groups], operands)


def _print_bounds(printer: Printer, prefix: str, bounds: Bounds, choice: str) -> None:
    def group(map: AffineMap) -> None:
        with printer.delimited(*((f"{choice}(", ")") if map.results[1:] else ("", ""))):
            print_inline(printer, map.results, map.num_dims, bounds.operands)

    with printer.delimited(f"{prefix}(", ")"):
        printer.print_list(bounds.groups(), group)


def _sizes(bounds: Bounds) -> DenseIntElementsAttr:
    sizes = bounds.group_sizes
    return DenseIntElementsAttr.from_list(TensorType(i32, [len(sizes)]), sizes)


class ParallelOp(CoreOp, stock.ParallelOp):
    """A nest of parallel loops, which reduces the values that its body yields."""

    reductions = prop_def(ArrayAttr[IntegerAttr[I64]])
    steps = prop_def(ArrayAttr[IntegerAttr[I64]])
    traits = traits_def(
        SingleBlockImplicitTerminator(stock.YieldOp), RecursiveMemoryEffect(), Loop()
    )

    def __init__(
        self,
        lower: Bounds,
        upper: Bounds,
        steps: Sequence[int],
        body: Body,
        reductions: Sequence[AtomicRMWKind] = (),
        result_types: Sequence[Attribute] = (),
    ) -> None:
        properties = {
            "reductions": ArrayAttr(kind.attr() for kind in reductions),
            "lowerBoundsMap": lower.map,
            "lowerBoundsGroups": _sizes(lower),
            "upperBoundsMap": upper.map,
            "upperBoundsGroups": _sizes(upper),
            "steps": ArrayAttr(IntegerAttr(step, i64) for step in steps),
        }
        super().__init__(
            operands=[[*lower.operands, *upper.operands]],
            result_types=[result_types],
            properties=properties,
            regions=[body],
        )

    @property
    def kinds(self) -> list[AtomicRMWKind]:
        """How each result is reduced."""
        return [AtomicRMWKind.of(code) for code in self.reductions]

    def bounds(self) -> tuple[Bounds, Bounds]:
        """The lower and the upper bounds."""
        count = self.lowerBoundsMap.data.num_dims + self.lowerBoundsMap.data.num_symbols
        return (
            Bounds(self.lowerBoundsMap, self.lowerBoundsGroups.get_values(), self.operands[:count]),
            Bounds(self.upperBoundsMap, self.upperBoundsGroups.get_values(), self.operands[count:]),
        )

    def verify_(self) -> None:
        verify_types("block arguments", self.body.block.args, [IndexType()] * len(self.steps))
        for map, sizes, operands in self.bounds():
            verify_inputs(map.data, operands)
            is_split = sum(sizes) == len(map.data.results) and all(size > 0 for size in sizes)
            if len(sizes) != len(self.steps) or not is_split:
                raise VerifyException("needs a lower and an upper bound for each loop")
        if any(step.value.data <= 0 for step in self.steps):
            raise VerifyException("needs positive steps")
        verify_types("to yield values", terminator(self.body).operands, self.result_types)
        if len(self.reductions) != len(self.results):
            raise VerifyException("needs a reduction for each result")
        for kind, type in zip(self.kinds, self.result_types, strict=True):
            wanted = AnyFloat if kind.endswith("f") else IntegerType
            if kind is not AtomicRMWKind.ASSIGN and not isinstance(type, wanted):
                raise VerifyException(f"cannot reduce {type} with '{kind}'")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        counters, paren = parse_induction_variables(parser), parser.Delimiter.PAREN
        parser.parse_punctuation("=")
        lower = _parse_bounds(parser, "max")
        parser.parse_keyword("to")
        upper = _parse_bounds(parser, "min")
        steps = [1] * len(counters)
        if parser.parse_optional_keyword("step"):
            steps = parser.parse_comma_separated_list(paren, parser.parse_integer)
        kinds: list[AtomicRMWKind] = []
        if parser.parse_optional_keyword("reduce"):
            kinds = parser.parse_comma_separated_list(
                paren, lambda: parse_enum(parser, AtomicRMWKind)
            )
        types = parse_arrow_types(parser)
        op = cls(lower, upper, steps, parse_body(parser, counters, YieldOp), kinds, types)
        return op.with_attributes(parser.parse_optional_attr_dict())

    def print(self, printer: Printer) -> None:
        lower, upper = self.bounds()
        print_mixed_list(printer, " ", self.body.block.args)
        _print_bounds(printer, " = ", lower, "max")
        _print_bounds(printer, " to ", upper, "min")
        if set(steps := [step.value.data for step in self.steps]) - {1}:
            print_mixed_list(printer, " step ", steps)
        if self.results:
            kinds = ", ".join(f'"{kind}"' for kind in self.kinds)
            printer.print_string(f" reduce ({kinds})")
            print_arrow_types(printer, self.result_types)
        print_body(printer, self.body)
        self.print_attributes(printer)
