"""Turns structured control flow into branches, with the blocks in MLIR's order."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import singledispatchmethod
from typing import ClassVar, TypeVar, cast

from xdsl.dialects.builtin import DenseIntElementsAttr, VectorType, i64
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.rewriter import Rewriter

from xgpu.dialects.core import arith, cf, scf
from xgpu.ir.walking import all_ops
from xgpu.transforms.base import DevicePass, Pass, ops_within
from xgpu.transforms.utils.editing import require_room_for_blocks, split_after
from xgpu.transforms.utils.loops import forall_to_parallel, parallel_to_for

_OpT = TypeVar("_OpT", bound=Operation)

_STRUCTURED = (scf.ForOp, scf.WhileOp, scf.IfOp, scf.IndexSwitchOp, scf.ExecuteRegionOp)


@dataclass(frozen=True)
class ConvertSCFToCFPass(DevicePass):
    """Replaces the loops and conditions of the scf dialect with branches."""

    name: ClassVar[str] = "convert-scf-to-cf"

    allow_pattern_rollback: bool = True
    """Accepted as MLIR has it. xgpu never rolls back."""

    def run(self, root: Operation) -> None:
        for op in [op for op in all_ops(root) if isinstance(op, scf.ForallOp | scf.ParallelOp)]:
            parallel_to_for(forall_to_parallel(op) if isinstance(op, scf.ForallOp) else op)
        structured = [op for op in all_ops(root) if isinstance(op, _STRUCTURED)]
        for op in structured:
            if not isinstance(op.parent_op(), _STRUCTURED):
                require_room_for_blocks(op)
        # From the last to the first, so that splitting a block moves each op only once.
        for op in reversed(structured):
            _Lowering(op).lower(op)
            Rewriter.erase_op(op)


@dataclass(frozen=True)
class ForallToParallelPass(Pass):
    """Replaces each `scf.forall` with an `scf.parallel`, which can be mapped to the GPU."""

    name: ClassVar[str] = "scf-forall-to-parallel"

    def run(self, root: Operation) -> None:
        for op in ops_within(root, scf.ForallOp):
            forall_to_parallel(op)


class _Lowering:
    """The lowering of one op, whose regions have already been lowered."""

    def __init__(self, op: Operation) -> None:
        assert op.parent is not None
        assert op.parent.parent is not None
        self.op = op
        self.start = op.parent
        self.region = op.parent.parent
        self.rest = split_after(op)

    def add(self, block: Block, op: _OpT) -> _OpT:
        op.location = self.op.location
        block.add_op(op)
        return op

    def inline(self, region: Region, before: Block) -> tuple[Block, Block]:
        """Move the blocks of `region`; return the first and the last."""
        first, last = region.first_block, region.last_block
        assert first is not None
        assert last is not None
        region.move_blocks_before(before)
        return first, last

    def cut_terminator(self, block: Block) -> Sequence[SSAValue]:
        last = cast(Operation, block.last_op)
        operands = tuple(last.operands)
        block.erase_op(last)
        return operands

    def define_results(self, values: Sequence[SSAValue]) -> None:
        for result, value in zip(self.op.results, values, strict=True):
            result.replace_all_uses_with(value)

    def add_results_to(self, block: Block) -> Block:
        types, location = self.op.result_types, self.op.location
        self.define_results([block.insert_arg(t, i, location) for i, t in enumerate(types)])
        return block

    def alternative(self, region: Region, join: Block) -> Block:
        """Inline a region that goes on to `join`, and return its entry."""
        if region.first_block is None:
            return join
        for block in region.blocks:
            if isinstance(block.last_op, scf.YieldOp):
                self.add(block, cf.BranchOp(join, *self.cut_terminator(block)))
        return self.inline(region, join)[0]

    def llvm_attributes(self) -> dict[str, Attribute]:
        """The op's attributes, like `llvm.loop_annotation`, for the branch that closes a loop."""
        return {k: v for k, v in self.op.attributes.items() if v.name.startswith("llvm.")}

    @singledispatchmethod
    def lower(self, op: Operation) -> None:
        raise AssertionError(op.name)

    @lower.register
    def _(self, op: scf.ForOp) -> None:
        header, _ = self.inline(op.body, self.rest)
        body = Block()
        self.region.insert_block_after(body, header)
        for moved in list(header.ops):
            moved.detach()
            body.add_op(moved)
        latch = cast(Block, self.rest.prev_block)
        counter, *carried = header.args
        yielded = self.cut_terminator(latch)
        stepped = self.add(latch, arith.AddiOp(counter, op.step)).result
        self.add(latch, cf.BranchOp(header, stepped, *yielded)).attributes |= self.llvm_attributes()
        test = self.add(header, arith.CmpiOp(counter, op.ub, "ult" if op.unsigned_cmp else "slt"))
        self.add(header, cf.ConditionalBranchOp(test, body, (), self.rest, ()))
        self.add(self.start, cf.BranchOp(header, op.lb, *op.iter_args))
        self.define_results(carried)

    @lower.register
    def _(self, op: scf.WhileOp) -> None:
        entry = cast(Block, op.after_region.first_block)
        only = entry.first_op
        is_do_while = isinstance(only, scf.YieldOp) and tuple(only.operands) == entry.args
        header, test = self.inline(op.before_region, self.rest)
        condition, *passed = self.cut_terminator(test)
        body = header if is_do_while else entry
        closing = self.add(test, cf.ConditionalBranchOp(condition, body, passed, self.rest, ()))
        if not is_do_while:
            _, latch = self.inline(op.after_region, self.rest)
            closing = self.add(latch, cf.BranchOp(header, *self.cut_terminator(latch)))
        closing.attributes |= self.llvm_attributes()
        self.add(self.start, cf.BranchOp(header, *op.arguments))
        self.define_results(passed)

    @lower.register
    def _(self, op: scf.IfOp) -> None:
        join = self.rest
        if op.results:
            join = self.add_results_to(Block())
            self.region.insert_block_before(join, self.rest)
            self.add(join, cf.BranchOp(self.rest))
        then, other = (self.alternative(region, join) for region in op.regions)
        self.add(self.start, cf.ConditionalBranchOp(op.cond, then, (), other, ()))

    @lower.register
    def _(self, op: scf.ExecuteRegionOp) -> None:
        self.add(
            self.start, cf.BranchOp(self.alternative(op.region, self.add_results_to(self.rest)))
        )

    @lower.register
    def _(self, op: scf.IndexSwitchOp) -> None:
        join = self.add_results_to(self.rest)
        *cases, default = (self.alternative(r, join) for r in (*op.case_regions, op.default_region))
        numbers = op.cases.get_values()
        values = (
            DenseIntElementsAttr.from_list(VectorType(i64, [len(cases)]), numbers)
            if cases
            else None
        )
        # MLIR compares only the low 32 bits, and so takes 2**32 + 1 for 1.
        flag = self.add(self.start, arith.IndexCastOp(op.arg, i64))
        self.add(self.start, cf.SwitchOp(flag, default, (), values, cases, [()] * len(cases)))
