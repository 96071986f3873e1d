"""Math ops as calls into AMD's ocml, without the rest of a kernel's lowering."""

from dataclasses import dataclass
from typing import ClassVar

from xdsl.ir import Operation

from xgpu.analysis.functions import function_at
from xgpu.targets import Chipset
from xgpu.transforms.conversion import ConversionPass, TypeConverter
from xgpu.transforms.gpu_to_rocdl import ocml
from xgpu.transforms.to_llvm.common import convert_partly


@dataclass(frozen=True)
class ConvertMathToROCDLPass(ConversionPass):
    """
    Turns the math ops in functions, and `arith.remf`, into calls of ocml. What LLVM has an
    instruction for stays, for `convert-math-to-llvm`.
    """

    name: ClassVar[str] = "convert-math-to-rocdl"

    chipset: str = ""
    """The chip, such as gfx942. From gfx9 on, `math.clampf` becomes `rocdl.fmed3`."""

    def run(self, root: Operation) -> None:
        has_median = bool(self.chipset) and Chipset.parse(self.chipset).major >= 9
        calls = ocml.LIBRARY_RULES.where(_is_in_function)
        rules = [calls, *([ocml.MEDIAN_RULES] if has_median else [])]
        convert_partly(root, self.patterns, rules, TypeConverter(root))


def _is_in_function(op: Operation) -> bool:
    return function_at(op.parent_op()) is not None
