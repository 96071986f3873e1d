"""Ops that compute indices."""

# xDSL's `parse` of each op returns that op, where a family's returns `Self`.
# pyright: reportIncompatibleMethodOverride=false

from collections.abc import Sequence
from typing import Self

from xdsl.dialects import affine as stock
from xdsl.dialects.builtin import AffineMapAttr, DenseArrayBase, IndexType, UnitAttr, i64
from xdsl.ir import Operation, SSAValue
from xdsl.irdl import (
    operand_def,
    opt_prop_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
    var_result_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import Pure
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.core.replacing import CoreOp
from xgpu.dialects.core.structure import parse_mixed_list, print_mixed_list
from xgpu.dialects.utils import SEGMENTED, MixedList, join_mixed, parse_index, split_mixed, unit_if

from .maps import parse_applied_map, print_applied_map, verify_inputs
from .ranges import GREATEST_RESULT, LEAST_RESULT

__all__ = ["ApplyOp", "DelinearizeIndexOp", "LinearizeIndexOp", "MapOp", "MaxOp", "MinOp"]


class MapOp(CoreOp):
    """Applies a map to its operands: dimensions first, then symbols."""

    map = prop_def(AffineMapAttr)
    result = result_def(IndexType)
    traits = traits_def(Pure())

    def __init__(
        self, map_operands: Sequence[SSAValue | Operation], affine_map: AffineMapAttr
    ) -> None:
        properties = {"map": affine_map}
        self.init_parts(operands=[map_operands], result_types=[IndexType()], properties=properties)

    def verify_(self) -> None:
        verify_inputs(self.map.data, self.operands)
        if not self.map.data.results:
            raise VerifyException("needs a map that has a result")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        map, operands = parse_applied_map(parser)
        return cls(operands, map).with_attributes(parser.parse_optional_attr_dict())

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        print_applied_map(printer, self.map, self.operands)
        self.print_attributes(printer)


class ApplyOp(MapOp, stock.ApplyOp):
    """The one result of a map."""

    traits = traits_def(LEAST_RESULT)

    def verify_(self) -> None:
        super().verify_()
        if len(self.map.data.results) != 1:
            raise VerifyException("needs a map with one result")


class MinOp(MapOp, stock.MinOp):
    """The least result of a map."""

    arguments = var_operand_def(IndexType)
    traits = traits_def(LEAST_RESULT)


class MaxOp(MapOp, op="affine.max"):
    """The greatest result of a map."""

    arguments = var_operand_def(IndexType)
    traits = traits_def(GREATEST_RESULT)


def _verify_basis(basis: MixedList, rank: int) -> None:
    if len(basis) not in (rank, rank - 1) or rank == 0:
        raise VerifyException("needs a size for each index, or for each but the first")


class DelinearizeIndexOp(CoreOp, op="affine.delinearize_index"):
    """The position of an offset in a row-major array of the sizes `basis`."""

    linear_index = operand_def(IndexType)
    dynamic_basis = var_operand_def(IndexType)
    static_basis = prop_def(DenseArrayBase.constr(i64))
    multi_index = var_result_def(IndexType)
    traits = traits_def(Pure())

    def __init__(self, linear_index: SSAValue, basis: MixedList, rank: int) -> None:
        static, dynamic = split_mixed(basis)
        super().__init__(
            operands=[linear_index, dynamic],
            result_types=[[IndexType()] * rank],
            properties={"static_basis": static},
        )

    @property
    def basis(self) -> MixedList:
        return join_mixed(self.static_basis, self.dynamic_basis)

    def verify_(self) -> None:
        _verify_basis(self.basis, len(self.results))
        if any(isinstance(size, int) and size <= 0 for size in self.basis):
            raise VerifyException("needs positive sizes")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        index = parse_index(parser)
        parser.parse_keyword("into")
        basis, attributes = parse_mixed_list(parser), parser.parse_optional_attr_dict()
        parser.parse_punctuation(":")
        none = parser.Delimiter.NONE
        types = parser.parse_comma_separated_list(none, lambda: parser.parse_keyword("index"))
        return cls(index, basis, len(types)).with_attributes(attributes)

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_operand(self.linear_index)
        print_mixed_list(printer, " into ", self.basis)
        self.print_attributes(printer)
        printer.print_string(" : ")
        printer.print_list(self.result_types, printer.print_attribute)


class LinearizeIndexOp(CoreOp, op="affine.linearize_index"):
    """The offset of a position in a row-major array of the sizes `basis`."""

    multi_index = var_operand_def(IndexType)
    dynamic_basis = var_operand_def(IndexType)
    static_basis = prop_def(DenseArrayBase.constr(i64))
    disjoint = opt_prop_def(UnitAttr)
    linear_index = result_def(IndexType)
    irdl_options = SEGMENTED
    traits = traits_def(Pure())

    def __init__(
        self, multi_index: Sequence[SSAValue], basis: MixedList, *, disjoint: bool = False
    ) -> None:
        static, dynamic = split_mixed(basis)
        super().__init__(
            operands=[multi_index, dynamic],
            result_types=[IndexType()],
            properties={"static_basis": static, "disjoint": unit_if(disjoint)},
        )

    @property
    def basis(self) -> MixedList:
        return join_mixed(self.static_basis, self.dynamic_basis)

    def verify_(self) -> None:
        _verify_basis(self.basis, len(self.multi_index))

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        disjoint = parser.parse_optional_keyword("disjoint") is not None
        square = parser.Delimiter.SQUARE
        indices = parser.parse_comma_separated_list(square, lambda: parse_index(parser))
        parser.parse_keyword("by")
        op = cls(indices, parse_mixed_list(parser), disjoint=disjoint)
        op.with_attributes(parser.parse_optional_attr_dict())
        parser.parse_punctuation(":")
        parser.parse_keyword("index")
        return op

    def print(self, printer: Printer) -> None:
        printer.print_string(" disjoint " if self.disjoint else " ")
        with printer.in_square_brackets():
            printer.print_list(self.multi_index, printer.print_operand)
        print_mixed_list(printer, " by ", self.basis)
        self.print_attributes(printer)
        printer.print_string(" : index")
