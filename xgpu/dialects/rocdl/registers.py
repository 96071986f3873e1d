"""Ops that read the ids of a thread and the sizes of its launch."""

from typing import ClassVar

from xdsl.dialects.builtin import IntegerType, i32, i64
from xdsl.ir import Attribute
from xdsl.irdl import result_def, traits_def
from xdsl.traits import Pure
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.llvm.attributes import ConstantRangeAttr
from xgpu.dialects.llvm.constraints import ANY_TYPE
from xgpu.dialects.llvm.ranges import HasRangeOp

from .availability import GFX1250
from .base import AMDGCNOp


class RangedOp(HasRangeOp):
    """Reads an id or a size; `range` is a half-open bound on the result."""

    res = result_def(ANY_TYPE)
    traits = traits_def(Pure())

    DEFAULT_TYPE: ClassVar[IntegerType] = i32

    def __init__(self, type: Attribute | None = None, *, range: ConstantRangeAttr | None = None):
        super().__init__(result_types=[type or self.DEFAULT_TYPE], properties={"range": range})

    def verify_(self) -> None:
        super().verify_()
        if self.range is not None:
            lower, upper = (bound % (1 << self.range.width) for bound in self.range.bounds)
            if lower == upper or 0 < upper < lower:
                raise VerifyException(f"has the empty range [{lower}, {upper})")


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
