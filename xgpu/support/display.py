"""
The hook through which a notebook gets the view of a value: a class sets `_repr_html_ = repr_html`.
The views are in a higher layer, so the package's root supplies them.
"""

from collections.abc import Callable
from typing import Any, Protocol


class Views(Protocol):
    def render(self, value: object) -> str: ...

    def render_traceback(self, error: Any) -> list[str]: ...


_load_views: Callable[[], Views]


def use_views(load: Callable[[], Views]) -> None:
    """Set the function that loads the views. It is called when a notebook first asks for one."""
    global _load_views
    _load_views = load


def repr_html(value: object) -> str:
    return _load_views().render(value)


def repr_traceback(error: Exception) -> list[str]:
    """The lines that IPython prints in place of a traceback."""
    return _load_views().render_traceback(error)
