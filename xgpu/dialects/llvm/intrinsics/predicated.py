"""Vector predication: each op works on those of the first `evl` lanes that `mask` selects."""

from xdsl.dialects.builtin import i32
from xdsl.ir import Attribute
from xdsl.irdl import operand_def, result_def, traits_def
from xdsl.traits import MemoryReadEffect, MemoryWriteEffect, NoMemoryEffect
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.llvm.constraints import (
    ANY_TYPE,
    FLOAT_LIKE,
    INTEGER,
    INTEGER_LIKE,
    NON_AGGREGATE,
    POINTER_LIKE,
    VECTOR,
)
from xgpu.dialects.llvm.syntax import Value, type_of
from xgpu.dialects.llvm.types import PointerType

from .base import MASK, LLVMIntrinsicOp


class _PredicatedOp(LLVMIntrinsicOp):
    res = result_def(ANY_TYPE)
    # The divisions may trap, so the family is not `Pure`.
    traits = traits_def(NoMemoryEffect())
    OVERLOADS = ("res",)
    DATA = NON_AGGREGATE
    """The constraint on the operands before the mask."""

    def verify_(self) -> None:
        for type in self.operand_types[:-2]:
            if not self.DATA.holds(type):
                raise VerifyException(f"expected {self.DATA.summary}, but got {type}")


class _OnIntegers(_PredicatedOp):
    DATA = INTEGER_LIKE


class _OnFloats(_PredicatedOp):
    DATA = FLOAT_LIKE


class _BinaryOp(_PredicatedOp):
    """Combines two vectors lane by lane."""

    lhs = operand_def(VECTOR)
    rhs = operand_def(VECTOR)
    mask = operand_def(MASK)
    evl = operand_def(i32)

    def __init__(self, lhs: Value, rhs: Value, mask: Value, evl: Value) -> None:
        self._build([lhs, rhs, mask, evl], type_of(lhs))


class _TernaryOp(_OnFloats):
    """`op1 * op2 + op3`"""

    op1 = operand_def(VECTOR)
    op2 = operand_def(VECTOR)
    op3 = operand_def(VECTOR)
    mask = operand_def(MASK)
    evl = operand_def(i32)

    def __init__(self, op1: Value, op2: Value, op3: Value, mask: Value, evl: Value):
        self._build([op1, op2, op3, mask, evl], type_of(op1))


class _ReduceOp(_PredicatedOp):
    """Combines a start value, whose name is misspelt as in MLIR, with the lanes of `val`."""

    satrt_value = operand_def(NON_AGGREGATE)
    val = operand_def(VECTOR)
    mask = operand_def(MASK)
    evl = operand_def(i32)
    OVERLOADS = ("val",)

    def __init__(self, start_value: Value, val: Value, mask: Value, evl: Value) -> None:
        self._build([start_value, val, mask, evl], type_of(start_value))


class _CastOp(_PredicatedOp):
    """Converts each lane."""

    src = operand_def(VECTOR)
    mask = operand_def(MASK)
    evl = operand_def(i32)
    OVERLOADS = ("res", "src")

    def __init__(self, src: Value, mask: Value, evl: Value, result_type: Attribute) -> None:
        self._build([src, mask, evl], result_type)


class _SelectOp(_PredicatedOp):
    """Chooses lane by lane. Beyond `evl`, `merge` gives `false_val` and `select` poison."""

    cond = operand_def(MASK)
    true_val = operand_def(VECTOR)
    false_val = operand_def(VECTOR)
    evl = operand_def(i32)

    def __init__(self, cond: Value, true_val: Value, false_val: Value, evl: Value) -> None:
        self._build([cond, true_val, false_val, evl], type_of(true_val))


class VPFNegOp(_OnFloats, op="llvm.intr.vp.fneg"):
    """Negates each lane."""

    op = operand_def(VECTOR)
    mask = operand_def(MASK)
    evl = operand_def(i32)

    def __init__(self, value: Value, mask: Value, evl: Value) -> None:
        self._build([value, mask, evl], type_of(value))


class VPLoadOp(LLVMIntrinsicOp, op="llvm.intr.vp.load"):
    """Loads consecutive elements."""

    ptr = operand_def(PointerType)
    mask = operand_def(MASK)
    evl = operand_def(i32)
    res = result_def(ANY_TYPE)
    traits = traits_def(MemoryReadEffect())
    OVERLOADS = ("res", "ptr")

    def __init__(self, ptr: Value, mask: Value, evl: Value, result_type: Attribute) -> None:
        self._build([ptr, mask, evl], result_type)


class VPStoreOp(LLVMIntrinsicOp, op="llvm.intr.vp.store"):
    """Stores consecutive elements."""

    val = operand_def(VECTOR)
    ptr = operand_def(PointerType)
    mask = operand_def(MASK)
    evl = operand_def(i32)
    traits = traits_def(MemoryWriteEffect())
    OVERLOADS = ("val", "ptr")

    def __init__(self, val: Value, ptr: Value, mask: Value, evl: Value) -> None:
        self._build([val, ptr, mask, evl])


class VPStridedLoadOp(LLVMIntrinsicOp, op="llvm.intr.experimental.vp.strided.load"):
    """Loads elements that are `stride` bytes apart."""

    ptr = operand_def(PointerType)
    stride = operand_def(INTEGER)
    mask = operand_def(MASK)
    evl = operand_def(i32)
    res = result_def(ANY_TYPE)
    traits = traits_def(MemoryReadEffect())
    OVERLOADS = ("res", "ptr", "stride")

    def __init__(
        self, ptr: Value, stride: Value, mask: Value, evl: Value, result_type: Attribute
    ) -> None:
        self._build([ptr, stride, mask, evl], result_type)


class VPStridedStoreOp(LLVMIntrinsicOp, op="llvm.intr.experimental.vp.strided.store"):
    """Stores elements `stride` bytes apart."""

    val = operand_def(VECTOR)
    ptr = operand_def(PointerType)
    stride = operand_def(INTEGER)
    mask = operand_def(MASK)
    evl = operand_def(i32)
    traits = traits_def(MemoryWriteEffect())
    OVERLOADS = ("val", "ptr", "stride")

    def __init__(self, val: Value, ptr: Value, stride: Value, mask: Value, evl: Value):
        self._build([val, ptr, stride, mask, evl])


class VPPtrToIntOp(_CastOp, op="llvm.intr.vp.ptrtoint"):
    DATA = POINTER_LIKE


class VPAddOp(_BinaryOp, _OnIntegers, op="llvm.intr.vp.add"): ...


class VPSubOp(_BinaryOp, _OnIntegers, op="llvm.intr.vp.sub"): ...


class VPMulOp(_BinaryOp, _OnIntegers, op="llvm.intr.vp.mul"): ...


class VPSDivOp(_BinaryOp, _OnIntegers, op="llvm.intr.vp.sdiv"): ...


class VPUDivOp(_BinaryOp, _OnIntegers, op="llvm.intr.vp.udiv"): ...


class VPSRemOp(_BinaryOp, _OnIntegers, op="llvm.intr.vp.srem"): ...


class VPURemOp(_BinaryOp, _OnIntegers, op="llvm.intr.vp.urem"): ...


class VPAShrOp(_BinaryOp, _OnIntegers, op="llvm.intr.vp.ashr"): ...


class VPLShrOp(_BinaryOp, _OnIntegers, op="llvm.intr.vp.lshr"): ...


class VPShlOp(_BinaryOp, _OnIntegers, op="llvm.intr.vp.shl"): ...


class VPAndOp(_BinaryOp, _OnIntegers, op="llvm.intr.vp.and"): ...


class VPOrOp(_BinaryOp, _OnIntegers, op="llvm.intr.vp.or"): ...


class VPXorOp(_BinaryOp, _OnIntegers, op="llvm.intr.vp.xor"): ...


class VPSMaxOp(_BinaryOp, _OnIntegers, op="llvm.intr.vp.smax"): ...


class VPSMinOp(_BinaryOp, _OnIntegers, op="llvm.intr.vp.smin"): ...


class VPUMaxOp(_BinaryOp, _OnIntegers, op="llvm.intr.vp.umax"): ...


class VPUMinOp(_BinaryOp, _OnIntegers, op="llvm.intr.vp.umin"): ...


class VPFAddOp(_BinaryOp, _OnFloats, op="llvm.intr.vp.fadd"): ...


class VPFSubOp(_BinaryOp, _OnFloats, op="llvm.intr.vp.fsub"): ...


class VPFMulOp(_BinaryOp, _OnFloats, op="llvm.intr.vp.fmul"): ...


class VPFDivOp(_BinaryOp, _OnFloats, op="llvm.intr.vp.fdiv"): ...


class VPFRemOp(_BinaryOp, _OnFloats, op="llvm.intr.vp.frem"): ...


class VPFmaOp(_TernaryOp, op="llvm.intr.vp.fma"): ...


class VPFMulAddOp(_TernaryOp, op="llvm.intr.vp.fmuladd"): ...


class VPReduceAddOp(_ReduceOp, _OnIntegers, op="llvm.intr.vp.reduce.add"): ...


class VPReduceMulOp(_ReduceOp, _OnIntegers, op="llvm.intr.vp.reduce.mul"): ...


class VPReduceAndOp(_ReduceOp, _OnIntegers, op="llvm.intr.vp.reduce.and"): ...


class VPReduceOrOp(_ReduceOp, _OnIntegers, op="llvm.intr.vp.reduce.or"): ...


class VPReduceXorOp(_ReduceOp, _OnIntegers, op="llvm.intr.vp.reduce.xor"): ...


class VPReduceSMaxOp(_ReduceOp, _OnIntegers, op="llvm.intr.vp.reduce.smax"): ...


class VPReduceSMinOp(_ReduceOp, _OnIntegers, op="llvm.intr.vp.reduce.smin"): ...


class VPReduceUMaxOp(_ReduceOp, _OnIntegers, op="llvm.intr.vp.reduce.umax"): ...


class VPReduceUMinOp(_ReduceOp, _OnIntegers, op="llvm.intr.vp.reduce.umin"): ...


class VPReduceFAddOp(_ReduceOp, _OnFloats, op="llvm.intr.vp.reduce.fadd"): ...


class VPReduceFMulOp(_ReduceOp, _OnFloats, op="llvm.intr.vp.reduce.fmul"): ...


class VPReduceFMaxOp(_ReduceOp, _OnFloats, op="llvm.intr.vp.reduce.fmax"): ...


class VPReduceFMinOp(_ReduceOp, _OnFloats, op="llvm.intr.vp.reduce.fmin"): ...


class VPTruncOp(_CastOp, _OnIntegers, op="llvm.intr.vp.trunc"): ...


class VPZExtOp(_CastOp, _OnIntegers, op="llvm.intr.vp.zext"): ...


class VPSExtOp(_CastOp, _OnIntegers, op="llvm.intr.vp.sext"): ...


class VPUIToFPOp(_CastOp, _OnIntegers, op="llvm.intr.vp.uitofp"): ...


class VPSIToFPOp(_CastOp, _OnIntegers, op="llvm.intr.vp.sitofp"): ...


class VPIntToPtrOp(_CastOp, _OnIntegers, op="llvm.intr.vp.inttoptr"): ...


class VPFPTruncOp(_CastOp, _OnFloats, op="llvm.intr.vp.fptrunc"): ...


class VPFPExtOp(_CastOp, _OnFloats, op="llvm.intr.vp.fpext"): ...


class VPFPToUIOp(_CastOp, _OnFloats, op="llvm.intr.vp.fptoui"): ...


class VPFPToSIOp(_CastOp, _OnFloats, op="llvm.intr.vp.fptosi"): ...


class VPSelectOp(_SelectOp, op="llvm.intr.vp.select"): ...


class VPMergeOp(_SelectOp, op="llvm.intr.vp.merge"): ...
