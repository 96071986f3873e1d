"""Lowers the contents of a `gpu.module` to the llvm and nvvm dialects."""

from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import ClassVar

from xgpu.dialects import gpu
from xgpu.transforms.conversion import Patterns, RuleSet, RulesOnDemand, TypeConverter
from xgpu.transforms.gpu_common.lowering import GpuLoweringPass
from xgpu.transforms.gpu_common.nvgpu_types import add_nvgpu_types
from xgpu.transforms.gpu_common.vendor import VendorLowering

from . import libdevice, system_calls
from .vendor import NVVMLowering


@dataclass(frozen=True)
class ConvertGpuToNVVMPass(GpuLoweringPass):
    """
    Lowers each `gpu.module` to NVVM, with the arith, cf, func, math, memref, nvgpu and vector
    in it.
    """

    name: ClassVar[str] = "convert-gpu-to-nvvm"

    has_redux: bool = False
    """The chip has `redux.sync`, which came with sm_80."""
    allow_pattern_rollback: bool = True
    """No effect: xgpu never rolls back."""

    def prepare(self, module: gpu.ModuleOp) -> VendorLowering:
        return NVVMLowering()

    def vendor_rules(
        self, module: gpu.ModuleOp, lowering: VendorLowering, types: TypeConverter
    ) -> Patterns:
        types.add_conversion(
            gpu.MMAMatrixType, lambda type: _file("matrix").convert_matrix_type(type)
        )
        add_nvgpu_types(types)
        redux = RulesOnDemand("collectives", lambda: _file("warps").REDUX_RULES)
        return [
            *([redux] if self.has_redux else []),
            RulesOnDemand("collectives", lambda: _file("warps").RULES),
            libdevice.RULES,
            system_calls.RULES,
            RulesOnDemand("nvgpu", lambda: _nvgpu_rules(lowering)),
            RulesOnDemand("matrices", lambda: _file("matrix").RULES),
        ]


def _nvgpu_rules(lowering: VendorLowering) -> RuleSet[[]]:
    from xgpu.transforms.nvgpu_to_nvvm import RULES, Settings

    assert isinstance(lowering, NVVMLowering)
    return RULES.bind(Settings(lowering.bounds, tile_alignments=lowering.tile_alignments))


def _file(name: str) -> ModuleType:
    """A file of this package that most kernels do without."""
    return import_module(f"{__name__}.{name}")
