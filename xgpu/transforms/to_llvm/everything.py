"""Lowers every dialect that has a lowering to llvm, in one conversion."""

from dataclasses import dataclass
from typing import ClassVar

from xdsl.ir import Operation

from xgpu.dialects import gpu, nvvm
from xgpu.support.errors import Error
from xgpu.transforms import nvvm_to_llvm
from xgpu.transforms.base import ops_within
from xgpu.transforms.conversion import ConversionPass, TypeConverter, extension_rules
from xgpu.transforms.gpu_to_nvvm import ConvertGpuToNVVMPass

from . import arith, cf, complex, func, index, math, memref, ub, vector
from .common import convert_partly

_RULES = {
    "arith": [arith.RULES],
    "cf": [cf.RULES, cf.ASSERT_RULES],
    "complex": [complex.RULES],
    "func": [func.RULES],
    "index": [index.RULES],
    "math": [math.RULES, math.LOG1P_RULES],
    "memref": [memref.RULES],
    "nvvm": [nvvm_to_llvm.RULES],
    "ub": [ub.RULES],
    "vector": [vector.RULES],
}


@dataclass(frozen=True)
class ConvertToLLVMPass(ConversionPass):
    """Lowers arith, cf, complex, func, index, math, memref, ub, vector and nvvm's inline PTX."""

    name: ClassVar[str] = "convert-to-llvm"

    filter_dialects: tuple[str, ...] = ()
    """Lower only these."""
    dynamic: bool = False
    """First lower each `gpu.module` that has an NVVM target, as `convert-gpu-to-nvvm` does."""
    allow_pattern_rollback: bool = True
    """No effect: xgpu never rolls back."""

    def run(self, root: Operation) -> None:
        for name in set(self.filter_dialects) - set(_RULES):
            raise Error(f"pass '{self.name}' has no lowering for the dialect '{name}'")
        for module in ops_within(root, gpu.ModuleOp) if self.dynamic else ():
            if any(isinstance(target, nvvm.TargetAttr) for target in module.targets or ()):
                ConvertGpuToNVVMPass(
                    allowed_dialects=self.filter_dialects,
                    c_wrappers=False,
                    fold=False,
                    patterns=self.patterns,
                ).run(module)
        rules = [each for name in self.filter_dialects or _RULES for each in _RULES[name]]
        convert_partly(root, [*self.patterns, *extension_rules()], rules, TypeConverter(root))
