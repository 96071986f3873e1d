"""Builds integer arithmetic with the flags that ranges prove."""

from typing import cast

from xdsl.dialects.builtin import i32
from xdsl.ir import Attribute, Operation, SSAValue

from xgpu.analysis.integer_ranges import IntegerRanges
from xgpu.dialects.core import arith
from xgpu.dialects.utils.constants import INDEX
from xgpu.ir import intervals
from xgpu.ir.intervals import Interval
from xgpu.transforms.utils.editing import Emitter

from .base import Constants, after_definition

SIGNED_32 = Interval(1 - 2**31, 2**31 - 1)
"""The range of i32 without its least value, whose quotient and remainder by -1 are undefined."""
UNSIGNED_32 = Interval.unsigned(32)

WRAPPING = ("add", "sub", "mul", "shl")

_Flag = arith.IntegerOverflowFlag


def make_binary(operation: str, left: SSAValue, right: SSAValue) -> Operation:
    return arith.INTEGER_OPS[operation].create(operands=(left, right), result_types=(left.type,))


def add_proven_flags(
    op: Operation, operation: str, left: Interval, right: Interval, bits: int
) -> None:
    """Give `op` the overflow flags that its operands' ranges, in `bits` bits, prove."""
    signed = intervals.unbounded(operation, left, right, bits)
    unsigned = intervals.unbounded(operation, left.as_unsigned(bits), right.as_unsigned(bits), bits)
    flags = set(cast(arith.IntegerOverflowAttr, op.properties["overflowFlags"]).data)
    if signed is not None and signed.within(Interval.signed(bits)):
        flags.add(_Flag.NSW)
    if unsigned is not None and unsigned.within(Interval.unsigned(bits)):
        flags.add(_Flag.NUW)
    if flags:
        op.properties["overflowFlags"] = arith.IntegerOverflowAttr(sorted(flags))


class Integers:
    """Converts the integers of one function to other types, each only once."""

    def __init__(self, function: Operation, ranges: IntegerRanges) -> None:
        self.ranges = ranges
        self.constant = Constants(function, ranges)
        self.narrowed: dict[SSAValue, SSAValue] = {}
        """The low 32 bits of wider values, computed without them."""
        self._converted: dict[tuple[SSAValue, Attribute], SSAValue] = {}

    def convert(self, value: SSAValue, type: Attribute) -> SSAValue:
        """`value` truncated to `type`, or extended by its sign."""
        if value.type == type:
            return value
        if (number := self.ranges.of(value).exact) is not None:
            return self.constant(number, type)
        if type == i32 and value in self.narrowed:
            return self.narrowed[value]
        if (value, type) not in self._converted:
            self._converted[value, type] = after_definition(value)(self.cast(value, type))
        return self._converted[value, type]

    def cast(self, value: SSAValue, type: Attribute, *, signed: bool = True) -> Operation:
        if INDEX in (value.type, type):
            return (arith.IndexCastOp if signed else arith.IndexCastUIOp)(value, type)
        if self.ranges.bits(value.type) > self.ranges.bits(type):
            return arith.TruncIOp(value, type)
        return (arith.ExtSIOp if signed else arith.ExtUIOp)(value, type)

    def binary(
        self,
        emit: Emitter,
        operation: str,
        left: tuple[SSAValue, Interval],
        right: tuple[SSAValue, Interval],
    ) -> Operation:
        """Emit a binary op with proven flags. An operand's range may fit its type only unsigned."""
        op = emit.op(make_binary(operation, left[0], right[0]))
        if operation in WRAPPING:
            bits = self.ranges.bits(left[0].type)
            add_proven_flags(op, operation, left[1].wrapped(bits), right[1].wrapped(bits), bits)
        return op
