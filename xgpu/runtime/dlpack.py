"""Reads where a DLPack array is on a GPU, without taking it over."""

import ctypes
import struct
from functools import lru_cache
from typing import Any

from xgpu.support.errors import Error
from xgpu.support.integers import signed

from .signature import Array, contiguous_strides

CUDA, ROCM, CUDA_MANAGED = 2, 10, 13
DEFAULT_STREAMS = {CUDA: 1, CUDA_MANAGED: 1, ROCM: 0}
"""DLPack's number for the default stream, by the `DLDeviceType` of each kind of GPU memory."""
_NO_STREAM = -1
_KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex"}
_FIXED_NAMES = {
    6: "bool",
    10: "float8_e4m3fn",
    11: "float8_e4m3fnuz",
    12: "float8_e5m2",
    13: "float8_e5m2fnuz",
}

# DLTensor: data, (device), rank, type code, bits and lanes, shape, strides, byte offset.
_TENSOR = struct.Struct("P8xiBBHPPQ")

_tensor_in = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def gpu_array(value: Any, stream: int | None) -> Array:
    """Exporting the array makes `stream` wait for its producer."""
    kind, number = value.__dlpack_device__()
    waiting = _NO_STREAM if stream is None else stream or DEFAULT_STREAMS[kind]
    try:
        capsule = value.__dlpack__(stream=waiting)
    except (BufferError, RuntimeError) as problem:
        raise Error(f"cannot be exported through DLPack: {problem}") from None
    tensor = ctypes.string_at(_tensor_in(capsule, b"dltensor"), _TENSOR.size)
    data, rank, code, bits, lanes, sizes, steps, offset = _TENSOR.unpack(tensor)
    layout = ctypes.string_at(sizes, 8 * rank), ctypes.string_at(steps, 8 * rank if steps else 0)
    return _array(data + offset, code, bits, lanes, *layout, (kind, number))


@lru_cache(maxsize=1024)
def _array(
    address: int, code: int, bits: int, lanes: int, sizes: bytes, steps: bytes, gpu: tuple[int, int]
) -> Array:
    dtype = _FIXED_NAMES.get(code) or f"{_KINDS.get(code, 'unknown')}{bits}"
    item_size, shape = bits * lanes // 8, tuple(memoryview(sizes).cast("q"))
    strides = memoryview(steps).cast("q") or contiguous_strides(shape)
    # CuPy divides a negative stride by the item size as if it were unsigned.
    in_bytes = tuple(signed(stride * item_size, 64) for stride in strides)
    name = dtype if lanes == 1 else f"{dtype}x{lanes}"
    return Array(address, name, item_size, shape, in_bytes, gpu)
