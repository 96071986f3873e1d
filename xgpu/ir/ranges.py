"""How an op tells the ranges of its results from those of its operands."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, TypeAlias

from typing_extensions import override
from xdsl.ir import Attribute, Operation, SSAValue

from . import intervals
from .interface import Interface
from .intervals import FALSE, TRUE, Interval


class Layout(NamedTuple):
    """The numbers in the descriptor of a ranked memref."""

    offset: Interval
    sizes: tuple[Interval, ...]
    strides: tuple[Interval, ...]


class Ranges(Protocol):
    """What the analysis knows when it reaches an op."""

    index_bitwidth: int

    def bits(self, type: Attribute) -> int:
        """The width of an integer or an index, and 0 for any other type."""
        ...

    def of(self, value: SSAValue | int, user: Operation | None = None) -> Interval:
        """The range of a value everywhere or, which may be tighter, as an operand of `user`."""
        ...

    def layout(self, buffer: SSAValue) -> Layout: ...

    def in_launch(self, op: Any) -> Interval:
        """The range that the launch's bounds leave to an id or a size of the gpu dialect."""
        ...


Inferred: TypeAlias = Sequence[Interval | Layout | None]
"""For each result. An interval need not fit its type, as it is wrapped afterwards."""


class InfersRanges(Interface, ABC):
    """It is asked only if the first result is an integer, an index or a ranked memref."""

    @abstractmethod
    def infer(self, op: Operation, ranges: Ranges) -> Inferred: ...


@dataclass(frozen=True)
class ResultRanges(InfersRanges):
    """The ranges come from a function."""

    rule: Callable[[Any, Ranges], Inferred]

    @override
    def infer(self, op: Operation, ranges: Ranges) -> Inferred:
        return self.rule(op, ranges)


@dataclass(frozen=True)
class IntegerOperation(InfersRanges):
    """The op computes one of `intervals.OPERATIONS` of its two operands, and nothing else."""

    operation: str

    @classmethod
    def of(cls, op: Operation) -> str | None:
        return None if (trait := cls.find(op)) is None else trait.operation

    @override
    def infer(self, op: Operation, ranges: Ranges) -> Inferred:
        left, right = op.operands
        bits = ranges.bits(left.type)
        return [
            intervals.unbounded(self.operation, ranges.of(left, op), ranges.of(right, op), bits)
        ]


@dataclass(frozen=True)
class IntegerCast(InfersRanges):
    """The op truncates or extends its operand."""

    is_signed: bool

    @override
    def infer(self, op: Operation, ranges: Ranges) -> Inferred:
        source, bits = ranges.of(op.operands[0], op), ranges.bits(op.operands[0].type)
        return [source if self.is_signed else source.as_unsigned(bits)]


@dataclass(frozen=True)
class IntegerComparison(InfersRanges):
    """The op compares its two operands."""

    predicate: Callable[[Any], str]
    """Gives the op's predicate, such as `slt`."""

    @classmethod
    def of(cls, op: Operation) -> str | None:
        return None if (trait := cls.find(op)) is None else trait.predicate(op)

    @override
    def infer(self, op: Operation, ranges: Ranges) -> Inferred:
        left, right = (ranges.of(value, op) for value in op.operands)
        bits = ranges.bits(op.operands[0].type)
        return [intervals.compare(self.predicate(op), left, right, bits)]


class Selection(InfersRanges):
    """The result is the second operand if the first holds, and otherwise the third."""

    @override
    def infer(self, op: Operation, ranges: Ranges) -> Inferred:
        if not ranges.bits(op.results[0].type):
            return [None]
        condition, one, other = (ranges.of(value, op) for value in op.operands)
        return [{TRUE: one, FALSE: other}.get(condition) or one.join(other)]
