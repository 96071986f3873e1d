"""Lowers host code, with the gpu dialect's ops as calls to a runtime library."""

from dataclasses import dataclass

from xdsl.ir import Operation

from xgpu.dialects import gpu
from xgpu.transforms.base import ops_within
from xgpu.transforms.conversion import (
    ConversionPass,
    ForeignRules,
    RuleSet,
    RulesOnDemand,
    TypeConverter,
    UserTypes,
    convert,
    extension_rules,
)
from xgpu.transforms.gpu_common.nvgpu_types import add_nvgpu_types
from xgpu.transforms.to_llvm import arith, cf, complex, func, index, math, memref, ub, vector
from xgpu.transforms.utils import small_floats
from xgpu.transforms.utils.signatures import retype_kernels

from . import memory, sparse, streams
from .calls import POINTER, Settings

__all__ = ["GpuToLLVMPass", "Settings", "host_rules", "host_types"]

_HANDLES = (
    gpu.AsyncTokenType,
    gpu.SparseDnTensorHandleType,
    gpu.SparseSpMatHandleType,
    gpu.SparseSpGEMMOpHandleType,
)


def host_types(root: Operation, *, bare_pointers: bool = False) -> TypeConverter:
    types = TypeConverter(root, bare_pointers=bare_pointers)
    for handle in _HANDLES:
        types.add_conversion(handle, lambda _: POINTER)
    add_nvgpu_types(types)
    return types


def host_rules(settings: Settings) -> list[RuleSet[[]]]:
    """The rules for host code, apart from those for sparse ops."""
    core = (arith, cf, complex, func, index, math, memref, ub, vector)
    own = (streams.RULES.bind(settings), memory.RULES.bind(settings))
    further = (cf.ASSERT_RULES, math.LOG1P_RULES, small_floats.RULES)
    return [*own, *(module.RULES for module in core), *further]


def _tensor_map_rules() -> RuleSet[[]]:
    from xgpu.transforms.nvgpu_to_nvvm.tensor_copies import HOST_RULES

    return HOST_RULES


@dataclass(frozen=True)
class GpuToLLVMPass(ConversionPass):
    """Lowers host code to the llvm dialect and calls of MLIR's `mgpu*` runtime functions."""

    name = "gpu-to-llvm"

    use_bare_pointers_for_host: bool = False
    """Pass memrefs to host functions as bare pointers. They need a static shape and layout."""
    use_bare_pointers_for_kernels: bool = False
    """Pass memrefs to kernels as bare pointers. They need a static shape and layout."""
    intersperse_sizes_for_kernels: bool = False
    """Follow each bare pointer with the size of its buffer in bytes."""

    def run(self, root: Operation) -> None:
        settings = Settings(self.use_bare_pointers_for_kernels, self.intersperse_sizes_for_kernels)
        types = host_types(root, bare_pointers=self.use_bare_pointers_for_host)
        retype_kernels(root, UserTypes(self.patterns).substitute)
        vector.simplify_vectors(root)
        streams.mark_events(root)
        given = [*self.patterns, ForeignRules(extension_rules())]
        further = (sparse.RULES.bind(settings), RulesOnDemand("nvgpu", _tensor_map_rules))
        convert(root, [*given, *host_rules(settings), *further], types)
        for launch in ops_within(root, gpu.LaunchFuncOp):
            streams.check_parameters(launch)
