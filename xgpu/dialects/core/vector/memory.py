"""Ops that move vectors to and from memory."""

from collections.abc import Sequence
from typing import Any

from xdsl.dialects import vector as stock
from xdsl.dialects.builtin import (
    I64,
    BoolAttr,
    IndexType,
    IntegerAttr,
    IntegerType,
    MemRefType,
    TensorType,
    VectorType,
)
from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import (
    base,
    operand_def,
    opt_prop_def,
    opt_result_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.traits import Pure

from xgpu.dialects.core import memref
from xgpu.dialects.core.memref.base import verify_alignment, verify_indices
from xgpu.dialects.core.replacing import CoreOp
from xgpu.dialects.utils import as_vector, is_scalable, optional_i64, require, scalar_of
from xgpu.ir import Reads, RowAccess, ViewOf, Writes

from .base import (
    MASK,
    MaskableOp,
    Vector,
    mask_for,
    shape_of,
    vector_type,
    verify_nonzero_rank,
    verify_type,
)

__all__ = [
    "CompressStoreOp",
    "ExpandLoadOp",
    "GatherOp",
    "LoadOp",
    "MaskedLoadOp",
    "MaskedStoreOp",
    "ScatterOp",
    "StoreOp",
    "TypeCastOp",
]

SHAPED = base(MemRefType) | base(TensorType)
_OFFSETS = VectorType.constr(base(IntegerType) | base(IndexType))


class _AccessOp(CoreOp):
    alignment = opt_prop_def(IntegerAttr[I64])

    def build_access(
        self, operands: Sequence[Any], results: Sequence[Any], alignment: int | None
    ) -> None:
        properties = {"alignment": optional_i64(alignment)}
        super().__init__(operands=operands, result_types=results, properties=properties)

    def verify_access(self, base: SSAValue, indices: Sequence[SSAValue], vector: SSAValue) -> None:
        verify_alignment(self.alignment)
        verify_indices(base, indices)
        stored = memref.ranked_type(base).element_type
        require(
            stored in (vector.type, scalar_of(vector)), f"cannot access {stored} as {vector.type}"
        )

    def verify_contiguous(self, base: SSAValue, vector: SSAValue) -> None:
        type, shape = memref.ranked_type(base), shape_of(vector)
        if as_vector(type.element_type) is None and vector_type(vector).element_count() > 1:
            require(memref.has_unit_inner_stride(type), "needs a last dimension with stride 1")
            require(len(shape) <= len(type.shape), "has a vector of higher rank than its memref")

    def verify_mask(self, mask: SSAValue, vector: SSAValue) -> None:
        verify_nonzero_rank(vector)
        verify_type(mask, mask_for(vector.type), "mask")


def _row_length(vector: SSAValue) -> int | None:
    *outer, length = shape_of(vector) or (1,)
    return length if set(outer) <= {1} and not is_scalable(vector.type) else None


class LoadOp(_AccessOp, stock.LoadOp):
    """Reads a block of elements, whose rows are contiguous."""

    nontemporal = opt_prop_def(BoolAttr)

    traits = traits_def(Reads("base"), RowAccess("base", lambda op: _row_length(op.result)))

    def verify_(self) -> None:
        self.verify_access(self.base, self.indices, self.result)
        self.verify_contiguous(self.base, self.result)


class StoreOp(_AccessOp, stock.StoreOp):
    """Writes a block of elements, whose rows are contiguous."""

    value_to_store = operand_def(VectorType)
    base = operand_def(MemRefType)
    indices = var_operand_def(IndexType)
    nontemporal = opt_prop_def(BoolAttr)

    traits = traits_def(
        Writes("base"), RowAccess("base", lambda op: _row_length(op.value_to_store))
    )
    assembly_format = (
        "$value_to_store `,` $base `[` $indices `]` attr-dict"
        " `:` type($base) `,` type($value_to_store)"
    )

    def verify_(self) -> None:
        self.verify_access(self.base, self.indices, self.value_to_store)
        self.verify_contiguous(self.base, self.value_to_store)


class _MaskedLoadOp(_AccessOp):
    base = operand_def(MemRefType)
    indices = var_operand_def(IndexType)
    mask = operand_def(MASK)
    pass_thru = operand_def(VectorType)
    result = result_def(VectorType)

    traits = traits_def(Reads("base"))
    assembly_format = (
        "$base `[` $indices `]` `,` $mask `,` $pass_thru attr-dict"
        " `:` type($base) `,` type($mask) `,` type($pass_thru) `into` type($result)"
    )

    def verify_(self) -> None:
        self.verify_access(self.base, self.indices, self.result)
        self.verify_mask(self.mask, self.result)
        verify_type(self.pass_thru, self.result.type, "pass-through value")


class MaskedLoadOp(_MaskedLoadOp, stock.MaskedLoadOp):
    """Reads the elements where the mask is true, and takes the rest from `pass_thru`."""


class ExpandLoadOp(_MaskedLoadOp, op="vector.expandload"):
    """Reads consecutive elements into the places where the mask is true."""

    def __init__(
        self, base: SSAValue, indices: Sequence[SSAValue], mask: SSAValue, pass_thru: SSAValue
    ) -> None:
        super().__init__(operands=[base, indices, mask, pass_thru], result_types=[pass_thru.type])


class _MaskedStoreOp(_AccessOp):
    base = operand_def(MemRefType)
    indices = var_operand_def(IndexType)
    mask = operand_def(MASK)
    value_to_store = operand_def(VectorType)

    traits = traits_def(Writes("base"))
    assembly_format = (
        "$base `[` $indices `]` `,` $mask `,` $value_to_store attr-dict"
        " `:` type($base) `,` type($mask) `,` type($value_to_store)"
    )

    def verify_(self) -> None:
        self.verify_access(self.base, self.indices, self.value_to_store)
        self.verify_mask(self.mask, self.value_to_store)


class MaskedStoreOp(_MaskedStoreOp, stock.MaskedStoreOp):
    """Writes the elements where the mask is true."""


class CompressStoreOp(_MaskedStoreOp, op="vector.compressstore"):
    """Writes the elements where the mask is true to consecutive places."""

    def __init__(
        self, base: SSAValue, indices: Sequence[SSAValue], mask: SSAValue, value: SSAValue
    ) -> None:
        super().__init__(operands=[base, indices, mask, value])


class GatherOp(_AccessOp, MaskableOp, op="vector.gather"):
    """Reads each element from its own distance after `base[offsets]`, where the mask is true."""

    base = operand_def(SHAPED)
    offsets = var_operand_def(IndexType)
    indices = operand_def(_OFFSETS)
    mask = operand_def(MASK)
    pass_thru = operand_def(VectorType)
    result = result_def(VectorType)

    traits = traits_def(Reads("base"))
    assembly_format = (
        "$base `[` $offsets `]` `[` $indices `]` `,` $mask `,` $pass_thru attr-dict `:` type($base)"
        " `,` type($indices) `,` type($mask) `,` type($pass_thru) `into` type($result)"
    )

    def __init__(
        self,
        base: SSAValue,
        offsets: Sequence[SSAValue],
        indices: SSAValue,
        mask: SSAValue,
        pass_thru: SSAValue,
        *,
        alignment: int | None = None,
    ) -> None:
        self.build_access([base, offsets, indices, mask, pass_thru], [pass_thru.type], alignment)

    def mask_type(self) -> Vector:
        return mask_for(self.result.type)

    def verify_(self) -> None:
        self.verify_access(self.base, self.offsets, self.result)
        self.verify_mask(self.mask, self.result)
        require(shape_of(self.indices) == shape_of(self.mask), "needs an index for each element")
        verify_type(self.pass_thru, self.result.type, "pass-through value")


class ScatterOp(_AccessOp, op="vector.scatter"):
    """Writes each element at its own distance after `base[offsets]`, where the mask is true."""

    base = operand_def(SHAPED)
    offsets = var_operand_def(IndexType)
    indices = operand_def(_OFFSETS)
    mask = operand_def(MASK)
    value_to_store = operand_def(VectorType)
    result = opt_result_def(TensorType)

    traits = traits_def(Writes("base"))
    assembly_format = (
        "$base `[` $offsets `]` `[` $indices `]` `,` $mask `,` $value_to_store attr-dict"
        " `:` type($base) `,` type($indices) `,` type($mask) `,` type($value_to_store)"
        " (`->` type($result)^)?"
    )

    def __init__(
        self,
        base: SSAValue,
        offsets: Sequence[SSAValue],
        indices: SSAValue,
        mask: SSAValue,
        value: SSAValue,
        *,
        alignment: int | None = None,
    ) -> None:
        self.build_access([base, offsets, indices, mask, value], [None], alignment)

    def verify_(self) -> None:
        self.verify_access(self.base, self.offsets, self.value_to_store)
        self.verify_mask(self.mask, self.value_to_store)
        require(shape_of(self.indices) == shape_of(self.mask), "needs an index for each element")


def _flat_shape(type: memref.Ranked) -> tuple[tuple[int, ...], Attribute]:
    if (vector := as_vector(type.element_type)) is None:
        return type.get_shape(), type.element_type
    return type.get_shape() + vector.get_shape(), vector.element_type


class TypeCastOp(CoreOp, op="vector.type_cast"):
    """A contiguous memref, with trailing dimensions seen as those of vector elements."""

    memref = operand_def(MemRefType)
    result = result_def(MemRefType)

    traits = traits_def(Pure(), ViewOf("memref", keeps_base=True))
    assembly_format = "$memref attr-dict `:` type($memref) `to` type($result)"

    def __init__(self, source: SSAValue, type: Attribute) -> None:
        super().__init__(operands=[source], result_types=[type])

    def verify_(self) -> None:
        old, new = memref.ranked_type(self.memref), memref.ranked_type(self.result)
        require(None not in memref.static_shape(old), "needs a static shape")
        for type in (old, new):
            dense = memref.Strided(memref.contiguous_strides(type.get_shape()), 0)
            require(memref.strides_and_offset(type) == dense, "needs identity layouts")
        is_same_space = memref.memory_space(old) == memref.memory_space(new)
        require(is_same_space, "cannot change the memory space")
        require(_flat_shape(old) == _flat_shape(new), "must keep the scalars and their shape")
