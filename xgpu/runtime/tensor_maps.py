"""Tensor maps: what the copy engine of Hopper knows of a tensor, and the simulator's encoding."""

import struct
from typing import NamedTuple

from xgpu.support.errors import Error

SIZE, ALIGNMENT, MAX_RANK = 128, 64, 5


class Element(NamedTuple):
    name: str
    size: int
    driver_code: int
    """Its `CUtensorMapDataType`."""

    @property
    def is_float(self) -> bool:
        return self.name[0] not in "us"


ELEMENTS = (
    Element("u8", 1, 0),
    Element("u16", 2, 1),
    Element("u32", 4, 2),
    Element("s32", 4, 3),
    Element("u64", 8, 4),
    Element("s64", 8, 5),
    Element("f16", 2, 6),
    Element("f32", 4, 7),
    Element("f32.ftz", 4, 10),
    Element("f64", 8, 8),
    Element("bf16", 2, 9),
    Element("tf32", 4, 11),
    Element("tf32.ftz", 4, 12),
)
"""The element types, in the order of their numbers in PTX."""

SWIZZLE_BYTES = (0, 32, 64, 128)
INTERLEAVE_BYTES = (0, 16, 32)


class Slot(NamedTuple):
    """Where a field of the simulator's map is: `length` little-endian numbers of `size` bytes."""

    offset: int
    size: int = 4
    length: int = 1


LAYOUT = {
    "global_address": Slot(0, 8),
    "global_stride": Slot(8, 8, MAX_RANK - 1),
    "global_dim": Slot(40, 4, MAX_RANK),
    "box_dim": Slot(60, 4, MAX_RANK),
    "element_stride": Slot(80, 4, MAX_RANK),
    "rank": Slot(100),
    "elemtype": Slot(104),
    "interleave_layout": Slot(108),
    "swizzle_mode": Slot(112),
    "fill_mode": Slot(116),
    "swizzle_atomicity": Slot(120),
}
"""
A GPU's encoding is not published. The simulator's has the fields of PTX's `tensormap.replace`,
each with the value that this instruction takes: `rank` is one less than the number of dimensions,
the innermost dimension is first, and strides count bytes and start with the second dimension.
"""


class Tiling(NamedTuple):
    """How a map cuts boxes from its tensor. The modes have the driver's numbers."""

    element: Element
    box: tuple[int, ...]
    """The innermost dimension is last, as in a memref."""
    interleave: int = 0
    swizzle: int = 0
    l2_promotion: int = 0
    fills_nan: int = 0


def element_with(driver_code: int) -> Element:
    for element in ELEMENTS:
        if element.driver_code == driver_code:
            return element
    raise Error(f"a tensor map has no element type with the number {driver_code}")


class TensorMap(NamedTuple):
    """A map that the driver would accept. The innermost dimension is first."""

    tiling: Tiling
    address: int
    sizes: tuple[int, ...]
    strides: tuple[int, ...]
    """In bytes, from the second dimension on."""

    @staticmethod
    def of(
        tiling: Tiling, address: int, shape: tuple[int, ...], strides: tuple[int, ...]
    ) -> "TensorMap":
        """The map of a memref, whose strides count elements. What a GPU refuses is an `Error`."""
        _check_tiling(tiling)
        unit = max(16, INTERLEAVE_BYTES[tiling.interleave])
        _require(len(shape) == len(tiling.box), f"a tensor of the box's rank, not of shape {shape}")
        _require(all(0 < size < 2**32 for size in shape), f"sizes of 1 to 2^32 - 1, not {shape}")
        _require(address % unit == 0, f"a tensor that starts at a multiple of {unit} bytes")
        is_dense = shape[-1] == 1 or strides[-1] == 1
        _require(is_dense, f"an innermost stride of one element, not {strides[-1]}")
        steps: list[int] = []
        for size, stride in zip(shape[:-1], strides, strict=False):
            step = stride * tiling.element.size
            if size == 1:  # It is never stepped over, so any stride will do.
                step = abs(step) + -abs(step) % unit
            is_valid = 0 <= step < 2**40 and step % unit == 0
            _require(is_valid, f"strides that are multiples of {unit} bytes below 2^40, not {step}")
            steps.append(step)
        return TensorMap(tiling, address, shape[::-1], tuple(steps[::-1]))

    def pack(self) -> bytes:
        """The simulator's encoding."""
        tiling, rank = self.tiling, len(self.sizes)
        fields = {
            "global_address": [self.address],
            "global_stride": self.strides,
            "global_dim": self.sizes,
            "box_dim": tiling.box[::-1],
            "element_stride": [1] * rank,
            "rank": [rank - 1],
            "elemtype": [ELEMENTS.index(tiling.element)],
            "interleave_layout": [tiling.interleave],
            "swizzle_mode": [tiling.swizzle],
            "fill_mode": [tiling.fills_nan],
        }
        data = bytearray(SIZE)
        for name, values in fields.items():
            offset, size, _ = LAYOUT[name]
            struct.pack_into(f"<{len(values)}{'Q' if size == 8 else 'I'}", data, offset, *values)
        return bytes(data)


def _check_tiling(tiling: Tiling) -> None:
    element, box, *modes = tiling
    are_known = all(0 <= mode < count for mode, count in zip(modes, (3, 4, 4, 2), strict=True))
    _require(are_known, f"known modes of interleaving, swizzling, promotion and fill, not {modes}")
    _require(0 < len(box) <= MAX_RANK, f"1 to {MAX_RANK} dimensions, not {len(box)}")
    _require(all(0 < size <= 256 for size in box), f"a box with sizes of 1 to 256, not {box}")
    _require(element.is_float or not tiling.fills_nan, "floats to fill with NaN")
    row, span = box[-1] * element.size, SWIZZLE_BYTES[tiling.swizzle]
    if tiling.interleave:
        _require(len(box) >= 3, "three dimensions or more to interleave")
        is_matched = INTERLEAVE_BYTES[tiling.interleave] != 32 or span == 32
        _require(is_matched, "a swizzle of 32 bytes to interleave 32 bytes")
    else:
        _require(row % 16 == 0, f"a box whose rows are a multiple of 16 bytes, not {row}")
        _require(not span or row <= span, f"rows within its swizzle of {span} bytes, not {row}")


def _require(condition: bool, need: str) -> None:
    if not condition:
        raise Error(f"a tensor map needs {need}")
