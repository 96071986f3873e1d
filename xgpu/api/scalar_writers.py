"""Puts new scalars into the parameters of a launch that has been prepared."""

import struct
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from xgpu.devices.execution.kernel_arguments import encode
from xgpu.devices.launches import Launch
from xgpu.runtime.arguments import FLOAT_LAYOUTS, scalar_field
from xgpu.runtime.signature import INTEGER_FORMATS, Scalar, Type, first_fields
from xgpu.support.errors import Error

Writer: TypeAlias = Callable[[Any], None]
"""Raises one of `REFUSALS` for a value that is not valid, or that needs other code."""
REFUSALS = (Error, OverflowError, struct.error)
INTEGERS = (int, np.integer)


def scalar_writers(
    launch: Launch, types: Sequence[Type], scalars: Mapping[int, Any]
) -> Iterator[tuple[int, Writer]]:
    """A writer for each of `scalars`, the values that `launch` was prepared with, by position."""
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
    if not isinstance(value, INTEGERS) or value != assumed:
        raise Error(f"the code is for {assumed}")


def _writer(declared: Scalar, passed: Scalar, place: memoryview, example: Any) -> Writer:
    """The writer for values like `example`. `struct` is quick, but takes fewer values."""
    layout = FLOAT_LAYOUTS.get(declared.text)
    if declared.bits > 1:
        code = INTEGER_FORMATS[passed.bits]
        layout = struct.Struct(f"={code.upper() if declared.text.startswith('ui') else code}")
    if layout is not None and isinstance(example, int | float | np.number):
        with suppress(TypeError, OverflowError, struct.error):
            layout.pack(example)
            return partial(layout.pack_into, place, 0)

    def write(value: Any) -> None:
        place[:] = encode(scalar_field(declared, value), passed)

    return write
