"""Copies that go on in the background."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple, Self

from xdsl.dialects.builtin import AffineMapAttr, IndexType, MemRefType
from xdsl.ir import SSAValue
from xdsl.irdl import var_operand_def
from xdsl.parser import Parser, UnresolvedOperand
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa

from xgpu.dialects.core.replacing import CoreOp
from xgpu.dialects.core.structure import verify_types
from xgpu.dialects.utils import parse_index

from .maps import parse_subscripts, print_access, verify_inputs

__all__ = ["Access", "DmaOp", "DmaStartOp", "DmaWaitOp"]


class Access(NamedTuple):
    memref: SSAValue
    map: AffineMapAttr
    indices: Sequence[SSAValue]


class DmaOp(CoreOp):
    """A DMA op. Its operands are a memref and indices for each of `MAPS`, then some sizes."""

    MAPS: ClassVar[Sequence[str]]
    SIZE_COUNTS: ClassVar[Sequence[int]]

    arguments = var_operand_def()

    def __init__(self, accesses: Sequence[Access], sizes: Sequence[SSAValue]) -> None:
        operands = [value for each in accesses for value in (each.memref, *each.indices)]
        maps = {name: each.map for name, each in zip(self.MAPS, accesses, strict=True)}
        super().__init__(operands=[[*operands, *sizes]], attributes=maps)

    def split_operands(self) -> tuple[list[Access], Sequence[SSAValue]]:
        accesses: list[Access] = []
        rest = tuple(self.operands)
        for name in self.MAPS:
            if not isinstance(map := self.attributes.get(name), AffineMapAttr) or not rest:
                raise VerifyException(f"needs an affine map '{name}' and a memref for it")
            end = 1 + map.data.num_dims + map.data.num_symbols
            accesses.append(Access(rest[0], map, rest[1:end]))
            rest = rest[end:]
        return accesses, rest

    def verify_(self) -> None:
        accesses, sizes = self.split_operands()
        for memref, map, indices in accesses:
            verify_inputs(map.data, indices)
            verify_types("indices", indices, [IndexType()] * len(indices))
            if not isa(memref.type, MemRefType) or len(memref.type.shape) != len(map.data.results):
                raise VerifyException(f"needs a memref of rank {len(map.data.results)}")
        if len(sizes) not in self.SIZE_COUNTS:
            raise VerifyException(f"needs {' or '.join(str(n) for n in self.SIZE_COUNTS)} sizes")
        verify_types("sizes", sizes, [IndexType()] * len(sizes))

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        names: list[UnresolvedOperand] = []
        subscripts: list[tuple[AffineMapAttr, list[SSAValue]]] = []
        for _ in cls.MAPS:
            names.append(parser.parse_unresolved_operand())
            subscripts.append(parse_subscripts(parser))
            parser.parse_punctuation(",")
        none = parser.Delimiter.NONE
        sizes = parser.parse_comma_separated_list(none, lambda: parse_index(parser))
        parser.parse_punctuation(":")
        types = parser.parse_comma_separated_list(none, parser.parse_type)
        memrefs = parser.resolve_operands(names, types, parser.pos)
        return cls([Access(m, *each) for m, each in zip(memrefs, subscripts, strict=True)], sizes)

    def print(self, printer: Printer) -> None:
        accesses, sizes = self.split_operands()
        printer.print_string(" ")
        for memref, map, indices in accesses:
            print_access(printer, memref, map.data, indices)
            printer.print_string(", ")
        printer.print_list(sizes, printer.print_operand)
        printer.print_string(" : ")
        printer.print_list([each.memref.type for each in accesses], printer.print_attribute)


class DmaStartOp(DmaOp, op="affine.dma_start"):
    """Starts to copy a number of elements, optionally with a stride and a count for each."""

    MAPS = ("src_map", "dst_map", "tag_map")
    SIZE_COUNTS = (1, 3)


class DmaWaitOp(DmaOp, op="affine.dma_wait"):
    """Waits for the copy that has a tag."""

    MAPS = ("tag_map",)
    SIZE_COUNTS = (1,)
