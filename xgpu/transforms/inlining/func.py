"""Inlining `func.call`."""

from collections.abc import Sequence

from typing_extensions import override
from xdsl.ir import Block, Operation, Region, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter

from xgpu.analysis.functions import is_replaceable
from xgpu.dialects.core import cf, func
from xgpu.ir import OnStack
from xgpu.ir.inlining import Inlinable

from .splicing import may_repeat, stack_entry

_BY_VALUE = {"llvm.byval", "llvm.inalloca"}
"""The attributes of a pointer whose memory the callee gets for itself."""


def _is_fixed(allocation: Operation, body: Region) -> bool:
    return not allocation.operands and allocation.parent is body.first_block


class _Call(Inlinable):
    """In a loop, the callee's stack memory would pile up, as no return frees it any more."""

    @override
    def allows(self, call: Operation, callee: Operation) -> bool:
        assert isinstance(call, func.CallOp)
        if not isinstance(callee, func.FuncOp) or call.no_inline or callee.no_inline:
            return False
        parameters = (name for each in callee.arg_attrs or () for name in each.data)
        if is_replaceable(callee) or not _BY_VALUE.isdisjoint(parameters):
            return False
        stack = (op for op in callee.walk() if OnStack.find(op))
        return all(_is_fixed(op, callee.body) for op in stack) or not may_repeat(call)

    @override
    def jump(self, target: Block, values: Sequence[SSAValue]) -> Operation:
        return cf.BranchOp(target, *values)

    @override
    def adapt(self, call: Operation, callee: Operation, body: Region) -> Sequence[SSAValue]:
        stack = [op for op in body.walk() if OnStack.find(op) and _is_fixed(op, body)]
        if stack and may_repeat(call):
            for op in stack:
                op.detach()
            Rewriter.insert_op(stack, InsertPoint.at_start(stack_entry(call)))
        return call.operands


_Call().attach(func.CallOp)
