"""HTML that is escaped by construction: a `str` is always text, and only `Html` is markup."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, singledispatch
from html import escape
from importlib.resources import files
from typing import TypeAlias


@dataclass(frozen=True)
class Html:
    markup: str


Content: TypeAlias = "Html | str | int | float | Iterable[Content] | None"


def join(*contents: Content) -> Html:
    return Html("".join(map(_markup, contents)))


def tag(name: str, /, *contents: Content, **attributes: str | float | bool | None) -> Html:
    """An HTML or SVG element. Write `class_` for `class`, and `font_size` for `font-size`."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{"" if value is True else _text(str(value))}"'
        for key, value in attributes.items()
        if value is not None and value is not False
    )
    return Html(f"<{name}{written}>{_markup(contents)}</{name}>")


def table(header: Sequence[Content], rows: Iterable[Sequence[Content]]) -> Html:
    """An HTML table, with its numeric columns aligned to the right."""
    rows = list(rows)
    numeric = {i for row in rows for i, cell in enumerate(row) if isinstance(cell, int | float)}

    def line(kind: str, cells: Sequence[Content]) -> Html:
        styles = ("xg-number" if i in numeric else None for i in range(len(cells)))
        return tag("tr", (tag(kind, c, class_=s) for c, s in zip(cells, styles, strict=True)))

    head = tag("thead", line("th", header)) if header else None
    body = tag("tbody", (line("td", row) for row in rows))
    return tag("div", tag("table", head, body), class_="xg-scroll")


def heading(title: Content, remark: Content = None) -> Html:
    return tag("div", tag("b", title), remark and (" ", muted(remark)), class_="xg-heading")


def muted(*contents: Content) -> Html:
    return tag("span", contents, class_="xg-muted")


def mono(*contents: Content) -> Html:
    return tag("span", contents, class_="xg-mono")


def details(summary: Content, *contents: Content, open: bool = False) -> Html:
    return tag("details", tag("summary", summary), contents, open=open)


@singledispatch
def view(value: object) -> Html:
    """The HTML that shows `value` in a notebook. Each type registers its own function."""
    return tag("pre", str(value), class_="xg-code")


def page(*contents: Content) -> str:
    """A whole output, with its styles."""
    # PTX is full of dollar signs, which MathJax would take for formulas.
    classes = "xgpu tex2jax_ignore mathjax_ignore"
    return tag("div", tag("style", Html(_styles())), contents, class_=classes).markup


@cache
def _styles() -> str:
    text = files("xgpu.notebook").joinpath("styles.css").read_text(encoding="utf-8")
    return " ".join(text.partition("*/")[2].split())


def _text(text: str) -> str:
    # Source that is not UTF-8 has surrogates, which a notebook cannot store.
    return escape(text.encode(errors="replace").decode())


def _markup(content: Content) -> str:
    match content:
        case None:
            return ""
        case Html():
            return content.markup
        case str() | int() | float():
            return _text(str(content))
        case _:
            return "".join(map(_markup, content))
