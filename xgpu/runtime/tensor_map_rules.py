"""Describes the type of a tensor map for the runtime, and lowers the op that makes one."""

from xgpu.dialects import nvgpu
from xgpu.dialects.core import memref
from xgpu.support.errors import Error
from xgpu.transforms.conversion import ConversionRewriter, Replacement, RuleSet, unpack_argument
from xgpu.transforms.gpu_to_llvm.calls import POINTER

from .host_code import TENSOR_MAP
from .host_externals import Externals
from .tensor_map_types import tiling_of

RULES = RuleSet[[Externals]]()


@RULES.on(nvgpu.TmaCreateDescriptorOp)
def lower_create(
    op: nvgpu.TmaCreateDescriptorOp, rewriter: ConversionRewriter, externals: Externals
) -> Replacement:
    """Unlike MLIR's call, this one lets the runtime hold the box against the type."""
    type = op.tensorMap.type
    if (element := memref.any_type(op.tensor).element_type) != type.tensor.element_type:
        raise Error(f"cannot map a tensor of {element} in boxes of {type.tensor}")
    arguments = [*unpack_argument(rewriter, op.tensor), *rewriter.lowered_all(op.boxDimensions)]
    return externals.call(op, TENSOR_MAP, arguments, POINTER, tiling_of(type))
