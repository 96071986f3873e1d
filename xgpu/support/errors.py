"""xgpu's error and warning, with their locations and their text."""

from __future__ import annotations

import warnings
from collections.abc import Generator, Iterable, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple, Self, cast

from xgpu.support.display import repr_html, repr_traceback

# A cached compile must not pay for importing xDSL.
if TYPE_CHECKING:
    from xdsl.dialects.builtin import ArrayAttr
    from xdsl.ir import Attribute, Operation


class Location(NamedTuple):
    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"

    @staticmethod
    def of(op: Operation) -> Location | None:
        """The location of `op`, or else of the nearest enclosing op that has one."""
        around: Operation | None = op
        while around is not None:
            if found := Location.within(around.location):
                return found
            around = around.parent_op()
        return None

    @staticmethod
    def within(attribute: Attribute) -> Location | None:
        """The first file position in a location attribute."""
        from xdsl.dialects.builtin import CallSiteLoc, FileLineColLoc, FusedLoc, NameLoc

        match attribute:
            case FileLineColLoc():
                return Location(attribute.filename.data, attribute.line.data, attribute.column.data)
            case NameLoc():
                parts = (attribute.location,)
            case CallSiteLoc():
                parts = (attribute.callee, attribute.caller)
            case FusedLoc():
                parts = cast("ArrayAttr[Attribute]", attribute.locations).data
            case _:
                return None
        return next(filter(None, map(Location.within, parts)), None)


class Note(NamedTuple):
    """A second place that an error involves."""

    message: str
    location: Location | None

    @staticmethod
    def at(op: Operation, message: str) -> Note:
        return Note(message, Location.of(op))


class Error(Exception):
    """Any failure of xgpu. It prints as `file:line:col: error: message`."""

    severity = "error"

    _repr_html_ = repr_html
    _render_traceback_ = repr_traceback

    def __init__(
        self,
        message: str,
        location: Location | None = None,
        *,
        hint: str | None = None,
        notes: Sequence[Note] = (),
    ) -> None:
        super().__init__(message)
        self.message = message
        self.location = location
        self.hint = hint
        self.notes = tuple(notes)
        self.source_lines: dict[Location, str] = {}

    @classmethod
    def at(
        cls, op: Operation, message: str, *, hint: str | None = None, notes: Sequence[Note] = ()
    ) -> Self:
        return cls(message, Location.of(op), hint=hint, notes=notes)

    def __str__(self) -> str:
        lines = self._describe(self.severity, self.message, self.location)
        for note in self.notes:
            lines += self._describe("note", note.message, note.location)
        if self.hint:
            lines.append(f"hint: {self.hint}")
        return "\n".join(lines)

    def _describe(self, severity: str, message: str, location: Location | None) -> list[str]:
        if location is None:
            return [f"{severity}: {message}"]
        lines = [f"{location}: {severity}: {message}"]
        if (text := self.source_lines.get(location)) is not None:
            # Generated IR can have megabytes on one line.
            start = max(location.column - 120, 0)
            shown = text[start : start + 240].replace("\t", " ")
            lines += [shown, " " * (location.column - 1 - start) + "^"]
        return lines


class CompileWarning(Error, UserWarning):
    """A problem that does not stop compilation, but is probably a mistake."""

    severity = "warning"


class Remark(CompileWarning):
    """Something that a pass was asked to report."""

    severity = "remark"


class CheckWarning(Error, UserWarning):
    """A finding of the simulator's checks that does not stop the run."""

    severity = "warning"


def warn(op: Operation, message: str) -> None:
    warnings.warn(CompileWarning.at(op, message), stacklevel=2)


@contextmanager
def blaming(op: Operation) -> Generator[None]:
    """Give errors that have no location that of `op`."""
    try:
        yield
    except Error as error:
        error.location = error.location or Location.of(op)
        raise


def did_you_mean(wrong: str, known: Iterable[str], likeness: float = 0.5) -> str | None:
    """A hint that names the nearest of `known`, if any is near."""
    from difflib import get_close_matches

    names = {name.lower(): name for name in known}
    nearest = get_close_matches(str(wrong).lower(), list(names), n=1, cutoff=likeness)
    return f"did you mean '{names[nearest[0]]}'?" if nearest else None


def reason(problem: Exception) -> str:
    """Why a file could not be used, without Python's error number."""
    return getattr(problem, "strerror", None) or str(problem)
