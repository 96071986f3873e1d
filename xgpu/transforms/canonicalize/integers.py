"""What integer operations compute, and their identities. Both arith and index use these."""

import operator
from collections.abc import Callable
from typing import NamedTuple

from xdsl.ir import Operation

from xgpu.support.integers import ceil_divide, signed, truncating_divide, unsigned

from .numbers import attribute_of, splat_number, width_of
from .registry import Folded


class Binary(NamedTuple):
    function: Callable[[int, int], int | None]
    """Computes the result, or `None` where that is undefined."""

    is_unsigned: bool = False
    unit: int | None = None
    """`x op unit` is `x`."""

    zero: int | None = None
    """`x op zero` is `zero`."""

    is_division: bool = False
    is_shift: bool = False

    def compute(self, left: int, right: int, bits: int) -> int | None:
        overflows = not self.is_unsigned and (left, right) == (-(1 << bits >> 1), -1)
        if self.is_division and (right == 0 or overflows):
            return None
        if self.is_shift and (right := unsigned(right, bits)) >= bits:
            return None
        if self.is_unsigned:
            left, right = unsigned(left, bits), unsigned(right, bits)
        result = self.function(left, right)
        return None if result is None else signed(result, bits)


def _remainder(left: int, right: int) -> int:
    return left - right * truncating_divide(left, right)


ADD = Binary(operator.add, unit=0)
SUB = Binary(operator.sub, unit=0)
MUL = Binary(operator.mul, unit=1, zero=0)
AND = Binary(int.__and__, unit=-1, zero=0)
OR = Binary(int.__or__, unit=0, zero=-1)
XOR = Binary(int.__xor__, unit=0)
MAX_S = Binary(max)
MIN_S = Binary(min)
MAX_U = Binary(max, is_unsigned=True, unit=0, zero=-1)
MIN_U = Binary(min, is_unsigned=True, unit=-1, zero=0)
SHL = Binary(int.__lshift__, unit=0, is_shift=True)
SHR_S = Binary(int.__rshift__, unit=0, is_shift=True)
SHR_U = SHR_S._replace(is_unsigned=True)
DIV_S = Binary(truncating_divide, unit=1, is_division=True)
DIV_U = DIV_S._replace(is_unsigned=True)
CEIL_DIV_S = Binary(ceil_divide, unit=1, is_division=True)
CEIL_DIV_U = CEIL_DIV_S._replace(is_unsigned=True)
FLOOR_DIV_S = Binary(int.__floordiv__, unit=1, is_division=True)
REM_S = Binary(_remainder, is_division=True)
REM_U = REM_S._replace(is_unsigned=True)

COMMUTATIVE = (ADD, MUL, AND, OR, XOR, MAX_S, MIN_S, MAX_U, MIN_U)


def fold_identity(op: Operation, binary: Binary) -> Folded:
    left, right = op.operands
    if left is right and binary in (SUB, XOR):
        return attribute_of(left.type, [0])
    if left is right and binary in (AND, OR, MAX_S, MIN_S, MAX_U, MIN_U):
        return left
    if (number := splat_number(right)) is None and binary in COMMUTATIVE:
        left, right, number = right, left, splat_number(left)
    if number is None:
        return None
    if binary.unit is not None and number == signed(binary.unit, width_of(left.type)):
        return left
    if number == binary.zero:
        return right
    return attribute_of(left.type, [0]) if number == 1 and binary in (REM_S, REM_U) else None


RELATIONS: dict[str, Callable[[float, float], bool]] = {
    "eq": operator.eq,
    "ne": operator.ne,
    "lt": operator.lt,
    "le": operator.le,
    "gt": operator.gt,
    "ge": operator.ge,
}


def compare(predicate: str, left: int, right: int, bits: int) -> bool:
    read = unsigned if predicate.startswith("u") else signed
    return RELATIONS[predicate[-2:]](read(left, bits), read(right, bits))
