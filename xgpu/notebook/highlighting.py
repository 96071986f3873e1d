"""Highlighted code, line by line. Without Pygments it is plain."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal, TypeAlias

from xgpu.notebook.html import Content, Html, join, muted, tag

Language: TypeAlias = Literal["mlir", "llvm", "ptx", "amdgcn"]

MAX_LINES = 2000
"""The most lines that a listing shows. Browsers grow slow on many more."""

_MAX_COLUMNS = 2000


def code(text: str, language: Language) -> Html:
    lines = text.rstrip("\n").split("\n")
    return listing([line(highlight(each, language)) for each in lines[:MAX_LINES]], len(lines))


def listing(lines: Iterable[Html], total: int = 0) -> Html:
    """A block of `lines`, which are the first of `total`."""
    rest = line(muted(f"… {total - MAX_LINES:,} more lines")) if total > MAX_LINES else None
    return tag("pre", tag("span", lines, rest, class_="xg-lines"), class_="xg-code")


def line(*contents: Content, style: str = "", **attributes: str | int | None) -> Html:
    return tag("span", contents, "\n", class_=f"xg-line {style}".strip(), **attributes)


def highlight(text: str, language: Language) -> Html:
    """Highlight one line. No token of these languages spans two lines."""
    shown = text if len(text) <= _MAX_COLUMNS else text[:_MAX_COLUMNS] + "…"
    return join(
        tag("span", part, class_=style) if style else part
        for style, part in _tokens(shown, language)
    )


def _tokens(text: str, language: Language) -> Iterator[tuple[str | None, str]]:
    try:
        from xgpu.notebook.lexers import LEXERS, STYLES
    except ImportError:
        yield None, text
        return
    lexer: Any = LEXERS[language]()
    for _, kind, part in lexer.get_tokens_unprocessed(text):
        yield STYLES.get(kind), part
