"""`--verify-diagnostics`: holds what was reported against `expected-error` comments."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from xgpu.support.errors import Error, Location
from xgpu.syntax.source import Source

_EXPECTATION = re.compile(
    r"expected-(error|warning|note|remark)(-re)? *(?:@([+-]\d+|above|below|unknown))? *\{\{(.*)\}\}"
)


class _Expectation(NamedTuple):
    severity: str
    line: int | None
    pattern: re.Pattern[str]
    written_at: Location


def mismatches(source: Source, reported: Sequence[Error], *, only_expected: bool) -> list[Error]:
    """An error for each diagnostic that was not expected, and each that did not come."""
    expected = list(_expectations(source))
    problems: list[Error] = []
    for error in reported:
        diagnostics = [(error.severity, error.message, error.location)]
        diagnostics += [("note", note.message, note.location) for note in error.notes]
        for severity, message, location in diagnostics:
            line = location.line if location else None
            here = (e for e in expected if (e.severity, e.line) == (severity, line))
            if met := next((e for e in here if e.pattern.search(message)), None):
                expected.remove(met)
            elif severity != "note" and not only_expected:
                problems.append(Error(f"unexpected {severity}: {message}", location))
    return problems + [
        Error(f"the expected {unmet.severity} was not produced", unmet.written_at)
        for unmet in expected
    ]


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
