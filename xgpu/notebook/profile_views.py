"""The view of a profile, which is the source with its counters, and of two side by side."""

from collections.abc import Iterator
from pathlib import PurePath

from xgpu.api.profile import (
    WORST_SHOWN,
    Comparison,
    Place,
    Profile,
    comparison_columns,
    heading_of,
    label_of,
    summary_lines,
    text_at,
    used_counters,
)
from xgpu.notebook.highlighting import MAX_LINES, highlight
from xgpu.notebook.html import Content, Html, heading, join, muted, tag, view
from xgpu.notebook.report_views import column_table

_LONGEST_GAP = 8
"""The most lines in a row that are shown though they did not run."""


@view.register
def _profile(profile: Profile) -> Html:
    return _annotated(profile, used_counters(profile))


@view.register
def _comparison(comparison: Comparison) -> Html:
    profiles = {"First": comparison.first, "Second": comparison.second}
    counters = used_counters(*profiles.values())
    panes = (
        tag("div", heading(title), _annotated(each, counters)) for title, each in profiles.items()
    )
    return join(column_table(comparison_columns(comparison)), tag("div", panes, class_="xg-pair"))


def _annotated(profile: Profile, counters: list[str]) -> Html:
    if not profile.kernels:
        return muted("no kernel was launched")
    worst = (
        tag("div", tag("b", label_of(profile, Place(*each[:2])), ": ", class_="xg-red"), each.text)
        for each in profile.causes[:WORST_SHOWN]
    )
    header = tag("tr", (tag("th", heading_of(name), class_="xg-number") for name in counters))
    totals = profile.totals
    footer = (tag("th", f"{totals[name]:,}", class_="xg-number") for name in counters)
    rows = list(_rows(profile, counters))
    rest = muted(f"… {len(rows) - MAX_LINES:,} more lines") if len(rows) > MAX_LINES else None
    body = tag("tbody", rows[:MAX_LINES], tag("tr", footer, tag("th", "total", colspan=2)))
    table = tag("table", tag("thead", header), body, class_="xg-profile")
    summary = (tag("div", muted(line)) for line in summary_lines(profile))
    return join(summary, worst, tag("div", table, class_="xg-scroll"), rest)


def _rows(profile: Profile, counters: list[str]) -> Iterator[Html]:
    most = {name: max(each[name] for each in profile.places.values()) for name in counters}
    causes = {(Place(*cause[:2]), cause.counter): cause.text for cause in profile.causes}

    def figure(place: Place, name: str) -> Html:
        if not (count := profile.places.get(place, {}).get(name)):
            return tag("td")
        cause = causes.get((place, name))
        style = "xg-number xg-waste" if cause else "xg-number xg-count"
        share = f"--xg-share:{count / most[name]:.2f}"
        return tag("td", f"{count:,}", class_=style, style=share, title=cause)

    for place in _with_context(profile):
        if isinstance(place, str):
            yield tag("tr", tag("td", muted(place), colspan=len(counters) + 2))
            continue
        figures = (figure(place, name) for name in counters)
        number = tag("td", muted(place.line), class_="xg-number")
        yield tag("tr", figures, number, tag("td", _code(profile, place), class_="xg-source"))


def _with_context(profile: Profile) -> Iterator[Place | str]:
    """The lines that ran, and short runs of those between. A string stands for a break."""
    last = None
    for place in profile.places:
        if last is None or place.file != last.file:
            yield from [place.file] * (last is not None)
        elif place.line - last.line - 1 > _LONGEST_GAP:
            yield "…"
        elif place.file in profile.sources:
            yield from (Place(place.file, line) for line in range(last.line + 1, place.line))
        yield (last := place)


def _code(profile: Profile, place: Place) -> Content:
    text, suffix = text_at(profile, place), PurePath(place.file).suffix
    if suffix not in ("", ".mlir", ".ll"):
        return text
    return highlight(text, "llvm" if suffix == ".ll" else "mlir")
