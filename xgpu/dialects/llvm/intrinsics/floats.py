"""Floating-point math."""

from xdsl.dialects.builtin import IntegerAttr, i1, i32
from xdsl.ir import Attribute
from xdsl.irdl import operand_def, prop_def, result_def, traits_def
from xdsl.traits import Pure
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.llvm.attributes import FastmathAttr
from xgpu.dialects.llvm.constraints import ANY_TYPE, FLOAT, FLOAT_LIKE, INTEGER
from xgpu.dialects.llvm.syntax import Value, type_of
from xgpu.dialects.llvm.types import StructType
from xgpu.dialects.utils import IntrinsicCall, with_scalar_type

from .base import CALL_FORMAT, I32_ATTR, FastmathIntrinsicOp, LLVMIntrinsicOp


class _MathOp(FastmathIntrinsicOp):
    res = result_def(ANY_TYPE)
    traits = traits_def(Pure())
    assembly_format = CALL_FORMAT
    OVERLOADS = ("res",)


class FloatUnaryIntrinsicOp(_MathOp):
    """A function of one float, or of each element of a vector."""

    in_ = operand_def(FLOAT_LIKE)
    SAME_TYPE = (("in_", "res"),)

    def __init__(self, value: Value, *, fastmath: FastmathAttr | None = None) -> None:
        self._build([value], type_of(value), fastmathFlags=fastmath)


class FloatBinaryIntrinsicOp(_MathOp):
    """A function of two floats, or of two vectors element by element."""

    a = operand_def(FLOAT_LIKE)
    b = operand_def(FLOAT_LIKE)
    SAME_TYPE = (("a", "b", "res"),)

    def __init__(self, a: Value, b: Value, *, fastmath: FastmathAttr | None = None) -> None:
        self._build([a, b], type_of(a), fastmathFlags=fastmath)


class FloatTernaryIntrinsicOp(_MathOp):
    """`a * b + c`"""

    a = operand_def(FLOAT_LIKE)
    b = operand_def(FLOAT_LIKE)
    c = operand_def(FLOAT_LIKE)
    SAME_TYPE = (("a", "b", "c", "res"),)

    def __init__(
        self, a: Value, b: Value, c: Value, *, fastmath: FastmathAttr | None = None
    ) -> None:
        self._build([a, b, c], type_of(a), fastmathFlags=fastmath)


class _IntegerPowerOp(_MathOp):
    """A function of a float and an integer exponent."""

    val = operand_def(FLOAT_LIKE)
    power = operand_def(INTEGER)
    OVERLOADS = ("val", "power")

    def __init__(self, val: Value, power: Value, *, fastmath: FastmathAttr | None = None) -> None:
        self._build([val, power], type_of(val), fastmathFlags=fastmath)


class _RoundToIntegerOp(LLVMIntrinsicOp):
    """Rounds to an integer type."""

    val = operand_def(FLOAT_LIKE)
    res = result_def(ANY_TYPE)
    traits = traits_def(Pure())
    assembly_format = CALL_FORMAT
    OVERLOADS = ("res", "val")

    def __init__(self, val: Value, result_type: Attribute) -> None:
        self._build([val], result_type)


class FractionExpOp(_MathOp, op="llvm.intr.frexp"):
    """Splits a float into a struct of its fraction and its exponent."""

    val = operand_def(FLOAT_LIKE)

    def __init__(self, val: Value, *, fastmath: FastmathAttr | None = None) -> None:
        fields = type_of(val), with_scalar_type(type_of(val), i32)
        self._build([val], StructType(fields), fastmathFlags=fastmath)

    def verify_(self) -> None:
        if not isinstance(self.res.type, StructType) or len(self.res.type.fields) != 2:
            raise VerifyException("must return a struct of the fraction and the exponent")

    def intrinsic_call(self) -> IntrinsicCall:
        assert isinstance(self.res.type, StructType)
        return IntrinsicCall(self.intrinsic_name(), self.operands, self.res.type.fields)


class SincosOp(_MathOp, op="llvm.intr.sincos"):
    """A struct of the sine and the cosine."""

    val = operand_def(FLOAT_LIKE)
    OVERLOADS = ("val",)

    def __init__(self, val: Value, *, fastmath: FastmathAttr | None = None) -> None:
        self._build([val], StructType([type_of(val)] * 2), fastmathFlags=fastmath)

    def verify_(self) -> None:
        type = self.res.type
        if not isinstance(type, StructType) or type.fields != (self.val.type,) * 2:
            raise VerifyException(f"must return a struct of two {self.val.type}, but got {type}")


class IsFPClassOp(LLVMIntrinsicOp, op="llvm.intr.is.fpclass"):
    """Whether a float is in one of the classes (NaN, infinite, ...) that `bit` selects."""

    in_ = operand_def(FLOAT_LIKE)
    bit = prop_def(I32_ATTR)
    res = result_def(ANY_TYPE)
    traits = traits_def(Pure())
    IMMEDIATES = ("bit",)
    OVERLOADS = ("in_",)

    def __init__(self, value: Value, *, bit: int) -> None:
        self._build([value], with_scalar_type(type_of(value), i1), bit=IntegerAttr(bit, i32))


class LlroundOp(_RoundToIntegerOp, op="llvm.intr.llround"):
    def verify_(self) -> None:
        if not FLOAT.holds(self.val.type):
            raise VerifyException(f"expected {FLOAT.summary}, but got {self.val.type}")


class LroundOp(_RoundToIntegerOp, op="llvm.intr.lround"): ...


class LrintOp(_RoundToIntegerOp, op="llvm.intr.lrint"): ...


class LlrintOp(_RoundToIntegerOp, op="llvm.intr.llrint"): ...


class ACosOp(FloatUnaryIntrinsicOp, op="llvm.intr.acos"): ...


class ASinOp(FloatUnaryIntrinsicOp, op="llvm.intr.asin"): ...


class ATanOp(FloatUnaryIntrinsicOp, op="llvm.intr.atan"): ...


class CosOp(FloatUnaryIntrinsicOp, op="llvm.intr.cos"): ...


class CoshOp(FloatUnaryIntrinsicOp, op="llvm.intr.cosh"): ...


class ExpOp(FloatUnaryIntrinsicOp, op="llvm.intr.exp"): ...


class Exp2Op(FloatUnaryIntrinsicOp, op="llvm.intr.exp2"): ...


class Exp10Op(FloatUnaryIntrinsicOp, op="llvm.intr.exp10"): ...


class FAbsOp(FloatUnaryIntrinsicOp, op="llvm.intr.fabs"): ...


class FCeilOp(FloatUnaryIntrinsicOp, op="llvm.intr.ceil"): ...


class FFloorOp(FloatUnaryIntrinsicOp, op="llvm.intr.floor"): ...


class FTruncOp(FloatUnaryIntrinsicOp, op="llvm.intr.trunc"): ...


class LogOp(FloatUnaryIntrinsicOp, op="llvm.intr.log"): ...


class Log2Op(FloatUnaryIntrinsicOp, op="llvm.intr.log2"): ...


class Log10Op(FloatUnaryIntrinsicOp, op="llvm.intr.log10"): ...


class NearbyintOp(FloatUnaryIntrinsicOp, op="llvm.intr.nearbyint"): ...


class RintOp(FloatUnaryIntrinsicOp, op="llvm.intr.rint"): ...


class RoundOp(FloatUnaryIntrinsicOp, op="llvm.intr.round"): ...


class RoundEvenOp(FloatUnaryIntrinsicOp, op="llvm.intr.roundeven"): ...


class SinOp(FloatUnaryIntrinsicOp, op="llvm.intr.sin"): ...


class SinhOp(FloatUnaryIntrinsicOp, op="llvm.intr.sinh"): ...


class SqrtOp(FloatUnaryIntrinsicOp, op="llvm.intr.sqrt"): ...


class TanOp(FloatUnaryIntrinsicOp, op="llvm.intr.tan"): ...


class TanhOp(FloatUnaryIntrinsicOp, op="llvm.intr.tanh"): ...


class ATan2Op(FloatBinaryIntrinsicOp, op="llvm.intr.atan2"): ...


class CopySignOp(FloatBinaryIntrinsicOp, op="llvm.intr.copysign"): ...


class MaximumOp(FloatBinaryIntrinsicOp, op="llvm.intr.maximum"): ...


class MaxNumOp(FloatBinaryIntrinsicOp, op="llvm.intr.maxnum"): ...


class MinimumOp(FloatBinaryIntrinsicOp, op="llvm.intr.minimum"): ...


class MinNumOp(FloatBinaryIntrinsicOp, op="llvm.intr.minnum"): ...


class PowOp(FloatBinaryIntrinsicOp, op="llvm.intr.pow"): ...


class FMAOp(FloatTernaryIntrinsicOp, op="llvm.intr.fma"): ...


class FMulAddOp(FloatTernaryIntrinsicOp, op="llvm.intr.fmuladd"): ...


class LoadExpOp(_IntegerPowerOp, op="llvm.intr.ldexp"): ...


class PowIOp(_IntegerPowerOp, op="llvm.intr.powi"): ...
