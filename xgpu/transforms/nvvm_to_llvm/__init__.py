"""Inline PTX for the nvvm ops that LLVM has no intrinsic for."""

from dataclasses import dataclass

from xdsl.ir import Operation

from xgpu.transforms.base import DevicePass
from xgpu.transforms.conversion import ConversionPass, convert

from .rules import RULES

__all__ = ["RULES", "NVVMToLLVMPass"]


@dataclass(frozen=True)
class NVVMToLLVMPass(ConversionPass, DevicePass):
    """Lowers the nvvm ops that have no LLVM intrinsic to `llvm.inline_asm`."""

    name = "convert-nvvm-to-llvm"

    def run(self, root: Operation) -> None:
        convert(root, [*self.patterns, RULES])
