"""What `inline` asks of a call."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from xdsl.ir import Block, Operation, Region, SSAValue

from .interface import Interface


class Inlinable(Interface, ABC):
    """The op is a `Call` that the body of its callee can replace."""

    @abstractmethod
    def allows(self, call: Operation, callee: Operation) -> bool: ...

    @abstractmethod
    def jump(self, target: Block, values: Sequence[SSAValue]) -> Operation:
        """A branch in the call's dialect."""

    def adapt(self, call: Operation, callee: Operation, body: Region) -> Sequence[SSAValue]:
        """
        Make `body`, which is about to replace the call, do what entering and leaving the callee
        did. Returns the values of its arguments.
        """
        return call.operands
