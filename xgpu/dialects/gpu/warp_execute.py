"""`gpu.warp_execute_on_lane_0`, which holds code for a whole subgroup within code for each lane."""

from collections.abc import Sequence
from math import prod
from typing import Self

from xdsl.dialects.builtin import I64, IndexType, IntegerAttr, VectorType, i64
from xdsl.ir import Attribute, Region, SSAValue
from xdsl.irdl import operand_def, prop_def, region_def, traits_def, var_operand_def, var_result_def
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import RecursiveMemoryEffect
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa

from xgpu.dialects.utils import (
    DialectOp,
    parse_arrow_types,
    parse_body,
    parse_index,
    parse_typed_operands,
    print_arrow_types,
    print_typed_operands,
)
from xgpu.ir import Convergent

from .collectives import YieldOp


class WarpExecuteOnLane0Op(DialectOp, op="gpu.warp_execute_on_lane_0"):
    """Runs its region on lane 0. A vector that is whole inside is split over the lanes outside."""

    laneid = operand_def(IndexType)
    warp_size = prop_def(IntegerAttr[I64])
    args = var_operand_def()
    outputs = var_result_def()
    warpRegion = region_def("single_block")
    traits = traits_def(Convergent(), RecursiveMemoryEffect())

    def __init__(
        self,
        laneid: SSAValue,
        args: Sequence[SSAValue],
        types: Sequence[Attribute],
        body: Region,
        *,
        warp_size: int,
    ) -> None:
        super().__init__(
            operands=[laneid, args],
            result_types=[types],
            properties={"warp_size": IntegerAttr(warp_size, i64)},
            regions=[body],
        )

    def verify_(self) -> None:
        block = self.warpRegion.block
        if not isinstance(end := block.last_op, YieldOp):
            raise VerifyException("needs a body that ends with gpu.yield")
        if len(block.args) != len(self.args):
            raise VerifyException(
                f"passes {len(self.args)} values to a body that takes {len(block.args)}"
            )
        if len(end.values) != len(self.outputs):
            raise VerifyException(f"has {len(self.outputs)} results, but yields {len(end.values)}")
        for whole, part in zip(
            (*block.args, *end.values), (*self.args, *self.outputs), strict=True
        ):
            if not _splits(whole.type, part.type, lanes := self.warp_size.value.data):
                raise VerifyException(
                    f"cannot split {whole.type} over {lanes} lanes of {part.type}"
                )

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        with parser.in_parens():
            laneid = parse_index(parser)
        with parser.in_square_brackets():
            warp_size = parser.parse_integer()
        args = parse_typed_operands(parser) if parser.parse_optional_keyword("args") else ()
        results, body = parse_arrow_types(parser), parse_body(parser, (), YieldOp)
        op = cls(laneid, args, results, body, warp_size=warp_size)
        return op.with_attributes(parser.parse_optional_attr_dict())

    def print(self, printer: Printer) -> None:
        with printer.in_parens():
            printer.print_operand(self.laneid)
        printer.print_string(f"[{self.warp_size.value.data}]")
        if self.args:
            printer.print_string(" args")
            print_typed_operands(printer, self.args)
        print_arrow_types(printer, self.result_types)
        printer.print_string(" ")
        printer.print_region(self.warpRegion, print_block_terminators=bool(self.outputs))
        printer.print_op_attributes(self.attributes)


def _splits(whole: Attribute, part: Attribute, lanes: int) -> bool:
    """Whether each lane has all of `whole`, or an equal share of it."""
    if whole == part:
        return True
    if not isa(whole, VectorType) or not isa(part, VectorType):
        return False
    if (whole.element_type, whole.get_num_dims()) != (part.element_type, part.get_num_dims()):
        return False
    sizes = list(zip(whole.get_shape(), part.get_shape(), strict=True))
    return all(b and a % b == 0 for a, b in sizes) and prod(a // b for a, b in sizes) == lanes
