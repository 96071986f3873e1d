"""Puts the types that users' types stand for into the signatures that the runtime reads."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from xdsl.builder import Builder
from xdsl.dialects.builtin import FunctionType, UnrealizedConversionCastOp
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.rewriter import InsertPoint

from xgpu.analysis.functions import is_kernel
from xgpu.dialects import gpu
from xgpu.dialects.core import func
from xgpu.support.errors import blaming
from xgpu.xdsl_ext.internals import change_type

Substitute: TypeAlias = Callable[[Attribute], Attribute]


def retype_kernels(module: Operation, substitute: Substitute) -> None:
    """Change each kernel's parameters and each launch's operands. Casts keep the rest as it is."""
    for op in list(module.walk()):
        if isinstance(op, gpu.LaunchFuncOp):
            with blaming(op):
                for position, value in enumerate(op.operands):
                    if (type := substitute(value.type)) != value.type:
                        op.operands[position] = _cast(InsertPoint.before(op), op, value, type)
        elif isinstance(op, gpu.FuncOp | func.FuncOp) and is_kernel(op):
            with blaming(op):
                _retype_parameters(op, substitute)


def _retype_parameters(kernel: gpu.FuncOp | func.FuncOp, substitute: Substitute) -> None:
    if (signature := _substituted(kernel.function_type, substitute)) == kernel.function_type:
        return
    kernel.function_type = signature
    if (entry := kernel.body.first_block) is None:
        return
    for argument, new in zip(entry.args, signature.inputs, strict=False):
        if (old := argument.type) != new:
            change_type(argument, new)
            typed = _cast(InsertPoint.at_start(entry), kernel, argument, old)
            argument.replace_uses_with_if(typed, lambda use, v=typed: use.operation is not v.owner)


def wrapper_of(function: func.FuncOp, name: str, substitute: Substitute) -> func.FuncOp | None:
    """A function that calls `function`, or `None` if their signatures would be the same."""
    given = function.function_type
    if (signature := _substituted(given, substitute)) == given:
        return None
    end = InsertPoint.at_end(block := Block(arg_types=signature.inputs))

    def cast_all(values: Sequence[SSAValue], types: Sequence[Attribute]) -> list[SSAValue]:
        return [_cast(end, function, *pair) for pair in zip(values, types, strict=True)]

    arguments = cast_all(block.args, given.inputs.data)
    call = Builder(end).insert(func.CallOp(function.sym_name.data, arguments, given.outputs.data))
    Builder(end).insert(func.ReturnOp(*cast_all(call.results, signature.outputs.data)))
    wrapper = func.FuncOp(name, signature, Region(block))
    wrapper.location = function.location
    return wrapper


def _substituted(signature: FunctionType, substitute: Substitute) -> FunctionType:
    inputs, outputs = (
        list(map(substitute, each)) for each in (signature.inputs, signature.outputs)
    )
    return FunctionType.from_lists(inputs, outputs)


def _cast(point: InsertPoint, cause: Operation, value: SSAValue, type: Attribute) -> SSAValue:
    if value.type == type:
        return value
    op, result = UnrealizedConversionCastOp.cast_one(value, type)
    Builder(point).insert(op).location = cause.location
    return result
