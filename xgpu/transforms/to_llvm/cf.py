"""Lowers the cf dialect to llvm."""

from dataclasses import dataclass
from typing import ClassVar

from xdsl.ir import Block, Operation
from xdsl.rewriter import InsertPoint

from xgpu.dialects import llvm
from xgpu.dialects.core import cf
from xgpu.transforms.conversion import (
    ConversionRewriter,
    Replacement,
    RuleSet,
    call_function,
    host_string,
)
from xgpu.transforms.conversion.control_flow import split_block

from .common import ToLLVMPass, inherit_attributes

RULES = RuleSet[[]]()

ASSERT_RULES = RuleSet[[]]()
"""The rules for assertions on the host, which has `puts` and `abort`."""


@dataclass(frozen=True)
class ConvertControlFlowToLLVMPass(ToLLVMPass):
    """Lowers branches, with the arguments of the blocks that they reach, and assertions."""

    name: ClassVar[str] = "convert-cf-to-llvm"

    def run(self, root: Operation) -> None:
        self.lower(root, RULES, ASSERT_RULES)


@RULES.on(cf.BranchOp)
def lower_br(op: cf.BranchOp, rewriter: ConversionRewriter) -> Replacement:
    target = rewriter.lowered_block(op.successor)
    return inherit_attributes(llvm.BrOp(target, rewriter.lowered_all(op.arguments)), op)


@RULES.on(cf.ConditionalBranchOp)
def lower_cond_br(op: cf.ConditionalBranchOp, rewriter: ConversionRewriter) -> Replacement:
    then, other = map(rewriter.lowered_block, op.successors)
    branch = llvm.CondBrOp(
        rewriter.lowered(op.cond),
        then,
        rewriter.lowered_all(op.then_arguments),
        other,
        rewriter.lowered_all(op.else_arguments),
        weights=op.branch_weights.get_values() if op.branch_weights else None,
    )
    return inherit_attributes(branch, op)


@RULES.on(cf.SwitchOp)
def lower_switch(op: cf.SwitchOp, rewriter: ConversionRewriter) -> Replacement:
    default, *blocks = map(rewriter.lowered_block, op.successors)
    values = op.case_values.get_values() if op.case_values else ()
    cases = list(zip(values, blocks, map(rewriter.lowered_all, op.case_operand), strict=True))
    flag, *operands = rewriter.lowered_all((op.flag, *op.default_operands))
    return inherit_attributes(llvm.SwitchOp(flag, default, operands, cases), op)


@ASSERT_RULES.on(cf.AssertOp)
def lower_assert(op: cf.AssertOp, rewriter: ConversionRewriter) -> Replacement:
    rest = split_block(rewriter)
    assert rest.parent is not None
    rest.parent.add_block(failure := Block())
    rewriter.insert(llvm.CondBrOp(rewriter.lowered(op.arg), rest, (), failure, ()))

    rewriter.insertion_point = InsertPoint.at_end(failure)
    call_function(rewriter, "puts", [host_string(rewriter, "assert_msg", op.msg.data)])
    call_function(rewriter, "abort", [])
    rewriter.insert(llvm.UnreachableOp())
    return ()
