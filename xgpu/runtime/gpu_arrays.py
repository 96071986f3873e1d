"""Arrays that are on a GPU already: where they are, and which stream their library works on."""

import sys
from collections.abc import Callable, Hashable, Mapping
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from xgpu.support.errors import Error

from . import dlpack
from .signature import Array, contiguous_strides


class Library(NamedTuple):
    """An array library that tells its current stream."""

    current_stream: Callable[[int], Any]
    """Takes the number of a GPU."""
    handle: Callable[[Any], int]
    """Takes a stream that `current_stream` gave."""
    describe: Callable[[Any], tuple[Any, ...]]
    """An array's GPU, and all else that DLPack would say of it, but several times as quickly."""
    is_fixed: bool
    """Whether an array's shape is all of it that can change."""


_describe_cupy = attrgetter("data.device_id", "data.ptr", "dtype", "shape", "strides")


def _describe_torch(tensor: Any) -> tuple[Any, ...]:
    try:
        place = tensor.get_device(), tensor.data_ptr(), tensor.dtype, tensor.shape, tensor.stride()
    except RuntimeError:  # a sparse tensor, which the full check refuses
        return ()
    return *place, tensor.is_cuda, tensor.requires_grad, tensor.is_conj()


@lru_cache(maxsize=256)
def library_of(kind: type) -> Library | None:
    cupy, torch = sys.modules.get("cupy"), sys.modules.get("torch")
    if cupy is not None and issubclass(kind, cupy.ndarray):
        return Library(cupy.cuda.get_current_stream, attrgetter("ptr"), _describe_cupy, True)
    if torch is not None and issubclass(kind, torch.Tensor):
        return Library(torch.cuda.current_stream, attrgetter("cuda_stream"), _describe_torch, False)
    return None


def is_on_gpu(value: Any) -> bool:
    if hasattr(value, "__dlpack_device__"):
        return value.__dlpack_device__()[0] in dlpack.DEFAULT_STREAMS
    return hasattr(value, "__cuda_array_interface__")


def stream_of(array: Any) -> int | None:
    """The stream that the array's library works on, if the library tells."""
    if (library := library_of(array.__class__)) is not None:
        return library.handle(library.current_stream(array.__dlpack_device__()[1]))
    return None if hasattr(array, "__dlpack__") else array.__cuda_array_interface__.get("stream")


def describe(array: Any, stream: int) -> Hashable:
    """A key that is equal for the same view of the same memory."""
    if (library := library_of(array.__class__)) is not None:
        return library.describe(array)
    return gpu_array(array, stream)


def gpu_array(array: Any, stream: int) -> Array:
    if not hasattr(array, "__dlpack__"):
        return _from_interface(array.__cuda_array_interface__)
    return dlpack.gpu_array(array, None if library_of(array.__class__) else stream)


def _from_interface(interface: Mapping[str, Any]) -> Array:
    try:
        (address, is_read_only), shape = interface["data"], tuple(interface["shape"])
        dtype = np.dtype(interface["typestr"])
    except (KeyError, TypeError, ValueError) as problem:
        raise Error(f"has a malformed __cuda_array_interface__: {problem!r}") from None
    if is_read_only or interface.get("mask") is not None:
        raise Error("is read-only or has a mask, and a kernel would heed neither")
    dense = (stride * dtype.itemsize for stride in contiguous_strides(shape))
    strides = tuple(interface.get("strides") or dense)
    return Array.of(address or 0, dtype, shape, strides)
