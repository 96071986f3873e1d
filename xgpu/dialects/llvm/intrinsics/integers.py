"""Integer math and bit manipulation."""

from xdsl.dialects.builtin import BoolAttr, i1
from xdsl.ir import Attribute
from xdsl.irdl import operand_def, prop_def, result_def, traits_def
from xdsl.traits import Pure

from xgpu.dialects.llvm.constraints import ANY_TYPE, INTEGER_LIKE
from xgpu.dialects.llvm.syntax import Value, type_of
from xgpu.dialects.llvm.types import StructType
from xgpu.dialects.utils import with_scalar_type

from .base import CALL_FORMAT, I1_ATTR, LLVMIntrinsicOp


class _IntegerOp(LLVMIntrinsicOp):
    res = result_def(ANY_TYPE)
    traits = traits_def(Pure())
    OVERLOADS = ("res",)


class IntegerUnaryIntrinsicOp(_IntegerOp):
    """A function of one integer, or of each element of a vector."""

    in_ = operand_def(INTEGER_LIKE)
    assembly_format = CALL_FORMAT
    SAME_TYPE = (("in_", "res"),)

    def __init__(self, value: Value) -> None:
        self._build([value], type_of(value))


class IntegerBinaryIntrinsicOp(_IntegerOp):
    """A function of two integers, or of two vectors element by element."""

    a = operand_def(INTEGER_LIKE)
    b = operand_def(INTEGER_LIKE)
    assembly_format = CALL_FORMAT
    SAME_TYPE = (("a", "b", "res"),)

    def __init__(self, a: Value, b: Value) -> None:
        self._build([a, b], type_of(a))


class _FunnelShiftOp(_IntegerOp):
    """Shifts the concatenation of `a` and `b` by `c`, and keeps one half."""

    a = operand_def(INTEGER_LIKE)
    b = operand_def(INTEGER_LIKE)
    c = operand_def(INTEGER_LIKE)
    assembly_format = CALL_FORMAT
    SAME_TYPE = (("a", "b", "c", "res"),)

    def __init__(self, a: Value, b: Value, c: Value) -> None:
        self._build([a, b, c], type_of(a))


class _CountZerosOp(_IntegerOp):
    """Counts the zero bits at one end."""

    in_ = operand_def(INTEGER_LIKE)
    is_zero_poison = prop_def(I1_ATTR)
    IMMEDIATES = ("is_zero_poison",)
    SAME_TYPE = (("in_", "res"),)

    def __init__(self, value: Value, *, is_zero_poison: bool = False) -> None:
        self._build([value], type_of(value), is_zero_poison=BoolAttr.from_bool(is_zero_poison))


class AbsOp(_IntegerOp, op="llvm.intr.abs"):
    """The magnitude of a signed integer."""

    in_ = operand_def(INTEGER_LIKE)
    is_int_min_poison = prop_def(I1_ATTR)
    IMMEDIATES = ("is_int_min_poison",)

    def __init__(self, value: Value, *, is_int_min_poison: bool = False) -> None:
        flag = BoolAttr.from_bool(is_int_min_poison)
        self._build([value], type_of(value), is_int_min_poison=flag)


class _ThreeWayCompareOp(LLVMIntrinsicOp):
    """-1, 0 or 1, as `a` is less than, equal to or greater than `b`."""

    a = operand_def(INTEGER_LIKE)
    b = operand_def(INTEGER_LIKE)
    res = result_def(INTEGER_LIKE)
    traits = traits_def(Pure())
    assembly_format = CALL_FORMAT
    OVERLOADS = ("res", "a")
    SAME_TYPE = (("a", "b"),)

    def __init__(self, a: Value, b: Value, result_type: Attribute) -> None:
        self._build([a, b], result_type)


class WithOverflowOp(_IntegerOp):
    """A struct of the wrapped result and of whether it wrapped."""

    lhs = operand_def(INTEGER_LIKE)
    rhs = operand_def(INTEGER_LIKE)
    OVERLOADS = ("lhs",)
    SAME_TYPE = (("lhs", "rhs"),)

    def __init__(self, lhs: Value, rhs: Value) -> None:
        self._build([lhs, rhs], StructType([type_of(lhs), with_scalar_type(type_of(lhs), i1)]))


class BitReverseOp(IntegerUnaryIntrinsicOp, op="llvm.intr.bitreverse"): ...


class ByteSwapOp(IntegerUnaryIntrinsicOp, op="llvm.intr.bswap"): ...


class CtPopOp(IntegerUnaryIntrinsicOp, op="llvm.intr.ctpop"): ...


class SMaxOp(IntegerBinaryIntrinsicOp, op="llvm.intr.smax"): ...


class SMinOp(IntegerBinaryIntrinsicOp, op="llvm.intr.smin"): ...


class UMaxOp(IntegerBinaryIntrinsicOp, op="llvm.intr.umax"): ...


class UMinOp(IntegerBinaryIntrinsicOp, op="llvm.intr.umin"): ...


class SAddSatOp(IntegerBinaryIntrinsicOp, op="llvm.intr.sadd.sat"): ...


class UAddSatOp(IntegerBinaryIntrinsicOp, op="llvm.intr.uadd.sat"): ...


class SSubSatOp(IntegerBinaryIntrinsicOp, op="llvm.intr.ssub.sat"): ...


class USubSatOp(IntegerBinaryIntrinsicOp, op="llvm.intr.usub.sat"): ...


class SShlSatOp(IntegerBinaryIntrinsicOp, op="llvm.intr.sshl.sat"): ...


class UShlSatOp(IntegerBinaryIntrinsicOp, op="llvm.intr.ushl.sat"): ...


class FshlOp(_FunnelShiftOp, op="llvm.intr.fshl"): ...


class FshrOp(_FunnelShiftOp, op="llvm.intr.fshr"): ...


class CountLeadingZerosOp(_CountZerosOp, op="llvm.intr.ctlz"): ...


class CountTrailingZerosOp(_CountZerosOp, op="llvm.intr.cttz"): ...


class SCmpOp(_ThreeWayCompareOp, op="llvm.intr.scmp"): ...


class UCmpOp(_ThreeWayCompareOp, op="llvm.intr.ucmp"): ...


class SAddWithOverflowOp(WithOverflowOp, op="llvm.intr.sadd.with.overflow"): ...


class SSubWithOverflowOp(WithOverflowOp, op="llvm.intr.ssub.with.overflow"): ...


class SMulWithOverflowOp(WithOverflowOp, op="llvm.intr.smul.with.overflow"): ...


class UAddWithOverflowOp(WithOverflowOp, op="llvm.intr.uadd.with.overflow"): ...


class USubWithOverflowOp(WithOverflowOp, op="llvm.intr.usub.with.overflow"): ...


class UMulWithOverflowOp(WithOverflowOp, op="llvm.intr.umul.with.overflow"): ...
