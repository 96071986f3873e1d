"""`Profile`, which `Program.profile` and `Kernel.profile` return."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from xgpu.simulator.profiling import Tally
from xgpu.support.display import repr_html
from xgpu.support.errors import Error
from xgpu.support.tables import Cell, aligned, text_table
from xgpu.syntax.source import Source, printable

from .causes import Cause, causes_at

COUNTERS = (
    "instructions",
    "global_requests",
    "global_sectors",
    "shared_requests",
    "shared_conflicts",
    "divergent_branches",
)
JSON_VERSION = 1
"""Goes up when a field is removed or changes its meaning."""
WORST_SHOWN = 5
_SOURCE_COLUMNS = 60

Counts: TypeAlias = dict[str, int]


class Place(NamedTuple):
    file: str
    line: int


class KernelProfile(NamedTuple):
    launches: int
    blocks: int
    simulated_blocks: int
    totals: Counts


class _Lines(dict[int, Counts]):
    def __missing__(self, line: int) -> Counts:
        return _counts({})


@dataclass(frozen=True, repr=False)
class Profile:
    """The counters of one call. docs/profiler.md defines them."""

    target: str
    kernels: Mapping[str, KernelProfile]
    file: str
    """The file of the first kernel that ran."""
    places: Mapping[Place, Counts]
    """The counters of each line that ran, in any file."""
    causes: tuple[Cause, ...]
    """What lines waste, the worst first."""
    sources: Mapping[str, list[str]]
    """The lines of each file that could be read."""
    result: Any = None
    """What the host function returned, unless blocks were left out."""

    _repr_html_ = repr_html

    @staticmethod
    def of(tallies: Iterable[Tally], target: str, source: Source | None, result: Any) -> "Profile":
        places, groups = defaultdict[Place, Counter[str]](Counter), dict[str, list[Tally]]()
        totals, file = defaultdict[str, Counter[str]](Counter), ""
        for tally in tallies:
            groups.setdefault(tally.kernel, []).append(tally)
            file = file or (tally.location.file if tally.location else "<unknown>")
            for location, counts in tally.by_line():
                places[Place(*location[:2]) if location else Place(file, 0)] += counts
                totals[tally.kernel] += counts
        kernels = {
            name: KernelProfile(
                sum(each.launches for each in group),
                sum(each.blocks for each in group),
                sum(each.simulated_blocks for each in group),
                _counts(totals[name]),
            )
            for name, group in groups.items()
        }
        order = sorted(places, key=lambda place: (place.file != file, place))
        causes = [cause for place in order for cause in causes_at(*place, places[place])]
        return Profile(
            target,
            kernels,
            file,
            {place: _counts(places[place]) for place in order},
            tuple(sorted(causes, key=lambda cause: -cause.excess)),
            dict(_read({place.file for place in places}, source)),
            result
            if all(each.blocks == each.simulated_blocks for each in kernels.values())
            else None,
        )

    @property
    def totals(self) -> Counts:
        return {name: sum(each[name] for each in self.places.values()) for name in COUNTERS}

    @property
    def lines(self) -> Mapping[int, Counts]:
        """The counters by line of `file`. Those of a line that did not run are zero."""
        return _Lines({at.line: each for at, each in self.places.items() if at.file == self.file})

    def compare(self, other: "Profile") -> "Comparison":
        """This profile and `other`, side by side."""
        if not isinstance(other, Profile):  # pyright: ignore[reportUnnecessaryIsInstance]
            raise Error(f"expected a Profile, not {type(other).__name__}")
        return Comparison(self, other)

    def to_json(self) -> str:
        return json.dumps({"version": JSON_VERSION, **json_fields(self)}, indent=2)

    def __repr__(self) -> str:
        columns = _line_columns(self)
        columns["source"] = [*(_shortened(text_at(self, place)) for place in self.places), ""]
        worst = [(f"  {label_of(self, Place(*each[:2]))}:", each.text) for each in self.causes]
        lines = [*summary_lines(self), "", *text_table(columns)] if self.kernels else []
        lines += ["", "worst lines", *aligned(worst[:WORST_SHOWN])] if worst else []
        return "\n".join(lines) or "no kernel was launched"


@dataclass(frozen=True, repr=False)
class Comparison:
    first: Profile
    second: Profile

    _repr_html_ = repr_html

    def __repr__(self) -> str:
        lines = list(text_table(comparison_columns(self)))
        for title, profile in (("first", self.first), ("second", self.second)):
            lines += ["", f"{title}: {profile!r}"]
        return "\n".join(lines)


def _counts(given: Mapping[str, int]) -> Counts:
    return {name: given.get(name, 0) for name in COUNTERS}


def _read(files: Iterable[str], source: Source | None) -> Iterator[tuple[str, list[str]]]:
    for file in files:
        if source is not None and file == source.name:
            yield file, [""] * (source.first_line - 1) + source.text.split("\n")
            continue
        # Locations can name the file that another compiler read.
        with suppress(Error, OSError):
            if Path(file).is_file():
                yield file, Source.read(Path(file)).text.split("\n")


def _shortened(text: str) -> str:
    text = text.strip()
    return text if len(text) <= _SOURCE_COLUMNS else text[: _SOURCE_COLUMNS - 3] + "..."


def text_at(profile: Profile, place: Place) -> str:
    lines = profile.sources.get(place.file, [])
    return printable(lines[place.line - 1]) if 0 < place.line <= len(lines) else ""


def label_of(profile: Profile, place: Place) -> str:
    is_main = place.file == profile.file
    return f"line {place.line}" if is_main else f"{printable(place.file)}:{place.line}"


def heading_of(counter: str) -> str:
    return counter.replace("_", " ")


def used_counters(*profiles: Profile) -> list[str]:
    """The counters that are not zero in every profile."""
    totals = [profile.totals for profile in profiles]
    return [name for name in COUNTERS if any(each[name] for each in totals)]


def summary_lines(profile: Profile) -> Iterator[str]:
    for name, (launches, blocks, simulated, _) in profile.kernels.items():
        text = f"{printable(name)} on {profile.target}: {launches:,} launch{'es' * (launches != 1)}"
        text += f", {blocks:,} block{'s' * (blocks != 1)}"
        yield text + (f", estimated from {simulated:,}" if simulated < blocks else "")


def _line_columns(profile: Profile) -> dict[str, list[Cell]]:
    """A row for each line that ran, and one for the totals."""
    rows = [*profile.places.values(), profile.totals]
    labels = (label_of(profile, place).removeprefix("line ") for place in profile.places)
    columns: dict[str, list[Cell]] = {"line": [*labels, "total"]}
    for name in used_counters(profile):
        columns[heading_of(name)] = [f"{row[name]:,}" if row[name] else "" for row in rows]
    return columns


def comparison_columns(comparison: Comparison) -> dict[str, list[Cell]]:
    before, after = comparison.first.totals, comparison.second.totals

    def ratio(name: str) -> str:
        return f"{after[name] / before[name]:.2f}" if before[name] else ""

    return {
        "counter": list(map(heading_of, COUNTERS)),
        "first": [f"{before[name]:,}" for name in COUNTERS],
        "second": [f"{after[name]:,}" for name in COUNTERS],
        "second / first": list(map(ratio, COUNTERS)),
    }


def json_fields(profile: Profile) -> dict[str, Any]:
    return {
        "target": profile.target,
        "kernels": {name: each._asdict() for name, each in profile.kernels.items()},
        "totals": profile.totals,
        "lines": [place._asdict() | counts for place, counts in profile.places.items()],
        "causes": [cause._asdict() for cause in profile.causes],
    }
