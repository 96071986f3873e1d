"""Prints the llvm, nvvm and rocdl dialects as the text of LLVM IR."""

from .translation import to_llvm_ir

__all__ = ["to_llvm_ir"]
