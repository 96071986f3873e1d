"""Chooses the stream of a launch, and what else the launch is ordered with."""

import operator
from collections.abc import Iterable
from typing import Any, NamedTuple

from xgpu.support.errors import Error

from .gpu_arrays import is_on_gpu, stream_of

DEFAULT_STREAM = 0
_LEGACY_STREAM = 1
"""Another handle of the default stream."""


class Streams(NamedTuple):
    """The streams of one call, as the driver's handles."""

    launch: int = DEFAULT_STREAM
    earlier: tuple[int, ...] = ()
    """The streams whose work the launch waits for."""
    later: tuple[int, ...] = ()
    """The streams that wait for the launch."""
    is_chosen: bool = False
    is_awaited: bool = False
    """Whether to wait for the launch, as nothing else keeps it ahead of the arrays' next use."""


def streams_for(arguments: Iterable[Any], chosen: int | None) -> Streams:
    """The streams of a call. A caller who has `chosen` one orders later work itself."""
    found = [stream_of(each) for each in arguments if is_on_gpu(each)]
    known = dict.fromkeys(_canonical(each) for each in found if each is not None)
    if chosen is not None:
        return Streams(chosen, tuple(each for each in known if each != chosen), is_chosen=True)
    first, *others = known or [DEFAULT_STREAM]
    return Streams(first, tuple(others), tuple(others), is_awaited=not found or None in found)


def stream_handle(stream: Any) -> int:
    """The handle of a stream of CuPy, PyTorch, cuda.core, cuda-bindings or hip-python."""
    if hasattr(stream, "__cuda_stream__"):
        handle = stream.__cuda_stream__()[1]
    elif type(stream).__name__ in ("CUstream", "cudaStream_t", "ihipStream_t"):
        handle = int(stream)
    else:
        handle = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
    if isinstance(handle, bool) or not hasattr(handle, "__index__") or not 0 <= handle < 2**64:
        raise Error(f"'stream' takes a stream or its handle, not {stream!r:.60}")
    return _canonical(operator.index(handle))


def _canonical(handle: int) -> int:
    return DEFAULT_STREAM if handle == _LEGACY_STREAM else handle
