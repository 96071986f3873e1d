"""Conversions of the amdgpu dialect's types and address spaces."""

from xdsl.dialects.builtin import VectorType, i32

from xgpu.dialects import amdgpu, llvm
from xgpu.transforms.conversion import TypeConverter

_BASE_TYPE = VectorType(i32, [4])
DESCRIPTOR_TYPE = llvm.StructType([VectorType(i32, [length]) for length in (4, 8, 4, 4)])


def add_amdgpu_types(types: TypeConverter) -> None:
    types.add_memory_space(amdgpu.AddressSpaceAttr, lambda space: space.data.code)
    types.add_conversion(amdgpu.TDMBaseType, lambda _: _BASE_TYPE)
    types.add_conversion(amdgpu.TDMGatherBaseType, lambda _: _BASE_TYPE)
    types.add_conversion(amdgpu.TDMDescriptorType, lambda _: DESCRIPTOR_TYPE)
