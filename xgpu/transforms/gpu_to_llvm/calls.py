"""The settings and the runtime calls that the rules for host ops share."""

from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.ir import Attribute, SSAValue
from xdsl.rewriter import InsertPoint

from xgpu.dialects import gpu, llvm
from xgpu.transforms.conversion import ConversionRewriter, call_function

POINTER = llvm.PointerType()


@dataclass(frozen=True)
class Settings:
    bare_pointers_for_kernels: bool = False
    intersperse_sizes: bool = False
    for_own_runtime: bool = False
    """
    Whether the code is for xgpu's runtime, which runs in order and so takes more ops than MLIR's.
    """


def call(
    rewriter: ConversionRewriter, name: str, *arguments: SSAValue, returns: Attribute | None = None
) -> Sequence[SSAValue]:
    """Call a function of the runtime library, which is declared at the end of the module."""
    end = InsertPoint.at_end(rewriter.symbol_table().regions[0].block)
    return call_function(rewriter, name, arguments, returns, end)


def has_stream(op: gpu.AsyncOp) -> bool:
    """Whether the op takes one token and gives one."""
    return op.asyncToken is not None and len(op.asyncDependencies) == 1


def stream_of(op: gpu.AsyncOp, rewriter: ConversionRewriter, settings: Settings) -> SSAValue | None:
    """The stream that an op runs on; `None` if it cannot be lowered."""
    if has_stream(op):
        return rewriter.lowered(op.asyncDependencies[0])
    return rewriter.emit(llvm.ZeroOp(POINTER)) if settings.for_own_runtime else None


def results(op: gpu.AsyncOp, stream: SSAValue, *values: SSAValue) -> Sequence[SSAValue]:
    return values if op.asyncToken is None else (*values, stream)
