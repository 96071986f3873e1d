"""What the type of an nvgpu tensor map says about its boxes."""

from xgpu.dialects import nvgpu
from xgpu.transforms.nvgpu_to_nvvm.tensor_copies import element_code

from .tensor_maps import Tiling, element_with


def tiling_of(type: nvgpu.TensorMapDescriptorType) -> Tiling:
    element = element_with(element_code(type.tensor.element_type))
    return Tiling(element, type.tensor.get_shape(), *type.modes)
