"""`convert-amdgpu-to-rocdl`. `convert-gpu-to-rocdl` runs the same rules."""

from dataclasses import dataclass

from xdsl.ir import Operation

from xgpu.targets import AMD, Chipset
from xgpu.transforms.conversion import ConversionPass, TypeConverter, convert
from xgpu.transforms.gpu_common.address_spaces import add_gpu_spaces
from xgpu.transforms.gpu_common.amdgpu_types import add_amdgpu_types

from . import buffers, conversions, lanes, matrices, synchronization, transfers
from .rules import RULES

__all__ = [
    "RULES",
    "AMDGPUToROCDLPass",
    "buffers",
    "conversions",
    "lanes",
    "matrices",
    "synchronization",
    "transfers",
]


@dataclass(frozen=True)
class AMDGPUToROCDLPass(ConversionPass):
    """Lowers the amdgpu dialect to the rocdl and llvm dialects."""

    name = "convert-amdgpu-to-rocdl"

    chipset: str = "gfx000"
    """The chip whose instructions may be used."""

    def run(self, root: Operation) -> None:
        rules = RULES.bind(Chipset.parse(self.chipset))
        types = TypeConverter(root)
        add_amdgpu_types(types)
        add_gpu_spaces(types, AMD)
        convert(root, [*self.patterns, rules], types)
