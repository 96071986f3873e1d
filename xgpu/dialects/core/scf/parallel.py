"""Loops whose iterations may run in any order."""

from collections.abc import Sequence
from typing import Self, cast

from xdsl.dialects import scf as stock
from xdsl.dialects.builtin import ArrayAttr, DenseArrayBase, IndexType, IntegerAttr, TensorType, i64
from xdsl.dialects.scf import ReduceOp, ReduceReturnOp
from xdsl.ir import Block, Region, SSAValue
from xdsl.irdl import (
    lazy_traits_def,
    opt_prop_def,
    prop_def,
    region_def,
    traits_def,
    var_operand_def,
    var_result_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import (
    ConstantLike,
    HasParent,
    IsTerminator,
    NoTerminator,
    RecursiveMemoryEffect,
    SingleBlockImplicitTerminator,
)
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa

from xgpu.dialects.core.replacing import CoreOp
from xgpu.dialects.core.structure import (
    Body,
    parse_carried,
    parse_induction_variables,
    parse_mixed_list,
    print_assignments,
    print_mixed_list,
    terminator,
    verify_types,
)
from xgpu.dialects.utils import (
    SEGMENTED,
    MixedList,
    join_mixed,
    parse_arrow_types,
    parse_body,
    print_arrow_types,
    split_mixed,
)
from xgpu.ir import Loop

__all__ = ["ForallOp", "InParallelOp", "ParallelOp", "ReduceOp", "ReduceReturnOp"]

_WORDS = ("=", "to", "step")


def _parse_bounds(parser: Parser) -> list[MixedList]:
    """Read `= (lower) to (upper) step (steps)`."""
    bounds: list[MixedList] = []
    for word in _WORDS:
        parser.parse_characters(word)
        bounds.append(parse_mixed_list(parser))
    return bounds


def _print_bounds(printer: Printer, *bounds: MixedList) -> None:
    for word, values in zip(_WORDS, bounds, strict=True):
        print_mixed_list(printer, f" {word} ", values)


def _verify_bounds(lower: MixedList, upper: MixedList, steps: MixedList) -> None:
    if not len(lower) == len(upper) == len(steps):
        raise VerifyException("needs as many lower bounds as upper bounds and steps")


class ParallelOp(CoreOp, stock.ParallelOp):
    """A nest of parallel loops, with reductions."""

    traits = traits_def(Loop())

    @property
    def reduce(self) -> ReduceOp:
        return cast(ReduceOp, terminator(self.body))

    def verify_(self) -> None:
        _verify_bounds(self.lowerBound, self.upperBound, self.step)
        if not self.step:
            raise VerifyException("needs at least one dimension")
        for value in map(ConstantLike.get_constant_value, self.step):
            if isa(value, IntegerAttr) and value.value.data <= 0:
                raise VerifyException("needs positive steps")
        verify_types("block arguments", self.body.block.args, self.step.types)
        verify_types("initial values", self.initVals, self.result_types)
        verify_types("to reduce values", self.reduce.args, self.result_types)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        counters, start = parse_induction_variables(parser), parser.pos
        bounds = _parse_bounds(parser)
        if any(isinstance(bound, int) for each in bounds for bound in each):
            parser.raise_error("the bounds and steps of 'scf.parallel' are values", start)
        lower, upper, steps = cast("list[list[SSAValue]]", bounds)
        names = parser.parse_op_args_list() if parser.parse_optional_keyword("init") else ()
        initial = parser.resolve_operands(names, parse_arrow_types(parser), start)
        op = cls(lower, upper, steps, parse_body(parser, counters, ReduceOp), initial)
        return op.with_attributes(parser.parse_optional_attr_dict())

    def print(self, printer: Printer) -> None:
        print_mixed_list(printer, " ", self.body.block.args)
        _print_bounds(printer, self.lowerBound, self.upperBound, self.step)
        if self.initVals:
            print_mixed_list(printer, " init ", self.initVals)
        print_arrow_types(printer, self.result_types, bare=True)
        printer.print_string(" ")
        printer.print_region(self.body, print_entry_block_args=False)
        self.print_attributes(printer)


class InParallelOp(CoreOp, op="scf.forall.in_parallel"):
    """Ends a `scf.forall`, with the ops that combine each iteration's part of the results."""

    region = region_def("single_block")
    traits = lazy_traits_def(
        lambda: (HasParent(ForallOp), IsTerminator(), NoTerminator(), RecursiveMemoryEffect())
    )

    def __init__(self, region: Region | None = None) -> None:
        super().__init__(regions=[region if region and region.first_block else Region(Block())])

    def verify_(self) -> None:
        for op in (op for op in self.region.ops if "parallel_insert" not in op.name):
            if op.name != "builtin.unregistered":
                raise VerifyException(f"cannot hold '{op.name}', which combines no results")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        return cls(parser.parse_region()).with_attributes(parser.parse_optional_attr_dict())

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_region(self.region, print_empty_block=False)
        self.print_attributes(printer)


class ForallOp(CoreOp, op="scf.forall"):
    """A nest of parallel loops, whose bounds are numbers or values."""

    dynamic_lower_bound = var_operand_def(IndexType)
    dynamic_upper_bound = var_operand_def(IndexType)
    dynamic_step = var_operand_def(IndexType)
    outputs = var_operand_def(TensorType)
    static_lower_bound = prop_def(DenseArrayBase.constr(i64), prop_name="staticLowerBound")
    static_upper_bound = prop_def(DenseArrayBase.constr(i64), prop_name="staticUpperBound")
    static_step = prop_def(DenseArrayBase.constr(i64), prop_name="staticStep")
    mapping = opt_prop_def(ArrayAttr)
    res = var_result_def()
    body = region_def("single_block")
    irdl_options = SEGMENTED
    traits = traits_def(
        SingleBlockImplicitTerminator(InParallelOp), RecursiveMemoryEffect(), Loop()
    )

    def __init__(
        self,
        lower_bounds: MixedList,
        upper_bounds: MixedList,
        steps: MixedList,
        body: Body,
        outputs: Sequence[SSAValue] = (),
    ) -> None:
        static, dynamic = zip(*map(split_mixed, (lower_bounds, upper_bounds, steps)), strict=True)
        names = ("staticLowerBound", "staticUpperBound", "staticStep")
        super().__init__(
            operands=[*dynamic, outputs],
            result_types=[[value.type for value in outputs]],
            properties=dict(zip(names, static, strict=True)),
            regions=[body],
        )

    def bounds(self) -> tuple[MixedList, MixedList, MixedList]:
        """The lower bounds, the upper bounds and the steps."""
        return (
            join_mixed(self.static_lower_bound, self.dynamic_lower_bound),
            join_mixed(self.static_upper_bound, self.dynamic_upper_bound),
            join_mixed(self.static_step, self.dynamic_step),
        )

    def verify_(self) -> None:
        _verify_bounds(*self.bounds())
        rank = len(self.static_step)
        verify_types("outputs", self.outputs, self.result_types)
        arguments = [*[IndexType()] * rank, *self.result_types]
        verify_types("block arguments", self.body.block.args, arguments)
        mapped = [each for each in self.mapping or () if each.name != "gpu.mask"]
        if mapped and len(mapped) != rank:
            raise VerifyException(f"needs a mapping for each of its {rank} dimensions")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        counters = parse_induction_variables(parser)
        if parser.parse_optional_keyword("in"):
            lower, upper, steps = [0] * len(counters), parse_mixed_list(parser), [1] * len(counters)
        else:
            lower, upper, steps = _parse_bounds(parser)
        shared, outputs = parse_carried(parser, "shared_outs")
        op = cls(lower, upper, steps, parse_body(parser, counters + shared, InParallelOp), outputs)
        return op.with_attributes(parser.parse_optional_attr_dict())

    def print(self, printer: Printer) -> None:
        lower, upper, steps = self.bounds()
        arguments = self.body.block.args
        print_mixed_list(printer, " ", arguments[: len(steps)])
        if set(lower) <= {0} and set(steps) <= {1}:
            print_mixed_list(printer, " in ", upper)
        else:
            _print_bounds(printer, lower, upper, steps)
        print_assignments(printer, " shared_outs", arguments[len(steps) :], self.outputs)
        print_arrow_types(printer, self.result_types)
        printer.print_string(" ")
        printer.print_region(self.body, False, False, print_block_terminators=bool(self.results))
        self.print_attributes(printer, ["mapping"])
