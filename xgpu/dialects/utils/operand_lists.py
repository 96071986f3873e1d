"""Lists that an op stores flat: groups of operands, and numbers mixed with operands."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import TypeAlias, TypeVar

from xdsl.dialects.builtin import DYNAMIC_INDEX, I32, I64, DenseArrayBase, i64
from xdsl.ir import SSAValue
from xdsl.irdl import AttrSizedOperandSegments
from xdsl.utils.exceptions import VerifyException

__all__ = [
    "SEGMENTED",
    "Mixed",
    "MixedList",
    "join_mixed",
    "segment",
    "split_mixed",
    "split_segments",
    "verify_segments",
]

_T = TypeVar("_T")

SEGMENTED = (AttrSizedOperandSegments(as_property=True),)
"""The `irdl_options` of an op with several optional or variadic operands."""

Mixed: TypeAlias = SSAValue | int
"""An index that is an operand or a constant."""


MixedList: TypeAlias = Sequence[Mixed]


def split_mixed(items: MixedList) -> tuple[DenseArrayBase[I64], list[SSAValue]]:
    """
    Split `items` as an op stores them: the numbers, with a marker for each value, and the values.
    """
    static = [item if isinstance(item, int) else DYNAMIC_INDEX for item in items]
    return DenseArrayBase.from_list(i64, static), [v for v in items if not isinstance(v, int)]


def join_mixed(static: DenseArrayBase[I64], dynamic: Sequence[SSAValue]) -> list[Mixed]:
    numbers, values = static.get_values(), iter(dynamic)
    if (count := numbers.count(DYNAMIC_INDEX)) != len(dynamic):
        raise VerifyException(f"has {len(dynamic)} operands for {count} dynamic entries")
    return [next(values) if number == DYNAMIC_INDEX else number for number in numbers]


def split_segments(items: Sequence[_T], sizes: Iterable[int]) -> list[Sequence[_T]]:
    """Cut `items` into consecutive groups."""
    groups: list[Sequence[_T]] = []
    start = 0
    for size in sizes:
        groups.append(items[start : start + size])
        start += size
    return groups


@lru_cache(maxsize=1)
def _starts(sizes: DenseArrayBase[I32]) -> list[int]:
    """The offset of each group. It is cached, as a switch asks once for each successor."""
    return [0, *accumulate(sizes.get_values())]


def segment(
    values: Sequence[SSAValue], sizes: DenseArrayBase[I32], index: int
) -> Sequence[SSAValue]:
    starts = _starts(sizes)
    return values[starts[index] : starts[index + 1]] if index + 1 < len(starts) else ()


def verify_segments(
    name: str, sizes: DenseArrayBase[I32], values: Sequence[SSAValue], count: int
) -> None:
    """Check that `sizes` cut `values` into `count` groups."""
    counts = sizes.get_values()
    if len(counts) != count or sum(counts) != len(values) or min(counts, default=0) < 0:
        raise VerifyException(f"'{name}' must cut {len(values)} operands into {count} groups")
