"""The difference between two texts of a module. Values that were only renumbered are equal."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from xgpu.notebook.highlighting import MAX_LINES, highlight, line, listing
from xgpu.notebook.html import Html, muted, tag

_CONTEXT = 2
_NAME = re.compile(r'"(?:[^"\\]|\\.)*"|(?P<sigil>[%^])[\w$.-]+')
_DEFINITION = re.compile(r"\s*(%[\w$.-]+)(?::\d+)? = ")


class Change(NamedTuple):
    sign: str
    """`+`, `-`, or a space for a line that stays."""
    text: str


def compare(before: str, after: str) -> list[Change]:
    old, new = before.splitlines(), after.splitlines()
    renamed: dict[str, str] = {}
    changes: list[Change] = []
    matcher = SequenceMatcher(None, list(map(_shape, old)), list(map(_shape, new)))
    for kind, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        removed, added = old[old_start:old_end], new[new_start:new_end]
        if kind != "equal":
            changes += [*(Change("-", each) for each in removed), *(Change("+", e) for e in added)]
            continue
        for was, now in zip(removed, added, strict=True):
            is_same = _has_same_operands(was, now, renamed)
            changes += [Change(" ", now)] if is_same else [Change("-", was), Change("+", now)]
    return changes


def diff_listing(changes: list[Change]) -> Html:
    rows = list(_with_context(changes))
    return listing(map(_row, rows[:MAX_LINES]), len(rows))


def _shape(text: str) -> str:
    return _NAME.sub(lambda name: name["sigil"] or name[0], text.strip())


def _values(text: str) -> list[str]:
    return [name[0] for name in _NAME.finditer(text) if name["sigil"] == "%"]


def _has_same_operands(was: str, now: str, renamed: dict[str, str]) -> bool:
    """Whether two lines of one shape use the same values. Adds their definitions to `renamed`."""
    result = _DEFINITION.match(was)
    is_label, opens_region = was.lstrip().startswith("^"), was.endswith("{")
    is_same = True
    for old, new in zip(_values(was), _values(now), strict=True):
        if is_label or (result and old == result[1]) or (opens_region and old.startswith("%arg")):
            renamed[old] = new
        is_same &= renamed.get(old, old) == new
    return is_same


def _with_context(changes: list[Change]) -> Iterator[Change | int]:
    """The lines near a change, and the number of lines in each gap between them."""
    hidden = 0
    for index, change in enumerate(changes):
        around = changes[max(index - _CONTEXT, 0) : index + _CONTEXT + 1]
        if all(each.sign == " " for each in around):
            hidden += 1
            continue
        if hidden:
            yield hidden
        hidden = 0
        yield change
    if hidden:
        yield hidden


def _row(row: Change | int) -> Html:
    if isinstance(row, int):
        return line(muted(f"  ⋯ {row} unchanged line{'s' * (row > 1)}"))
    style = {"+": "xg-added", "-": "xg-removed", " ": ""}[row.sign]
    sign = tag("span", row.sign, " ", class_="xg-sign")
    return line(sign, highlight(row.text, "mlir"), style=f"{style} xg-wrap")
