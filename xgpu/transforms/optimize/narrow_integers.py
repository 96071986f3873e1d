"""Narrows integers that provably fit to 32 bits, the width of a GPU's registers."""

from dataclasses import dataclass
from typing import ClassVar

from xdsl.dialects.builtin import i32
from xdsl.ir import Operation, SSAValue

from xgpu.analysis.integer_ranges import IntegerRanges
from xgpu.dialects.core import arith, scf
from xgpu.ir import IntegerComparison, IntegerOperation, Selection, intervals
from xgpu.ir.intervals import Interval
from xgpu.transforms.base import FlatteningPass
from xgpu.transforms.utils.editing import Emitter, replace_op

from .addresses import Addresses
from .base import RangePass, after_definition, erase_if_unused
from .integers import SIGNED_32, UNSIGNED_32, WRAPPING, Integers, add_proven_flags

_UNSIGNED_TWIN = {
    **{f"{name}s": f"{name}u" for name in ("div", "ceildiv", "rem", "shr", "min", "max")},
    "floordivs": "divu",
}


@dataclass(frozen=True)
class NarrowIntegersPass(RangePass, FlatteningPass):
    """
    Computes in 32 bits each wider integer op, loop counter and part of an address whose range is
    proved to fit, and marks arithmetic that is proved not to wrap. All else keeps its width.
    """

    name: ClassVar[str] = "gpu-narrow-integers"

    def transform(self, function: Operation, ranges: IntegerRanges) -> None:
        _Narrowing(function, ranges).run()


class _Narrowing:
    """Builds the narrow code beside the wide, and then removes what nothing uses any more."""

    def __init__(self, function: Operation, ranges: IntegerRanges) -> None:
        self.ranges = ranges
        self.integers = Integers(function, ranges)
        self.replaced: dict[Operation, SSAValue] = {}

    def run(self) -> None:
        addresses = Addresses(self.integers)
        for op in self.ranges.ops:
            if operation := IntegerOperation.of(op):
                self.binary(op, operation)
            elif predicate := IntegerComparison.of(op):
                self.comparison(op, predicate)
            elif Selection.find(op):
                self.selection(op)
            elif isinstance(op, scf.ForOp):
                self.loop(op)
            else:
                addresses.rewrite(op)
        for op in reversed(self.ranges.ops):
            self.finish(op)
        self.integers.constant.erase_unused()

    def is_wide(self, value: SSAValue) -> bool:
        return self.ranges.bits(value.type) > 32

    def narrow(self, value: SSAValue) -> SSAValue:
        return self.integers.convert(value, i32)

    def binary(self, op: Operation, operation: str) -> None:
        (result,) = op.results
        if not (bits := self.ranges.bits(result.type)):
            return
        left, right = (self.ranges.of(value, op) for value in op.operands)
        chosen = operation
        if min(left.low, right.low) >= 0:
            chosen = _UNSIGNED_TWIN.get(operation, operation)
        operands = tuple(op.operands)
        if is_narrow := bits > 32 and _fits(chosen, left, right, bits):
            operands = tuple(map(self.narrow, operands))
        elif chosen == operation:
            if operation in WRAPPING and isinstance(
                op.properties.get("overflowFlags"), arith.IntegerOverflowAttr
            ):
                add_proven_flags(op, operation, left, right, bits)
            return
        emit = Emitter.before(op)
        new = self.integers.binary(emit, chosen, (operands[0], left), (operands[1], right))
        if isinstance(op, arith.ExactOp) and op.is_exact is not None:
            new.properties["isExact"] = op.is_exact
        if is_narrow:
            self.integers.narrowed[result] = new.results[0]
        else:
            self.replaced[op] = new.results[0]

    def comparison(self, op: Operation, predicate: str) -> None:
        if not self.is_wide(op.operands[0]):
            return
        both = Interval.join(*(self.ranges.of(value, op) for value in op.operands))
        if not both.within(SIGNED_32):
            if not both.within(UNSIGNED_32):
                return
            predicate = predicate.replace("s", "u")
        left, right = map(self.narrow, op.operands)
        self.replaced[op] = Emitter.before(op)(arith.CmpiOp(left, right, predicate))

    def selection(self, op: Operation) -> None:
        (condition, *choices), (result,) = op.operands, op.results
        if self.is_wide(result) and self.ranges.of(result).within(SIGNED_32):
            select = arith.SelectOp(condition, *map(self.narrow, choices))
            self.integers.narrowed[result] = Emitter.before(op)(select)

    def loop(self, op: scf.ForOp) -> None:
        if not self.is_wide(counter := op.body.block.args[0]):
            return
        bounds = [self.ranges.of(value, op) for value in (op.lb, op.ub, op.step)]
        stepped = intervals.add(self.ranges.of(counter), bounds[2])
        if all(each.within(SIGNED_32) for each in (*bounds, stepped)):
            op.operands = [*map(self.narrow, op.operands[:3]), *op.iter_args]
            self.integers.narrowed[counter] = op.body.block.insert_arg(i32, 0, op.location)

    def finish(self, op: Operation) -> None:
        narrowed = self.integers.narrowed
        if isinstance(op, scf.ForOp):
            body = op.body.block
            if len(body.args) > len(op.results) + 1:
                self.widen(body.args[1])
                body.erase_arg(body.args[1])
            return
        made = self.replaced.get(op)
        if made is not None:
            replace_op(op, [made])
        elif op.results and (made := narrowed.get(op.results[0])) is not None:
            self.widen(op.results[0])
        erase_if_unused(op)
        if made is not None and isinstance(made.owner, Operation):
            erase_if_unused(made.owner)

    def widen(self, value: SSAValue) -> None:
        if value.first_use is not None:
            narrow, is_signed = self.integers.narrowed[value], self.ranges.of(value).low < 0
            cast = self.integers.cast(narrow, value.type, signed=is_signed)
            value.replace_all_uses_with(after_definition(narrow)(cast))


def _fits(operation: str, left: Interval, right: Interval, bits: int) -> bool:
    """Whether the op gives the same number in 32 bits."""
    result = intervals.unbounded(operation, left, right, bits)
    if result is None or (operation in intervals.SHIFTS and right.high >= 32):
        return False
    every = left.join(right).join(result)
    if operation.endswith("u"):
        return every.within(UNSIGNED_32)
    return every.within(SIGNED_32) or (every.within(UNSIGNED_32) and not operation.endswith("s"))
