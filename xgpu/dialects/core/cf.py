"""The cf dialect: branches whose arguments are checked, and which can carry weights."""

from xdsl.dialects import cf as stock
from xdsl.dialects.builtin import (
    DenseArrayBase,
    IntegerType,
    i32,
)
from xdsl.dialects.cf import AssertOp as AssertOp
from xdsl.irdl import (
    operand_def,
    opt_prop_def,
    successor_def,
    traits_def,
)
from xdsl.traits import Pure
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects import utils
from xgpu.dialects.core.replacing import CoreOp
from xgpu.dialects.utils import verify_segments
from xgpu.ir import SideEffect

__all__ = ["DIALECT", "AssertOp", "BranchOp", "ConditionalBranchOp", "SwitchOp"]


SideEffect().attach(AssertOp)


class _BranchOp(CoreOp, utils.BranchOp):
    traits = traits_def(Pure())


class BranchOp(_BranchOp, stock.BranchOp):
    """Jumps to a block."""

    successor = successor_def()

    PASSED = ("arguments",)


class ConditionalBranchOp(_BranchOp, stock.ConditionalBranchOp):
    """Jumps to one of two blocks."""

    branch_weights = opt_prop_def(DenseArrayBase.constr(i32))
    then_block = successor_def()
    else_block = successor_def()
    assembly_format = """
        $cond (`weights` `(` $branch_weights^ `)`)? `,`
        $then_block (`(` $then_arguments^ `:` type($then_arguments) `)`)? `,`
        $else_block (`(` $else_arguments^ `:` type($else_arguments) `)`)? attr-dict
    """

    PASSED = ("then_arguments", "else_arguments")

    def verify_(self) -> None:
        weights = self.branch_weights.get_values() if self.branch_weights else ()
        if weights and (len(weights) != 2 or not any(weights)):
            raise VerifyException("needs two weights, which are not both zero")


class SwitchOp(_BranchOp, stock.SwitchOp):
    """Jumps to the block of the case that equals `flag`, or to the default."""

    flag = operand_def(IntegerType)
    default_block = successor_def()

    PASSED = ("default_operands",)
    CASES = "case_operands", "case_operand_segments"

    def verify_(self) -> None:
        values, sizes = self.case_values, self.case_operand_segments
        if values is not None and values.get_element_type() != self.flag.type:
            raise VerifyException(f"needs case values of type {self.flag.type}")
        if not len(self.case_blocks) == len(sizes) == (0 if values is None else len(values)):
            raise VerifyException("needs a value and a list of operands for each case")
        verify_segments("case_operand_segments", sizes, self.case_operands, len(sizes))


DIALECT = utils.collect_dialect("cf", globals())
