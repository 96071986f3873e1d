"""A sweep as SVG: a small chart for each figure. Text takes the colour of the page."""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

# Of middling lightness, so that they show on white and on black.
_COLOURS = ("#3b82f6", "#e0751a", "#22a447", "#a463f2", "#12a5b0", "#d6569b", "#a89016", "#888888")
_FAILED = "#f0443e"
_DASHES = ("none", "6 3", "2 3")
_OWN_THEME = (
    "svg{color:#1f2328;background:#fff}"
    "@media(prefers-color-scheme:dark){svg{color:#e6edf3;background:#0d1117}}"
)
_CELL_WIDTH, _CELL_HEIGHT = 300, 205
_LEFT, _TOP, _WIDTH, _HEIGHT = 52, 26, 236, 135
_LETTER_WIDTH, _LINE_HEIGHT = 6.5, 18


class Sample(NamedTuple):
    series: str
    x: Any
    values: Mapping[str, float | None]
    """The figures, by the title of their chart."""
    has_failed: bool


def draw(x_title: str, samples: Sequence[Sample], *, standalone: bool) -> str:
    titles = [title for title in samples[0].values if _is_telling(title, samples)] or ["registers"]
    columns = 2 if len(titles) == 4 else min(len(titles), 3)
    width = max(columns, 2) * _CELL_WIDTH
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img", fill="currentColor")
    _add(svg, "title", f"{', '.join(titles)} against {x_title}")
    if standalone:
        _add(svg, "style", _OWN_THEME)
    series = list(dict.fromkeys(sample.series for sample in samples))
    top = _legend(svg, series, any(sample.has_failed for sample in samples), width)
    for index, title in enumerate(titles):
        row, column = divmod(index, columns)
        place = f"translate({column * _CELL_WIDTH + _LEFT} {top + row * _CELL_HEIGHT + _TOP})"
        _Chart(_add(svg, "g", transform=place), title, series, samples).draw(x_title)
    height = top + math.ceil(len(titles) / columns) * _CELL_HEIGHT
    svg.attrib |= {"viewBox": f"0 0 {width} {height}", "width": str(width)}
    svg.set("style", "max-width:100%;height:auto;font:11px system-ui,sans-serif")
    return tostring(svg, "unicode").encode(errors="replace").decode()


def _is_telling(title: str, samples: Sequence[Sample]) -> bool:
    values = {value for sample in samples if (value := sample.values[title]) is not None}
    return len(values) > 1 if title == "workgroup bytes" else any(values)


def _add(
    parent: Element, kind: str, text: str | None = None, /, **attributes: str | float
) -> Element:
    written = {
        name.replace("_", "-"): value if isinstance(value, str) else f"{round(value, 2):g}"
        for name, value in attributes.items()
    }
    element = SubElement(parent, kind, written)
    element.text = text
    return element


def _legend(svg: Element, series: Sequence[str], has_failures: bool, width: int) -> int:
    """Draw the legend, and give its height."""
    x, y = _LEFT, _LINE_HEIGHT
    for index, label in enumerate([*series, *["failed"] * has_failures]):
        length = round(36 + _LETTER_WIDTH * len(label))
        if x + length > width and x > _LEFT:
            x, y = _LEFT, y + _LINE_HEIGHT
        if index == len(series):
            _cross(svg, x + 12, y - 4)
        else:
            _add(svg, "path", d=f"M{x} {y - 4}h18", **_pen(index) | {"stroke_width": 3})
        _add(svg, "text", label, x=x + 23, y=y)
        x += length
    return y + 6


def _pen(index: int) -> dict[str, str | float]:
    lap, place = divmod(index, len(_COLOURS))
    dash = _DASHES[lap % len(_DASHES)]
    return {"stroke": _COLOURS[place], "stroke_width": 2, "stroke_dasharray": dash, "fill": "none"}


def _cross(parent: Element, x: float, y: float) -> None:
    _add(parent, "path", d=f"M{x - 3:.1f} {y - 3}l6 6m0 -6l-6 6", stroke=_FAILED, stroke_width=1.5)


class _Chart:
    def __init__(
        self, parent: Element, title: str, series: Sequence[str], samples: Sequence[Sample]
    ) -> None:
        self.parent, self.title, self.series, self.samples = parent, title, series, samples
        self.xs = list(dict.fromkeys(str(sample.x) for sample in samples))
        self.slot = _WIDTH / len(self.xs)
        most = max(sample.values[title] or 0 for sample in samples)
        self.ticks = [0, 0.25, 0.5, 0.75, 1] if title == "occupancy" else _ticks(most or 1)
        self.format = _formatter(title, most)

    def draw(self, x_title: str) -> None:
        parent = self.parent
        _add(parent, "text", self.title, y=-10, font_weight="600", font_size=12)
        for tick in self.ticks:
            y, opacity = self._y(tick), 0.15 if tick else 0.5
            _add(parent, "path", d=f"M0 {y:.1f}h{_WIDTH}", stroke="currentColor", opacity=opacity)
            _add(parent, "text", self.format(tick), x=-6, y=y + 4, text_anchor="end", opacity=0.75)
        longest = min(max(map(len, self.xs)), 14)
        is_numeric = all(type(sample.x) in (int, float) for sample in self.samples)
        every = math.ceil(longest * _LETTER_WIDTH / self.slot) if is_numeric else 1
        room = max(int(every * self.slot / _LETTER_WIDTH), 3)
        for label in self.xs[::every]:
            shown = label if is_numeric or len(label) <= room else f"{label[: room - 1]}…"
            x = self._x(label)
            _add(parent, "text", shown, x=x, y=_HEIGHT + 15, text_anchor="middle", opacity=0.75)
        _add(parent, "text", x_title, x=_WIDTH / 2, y=_HEIGHT + 31, text_anchor="middle")
        for index, name in enumerate(self.series):
            own = [sample for sample in self.samples if sample.series == name]
            (self._line if is_numeric else self._bars)(index, own)

    def _line(self, index: int, samples: Sequence[Sample]) -> None:
        # Series that coincide would hide each other.
        shift = (index - (len(self.series) - 1) / 2) * min(3, self.slot / 2 / len(self.series))
        for is_missing, run in groupby(samples, lambda each: each.values[self.title] is None):
            points = [(each, self._x(each.x) + shift, self._height(each)) for each in run]
            if not is_missing:
                line = " ".join(f"{x:.1f},{y:.1f}" for _, x, y in points)
                _add(self.parent, "polyline", points=line, **_pen(index))
            for sample, x, y in points:
                self._mark(index, sample, x, "circle", cx=x, cy=y, r=3)

    def _bars(self, index: int, samples: Sequence[Sample]) -> None:
        width = min(0.7 * self.slot / len(self.series), 26)
        for sample in samples:
            x = self._x(sample.x) + (index - len(self.series) / 2) * width
            y = min(self._height(sample), _HEIGHT - 1)
            box = {"x": x, "y": y, "width": 0.9 * width, "height": _HEIGHT - y}
            self._mark(index, sample, x + width / 2, "rect", **box)

    def _mark(self, index: int, sample: Sample, middle: float, kind: str, **shape: float) -> None:
        if (value := sample.values[self.title]) is not None:
            mark = _add(self.parent, kind, fill=_pen(index)["stroke"], **shape)
            _add(mark, "title", f"{sample.series} at {sample.x}: {self.format(value)}")
        elif sample.has_failed:
            _cross(self.parent, middle, _HEIGHT - 7)

    def _x(self, label: Any) -> float:
        return (self.xs.index(str(label)) + 0.5) * self.slot

    def _y(self, value: float) -> float:
        return _HEIGHT * (1 - value / self.ticks[-1])

    def _height(self, sample: Sample) -> float:
        return self._y(sample.values[self.title] or 0)


def _ticks(most: float) -> list[float]:
    """Round numbers, from zero to `most` or just past it."""
    unit = 10 ** math.floor(math.log10(most / 5))
    step = next(unit * factor for factor in (1, 2, 5, 10) if 5 * unit * factor >= most)
    step = max(step, 1) if isinstance(most, int) else step
    return [step * count for count in range(math.ceil(most / step) + 1)]


def _formatter(title: str, most: float) -> Callable[[float], str]:
    if title == "occupancy":
        return "{:.0%}".format
    if title != "time":
        return ("{:.0f}" if most < 1e6 else "{:.2g}").format
    scale, unit = (1, "s") if most >= 1 else (1e3, "ms") if most >= 1e-3 else (1e6, "µs")
    return lambda seconds: f"{seconds * scale:.4g} {unit}"
