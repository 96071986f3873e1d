"""`vector.print`, as calls of the functions of MLIR's runner library."""

from xdsl.dialects.builtin import (
    IntegerType,
    Signedness,
    bf16,
    f16,
    f32,
    f64,
    i16,
    i32,
    i64,
)
from xdsl.ir import SSAValue
from xdsl.utils.hints import isa

from xgpu.dialects import llvm
from xgpu.dialects.core import arith, vector
from xgpu.dialects.core.vector import Punctuation
from xgpu.dialects.utils import as_vector
from xgpu.support.errors import Error
from xgpu.transforms.conversion import (
    ConversionRewriter,
    Replacement,
    call_function,
    host_string,
    integer_constant,
)

from .builder import Builder
from .rules import RULES, rewrite

_FLOAT_SEMANTICS = {
    "f8E5M2": 7,
    "f8E5M2FNUZ": 8,
    "f8E4M3": 9,
    "f8E4M3FN": 10,
    "f8E4M3FNUZ": 11,
    "f8E4M3B11FNUZ": 12,
    "f8E3M4": 13,
    "f8E8M0FNU": 15,
    "f6E3M2FN": 16,
    "f6E2M3FN": 17,
    "f4E2M1FN": 18,
}
"""How LLVM's `APFloat` numbers the small formats."""


@rewrite(vector.PrintOp)
def unroll_print(op: vector.PrintOp, rewriter: ConversionRewriter) -> Replacement:
    if op.source is None or as_vector(op.source.type) is None:
        return None
    build, shape = Builder(rewriter), vector.shape_of(op.source)
    parts = [build.extract(op.source, at) for at in range(shape[0])] if shape else []
    *leading, last = parts or [build.extract(op.source)]
    rewriter.insert(vector.PrintOp(None, Punctuation.OPEN))
    rewriter.insert([vector.PrintOp(part, Punctuation.COMMA) for part in leading])
    rewriter.insert(vector.PrintOp(last, Punctuation.CLOSE))
    return vector.PrintOp(None, op.punctuation.data)


def _print_scalar(rewriter: ConversionRewriter, original: SSAValue) -> None:
    emit, type, value = rewriter.emit, original.type, rewriter.lowered(original)
    if type in (f32, f64):
        call_function(rewriter, f"print{type.name.upper()}", [value])
    elif type in (f16, bf16):
        call_function(rewriter, f"print{type.name.upper()}", [emit(llvm.BitcastOp(value, i16))])
    elif type.name in _FLOAT_SEMANTICS:
        semantics = integer_constant(rewriter, _FLOAT_SEMANTICS[type.name], i32)
        call_function(rewriter, "printApFloat", [semantics, emit(llvm.ZExtOp(value, i64))])
    elif isa(value.type, IntegerType) and (bits := value.type.bitwidth) <= 64:
        is_signed = isa(type, IntegerType) and type.signedness.data is not Signedness.UNSIGNED
        if bits < 64:
            value = emit((arith.ExtSIOp if is_signed and bits > 1 else arith.ExtUIOp)(value, i64))
        call_function(rewriter, "printI64" if is_signed else "printU64", [value])
    else:
        raise Error(f"cannot print a value of type {type}")


@RULES.on(vector.PrintOp)
def lower_print(op: vector.PrintOp, rewriter: ConversionRewriter) -> Replacement:
    if rewriter.is_on_device:
        raise Error("'vector.print' works only in host code", hint="use gpu.printf")
    if op.source is not None:
        _print_scalar(rewriter, op.source)
    if op.string_literal is not None:
        text = host_string(rewriter, "vector_print_str", op.string_literal.data)
        call_function(rewriter, "printString", [text])
    elif op.punctuation.data is not Punctuation.NONE:
        call_function(rewriter, f"print{op.punctuation.data.value.title()}", [])
    return ()
