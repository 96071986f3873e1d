"""Reads memrefs that are in this process's memory."""

import ctypes
import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .signature import View


def read_unranked(rank: int, descriptor: int) -> tuple[int, ...]:
    """The fields of the ranked descriptor that an unranked one points to."""
    count = 3 + 2 * rank
    return struct.unpack(f"={count}q", ctypes.string_at(descriptor, 8 * count))


def elements(view: View, element_size: int) -> NDArray[Any]:
    """The host memory of `view`, as an array of opaque elements."""
    extent, dtype = view.extent(element_size), np.dtype((np.void, element_size))
    if not extent:
        return np.empty(view.shape, dtype)
    memory: Any = (ctypes.c_char * len(extent)).from_address(extent.start)
    strides = [stride * element_size for stride in view.strides]
    return np.ndarray(view.shape, dtype, memory, view.address - extent.start, strides)
