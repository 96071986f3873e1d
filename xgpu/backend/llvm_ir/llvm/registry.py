"""The extension in which the llvm dialect's rules are registered."""

from xgpu.backend.llvm_ir.extension import Extension

EXTENSION = Extension()
