"""`convert-nvgpu-to-nvvm`. `convert-gpu-to-nvvm` and `gpu-to-llvm` run the same rules."""

from dataclasses import dataclass

from xdsl.ir import Operation

from xgpu.analysis.launch_bounds import BoundsAnalysis
from xgpu.targets import NVIDIA
from xgpu.transforms.conversion import ConversionPass, TypeConverter, convert
from xgpu.transforms.gpu_common.address_spaces import add_gpu_spaces
from xgpu.transforms.gpu_common.nvgpu_types import add_nvgpu_types

from . import copies, matrices, mbarrier, structure, tensor_copies, warpgroup
from .rules import RULES, Settings

__all__ = [
    "RULES",
    "NVGPUToNVVMPass",
    "Settings",
    "copies",
    "matrices",
    "mbarrier",
    "tensor_copies",
    "warpgroup",
]


@dataclass(frozen=True)
class NVGPUToNVVMPass(ConversionPass):
    """Lowers the nvgpu dialect to nvvm and llvm, and converts the types that scf ops carry."""

    name = "convert-nvgpu-to-nvvm"

    def run(self, root: Operation) -> None:
        types = TypeConverter(root)
        add_nvgpu_types(types)
        add_gpu_spaces(types, NVIDIA)
        own = RULES.bind(Settings(BoundsAnalysis(NVIDIA), follows_mlir=True))
        convert(root, [*self.patterns, own, tensor_copies.HOST_RULES, structure.RULES], types)
