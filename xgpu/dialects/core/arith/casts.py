"""Casts, of scalars and of each element of a shaped type."""

from typing import ClassVar, cast

from xdsl.dialects import arith as stock
from xdsl.dialects.builtin import (
    AnyFloatConstr,
    FixedBitwidthType,
    IndexType,
    MemRefType,
    SignlessIntegerConstraint,
    container_of,
    i32,
)
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.irdl import base, operand_def, opt_prop_def, prop_def, result_def, traits_def
from xdsl.traits import Pure
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.core.elementwise import (
    FLOATS,
    INTEGERS,
    INTEGERS_OR_INDICES,
    element_of,
    verify_same_shape,
)
from xgpu.dialects.core.replacing import CoreOp
from xgpu.dialects.utils import CodedEnum, CodeOf
from xgpu.ir import IntegerCast

__all__ = [
    "BitcastOp",
    "CastOp",
    "ExtFOp",
    "ExtSIOp",
    "ExtUIOp",
    "FPToSIOp",
    "FPToUIOp",
    "IndexCastOp",
    "IndexCastUIOp",
    "RoundingMode",
    "SIToFPOp",
    "ScalingExtFOp",
    "ScalingTruncFOp",
    "TruncFOp",
    "TruncIOp",
    "UIToFPOp",
]

_TYPES = "attr-dict `:` type($input) `to` type($result)"
_FASTMATH = "(`fastmath` `` $fastmath^)?"
_NUMBER = SignlessIntegerConstraint | AnyFloatConstr
_BITS = container_of(_NUMBER) | MemRefType.constr(element_type=_NUMBER)
_INDICES = INTEGERS_OR_INDICES | MemRefType.constr(
    element_type=SignlessIntegerConstraint | base(IndexType)
)


class RoundingMode(CodedEnum):
    TO_NEAREST_EVEN = "to_nearest_even", 0
    DOWNWARD = "downward", 1
    UPWARD = "upward", 2
    TOWARD_ZERO = "toward_zero", 3
    TO_NEAREST_AWAY = "to_nearest_away", 4


class CastOp(CoreOp):
    """Converts `input`, element by element."""

    WIDENS: ClassVar[bool | None] = None
    """Whether the result must be wider than the input, or narrower, if either."""

    input = operand_def()
    result = result_def()
    traits = traits_def(Pure())
    assembly_format = f"$input {_TYPES}"

    def __init__(self, op: SSAValue | Operation, target_type: Attribute) -> None:
        self.init_parts(operands=[op], result_types=[target_type])

    def verify_(self) -> None:
        _verify_cast(self.input.type, self.result.type, self.WIDENS)


def _bitwidth(type: Attribute) -> int:
    return cast(FixedBitwidthType, element_of(type)).bitwidth


def _verify_cast(source: Attribute, target: Attribute, widens: bool | None) -> None:
    verify_same_shape(source, target)
    if widens is not None:
        narrow, wide = (source, target) if widens else (target, source)
        if _bitwidth(narrow) >= _bitwidth(wide):
            raise VerifyException(f"needs {wide} to be wider than {narrow}")


class _IntegerExtensionOp(CastOp):
    WIDENS = True

    input = operand_def(INTEGERS)
    result = result_def(INTEGERS)


class ExtSIOp(_IntegerExtensionOp, stock.ExtSIOp):
    traits = traits_def(IntegerCast(is_signed=True))


class ExtUIOp(_IntegerExtensionOp, stock.ExtUIOp):
    traits = traits_def(IntegerCast(is_signed=False))


class TruncIOp(CastOp, stock.TruncIOp):
    WIDENS = False

    input = operand_def(INTEGERS)
    result = result_def(INTEGERS)
    overflow_flags = prop_def(
        stock.IntegerOverflowAttr,
        default_value=stock.IntegerOverflowAttr("none"),
        prop_name="overflowFlags",
    )
    traits = traits_def(IntegerCast(is_signed=True))
    assembly_format = f"$input (`overflow` `` $overflowFlags^)? {_TYPES}"


class ExtFOp(CastOp, stock.ExtFOp):
    WIDENS = True

    input = operand_def(FLOATS)
    result = result_def(FLOATS)
    fastmath = opt_prop_def(stock.FastMathFlagsAttr)
    assembly_format = f"$input {_FASTMATH} {_TYPES}"


class TruncFOp(CastOp, stock.TruncFOp):
    WIDENS = False

    input = operand_def(FLOATS)
    result = result_def(FLOATS)
    roundingmode = opt_prop_def(CodeOf(RoundingMode, i32))
    fastmath = opt_prop_def(stock.FastMathFlagsAttr)
    assembly_format = f"$input ($roundingmode^)? {_FASTMATH} {_TYPES}"


class _FloatToIntegerOp(CastOp):
    input = operand_def(FLOATS)
    result = result_def(INTEGERS)


class FPToSIOp(_FloatToIntegerOp, stock.FPToSIOp): ...


class FPToUIOp(_FloatToIntegerOp, stock.FPToUIOp): ...


class _IntegerToFloatOp(CastOp):
    input = operand_def(INTEGERS)
    result = result_def(FLOATS)


class SIToFPOp(_IntegerToFloatOp, stock.SIToFPOp): ...


class UIToFPOp(_IntegerToFloatOp, stock.UIToFPOp): ...


class _IndexCastOp(CastOp):
    input = operand_def(_INDICES)
    result = result_def(_INDICES)

    def verify_(self) -> None:
        super().verify_()
        source, target = element_of(self.input.type), element_of(self.result.type)
        if isinstance(source, IndexType) == isinstance(target, IndexType):
            raise VerifyException(f"casts between index and an integer, not {source} and {target}")


class IndexCastOp(_IndexCastOp, stock.IndexCastOp):
    traits = traits_def(IntegerCast(is_signed=True))

    __init__ = stock.IndexCastOp.__init__  # pyright: ignore[reportAssignmentType]


class IndexCastUIOp(_IndexCastOp, op="arith.index_castui"):
    traits = traits_def(IntegerCast(is_signed=False))


class BitcastOp(CastOp, stock.BitcastOp):
    input = operand_def(_BITS)
    result = result_def(_BITS)

    __init__ = stock.BitcastOp.__init__  # pyright: ignore[reportAssignmentType]

    def verify_(self) -> None:
        super().verify_()
        source, target = element_of(self.input.type), element_of(self.result.type)
        if _bitwidth(source) != _bitwidth(target):
            raise VerifyException(f"needs types of one width, not {source} and {target}")


_SCALED_TYPES = "attr-dict `:` type($input) `,` type($scale) `to` type($result)"


class _ScalingCastOp(CoreOp):
    """Converts between a float and its product with a power of two, as in the MX formats."""

    WIDENS: ClassVar[bool]

    input = operand_def(FLOATS)
    scale = operand_def(FLOATS)
    result = result_def(FLOATS)
    fastmath = opt_prop_def(stock.FastMathFlagsAttr)
    traits = traits_def(Pure())

    def __init__(self, input: SSAValue, scale: SSAValue, target_type: Attribute) -> None:
        super().__init__(operands=[input, scale], result_types=[target_type])

    def verify_(self) -> None:
        _verify_cast(self.input.type, self.result.type, self.WIDENS)
        if element_of(self.scale.type) is not self.scale.type:
            verify_same_shape(self.input.type, self.scale.type)


class ScalingExtFOp(_ScalingCastOp, op="arith.scaling_extf"):
    WIDENS = True

    assembly_format = f"$input `,` $scale {_FASTMATH} {_SCALED_TYPES}"


class ScalingTruncFOp(_ScalingCastOp, op="arith.scaling_truncf"):
    WIDENS = False

    roundingmode = opt_prop_def(CodeOf(RoundingMode, i32))
    assembly_format = f"$input `,` $scale ($roundingmode^)? {_FASTMATH} {_SCALED_TYPES}"
