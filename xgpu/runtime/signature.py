"""MLIR's types as the runtime sees them. Plain data, so that they can cross to another process."""

import struct
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from math import prod
from typing import Any, NamedTuple, TypeAlias

from .tensor_maps import Tiling

Field: TypeAlias = int | bytes
"""One value of LLVM's calling convention: a signed integer, an address, or raw bytes."""

INTEGER_FORMATS = {1: "b", 8: "b", 16: "h", 32: "i", 64: "q"}


class Scalar(NamedTuple):
    """Any type but a memref."""

    text: str
    size: int
    alignment: int
    bits: int = 0
    """The width of an integer or a pointer, and 0 for what is carried as bytes."""
    dtypes: tuple[str, ...] = ()
    """The names of the NumPy types that can stand for it, or for one lane of it."""
    lanes: tuple[int, ...] = ()
    mapped: "tuple[MemRef, Tiling] | None" = None
    """For a pointer to a tensor map: the type of the tensors that it can map, and how."""
    is_struct: bool = False
    """A kernel's aggregate, or its `byval` or `byref` parameter, which is passed as its bytes."""

    @property
    def is_pointer(self) -> bool:
        return self == POINTER or self.mapped is not None

    @property
    def fields(self) -> tuple["Scalar", ...]:
        return (self,)


POINTER = Scalar("ptr", 8, 8, 64)
INDEX = Scalar("index", 8, 8, 64, ("int64", "uint64"))


class MemRef(NamedTuple):
    """A memref type. `None` stands for a dynamic size, stride or offset."""

    text: str
    element: Scalar
    shape: tuple[int | None, ...] = ()
    strides: tuple[int | None, ...] = ()
    offset: int | None = None
    is_ranked: bool = True
    is_contiguous: bool = False
    """The strides follow from the sizes, also where those are dynamic."""

    @property
    def fields(self) -> tuple[Scalar, ...]:
        if not self.is_ranked:
            return INDEX, POINTER
        return POINTER, POINTER, *[INDEX] * (1 + 2 * len(self.shape))


Type: TypeAlias = Scalar | MemRef


class View(NamedTuple):
    """Elements in memory. Strides count elements."""

    address: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]

    def extent(self, element_size: int) -> range:
        """The addresses from the lowest byte to the highest."""
        if any(size <= 0 for size in self.shape):
            return range(self.address, self.address)
        reaches = [
            (size - 1) * stride for size, stride in zip(self.shape, self.strides, strict=True)
        ]
        low, high = sum(min(r, 0) for r in reaches), sum(max(r, 0) for r in reaches) + 1
        return range(self.address + low * element_size, self.address + high * element_size)

    @property
    def is_contiguous(self) -> bool:
        dense = zip(self.shape, self.strides, contiguous_strides(self.shape), strict=True)
        return all(size <= 1 or stride == wanted for size, stride, wanted in dense)

    @staticmethod
    def of(descriptor: Sequence[Any], element_size: int) -> "View":
        """The view that the fields of a ranked descriptor describe."""
        _, aligned, offset, *rest = descriptor
        rank = len(rest) // 2
        return View(aligned + offset * element_size, tuple(rest[:rank]), tuple(rest[rank:]))


class Array(NamedTuple):
    """The address and layout of a caller's array, on the host or on a GPU."""

    address: int
    dtype: str
    item_size: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    """Unlike those of a `View`, these strides count bytes."""
    gpu: tuple[int, int] | None = None
    """The GPU that DLPack names: its `DLDeviceType` and its number."""

    @staticmethod
    def of(address: int, dtype: Any, shape: tuple[int, ...], strides: tuple[int, ...]) -> "Array":
        """An array whose `dtype` is NumPy's."""
        name = dtype.name if dtype.isnative else f"byte-swapped {dtype.name}"
        return Array(address, name, dtype.itemsize, shape, strides)


def overlap(one: range, other: range) -> bool:
    return max(one.start, other.start) < min(one.stop, other.stop)


class Record:
    """Fields in memory one after another, each at a multiple of eight bytes."""

    def __init__(self, types: Iterable[Type]) -> None:
        self.fields = [field for type in types for field in type.fields]
        self.offsets: list[int] = []
        self.size = 0
        format = "="
        for field in self.fields:
            code = INTEGER_FORMATS.get(field.bits, f"{field.size}s")
            format += f"{code}{-field.size % 8}x"
            self.offsets.append(self.size)
            self.size += field.size + -field.size % 8
        layout = struct.Struct(format)
        self.pack, self.unpack = layout.pack, layout.unpack


def contiguous_strides(shape: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(prod(shape[axis + 1 :]) for axis in range(len(shape)))


def first_fields(types: Iterable[Type]) -> list[int]:
    """Where each of `types` starts among the fields of all, and where the last one ends."""
    return list(accumulate((len(type.fields) for type in types), initial=0))


def split(types: Iterable[Type], fields: Sequence[Field]) -> list[Sequence[Field]]:
    """The fields of each of `types`."""
    return [fields[start:end] for start, end in pairwise(first_fields(types))]
