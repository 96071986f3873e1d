"""Copies that run in the background."""

from collections.abc import Sequence
from typing import Any, Self, cast

from xdsl.dialects import memref as stock
from xdsl.dialects.builtin import IndexType, MemRefType
from xdsl.ir import SSAValue
from xdsl.irdl import operand_def, var_operand_def
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.core.replacing import CoreOp
from xgpu.dialects.utils import parse_index, print_types, require
from xgpu.xdsl_ext.extension import change_class
from xgpu.xdsl_ext.internals import peek

from .base import parse_indices, parse_memref_type, print_indexed, ranked_type, verify_indices
from .layout import as_ranked

__all__ = ["DmaStartOp", "DmaWaitOp"]


class DmaStartOp(CoreOp, op="memref.dma_start"):
    """
    Starts a copy. The operands are the source, the target, the number of elements and a tag,
    each memref followed by its indices, then perhaps a stride and the elements for each stride.
    """

    arguments = var_operand_def()

    def __init__(self, operands: Sequence[SSAValue]) -> None:
        super().__init__(operands=[operands])

    @staticmethod
    def get(*args: Any, **keywords: Any) -> "DmaStartOp":
        """Build it from the arguments of xDSL's op, which is no base as it lacks strides."""
        change_class(op := stock.DmaStartOp.get(*args, **keywords), DmaStartOp)
        op.attributes.clear()
        return cast(DmaStartOp, op)

    def groups(self) -> list[tuple[SSAValue, list[SSAValue]]]:
        """Each memref with the indices that follow it."""
        groups: list[tuple[SSAValue, list[SSAValue]]] = []
        for operand in self.operands:
            if as_ranked(operand.type) is not None:
                groups.append((operand, []))
            elif groups and isinstance(operand.type, IndexType):
                groups[-1][1].append(operand)
            else:
                raise VerifyException(f"cannot take {operand.type} there")
        return groups

    def verify_(self) -> None:
        require(len(groups := self.groups()) == 3, "needs a source, a target and a tag")
        extra = [len(indices) - len(ranked_type(memref).shape) for memref, indices in groups]
        require(extra[:2] == [0, 1] and extra[2] >= 0, "needs an index for each dimension")
        require(extra[2] in (0, 2), "needs both a stride and the elements for each, or neither")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        def parse_operand_after_comma() -> SSAValue:
            parser.parse_punctuation(",")
            return parse_index(parser)

        source = parser.parse_unresolved_operand(), parse_indices(parser)
        parser.parse_punctuation(",")
        target = parser.parse_unresolved_operand(), parse_indices(parser)
        target[1].append(parse_operand_after_comma())
        parser.parse_punctuation(",")
        tag = parser.parse_unresolved_operand(), parse_indices(parser)
        while peek(parser).text == ",":
            tag[1].append(parse_operand_after_comma())
        attributes = parser.parse_optional_attr_dict()
        operands: list[SSAValue] = []
        for (name, indices), before in zip((source, target, tag), ":,,", strict=True):
            operands += [parser.resolve_operand(name, parse_memref_type(parser, before)), *indices]
        return cls.create(operands=operands, attributes=attributes)

    def print(self, printer: Printer) -> None:
        groups = self.groups()
        for position, (memref, indices) in enumerate(groups):
            rank = len(ranked_type(memref).shape)
            printer.print_string("," if position else "")
            print_indexed(printer, memref, indices[:rank])
            for operand in indices[rank:]:
                printer.print_string(", ")
                printer.print_operand(operand)
        printer.print_op_attributes(self.attributes)
        print_types(printer, *(memref for memref, _ in groups))


class DmaWaitOp(CoreOp, stock.DmaWaitOp):
    """Waits for the copy that has a tag."""

    tag_mem_ref = operand_def(MemRefType)
    tag_indices = var_operand_def(IndexType)
    num_elements = operand_def(IndexType)

    assembly_format = (
        "$tag_mem_ref `[` $tag_indices `]` `,` $num_elements attr-dict `:` type($tag_mem_ref)"
    )

    def __init__(self, tag: SSAValue, indices: Sequence[SSAValue], count: SSAValue) -> None:
        super().__init__(operands=[tag, indices, count])

    def verify_(self) -> None:
        verify_indices(self.tag_mem_ref, self.tag_indices)
