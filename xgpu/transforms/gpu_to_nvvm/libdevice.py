"""Math ops as calls into NVIDIA's libdevice. It has no half precision, so that widens to f32."""

from collections.abc import Sequence

from xdsl.dialects.builtin import f32, f64, i32
from xdsl.ir import Attribute, Operation, SSAValue

from xgpu.dialects import llvm
from xgpu.dialects.core import arith, math
from xgpu.dialects.core.elementwise import element_of
from xgpu.transforms.conversion import ConversionRewriter, Replacement, RuleSet
from xgpu.transforms.gpu_common.math_calls import (
    SHARED_FUNCTIONS,
    allows_approximation,
    call_library,
    float_type,
    in_precision,
    lower_integer_power,
    lower_to_call,
)
from xgpu.transforms.gpu_common.placement import stack_slot

RULES = RuleSet[[]]()

_FUNCTIONS: dict[type[Operation], str] = SHARED_FUNCTIONS | {
    arith.MaxnumfOp: "fmax",
    arith.MinnumfOp: "fmin",
    llvm.FRemOp: "fmod",  # NVPTX's own is a division and a product, which are inexact
    math.AbsFOp: "fabs",
    math.CopySignOp: "copysign",
    math.FmaOp: "fma",
    math.RoundEvenOp: "rint",
    math.RoundOp: "round",
    math.SqrtOp: "sqrt",
}

_HAVE_FAST_FORMS = ("cos", "exp", "log", "log10", "log2", "pow", "sin", "sincos", "tan")

_TESTS: dict[type[Operation], tuple[str, str]] = {
    math.IsFiniteOp: ("__nv_finitef", "__nv_isfinited"),
    math.IsInfOp: ("__nv_isinff", "__nv_isinfd"),
    math.IsNaNOp: ("__nv_isnanf", "__nv_isnand"),
}


def _function(op: Operation, stem: str) -> tuple[str, Attribute]:
    """The name and the precision of the libdevice function for an op."""
    if float_type(op) == f64:
        return f"__nv_{stem}", f64
    is_fast = stem in _HAVE_FAST_FORMS and allows_approximation(op)
    return f"__nv_{'fast_' * is_fast}{stem}f", f32


@RULES.on(*_FUNCTIONS)
def lower_function(op: Operation, rewriter: ConversionRewriter) -> Replacement:
    # Widened, it would be rounded twice. LLVM's intrinsic is one instruction.
    if isinstance(op, math.FmaOp) and float_type(op) not in (f32, f64):
        return None
    return float_type(op) and lower_to_call(op, rewriter, *_function(op, _FUNCTIONS[type(op)]))


@RULES.on(*_TESTS)
def lower_test(op: Operation, rewriter: ConversionRewriter) -> Replacement:
    single, double = _TESTS[type(op)]
    function = (double, f64) if float_type(op) == f64 else (single, f32)
    return float_type(op) and lower_to_call(op, rewriter, *function)


@RULES.on(math.FPowIOp)
def lower_fpowi(op: math.FPowIOp, rewriter: ConversionRewriter) -> Replacement:
    return float_type(op) and lower_integer_power(op, rewriter, *_function(op, "powi"), "__nv_pow")


@RULES.on(math.AbsIOp)
def lower_absi(op: math.AbsIOp, rewriter: ConversionRewriter) -> Replacement:
    is_word = element_of(op.operands[0].type) == i32
    return lower_to_call(op, rewriter, "__nv_abs", i32) if is_word else None


@RULES.on(math.SincosOp)
def lower_sincos(op: math.SincosOp, rewriter: ConversionRewriter) -> Replacement:
    if float_type(op) is None:
        return None
    name, precision = _function(op, "sincos")
    slots = [
        stack_slot(rewriter, op, precision, llvm.ConstantOp.integer(1, i32)) for _ in op.results
    ]

    def call(arguments: Sequence[SSAValue]) -> Sequence[SSAValue]:
        call_library(rewriter, op, name, [*arguments, *slots], None)
        return [rewriter.emit(llvm.LoadOp(slot, precision)) for slot in slots]

    return in_precision(op, rewriter, call, precision)
