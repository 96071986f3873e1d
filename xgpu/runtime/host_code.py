"""Compiled host code, and the calls by which it reaches the runtime."""

import re
from typing import Any, NamedTuple

from xgpu.support.errors import Location

from .signature import Scalar, Type

CALL_RUNTIME = "xgpu.call"
"""Host code calls this with the number of an external function and a `Record` of its arguments."""

WATCH = "xgpu.watch"
"""Called before an access, with the number of its site, its address, its size and if it writes."""

LAUNCH = "xgpu.launch"
ASSERT = "xgpu.assert"
TENSOR_MAP = "xgpu.tensor_map"
CHECK_SIZE, COPY, FILL = "xgpu.check_size", "xgpu.copy", "xgpu.fill"

_MATH = (
    "a?(sin|cos|tan)h?|atan2|cbrt|ceil|copysign|erfc?|exp(2|m1)?|fabs|fdim|floor|fma|fmax|fmin|fmod"
    "|hypot|[lt]gamma|log(2|10|1p)?|nearbyint|pow|remainder|rint|round(even)?|sqrt|trunc"
)
_NATIVE = re.compile(f"({_MATH})f?|mem(cpy|move|set|cmp)|strlen")


def is_native(name: str) -> bool:
    """Whether host code is linked with C's own function of this name."""
    return _NATIVE.fullmatch(name) is not None


class External(NamedTuple):
    """A function that host code calls and the runtime carries out."""

    name: str
    inputs: tuple[Scalar, ...]
    output: Scalar | None
    location: Location | None = None
    constants: tuple[Any, ...] = ()
    """Values that are passed before the arguments."""


class HostFunction(NamedTuple):
    symbol: str
    """Names a native function that takes its arguments, and leaves its results, in a `Record`."""
    inputs: tuple[Type, ...]
    outputs: tuple[Type, ...]
    used_on_host: frozenset[int]
    """The positions of the buffers whose elements the host may read or write."""
    missing: External | None
    """A function that it can reach and that nothing defines."""


class HostCode(NamedTuple):
    llvm_ir: str
    functions: dict[str, HostFunction]
    externals: tuple[External, ...]
    accesses: tuple[Location | None, ...]
    """The sites that `WATCH` is called for."""
