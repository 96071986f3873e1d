"""Reads where a DLPack array is on a GPU, without taking it over."""

import ctypes
import struct
import sys
from functools import lru_cache
from typing import Any

from xgpu.support.errors import Error
from xgpu.support.integers import signed

from .signature import Array, contiguous_strides

_CUDA, _CUDA_MANAGED = 2, 13
_LEGACY_DEFAULT_STREAM, _NO_STREAM = 1, -1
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
# How a description starts. The sizes follow, and the strides if there are any.
_HEAD = struct.Struct("PiiBBH")

# This process's memory, indexed by address. Reading through it saves a foreign call each time.
_MEMORY: Any = (ctypes.c_char * sys.maxsize).from_address(0)

_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def is_on_gpu(value: Any) -> bool:
    return value.__dlpack_device__()[0] in (_CUDA, _CUDA_MANAGED)


def gpu_array(value: Any, stream: int | None) -> Array:
    return _array(describe(value, stream))


def describe(value: Any, stream: int | None) -> bytes:
    """
    Equal for arrays that are the same view of the same memory.
    It also makes `stream` wait for the array's producer.
    """
    waiting = _NO_STREAM if stream is None else stream or _LEGACY_DEFAULT_STREAM
    try:
        capsule = value.__dlpack__(stream=waiting)
    except (BufferError, RuntimeError) as problem:
        raise Error(f"cannot be exported through DLPack: {problem}") from None
    start = _capsule_pointer(capsule, b"dltensor")
    tensor = _TENSOR.unpack(_MEMORY[start : start + _TENSOR.size])
    data, _, gpu, rank, code, bits, lanes, sizes, steps, offset = tensor
    return (
        _HEAD.pack(data + offset, gpu, rank, code, bits, lanes)
        + _MEMORY[sizes : sizes + 8 * rank]
        + (_MEMORY[steps : steps + 8 * rank] if steps else b"")
    )


@lru_cache(maxsize=1024)
def _array(description: bytes) -> Array:
    address, gpu, rank, code, bits, lanes = _HEAD.unpack_from(description)
    dtype = _FIXED_NAMES.get(code) or f"{_KINDS.get(code, 'unknown')}{bits}"
    item_size = bits * lanes // 8
    numbers = tuple(memoryview(description[_HEAD.size :]).cast("q"))
    shape = numbers[:rank]
    strides = numbers[rank:] or contiguous_strides(shape)
    return Array(
        address,
        dtype if lanes == 1 else f"{dtype}x{lanes}",
        item_size,
        shape,
        # CuPy divides a negative stride by the item size as if it were unsigned.
        tuple(signed(stride * item_size, 64) for stride in strides),
        gpu,
    )
