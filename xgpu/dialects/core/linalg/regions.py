"""Ops that map, reduce and rearrange."""

from collections.abc import Sequence
from typing import ClassVar, Self

from typing_extensions import override
from xdsl.dialects.builtin import DenseArrayBase, ShapedType, i64
from xdsl.dialects.linalg import ops as stock
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.ir.affine import AffineMap
from xdsl.irdl import OpDef, OperandDef, SameVariadicOperandSize
from xdsl.parser import Parser
from xdsl.printer import Printer

from xgpu.dialects.utils import require

from .structured import (
    StructuredOp,
    YieldOp,
    element_type,
    parse_operands,
    print_operands,
    projection,
    rank_of,
    tensor_types,
)

__all__ = ["BroadcastOp", "MapOp", "ReduceOp", "TransposeOp"]


class _RegionOp(StructuredOp):
    """`{ payload } ins(...) outs(...) numbers = [...] (arguments) { body }`, or a part of that."""

    NUMBERS: ClassVar[str] = ""
    """The property that lists dimensions."""
    HAS_BODY: ClassVar[bool] = False

    @staticmethod
    def payload_operands(arguments: Sequence[SSAValue]) -> Sequence[SSAValue]:
        """What the one op of a body in the short syntax takes."""
        return arguments[:-1]

    @override
    @classmethod
    def parse(cls, parser: Parser) -> Self:
        payload, start = _parse_payload(parser) if cls.HAS_BODY else None, parser.pos
        (inputs, outputs), properties = parse_operands(parser), dict[str, Attribute]()
        if not outputs or (cls.NUMBERS and len(inputs) != len(outputs)):
            parser.raise_error(f"'{cls.name}' op has the wrong number of operands", start)
        if cls.NUMBERS:
            parser.parse_keyword(cls.NUMBERS)
            parser.parse_punctuation("=")
            numbers = parser.parse_comma_separated_list(
                parser.Delimiter.SQUARE, parser.parse_integer
            )
            properties[cls.NUMBERS] = DenseArrayBase.from_list(i64, numbers)
        attributes, operands = parser.parse_optional_attr_dict(), (*inputs, *outputs)
        if cls.HAS_BODY and payload is None:
            paren = parser.Delimiter.PAREN
            body = parser.parse_region(
                parser.parse_comma_separated_list(paren, parser.parse_argument)
            )
        else:
            body = cls._short_body(operands, payload)
        op = cls.create(
            operands=operands,
            result_types=tensor_types(outputs),
            properties=properties,
            regions=[body],
        )
        return op.with_attributes(attributes)

    @classmethod
    def _short_body(cls, operands: Sequence[SSAValue], payload: "_Payload | None") -> Region:
        block = Block(arg_types=map(element_type, operands))
        result: SSAValue = block.args[0]
        if payload is not None:
            kind, attributes = payload
            op = kind.create(
                operands=cls.payload_operands(block.args), result_types=[block.args[-1].type]
            )
            op.properties |= attributes
            block.add_op(op)
            result = op.results[0]
        block.add_op(YieldOp(result))
        return Region(block)

    @override
    def print(self, printer: Printer) -> None:
        payload = self._payload()
        if payload is not None:
            printer.print_string(f" {{ {payload.name} }}")
        print_operands(printer, self)
        if self.NUMBERS:
            printer.print_string(
                f" {self.NUMBERS} = {list(getattr(self, self.NUMBERS).iter_values())}"
            )
        self.print_attributes(printer)
        if self.HAS_BODY and payload is None:
            with printer.delimited(" (", ") "):
                printer.print_list(self.body.block.args, printer.print_block_argument)
            printer.print_region(self.body, print_entry_block_args=False)

    def _payload(self) -> Operation | None:
        """The body's one op, if the short syntax says all about it."""
        op, *others = (block := self.body.block).ops
        if len(others) != 1 or len(self.outputs) != 1 or op.results != tuple(others[0].operands):
            return None
        if op.regions or op.attributes or op.properties != type(op).create().properties:
            return None
        return op if tuple(op.operands) == tuple(self.payload_operands(block.args)) else None


_Payload = tuple[type[Operation], dict[str, Attribute]]


def _parse_payload(parser: Parser) -> _Payload | None:
    if not parser.parse_optional_punctuation("{"):
        return None
    start, name = parser.pos, parser.parse_identifier()
    if (kind := parser.ctx.get_optional_op(name)) is None:
        parser.raise_error(f"there is no op '{name}'", start)
    attributes = parser.parse_optional_attr_dict()
    parser.parse_punctuation("}")
    return kind, attributes


def _without(dimensions: Sequence[int], rank: int) -> AffineMap:
    are_valid = len(set(dimensions) & set(range(rank))) == len(dimensions)
    require(are_valid, f"needs distinct dimensions from 0 to {rank - 1}")
    return projection(rank, [each for each in range(rank) if each not in dimensions])


class MapOp(_RegionOp, op="linalg.map"):
    """Computes each element of its one output from those of its inputs."""

    HAS_BODY = True

    def __init__(self, inputs: Sequence[SSAValue], init: SSAValue, body: Region) -> None:
        results = tensor_types([init])
        self.init_parts(operands=[inputs, init], result_types=[results], regions=[body])

    @override
    @classmethod
    def refine_definition(cls, definition: OpDef) -> None:
        definition.operands[1] = "init", OperandDef(ShapedType)

    @property
    def outputs(self) -> Sequence[SSAValue]:  # pyright: ignore[reportIncompatibleVariableOverride]
        return (self.operands[-1],)

    @override
    def implied_maps(self) -> Sequence[AffineMap]:
        return [AffineMap.identity(rank_of(self.outputs[0]))] * len(self.operands)


class ReduceOp(_RegionOp, stock.ReduceOp):
    """Folds some dimensions of each input into an output."""

    NUMBERS = "dimensions"
    HAS_BODY = True

    irdl_options = (SameVariadicOperandSize(),)

    @override
    @staticmethod
    def payload_operands(arguments: Sequence[SSAValue]) -> Sequence[SSAValue]:
        return (arguments[-1], *arguments[:-1])

    @override
    def implied_maps(self) -> Sequence[AffineMap]:
        rank, count = rank_of(self.inputs[0]), len(self.inputs)
        kept = _without(self.dimensions.get_values(), rank)
        return [AffineMap.identity(rank)] * count + [kept] * count


class BroadcastOp(_RegionOp, stock.BroadcastOp):
    """Repeats its input along the output's `dimensions`."""

    NUMBERS = "dimensions"

    irdl_options = (SameVariadicOperandSize(),)

    @override
    def implied_maps(self) -> Sequence[AffineMap]:
        rank = rank_of(self.outputs[0])
        return [_without(self.dimensions.get_values(), rank), AffineMap.identity(rank)]


class TransposeOp(_RegionOp, stock.TransposeOp):
    """Dimension `i` of the output is dimension `permutation[i]` of the input."""

    NUMBERS = "permutation"

    @override
    def implied_maps(self) -> Sequence[AffineMap]:
        order, rank = self.permutation.get_values(), rank_of(self.outputs[0])
        require(sorted(order) == list(range(rank)), f"needs a permutation of {rank} dimensions")
        return [projection(rank, [*map(order.index, range(rank))]), AffineMap.identity(rank)]
