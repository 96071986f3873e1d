"""The views of reports, sweeps and bisections."""

from collections.abc import Iterable

from xgpu.notebook.html import Content, Html, details, heading, join, mono, muted, table, tag, view
from xgpu.reports.bisect import Bisection
from xgpu.reports.bounds import bound_lines
from xgpu.reports.kernels import KernelReport
from xgpu.reports.progress import Progress
from xgpu.reports.report import Report, attribute_lines, notes_of, summary_columns
from xgpu.reports.sweep import Sweep, columns_of, plot_of, sweep_notes
from xgpu.support.tables import Cell, is_figure

_MAX_OPEN = 4


@view.register
def _report(report: Report) -> Html:
    is_open = len(report.kernels) <= _MAX_OPEN
    kernels = (_kernel(each, is_open) for each in report.kernels)
    return join(column_table(summary_columns(report)), _notes(notes_of(report.kernels)), kernels)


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


@view.register
def _sweep(sweep: Sweep) -> Html:
    plot = Html(plot_of(sweep, standalone=False))
    return join(tag("div", plot), column_table(columns_of(sweep)), _notes(sweep_notes(sweep)))


@view.register
def _progress(progress: Progress) -> Html:
    done, total = progress
    return join(tag("progress", value=done, max=total), " ", muted(f"{done} of {total}"))


@view.register
def _bisection(bisection: Bisection) -> Html:
    title, _, evidence = bisection.reason.partition("\n")
    colour = "xg-green" if bisection.culprit is None else "xg-red"
    passes = [(mono(name), verdict) for name, verdict in bisection.verdicts]
    return join(
        heading(tag("span", title, class_=colour)),
        evidence and tag("pre", tag("span", evidence, class_="xg-line"), class_="xg-code"),
        details("Each pass", table((), passes)),
        bisection.step and view(bisection.step),
    )


def column_table(columns: dict[str, list[Cell]]) -> Html:
    def cell(heading: str, content: Cell) -> Content:
        if heading == "error":
            return tag("span", content, class_="xg-red")
        if isinstance(content, int):
            return content
        side = "right" if is_figure(content) else "left"
        return tag("div", content, style=f"text-align:{side};white-space:nowrap")

    cells = ([cell(heading, each) for each in column] for heading, column in columns.items())
    return table(list(columns), zip(*cells, strict=True))


def _notes(notes: Iterable[str]) -> Html:
    return join(tag("div", muted("note: ", note)) for note in notes)
