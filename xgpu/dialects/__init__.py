"""xgpu's dialects. Each is imported when a module first uses it."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module

from xdsl.context import Context
from xdsl.dialects import get_all_dialects
from xdsl.ir import Dialect

from xgpu.support import extensions
from xgpu.support.errors import Error
from xgpu.xdsl_ext.context import SearchingContext

_OWN = ("amdgpu", "gpu", "llvm", "nvgpu", "nvvm", "rocdl")
_CORE = (
    "affine",
    "arith",
    "cf",
    "complex",
    "dlti",
    "func",
    "index",
    "linalg",
    "math",
    "memref",
    "scf",
    "stencil",
    "ub",
    "vector",
)


def _load(module: str) -> Dialect:
    return import_module(module).DIALECT


OPEN_DIALECTS: dict[str, Callable[[], Dialect]] = {"test": partial(_load, "xgpu.dialects.test")}
"""Dialects in which, as in MLIR, any name in generic form is an op that stands in for a user's."""

DIALECTS: dict[str, Callable[[], Dialect]] = {
    **{name: partial(_load, f"xgpu.dialects.{name}") for name in _OWN},
    **{name: partial(_load, f"xgpu.dialects.core.{name}") for name in _CORE},
}


def make_context(*, allow_unregistered: bool = False) -> Context:
    """An xDSL context with xgpu's dialects, those of extensions, and xDSL's own for the rest."""
    context = SearchingContext(allow_unregistered=allow_unregistered, search=_installed)
    for name, factory in (get_all_dialects() | OPEN_DIALECTS | DIALECTS | dict(_loaded())).items():
        context.register_dialect(name, factory)
    context.load_registered_dialect("builtin")
    return context


def _loaded() -> Iterator[tuple[str, Callable[[], Dialect]]]:
    for file in extensions.LOADED:
        for name, factory in file.dialects.items():
            if name in (*DIALECTS, "builtin"):
                raise Error(f"{file.name} defines the dialect '{name}', which is xgpu's")
            yield name, extensions.find(name, extensions.LOADED, lambda e: e.dialects) or factory


def _installed(name: str) -> Callable[[], Dialect] | None:
    return extensions.find(name, extensions.installed(), lambda each: each.dialects)
