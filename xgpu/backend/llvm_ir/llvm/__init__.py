"""The translation of the llvm dialect. Importing a module registers its rules."""

from . import branches, calls, computation, intrinsics, memory, module_level
from .registry import EXTENSION

__all__ = ["EXTENSION", "branches", "calls", "computation", "intrinsics", "memory", "module_level"]
