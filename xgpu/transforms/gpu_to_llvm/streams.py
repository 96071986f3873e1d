"""Tokens become streams and events, on which kernels are launched."""

from math import prod

from xdsl.dialects.builtin import AnyFloat, IntegerType, SymbolRefAttr
from xdsl.ir import Operation, SSAValue
from xdsl.irdl import operand_def, result_def
from xdsl.rewriter import InsertPoint, Rewriter

from xgpu.dialects import gpu, llvm
from xgpu.dialects.core import memref
from xgpu.dialects.utils import DialectOp, lookup_symbol
from xgpu.support.errors import Error, Note, warn
from xgpu.transforms.base import ops_within
from xgpu.transforms.conversion import (
    ConversionRewriter,
    Replacement,
    RuleSet,
    index_constant,
    unpack_argument,
)
from xgpu.transforms.gpu_common.argument_attributes import still_passed

from .calls import POINTER, Settings, call

RULES = RuleSet[[Settings]]()


def _is_stream(token: SSAValue) -> bool:
    """
    Whether a token is a stream. One from elsewhere, such as a function's argument, is an event.
    """
    owner = token.owner
    return isinstance(owner, llvm.CallOp) and owner.callee == SymbolRefAttr("mgpuStreamCreate")


class _RecordOp(DialectOp, op="gpu.record"):
    """Marks the point in a stream that a token stands for. It lasts only for this pass."""

    token = operand_def(gpu.AsyncTokenType)
    event = result_def(gpu.AsyncTokenType)


def mark_events(root: Operation) -> None:
    """Let each `gpu.wait async` join events, so that it does not wait for later work too."""
    for wait in ops_within(root, gpu.WaitOp):
        for index, token in enumerate(wait.operands if wait.asyncToken is not None else ()):
            if isinstance(token.owner, Operation):
                record = _RecordOp(operands=[token], result_types=[token.type])
                record.location = wait.location
                Rewriter.insert_op(record, InsertPoint.after(token.owner))
                wait.operands[index] = record.event


@RULES.on(_RecordOp)
def lower_record(op: _RecordOp, rewriter: ConversionRewriter, _: Settings) -> Replacement:
    if not _is_stream(token := rewriter.lowered(op.token)):
        return token
    (event,) = call(rewriter, "mgpuEventCreate", returns=POINTER)
    call(rewriter, "mgpuEventRecord", event, token)
    return event


@RULES.on(gpu.WaitOp)
def lower_wait(op: gpu.WaitOp, rewriter: ConversionRewriter, _: Settings) -> Replacement:
    if op.asyncToken is None:
        for token in rewriter.lowered_all(op.asyncDependencies):
            kind = "Stream" if _is_stream(token) else "Event"
            call(rewriter, f"mgpu{kind}Synchronize", token)
            call(rewriter, f"mgpu{kind}Destroy", token)
        return ()
    events = rewriter.lowered_all(op.asyncDependencies)
    (stream,) = call(rewriter, "mgpuStreamCreate", returns=POINTER)
    for event in events:
        call(rewriter, "mgpuStreamWaitEvent", stream, event)
    for event in events:
        call(rewriter, "mgpuEventDestroy", event)
    return stream


@RULES.on(gpu.LaunchFuncOp)
def lower_launch(
    op: gpu.LaunchFuncOp, rewriter: ConversionRewriter, settings: Settings
) -> Replacement:
    if op.asyncToken is None and all(llvm.is_compatible(type) for type in op.operand_types):
        return None
    if len(op.asyncDependencies) > (op.asyncToken is not None):
        raise Error.at(
            op,
            "cannot lower a launch that waits for several tokens, or for one without being async",
            hint="wait for them with a gpu.wait before it",
        )
    stream = op.asyncObject and rewriter.lowered(op.asyncObject)
    if op.asyncDependencies:
        stream = rewriter.lowered(op.asyncDependencies[0])
    elif op.asyncToken is not None:
        (stream,) = call(rewriter, "mgpuStreamCreate", returns=POINTER)
    arguments: list[SSAValue] = []
    for value in op.kernelOperands:
        arguments += unpack_argument(rewriter, value, settings.bare_pointers_for_kernels or None)
        if settings.intersperse_sizes:
            arguments.append(index_constant(rewriter, _static_bytes(value, settings)))
    arguments = still_passed(op, arguments)
    shared_bytes = op.dynamicSharedMemorySize
    rewriter.insert(
        gpu.LaunchFuncOp(
            op.kernel,
            rewriter.lowered_all(op.grid_size),
            rewriter.lowered_all(op.block_size),
            arguments,
            cluster=rewriter.lowered_all(op.cluster_size),
            dynamic_shared_bytes=shared_bytes and rewriter.lowered(shared_bytes),
            stream=stream,
        )
    )
    return () if op.asyncToken is None else stream


def _static_bytes(value: SSAValue, settings: Settings) -> int:
    type = memref.as_ranked(value.type)
    if type is not None and settings.bare_pointers_for_kernels:
        element = type.element_type
        if isinstance(element, IntegerType | AnyFloat) and element.bitwidth % 8 == 0:
            return prod(type.get_shape()) * element.bitwidth // 8
    raise Error(
        f"cannot pass the size of {value.type} to a kernel",
        hint="'intersperse-sizes-for-kernels' needs bare pointers to memrefs of whole bytes",
    )


def check_parameters(launch: gpu.LaunchFuncOp) -> None:
    """Check a launch against its kernel, which another pass lowered, perhaps with other options."""
    container = launch.container()
    kernel = container and lookup_symbol(container, launch.kernel)
    if (
        isinstance(kernel, gpu.FuncOp)
        and launch.kernelOperands.types != kernel.function_type.inputs.data
    ):
        hint = "run convert-gpu-to-nvvm or convert-gpu-to-rocdl first"
        raise Error.at(launch, f"{launch.kernel} must be lowered before its launch", hint=hint)
    if not isinstance(kernel, llvm.FuncOp):
        return
    passed, taken = launch.kernelOperands.types, kernel.function_type.inputs
    if len(passed) != len(taken):
        warn(
            launch,
            f"passes {len(passed)} values, but {launch.kernel} takes {len(taken)}; "
            "use bare pointers for both or for neither",
        )
        return
    for index, (one, other) in enumerate(zip(passed, taken, strict=True)):
        if isinstance(one, IntegerType) and isinstance(other, IntegerType) and one != other:
            raise Error.at(
                launch,
                f"passes {one} as value #{index}, but {launch.kernel} takes {other}",
                hint="give the host the kernel's index width, with a dlti.dl_spec on the module",
                notes=[Note.at(kernel, "the kernel is here")],
            )
