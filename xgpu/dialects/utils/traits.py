"""Op traits that xDSL lacks."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from xdsl.ir import Operation, SSAValue
from xdsl.irdl import traits_def
from xdsl.traits import IsTerminator, OpTrait
from xdsl.utils.exceptions import VerifyException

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


class BranchOp(DialectOp, ABC):
    """A terminator that passes operands to the arguments of its successors."""

    traits = traits_def(IsTerminator(), _PassesBlockArguments())

    @abstractmethod
    def successor_operands(self, index: int) -> Sequence[SSAValue]: ...
