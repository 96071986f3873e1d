"""The numbers of the gpu dialect's address spaces."""

from xgpu.dialects import gpu
from xgpu.targets import Vendor
from xgpu.transforms.conversion import TypeConverter


def add_gpu_spaces(types: TypeConverter, vendor: Vendor) -> None:
    spaces = {
        gpu.AddressSpace.GLOBAL: vendor.global_space,
        gpu.AddressSpace.WORKGROUP: vendor.workgroup_space,
        gpu.AddressSpace.PRIVATE: vendor.private_space,
    }
    types.add_memory_space(gpu.AddressSpaceAttr, lambda space: spaces[space.data])
