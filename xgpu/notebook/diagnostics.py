"""Errors and warnings as a notebook shows them: the message, the line and a caret."""

import re
from collections.abc import Iterator

from xgpu.notebook.cells import quote_cells
from xgpu.notebook.highlighting import line, listing
from xgpu.notebook.html import Html, tag, view
from xgpu.support.errors import Error

_MARK = re.compile(r"(?:^|(?<=\d: ))(?:error|warning|note|hint):|(?<![^ ])\^$")
_COLOURS = {
    "error:": ("xg-red", 31),
    "warning:": ("xg-orange", 33),
    "note:": ("xg-blue", 34),
    "hint:": ("xg-teal", 36),
    "^": ("xg-green", 32),
}


@view.register
def error_view(error: Error) -> Html:
    return listing(
        line(before, mark and tag("b", mark, class_=_COLOURS[mark][0]), after, style="xg-wrap")
        for before, mark, after in _marked_lines(error)
    )


def terminal_lines(error: Error) -> list[str]:
    return [
        f"{before}\x1b[1;{_COLOURS[mark][1]}m{mark}\x1b[0m{after}" if mark else before
        for before, mark, after in _marked_lines(error)
    ]


def error_text(error: Error) -> str:
    quote_cells(error)
    return str(error).encode(errors="replace").decode()


def _marked_lines(error: Error) -> Iterator[tuple[str, str, str]]:
    for text in error_text(error).split("\n"):
        mark = _MARK.search(text)
        yield (text[: mark.start()], mark[0], text[mark.end() :]) if mark else (text, "", "")
