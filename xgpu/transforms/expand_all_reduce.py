"""Expands `gpu.all_reduce` while the control flow around it is still structured."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from xdsl.ir import Operation

from xgpu.analysis.launch_bounds import BoundsAnalysis
from xgpu.dialects import gpu
from xgpu.ir.walking import all_ops
from xgpu.transforms.base import DevicePass, ops_within
from xgpu.transforms.conversion import ConversionPass, convert
from xgpu.transforms.gpu_common import all_reduce


@dataclass(frozen=True)
class ExpandAllReducePass(ConversionPass, DevicePass):
    """
    Turns each `gpu.all_reduce` of a `gpu.module` into shuffles. A block of known size needs one
    exchange through workgroup memory, or none if it is one subgroup.
    """

    name: ClassVar[str] = "gpu-expand-all-reduce"

    subgroup_size: Literal[32, 64] = 32
    """The subgroup size. 32 is right for any chip; 64 saves work on chips that are that wide."""

    def run(self, root: Operation) -> None:
        for module in ops_within(root, gpu.ModuleOp):
            if self.patterns or any(isinstance(op, gpu.AllReduceOp) for op in all_ops(module)):
                bounds = BoundsAnalysis(None, self.subgroup_size)
                unconditional = all_reduce.unconditional_collectives(module)
                convert(
                    module, [*self.patterns, all_reduce.RULES.bind(bounds, unconditional, True)]
                )
