"""Asynchronous copies from global to shared memory, a few bytes for each thread."""

from collections.abc import Sequence

from xdsl.dialects.builtin import I32, IndexType, IntegerAttr, MemRefType, UnitAttr, i32
from xdsl.ir import SSAValue
from xdsl.irdl import (
    operand_def,
    opt_operand_def,
    opt_prop_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
)

from xgpu.dialects.core import memref
from xgpu.dialects.core.memref.base import ranked_type, verify_indices
from xgpu.dialects.utils import SEGMENTED, DialectOp, bit_width, require, unit_if
from xgpu.ir import Reads, RowAccess, Writes

from .attributes import DeviceAsyncTokenType, verify_shared

_TOKEN = DeviceAsyncTokenType()


class DeviceAsyncCopyOp(DialectOp, op="nvgpu.device_async_copy"):
    """Starts to copy `dstElements` elements. Those past `srcElements` become zero."""

    dst = operand_def(MemRefType)
    dstIndices = var_operand_def(IndexType)
    src = operand_def(MemRefType)
    srcIndices = var_operand_def(IndexType)
    srcElements = opt_operand_def(IndexType)
    dstElements = prop_def(IntegerAttr[IndexType])
    bypassL1 = opt_prop_def(UnitAttr)
    asyncToken = result_def(_TOKEN)
    traits = traits_def(
        Reads("src"), Writes("dst"), RowAccess("dst", lambda op: op.dstElements.value.data)
    )
    irdl_options = SEGMENTED
    assembly_format = (
        "$src `[` $srcIndices `]` `,` $dst `[` $dstIndices `]` `,` $dstElements "
        "(`,` $srcElements^)? attr-dict `:` type($src) `to` type($dst)"
    )

    def __init__(
        self,
        source: tuple[SSAValue, Sequence[SSAValue]],
        target: tuple[SSAValue, Sequence[SSAValue]],
        elements: int,
        *,
        source_elements: SSAValue | None = None,
        bypass_l1: bool = False,
    ) -> None:
        super().__init__(
            operands=[*target, *source, source_elements],
            result_types=[_TOKEN],
            properties={
                "dstElements": IntegerAttr(elements, IndexType()),
                "bypassL1": unit_if(bypass_l1),
            },
        )

    @property
    def element_bits(self) -> int:
        return bit_width(ranked_type(self.dst).element_type)

    @property
    def bytes(self) -> int:
        return self.element_bits * self.dstElements.value.data // 8

    def verify_(self) -> None:
        source, target = ranked_type(self.src), ranked_type(self.dst)
        for type in (source, target):
            is_dense = memref.has_unit_inner_stride(type)
            require(is_dense, f"needs an innermost stride of 1, which {type} does not have")
        verify_shared(target, "destination")
        require(
            source.element_type == target.element_type,
            f"cannot copy {source.element_type} to {target.element_type}",
        )
        verify_indices(self.src, self.srcIndices)
        verify_indices(self.dst, self.dstIndices)
        require(self.bytes in (4, 8, 16), f"copies 4, 8 or 16 bytes, not {self.bytes}")
        is_whole = self.bypassL1 is None or self.bytes == 16
        require(is_whole, f"copies 16 bytes with 'bypassL1', not {self.bytes}")


class DeviceAsyncCreateGroupOp(DialectOp, op="nvgpu.device_async_create_group"):
    """Makes a group of this thread's copies that are in none yet."""

    inputTokens = var_operand_def(_TOKEN)
    asyncToken = result_def(_TOKEN)
    assembly_format = "$inputTokens attr-dict"

    def __init__(self, tokens: Sequence[SSAValue]) -> None:
        super().__init__(operands=[tokens], result_types=[_TOKEN])


class DeviceAsyncWaitOp(DialectOp, op="nvgpu.device_async_wait"):
    """Waits until at most `numGroups` groups of copies are pending, by default none."""

    asyncDependencies = operand_def(_TOKEN)
    numGroups = opt_prop_def(IntegerAttr[I32])
    assembly_format = "$asyncDependencies attr-dict"

    def __init__(self, token: SSAValue, groups: int | None = None) -> None:
        count = None if groups is None else IntegerAttr(groups, i32)
        super().__init__(operands=[token], properties={"numGroups": count})
