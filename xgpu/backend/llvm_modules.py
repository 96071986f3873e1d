"""Makes llvmlite's modules so that each is freed before its context."""

# llvmlite has no type annotations.
# pyright: basic

import weakref
from typing import Any

import llvmlite.binding as llvm


def parse(source: str | bytes, context: Any) -> Any:
    """The module of text or bitcode."""
    read = llvm.parse_assembly if isinstance(source, str) else llvm.parse_bitcode
    module = read(source, context)
    # Were both in one garbage cycle, the context could go first, and the module be freed twice.
    weakref.finalize(module, id, context).atexit = False
    return module
