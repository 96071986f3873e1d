"""Ops that make masks and apply them."""

from collections.abc import Sequence
from typing import Self

from xdsl.dialects import vector as stock
from xdsl.dialects.builtin import DenseArrayBase, IndexType, i64
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.irdl import (
    operand_def,
    opt_operand_def,
    prop_def,
    region_def,
    result_def,
    traits_def,
    var_operand_def,
    var_result_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import IsTerminator, Pure, RecursiveMemoryEffect
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.core.memref.base import I64_ARRAY
from xgpu.dialects.core.replacing import CoreOp
from xgpu.dialects.utils import parse_arrow_types, print_arrow_types, print_types, require

from .base import MASK, MaskableOp, shape_of, verify_type
from .memory import GatherOp
from .syntax import parse_operands, parse_vector_type

__all__ = ["ConstantMaskOp", "CreateMaskOp", "MaskOp", "YieldOp"]


class ConstantMaskOp(CoreOp, op="vector.constant_mask"):
    """A mask that is true where each index is below the bound of its dimension."""

    mask_dim_sizes = prop_def(I64_ARRAY)
    result = result_def(MASK)

    traits = traits_def(Pure())
    assembly_format = "$mask_dim_sizes attr-dict `:` type($result)"

    def __init__(self, bounds: Sequence[int], type: Attribute) -> None:
        sizes = DenseArrayBase.from_list(i64, bounds)
        super().__init__(result_types=[type], properties={"mask_dim_sizes": sizes})

    def verify_(self) -> None:
        bounds, shape = self.mask_dim_sizes.get_values(), shape_of(self.result) or (1,)
        require(len(bounds) == len(shape), "needs a bound for each dimension")
        for bound, size in zip(bounds, shape, strict=True):
            require(0 <= bound <= size, f"has bound {bound} for a dimension of size {size}")
        require(all(bounds) or not any(bounds), "needs all bounds to be 0 if one is")


class CreateMaskOp(CoreOp, stock.CreateMaskOp):
    """A mask that is true where each index is below the operand for its dimension."""

    bounds = var_operand_def(IndexType)
    result = result_def(MASK)

    traits = traits_def(Pure())
    assembly_format = "$bounds attr-dict `:` type($result)"

    def verify_(self) -> None:
        rank = len(shape_of(self.result)) or 1
        require(len(self.bounds) == rank, "needs a bound for each dimension")


class YieldOp(CoreOp, op="vector.yield"):
    """Ends the region of a `vector.mask`."""

    values = var_operand_def()

    traits = traits_def(Pure(), IsTerminator())
    assembly_format = "attr-dict ($values^ `:` type($values))?"

    def __init__(self, values: Sequence[SSAValue] = ()) -> None:
        super().__init__(operands=[values])


class MaskOp(CoreOp, op="vector.mask"):
    """Runs the one op in its region only where the mask is true."""

    mask = operand_def(MASK)
    passthru = opt_operand_def()
    values = var_result_def()
    mask_region = region_def("single_block")

    traits = traits_def(RecursiveMemoryEffect())

    def __init__(self, mask: SSAValue, masked: MaskableOp, passthru: SSAValue | None = None):
        super().__init__(
            operands=[mask, passthru],
            result_types=[masked.result_types],
            regions=[Region(Block([masked, YieldOp(masked.results)]))],
        )

    @property
    def masked(self) -> MaskableOp | None:
        op = self.mask_region.block.first_op
        return op if isinstance(op, MaskableOp) else None

    def verify_(self) -> None:
        block = self.mask_region.block
        require(not block.args, "cannot have arguments on its region")
        if not isinstance(end := block.last_op, YieldOp):
            raise VerifyException("must end with vector.yield")
        require(end.operand_types == self.result_types, "must yield the types of its results")
        if self.passthru is not None:
            require(self.result_types == (self.passthru.type,), "needs a passthru like its result")
        if end.prev_op is None:
            return
        if (masked := self.masked) is None or masked is not end.prev_op:
            raise VerifyException("needs one op that can be masked in its region")
        require(tuple(end.operands) == masked.results, "must yield the results of the masked op")
        verify_type(self.mask, masked.mask_type(), "mask")
        if self.passthru is not None:
            require(isinstance(masked, GatherOp), f"takes no passthru for '{masked.name}'")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        names, region = parse_operands(parser, 1, 2), parser.parse_region()
        if region.first_block is None:
            region.add_block(Block())
        block = region.blocks[0]
        if not isinstance(last := block.last_op, YieldOp):
            block.add_op(YieldOp(() if last is None else last.results))
        attributes = parser.parse_optional_attr_dict()
        mask, results = parse_vector_type(parser), parse_arrow_types(parser)
        if len(names) > 1 and not results:
            parser.raise_error("expected a result type for the passthru")
        operands = list(map(parser.resolve_operand, names, (mask, *results)))
        return cls.create(
            operands=operands, result_types=results, regions=[region], attributes=attributes
        )

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_list(self.operands, printer.print_operand)
        printer.print_string(" ")
        inner = self.masked
        if inner is None or type(inner).print is Operation.print or printer.print_debuginfo:
            printer.print_region(self.mask_region, print_block_terminators=inner is None)
        else:
            with printer.delimited("{ ", " }"):
                printer.print_string(inner.name)
                inner.print(printer)
        printer.print_op_attributes(self.attributes)
        print_types(printer, self.mask)
        print_arrow_types(printer, self.result_types, bare=True)
