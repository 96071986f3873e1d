"""Reducing, slicing and making vectors."""

from typing import ClassVar

from xdsl.dialects.builtin import IntegerAttr, i64
from xdsl.ir import Attribute
from xdsl.irdl import VarConstraint, operand_def, prop_def, result_def, traits_def
from xdsl.traits import Pure
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.llvm.attributes import FastmathAttr
from xgpu.dialects.llvm.constraints import ANY_TYPE, FLOAT, INTEGER, VECTOR, vector_of
from xgpu.dialects.llvm.syntax import Value, type_of
from xgpu.dialects.utils import element_count, is_scalable, scalar_type

from .base import CALL_FORMAT, FastmathIntrinsicOp, LLVMIntrinsicOp, require_same

_MAX_VECTOR_BITS = 2**17


class _ReduceOp(LLVMIntrinsicOp):
    res = result_def(ANY_TYPE)
    traits = traits_def(Pure())

    def verify_(self) -> None:
        types = (*self.operand_types, self.res.type)
        require_same("element type for all operands and results", map(scalar_type, types))


class IntegerReduceOp(_ReduceOp):
    """Combines the elements of a vector of integers."""

    in_ = operand_def(vector_of(INTEGER))
    OVERLOADS = ("in_",)

    def __init__(self, vector: Value) -> None:
        self._build([vector], scalar_type(type_of(vector)))


class FloatReduceOp(_ReduceOp, FastmathIntrinsicOp):
    """The greatest or the least element of a vector of floats."""

    in_ = operand_def(vector_of(FLOAT))
    assembly_format = CALL_FORMAT
    OVERLOADS = ("in_",)

    def __init__(self, vector: Value, *, fastmath: FastmathAttr | None = None) -> None:
        self._build([vector], scalar_type(type_of(vector)), fastmathFlags=fastmath)


class FloatAccumulateOp(_ReduceOp, FastmathIntrinsicOp):
    """Combines `start_value` with each element, in order unless `reassoc` is set."""

    start_value = operand_def(FLOAT)
    input = operand_def(vector_of(FLOAT))
    OVERLOADS = ("input",)

    def __init__(
        self, start_value: Value, vector: Value, *, fastmath: FastmathAttr | None = None
    ) -> None:
        self._build([start_value, vector], type_of(start_value), fastmathFlags=fastmath)


class VectorReduceAddOp(IntegerReduceOp, op="llvm.intr.vector.reduce.add"): ...


class VectorReduceMulOp(IntegerReduceOp, op="llvm.intr.vector.reduce.mul"): ...


class VectorReduceAndOp(IntegerReduceOp, op="llvm.intr.vector.reduce.and"): ...


class VectorReduceOrOp(IntegerReduceOp, op="llvm.intr.vector.reduce.or"): ...


class VectorReduceXorOp(IntegerReduceOp, op="llvm.intr.vector.reduce.xor"): ...


class VectorReduceSMaxOp(IntegerReduceOp, op="llvm.intr.vector.reduce.smax"): ...


class VectorReduceSMinOp(IntegerReduceOp, op="llvm.intr.vector.reduce.smin"): ...


class VectorReduceUMaxOp(IntegerReduceOp, op="llvm.intr.vector.reduce.umax"): ...


class VectorReduceUMinOp(IntegerReduceOp, op="llvm.intr.vector.reduce.umin"): ...


class VectorReduceFMaxOp(FloatReduceOp, op="llvm.intr.vector.reduce.fmax"): ...


class VectorReduceFMinOp(FloatReduceOp, op="llvm.intr.vector.reduce.fmin"): ...


class VectorReduceFMaximumOp(FloatReduceOp, op="llvm.intr.vector.reduce.fmaximum"): ...


class VectorReduceFMinimumOp(FloatReduceOp, op="llvm.intr.vector.reduce.fminimum"): ...


class VectorReduceFAddOp(FloatAccumulateOp, op="llvm.intr.vector.reduce.fadd"): ...


class VectorReduceFMulOp(FloatAccumulateOp, op="llvm.intr.vector.reduce.fmul"): ...


def _verify_slice(part: Attribute, whole: Attribute) -> None:
    for type in (part, whole):
        if element_count(type) * getattr(scalar_type(type), "bitwidth", 64) > _MAX_VECTOR_BITS:
            raise VerifyException(f"{type} has more than 2^17 bits")
    if is_scalable(part) and not is_scalable(whole):
        raise VerifyException("a scalable vector cannot be part of a fixed-length one")


class VectorInsertOp(LLVMIntrinsicOp, op="llvm.intr.vector.insert"):
    """`dstvec`, with `srcvec` in place of the elements from `pos` on."""

    T: ClassVar = VarConstraint("T", VECTOR)

    dstvec = operand_def(T)
    srcvec = operand_def(VECTOR)
    pos = prop_def(IntegerAttr.constr(i64))
    res = result_def(T)
    traits = traits_def(Pure())
    assembly_format = (
        "$srcvec `,` $dstvec `[` $pos `]` attr-dict `:` type($srcvec) `into` type($res)"
    )
    IMMEDIATES = ("pos",)
    OVERLOADS = ("res", "srcvec")

    def __init__(self, dstvec: Value, srcvec: Value, *, pos: int) -> None:
        self._build([dstvec, srcvec], type_of(dstvec), pos=IntegerAttr(pos, i64))

    def verify_(self) -> None:
        _verify_slice(self.srcvec.type, self.dstvec.type)


class VectorExtractOp(LLVMIntrinsicOp, op="llvm.intr.vector.extract"):
    """The elements of `srcvec` from `pos` on."""

    srcvec = operand_def(VECTOR)
    pos = prop_def(IntegerAttr.constr(i64))
    res = result_def(VECTOR)
    traits = traits_def(Pure())
    assembly_format = "$srcvec `[` $pos `]` attr-dict `:` type($res) `from` type($srcvec)"
    IMMEDIATES = ("pos",)
    OVERLOADS = ("res", "srcvec")

    def __init__(self, srcvec: Value, result_type: Attribute, *, pos: int) -> None:
        self._build([srcvec], result_type, pos=IntegerAttr(pos, i64))

    def verify_(self) -> None:
        _verify_slice(self.res.type, self.srcvec.type)


class VectorInterleave2Op(LLVMIntrinsicOp, op="llvm.intr.vector.interleave2"):
    """Takes elements from two vectors in turn."""

    vec1 = operand_def(VECTOR)
    vec2 = operand_def(VECTOR)
    res = result_def(VECTOR)
    traits = traits_def(Pure())
    OVERLOADS = ("res",)
    SAME_TYPE = (("vec1", "vec2"),)

    def __init__(self, vec1: Value, vec2: Value, result_type: Attribute) -> None:
        self._build([vec1, vec2], result_type)

    def verify_(self) -> None:
        super().verify_()
        half, whole = self.vec1.type, self.res.type
        require_same("element type for vec1, res", map(scalar_type, (half, whole)))
        if (element_count(whole), is_scalable(whole)) != (
            2 * element_count(half),
            is_scalable(half),
        ):
            raise VerifyException("the result must have twice as many elements as an operand")


class VectorDeinterleave2Op(LLVMIntrinsicOp, op="llvm.intr.vector.deinterleave2"):
    """A struct of the even elements and the odd ones."""

    vec = operand_def(VECTOR)
    res = result_def(ANY_TYPE)
    traits = traits_def(Pure())
    OVERLOADS = ("vec",)

    def __init__(self, vec: Value, result_type: Attribute) -> None:
        self._build([vec], result_type)


class StepVectorOp(LLVMIntrinsicOp, op="llvm.intr.stepvector"):
    """The vector 0, 1, 2 and so on."""

    res = result_def(vector_of(INTEGER))
    traits = traits_def(Pure())
    assembly_format = "attr-dict `:` type($res)"
    OVERLOADS = ("res",)

    def __init__(self, result_type: Attribute) -> None:
        self._build([], result_type)


class VScaleOp(LLVMIntrinsicOp, op="llvm.intr.vscale"):
    """The factor by which scalable vectors are longer than their types say."""

    res = result_def(ANY_TYPE)
    OVERLOADS = ("res",)

    def __init__(self, result_type: Attribute = i64) -> None:
        self._build([], result_type)
