"""
Puts a finding of native code into words.

The text of a `Problem` can name the `{thread}`, its `{site}` and its `{access}`, and likewise
`{other_thread}` and so on. `{}` is its next value, as a signed number or in one of these formats:
`#x`, `bytes`, `threads`, `arrivals`, `text` (a C string), `parameter` (counted from 1), `region`
(by its number), and `global` or `workgroup` (an address there).
"""

import ctypes
import json
from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from string import Formatter
from typing import Any, TypeVar

from typing_extensions import override

from xgpu.support.errors import CheckWarning, Error, Note
from xgpu.support.integers import signed

from .core.reporting import TRAP, Problem
from .image import Buffer, Dimensions, KernelInfo, Site

E = TypeVar("E", bound=Error)


def _split(index: int, sizes: Sequence[int]) -> Dimensions:
    return index % sizes[0], index // sizes[0] % sizes[1], index // sizes[0] // sizes[1]


@dataclass(frozen=True)
class EndedLaunch(Formatter):
    """All that is known about a launch that has findings."""

    state: Any
    """The ctypes form of the `Launch`."""
    kernel: KernelInfo
    sites: Sequence[Site]
    buffers: Sequence[Buffer]
    variables: Sequence[Buffer]
    regions: Sequence[Buffer]

    def error(self, last_message: tuple[int, bytes]) -> Error:
        return self._described(Error, self.state.finding, last_message)

    def warnings(self) -> list[CheckWarning]:
        given = self.state.warnings[: self.state.warning_count]
        return [self._described(CheckWarning, each, (0, b"")) for each in given]

    def _described(self, kind: type[E], finding: Any, last_message: tuple[int, bytes]) -> E:
        printer, printed = last_message
        problem = Problem(*json.loads(ctypes.string_at(finding.problem)))
        site, other = self.sites[int(finding.site)], self.sites[int(finding.other_site)]
        who, other_who = self._thread(finding.thread), self._thread(finding.other_thread)
        fields = {"thread": who, "site": site.what, "access": f"{site.what} by {who}"}
        fields |= {"other_thread": other_who, "other_site": other.what}
        fields["other_access"] = f"{other.what} by {other_who}"
        message, note, hint = (self.vformat(text, finding.values, fields) for text in problem)
        if problem == TRAP and printed and self.sites[printer].location == site.location:
            message = f"assertion failed in {who}: {printed.decode(errors='replace').strip()}"
        return kind(
            f"{message} (kernel '{self.kernel.name}')",
            site.location or self.kernel.location,
            hint=hint or None,
            notes=[Note(note, other.location)] if note else [],
        )

    @override
    def format_field(self, value: Any, format_spec: str) -> str:
        match format_spec:
            case "" if isinstance(value, int):
                return str(signed(value, 64))
            case "bytes" | "threads" | "arrivals":
                return f"{value} {format_spec[:-1] if value == 1 else format_spec}"
            case "text":
                return ctypes.string_at(value).decode(errors="replace")
            case "parameter":
                names = (each.name for each in self.buffers if each.parameter == value - 1)
                return next(names, f"parameter {value - 1}")
            case "region":
                return self.regions[int(value)].name or "a buffer"
            case "global" | "workgroup":
                for buffer in self.buffers if format_spec == "global" else self.variables:
                    if 0 <= value - buffer.address < buffer.size:
                        return f"byte {value - buffer.address} of {buffer.name or 'a buffer'}"
                return f"address {value:#x}"
            case _:
                return format(value, format_spec)

    def _thread(self, number: int) -> str:
        grid, shape = self.state.grid, self.state.cluster
        block, thread = divmod(number, prod(self.state.block))
        cluster, rank = divmod(block, prod(shape))
        clusters = [blocks // size for blocks, size in zip(grid, shape, strict=True)]
        parts = zip(_split(cluster, clusters), shape, _split(rank, shape), strict=True)
        ids = tuple(id * size + inner for id, size, inner in parts)
        return f"thread {_split(thread, self.state.block)} of block {ids}"
