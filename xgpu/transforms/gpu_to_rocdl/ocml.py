"""Math ops as calls into AMD's ocml, where LLVM has no instruction for them."""

from collections.abc import Sequence

from xdsl.dialects.builtin import bf16, f16, f32
from xdsl.ir import Attribute, Operation, SSAValue

from xgpu.dialects import llvm, rocdl
from xgpu.dialects.core import math
from xgpu.transforms.conversion import ConversionRewriter, Replacement, RuleSet
from xgpu.transforms.gpu_common.math_calls import (
    SHARED_FUNCTIONS,
    float_type,
    in_precision,
    lower_integer_power,
    lower_to_call,
)
from xgpu.transforms.to_llvm.common import fastmath_of

RULES = RuleSet[[]]()
LIBRARY_RULES = RuleSet[[]]()
"""Those of `RULES` that call ocml."""
MEDIAN_RULES = RuleSet[[]]()

_SINGLE_PRECISION_INTRINSICS = {math.ExpOp: llvm.ExpOp, math.LogOp: llvm.LogOp}


def _function(op: Operation, stem: str) -> tuple[str, Attribute]:
    """The name and the precision of the ocml function for an op. ocml has no bf16."""
    type = float_type(op)
    precision = f32 if type is None or type == bf16 else type
    return f"__ocml_{stem}_{precision}", precision


def _has_intrinsic(op: Operation) -> bool:
    return type(op) in _SINGLE_PRECISION_INTRINSICS and float_type(op) in (bf16, f32)


@RULES.on(*_SINGLE_PRECISION_INTRINSICS)
def lower_to_intrinsic(op: math.ExpOp | math.LogOp, rewriter: ConversionRewriter) -> Replacement:
    flags = fastmath_of(op)

    def call(arguments: Sequence[SSAValue]) -> Sequence[SSAValue]:
        return [rewriter.emit(_SINGLE_PRECISION_INTRINSICS[type(op)](arguments[0], fastmath=flags))]

    return in_precision(op, rewriter, call, f32) if _has_intrinsic(op) else None


@RULES.on(*SHARED_FUNCTIONS)
@LIBRARY_RULES.on(*SHARED_FUNCTIONS)
def lower_function(op: Operation, rewriter: ConversionRewriter) -> Replacement:
    if float_type(op) is None or _has_intrinsic(op):
        return None
    return lower_to_call(op, rewriter, *_function(op, SHARED_FUNCTIONS[type(op)]))


@RULES.on(math.FPowIOp)
@LIBRARY_RULES.on(math.FPowIOp)
def lower_fpowi(op: math.FPowIOp, rewriter: ConversionRewriter) -> Replacement:
    function = _function(op, "pown")
    return float_type(op) and lower_integer_power(op, rewriter, *function, "__ocml_pow_f64")


@RULES.on(math.SincosOp)
def lower_sincos(op: math.SincosOp, rewriter: ConversionRewriter) -> Replacement:
    """Call ocml, as LLVM's intrinsic is a rough approximation in f32 and has no lowering in f64."""
    if float_type(op) is None:
        return None
    return [rewriter.emit(kind(op.operands[0])) for kind in (math.SinOp, math.CosOp)]


@MEDIAN_RULES.on(math.ClampFOp)
def lower_clampf(op: math.ClampFOp, rewriter: ConversionRewriter) -> Replacement:
    """Clamp element by element, because LLVM has no lowering for the median of vectors."""
    if (type := float_type(op)) is None or type not in (f16, f32):
        return None
    return in_precision(op, rewriter, lambda three: [rewriter.emit(rocdl.FMed3Op(*three))], type)
