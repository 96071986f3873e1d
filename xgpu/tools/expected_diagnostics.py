"""`--verify-diagnostics`: holds what was reported against `expected-error` comments."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from xgpu.support.errors import Error, Location
from xgpu.syntax.source import Source

MODE_VARIABLE = "XGPU_DIAGNOSTICS"

_EXPECTATION = re.compile(
    r"expected-(error|warning|note|remark)(-re)? *(?:@([+-]\d+|above|below|unknown))? *\{\{(.*)\}\}"
)


class _Expectation(NamedTuple):
    severity: str
    line: int | None
    pattern: re.Pattern[str]
    written_at: Location


_Leftovers = tuple[list[Error], list[_Expectation]]
"""The diagnostics that were not expected, and the expectations that were not met."""


def mismatches(source: Source, reported: Sequence[Error], *, only_expected: bool) -> list[Error]:
    """An error for each diagnostic that was not expected, and each that did not come."""
    match = _match_lines if _ignores_wording() else _match_wording
    expected = list(_expectations(source))
    if source.is_llvm:
        reported = [_unlocated_if_expected_so(each, expected) for each in reported]
    unexpected, unmet = match(expected, reported)
    return [
        *(
            Error(f"unexpected {each.severity}: {each.message}", each.location)
            for each in unexpected
            if not only_expected
        ),
        *(
            Error(f"the expected {each.severity} was not produced", each.written_at)
            for each in unmet
        ),
    ]


def _unlocated_if_expected_so(error: Error, expected: Sequence[_Expectation]) -> Error:
    """MLIR's importer knows no lines, so tests expect its diagnostics `@unknown`."""
    lines = {each.line for each in expected if each.severity == error.severity}
    is_unknown = None in lines and error.location is not None and error.location.line not in lines
    return type(error)(error.message) if is_unknown else error


def _ignores_wording() -> bool:
    mode = os.environ.get(MODE_VARIABLE) or "text"
    if mode not in ("text", "lines"):
        raise Error(f"{MODE_VARIABLE} must be 'text' or 'lines', not '{mode}'")
    return mode == "lines"


def _match_wording(expected: list[_Expectation], reported: Sequence[Error]) -> _Leftovers:
    """Each diagnostic meets one expectation whose text it holds. A note need not be expected."""

    def meets_one(severity: str, message: str, location: Location | None) -> bool:
        here = (e for e in expected if (e.severity, e.line) == _place(severity, location))
        if met := next((e for e in here if e.pattern.search(message)), None):
            expected.remove(met)
        return met is not None

    unexpected = [e for e in reported if not meets_one(e.severity, e.message, e.location)]
    for note in (note for error in reported for note in error.notes):
        meets_one("note", note.message, note.location)
    return unexpected, expected


def _match_lines(expected: list[_Expectation], reported: Sequence[Error]) -> _Leftovers:
    """Only severities and lines count: MLIR may say in two messages what xgpu says in one."""
    wanted = {(each.severity, each.line) for each in expected}
    given = {_place(each.severity, each.location) for each in reported}
    return (
        [each for each in reported if _place(each.severity, each.location) not in wanted],
        [e for e in expected if e.severity != "note" and (e.severity, e.line) not in given],
    )


def _place(severity: str, location: Location | None) -> tuple[str, int | None]:
    return severity, location.line if location else None


def _expectations(source: Source) -> Iterator[_Expectation]:
    lines = source.text.split("\n")
    found = {i: match for i, line in enumerate(lines) if (match := _EXPECTATION.search(line))}
    for index, match in found.items():
        severity, is_regex, where, text = match.groups()
        target = index
        if where in ("above", "below"):
            while target in found:
                target += -1 if where == "above" else 1
        elif where not in (None, "unknown"):
            target += int(where)
        written_at = Location(source.name, source.first_line + index, match.start() + 1)
        parts = re.split(r"\{\{(.*?)\}\}", text) if is_regex else [text]
        regex = "".join(f"(?:{p})" if i % 2 else re.escape(p) for i, p in enumerate(parts))
        try:
            pattern = re.compile(regex)
        except re.error as problem:
            raise Error(f"bad regular expression: {problem}", written_at) from None
        line = None if where == "unknown" else source.first_line + target
        yield _Expectation(severity, line, pattern, written_at)
