"""Calls, branches and loops."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

from xdsl.dialects.builtin import SymbolRefAttr
from xdsl.ir import Operation, Region, SSAValue

from .interface import Interface
from .intervals import Interval
from .ranges import Ranges


@dataclass(frozen=True)
class Call(Interface):
    """The op runs a function, whose arguments are its first operands."""

    symbol: str | None = None
    """The name of the op's field that refers to the function, if it has one."""
    is_inline: bool = False
    """The code stands in the op's place, as inline assembly does."""

    def callee(self, op: Operation) -> SymbolRefAttr | None:
        return None if self.symbol is None else getattr(op, self.symbol)


class HoldsBranches(Interface):
    """The op's regions may have any number of blocks, as a function's body may."""


@dataclass(frozen=True)
class Forwards(Interface):
    """The op may hand values on unchanged, to its results or to its regions' arguments."""

    pairs: Callable[[Any], Iterable[tuple[SSAValue, SSAValue]]]
    """Lists each value with one that receives it. Those that receive get nothing else."""


def last_ops(regions: Sequence[Region]) -> list[Operation]:
    """The terminators of the regions of a `Branch` or a `Loop`, which have at most one block."""
    return [cast(Operation, block.last_op) for region in regions for block in region.blocks]


class Branch(Interface):
    """At most one region runs, once. The operands of its terminator become the results."""


@dataclass(frozen=True)
class IfElse(Branch):
    """The first region runs if the operand that is named holds, and otherwise the second."""

    operand: str

    def condition(self, op: Operation) -> SSAValue:
        return getattr(op, self.operand)


class Carried(NamedTuple):
    """A value that one trip of a loop hands to the next."""

    initial: SSAValue
    argument: SSAValue
    yielded: SSAValue


@dataclass(frozen=True)
class Loop(Interface):
    """The regions run any number of times."""

    initial: str | None = None
    """
    The operands that the last arguments of the first region start as. The terminator of the last
    region has their next values.
    """

    def carried(self, op: Operation) -> list[Carried]:
        initial: Sequence[SSAValue] = getattr(op, self.initial) if self.initial else ()
        if not initial:
            return []
        (end,) = last_ops(op.regions[-1:])
        return list(map(Carried, initial, op.regions[0].block.args[-len(initial) :], end.operands))


class WhileLoop(Loop):
    """
    The first region ends with a condition and values. If it holds, they are the arguments of the
    second region, and otherwise the results.
    """


@dataclass(frozen=True)
class CountedLoop(Loop):
    """
    The first argument of the body counts up from the first operand, by the third, while it is less
    than the second. The results are the last values that were carried.
    """

    unsigned: str | None = None
    """The field that is set if the counter is compared as an unsigned number."""

    def bounds(self, op: Operation, ranges: Ranges) -> tuple[Interval, Interval, Interval] | None:
        """The lower bound, the upper bound and the step, as signed numbers."""
        lower, upper, step = (ranges.of(value, op) for value in op.operands[:3])
        is_unsigned = self.unsigned is not None and getattr(op, self.unsigned) is not None
        if is_unsigned and min(lower.low, upper.low, step.low) < 0:
            return None
        return lower, upper, step
