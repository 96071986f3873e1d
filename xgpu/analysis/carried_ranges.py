"""The ranges of the integers that loops carry from one trip to the next."""

from xdsl.ir import Operation, OpResult, SSAValue

from xgpu.ir import Branch, IntegerOperation, Interval, Ranges, Selection, intervals
from xgpu.ir.control_flow import Carried, last_ops
from xgpu.support.integers import ceil_divide

_MAX_STEP_DEPTH = 4


class CarriedRanges:
    """
    Guesses a range for each carried integer. A walk of the function under these guesses either
    bears all of them out, which proves them by induction over the trips, or widens them.
    """

    def __init__(self, ranges: Ranges) -> None:
        self._ranges = ranges
        self._guesses: dict[SSAValue, Interval] = {}
        self._reached: dict[SSAValue, Interval] = {}

    def guess(self, loop: Operation, value: Carried) -> Interval:
        """The range to assume in the loop's body."""
        initial = self._ranges.of(value.initial, loop)
        guess = initial.join(self._guesses.get(value.argument, initial))
        self._guesses[value.argument] = guess
        return guess

    def follow(self, loop: Operation, value: Carried, trips: int | None) -> Interval:
        """Note what the body made of the guess, and return the range after the last trip."""
        (end,) = last_ops(loop.regions[-1:])
        last = self._ranges.of(value.initial, loop).join(self._ranges.of(value.yielded, end))
        self._reached[value.argument] = _both(last, self._stepped(loop, value, trips and trips - 1))
        return _both(last, self._stepped(loop, value, trips))

    def widen(self) -> bool:
        """Widen the guesses that the last walk broke, and say whether there were any."""
        broken = [v for v, reached in self._reached.items() if not reached.within(self._guesses[v])]
        for value in broken:
            bits = self._ranges.bits(value.type)
            self._guesses[value] = _widened(self._guesses[value], self._reached[value], bits)
        return bool(broken)

    def narrow(self) -> bool:
        """Shrink proven guesses to what the last walk reached, and say whether any changed."""
        before, self._guesses = self._guesses, dict(self._reached)
        return before != self._guesses

    def give_up(self) -> None:
        self._guesses = {v: Interval.signed(self._ranges.bits(v.type)) for v in self._guesses}

    def _stepped(self, loop: Operation, value: Carried, trips: int | None) -> Interval | None:
        """The range within `trips` trips of a value to which each trip adds something."""
        if trips is None or (step := self._step(value.argument, value.yielded)) is None:
            return None
        moved = intervals.multiply(step, Interval(0, trips))
        total = intervals.add(self._ranges.of(value.initial, loop), moved)
        return total.wrapped(self._ranges.bits(value.argument.type))

    def _step(self, start: SSAValue, end: SSAValue, depth: int = 0) -> Interval | None:
        """The range of `end - start`, if `end` is made from `start` by sums and choices."""
        if end is start:
            return Interval(0, 0)
        if depth == _MAX_STEP_DEPTH or not isinstance(end, OpResult):
            return None
        op = end.op
        if (operation := IntegerOperation.of(op)) in ("add", "sub"):
            left, right = op.operands
            for base, other in [(left, right), (right, left)][: 2 if operation == "add" else 1]:
                if step := self._step(start, base, depth + 1):
                    combine = intervals.add if operation == "add" else intervals.subtract
                    return combine(step, self._ranges.of(other, op))
            return None
        choices = list(op.operands[1:]) if Selection.find(op) else []
        if Branch.find(op):
            choices = [each.operands[end.index] for each in last_ops(op.regions)]
        steps = [self._step(start, choice, depth + 1) for choice in choices]
        if not steps or None in steps:
            return None
        return Interval.around(bound for step in steps if step for bound in step)


def most_trips(lower: Interval, upper: Interval, step: Interval) -> int:
    return max(ceil_divide(upper.high - lower.low, max(step.low, 1)), 0)


def _both(one: Interval, other: Interval | None) -> Interval:
    return (other and one.meet(other)) or one


def _widened(guess: Interval, reached: Interval, bits: int) -> Interval:
    """An end first moves to where a further sum does not wrap, even in 32 bits."""
    modest, every = Interval.signed(min(bits, 32) - 1), Interval.signed(bits)
    low = next(
        end for end in (guess.low, 0, modest.low, every.low) if end <= min(guess.low, reached.low)
    )
    high = next(
        end for end in (guess.high, modest.high, every.high) if end >= max(guess.high, reached.high)
    )
    return Interval(low, high)
