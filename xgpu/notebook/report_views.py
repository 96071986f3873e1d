"""The views of reports, sweeps and bisections."""

from collections.abc import Iterable

from xgpu.notebook.html import Html, details, join, mono, muted, table, tag, view
from xgpu.reports.bounds import bound_lines
from xgpu.reports.kernels import KernelReport
from xgpu.reports.report import Report, attribute_lines, notes_of, summary_columns
from xgpu.reports.tables import Cell

_MAX_OPEN = 4


@view.register
def _report(report: Report) -> Html:
    is_open = len(report.kernels) <= _MAX_OPEN
    kernels = (_kernel(each, is_open) for each in report.kernels)
    return join(_table(summary_columns(report)), _notes(notes_of(report.kernels)), kernels)


def _kernel(kernel: KernelReport, is_open: bool) -> Html:
    bounds = [
        (name, mono(range), ("from ", origin, " ", muted(location)))
        for name, range, origin, location in bound_lines(kernel.bounds)
    ]
    became = [
        (title, [tag("div", mono(line)) for line in lines] or muted("none"), None)
        for title, lines in (
            ("attributes", attribute_lines(kernel)),
            ("assembly", kernel.directives),
        )
    ]
    title = (tag("b", kernel.kernel), " on ", kernel.target)
    return details(title, table((), [*bounds, *became]), open=is_open)


def _table(columns: dict[str, list[Cell]]) -> Html:
    return table(list(columns), zip(*columns.values(), strict=True))


def _notes(notes: Iterable[str]) -> Html:
    return join(tag("div", muted("note: ", note)) for note in notes)
