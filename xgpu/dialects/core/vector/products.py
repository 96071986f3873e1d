"""Ops that multiply vectors and accumulate the products."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Self

from xdsl.dialects.builtin import (
    AffineMapAttr,
    ArrayAttr,
    DictionaryAttr,
    StringAttr,
    VectorType,
    i1,
)
from xdsl.dialects.vector import FMAOp
from xdsl.ir import Attribute, SSAValue
from xdsl.ir.affine import AffineDimExpr, AffineMap
from xdsl.irdl import (
    operand_def,
    opt_operand_def,
    prop_def,
    result_def,
    traits_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import Pure
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa

from xgpu.dialects.utils import AngleEnumAttr, as_vector, print_types, require, scalar_of

from .base import (
    CombiningKindAttr,
    CombiningKindFlag,
    Dimension,
    MaskableOp,
    Vector,
    dimensions,
    make_vector,
    mask_for,
    shape_of,
    verify_kind,
    verify_nonzero_rank,
    verify_same_elements,
    verify_type,
)
from .syntax import parse_operands, parse_vector_type

__all__ = ["ContractionOp", "FMAOp", "IteratorType", "IteratorTypeAttr", "OuterProductOp"]

_ADD = CombiningKindAttr(CombiningKindFlag.ADD)


class IteratorType(StrEnum):
    PARALLEL = "parallel"
    REDUCTION = "reduction"


class IteratorTypeAttr(AngleEnumAttr[IteratorType], name="vector.iterator_type"): ...


class ContractionOp(MaskableOp, op="vector.contract"):
    """A sum of products over a loop nest, which a map for each operand indexes into."""

    lhs = operand_def(VectorType)
    rhs = operand_def(VectorType)
    acc = operand_def()
    indexing_maps = prop_def(ArrayAttr[AffineMapAttr])
    iterator_types = prop_def(ArrayAttr[IteratorTypeAttr])
    kind = prop_def(CombiningKindAttr, default_value=_ADD)
    result = result_def()

    traits = traits_def(Pure())

    def __init__(
        self,
        lhs: SSAValue,
        rhs: SSAValue,
        acc: SSAValue,
        loops: Sequence[Sequence[int]],
        kind: CombiningKindFlag = CombiningKindFlag.ADD,
    ) -> None:
        """`loops` holds, for each operand, the loop that indexes each dimension."""
        count = len({*loops[0], *loops[1]})
        maps = (AffineMap(count, 0, tuple(map(AffineDimExpr, each))) for each in loops)
        iterators = (
            IteratorType.PARALLEL if loop in loops[2] else IteratorType.REDUCTION
            for loop in range(count)
        )
        super().__init__(
            operands=[lhs, rhs, acc],
            result_types=[acc.type],
            properties={
                "indexing_maps": ArrayAttr(map(AffineMapAttr, maps)),
                "iterator_types": ArrayAttr(map(IteratorTypeAttr, iterators)),
                "kind": CombiningKindAttr(kind),
            },
        )

    @property
    def loops(self) -> list[list[int]]:
        """For each operand, the loop that indexes each dimension."""
        return [
            [each.position if isinstance(each, AffineDimExpr) else -1 for each in map.data.results]
            for map in self.indexing_maps
        ]

    def loop_bounds(self) -> list[Dimension]:
        bounds: dict[int, Dimension] = {}
        for operand, loops in zip(self.operands, self.loops, strict=True):
            for loop, bound in zip(loops, dimensions(operand.type), strict=True):
                if bounds.setdefault(loop, bound) != bound:
                    raise VerifyException(f"has operands that disagree on the size of d{loop}")
        return [bounds[loop] for loop in range(len(self.iterator_types))]

    def mask_type(self) -> Vector:
        return make_vector(i1, self.loop_bounds())

    def verify_(self) -> None:
        verify_nonzero_rank(self.lhs, self.rhs)
        verify_same_elements(self.lhs, self.rhs)
        verify_type(self.result, self.acc.type)
        verify_kind(self.kind, scalar_of(self.acc))
        require(len(self.indexing_maps) == 3, "needs an indexing map for each operand")
        count = len(self.iterator_types)
        for operand, map, loops in zip(self.operands, self.indexing_maps, self.loops, strict=True):
            require(
                (map.data.num_dims, map.data.num_symbols) == (count, 0)
                and len(set(loops) - {-1}) == len(loops) == len(shape_of(operand)),
                f"needs a map from {count} loops to a different one for each dimension"
                f" of {operand.type}",
            )
        lhs, rhs, acc = (set(loops) for loops in self.loops)
        require(len(lhs | rhs) == count, "has a loop that indexes neither factor")
        kinds = enumerate(self.iterator_types)
        reduced = {loop for loop, kind in kinds if kind.data is IteratorType.REDUCTION}
        require(reduced & lhs & rhs, "needs a reduction over a dimension of both factors")
        require(not reduced & acc, "cannot index the accumulator with a reduction")
        self.loop_bounds()

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        start = parser.pos
        traits = parser.parse_attribute()
        if not isinstance(traits, DictionaryAttr):
            parser.raise_error("expected indexing maps and iterator types", start)
        attributes = dict(traits.data)
        if isa(iterators := attributes.get("iterator_types"), ArrayAttr[StringAttr]):
            if not {each.data for each in iterators} <= set(IteratorType):
                parser.raise_error('an iterator type is "parallel" or "reduction"', start)
            kinds = (IteratorTypeAttr(IteratorType(each.data)) for each in iterators)
            attributes["iterator_types"] = ArrayAttr(kinds)
        names = parse_operands(parser, 3, 3)
        attributes |= parser.parse_optional_attr_dict()
        types: list[Attribute] = [parse_vector_type(parser), parse_vector_type(parser, ",")]
        parser.parse_keyword("into")
        types.append(parser.parse_type())
        operands = list(map(parser.resolve_operand, names, types))
        return cls.create(operands=operands, result_types=types[2:]).with_attributes(attributes)

    def print(self, printer: Printer) -> None:
        iterators = ArrayAttr(StringAttr(each.data.value) for each in self.iterator_types)
        printer.print_op_attributes(
            {"indexing_maps": self.indexing_maps, "iterator_types": iterators, "kind": self.kind}
        )
        printer.print_string(" ")
        printer.print_list(self.operands, printer.print_operand)
        printer.print_op_attributes(self.attributes)
        print_types(printer, self.lhs, self.rhs)
        printer.print_string(" into ")
        printer.print_attribute(self.result.type)


def _outer_type(lhs: Attribute, rhs: Attribute, element: Attribute) -> Vector:
    return make_vector(element, dimensions(lhs) + dimensions(rhs))


class OuterProductOp(MaskableOp, op="vector.outerproduct"):
    """Each element of a vector times a vector or a scalar, combined with the accumulator."""

    lhs = operand_def(VectorType)
    rhs = operand_def()
    acc = opt_operand_def(VectorType)
    kind = prop_def(CombiningKindAttr, default_value=_ADD)
    result = result_def(VectorType)

    traits = traits_def(Pure())

    def __init__(
        self,
        lhs: SSAValue,
        rhs: SSAValue,
        acc: SSAValue | None = None,
        kind: CombiningKindFlag = CombiningKindFlag.ADD,
    ) -> None:
        super().__init__(
            operands=[lhs, rhs, acc],
            result_types=[_outer_type(lhs.type, rhs.type, scalar_of(lhs))],
            properties={"kind": CombiningKindAttr(kind)},
        )

    def mask_type(self) -> Vector:
        return mask_for(self.result.type)

    def verify_(self) -> None:
        verify_same_elements(self.lhs, self.rhs)
        vectors = [self.lhs] if as_vector(self.rhs.type) is None else [self.lhs, self.rhs]
        require(all(len(shape_of(each)) == 1 for each in vectors), "needs one-dimensional vectors")
        verify_type(self.result, _outer_type(self.lhs.type, self.rhs.type, scalar_of(self.lhs)))
        verify_kind(self.kind, scalar_of(self.lhs))
        if self.acc is not None:
            verify_type(self.acc, self.result.type, "accumulator")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        names, attributes = parse_operands(parser, 2, 3), parser.parse_optional_attr_dict()
        lhs = parse_vector_type(parser)
        parser.parse_punctuation(",")
        rhs = parser.parse_type()
        result = _outer_type(lhs, rhs, lhs.element_type)
        operands = list(map(parser.resolve_operand, names, (lhs, rhs, result)))
        return cls.create(operands=operands, result_types=[result]).with_attributes(attributes)

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_list(self.operands, printer.print_operand)
        is_plain = self.acc is None and self.kind == _ADD
        self.print_attributes(printer, () if is_plain else ("kind",))
        print_types(printer, self.lhs, self.rhs)
