"""Copies and fills memrefs of any strides, in the memory of the host or of a device."""

from itertools import product
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xgpu.devices.base import Rows
from xgpu.runtime.signature import View

from .session import Session

_MAX_PITCH = 2**31 - 1
"""The largest that the drivers take."""


def copy(session: Session, destination: View, source: View, element_size: int) -> None:
    """The two views have one shape."""
    if destination.is_contiguous and source.is_contiguous:
        session.copy(destination.address, source.address, prod(source.shape) * element_size)
        return
    values = np.empty(source.shape, (np.void, element_size))
    _exchange(session, source, values, is_upload=False)
    _exchange(session, destination, values, is_upload=True)


def fill(session: Session, destination: View, pattern: bytes) -> None:
    count = prod(destination.shape)
    if count and destination.is_contiguous and len(pattern) in session.device.fill_sizes:
        session.device.fill(destination.address, pattern, count, session.stream)
    else:
        values = np.broadcast_to(np.void(pattern), destination.shape)
        _exchange(session, destination, values, is_upload=True)


def _exchange(session: Session, view: View, values: NDArray[Any], *, is_upload: bool) -> None:
    """Copy between `view` and `values`, touching no byte in the gaps of the view."""
    if not values.size:
        return
    size = values.itemsize
    # In the order of rising addresses, so that runs are long and pitches are positive.
    order = sorted(range(values.ndim), key=lambda axis: -abs(view.strides[axis]))
    backwards = tuple(axis for axis in order if view.strides[axis] < 0)
    values = (np.flip(values, backwards) if backwards else values).transpose(order)
    steps = [(view.shape[a], abs(view.strides[a]) * size) for a in order if view.shape[a] > 1]
    width = size
    while steps and steps[-1][1] == width:
        width *= steps.pop()[0]
    height, pitch = steps.pop() if steps and width < steps[-1][1] <= _MAX_PITCH else (1, width)

    dense, first = values.copy(), view.extent(size).start
    planes = product(*([index * step for index in range(count)] for count, step in steps))
    for number, offsets in enumerate(planes):
        there = Rows(first + sum(offsets), pitch)
        here = Rows(dense.ctypes.data + number * width * height, width)
        to, source = (there, here) if is_upload else (here, there)
        session.device.copy_rows(to, source, width, height, session.stream)
    if not is_upload:
        values[...] = dense
