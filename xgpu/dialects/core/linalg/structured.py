"""The base of the ops that stand for a nest of loops, and `linalg.generic`."""

from collections.abc import Sequence

from typing_extensions import override
from xdsl.dialects.builtin import AffineMapAttr, ArrayAttr, MemRefType, ShapedType, TensorType
from xdsl.dialects.linalg import ops as stock
from xdsl.dialects.linalg.abstract_ops import LinalgStructuredOperation
from xdsl.dialects.linalg.attrs import IteratorType, IteratorTypeAttr
from xdsl.dialects.linalg.ops import YieldOp
from xdsl.ir import Attribute, Region, SSAValue
from xdsl.ir.affine import AffineDimExpr, AffineMap
from xdsl.irdl import traits_def
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import HasParent, NoMemoryEffect
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa

from xgpu.dialects.core.replacing import CoreOp
from xgpu.dialects.core.structure import verify_types
from xgpu.dialects.utils import parse_typed_operands, print_typed_operands, require

__all__ = [
    "GenericOp",
    "IndexOp",
    "IteratorType",
    "LinalgStructuredOperation",
    "StructuredOp",
    "YieldOp",
]


def element_type(value: SSAValue) -> Attribute:
    """That of a memref or a tensor. A vector is an element."""
    type = value.type
    return type.get_element_type() if isa(type, MemRefType | TensorType) else type


def rank_of(value: SSAValue) -> int:
    return value.type.get_num_dims() if isinstance(value.type, ShapedType) else 0


def tensor_types(outputs: Sequence[SSAValue]) -> list[Attribute]:
    return [value.type for value in outputs if isa(value.type, TensorType)]


def projection(loops: int, kept: Sequence[int]) -> AffineMap:
    return AffineMap(loops, 0, tuple(map(AffineDimExpr, kept)))


def parse_operands(parser: Parser) -> tuple[Sequence[SSAValue], Sequence[SSAValue]]:
    """`ins(%a, %b : types) outs(%c : type)`"""
    inputs = parse_typed_operands(parser) if parser.parse_optional_keyword("ins") else ()
    parser.parse_keyword("outs")
    return inputs, parse_typed_operands(parser)


def print_operands(printer: Printer, op: LinalgStructuredOperation) -> None:
    for keyword, values in (("ins", op.inputs), ("outs", op.outputs)):
        if values:
            printer.print_string(f" {keyword}")
            print_typed_operands(printer, values)


def _verify_structure(op: LinalgStructuredOperation) -> None:
    LinalgStructuredOperation.verify_(op)
    verify_types("results", op.results, tensor_types(op.outputs))
    if not isinstance(end := op.body.block.last_op, YieldOp):
        raise VerifyException("must end with linalg.yield")
    verify_types("to yield values", end.operands, [element_type(each) for each in op.outputs])


class StructuredOp(CoreOp, LinalgStructuredOperation):
    """An op whose operands and properties imply its loops. Those in its output are parallel."""

    def implied_maps(self) -> Sequence[AffineMap]:
        """For each operand, the element that a trip of the loops uses."""
        raise NotImplementedError

    def scalar_body(self) -> Region:
        """A new copy of what one trip computes."""
        return self.body.clone()

    @override
    def get_indexing_maps(self) -> ArrayAttr[AffineMapAttr]:
        return ArrayAttr(map(AffineMapAttr, self.implied_maps()))

    @override
    def get_iterator_types(self) -> ArrayAttr[IteratorTypeAttr]:
        output = self.get_indexing_maps().data[-1].data
        parallel, reduction = IteratorTypeAttr.parallel(), IteratorTypeAttr.reduction()
        loops = map(AffineDimExpr, range(output.num_dims))
        return ArrayAttr(parallel if loop in output.results else reduction for loop in loops)

    @override
    def verify_(self) -> None:
        require(self.outputs, "needs an output")
        _verify_structure(self)


class GenericOp(CoreOp, stock.GenericOp):
    """States its loops, its subscripts and its body."""

    @override
    def verify_(self) -> None:
        _verify_structure(self)


class IndexOp(CoreOp, stock.IndexOp):
    """The counter of one loop of the nearest structured op."""

    traits = traits_def(NoMemoryEffect())
    WRONG_TRAITS = (HasParent,)

    def structured_op(self) -> LinalgStructuredOperation | None:
        around = self.parent_op()
        while around is not None and not isinstance(around, LinalgStructuredOperation):
            around = around.parent_op()
        return around

    @override
    def verify_(self) -> None:
        if (op := self.structured_op()) is None:
            raise VerifyException("belongs in a structured op")
        loops = len(op.get_iterator_types())
        require(0 <= self.dim.value.data < loops, f"needs one of the {loops} loops around it")
