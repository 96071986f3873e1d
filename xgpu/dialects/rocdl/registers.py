"""Where a thread is in its launch, and how large the launch is."""

from typing import ClassVar, Self

from xdsl.dialects.builtin import DenseArrayBase, IntegerType, i32, i64
from xdsl.ir import Attribute
from xdsl.irdl import opt_prop_def, result_def, traits_def
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import Pure
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa

from xgpu.dialects.llvm.attributes import ConstantRangeAttr
from xgpu.dialects.llvm.constraints import ANY_TYPE
from xgpu.dialects.utils import DialectOp, print_types
from xgpu.xdsl_internals import peek

from .availability import GFX1250
from .base import AMDGCNOp

__all__ = [
    "BlockDimOp",
    "BlockDimXOp",
    "BlockDimYOp",
    "BlockDimZOp",
    "BlockIdXOp",
    "BlockIdYOp",
    "BlockIdZOp",
    "ClusterIdXOp",
    "ClusterIdYOp",
    "ClusterIdZOp",
    "DimensionOp",
    "GridDimOp",
    "GridDimXOp",
    "GridDimYOp",
    "GridDimZOp",
    "RangedOp",
    "SpecialRegisterOp",
    "ThreadIdXOp",
    "ThreadIdYOp",
    "ThreadIdZOp",
    "WavefrontSizeOp",
]


class RangedOp(DialectOp):
    """Reads an id or a size; `range` is a half-open bound on the result."""

    range = opt_prop_def(ConstantRangeAttr)
    res = result_def(ANY_TYPE)
    traits = traits_def(Pure())

    DEFAULT_TYPE: ClassVar[IntegerType] = i32

    def __init__(self, type: Attribute | None = None, *, range: ConstantRangeAttr | None = None):
        super().__init__(result_types=[type or self.DEFAULT_TYPE], properties={"range": range})

    def __post_init__(self) -> None:
        """Older MLIR wrote `{range = array<i32: 0, 8>}`."""
        super().__post_init__()
        if "range" in self.attributes and "range" not in self.properties:
            self.properties["range"] = self.attributes.pop("range")
        bounds = self.properties.get("range")
        if isa(bounds, DenseArrayBase[IntegerType]) and bounds.elt_type == i32 and len(bounds) == 2:
            self.properties["range"] = ConstantRangeAttr(32, *bounds.get_values())

    def verify_(self) -> None:
        if "range" in self.attributes:
            raise VerifyException("has two ranges")
        if self.range is not None:
            lower, upper = (bound % (1 << self.range.width) for bound in self.range.bounds)
            if lower == upper or 0 < upper < lower:
                raise VerifyException(f"has the empty range [{lower}, {upper})")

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
        print_types(printer, self.res)


class SpecialRegisterOp(RangedOp, AMDGCNOp):
    """An id that the hardware provides."""


class ThreadIdXOp(SpecialRegisterOp, op="rocdl.workitem.id.x"): ...


class ThreadIdYOp(SpecialRegisterOp, op="rocdl.workitem.id.y"): ...


class ThreadIdZOp(SpecialRegisterOp, op="rocdl.workitem.id.z"): ...


class BlockIdXOp(SpecialRegisterOp, op="rocdl.workgroup.id.x"): ...


class BlockIdYOp(SpecialRegisterOp, op="rocdl.workgroup.id.y"): ...


class BlockIdZOp(SpecialRegisterOp, op="rocdl.workgroup.id.z"): ...


class ClusterIdXOp(SpecialRegisterOp, op="rocdl.cluster.id.x", on=GFX1250): ...


class ClusterIdYOp(SpecialRegisterOp, op="rocdl.cluster.id.y", on=GFX1250): ...


class ClusterIdZOp(SpecialRegisterOp, op="rocdl.cluster.id.z", on=GFX1250): ...


class WavefrontSizeOp(SpecialRegisterOp, op="rocdl.wavefrontsize"): ...


class DimensionOp(RangedOp):
    """A size that the device library reads from the dispatch."""

    DEFAULT_TYPE = i64
    FUNCTION: ClassVar[str]

    @property
    def axis(self) -> int:
        return "xyz".index(self.name[-1])


class BlockDimOp(DimensionOp):
    """The number of threads in a workgroup."""

    FUNCTION = "__ockl_get_local_size"


class GridDimOp(DimensionOp):
    """The number of workgroups in the grid."""

    FUNCTION = "__ockl_get_num_groups"


class BlockDimXOp(BlockDimOp, op="rocdl.workgroup.dim.x"): ...


class BlockDimYOp(BlockDimOp, op="rocdl.workgroup.dim.y"): ...


class BlockDimZOp(BlockDimOp, op="rocdl.workgroup.dim.z"): ...


class GridDimXOp(GridDimOp, op="rocdl.grid.dim.x"): ...


class GridDimYOp(GridDimOp, op="rocdl.grid.dim.y"): ...


class GridDimZOp(GridDimOp, op="rocdl.grid.dim.z"): ...
