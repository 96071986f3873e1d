"""Memory accesses by the lanes of a vector that a mask selects."""

from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, IntegerAttr, UnitAttr, i32, i64
from xdsl.ir import Attribute
from xdsl.irdl import (
    operand_def,
    opt_operand_def,
    opt_prop_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.traits import MemoryReadEffect, MemoryWriteEffect, Pure
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.llvm.constraints import ANY_TYPE, INTEGER, POINTER, VECTOR, vector_of
from xgpu.dialects.llvm.syntax import Value, type_of
from xgpu.dialects.llvm.types import PointerType
from xgpu.dialects.utils import as_vector, unit_if

from .base import MASK, LLVMIntrinsicOp, ParameterAttributesOp, require_same

_POINTERS = vector_of(POINTER)


def _lanes(type: Attribute) -> object:
    return None if (vector := as_vector(type)) is None else (vector.shape, vector.scalable_dims)


class MaskedAccessOp(LLVMIntrinsicOp):
    alignment = prop_def(IntegerAttr.constr(i32))


class _MaskedReadOp(MaskedAccessOp):
    res = result_def(VECTOR)
    traits = traits_def(MemoryReadEffect())
    assembly_format = "operands attr-dict `:` functional-type(operands, results)"


class MaskedLoadOp(_MaskedReadOp, op="llvm.intr.masked.load"):
    """Loads the selected lanes. The others come from `pass_thru`."""

    data = operand_def(PointerType)
    mask = operand_def(MASK)
    pass_thru = opt_operand_def(VECTOR)
    nontemporal = opt_prop_def(UnitAttr)
    OVERLOADS = ("res", "data")

    def __init__(
        self,
        data: Value,
        mask: Value,
        pass_thru: Value | None,
        result_type: Attribute,
        *,
        alignment: int,
        nontemporal: bool = False,
    ) -> None:
        self._build(
            [data, mask, pass_thru],
            result_type,
            alignment=IntegerAttr(alignment, i32),
            nontemporal=unit_if(nontemporal),
        )


class MaskedGatherOp(_MaskedReadOp, op="llvm.intr.masked.gather"):
    """Loads each selected lane from its own address. The others come from `pass_thru`."""

    ptrs = operand_def(_POINTERS)
    mask = operand_def(MASK)
    pass_thru = var_operand_def(VECTOR)
    OVERLOADS = ("res", "ptrs")

    def __init__(
        self,
        ptrs: Value,
        mask: Value,
        pass_thru: Value | None,
        result_type: Attribute,
        *,
        alignment: int,
    ) -> None:
        self._build([ptrs, mask, pass_thru], result_type, alignment=IntegerAttr(alignment, i32))

    def verify_(self) -> None:
        require_same("length for ptrs, res", map(_lanes, (self.ptrs.type, self.res.type)))
        if len(self.pass_thru) > 1:
            raise VerifyException("takes at most one vector to pass through")


class MaskedStoreOp(MaskedAccessOp, op="llvm.intr.masked.store"):
    """Stores the selected lanes."""

    value = operand_def(VECTOR)
    data = operand_def(PointerType)
    mask = operand_def(MASK)
    traits = traits_def(MemoryWriteEffect())
    assembly_format = "operands attr-dict `:` type($value) `,` type($mask) `into` type($data)"
    OVERLOADS = ("value", "data")

    def __init__(self, value: Value, data: Value, mask: Value, *, alignment: int) -> None:
        self._build([value, data, mask], alignment=IntegerAttr(alignment, i32))


class MaskedScatterOp(MaskedAccessOp, op="llvm.intr.masked.scatter"):
    """Stores each selected lane at its own address."""

    value = operand_def(VECTOR)
    ptrs = operand_def(_POINTERS)
    mask = operand_def(MASK)
    traits = traits_def(MemoryWriteEffect())
    assembly_format = "operands attr-dict `:` type($value) `,` type($mask) `into` type($ptrs)"
    OVERLOADS = ("value", "ptrs")

    def __init__(self, value: Value, ptrs: Value, mask: Value, *, alignment: int) -> None:
        self._build([value, ptrs, mask], alignment=IntegerAttr(alignment, i32))

    def verify_(self) -> None:
        require_same("length for value, ptrs", map(_lanes, (self.value.type, self.ptrs.type)))


def _aligned(position: int, alignment: int) -> ArrayAttr[DictionaryAttr] | None:
    if alignment == 1:
        return None
    align = {"llvm.align": IntegerAttr(alignment, i64)}
    return ArrayAttr(DictionaryAttr(align if each == position else {}) for each in range(3))


class MaskedExpandLoadOp(LLVMIntrinsicOp, ParameterAttributesOp, op="llvm.intr.masked.expandload"):
    """Loads consecutive elements into the selected lanes."""

    ptr = operand_def(PointerType)
    mask = operand_def(MASK)
    passthru = operand_def(VECTOR)
    res = result_def(ANY_TYPE)
    traits = traits_def(MemoryReadEffect())
    OVERLOADS = ("res",)

    def __init__(self, ptr: Value, mask: Value, passthru: Value, *, alignment: int = 1):
        self._build([ptr, mask, passthru], type_of(passthru), arg_attrs=_aligned(0, alignment))


class MaskedCompressStoreOp(
    LLVMIntrinsicOp, ParameterAttributesOp, op="llvm.intr.masked.compressstore"
):
    """Stores the selected lanes as consecutive elements."""

    value = operand_def(VECTOR)
    ptr = operand_def(PointerType)
    mask = operand_def(MASK)
    traits = traits_def(MemoryWriteEffect())
    OVERLOADS = ("value",)

    def __init__(self, value: Value, ptr: Value, mask: Value, *, alignment: int = 1) -> None:
        self._build([value, ptr, mask], arg_attrs=_aligned(1, alignment))


class GetActiveLaneMaskOp(LLVMIntrinsicOp, op="llvm.intr.get.active.lane.mask"):
    """The mask of the lanes `i` for which `base + i < n`."""

    base = operand_def(INTEGER)
    n = operand_def(INTEGER)
    res = result_def(ANY_TYPE)
    traits = traits_def(Pure())
    assembly_format = "$base `,` $n attr-dict `:` type($base) `,` type($n) `to` type($res)"
    OVERLOADS = ("res", "base")

    def __init__(self, base: Value, n: Value, result_type: Attribute) -> None:
        self._build([base, n], result_type)
