"""Op traits that xDSL lacks."""

from collections.abc import Sequence
from itertools import chain
from typing import ClassVar

from xdsl.dialects.builtin import DenseArrayBase, i32
from xdsl.ir import Operation, SSAValue
from xdsl.irdl import AttrSizedOperandSegments, traits_def
from xdsl.traits import IsTerminator, OpTrait
from xdsl.utils.exceptions import VerifyException

from .operand_lists import segment
from .operation import DialectOp

__all__ = ["BranchOp", "GraphRegions"]


class GraphRegions(OpTrait):
    """Within this op's regions, a value may be used before its definition."""


class _PassesBlockArguments(OpTrait):
    def verify(self, op: Operation) -> None:
        assert isinstance(op, BranchOp)
        for index, successor in enumerate(op.successors):
            passed = [value.type for value in op.successor_operands(index)]
            if passed != list(successor.arg_types):
                raise VerifyException(
                    f"passes ({', '.join(map(str, passed))}) to successor #{index}, "
                    f"which takes ({', '.join(map(str, successor.arg_types))})"
                )


class BranchOp(DialectOp):
    """A terminator that passes operands to the arguments of its successors."""

    PASSED: ClassVar[tuple[str, ...]] = ()
    """For each of the first successors, the field with its operands."""
    CASES: ClassVar[tuple[str, str] | None] = None
    """The field with the operands of all the others, and the property with how many each has."""

    traits = traits_def(IsTerminator(), _PassesBlockArguments())

    def successor_operands(self, index: int) -> Sequence[SSAValue]:
        if self.CASES is None or index < len(self.PASSED):
            return getattr(self, self.PASSED[index])
        operands, sizes = (getattr(self, field) for field in self.CASES)
        return segment(operands, sizes, index - len(self.PASSED))

    def set_successor_operands(self, passed: Sequence[Sequence[SSAValue]]) -> None:
        """Replace the operands of every successor."""
        fields = {name: getattr(self, name) for name, _ in self.get_irdl_definition().operands}
        fields.update(zip(self.PASSED, passed, strict=False))
        if self.CASES is not None:
            cases = passed[len(self.PASSED) :]
            fields[self.CASES[0]] = list(chain.from_iterable(cases))
            self.properties[self.CASES[1]] = DenseArrayBase.from_list(i32, list(map(len, cases)))
        groups: list[Sequence[SSAValue]] = [
            [each] if isinstance(each, SSAValue) else each for each in fields.values()
        ]
        self.operands = list(chain.from_iterable(groups))
        if (sizes := AttrSizedOperandSegments.attribute_name) in self.properties:
            self.properties[sizes] = DenseArrayBase.from_list(i32, list(map(len, groups)))
