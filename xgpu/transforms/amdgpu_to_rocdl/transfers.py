"""Copies into and out of LDS, and the descriptors of gfx1250's tensor data mover."""

from collections.abc import Sequence
from functools import reduce
from typing import cast

from xdsl.dialects.builtin import VectorType, i16, i32, i64
from xdsl.ir import Operation, SSAValue

from xgpu.dialects import amdgpu, llvm, rocdl
from xgpu.dialects.core.memref import ranked_type
from xgpu.dialects.llvm import bit_width, element_count
from xgpu.dialects.utils import scalar_of
from xgpu.support.errors import Error
from xgpu.targets import Chipset
from xgpu.transforms.conversion import (
    ConversionRewriter,
    Replacement,
    bitcast,
    fields_of,
    integer_constant,
    resize,
    struct_from,
)
from xgpu.transforms.conversion.packing import elements, registers_for, vector_from
from xgpu.transforms.gpu_common.amdgpu_types import DESCRIPTOR_TYPE

from .rules import GFX950, RULES, address_of, intrinsic, require


def _require_whole_bytes(op: Operation, source: SSAValue) -> None:
    if 0 < bit_width(ranked_type(source).element_type) < 8:
        raise Error(
            f"cannot lower '{op.name}': the elements of {source.type} are not packed",
            hint="load from a memref of i8",
        )


@RULES.on(amdgpu.GatherToLDSOp)
def lower_gather(
    op: amdgpu.GatherToLDSOp, rewriter: ConversionRewriter, chipset: Chipset
) -> Replacement:
    require(op, rocdl.LoadToLDSOp, chipset)
    if (size := bit_width(op.transferType) // 8) > 4 and chipset != GFX950:
        raise Error(f"cannot lower '{op.name}': {size} bytes a lane need gfx950, not {chipset}")
    _require_whole_bytes(op, op.src)
    source = address_of(rewriter, op.src, op.srcIndices)
    return rocdl.LoadToLDSOp(source, address_of(rewriter, op.dst, op.dstIndices), size=size)


@RULES.on(amdgpu.TransposeLoadOp)
def lower_transpose_load(
    op: amdgpu.TransposeLoadOp, rewriter: ConversionRewriter, chipset: Chipset
) -> Replacement:
    type, bits = rewriter.types.convert(op.result.type), bit_width(scalar_of(op.result))
    load = intrinsic(op, rocdl.TransposingLoadOp, f"ds.read.tr{bits}.b{bit_width(type)}", chipset)
    _require_whole_bytes(op, op.src)
    address = address_of(rewriter, op.src, op.srcIndices)
    loaded = rewriter.emit(load(address, type if bits == 16 else registers_for(type)))
    return bitcast(rewriter, loaded, type)


class _Registers:
    """Packs bit fields into a vector of i32. Fields that are not set are zero."""

    def __init__(self, rewriter: ConversionRewriter, count: int) -> None:
        self.rewriter = rewriter
        self.known = 0
        self.computed: list[list[SSAValue]] = [[] for _ in range(count)]

    def set(self, start: int, width: int, value: SSAValue | int | None) -> None:
        """
        Set a field. A value that is too wide is an error if it is a constant, and is cut if not.
        """
        if isinstance(value, int):
            if not 0 <= value < 2**width:
                raise Error(f"{value} does not fit in its {width} bits of a tensor descriptor")
            self.known |= value << start
        elif value is not None:
            rewriter, emit = self.rewriter, self.rewriter.emit
            type = i32 if width <= 32 else i64
            needs_mask = bit_width(value.type) > width != type.bitwidth
            value = resize(rewriter, value, type)
            if needs_mask:
                value = emit(llvm.AndOp(value, integer_constant(rewriter, 2**width - 1, type)))
            for register in range(start // 32, (start + width - 1) // 32 + 1):
                shift, part = start - 32 * register, value
                if shift < 0:
                    part = emit(llvm.LShrOp(part, integer_constant(rewriter, -shift, type)))
                part = resize(rewriter, part, i32)
                if shift > 0:
                    part = emit(llvm.ShlOp(part, integer_constant(rewriter, shift)))
                self.computed[register].append(part)

    def vector(self) -> SSAValue:
        rewriter, emit = self.rewriter, self.rewriter.emit
        if not self.known and not any(self.computed):
            return emit(llvm.ZeroOp(VectorType(i32, [len(self.computed)])))
        registers: list[SSAValue] = []
        for index, parts in enumerate(self.computed):
            if (known := (self.known >> 32 * index) % 2**32) or not parts:
                parts = [*parts, integer_constant(rewriter, known)]
            registers.append(reduce(lambda a, b: emit(llvm.OrOp(a, b, disjoint=True)), parts))
        return vector_from(rewriter, registers)


@RULES.on(amdgpu.DmaBaseOp)
def lower_dma_base(
    op: amdgpu.DmaBaseOp, rewriter: ConversionRewriter, chipset: Chipset
) -> Replacement:
    require(op, rocdl.TensorLoadToLDSOp, chipset)
    group = _Registers(rewriter, 4)
    group.set(0, 2, 1)  # The number of valid descriptors.
    if isinstance(type := op.results[0].type, amdgpu.TDMGatherBaseType):
        group.set(30, 1, True)
        group.set(31, 1, type.index_type == i32)
    in_lds = address_of(rewriter, op.lds, op.lds_indices)
    in_global = address_of(rewriter, op.global_, op.global_indices)
    group.set(32, 32, rewriter.emit(llvm.PtrToIntOp(in_lds, i32)))
    group.set(64, 57, rewriter.emit(llvm.PtrToIntOp(in_global, i64)))
    group.set(126, 2, 2)  # The kind of resource: an image.
    return group.vector()


def _innermost_first(
    rewriter: ConversionRewriter, numbers: Sequence[SSAValue | int]
) -> list[SSAValue | int | None]:
    lowered = [n if isinstance(n, int) else rewriter.lowered(n) for n in reversed(numbers)]
    return [*lowered, *[None] * (5 - len(numbers))]


def _less_one(rewriter: ConversionRewriter, value: SSAValue) -> SSAValue:
    return rewriter.emit(llvm.SubOp(resize(rewriter, value, i32), integer_constant(rewriter, 1)))


def _set_options(op: amdgpu.DmaDescriptorOp, group: _Registers) -> None:
    """Set the options of a descriptor, which are the first 48 bits of its second group."""
    rewriter, emit, lowered = group.rewriter, group.rewriter.emit, group.rewriter.lowered
    if op.workgroup_mask is not None:
        group.set(0, 16, bitcast(rewriter, lowered(op.workgroup_mask), i16))
    group.set(16, 2, (bit_width(op.element_type) // 8).bit_length() - 1)
    group.set(18, 1, op.atomic_barrier_address is not None)
    group.set(19, 1, op.iteration_count is not None)
    group.set(20, 1, op.pad_amount is not None)
    group.set(21, 1, op.early_timeout and lowered(op.early_timeout))
    if op.pad_amount is not None and op.pad_interval is not None:
        exponent = emit(llvm.CountTrailingZerosOp(lowered(op.pad_interval)))
        group.set(22, 3, _less_one(rewriter, exponent))
        group.set(25, 7, _less_one(rewriter, lowered(op.pad_amount)))
    if op.atomic_barrier_address is not None:
        barrier = address_of(rewriter, op.atomic_barrier_address, op.atomic_barrier_indices)
        address = emit(llvm.PtrToIntOp(barrier, i32))
        group.set(32, 16, emit(llvm.LShrOp(address, integer_constant(rewriter, 3))))


@RULES.on(amdgpu.DmaDescriptorOp)
def lower_dma_descriptor(
    op: amdgpu.DmaDescriptorOp, rewriter: ConversionRewriter, chipset: Chipset
) -> Replacement:
    require(op, rocdl.TensorLoadToLDSOp, chipset)
    sizes, strides, tile = (_innermost_first(rewriter, each) for each in op.dimensions())
    inner, middle, outer = (_Registers(rewriter, count) for count in (8, 4, 4))
    _set_options(op, inner)
    inner.set(48, 32, sizes[0])
    inner.set(80, 32, sizes[1])
    inner.set(112, 16, tile[0])
    inner.set(160, 48, strides[1])
    if isinstance(op, amdgpu.MakeGatherDmaDescriptorOp):
        inner.set(128, 16, element_count(op.indices.type))
        width = bit_width(scalar_of(op.indices))
        for position, row in enumerate(elements(rewriter, rewriter.lowered(op.indices))):
            half, start = divmod(position * width, 128)
            (middle, outer)[half].set(start, width, row)
    else:
        inner.set(128, 16, tile[1])
        inner.set(144, 16, tile[2])
        inner.set(208, 48, strides[2])
        # Iteration takes the fields of the fourth dimension.
        if op.iteration_count is not None:
            if sizes[3] is not None:
                raise Error(f"cannot lower '{op.name}': it iterates over at most 3 dimensions")
            sizes[3] = rewriter.lowered(cast(SSAValue, op.lds_increment))
            strides[3] = rewriter.lowered(cast(SSAValue, op.global_increment))
            tile[3] = _less_one(rewriter, rewriter.lowered(op.iteration_count))
        middle.set(0, 32, sizes[2])
        middle.set(32, 32, sizes[3])
        middle.set(64, 48, strides[3])
        middle.set(112, 16, tile[3])
        outer.set(0, 48, strides[4])
        outer.set(48, 32, sizes[4])
        outer.set(80, 16, tile[4])
    groups = [rewriter.lowered(op.operands[0]), inner.vector(), middle.vector(), outer.vector()]
    return struct_from(rewriter, DESCRIPTOR_TYPE, groups)


@RULES.on(amdgpu.TensorCopyOp)
def lower_tensor_copy(
    op: amdgpu.TensorCopyOp, rewriter: ConversionRewriter, chipset: Chipset
) -> Replacement:
    is_load = isinstance(op, amdgpu.TensorLoadToLDSOp)
    copy = rocdl.TensorLoadToLDSOp if is_load else rocdl.TensorStoreFromLDSOp
    require(op, copy, chipset)
    return copy(*fields_of(rewriter, rewriter.lowered(op.desc)))
