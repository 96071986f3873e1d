"""Copies into and out of workgroup memory (LDS) that a wavefront makes together."""

from collections.abc import Sequence
from typing import cast

from xdsl.dialects.builtin import (
    DenseArrayBase,
    IndexType,
    MemRefType,
    VectorType,
    i1,
    i16,
    i32,
    i64,
)
from xdsl.dialects.utils.dynamic_index_list import DynamicIndexList
from xdsl.ir import Attribute, SSAValue, TypeAttribute
from xdsl.irdl import (
    operand_def,
    opt_operand_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.traits import MemoryReadEffect, MemoryWriteEffect, Pure
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.core import memref
from xgpu.dialects.core.memref import ranked_type
from xgpu.dialects.utils import (
    SEGMENTED,
    DialectOp,
    MixedList,
    bit_width,
    element_count,
    join_mixed,
    one_of,
    scalar_of,
    split_mixed,
)
from xgpu.ir import Convergent

from .attributes import (
    AddressSpace,
    AddressSpaceAttr,
    TDMBaseType,
    TDMDescriptorType,
    TDMGatherBaseType,
)
from .base import vectors, verify_global, verify_movable, verify_same_element, verify_workgroup

Element = tuple[SSAValue, Sequence[SSAValue]]
"""A memref and indices into it."""


class GatherToLDSOp(DialectOp, op="amdgpu.gather_to_lds"):
    """Each lane copies one `transferType` from `src`, to its slot after lane 0's `dst`."""

    src = operand_def(MemRefType)
    srcIndices = var_operand_def(IndexType)
    dst = operand_def(MemRefType)
    dstIndices = var_operand_def(IndexType)
    transferType = prop_def(TypeAttribute)
    traits = traits_def(Convergent(), MemoryReadEffect(), MemoryWriteEffect())
    irdl_options = SEGMENTED
    assembly_format = (
        "$src `[` $srcIndices `]` `,` $dst `[` $dstIndices `]` attr-dict"
        " `:` $transferType `,` type($src) `,` type($dst)"
    )

    def __init__(self, source: Element, target: Element, type: Attribute) -> None:
        super().__init__(operands=[*source, *target], properties={"transferType": type})

    def verify_(self) -> None:
        source, target = ranked_type(self.src), ranked_type(self.dst)
        layout = memref.strides_and_offset(target)
        is_single = target.get_shape()[-1:] in ((), (1,))
        if layout is None or not (is_single or layout.strides[-1] == 1):
            raise VerifyException("needs a destination whose last dimension is contiguous")
        verify_same_element(source.element_type, target.element_type)
        if bit_width(self.transferType) not in (8, 16, 32, 96, 128):
            raise VerifyException(f"moves 8, 16, 32, 96 or 128 bits, not {self.transferType}")
        buffer_space = AddressSpaceAttr(AddressSpace.FAT_RAW_BUFFER)
        verify_global(self.src, "source", buffer_space=buffer_space)
        verify_workgroup(self.dst, "destination")


class TransposeLoadOp(DialectOp, op="amdgpu.transpose_load"):
    """The lanes load a matrix from LDS together, and each gets its part of the transpose."""

    src = operand_def(MemRefType)
    srcIndices = var_operand_def(IndexType)
    result = result_def(VectorType)
    traits = traits_def(Convergent(), MemoryReadEffect())
    assembly_format = "$src `[` $srcIndices `]` attr-dict `:` type($src) `->` type($result)"

    def __init__(self, source: Element, type: Attribute) -> None:
        super().__init__(operands=source, result_types=[type])

    def verify_(self) -> None:
        verify_workgroup(self.src, "source")
        element = scalar_of(self.result)
        if (length := {4: 16, 6: 16, 8: 8, 16: 4}.get(bit_width(element))) is None:
            raise VerifyException(f"loads elements of 4, 6, 8 or 16 bits, not {element}")
        if element_count(self.result.type) != length:
            raise VerifyException(f"loads {length} elements of {element}, not {self.result.type}")


class DmaBaseOp(DialectOp):
    """Gives the addresses at which a tile starts, in global memory and in LDS."""

    global_ = operand_def(MemRefType)
    global_indices = var_operand_def(IndexType)
    lds = operand_def(MemRefType)
    lds_indices = var_operand_def(IndexType)
    traits = traits_def(Pure())
    irdl_options = SEGMENTED
    assembly_format = (
        "$global_ `[` $global_indices `]` `,` $lds `[` $lds_indices `]` attr-dict"
        " `:` type($global_) `,` type($lds) `->` type($base)"
    )

    def __init__(self, in_global: Element, in_lds: Element, type: Attribute) -> None:
        super().__init__(operands=[*in_global, *in_lds], result_types=[type])

    def verify_(self) -> None:
        element = ranked_type(self.lds).element_type
        verify_same_element(ranked_type(self.global_).element_type, element)
        verify_workgroup(self.lds, "second memref")
        verify_global(self.global_, "first memref")
        verify_movable(element)


class MakeDmaBaseOp(DmaBaseOp, op="amdgpu.make_dma_base"):
    base = result_def(TDMBaseType)


class MakeGatherDmaBaseOp(DmaBaseOp, op="amdgpu.make_gather_dma_base"):
    base = result_def(TDMGatherBaseType)


_TILE = """
    `globalSize` custom<DynamicIndexList>($global_dynamic_sizes, $global_static_sizes)
    `globalStride` custom<DynamicIndexList>($global_dynamic_strides, $global_static_strides)
    `sharedSize` custom<DynamicIndexList>($shared_dynamic_sizes, $shared_static_sizes)
    (`padShared` `(` $pad_amount^ `every` $pad_interval `)`)?
    (`workgroupMask` $workgroup_mask^ (`earlyTimeout` $early_timeout^)?)?
    (`atomicBarrier` `(` $atomic_barrier_address^ `[` $atomic_barrier_indices `]`
        `:` type($atomic_barrier_address) `)`)?
    (`iterate` $global_increment^ `,` $lds_increment `,` $iteration_count)?
    attr-dict `:` type($base)
"""
_LISTS = ("global_static_sizes", "global_static_strides", "shared_static_sizes")


class DmaDescriptorOp(DialectOp):
    """Describes a copy between a tile in LDS and a part of a tensor in global memory."""

    global_dynamic_sizes = var_operand_def(IndexType)
    global_static_sizes = prop_def(DenseArrayBase.constr(i64))
    global_dynamic_strides = var_operand_def(IndexType)
    global_static_strides = prop_def(DenseArrayBase.constr(i64))
    shared_dynamic_sizes = var_operand_def(IndexType)
    shared_static_sizes = prop_def(DenseArrayBase.constr(i64))
    workgroup_mask = opt_operand_def(VectorType(i1, [16]))
    early_timeout = opt_operand_def(i1)
    pad_amount = opt_operand_def(i32)
    pad_interval = opt_operand_def(i32)
    atomic_barrier_address = opt_operand_def(MemRefType)
    atomic_barrier_indices = var_operand_def(IndexType)
    global_increment = opt_operand_def(IndexType)
    lds_increment = opt_operand_def(i32)
    iteration_count = opt_operand_def(IndexType)
    desc = result_def(TDMDescriptorType)
    traits = traits_def(Pure())
    irdl_options = SEGMENTED
    custom_directives = (DynamicIndexList,)

    def __init__(
        self,
        *base_and_indices: SSAValue,
        global_sizes: MixedList,
        global_strides: MixedList,
        shared_sizes: MixedList,
        workgroup_mask: SSAValue | None = None,
        early_timeout: SSAValue | None = None,
        padding: tuple[SSAValue, SSAValue] | None = None,
        barrier: Element | None = None,
        iterate: tuple[SSAValue, SSAValue, SSAValue] | None = None,
    ) -> None:
        """`padding` is an amount and an interval; `iterate` two increments and a count."""
        lists = (global_sizes, global_strides, shared_sizes)
        static, dynamic = zip(*map(split_mixed, lists), strict=True)
        super().__init__(
            operands=[
                *(*base_and_indices, *dynamic, workgroup_mask, early_timeout),
                *(*(padding or [None] * 2), *(barrier or [None] * 2), *(iterate or [None] * 3)),
            ],
            result_types=[TDMDescriptorType()],
            properties=dict(zip(_LISTS, static, strict=True)),
        )

    @property
    def element_type(self) -> Attribute:
        return cast(TDMBaseType | TDMGatherBaseType, self.operands[0].type).element_type

    def dimensions(self) -> tuple[MixedList, MixedList, MixedList]:
        """The tensor's sizes and strides, and the tile's sizes."""
        return (
            join_mixed(self.global_static_sizes, self.global_dynamic_sizes),
            join_mixed(self.global_static_strides, self.global_dynamic_strides),
            join_mixed(self.shared_static_sizes, self.shared_dynamic_sizes),
        )

    def verify_(self) -> None:
        sizes, strides, tile = self.dimensions()
        if not strides or strides[-1] != 1:
            raise VerifyException("needs a last stride of 1")
        if not len(sizes) == len(strides) == len(tile):
            raise VerifyException("needs as many strides and shared sizes as global sizes")
        if len(sizes) > (most := 2 if isinstance(self, MakeGatherDmaDescriptorOp) else 5):
            raise VerifyException(f"takes at most {most} dimensions, but has {len(sizes)}")
        verify_movable(self.element_type)
        if self.atomic_barrier_address is not None:
            verify_workgroup(self.atomic_barrier_address, "barrier")
        if self.early_timeout is not None and self.workgroup_mask is None:
            raise VerifyException("needs a workgroup mask for its early timeout")
        for group in (
            (self.pad_amount, self.pad_interval),
            (self.global_increment, self.lds_increment, self.iteration_count),
        ):
            if any(group) and not all(group):
                raise VerifyException("needs all operands of 'padShared' or 'iterate', or none")


class MakeDmaDescriptorOp(DmaDescriptorOp, op="amdgpu.make_dma_descriptor"):
    base = operand_def(TDMBaseType)
    assembly_format = f"$base {_TILE} `->` type($desc)"


class MakeGatherDmaDescriptorOp(DmaDescriptorOp, op="amdgpu.make_gather_dma_descriptor"):
    """The tile is made of the tensor's rows at `indices`."""

    base = operand_def(TDMGatherBaseType)
    indices = operand_def(one_of(vectors(range(1, 9), i32), vectors(range(1, 17), i16)))
    assembly_format = f"$base `[` $indices `]` {_TILE} `,` type($indices) `->` type($desc)"

    def verify_(self) -> None:
        super().verify_()
        index_type = cast(TDMGatherBaseType, self.base.type).index_type
        verify_same_element(index_type, scalar_of(self.indices))


class TensorCopyOp(DialectOp):
    """Starts the copy that `desc` describes; `amdgpu.memory_counter_wait` waits for it."""

    desc = operand_def(TDMDescriptorType)
    traits = traits_def(Convergent(), MemoryReadEffect(), MemoryWriteEffect())
    assembly_format = "$desc attr-dict `:` type($desc)"

    def __init__(self, descriptor: SSAValue) -> None:
        super().__init__(operands=[descriptor])


class TensorLoadToLDSOp(TensorCopyOp, op="amdgpu.tensor_load_to_lds"): ...


class TensorStoreFromLDSOp(TensorCopyOp, op="amdgpu.tensor_store_from_lds"): ...
