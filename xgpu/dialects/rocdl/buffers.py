"""
Accesses through a buffer resource, which checks bounds in hardware. `offset` is in bytes and
checked; `soffset` is the same in all lanes; `aux` holds the cache policy. The `ptr` ops take the
resource as a `!llvm.ptr<8>`, and the older ones as a `vector<4xi32>`.
"""

from collections.abc import Set
from typing import ClassVar

from xdsl.dialects.builtin import VectorType, i16, i32, i64
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.irdl import VarConstraint, operand_def, result_def, traits_def
from xdsl.traits import (
    EffectInstance,
    MemoryEffect,
    MemoryEffectKind,
    MemoryReadEffect,
    MemoryWriteEffect,
    Pure,
)

from xgpu.dialects.llvm.constraints import ANY_TYPE
from xgpu.dialects.llvm.types import PointerType
from xgpu.dialects.utils.constants import constant_integer

from .availability import BEFORE_GFX11, FROM_GFX10, FROM_GFX11, FROM_GFX90A, FROM_GFX908
from .base import AMDGCNOp, Types
from .memory import MemoryOp

_RESOURCE = PointerType(8)
_VOLATILE = 1 << 31
"""The bit of `aux` that marks an access as volatile."""
_HAVE_FADD = f"{FROM_GFX908} {FROM_GFX11}"
_HAVE_FMAX = f"{FROM_GFX90A} {FROM_GFX10}"


class MakeBufferRsrcOp(AMDGCNOp, op="rocdl.make.buffer.rsrc"):
    """The resource, or the fat pointer, for `numRecords` records at `base`."""

    base = operand_def(PointerType)
    stride = operand_def(i16)
    numRecords = operand_def(i64)
    flags = operand_def(i32)
    res = result_def(PointerType)
    traits = traits_def(Pure())
    assembly_format = "operands attr-dict `:` short(type($base)) `to` short(type($res))"
    OVERLOADS = ("res", "base")

    def __init__(
        self,
        base: SSAValue,
        stride: SSAValue,
        records: SSAValue,
        flags: SSAValue,
        type: Attribute = _RESOURCE,
    ) -> None:
        super().__init__(operands=[base, stride, records, flags], result_types=[type])


class BufferAccessOp(AMDGCNOp):
    assembly_format = "operands attr-dict `:` type($res)"
    OVERLOADS = ("res",)

    @classmethod
    def types_named_by(cls, words: list[str]) -> Types:
        return {"rsrc": _RESOURCE if "ptr" in words else VectorType(i32, [4])}


class _LoadEffect(MemoryEffect):
    @classmethod
    def get_effects(cls, op: Operation) -> Set[EffectInstance]:
        """The effects of a load. A volatile one must keep its place among all other accesses."""
        assert isinstance(op, BufferLoadOp)
        if (constant_integer(op.aux) or 0) & _VOLATILE:
            return {EffectInstance(MemoryEffectKind.READ), EffectInstance(MemoryEffectKind.WRITE)}
        return {EffectInstance(MemoryEffectKind.READ)}


class BufferLoadOp(BufferAccessOp):
    """A load from a buffer, which gives zero where it is out of bounds."""

    rsrc = operand_def()
    offset = operand_def(i32)
    soffset = operand_def(i32)
    aux = operand_def(i32)
    res = result_def(ANY_TYPE)
    traits = traits_def(_LoadEffect())

    def __init__(
        self, rsrc: SSAValue, offset: SSAValue, soffset: SSAValue, aux: SSAValue, type: Attribute
    ) -> None:
        super().__init__(operands=[rsrc, offset, soffset, aux], result_types=[type])


class RawBufferLoadOp(BufferLoadOp, op="rocdl.raw.buffer.load"): ...


class RawPtrBufferLoadOp(BufferLoadOp, MemoryOp, op="rocdl.raw.ptr.buffer.load"): ...


class BufferWriteOp(BufferAccessOp):
    """A write to a buffer, which does nothing where it is out of bounds."""

    vdata = operand_def(ANY_TYPE)
    rsrc = operand_def()
    offset = operand_def(i32)
    soffset = operand_def(i32)
    aux = operand_def(i32)
    traits = traits_def(MemoryWriteEffect())
    assembly_format = "operands attr-dict `:` type($vdata)"
    OVERLOADS = ("vdata",)

    def __init__(
        self, value: SSAValue, rsrc: SSAValue, offset: SSAValue, soffset: SSAValue, aux: SSAValue
    ) -> None:
        super().__init__(operands=[value, rsrc, offset, soffset, aux])


class RawBufferStoreOp(BufferWriteOp, op="rocdl.raw.buffer.store"): ...


class RawPtrBufferStoreOp(BufferWriteOp, MemoryOp, op="rocdl.raw.ptr.buffer.store"): ...


class BufferAtomicOp(BufferWriteOp):
    """Combines `vdata` with what is in memory. The intrinsic's result is dropped."""

    traits = traits_def(MemoryReadEffect())


class PtrAtomicOp(BufferAtomicOp, MemoryOp): ...


class RawBufferAtomicFAddOp(BufferAtomicOp, op="rocdl.raw.buffer.atomic.fadd", on=_HAVE_FADD): ...


class RawBufferAtomicFMaxOp(BufferAtomicOp, op="rocdl.raw.buffer.atomic.fmax", on=_HAVE_FMAX): ...


class RawBufferAtomicSMaxOp(BufferAtomicOp, op="rocdl.raw.buffer.atomic.smax"): ...


class RawBufferAtomicUMinOp(BufferAtomicOp, op="rocdl.raw.buffer.atomic.umin"): ...


class RawPtrBufferAtomicFaddOp(
    PtrAtomicOp, op="rocdl.raw.ptr.buffer.atomic.fadd", on=_HAVE_FADD
): ...


class RawPtrBufferAtomicFmaxOp(
    PtrAtomicOp, op="rocdl.raw.ptr.buffer.atomic.fmax", on=_HAVE_FMAX
): ...


class RawPtrBufferAtomicSmaxOp(PtrAtomicOp, op="rocdl.raw.ptr.buffer.atomic.smax"): ...


class RawPtrBufferAtomicUminOp(PtrAtomicOp, op="rocdl.raw.ptr.buffer.atomic.umin"): ...


class BufferCmpSwapOp(BufferAccessOp):
    """Stores `src` if memory holds `cmp`, and gives what it held."""

    T: ClassVar = VarConstraint("T", ANY_TYPE)
    src = operand_def(T)
    cmp = operand_def(T)
    rsrc = operand_def()
    offset = operand_def(i32)
    soffset = operand_def(i32)
    aux = operand_def(i32)
    res = result_def(T)
    traits = traits_def(MemoryReadEffect(), MemoryWriteEffect())

    def __init__(
        self,
        src: SSAValue,
        cmp: SSAValue,
        rsrc: SSAValue,
        offset: SSAValue,
        soffset: SSAValue,
        aux: SSAValue,
    ) -> None:
        super().__init__(operands=[src, cmp, rsrc, offset, soffset, aux], result_types=[src.type])


class RawPtrBufferAtomicCmpSwap(
    BufferCmpSwapOp, MemoryOp, op="rocdl.raw.ptr.buffer.atomic.cmpswap"
): ...


class RawBufferAtomicCmpSwap(BufferCmpSwapOp, op="rocdl.raw.buffer.atomic.cmpswap"):
    assembly_format = "attr-dict `(` operands `)` `:` type($res) `,` type($rsrc)"


class RawPtrBufferLoadLdsOp(MemoryOp, op="rocdl.raw.ptr.buffer.load.lds", on=BEFORE_GFX11):
    """Each lane copies `size` bytes from the buffer to its slot after the shared `ldsPtr`."""

    rsrc = operand_def(_RESOURCE)
    ldsPtr = operand_def(PointerType(3))
    size = operand_def(i32)
    voffset = operand_def(i32)
    soffset = operand_def(i32)
    offset = operand_def(i32)
    aux = operand_def(i32)
    traits = traits_def(MemoryReadEffect(), MemoryWriteEffect())
    assembly_format = "operands attr-dict"

    def __init__(self, rsrc: SSAValue, target: SSAValue, *size_offsets_and_aux: SSAValue) -> None:
        super().__init__(operands=[rsrc, target, *size_offsets_and_aux])
