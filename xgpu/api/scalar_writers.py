"""Puts new scalars into the parameters of a launch that has been prepared."""

import struct
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeAlias

from xgpu.devices.execution.launcher import Prepared, encode
from xgpu.runtime.arguments import FLOAT_LAYOUTS, scalar_field
from xgpu.runtime.signature import INTEGER_FORMATS, Scalar, Type, first_fields

Writer: TypeAlias = Callable[[Any], None]
"""Raises an exception for a value that is not valid, or that needs other code."""


def scalar_writers(
    launch: Prepared, types: Sequence[Type], scalars: Mapping[int, Any]
) -> Iterator[tuple[int, Writer]]:
    """`scalars` has, by position, those that `launch` was prepared with."""
    plan, firsts = launch.plan, first_fields(types)
    for position, value in scalars.items():
        declared = types[position]
        assert isinstance(declared, Scalar)
        if position in plan.assumed:
            yield position, partial(_require, int(value))
        elif (index := plan.parameter_for(firsts[position])) is None:
            # The kernel does not use it, but it must still be valid.
            yield position, _writer(declared, declared, memoryview(bytearray(declared.size)), value)
        else:
            _, passed = plan.parameters[index]
            place = launch.parameters.value(index, passed.size)
            yield position, _writer(declared, passed, place, value)


def _require(assumed: int, value: Any) -> None:
    if int(value) != assumed:
        raise ValueError(f"the code is for {assumed}")


def _writer(declared: Scalar, passed: Scalar, place: memoryview, example: Any) -> Writer:
    """`struct` is quick, but takes fewer values, so it is used only if it takes `example`."""
    layout = FLOAT_LAYOUTS.get(declared.text)
    if declared.bits > 1:
        code = INTEGER_FORMATS[passed.bits]
        layout = struct.Struct(f"={code.upper() if declared.text.startswith('ui') else code}")
    if layout is not None:
        with suppress(TypeError, OverflowError, struct.error):
            layout.pack(example)
            return partial(layout.pack_into, place, 0)

    def write(value: Any) -> None:
        place[:] = encode(scalar_field(declared, value), passed)

    return write
