"""The structs that stand for memrefs, and the ops that build and read them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Generic, Self, TypeVar, cast

from xdsl.ir import Attribute, SSAValue

from xgpu.dialects import llvm
from xgpu.dialects.core import memref

from .builders import index_constant
from .rewriter import ConversionRewriter

_TypeT = TypeVar("_TypeT", memref.Ranked, memref.Unranked)


class _Descriptor(Generic[_TypeT]):
    """A descriptor's struct. Reading a field inserts an op; setting one also changes `value`."""

    def __init__(self, rewriter: ConversionRewriter, value: SSAValue, type: Attribute) -> None:
        self.rewriter = rewriter
        self.value = value
        self.type = cast(_TypeT, type)

    @classmethod
    def of(cls, rewriter: ConversionRewriter, original: SSAValue) -> Self:
        """The descriptor that a memref has been lowered to."""
        return cls(rewriter, rewriter.lowered(original), original.type)

    @classmethod
    def poison(cls, rewriter: ConversionRewriter, type: Attribute) -> Self:
        return cls(rewriter, rewriter.emit(llvm.PoisonOp(rewriter.types.convert(type))), type)

    def _get(self, *position: int) -> SSAValue:
        source = self.value.owner if self.rewriter.types.forwards_fields else None
        while isinstance(source, llvm.InsertValueOp):
            if (at := tuple(source.indices)) == position:
                return source.value
            if at[: len(position)] == position[: len(at)]:
                break
            source = source.container.owner
        return self.rewriter.emit(llvm.ExtractValueOp(self.value, position))

    def _set(self, field: SSAValue | int, *position: int) -> None:
        if isinstance(field, int):
            field = index_constant(self.rewriter, field)
        self.value = self.rewriter.emit(llvm.InsertValueOp(self.value, field, position))


class MemRefDescriptor(_Descriptor[memref.Ranked]):
    """`{allocated pointer, aligned pointer, offset, sizes, strides}`"""

    @classmethod
    def pack(
        cls, rewriter: ConversionRewriter, type: Attribute, fields: Sequence[SSAValue | int]
    ) -> Self:
        """Build a descriptor from the values that `unpack` gives."""
        descriptor = cls.poison(rewriter, type)
        for position, field in enumerate(fields[:3]):
            descriptor._set(field, position)
        descriptor.set_dimensions(fields[3 : 3 + descriptor.rank], fields[3 + descriptor.rank :])
        return descriptor

    @classmethod
    def from_static_shape(
        cls,
        rewriter: ConversionRewriter,
        type: Attribute,
        allocated: SSAValue,
        aligned: SSAValue | None = None,
    ) -> Self:
        rewriter.types.check_bare(type)
        ranked = cast(memref.Ranked, type)
        strides, offset = cast(memref.Strided, memref.strides_and_offset(ranked))
        numbers = cast(list[int], [offset, *ranked.get_shape(), *strides])
        return cls.pack(rewriter, type, [allocated, aligned or allocated, *numbers])

    @property
    def rank(self) -> int:
        return len(self.type.shape)

    @property
    def layout(self) -> memref.Strided:
        """
        The strides and the offset that the type states. A memref that can be converted is strided.
        """
        return cast(memref.Strided, memref.strides_and_offset(self.type))

    @property
    def element_type(self) -> Attribute:
        return self.rewriter.types.convert(self.type.element_type)

    def allocated(self) -> SSAValue:
        return self._get(0)

    def aligned(self) -> SSAValue:
        return self._get(1)

    def offset(self) -> SSAValue:
        return self._get(2)

    def sizes(self) -> SSAValue:
        return self._get(3)

    def size(self, dimension: int) -> SSAValue:
        return self._get(3, dimension)

    def stride(self, dimension: int) -> SSAValue:
        return self._get(4, dimension)

    def set_allocated(self, pointer: SSAValue) -> None:
        self._set(pointer, 0)

    def set_aligned(self, pointer: SSAValue) -> None:
        self._set(pointer, 1)

    def set_offset(self, offset: SSAValue | int) -> None:
        self._set(offset, 2)

    def set_size(self, dimension: int, size: SSAValue | int) -> None:
        self._set(size, 3, dimension)

    def set_stride(self, dimension: int, stride: SSAValue | int) -> None:
        self._set(stride, 4, dimension)

    def set_dimensions(
        self, sizes: Sequence[SSAValue | int], strides: Sequence[SSAValue | int]
    ) -> None:
        for dimension, (size, stride) in enumerate(zip(sizes, strides, strict=True)):
            self.set_size(dimension, size)
            self.set_stride(dimension, stride)

    def unpack(self) -> list[SSAValue]:
        """Both pointers, the offset, each size and each stride."""
        return [
            *map(self._get, range(3)),
            *map(self.size, range(self.rank)),
            *map(self.stride, range(self.rank)),
        ]

    def buffer(self) -> SSAValue:
        """The address of the first element."""
        aligned, offset = self.aligned(), self.layout.offset
        if offset == 0:
            return aligned
        distance = self.offset() if offset is None else index_constant(self.rewriter, offset)
        return self.rewriter.emit(llvm.GEPOp(aligned, self.element_type, [distance]))

    def element_address(self, indices: Sequence[SSAValue], in_bounds: bool = False) -> SSAValue:
        """
        The address of an element. With `in_bounds`, LLVM may assume that it exists and that nothing
        wraps.
        """
        emit, base, strides = self.rewriter.emit, self.buffer(), self.layout.strides
        overflow, flags = llvm.Overflow.NONE, llvm.GEPNoWrap.NONE
        if in_bounds:
            overflow, flags = llvm.Overflow.NSW, llvm.GEPNoWrap.INBOUNDS
            # A dynamic stride may be negative, unless it is a product of sizes.
            is_forward = all(stride is not None and stride >= 0 for stride in strides)
            if is_forward or memref.has_identity_layout(self.type):
                overflow, flags = overflow | llvm.Overflow.NUW, flags | llvm.GEPNoWrap.NUW
        total: SSAValue | None = None
        for dimension, (index, stride) in enumerate(zip(indices, strides, strict=True)):
            if stride != 1:
                is_dynamic = stride is None
                step = (
                    self.stride(dimension) if is_dynamic else index_constant(self.rewriter, stride)
                )
                index = emit(llvm.MulOp(index, step, overflow=overflow))
            total = index if total is None else emit(llvm.AddOp(total, index, overflow=overflow))
        if total is None:
            return base
        return emit(llvm.GEPOp(base, self.element_type, [total], no_wrap=flags))


class UnrankedMemRefDescriptor(_Descriptor[memref.Unranked]):
    """`{rank, pointer to a ranked descriptor}`"""

    @classmethod
    def pack(
        cls, rewriter: ConversionRewriter, type: Attribute, fields: Sequence[SSAValue | int]
    ) -> Self:
        descriptor = cls.poison(rewriter, type)
        for position, field in enumerate(fields):
            descriptor._set(field, position)
        return descriptor

    def rank(self) -> SSAValue:
        return self._get(0)

    def pointer(self) -> SSAValue:
        return self._get(1)

    def set_rank(self, rank: SSAValue | int) -> None:
        self._set(rank, 0)

    def set_pointer(self, pointer: SSAValue) -> None:
        self._set(pointer, 1)

    def unpack(self) -> list[SSAValue]:
        return [self.rank(), self.pointer()]

    def ranked_size_in_bytes(self) -> SSAValue:
        """The room that the ranked descriptor takes."""
        rewriter, emit, types = self.rewriter, self.rewriter.emit, self.rewriter.types
        layout = types.layout_at(rewriter.symbol_table())
        bits = (types.index_bitwidth, layout.pointer_bitwidth(types.address_space(self.type)))
        one, two, index_size, pointer_size = (
            index_constant(rewriter, number) for number in (1, 2, *(-(-n // 8) for n in bits))
        )
        pointers = emit(llvm.MulOp(two, pointer_size))
        count = emit(llvm.AddOp(emit(llvm.MulOp(two, self.rank())), one))
        return emit(llvm.AddOp(pointers, emit(llvm.MulOp(count, index_size))))

    def fields(self) -> RankedFields:
        return RankedFields(self.rewriter, self.pointer(), self.type)


class RankedFields:
    """The addresses of the fields of a ranked descriptor in memory, whose rank is not static."""

    def __init__(
        self, rewriter: ConversionRewriter, pointer: SSAValue, type: memref.AnyMemRef
    ) -> None:
        self.rewriter = rewriter
        self.allocated = pointer
        self.pointer_type = rewriter.types.pointer_type(type)

    def _at(self, base: SSAValue, type: Attribute, *indices: SSAValue | int) -> SSAValue:
        return self.rewriter.emit(llvm.GEPOp(base, type, indices))

    def aligned(self) -> SSAValue:
        return self._at(self.allocated, self.pointer_type, 1)

    def offset(self) -> SSAValue:
        return self._at(self.allocated, self.pointer_type, 2)

    def sizes(self) -> SSAValue:
        pointer, index = self.pointer_type, self.rewriter.types.index_type
        return self._at(self.allocated, llvm.StructType([pointer, pointer, index, index]), 0, 3)

    def after(self, field: SSAValue, count: SSAValue | int) -> SSAValue:
        """The address `count` indices further on. The strides are `rank` after the sizes."""
        return self._at(field, self.rewriter.types.index_type, count)
