"""Recognises the ids of threads, whether an op reads them or a launch's body is given them."""

from typing import cast

from xdsl.ir import BlockArgument, Operation, SSAValue

from xgpu.dialects import gpu
from xgpu.targets import AMD

from .bounds import Shape
from .launch_bounds import BoundsAnalysis


class ThreadIds:
    def __init__(self, bounds: BoundsAnalysis) -> None:
        self._bounds = bounds
        self.widest_subgroup = bounds.subgroup_size or AMD.max_subgroup_size

    def axis(self, value: SSAValue) -> int | None:
        """The axis along which `value` counts threads, in the block or in the grid."""
        if isinstance(op := value.owner, gpu.ThreadIdOp | gpu.GlobalIdOp):
            return op.axis
        launch = value.block.parent_op() if isinstance(value, BlockArgument) else None
        if isinstance(launch, gpu.LaunchOp) and value in launch.thread_ids:
            return launch.thread_ids.index(value)
        return None

    def is_local_x(self, value: SSAValue) -> bool:
        return self.axis(value) == 0 and not isinstance(value.owner, gpu.GlobalIdOp)

    def block(self, id: SSAValue) -> Shape:
        """The bounds of the block in which `id` is a thread's."""
        if isinstance(owner := id.owner, Operation):
            return self._bounds.at(owner).block
        return self._bounds.of(cast(Operation, owner.parent_op())).block
