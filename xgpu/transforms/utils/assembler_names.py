"""Fits MLIR's symbol names, which can be any string, to a chip's assembler."""

import re

from xdsl.dialects.builtin import StringAttr, SymbolRefAttr

from xgpu.analysis.functions import is_kernel
from xgpu.dialects import gpu, llvm
from xgpu.dialects.utils import SymbolNamer, rename_references
from xgpu.support.errors import Error
from xgpu.targets import NVIDIA, Chip

_PTX_NAME = re.compile(r"(?!WARP_SZ$)(?:[a-zA-Z]|[_$](?=.))[\w$]*", re.ASCII)
# LLVM keeps a prefix for its intrinsics, and takes a leading \01 for an order not to mangle.
_ELF_NAME = re.compile(r"(?!llvm\.|\.L|\x01)[^\0\ud800-\udfff]+")


def fit_names(module: gpu.ModuleOp, chip: Chip) -> None:
    """Rename symbols that the assembler cannot spell. Such a name on a kernel is an error."""
    valid = _PTX_NAME if chip.vendor == NVIDIA else _ELF_NAME
    namer, renamed = SymbolNamer(module), dict[SymbolRefAttr, SymbolRefAttr]()
    for op in module.body.block.ops:
        if not isinstance(op, llvm.GlobalValueOp) or valid.fullmatch(name := op.sym_name.data):
            continue
        if is_kernel(op):
            hint = "start with a letter, and use only letters, digits, '_' and '$'; "
            hint += "the kernel of a gpu.launch is named after the function around it"
            raise Error.at(op, f"a kernel for {chip.name} cannot have the name {name!r}", hint=hint)
        if not _is_named_by_others(op):
            new = namer.unique("_" + (re.sub(r"[^\w$]", "_", name, flags=re.ASCII) or "_"))
            op.sym_name, renamed[SymbolRefAttr(name)] = StringAttr(new), SymbolRefAttr(new)
    if renamed:
        rename_references(module, lambda reference: renamed.get(reference, reference))


def _is_named_by_others(op: llvm.GlobalValueOp) -> bool:
    if isinstance(op, llvm.FuncOp):
        return op.is_declaration
    return op.sym_name.data.startswith("llvm.")  # such as llvm.used
