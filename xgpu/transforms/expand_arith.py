"""Rewrites the arith ops that not every target has, as simpler ones."""

from dataclasses import dataclass
from typing import ClassVar

from xdsl.ir import Operation

from xgpu.dialects.core import arith
from xgpu.transforms.conversion import (
    ConversionPass,
    ConversionRewriter,
    Replacement,
    RuleSet,
    convert,
)
from xgpu.transforms.to_llvm.arith import expand_ceildivui, expand_rounded_division
from xgpu.transforms.utils import small_floats

RULES = RuleSet[[]]()
RULES.on(arith.CeilDivUIOp)(expand_ceildivui)
RULES.on(arith.CeilDivSIOp, arith.FloorDivSIOp)(expand_rounded_division)

_INTEGER_EXTREMES: dict[type[Operation], str] = {
    arith.MaxSIOp: "sgt",
    arith.MaxUIOp: "ugt",
    arith.MinSIOp: "slt",
    arith.MinUIOp: "ult",
}


@dataclass(frozen=True)
class ExpandArithPass(ConversionPass):
    """
    Expands rounded divisions, integer minima and maxima, scaling casts, and every op on floats of
    8 bits or fewer.
    """

    name: ClassVar[str] = "arith-expand"

    include_bf16: bool = False
    """No effect: LLVM converts bf16 itself."""
    include_f4e2m1: bool = False
    """No effect: it is always included."""
    include_f8e8m0: bool = False
    """No effect: it is always included."""

    def run(self, root: Operation) -> None:
        convert(root, [*self.patterns, RULES, small_floats.RULES])


@RULES.on(*_INTEGER_EXTREMES)
def expand_extreme(op: Operation, rewriter: ConversionRewriter) -> Replacement:
    left, right = op.operands
    is_left = rewriter.emit(arith.CmpiOp(left, right, _INTEGER_EXTREMES[type(op)]))
    return arith.SelectOp(is_left, left, right)
