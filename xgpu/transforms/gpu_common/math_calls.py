"""Math ops as calls into a vendor's device library, element by element."""

from collections.abc import Sequence

from xdsl.dialects.builtin import IntegerType, bf16, f16, f32, f64, i1, i32
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.rewriter import InsertPoint

from xgpu.dialects import llvm
from xgpu.dialects.core import arith, math
from xgpu.dialects.core.elementwise import element_of
from xgpu.transforms.conversion import (
    ConversionRewriter,
    call_function,
    integer_constant,
)
from xgpu.transforms.to_llvm.unrolling import ScalarRule, per_element

from .placement import function_around

_NAMED_LIKE_OPS = (
    *(math.AcosOp, math.AcoshOp, math.AsinOp, math.AsinhOp, math.AtanOp, math.Atan2Op),
    *(math.AtanhOp, math.CbrtOp, math.CeilOp, math.CosOp, math.CoshOp, math.ErfOp, math.ErfcOp),
    *(math.ExpOp, math.Exp2Op, math.ExpM1Op, math.FloorOp, math.LogOp, math.Log10Op),
    *(math.Log1pOp, math.Log2Op, math.RsqrtOp, math.SinOp, math.SinhOp, math.TanOp, math.TanhOp),
)

SHARED_FUNCTIONS: dict[type[Operation], str] = {
    arith.RemfOp: "fmod",
    math.PowFOp: "pow",
    **{kind: kind.name.removeprefix("math.") for kind in _NAMED_LIKE_OPS},
}
"""The stem of each op's function, in both vendors' libraries."""


def float_type(op: Operation) -> Attribute | None:
    """The element type that `op` computes on, if the libraries know it."""
    type = element_of(op.operands[0].type)
    return type if type in (f16, bf16, f32, f64) else None


def allows_approximation(op: Operation) -> bool:
    flags = op.properties.get("fastmath")
    return isinstance(flags, arith.FastMathFlagsAttr) and "afn" in flags.data


def call_library(
    rewriter: ConversionRewriter,
    op: Operation,
    name: str,
    arguments: Sequence[SSAValue],
    output: Attribute | None,
) -> Sequence[SSAValue]:
    """Call a library function. As in MLIR, it is declared right before its first caller."""
    return call_function(rewriter, name, arguments, output, InsertPoint.before(function_around(op)))


def lower_to_call(
    op: Operation, rewriter: ConversionRewriter, name: str, precision: Attribute
) -> Sequence[SSAValue]:
    """Lower `op` to calls of the function `name`, which computes in `precision`."""
    is_test = element_of(op.results[0].type) == i1

    def call(arguments: Sequence[SSAValue]) -> Sequence[SSAValue]:
        (result,) = call_library(rewriter, op, name, arguments, i32 if is_test else precision)
        if is_test:
            result = rewriter.emit(llvm.ICmpOp(result, integer_constant(rewriter, 0, i32), "ne"))
        return [result]

    return in_precision(op, rewriter, call, precision)


def lower_integer_power(
    op: math.FPowIOp, rewriter: ConversionRewriter, name: str, precision: Attribute, power: str
) -> Sequence[SSAValue]:
    """
    Lower a power to `name`, which takes an i32 exponent, or a wider one to `power` of two f64.
    """
    exponent = rewriter.types.convert(element_of(op.operands[1].type))
    is_wide = isinstance(exponent, IntegerType) and exponent.bitwidth > 32

    def call(arguments: Sequence[SSAValue]) -> Sequence[SSAValue]:
        base, count = arguments
        if is_wide:
            count = rewriter.emit(llvm.SIToFPOp(count, f64))
        elif exponent != i32:
            count = rewriter.emit(llvm.SExtOp(count, i32))
        return call_library(rewriter, op, power if is_wide else name, [base, count], base.type)

    return in_precision(op, rewriter, call, f64 if is_wide else precision)


def in_precision(
    op: Operation, rewriter: ConversionRewriter, rule: ScalarRule, precision: Attribute
) -> Sequence[SSAValue]:
    """Apply `rule` to each element of the operands, with floats widened to `precision`."""
    emit, types = rewriter.emit, rewriter.types

    def widened(value: SSAValue) -> SSAValue:
        is_narrow = llvm.is_float(value.type) and value.type != precision
        return emit(llvm.FPExtOp(value, precision)) if is_narrow else value

    def narrowed(value: SSAValue, original: Attribute) -> SSAValue:
        type = types.convert(element_of(original))
        return value if value.type == type else emit(llvm.FPTruncOp(value, type))

    def apply(scalars: Sequence[SSAValue]) -> Sequence[SSAValue]:
        return list(map(narrowed, rule(list(map(widened, scalars))), op.result_types))

    operands = rewriter.lowered_all(op.operands)
    return per_element(rewriter, operands, types.convert_all(op.result_types), apply)
