"""Reads AMD's block and grid sizes where the runtime puts them, so that they need no library."""

from dataclasses import dataclass
from typing import ClassVar, cast

from xdsl.dialects.builtin import IntegerType, i8, i16, i32
from xdsl.ir import Operation, SSAValue

from xgpu.dialects import llvm, rocdl
from xgpu.targets import AMD
from xgpu.transforms.conversion import (
    ConversionPass,
    ConversionRewriter,
    RuleSet,
    convert,
    integer_constant,
    resize,
)

RULES = RuleSet[[]]()


@dataclass(frozen=True)
class ReadImplicitArgumentsPass(ConversionPass):
    """
    Replaces `rocdl.workgroup.dim.*` and `rocdl.grid.dim.*`, which become calls into ockl, with
    loads from the kernel's implicit arguments. It needs code object version 5 or later.
    """

    name: ClassVar[str] = "rocdl-read-implicit-arguments"

    def run(self, root: Operation) -> None:
        convert(root, [*self.patterns, RULES])


@RULES.on(rocdl.BlockDimOp, rocdl.GridDimOp)
def load_size(op: rocdl.BlockDimOp | rocdl.GridDimOp, rewriter: ConversionRewriter) -> SSAValue:
    emit = rewriter.emit
    start, type = (12, i16) if isinstance(op, rocdl.BlockDimOp) else (0, i32)
    pointer = llvm.PointerType(AMD.constant_space)
    arguments = emit(llvm.CallIntrinsicOp("llvm.amdgcn.implicitarg.ptr", [], pointer))
    offset = start + op.axis * type.size
    address = emit(llvm.GEPOp(arguments, i8, [offset], no_wrap=llvm.GEPNoWrap.INBOUNDS))
    size = emit(llvm.LoadOp(address, type, alignment=type.size, invariant=True))
    wanted = cast(IntegerType, op.res.type)
    size = resize(rewriter, size, wanted)
    if op.range is not None and op.range.bounds[0] < op.range.bounds[1]:
        for end, predicate in zip(op.range.bounds, ("uge", "ult"), strict=True):
            holds = emit(llvm.ICmpOp(size, integer_constant(rewriter, end, wanted), predicate))
            rewriter.insert(llvm.AssumeOp(holds))
    return size
