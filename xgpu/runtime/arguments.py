"""Python values as the arguments and results of MLIR functions."""

import ctypes
import math
import operator
import struct
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from numbers import Real
from typing import Any, NamedTuple, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from xgpu.support.errors import Error
from xgpu.support.integers import signed

from .gpu_arrays import gpu_array, is_on_gpu
from .signature import Array, Field, MemRef, Scalar, Type, View, contiguous_strides
from .streams import Streams, streams_for
from .tensor_maps import TensorMap

FLOAT_LAYOUTS = {"f16": struct.Struct("=e"), "f32": struct.Struct("=f"), "f64": struct.Struct("=d")}

Values: TypeAlias = tuple[Field | View, ...]
Result: TypeAlias = Field | tuple[View, bytes]
"""A memref comes as a view, whose address counts from the start of its bytes."""


class Arguments(NamedTuple):
    values: Values
    arrays: dict[int, NDArray[Any]]
    """The arrays in the host's memory, by position."""
    on_gpu: dict[int, Array]
    """The arrays on a GPU, by position."""
    streams: Streams


def check_arguments(
    function: str, types: Sequence[Type], given: Sequence[Any], stream: int | None = None
) -> Arguments:
    if len(given) != len(types):
        listed = ", ".join(type.text for type in types)
        raise Error(f"'{function}' takes {len(types)} arguments ({listed}), not {len(given)}")
    values: list[Field | View] = []
    arrays: dict[int, NDArray[Any]] = {}
    on_gpu: dict[int, Array] = {}
    streams = streams_for(given, stream)
    for position, (type, value) in enumerate(zip(types, given, strict=True)):
        try:
            if isinstance(type, Scalar) and not (type.is_pointer and _is_array(value)):
                values.append(scalar_field(type, value))
                continue
            if is_on_gpu(value):
                array = on_gpu[position] = gpu_array(value, streams.launch)
            else:
                arrays[position] = _as_numpy(value)
                array = _host_array(arrays[position])
            values.append(_passed_view(type, array))
        except Error as error:
            message = f"argument #{position} of '{function}' ({type.text}) {error.message}"
            raise Error(message, hint=error.hint) from None
    return Arguments(tuple(values), arrays, on_gpu, streams)


def _is_array(value: Any) -> bool:
    return hasattr(value, "__dlpack__") or is_on_gpu(value)


def _as_numpy(value: Any) -> NDArray[Any]:
    if isinstance(value, np.ndarray):
        return np.asarray(value)  # pyright: ignore[reportUnknownArgumentType]
    if not hasattr(value, "__dlpack__"):
        raise Error(f"must be a NumPy or DLPack array, not {type(value).__name__}")
    try:
        return np.from_dlpack(value)
    except (BufferError, RuntimeError) as problem:
        raise Error(f"is not on a supported GPU, and NumPy cannot take it: {problem}") from None


def _host_array(array: NDArray[Any]) -> Array:
    if array.dtype.hasobject:
        raise Error("cannot be an array of Python objects")
    return Array.of(array.ctypes.data, array.dtype, array.shape, array.strides)


def _passed_view(type: Type, array: Array) -> View:
    if isinstance(type, MemRef):
        return _view(type, array)
    if type.mapped is None:
        return _bytes_view(array)
    tensor, tiling = type.mapped
    view = _view(tensor, array)
    try:
        TensorMap.of(tiling, *view)
    except Error as error:
        raise Error(f"cannot be mapped: {error.message}") from None
    return view


def _bytes_view(array: Array) -> View:
    return View(array.address, (*array.shape, array.item_size), (*array.strides, 1))


@lru_cache(maxsize=1024)
def _view(type: MemRef, array: Array) -> View:
    element = type.element
    if not element.dtypes:
        raise Error(f"cannot be passed: NumPy has no type for {element.text}")
    if array.dtype not in element.dtypes:
        raise Error(f"must have dtype {' or '.join(element.dtypes)}, not {array.dtype}")
    rank = len(type.shape) if type.is_ranked else max(len(array.shape) - len(element.lanes), 0)
    wanted = (*(type.shape if type.is_ranked else [None] * rank), *element.lanes)
    if len(wanted) != len(array.shape) or any(
        size not in (None, actual) for size, actual in zip(wanted, array.shape, strict=True)
    ):
        raise Error(f"must have shape {_tuple_text(wanted)}, not {array.shape}")
    # What is never stepped over may have any stride.
    matters = [size > 1 and 0 not in array.shape for size in array.shape]
    steps = [
        *(s and s * element.size for s in (type.strides if type.is_ranked else [None] * rank)),
        *(stride * array.item_size for stride in contiguous_strides(element.lanes)),
    ]
    shape, dense = array.shape[:rank], contiguous_strides(array.shape[:rank])
    if type.is_contiguous:
        steps[:rank] = (stride * element.size for stride in dense)
    if any(m and s not in (None, a) for m, s, a in zip(matters, steps, array.strides, strict=True)):
        raise Error(
            f"must have strides {_tuple_text(steps)} in bytes, not {array.strides}",
            hint="pass a contiguous copy, or use a layout such as strided<[?, ?], offset: ?>",
        )
    strides: list[int] = []
    for axis, step in enumerate(steps[:rank]):
        if step is None:
            step = array.strides[axis] if matters[axis] else dense[axis] * element.size
        if step % element.size:
            raise Error(f"has a stride of {step} bytes, which is no whole number of elements")
        strides.append(step // element.size)
    if array.address % element.alignment and 0 not in shape:
        raise Error(f"must start at a multiple of {element.alignment} bytes", hint="pass a copy")
    return View(array.address, shape, tuple(strides))


def _tuple_text(numbers: Sequence[int | None]) -> str:
    return str(tuple(numbers)).replace("None", "?")


def scalar_field(type: Scalar, value: Any) -> Field:
    if type.bits:
        return _integer(type, value)
    if type.is_struct:
        return _struct_bytes(type, value)
    if type.text in FLOAT_LAYOUTS and isinstance(value, Real):
        with suppress(OverflowError, struct.error):
            return FLOAT_LAYOUTS[type.text].pack(value)
    if type.text == "bf16" and isinstance(value, Real):
        with suppress(OverflowError):
            return _round_to_bfloat16(float(value))
    if not type.dtypes:
        raise Error("cannot be passed: NumPy has no such type")
    try:
        array = np.asarray(value)
        if array.shape == type.lanes and _converts(array, type):
            with np.errstate(over="ignore"):
                return array.astype(_dtype(type)).tobytes()
    except (TypeError, ValueError):
        pass
    what = f"an array of shape {type.lanes}" if type.lanes else "a number"
    raise Error(f"must be {what} that converts to {type.dtypes[0]}, not {value!r:.40}")


def _struct_bytes(type: Scalar, value: Any) -> bytes:
    hint = None
    if isinstance(value, bytes | bytearray | ctypes.Structure | ctypes.Union | ctypes.Array):
        data = bytes(cast(Any, value))
    elif isinstance(value, np.generic | np.ndarray):
        array: NDArray[Any] = np.asarray(cast(Any, value))
        if array.ndim:
            raise Error(f"must be one struct, not an array of shape {array.shape}")
        if array.dtype.hasobject or array.dtype != array.dtype.newbyteorder("="):
            raise Error(f"cannot hold Python objects or swapped bytes, as {array.dtype} does")
        data = array.tobytes()
        if array.dtype.names and not array.dtype.isalignedstruct:
            hint = "np.dtype(fields, align=True) pads the fields as C does"
    else:
        kinds = "a NumPy structured scalar, a ctypes Structure or bytes"
        raise Error(f"must be {kinds}, not {value.__class__.__name__}")
    if len(data) != type.size:
        raise Error(f"must have {type.size} bytes, not {len(data)}", hint=hint)
    return data


def _converts(array: NDArray[Any], type: Scalar) -> bool:
    """Whether `array` converts to `type`: floats may be rounded, and integers must fit."""
    if array.dtype.kind in "iu" and "int" in type.dtypes[0]:
        low, high = np.iinfo(type.dtypes[0]).min, np.iinfo(type.dtypes[-1]).max
        return low <= int(array.min()) and int(array.max()) <= high
    return np.can_cast(array.dtype, _dtype(type), "same_kind")


def _integer(type: Scalar, value: Any) -> int:
    try:
        number = operator.index(bool(value) if value is np.True_ or value is np.False_ else value)
    except TypeError:
        raise Error(f"must be an integer, not {value!r:.40}") from None
    half = 2 ** (type.bits - 1)
    low = 0 if type.text.startswith("ui") else -half
    high = half if type.text.startswith("si") else 2 * half
    if not low <= number < high:
        raise Error(f"must be from {low} to {high - 1}, not {number}")
    return number & 1 if type.bits == 1 else signed(number, type.bits)


def _round_to_bfloat16(value: float) -> bytes:
    last_place = 2.0 ** (max(math.frexp(value)[1], -125) - 8)
    with np.errstate(over="ignore"):
        exact = np.float32(np.rint(value / last_place) * last_place)
    return struct.pack("=H", int(exact.view(np.uint32)) >> 16)


def _dtype(type: Scalar) -> np.dtype[Any]:
    for name in type.dtypes:
        if name in np.sctypeDict:
            return np.dtype(name)
    return np.dtype((np.void, type.size))


def python_value(type: Type, value: Result) -> Any:
    if isinstance(value, int):
        assert isinstance(type, Scalar)
        if type.bits == 1:
            return bool(value & 1)
        return value % 2**type.bits if type.text.startswith("ui") else value
    if isinstance(value, bytes):
        assert isinstance(type, Scalar)
        if type.text == "bf16":
            return float(np.uint32(struct.unpack("=H", value)[0] << 16).view(np.float32))
        array = np.frombuffer(value, _dtype(type)).reshape(type.lanes)
        return array.copy() if type.lanes else array.item()
    assert isinstance(type, MemRef)
    (view, data), element, dtype = value, type.element, _dtype(type.element)
    strides = [stride * element.size for stride in view.strides]
    strides += (stride * dtype.itemsize for stride in contiguous_strides(element.lanes))
    shape = (*view.shape, *element.lanes)
    if 0 in shape:
        return np.empty(shape, dtype)
    return np.ndarray(shape, dtype, data, view.address, strides).copy()
