"""Numbers and memrefs as text, in the form that MLIR's runner utilities print."""

import ctypes
import math
import struct
from collections.abc import Sequence

from .signature import Field, View

ELEMENTS = {
    "I8": "c", "I16": "h", "I32": "i", "I64": "q", "Ind": "Q",
    "F16": "e", "BF16": "H", "F32": "f", "F64": "d", "C32": "ff", "C64": "dd",
}  # fmt: skip
"""The `struct` format for each suffix of `printMemref`."""


def element_text(type: str, data: bytes) -> bytes:
    values = (
        struct.unpack("<f", b"\0\0" + data)
        if type == "BF16"
        else struct.unpack(f"={ELEMENTS[type]}", data)
    )
    texts = [_number(value) for value in values]
    return texts[0] if len(texts) == 1 else b"(%s,%s)" % tuple(texts)


def _number(value: float | bytes) -> bytes:
    if isinstance(value, bytes):
        return value  # C++ prints an 8-bit integer as a character.
    if isinstance(value, int):
        return b"%d" % value
    return b"-nan" if math.isnan(value) and math.copysign(1, value) < 0 else b"%g" % value


def element_size(type: str) -> int:
    return struct.calcsize(f"={ELEMENTS[type]}")


def memref_text(type: str, descriptor: Sequence[int], *, with_data: bool) -> bytes:
    size = element_size(type)
    view = View.of(descriptor, size)
    rank = len(view.shape)
    head = (
        f"base@ = {descriptor[1]:#x} rank = {rank} offset = {descriptor[2]} "
        f"sizes = {list(view.shape)} strides = {list(view.strides)}"
    ).encode()

    def nested(address: int, axis: int) -> bytes:
        if axis == rank:
            return element_text(type, ctypes.string_at(address, size))
        separator = (b", " if axis == rank - 1 else b", \n") + b" " * (axis + 1)
        step = view.strides[axis] * size
        parts = (nested(address + index * step, axis + 1) for index in range(view.shape[axis]))
        return b"[" + separator.join(parts) + b"]"

    if not with_data:
        return head + b"\n"
    data = nested(view.address, 0)
    return head + b" data = \n" + (data if rank else b"[" + data + b"]") + b"\n"


def c_format(arguments: Sequence[Field]) -> bytes:
    """The text that C's `printf` prints for the address of a format, then integers and doubles."""
    values = [
        ctypes.c_int64(each) if isinstance(each, int) else ctypes.c_double.from_buffer_copy(each)
        for each in arguments
    ]
    snprintf = ctypes.CDLL(None).snprintf
    snprintf.argtypes = (ctypes.c_char_p, ctypes.c_size_t, ctypes.c_int64)
    text = ctypes.create_string_buffer(max(snprintf(None, 0, *values), 0) + 1)
    snprintf(text, len(text), *values)
    return text.raw[:-1]
