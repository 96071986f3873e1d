"""Conversions of the core dialects to the llvm dialect."""
