"""`convert-amdgpu-to-rocdl`. `convert-gpu-to-rocdl` runs the same rules."""

from dataclasses import dataclass

from xdsl.ir import Operation

from xgpu.dialects import amdgpu
from xgpu.targets import AMD, Chipset
from xgpu.transforms.conversion import ConversionPass, TypeConverter, convert
from xgpu.transforms.gpu_common.address_spaces import add_gpu_spaces

from . import buffers, conversions, lanes, matrices, synchronization, transfers
from .rules import RULES

__all__ = [
    "RULES",
    "AMDGPUToROCDLPass",
    "buffers",
    "conversions",
    "lanes",
    "matrices",
    "register_types",
    "synchronization",
    "transfers",
]


def register_types(types: TypeConverter) -> None:
    """Teach `types` the address spaces and the types of the amdgpu dialect."""
    types.add_memory_space(amdgpu.AddressSpaceAttr, lambda space: space.data.code)
    types.add_conversion(amdgpu.TDMBaseType, lambda _: transfers.BASE_TYPE)
    types.add_conversion(amdgpu.TDMGatherBaseType, lambda _: transfers.BASE_TYPE)
    types.add_conversion(amdgpu.TDMDescriptorType, lambda _: transfers.DESCRIPTOR_TYPE)


@dataclass(frozen=True)
class AMDGPUToROCDLPass(ConversionPass):
    """Lowers the amdgpu dialect to the rocdl and llvm dialects."""

    name = "convert-amdgpu-to-rocdl"

    chipset: str = "gfx000"
    """The chip whose instructions may be used."""

    def run(self, root: Operation) -> None:
        rules = RULES.bind(Chipset.parse(self.chipset))
        types = TypeConverter(root)
        register_types(types)
        add_gpu_spaces(types, AMD)
        convert(root, [*self.patterns, rules], types)
