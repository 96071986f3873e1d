"""Reads the `rocdl.*` attributes that bound a function's launches."""

import re
from collections.abc import Iterator
from math import prod
from typing import NamedTuple

from xdsl.dialects.builtin import (
    ArrayAttr,
    DenseArrayBase,
    IntegerAttr,
    IntegerType,
    StringAttr,
    i1,
    i32,
)
from xdsl.ir import Attribute, Operation
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa

KERNEL = "rocdl.kernel"
FLAT_WORK_GROUP_SIZE = "rocdl.flat_work_group_size"
MAX_FLAT_WORK_GROUP_SIZE = "rocdl.max_flat_work_group_size"
REQD_WORK_GROUP_SIZE = "rocdl.reqd_work_group_size"
MAX_NUM_WORKGROUPS = "rocdl.max_num_workgroups"
NUM_WORK_GROUPS = "rocdl.num_work_groups"
LAUNCH_ATTRIBUTES = (
    FLAT_WORK_GROUP_SIZE,
    MAX_FLAT_WORK_GROUP_SIZE,
    REQD_WORK_GROUP_SIZE,
    MAX_NUM_WORKGROUPS,
    NUM_WORK_GROUPS,
)

LLVM_FLAT_SIZE = "amdgpu-flat-work-group-size"
LLVM_MAX_WORKGROUPS = "amdgpu-max-num-workgroups"
LLVM_TOTAL_WORKGROUPS = "amdgpu-num-work-groups"
"""An attribute that was proposed for LLVM, which never took it and would ignore it."""

DEFAULT_FLAT_SIZE = (1, 256)
"""The range of workgroup sizes that a kernel is compiled for if it states none."""

_MOST_THREADS = 1024
_MOST_WORKGROUPS = 2**32 - 1


class LaunchAttributes(NamedTuple):
    """The launch bounds that a function states. A field is None if it says nothing about it."""

    flat_size: tuple[int, int] | None
    """The fewest and the most threads in a workgroup. A required size makes them equal."""
    required_size: tuple[int, int, int] | None
    max_workgroups: tuple[int, int, int] | None

    @staticmethod
    def of(function: Operation) -> "LaunchAttributes":
        """Read the attributes, and raise `VerifyException` if they are malformed or disagree."""
        given = dict(function.attributes) | dict(_passthrough(function))
        if (plain := function.properties.get("reqd_work_group_size")) is not None and (
            given.setdefault(REQD_WORK_GROUP_SIZE, plain) != plain
        ):
            raise VerifyException(f"has a '{REQD_WORK_GROUP_SIZE}' that is not its own {plain}")
        required = _three_sizes(given, REQD_WORK_GROUP_SIZE)
        return LaunchAttributes(_flat_size(given, required), required, _max_workgroups(given))


def _passthrough(function: Operation) -> Iterator[tuple[str, Attribute]]:
    entries = function.get_attr_or_prop("passthrough")
    for entry in entries if isa(entries, ArrayAttr) else ():
        match entry.data if isa(entry, ArrayAttr) else (entry, StringAttr("")):
            case (StringAttr(data=key), value) if key.startswith("amdgpu-"):
                yield key, value
            case _:
                pass


def _malformed(name: str, value: Attribute, expected: str) -> VerifyException:
    return VerifyException(f"needs {expected} for '{name}', but has {value}")


def _integer(given: dict[str, Attribute], name: str) -> int | None:
    if (value := given.get(name)) is None:
        return None
    if not isa(value, IntegerAttr) or value.type == i1:
        raise _malformed(name, value, "an integer")
    return value.value.data


def _numbers(given: dict[str, Attribute], name: str, form: str) -> list[int] | None:
    """The numbers in a string that is laid out like `form`."""
    if (value := given.get(name)) is None:
        return None
    parts = value.data.split(",") if isinstance(value, StringAttr) else []
    are_numbers = all(re.fullmatch(r" *[0-9]{1,20} *", part) for part in parts)
    if len(parts) != len(form.split(",")) or not are_numbers:
        raise _malformed(name, value, f'a string of numbers, "{form}",')
    return [int(part) for part in parts]


def _three_sizes(given: dict[str, Attribute], name: str) -> tuple[int, int, int] | None:
    if (value := given.get(name)) is None:
        return None
    if not isa(value, DenseArrayBase[IntegerType]) or value.elt_type != i32 or len(value) != 3:
        raise _malformed(name, value, "array<i32: x, y, z>")
    x, y, z = value.get_values()
    if min(x, y, z) < 1:
        raise _malformed(name, value, "sizes of at least 1")
    return x, y, z


def _flat_size(
    given: dict[str, Attribute], required: tuple[int, int, int] | None
) -> tuple[int, int] | None:
    # From the loosest kind of claim to the tightest: each must lie within those before it.
    claims: list[tuple[str, int, int]] = []
    if (most := _integer(given, MAX_FLAT_WORK_GROUP_SIZE)) is not None:
        claims.append((MAX_FLAT_WORK_GROUP_SIZE, 1, most))
    for name in (LLVM_FLAT_SIZE, FLAT_WORK_GROUP_SIZE):
        if ends := _numbers(given, name, "min,max"):
            claims.append((name, ends[0], ends[1]))
    if required is not None:
        claims.append((REQD_WORK_GROUP_SIZE, prod(required), prod(required)))

    source, fewest, most = "the hardware", 1, _MOST_THREADS
    for name, lower, upper in claims:
        if not 1 <= lower <= upper:
            raise _malformed(
                name, given[name], "a size of at least 1, and no less than the minimum,"
            )
        if lower < fewest or upper > most:
            raise VerifyException(
                f"asks for {_threads(lower, upper)} in '{name}', "
                f"but {source} allows {_threads(fewest, most)}"
            )
        source, fewest, most = f"'{name}'", lower, upper
    return (fewest, most) if claims else None


def _threads(fewest: int, most: int) -> str:
    return f"{most} threads" if fewest == most else f"{fewest} to {most} threads"


def _max_workgroups(given: dict[str, Attribute]) -> tuple[int, int, int] | None:
    spelt_out = _numbers(given, LLVM_MAX_WORKGROUPS, "x,y,z")
    if spelt_out and min(spelt_out) < 1:
        raise _malformed(LLVM_MAX_WORKGROUPS, given[LLVM_MAX_WORKGROUPS], "sizes of at least 1")
    total = _integer(given, NUM_WORK_GROUPS) or 0
    if total < 0:
        raise _malformed(NUM_WORK_GROUPS, given[NUM_WORK_GROUPS], "a count of at least 0")
    totals = [total, *(_numbers(given, LLVM_TOTAL_WORKGROUPS, "N") or ())]
    bounds = [
        *filter(None, (spelt_out, _three_sizes(given, MAX_NUM_WORKGROUPS))),
        *((total, total, total) for total in totals if total),
    ]
    if not bounds:
        return None
    x, y, z = (min(_MOST_WORKGROUPS, *sizes) for sizes in zip(*bounds, strict=True))
    return x, y, z
