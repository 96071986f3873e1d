"""Copying and filling memory, and marking how it is used."""

from typing import ClassVar

from xdsl.dialects.builtin import BoolAttr, IntegerAttr, i8, i32, i64
from xdsl.ir import Attribute
from xdsl.irdl import VarConstraint, base, operand_def, prop_def, result_def, traits_def
from xdsl.traits import MemoryReadEffect, MemoryWriteEffect, Pure

from xgpu.dialects.llvm.aliasing import AliasScopeAttr, MemoryAccessOp
from xgpu.dialects.llvm.constraints import ANY_TYPE, INTEGER, INTEGER_LIKE, POINTER_LIKE
from xgpu.dialects.llvm.syntax import Value, type_of
from xgpu.dialects.llvm.types import PointerType

from .base import I1_ATTR, I32_ATTR, LLVMIntrinsicOp, ParameterAttributesOp


class _BulkOp(LLVMIntrinsicOp, MemoryAccessOp, ParameterAttributesOp):
    is_volatile = prop_def(I1_ATTR, prop_name="isVolatile")
    traits = traits_def(MemoryReadEffect(), MemoryWriteEffect())
    IMMEDIATES = ("is_volatile",)


class _CopyOp(_BulkOp):
    """Copies `len` bytes. Only `memmove` lets them overlap."""

    dst = operand_def(PointerType)
    src = operand_def(PointerType)
    len = operand_def(INTEGER)
    OVERLOADS = ("dst", "src", "len")

    def __init__(self, dst: Value, src: Value, len: Value, *, is_volatile: bool = False) -> None:
        self._build([dst, src, len], isVolatile=BoolAttr.from_bool(is_volatile))


class MemcpyOp(_CopyOp, op="llvm.intr.memcpy"): ...


class MemmoveOp(_CopyOp, op="llvm.intr.memmove"): ...


class MemcpyInlineOp(_BulkOp, op="llvm.intr.memcpy.inline"):
    """A `memcpy` of constant length that never becomes a call."""

    dst = operand_def(PointerType)
    src = operand_def(PointerType)
    len = prop_def(IntegerAttr)
    IMMEDIATES = ("len", "is_volatile")
    OVERLOADS = ("dst", "src", "len")

    def __init__(self, dst: Value, src: Value, *, len: int, is_volatile: bool = False) -> None:
        volatile = BoolAttr.from_bool(is_volatile)
        self._build([dst, src], len=IntegerAttr(len, i64), isVolatile=volatile)


class MemsetOp(_BulkOp, op="llvm.intr.memset"):
    """Fills `len` bytes with `val`."""

    dst = operand_def(PointerType)
    val = operand_def(i8)
    len = operand_def(INTEGER)
    OVERLOADS = ("dst", "len")

    def __init__(self, dst: Value, val: Value, len: Value, *, is_volatile: bool = False) -> None:
        self._build([dst, val, len], isVolatile=BoolAttr.from_bool(is_volatile))


class MemsetInlineOp(_BulkOp, op="llvm.intr.memset.inline"):
    """A `memset` of constant length that never becomes a call."""

    dst = operand_def(PointerType)
    val = operand_def(i8)
    len = prop_def(IntegerAttr)
    IMMEDIATES = ("len", "is_volatile")
    OVERLOADS = ("dst", "len")

    def __init__(self, dst: Value, val: Value, *, len: int, is_volatile: bool = False) -> None:
        volatile = BoolAttr.from_bool(is_volatile)
        self._build([dst, val], len=IntegerAttr(len, i64), isVolatile=volatile)


class PrefetchOp(LLVMIntrinsicOp, op="llvm.intr.prefetch"):
    """Asks for a cache line: to read or write, with a locality from 0 to 3, as code or data."""

    addr = operand_def(PointerType)
    rw = prop_def(I32_ATTR)
    hint = prop_def(I32_ATTR)
    cache = prop_def(I32_ATTR)
    IMMEDIATES = ("rw", "hint", "cache")
    OVERLOADS = ("addr",)

    def __init__(self, addr: Value, *, rw: int, hint: int, cache: int) -> None:
        given = zip(self.IMMEDIATES, (rw, hint, cache), strict=True)
        self._build([addr], None, **{name: IntegerAttr(int(n), i32) for name, n in given})


class PtrMaskOp(LLVMIntrinsicOp, op="llvm.intr.ptrmask"):
    """Clears bits of an address, and keeps its provenance."""

    ptr = operand_def(POINTER_LIKE)
    mask = operand_def(INTEGER_LIKE)
    res = result_def(POINTER_LIKE)
    traits = traits_def(Pure())
    assembly_format = "$ptr `,` $mask attr-dict `:` functional-type(operands, results)"
    OVERLOADS = ("ptr", "mask")
    SAME_TYPE = (("ptr", "res"),)

    def __init__(self, ptr: Value, mask: Value) -> None:
        self._build([ptr, mask], type_of(ptr))


class _PointerMarkerOp(LLVMIntrinsicOp):
    """An op whose only operand, `ptr`, marks a place in stack memory."""

    ptr = operand_def(PointerType)
    assembly_format = "$ptr attr-dict `:` type($ptr)"
    OVERLOADS = ("ptr",)

    def __init__(self, ptr: Value) -> None:
        self._build([ptr])


class LifetimeStartOp(_PointerMarkerOp, op="llvm.intr.lifetime.start"): ...


class LifetimeEndOp(_PointerMarkerOp, op="llvm.intr.lifetime.end"): ...


class StackRestoreOp(_PointerMarkerOp, op="llvm.intr.stackrestore"): ...


class StackSaveOp(LLVMIntrinsicOp, op="llvm.intr.stacksave"):
    """The state of the stack, to which `stackrestore` returns."""

    res = result_def(ANY_TYPE)
    assembly_format = "attr-dict `:` type($res)"
    OVERLOADS = ("res",)

    def __init__(self, result_type: Attribute | None = None) -> None:
        self._build([], PointerType() if result_type is None else result_type)


class InvariantStartOp(LLVMIntrinsicOp, op="llvm.intr.invariant.start"):
    """Promises that `size` bytes stay as they are until the matching `invariant.end`."""

    ptr = operand_def(PointerType)
    size = prop_def(IntegerAttr.constr(i64))
    res = result_def(PointerType())
    assembly_format = "$size `,` $ptr attr-dict `:` type($ptr)"

    ARGUMENTS = ("size", "ptr")
    OVERLOADS = ("ptr",)

    def __init__(self, ptr: Value, *, size: int) -> None:
        self._build([ptr], PointerType(), size=IntegerAttr(size, i64))


class InvariantEndOp(LLVMIntrinsicOp, op="llvm.intr.invariant.end"):
    """Ends the promise of an `invariant.start`."""

    start = operand_def(PointerType())
    ptr = operand_def(PointerType)
    size = prop_def(IntegerAttr.constr(i64))
    assembly_format = "$start `,` $size `,` $ptr attr-dict `:` type($ptr)"

    ARGUMENTS = ("start", "size", "ptr")
    OVERLOADS = ("ptr",)

    def __init__(self, start: Value, ptr: Value, *, size: int) -> None:
        self._build([start, ptr], size=IntegerAttr(size, i64))


class _InvariantGroupOp(LLVMIntrinsicOp):
    """The same address, outside the invariant group of `ptr`."""

    T: ClassVar = VarConstraint("T", base(PointerType))

    ptr = operand_def(T)
    res = result_def(T)
    assembly_format = "$ptr attr-dict `:` type($ptr)"
    OVERLOADS = ("ptr",)

    def __init__(self, ptr: Value) -> None:
        self._build([ptr], type_of(ptr))


class LaunderInvariantGroupOp(_InvariantGroupOp, op="llvm.intr.launder.invariant.group"): ...


class StripInvariantGroupOp(_InvariantGroupOp, op="llvm.intr.strip.invariant.group"): ...


class ThreadlocalAddressOp(LLVMIntrinsicOp, op="llvm.intr.threadlocal.address"):
    """The address of this thread's copy of a global."""

    global_ = operand_def(PointerType)
    res = result_def(ANY_TYPE)
    traits = traits_def(Pure())
    OVERLOADS = ("global_",)

    def __init__(self, address: Value) -> None:
        self._build([address], type_of(address))


class NoAliasScopeDeclOp(LLVMIntrinsicOp, op="llvm.intr.experimental.noalias.scope.decl"):
    """Marks where an alias scope begins, so that copies of the code get scopes of their own."""

    scope = prop_def(AliasScopeAttr)
    assembly_format = "$scope attr-dict"

    def __init__(self, scope: AliasScopeAttr) -> None:
        self._build([], scope=scope)
