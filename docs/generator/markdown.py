"""The few pieces of GitHub's Markdown that the reference needs."""

import inspect
from collections.abc import Iterable, Sequence


def page(title: str, *paragraphs: str) -> str:
    notice = "<!-- Written by `make reference`. Change the source, not this page. -->"
    return "\n\n".join([notice, f"# {title}", *map(inspect.cleandoc, paragraphs)]) + "\n"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(cells: Sequence[object]) -> str:
        return "| " + " | ".join(str(cell).replace("|", r"\|") for cell in cells) + " |"

    return "\n".join([line(header), "|---" * len(header) + "|", *map(line, rows)])


def codes(words: Iterable[object], separator: str = ", ") -> str:
    return separator.join(f"`{word}`" for word in words)


def contents(headings: Iterable[str]) -> str:
    return " ·\n".join(f"[{each}](#{each.replace('.', '').replace(' ', '-')})" for each in headings)


def summary(docstring: str | None) -> str:
    """The first paragraph, on one line, less a last sentence that leads up to an example."""
    text = " ".join(inspect.cleandoc(docstring or "").partition("\n\n")[0].split())
    before, stop, _ = text.rpartition(". ")
    return before + "." if stop and text.endswith(":") else text
