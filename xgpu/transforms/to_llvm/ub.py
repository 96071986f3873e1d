"""Lowers the ub dialect to llvm."""

from dataclasses import dataclass
from typing import ClassVar

from xdsl.ir import Operation

from xgpu.dialects import llvm
from xgpu.dialects.core import ub
from xgpu.transforms.conversion import ConversionRewriter, Replacement, RuleSet

from .common import ToLLVMPass

RULES = RuleSet[[]]()


@dataclass(frozen=True)
class ConvertUBToLLVMPass(ToLLVMPass):
    """Lowers the ub dialect."""

    name: ClassVar[str] = "convert-ub-to-llvm"

    def run(self, root: Operation) -> None:
        self.lower(root, RULES)


@RULES.on(ub.PoisonOp)
def lower_poison(op: ub.PoisonOp, rewriter: ConversionRewriter) -> Replacement:
    return llvm.PoisonOp(rewriter.types.convert(op.result.type))


@RULES.on(ub.UnreachableOp)
def lower_unreachable(op: ub.UnreachableOp, rewriter: ConversionRewriter) -> Replacement:
    return llvm.UnreachableOp()
