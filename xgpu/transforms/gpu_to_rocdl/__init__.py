"""Lowers the contents of a `gpu.module` to the llvm and rocdl dialects."""

from dataclasses import dataclass
from typing import ClassVar

from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Operation

from xgpu.dialects import gpu, rocdl
from xgpu.targets import Chipset
from xgpu.targets.vendors import AMD_DATA_LAYOUT
from xgpu.transforms.conversion import Patterns, RuleSet, RulesOnDemand, TypeConverter
from xgpu.transforms.gpu_common.amdgpu_types import add_amdgpu_types
from xgpu.transforms.gpu_common.lowering import GpuLoweringPass
from xgpu.transforms.gpu_common.vendor import VendorLowering

from . import ocml, system_calls, waves
from .system_calls import Runtime
from .vendor import ROCDLLowering


@dataclass(frozen=True)
class ConvertGpuToROCDLPass(GpuLoweringPass):
    """
    Lowers each `gpu.module` to ROCDL, with the amdgpu, arith, cf, func, math, memref and vector
    in it, and gives it AMDGPU's data layout unless it has one.
    """

    name: ClassVar[str] = "convert-gpu-to-rocdl"

    chipset: str = "gfx000"
    """The chip, such as gfx942."""
    runtime: Runtime = "unknown"
    """Whose `printf` the kernels will have."""

    def run(self, root: Operation) -> None:
        Chipset.parse(self.chipset)
        super().run(root)

    def prepare(self, module: gpu.ModuleOp) -> VendorLowering:
        module.attributes.setdefault("llvm.data_layout", StringAttr(AMD_DATA_LAYOUT))
        chipset = Chipset.parse(self.chipset)
        targets = [each for each in module.targets or () if isinstance(each, rocdl.TargetAttr)]
        if 0 < chipset.major < 10 or any(
            "+wavefrontsize64" in str(each.features) for each in targets
        ):
            return ROCDLLowering(chipset, 64)
        return ROCDLLowering(chipset, 32 if chipset.major else None)

    def vendor_rules(
        self, module: gpu.ModuleOp, lowering: VendorLowering, types: TypeConverter
    ) -> Patterns:
        add_amdgpu_types(types)
        chipset = Chipset.parse(self.chipset)
        return [
            waves.PERMUTATIONS.bind(chipset),
            waves.RULES.bind(lowering),
            *([ocml.MEDIAN_RULES] if chipset.major >= 9 else []),
            ocml.RULES,
            system_calls.RULES.bind(self.runtime),
            RulesOnDemand("amdgpu", lambda: _amdgpu_rules(chipset)),
        ]


def _amdgpu_rules(chipset: Chipset) -> RuleSet[[]]:
    from xgpu.transforms.amdgpu_to_rocdl import RULES

    return RULES.bind(chipset)
