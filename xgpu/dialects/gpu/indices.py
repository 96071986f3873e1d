"""Ops that read where a thread is, and how large the launch is."""

from typing import ClassVar

from xdsl.dialects.builtin import IndexType, IntegerAttr
from xdsl.irdl import opt_prop_def, prop_def, result_def, traits_def
from xdsl.traits import Pure

from xgpu.dialects.utils import DialectOp
from xgpu.dialects.utils.constants import INDEX
from xgpu.ir import ResultRanges, Uniform, Uniformity

from .attributes import Dimension, DimensionAttr

_AXES = tuple(Dimension)


class BoundedOp(DialectOp):
    """Reads an id, which is below `upper_bound`, or a size, which is at most that."""

    UNIFORMITY: ClassVar[Uniformity] = Uniformity.GRID

    upper_bound = opt_prop_def(IntegerAttr[IndexType])
    result = result_def(IndexType)
    traits = traits_def(
        Pure(),
        ResultRanges(lambda op, ranges: [ranges.in_launch(op)]),
        Uniform(lambda op: op.UNIFORMITY),
    )

    @property
    def bound(self) -> int | None:
        return None if self.upper_bound is None else self.upper_bound.value.data


class IdOp(BoundedOp):
    """Reads an id, and not a size."""

    UNIFORMITY = Uniformity.VARYING


def _index(value: int | None) -> IntegerAttr[IndexType] | None:
    return None if value is None else IntegerAttr(value, IndexType())


class IndexOp(BoundedOp):
    """Reads an id or a size along x, y or z."""

    dimension = prop_def(DimensionAttr)
    assembly_format = "$dimension (`upper_bound` $upper_bound^)? attr-dict"

    def __init__(self, dimension: Dimension | str | int, *, upper_bound: int | None = None) -> None:
        dimension = _AXES[dimension] if isinstance(dimension, int) else Dimension(dimension)
        super().__init__(
            result_types=[INDEX],
            properties={"dimension": DimensionAttr(dimension), "upper_bound": _index(upper_bound)},
        )

    @property
    def axis(self) -> int:
        """0 for x, 1 for y and 2 for z."""
        return _AXES.index(self.dimension.data)


class ThreadIdOp(IndexOp, IdOp, op="gpu.thread_id"):
    """The thread's position in its block."""


class BlockDimOp(IndexOp, op="gpu.block_dim"):
    """The number of threads in a block."""


class BlockIdOp(IndexOp, IdOp, op="gpu.block_id"):
    """The block's position in the grid."""

    UNIFORMITY = Uniformity.BLOCK


class GridDimOp(IndexOp, op="gpu.grid_dim"):
    """The number of blocks in the grid."""


class GlobalIdOp(IndexOp, IdOp, op="gpu.global_id"):
    """The thread's position in the grid."""


class ClusterIdOp(IndexOp, IdOp, op="gpu.cluster_id"):
    """The cluster's position in the grid."""

    UNIFORMITY = Uniformity.BLOCK


class ClusterDimOp(IndexOp, op="gpu.cluster_dim"):
    """The number of clusters in the grid."""


class ClusterBlockIdOp(IndexOp, IdOp, op="gpu.cluster_block_id"):
    """The block's position in its cluster."""

    UNIFORMITY = Uniformity.BLOCK


class ClusterDimBlocksOp(IndexOp, op="gpu.cluster_dim_blocks"):
    """The number of blocks in a cluster."""


class SubgroupIndexOp(BoundedOp):
    """Reads an id or a size that concerns subgroups, which have one dimension."""

    assembly_format = "(`upper_bound` $upper_bound^)? attr-dict `:` type($result)"

    def __init__(self, *, upper_bound: int | None = None) -> None:
        super().__init__(result_types=[INDEX], properties={"upper_bound": _index(upper_bound)})


class LaneIdOp(SubgroupIndexOp, IdOp, op="gpu.lane_id"):
    """The thread's position in its subgroup."""

    assembly_format = "(`upper_bound` $upper_bound^)? attr-dict"


class SubgroupIdOp(SubgroupIndexOp, IdOp, op="gpu.subgroup_id"):
    """The subgroup's position in its block."""

    UNIFORMITY = Uniformity.SUBGROUP


class NumSubgroupsOp(SubgroupIndexOp, op="gpu.num_subgroups"):
    """The number of subgroups in a block."""


class SubgroupSizeOp(SubgroupIndexOp, op="gpu.subgroup_size"):
    """The number of lanes in a subgroup."""
