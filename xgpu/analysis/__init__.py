"""Facts about IR. `of(op)` gives those of a function; the submodules are internal."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .queries import Accesses, Analyses, Interval, LaunchBounds, Uniformity, of

__all__ = ["Accesses", "Analyses", "Interval", "LaunchBounds", "Uniformity", "of"]


def __getattr__(name: str) -> object:
    """Imports on first use, as lowering needs only some of the submodules."""
    if name not in __all__:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    return getattr(import_module(f"{__name__}.queries"), name)
