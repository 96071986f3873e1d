"""xgpu's dialects. Each is imported when a module first uses it."""

from collections.abc import Callable
from functools import partial
from importlib import import_module

from xdsl.context import Context
from xdsl.dialects import get_all_dialects
from xdsl.ir import Dialect

_OWN = ("amdgpu", "gpu", "llvm", "nvvm", "rocdl")
_CORE = (
    "affine",
    "arith",
    "cf",
    "complex",
    "dlti",
    "func",
    "index",
    "math",
    "memref",
    "scf",
    "ub",
    "vector",
)


def _load(module: str) -> Dialect:
    return import_module(module).DIALECT


DIALECTS: dict[str, Callable[[], Dialect]] = {
    **{name: partial(_load, f"xgpu.dialects.{name}") for name in _OWN},
    **{name: partial(_load, f"xgpu.dialects.core.{name}") for name in _CORE},
}


def make_context(*, allow_unregistered: bool = False) -> Context:
    """An xDSL context with xgpu's dialects, and xDSL's own for the rest."""
    context = Context(allow_unregistered=allow_unregistered)
    for name, factory in (get_all_dialects() | DIALECTS).items():
        context.register_dialect(name, factory)
    context.load_registered_dialect("builtin")
    return context
