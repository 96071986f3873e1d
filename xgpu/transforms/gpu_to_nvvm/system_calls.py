"""Printing and assertions, through the CUDA driver's `vprintf` and `__assertfail`."""

from xdsl.dialects.builtin import (
    ArrayAttr,
    CallSiteLoc,
    IndexType,
    IntegerAttr,
    NameLoc,
    StringAttr,
    i32,
    i64,
)

from xgpu.dialects import gpu, llvm
from xgpu.dialects.core import cf
from xgpu.support.errors import Location
from xgpu.transforms.conversion import (
    ConversionRewriter,
    Replacement,
    RuleSet,
    declare_function,
    integer_constant,
)
from xgpu.transforms.conversion.control_flow import guarded
from xgpu.transforms.gpu_common.placement import stack_slot
from xgpu.transforms.gpu_common.printf import FORMAT_PREFIX, promoted_arguments
from xgpu.transforms.gpu_common.strings import string_constant

RULES = RuleSet[[]]()

_POINTER = llvm.PointerType()


@RULES.on(gpu.PrintfOp)
def lower_printf(op: gpu.PrintfOp, rewriter: ConversionRewriter) -> Replacement:
    vprintf = declare_function(rewriter, "vprintf", [_POINTER, _POINTER], i32)
    format = string_constant(rewriter, FORMAT_PREFIX, op.format.data)
    arguments = list(promoted_arguments(op, rewriter))
    record = llvm.StructType([argument.type for argument in arguments])
    buffer = stack_slot(rewriter, op, record, llvm.ConstantOp(IntegerAttr(1, IndexType()), i64))
    for index, argument in enumerate(arguments):
        rewriter.insert(
            llvm.StoreOp(argument, rewriter.emit(llvm.GEPOp(buffer, record, [0, index])))
        )
    rewriter.insert(llvm.CallOp.to(vprintf, [format, buffer]))
    return ()


@RULES.on(cf.AssertOp)
def lower_assert(op: cf.AssertOp, rewriter: ConversionRewriter) -> Replacement:
    inputs = [_POINTER, _POINTER, i32, _POINTER, i64]
    fail = declare_function(rewriter, "__assertfail", inputs)
    fail.properties["passthrough"] = ArrayAttr([StringAttr("noreturn")])
    site = op.location
    while isinstance(site, CallSiteLoc):
        site = site.callee
    function_name = site.desc.data if isinstance(site, NameLoc) else "(unknown)"
    file_name, line, _ = Location.within(site) or ("(unknown)", 0, 0)
    with guarded(rewriter, op, rewriter.lowered(op.arg), when=False):
        message = string_constant(rewriter, "assert_message_", op.msg.data)
        file = string_constant(rewriter, "assert_file_", file_name)
        function = string_constant(rewriter, "assert_func_", function_name)
        number, char_size = (
            integer_constant(rewriter, line, i32),
            integer_constant(rewriter, 1, i64),
        )
        rewriter.insert(llvm.CallOp.to(fail, [message, file, number, function, char_size]))
    return ()
