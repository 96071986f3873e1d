"""Accesses to a memref through a buffer resource, which checks bounds in hardware."""

from collections.abc import Sequence
from typing import ClassVar

from xdsl.dialects.builtin import (
    BoolAttr,
    IntegerType,
    MemRefType,
    NoneAttr,
    StridedLayoutAttr,
    UnitAttr,
    bf16,
    f16,
    f32,
    f64,
    i32,
    i64,
)
from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import (
    AnyAttr,
    VarConstraint,
    operand_def,
    opt_operand_def,
    opt_prop_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.traits import MemoryReadEffect, MemoryWriteEffect, Pure
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.core import memref as memrefs
from xgpu.dialects.core.memref import ranked_type
from xgpu.dialects.utils import SEGMENTED, DialectOp, one_of, scalar_of

from .attributes import AddressSpace, AddressSpaceAttr
from .base import I32_ATTR, bool_def, integers, units, vectors, verify_global, verify_same_element


class FatRawBufferCastOp(DialectOp, op="amdgpu.fat_raw_buffer_cast"):
    """A view whose loads and stores use buffer instructions, within `validBytes` of its base."""

    source = operand_def(MemRefType)
    validBytes = opt_operand_def(i64)
    cacheSwizzleStride = opt_operand_def(IntegerType(14))
    boundsCheck = bool_def(True)
    resetOffset = opt_prop_def(UnitAttr)
    result = result_def(MemRefType)
    traits = traits_def(Pure())
    irdl_options = SEGMENTED
    assembly_format = """
        $source oilist(`validBytes` `(` $validBytes `)`
            | `cacheSwizzleStride` `(` $cacheSwizzleStride `)`
            | `boundsCheck` `(` $boundsCheck `)` | `resetOffset` $resetOffset)
        attr-dict `:` type($source) `to` type($result)
    """

    def __init__(
        self,
        source: SSAValue,
        *,
        valid_bytes: SSAValue | None = None,
        cache_swizzle_stride: SSAValue | None = None,
        bounds_check: bool = True,
        reset_offset: bool = False,
    ) -> None:
        super().__init__(
            operands=[source, valid_bytes, cache_swizzle_stride],
            result_types=[_buffer_view(ranked_type(source), reset_offset)],
            properties=units(resetOffset=reset_offset)
            | {"boundsCheck": BoolAttr.from_bool(bounds_check)},
        )

    def verify_(self) -> None:
        expected = _buffer_view(ranked_type(self.source), self.resetOffset is not None)
        if self.result.type != expected:
            raise VerifyException(f"gives {expected}, not {self.result.type}")


def _buffer_view(source: memrefs.Ranked, reset_offset: bool) -> memrefs.Ranked:
    layout = source.layout
    if reset_offset and not memrefs.has_identity_layout(source):
        if not isinstance(layout, StridedLayoutAttr):
            raise VerifyException(f"cannot reset the offset of {source}, which is not strided")
        strides, shape = tuple(layout.get_strides()), memrefs.static_shape(source)
        is_plain = (len(shape) <= 1 or None not in shape) and (
            strides == tuple(memrefs.contiguous_strides(shape))
        )
        layout = NoneAttr() if is_plain else StridedLayoutAttr(strides, 0)
    space = AddressSpaceAttr(AddressSpace.FAT_RAW_BUFFER)
    return MemRefType(source.element_type, source.shape, layout, space)


class RawBufferOp(DialectOp):
    """
    An access through a buffer resource. Out of bounds, a read gives zero and a write does nothing.
    `indexOffset` and `sgprOffset` count elements, and the second must be the same in all lanes.
    """

    memref = operand_def(MemRefType)
    indices = var_operand_def(i32)
    sgprOffset = opt_operand_def(i32)
    boundsCheck = bool_def(True)
    indexOffset = opt_prop_def(I32_ATTR)
    irdl_options = SEGMENTED

    def __init__(
        self,
        data: Sequence[SSAValue],
        memref: SSAValue,
        indices: Sequence[SSAValue],
        type: Attribute | None = None,
        *,
        sgpr_offset: SSAValue | None = None,
        index_offset: int | None = None,
        bounds_check: bool = True,
    ) -> None:
        """`data` is what the op writes, and `type` what it reads."""
        super().__init__(
            operands=[*data, memref, indices, sgpr_offset],
            result_types=[] if type is None else [type],
            properties=integers(indexOffset=index_offset)
            | {"boundsCheck": BoolAttr.from_bool(bounds_check)},
        )

    @property
    def accessed(self) -> SSAValue:
        """The value that is read or written."""
        return (self.results or self.operands)[0]

    def verify_(self) -> None:
        verify_global(self.memref, "memref")
        type = ranked_type(self.memref)
        if len(self.indices) != len(type.shape):
            raise VerifyException(f"needs {len(type.shape)} indices, but has {len(self.indices)}")
        if not isinstance(self, RawBufferIntegerAtomicOp):
            verify_same_element(scalar_of(self.accessed), type.element_type)


_PLACE = "$memref `[` $indices `]` (`sgprOffset` $sgprOffset^)? `:`"
_PLACE_TYPE = "type($memref) (`,` type($indices)^)?"


class RawBufferLoadOp(RawBufferOp, op="amdgpu.raw_buffer_load"):
    value = result_def()
    traits = traits_def(MemoryReadEffect())
    assembly_format = f"attr-dict {_PLACE} {_PLACE_TYPE} `->` type($value)"


class RawBufferWriteOp(RawBufferOp):
    traits = traits_def(MemoryWriteEffect())
    assembly_format = f"attr-dict $value `->` {_PLACE} type($value) `->` {_PLACE_TYPE}"


class RawBufferStoreOp(RawBufferWriteOp, op="amdgpu.raw_buffer_store"):
    value = operand_def()


class RawBufferAtomicOp(RawBufferWriteOp):
    """Combines `value` with what is in memory, as one step."""

    traits = traits_def(MemoryReadEffect())
    assembly_format = (
        f"attr-dict $value `->` {_PLACE} type($value) `->` type($memref) `,` type($indices)"
    )


class RawBufferAtomicFaddOp(RawBufferAtomicOp, op="amdgpu.raw_buffer_atomic_fadd"):
    value = operand_def(one_of(f32, vectors([2], f16, bf16)))


class RawBufferAtomicFmaxOp(RawBufferAtomicOp, op="amdgpu.raw_buffer_atomic_fmax"):
    value = operand_def(one_of(f32, f64))


class RawBufferIntegerAtomicOp(RawBufferAtomicOp):
    value = operand_def(i32)


class RawBufferAtomicSmaxOp(RawBufferIntegerAtomicOp, op="amdgpu.raw_buffer_atomic_smax"): ...


class RawBufferAtomicUminOp(RawBufferIntegerAtomicOp, op="amdgpu.raw_buffer_atomic_umin"): ...


class RawBufferAtomicCmpswapOp(RawBufferAtomicOp, op="amdgpu.raw_buffer_atomic_cmpswap"):
    """Stores `src` if memory holds the bits of `cmp`, and gives what it held."""

    T: ClassVar = VarConstraint("T", AnyAttr())
    src = operand_def(T)
    cmp = operand_def(T)
    value = result_def(T)
    assembly_format = (
        f"attr-dict $src `,` $cmp `->` {_PLACE} type($value) `->` type($memref) `,` type($indices)"
    )
