"""Reads LLVM IR into the llvm, nvvm and rocdl dialects."""

from .module import import_llvm
from .options import ImportOptions

__all__ = ["ImportOptions", "import_llvm"]
