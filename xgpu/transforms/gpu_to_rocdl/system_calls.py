"""Printing and assertions, through HIP's host calls or OpenCL's `printf`."""

from itertools import islice
from typing import Literal

from xdsl.dialects.builtin import f32, f64, i32, i64
from xdsl.ir import Attribute, SSAValue

from xgpu.dialects import gpu, llvm
from xgpu.dialects.core import cf
from xgpu.support.errors import Error, Location
from xgpu.targets import AMD
from xgpu.transforms.conversion import (
    ConversionRewriter,
    Replacement,
    RuleSet,
    declare_function,
    integer_constant,
)
from xgpu.transforms.conversion.control_flow import guarded
from xgpu.transforms.gpu_common.printf import FORMAT_PREFIX, promoted_arguments
from xgpu.transforms.gpu_common.strings import string_constant, string_size

Runtime = Literal["unknown", "HIP", "OpenCL"]

RULES = RuleSet[[Runtime]]()

_ARGUMENTS_IN_A_CALL = 7


@RULES.on(gpu.PrintfOp)
def lower_printf(op: gpu.PrintfOp, rewriter: ConversionRewriter, runtime: Runtime) -> Replacement:
    if runtime == "unknown":
        raise Error(
            "cannot lower 'gpu.printf' without knowing the runtime",
            hint="give convert-gpu-to-rocdl the option runtime=HIP or runtime=OpenCL",
        )
    (_print_through_host if runtime == "HIP" else _call_printf)(op, rewriter)
    return ()


def _call_printf(op: gpu.PrintfOp, rewriter: ConversionRewriter) -> None:
    type = llvm.FunctionType([llvm.PointerType(AMD.constant_space)], i32, variadic=True)
    rewriter.declare("printf", lambda: llvm.FuncOp("printf", type))
    format = string_constant(rewriter, FORMAT_PREFIX, op.format.data, AMD.constant_space)
    arguments = promoted_arguments(op, rewriter, narrowest_float=f32)
    rewriter.insert(llvm.CallOp("printf", [format, *arguments], i32, variadic_type=type))


def _print_through_host(op: gpu.PrintfOp, rewriter: ConversionRewriter) -> None:
    emit = rewriter.emit

    def declare(stem: str, *inputs: Attribute) -> llvm.FuncOp:
        return declare_function(rewriter, f"__ockl_printf_{stem}", [i64, *inputs], i64)

    begin = declare("begin")
    append = declare("append_args", i32, *[i64] * _ARGUMENTS_IN_A_CALL, i32) if op.args else None
    append_string = declare("append_string_n", llvm.PointerType(), i64, i32)
    zero = integer_constant(rewriter, 0, i64)
    message = emit(llvm.CallOp.to(begin, [zero]))
    format = string_constant(rewriter, FORMAT_PREFIX, op.format.data)
    length = integer_constant(rewriter, string_size(op.format.data), i64)
    last, not_last = integer_constant(rewriter, 1), integer_constant(rewriter, 0)
    left = len(op.args)
    message = emit(
        llvm.CallOp.to(append_string, [message, format, length, not_last if left else last])
    )
    words = (_as_word(rewriter, each) for each in promoted_arguments(op, rewriter))
    while append and left:
        count = integer_constant(rewriter, min(left, _ARGUMENTS_IN_A_CALL))
        group = list(islice(words, _ARGUMENTS_IN_A_CALL))
        left -= len(group)
        group += [zero] * (_ARGUMENTS_IN_A_CALL - len(group))
        message = emit(llvm.CallOp.to(append, [message, count, *group, not_last if left else last]))


def _as_word(rewriter: ConversionRewriter, value: SSAValue) -> SSAValue:
    if value.type == i64:
        return value
    return rewriter.emit((llvm.BitcastOp if value.type == f64 else llvm.ZExtOp)(value, i64))


@RULES.on(cf.AssertOp)
def lower_assert(op: cf.AssertOp, rewriter: ConversionRewriter, runtime: Runtime) -> Replacement:
    with guarded(rewriter, op, rewriter.lowered(op.arg), when=False):
        if runtime != "unknown":
            message = f"{Location.of(op) or '(unknown)'}: Assertion `{op.msg.data}` failed.\n"
            rewriter.insert(gpu.PrintfOp(message.replace("%", "%%")))
        rewriter.insert(llvm.TrapOp())
    return ()
