"""Reads where a DLPack array is on a GPU, without taking it over."""

import ctypes
import struct
from typing import Any, NamedTuple

from xgpu.errors import Error

_CUDA, _CUDA_MANAGED = 2, 13
_LEGACY_DEFAULT_STREAM = 1
_KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex"}
_FIXED_NAMES = {
    6: "bool",
    10: "float8_e4m3fn",
    11: "float8_e4m3fnuz",
    12: "float8_e5m2",
    13: "float8_e5m2fnuz",
}

# DLTensor: data, device type and id, rank, type code, bits and lanes, shape, strides, byte offset.
_TENSOR = struct.Struct("PiiiBBHPPQ")

_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class Array(NamedTuple):
    """What the runtime needs to know of an array, on the host or on a GPU."""

    address: int
    dtype: str
    item_size: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    """In bytes."""
    gpu: int | None = None


def is_on_gpu(value: Any) -> bool:
    return value.__dlpack_device__()[0] in (_CUDA, _CUDA_MANAGED)


def gpu_array(value: Any) -> Array:
    """Also makes the stream that xgpu launches on wait for the array's producer."""
    try:
        capsule = value.__dlpack__(stream=_LEGACY_DEFAULT_STREAM)
    except (BufferError, RuntimeError) as problem:
        raise Error(f"cannot be exported through DLPack: {problem}") from None
    tensor = ctypes.string_at(_capsule_pointer(capsule, b"dltensor"), _TENSOR.size)
    data, _, gpu, rank, code, bits, lanes, sizes, steps, offset = _TENSOR.unpack(tensor)
    dtype = _FIXED_NAMES.get(code) or f"{_KINDS.get(code, 'unknown')}{bits}"
    item_size = bits * lanes // 8
    shape = _integers(sizes, rank)
    strides = _integers(steps, rank) if steps else contiguous_strides(shape)
    return Array(
        data + offset,
        dtype if lanes == 1 else f"{dtype}x{lanes}",
        item_size,
        shape,
        tuple(stride * item_size for stride in strides),
        gpu,
    )


def _integers(address: int, count: int) -> tuple[int, ...]:
    return struct.unpack(f"{count}q", ctypes.string_at(address, 8 * count)) if count else ()


def contiguous_strides(shape: tuple[int, ...]) -> tuple[int, ...]:
    strides = [1] * len(shape)
    for axis in reversed(range(len(shape) - 1)):
        strides[axis] = strides[axis + 1] * shape[axis + 1]
    return tuple(strides)
