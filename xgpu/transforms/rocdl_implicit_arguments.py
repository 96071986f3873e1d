"""Reads AMD's block and grid sizes where the runtime puts them, so that they need no library."""

from dataclasses import dataclass
from typing import ClassVar, cast

from xdsl.dialects.builtin import IntegerAttr, IntegerType, i8, i16, i32
from xdsl.ir import Operation, SSAValue
from xdsl.utils.hints import isa

from xgpu.dialects import gpu, llvm, rocdl
from xgpu.targets import AMD
from xgpu.transforms.base import DevicePass, ops_within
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
class ReadImplicitArgumentsPass(ConversionPass, DevicePass):
    """
    Replaces `rocdl.workgroup.dim.*` and `rocdl.grid.dim.*`, which become calls into ockl, with
    loads from the kernel's implicit arguments. A module for code object version 4, which has
    none, stays as it is.
    """

    name: ClassVar[str] = "rocdl-read-implicit-arguments"

    def run(self, root: Operation) -> None:
        old = filter(_is_for_version_4, ops_within(root, gpu.ModuleOp))
        kept = {op for module in old for op in module.walk()}
        convert(root, [*self.patterns, RULES.where(lambda op: op not in kept)])


def _is_for_version_4(module: gpu.ModuleOp) -> bool:
    """A module flag overrides the targets, as it does when code is generated."""
    lists = (op.flags for op in module.body.block.ops if isinstance(op, llvm.ModuleFlagsOp))
    for flag in (flag for flags in lists for flag in flags):
        if flag.key.data == "amdhsa_code_object_version" and isa(flag.value, IntegerAttr):
            return flag.value.value.data == 400
    targets = (each for each in module.targets or () if isinstance(each, rocdl.TargetAttr))
    return any(target.abi.data == "400" for target in targets)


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
