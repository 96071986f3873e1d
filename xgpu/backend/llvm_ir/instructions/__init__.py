"""The translation of the llvm dialect's instructions. Importing a module registers its rules."""

from . import branches, calls, computation, intrinsics, memory
from .registry import EXTENSION

__all__ = ["EXTENSION", "branches", "calls", "computation", "intrinsics", "memory"]
