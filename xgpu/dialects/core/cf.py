"""The cf dialect: branches whose arguments are checked, and which can carry weights."""

from collections.abc import Sequence
from itertools import chain

from xdsl.dialects import cf as stock
from xdsl.dialects.builtin import (
    DenseArrayBase,
    DenseIntElementsAttr,
    IntegerType,
    i1,
    i32,
)
from xdsl.dialects.cf import AssertOp as AssertOp
from xdsl.ir import Block, Operation, SSAValue
from xdsl.irdl import (
    operand_def,
    opt_prop_def,
    prop_def,
    successor_def,
    traits_def,
    var_operand_def,
    var_successor_def,
)
from xdsl.traits import Pure
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects import utils
from xgpu.dialects.core.replacing import CoreOp
from xgpu.dialects.utils import SEGMENTED, segment, split_segments, verify_segments
from xgpu.ir import SideEffect

__all__ = ["DIALECT", "AssertOp", "BranchOp", "ConditionalBranchOp", "SwitchOp"]


SideEffect().attach(AssertOp)


class _BranchOp(CoreOp, utils.BranchOp):
    traits = traits_def(Pure())


class BranchOp(_BranchOp, replaces=stock.BranchOp):
    """Jumps to a block."""

    arguments = var_operand_def()
    successor = successor_def()
    traits = traits_def(stock.BranchOpHasCanonicalizationPatterns())
    assembly_format = "$successor (`(` $arguments^ `:` type($arguments) `)`)? attr-dict"

    def __init__(self, dest: Block, *ops: Operation | SSAValue) -> None:
        super().__init__(operands=[ops], successors=[dest])

    def successor_operands(self, index: int) -> Sequence[SSAValue]:
        return self.arguments


class ConditionalBranchOp(_BranchOp, replaces=stock.ConditionalBranchOp):
    """Jumps to one of two blocks."""

    cond = operand_def(i1)
    then_arguments = var_operand_def()
    else_arguments = var_operand_def()
    branch_weights = opt_prop_def(DenseArrayBase.constr(i32))
    then_block = successor_def()
    else_block = successor_def()
    irdl_options = SEGMENTED
    traits = traits_def(stock.ConditionalBranchOpHasCanonicalizationPatterns())
    assembly_format = """
        $cond (`weights` `(` $branch_weights^ `)`)? `,`
        $then_block (`(` $then_arguments^ `:` type($then_arguments) `)`)? `,`
        $else_block (`(` $else_arguments^ `:` type($else_arguments) `)`)? attr-dict
    """

    def __init__(
        self,
        cond: Operation | SSAValue,
        then_block: Block,
        then_ops: Sequence[Operation | SSAValue],
        else_block: Block,
        else_ops: Sequence[Operation | SSAValue],
    ) -> None:
        super().__init__(operands=[cond, then_ops, else_ops], successors=[then_block, else_block])

    def successor_operands(self, index: int) -> Sequence[SSAValue]:
        return self.else_arguments if index else self.then_arguments

    def verify_(self) -> None:
        weights = self.branch_weights.get_values() if self.branch_weights else ()
        if weights and (len(weights) != 2 or not any(weights)):
            raise VerifyException("needs two weights, which are not both zero")


class SwitchOp(_BranchOp, replaces=stock.SwitchOp):
    """Jumps to the block of the case that equals `flag`, or to the default."""

    flag = operand_def(IntegerType)
    default_operands = var_operand_def()
    case_operands = var_operand_def()
    case_values = opt_prop_def(DenseIntElementsAttr)
    case_operand_segments = prop_def(DenseArrayBase.constr(i32))
    default_block = successor_def()
    case_blocks = var_successor_def()
    irdl_options = SEGMENTED
    traits = traits_def(stock.SwitchOpHasCanonicalizationPatterns())
    assembly_format = stock.SwitchOp.assembly_format
    custom_directives = stock.SwitchOp.custom_directives

    def __init__(
        self,
        flag: Operation | SSAValue,
        default_block: Block,
        default_operands: Sequence[Operation | SSAValue],
        case_values: DenseIntElementsAttr | None = None,
        case_blocks: Sequence[Block] = (),
        case_operands: Sequence[Sequence[Operation | SSAValue]] = (),
    ) -> None:
        segments = DenseArrayBase.from_list(i32, [len(each) for each in case_operands])
        super().__init__(
            operands=[flag, default_operands, list(chain(*case_operands))],
            successors=[default_block, case_blocks],
            properties={"case_values": case_values, "case_operand_segments": segments},
        )

    @property
    def case_operand(self) -> Sequence[Sequence[SSAValue]]:
        """The operands of each case."""
        return split_segments(self.case_operands, self.case_operand_segments.get_values())

    def successor_operands(self, index: int) -> Sequence[SSAValue]:
        if index == 0:
            return self.default_operands
        return segment(self.case_operands, self.case_operand_segments, index - 1)

    def verify_(self) -> None:
        values, sizes = self.case_values, self.case_operand_segments
        if values is not None and values.get_element_type() != self.flag.type:
            raise VerifyException(f"needs case values of type {self.flag.type}")
        if not len(self.case_blocks) == len(sizes) == (0 if values is None else len(values)):
            raise VerifyException("needs a value and a list of operands for each case")
        verify_segments("case_operand_segments", sizes, self.case_operands, len(sizes))


DIALECT = utils.collect_dialect("cf", globals())
