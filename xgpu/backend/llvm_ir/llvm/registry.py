"""Where the rules of the llvm dialect are filed."""

from xgpu.backend.llvm_ir.extension import Extension

EXTENSION = Extension()
