"""The base of the nvvm and rocdl ops that read an id or a size."""

from typing import Self

from xdsl.dialects.builtin import DenseArrayBase, IntegerType, i32
from xdsl.ir import Attribute
from xdsl.irdl import opt_prop_def, traits_def
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.utils.hints import isa

from xgpu.dialects.utils import DialectOp, print_types, require
from xgpu.ir import Inferred, Interval, Ranges, ResultRanges
from xgpu.xdsl_ext.internals import peek

from .attributes import ConstantRangeAttr


def _stated_range(op: "HasRangeOp", ranges: Ranges) -> Inferred:
    bits = ranges.bits(op.results[0].type)
    if op.range is None or op.range.width != bits or len(set(op.range.bounds)) == 1:
        return [None]
    lower, upper = op.range.bounds
    return [Interval(lower, lower + (upper - 1 - lower) % (1 << bits))]


class HasRangeOp(DialectOp):
    """An op whose `range` is a half-open bound on its only result."""

    range = opt_prop_def(ConstantRangeAttr)
    traits = traits_def(ResultRanges(_stated_range))

    def __post_init__(self) -> None:
        """Take `{range = array<i32: 0, 8>}` too, as MLIR wrote it before version 20."""
        super().__post_init__()
        if "range" in self.attributes and "range" not in self.properties:
            self.properties["range"] = self.attributes.pop("range")
        if isinstance(bounds := self.properties.get("range"), ConstantRangeAttr | None):
            return
        if isa(bounds, DenseArrayBase[IntegerType]) and bounds.elt_type == i32 and len(bounds) == 2:
            self.properties["range"] = ConstantRangeAttr(32, *bounds.get_values())

    def verify_(self) -> None:
        require("range" not in self.attributes, "has two ranges")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        properties: dict[str, Attribute] = {}
        if parser.parse_optional_keyword("range"):
            properties["range"] = (
                ConstantRangeAttr.new(ConstantRangeAttr.parse_parameters(parser))
                if peek(parser).text == "<"
                else parser.parse_attribute()
            )
        attributes = parser.parse_optional_attr_dict()
        parser.parse_punctuation(":")
        types = [parser.parse_type()]
        return cls.create(result_types=types, properties=properties, attributes=attributes)

    def print(self, printer: Printer) -> None:
        if self.range is not None:
            printer.print_string(" range ")
            self.range.print_parameters(printer)
        printer.print_op_attributes(self.attributes)
        print_types(printer, *self.results)
