"""A progress bar for a terminal, Jupyter or marimo."""

import sys
from collections.abc import Callable, Generator
from contextlib import contextmanager
from typing import Any, NamedTuple

from xgpu.support.display import repr_html

_BAR_WIDTH = 30


class Progress(NamedTuple):
    done: int
    total: int

    _repr_html_ = repr_html

    def __repr__(self) -> str:
        bar = "#" * (_BAR_WIDTH * self.done // self.total)
        return f"[{bar:{_BAR_WIDTH}}] {self.done}/{self.total}"


@contextmanager
def progress_bar(total: int, *, is_shown: bool = True) -> Generator[Callable[[], None]]:
    """Gives a function to call after each piece of work. The bar is gone at the end."""
    # A front end that is in use has been imported.
    marimo: Any = sys.modules.get("marimo")
    if is_shown and marimo is not None and marimo.running_in_notebook():
        with marimo.status.progress_bar(total=total, remove_on_exit=True) as bar:
            yield bar.update
        return
    show = _display(is_shown)
    states = (Progress(done, total) for done in range(total + 1))
    show(next(states))
    try:
        yield lambda: show(next(states))
    finally:
        show(None)


def _display(is_shown: bool) -> Callable[[Progress | None], None]:
    if not is_shown:
        return lambda _: None
    ipython: Any = sys.modules.get("IPython")
    if ipython is not None and hasattr(ipython.get_ipython(), "kernel"):
        blank = {"text/plain": "", "text/html": ""}
        handle = ipython.display.display(blank, raw=True, display_id=True)
        return lambda state: handle.update(state or blank, raw=state is None)
    return show_status


def show_status(status: object) -> None:
    """Replace the terminal's last line, if there is a terminal."""
    if sys.stderr.isatty():
        print(f"\r\033[K{status or ''}", end="", file=sys.stderr, flush=True)
