"""Copies and fills memrefs of any strides, in the memory of the host or of a device."""

from itertools import product
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xgpu.devices.base import Device, Rows
from xgpu.runtime.signature import View

_MAX_PITCH = 2**31 - 1
"""CUDA's."""


def copy(device: Device, destination: View, source: View, element_size: int) -> None:
    """They have one shape."""
    if destination.is_contiguous and source.is_contiguous:
        device.copy(destination.address, source.address, prod(source.shape) * element_size)
        return
    values = np.empty(source.shape, (np.void, element_size))
    _exchange(device, source, values, is_upload=False)
    _exchange(device, destination, values, is_upload=True)


def fill(device: Device, destination: View, pattern: bytes) -> None:
    if destination.is_contiguous and len(pattern) in (1, 2, 4, 8):
        device.fill(destination.address, pattern, prod(destination.shape))
    else:
        values = np.broadcast_to(np.void(pattern), destination.shape)
        _exchange(device, destination, values, is_upload=True)


def _exchange(device: Device, view: View, values: NDArray[Any], *, is_upload: bool) -> None:
    """Between `view` and `values`, touching no byte in the gaps of the view."""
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
        device.copy_rows(*((there, here) if is_upload else (here, there)), width, height)
    if not is_upload:
        values[...] = dense
