"""Reads and writes that may permute, broadcast and run over the end of a buffer."""

from collections.abc import Mapping, Sequence
from typing import Self, cast

from xdsl.dialects import vector as stock
from xdsl.dialects.builtin import (
    AffineMapAttr,
    ArrayAttr,
    BoolAttr,
    IndexType,
    TensorType,
    VectorType,
    i1,
)
from xdsl.ir import Attribute, SSAValue
from xdsl.ir.affine import AffineConstantExpr, AffineDimExpr, AffineMap
from xdsl.irdl import (
    operand_def,
    opt_operand_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.utils.hints import isa

from xgpu.dialects.core import memref
from xgpu.dialects.core.memref.base import (
    parse_indices,
    print_attr_dict,
    print_indexed,
    verify_indices,
)
from xgpu.dialects.utils import SEGMENTED, as_vector, print_types, require
from xgpu.ir import Reads, Writes

from .base import MASK, MaskableOp, Vector, dimensions, make_vector, shape_of, verify_type
from .memory import SHAPED
from .syntax import parse_operands, parse_vector_type

__all__ = ["TransferOp", "TransferReadOp", "TransferWriteOp"]


def _minor_identity(base: Attribute, vector: Attribute) -> AffineMap:
    """The permutation map of a transfer that states none."""
    shaped = cast(memref.Ranked, base)
    rank = len(shaped.shape)
    count = len(dimensions(vector)) - len(dimensions(shaped.element_type))
    if rank == 0 and dimensions(vector) == [(1, False)]:
        return AffineMap(0, 0, (AffineConstantExpr(0),))
    return AffineMap(rank, 0, tuple(map(AffineDimExpr, range(max(rank - count, 0), rank))))


def _walked(map: AffineMap) -> list[int | None]:
    return [each.position if isinstance(each, AffineDimExpr) else None for each in map.results]


def _mask_type(vector: Attribute, map: AffineMap) -> Vector:
    """The type of a transfer's mask: in the buffer's order, without broadcast dimensions."""
    pairs = zip(_walked(map), dimensions(vector), strict=False)
    ordered = sorted((walked, size) for walked, size in pairs if walked is not None)
    return make_vector(i1, [size for _, size in ordered] or [(1, False)])


def _none_in_bounds(map: AffineMap) -> ArrayAttr[BoolAttr]:
    return ArrayAttr([BoolAttr.from_bool(False)] * len(map.results))


def _parse_base_type(parser: Parser, before: str) -> memref.Ranked:
    parser.parse_characters(before)
    start = parser.pos
    if not SHAPED.verifies(type := parser.parse_type()):
        parser.raise_error("expected a ranked memref or tensor type", start)
    return cast(memref.Ranked, type)


def _parsed_map(attributes: Mapping[str, Attribute]) -> AffineMap | None:
    map = attributes.get("permutation_map")
    return map.data if isinstance(map, AffineMapAttr) else None


class TransferOp(MaskableOp):
    permutation_map = prop_def(AffineMapAttr)
    in_bounds = prop_def(ArrayAttr[BoolAttr])

    irdl_options = SEGMENTED

    @property
    def access(self) -> tuple[SSAValue, Sequence[SSAValue], SSAValue, SSAValue | None]:
        """The buffer, the indices, the vector and the mask."""
        raise NotImplementedError

    @property
    def walked_dimensions(self) -> list[int | None]:
        """The buffer's dimension for each of the vector, or `None` where that is a broadcast."""
        return _walked(self.permutation_map.data)

    def mask_type(self) -> Vector:
        return _mask_type(self.access[2].type, self.permutation_map.data)

    def verify_transfer(self) -> None:
        base, indices, vector, mask = self.access
        verify_indices(base, indices)
        map, stored = self.permutation_map.data, memref.ranked_type(base).element_type
        rank = len(shape_of(vector)) - len(dimensions(stored))
        require(
            (map.num_dims, map.num_symbols, len(map.results)) == (len(indices), 0, rank),
            f"needs a permutation map from {len(indices)} dimensions to {rank}",
        )
        real = [each for each in map.results if each != AffineConstantExpr(0)]
        require(
            len(set(self.walked_dimensions) - {None}) == len(real),
            "needs a permutation map whose results are 0 or distinct dimensions",
        )
        require(len(self.in_bounds) == rank, f"needs {rank} entries in 'in_bounds'")
        if mask is not None:
            require(as_vector(stored) is None, "cannot mask a buffer of vectors")
            verify_type(mask, self.mask_type(), "mask")

    def print_tail(self, printer: Printer, *typed: SSAValue) -> None:
        base, _, vector, mask = self.access
        if mask is not None:
            printer.print_string(", ")
            printer.print_operand(mask)
        elided = [] if any(self.in_bounds) else ["in_bounds"]
        if self.permutation_map.data == _minor_identity(base.type, vector.type):
            elided.append("permutation_map")
        print_attr_dict(printer, self, *elided)
        print_types(printer, *typed)


class TransferReadOp(TransferOp, stock.TransferReadOp):
    """Reads a vector, with the padding for elements that are out of bounds or masked off."""

    base = operand_def(SHAPED)
    indices = var_operand_def(IndexType)
    padding = operand_def()
    mask = opt_operand_def(MASK)
    vector = result_def(VectorType)

    traits = traits_def(Reads("base"))

    @property
    def access(self) -> tuple[SSAValue, Sequence[SSAValue], SSAValue, SSAValue | None]:
        return self.base, self.indices, self.vector, self.mask

    def verify_(self) -> None:
        self.verify_transfer()
        verify_type(self.padding, memref.ranked_type(self.base).element_type, "padding")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        base, indices = parser.parse_unresolved_operand(), parse_indices(parser)
        parser.parse_punctuation(",")
        padding, *masks = parse_operands(parser, 1, 2)
        attributes = parser.parse_optional_attr_dict()
        shaped, vector = _parse_base_type(parser, ":"), parse_vector_type(parser, ",")
        map = _parsed_map(attributes) or _minor_identity(shaped, vector)
        return cls(
            parser.resolve_operand(base, shaped),
            indices,
            parser.resolve_operand(padding, shaped.element_type),
            vector,
            _none_in_bounds(map),
            AffineMapAttr(map),
            parser.resolve_operand(masks[0], _mask_type(vector, map)) if masks else None,
        ).with_attributes(attributes)

    def print(self, printer: Printer) -> None:
        print_indexed(printer, self.base, self.indices)
        printer.print_string(", ")
        printer.print_operand(self.padding)
        self.print_tail(printer, self.base, self.vector)


class TransferWriteOp(TransferOp, stock.TransferWriteOp):
    """Writes a vector, except for elements that are out of bounds or masked off."""

    value_to_store = operand_def(VectorType)
    base = operand_def(SHAPED)
    indices = var_operand_def(IndexType)
    mask = opt_operand_def(MASK)

    traits = traits_def(Writes("base"))

    @property
    def access(self) -> tuple[SSAValue, Sequence[SSAValue], SSAValue, SSAValue | None]:
        return self.base, self.indices, self.value_to_store, self.mask

    def verify_(self) -> None:
        self.verify_transfer()
        require(None not in self.walked_dimensions, "cannot broadcast")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        (value, base), indices = parse_operands(parser, 2, 2), parse_indices(parser)
        mask = parser.parse_unresolved_operand() if parser.parse_optional_punctuation(",") else None
        attributes = parser.parse_optional_attr_dict()
        vector, shaped = parse_vector_type(parser), _parse_base_type(parser, ",")
        map = _parsed_map(attributes) or _minor_identity(shaped, vector)
        return cls(
            parser.resolve_operand(value, vector),
            parser.resolve_operand(base, shaped),
            indices,
            _none_in_bounds(map),
            mask and parser.resolve_operand(mask, _mask_type(vector, map)),
            AffineMapAttr(map),
            shaped if isa(shaped, TensorType) else None,
        ).with_attributes(attributes)

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_operand(self.value_to_store)
        printer.print_string(",")
        print_indexed(printer, self.base, self.indices)
        self.print_tail(printer, self.value_to_store, self.base)
