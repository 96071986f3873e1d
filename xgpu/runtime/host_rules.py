"""Lowers the host ops that xgpu's runtime carries out, or checks, itself."""

from math import prod

from xdsl.dialects.builtin import IndexType, f32, f64, i32
from xdsl.ir import Operation, SSAValue

from xgpu.dialects import gpu, llvm
from xgpu.dialects.core import cf, math, memref
from xgpu.support.errors import Location
from xgpu.transforms.conversion import (
    ConversionRewriter,
    Replacement,
    RuleSet,
    integer_constant,
    size_in_bytes,
    unpack_argument,
)
from xgpu.transforms.gpu_common.argument_attributes import still_passed
from xgpu.transforms.gpu_common.math_calls import float_type, lower_to_call
from xgpu.transforms.gpu_to_llvm.calls import POINTER, results

from .host_code import ASSERT, CHECK_SIZE, COPY, FILL, LAUNCH
from .host_externals import Externals
from .mlir_types import describe_scalar

_LARGE_COUNT = 2**32
"""The count of elements below which a size in bytes cannot wrap."""

RULES = RuleSet[[Externals]]()


@RULES.on(gpu.LaunchFuncOp)
def lower_launch(
    op: gpu.LaunchFuncOp, rewriter: ConversionRewriter, externals: Externals
) -> Replacement:
    shared_bytes = op.dynamicSharedMemorySize
    arguments = rewriter.lowered_all(
        (*op.grid_size, *op.block_size, *(op.cluster_size or op.grid_size))
    )
    arguments.append(
        rewriter.lowered(shared_bytes) if shared_bytes else integer_constant(rewriter, 0, i32)
    )
    bare = op.kernel_name in externals.bare_kernels
    fields = [
        each for value in op.kernelOperands for each in unpack_argument(rewriter, value, bare)
    ]
    arguments += still_passed(op, fields)
    constants = (op.kernel_name, Location.of(op), op.asyncToken is None, bool(op.cluster_size))
    stream = _stream(op, rewriter)
    rewriter.insert(externals.call(op, LAUNCH, [stream, *arguments], None, *constants))
    return results(op, stream)


@RULES.on(cf.AssertOp)
def lower_assert(
    op: cf.AssertOp, rewriter: ConversionRewriter, externals: Externals
) -> Replacement:
    return externals.call(op, ASSERT, [rewriter.lowered(op.arg)], None, op.msg.data)


@RULES.on(gpu.AllocOp, memref.AllocOp, memref.AllocaOp, memref.ReallocOp)
def check_size(op: Operation, rewriter: ConversionRewriter, externals: Externals) -> Replacement:
    """Insert a check of the size, and decline, so that the usual rule follows."""
    type = memref.ranked_type(op.results[0])
    shape = memref.static_shape(type)
    if prod(size or _LARGE_COUNT for size in shape) >= _LARGE_COUNT:
        indices = [each for each in op.operands if isinstance(each.type, IndexType)]
        sizes = rewriter.lowered_all(indices[: shape.count(None)])
        arguments = [size_in_bytes(rewriter, type.element_type), *sizes]
        rewriter.insert(externals.call(op, CHECK_SIZE, arguments, None, tuple(shape)))
    return None


@RULES.on(gpu.MemcpyOp)
def lower_memcpy(
    op: gpu.MemcpyOp, rewriter: ConversionRewriter, externals: Externals
) -> Replacement:
    return results(op, _copy(op, op.dst, op.src, rewriter, externals))


@RULES.on(memref.CopyOp)
def lower_copy(
    op: memref.CopyOp, rewriter: ConversionRewriter, externals: Externals
) -> Replacement:
    """Lower a copy of dynamic shape. Static shapes agree, and native code is quicker for them."""
    types = [memref.as_ranked(each.type) for each in op.operands]
    if None in types or not any(None in memref.static_shape(each) for each in types if each):
        return None
    source, destination = op.operands
    _copy(op, destination, source, rewriter, externals)
    return ()


def _copy(
    op: Operation,
    destination: SSAValue,
    source: SSAValue,
    rewriter: ConversionRewriter,
    externals: Externals,
) -> SSAValue:
    """Gives the stream of the copy."""
    stream = _stream(op, rewriter)
    size = size_in_bytes(rewriter, memref.ranked_type(source).element_type)
    fields = [*unpack_argument(rewriter, destination), *unpack_argument(rewriter, source)]
    rewriter.insert(externals.call(op, COPY, [stream, size, *fields], None, op.name))
    return stream


@RULES.on(gpu.MemsetOp)
def lower_memset(
    op: gpu.MemsetOp, rewriter: ConversionRewriter, externals: Externals
) -> Replacement:
    value, size = rewriter.lowered(op.value), size_in_bytes(rewriter, op.value.type)
    bits = describe_scalar(value.type).bits
    stream = _stream(op, rewriter)
    arguments = [stream, size, value, *unpack_argument(rewriter, op.dst)]
    rewriter.insert(externals.call(op, FILL, arguments, None, bits))
    return results(op, stream)


def _stream(op: Operation, rewriter: ConversionRewriter) -> SSAValue:
    """The stream that `op` runs on, or null if it blocks the host."""
    if isinstance(op, gpu.AsyncOp) and op.asyncDependencies:
        return rewriter.lowered(op.asyncDependencies[0])
    if isinstance(op, gpu.LaunchFuncOp) and op.asyncObject and op.asyncObject.type == POINTER:
        return rewriter.lowered(op.asyncObject)
    return rewriter.emit(llvm.ZeroOp(POINTER))


@RULES.on(math.AcoshOp, math.AsinhOp, math.AtanhOp, math.CbrtOp, math.ErfOp, math.ErfcOp)
@RULES.on(math.ExpM1Op, math.Log1pOp)
def lower_to_c_library(op: Operation, rewriter: ConversionRewriter, _: Externals) -> Replacement:
    """Call C for ops that LLVM has no intrinsic for, or whose formula is inexact near zero."""
    if (type := float_type(op)) is None:
        return None
    name = op.name.removeprefix("math.")
    return lower_to_call(op, rewriter, *((name, f64) if type == f64 else (f"{name}f", f32)))
