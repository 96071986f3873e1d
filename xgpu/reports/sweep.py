"""`xgpu.sweep`."""

import inspect
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, Future, as_completed
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any, NamedTuple, TypeAlias

from xdsl.context import Context

from xgpu import api
from xgpu.api.profile import COUNTERS, Profile, heading_of
from xgpu.api.program import Program
from xgpu.compiler.inputs import Input
from xgpu.compiler.options import OptionValue
from xgpu.compiler.pipeline import Pipeline
from xgpu.devices.base import Device
from xgpu.support.display import repr_html
from xgpu.support.errors import Error
from xgpu.support.limits import room_for_large_input
from xgpu.support.tables import Cell, text_table
from xgpu.targets import find_chip

from .axes import Axes, Job
from .kernels import KernelReport, report_kernels
from .plot import Sample, draw
from .progress import progress_bar
from .report import Report, notes_of
from .tables import figure_columns

_TIMED_RUNS = 5
_FIGURES = (
    "kernel",
    "registers",
    "scalar_registers",
    "spills",
    "spill_unit",
    "stack_bytes",
    "workgroup_bytes",
)


class Measurement(NamedTuple):
    kernels: Sequence[KernelReport] = ()
    seconds: float | None = None
    error: str | None = None
    profile: Profile | None = None


class Point(NamedTuple):
    labels: dict[str, Any]
    target: str
    kernel: KernelReport | None
    seconds: float | None
    error: str | None
    profile: Profile | None = None


_Task: TypeAlias = Callable[[], Measurement]


@room_for_large_input
def sweep(
    source: Input | Callable[..., Input],
    *targets: str,
    over: Mapping[str, Any],
    pipeline: Pipeline | None = None,
    context: Context | None = None,
    run: Callable[..., object] | None = None,
    executor: Executor | None = None,
    progress: bool = True,
    **options: OptionValue,
) -> "Sweep":
    """
    Report on `source` for each target and each combination of the values in `over`. An axis is a
    parameter of `source`, if that is a function; "block"; an option of `compile`; "pipeline"; or
    "pass-name.option". `run(program)` or `run(program, point)` is timed at each point; if it
    returns a profile, the counters are columns instead.
    """
    if not targets:
        raise Error("no target was given", hint="name a chip, such as sm_90 or gfx942")
    if executor is not None and not isinstance(executor, Executor):  # pyright: ignore[reportUnnecessaryIsInstance]
        hint = "of a Dask client, pass client.get_executor()"
        raise Error(f"a {type(executor).__name__} is no concurrent.futures executor", hint=hint)
    chips = list(dict.fromkeys(str(find_chip(target)) for target in targets))
    api.pipeline(chips[0], **options)  # a wrong option is the call's fault, and not a point's
    axes = Axes(source, over, context)
    points = [
        (chip, dict(zip(axes.choices, choices, strict=True)))
        for chip in chips
        for choices in product(*axes.choices.values())
    ]
    tasks: list[_Task | Measurement] = []
    for chip, point in points:
        values = {axis: choice.value for axis, choice in point.items()}
        try:
            tasks.append(partial(_measure, axes.job(values, chip, pipeline, options), run, values))
        except Exception as problem:
            tasks.append(Measurement(error=_describe(problem)))
    measurements: dict[int, Measurement] = {}
    with progress_bar(len(tasks), is_shown=progress) as advance:
        for index, measurement in _perform(tasks, executor):
            measurements[index] = measurement
            advance()
    rows: list[Point] = []
    for index, (chip, point) in enumerate(points):
        kernels, seconds, error, profile = measurements[index]
        labels = {_column(axis): choice.label for axis, choice in point.items()}
        rows += (
            Point(labels, chip, kernel, seconds, error, profile) for kernel in kernels or [None]
        )
    return Sweep(tuple(rows))


def _column(axis: str) -> str:
    taken = ("target", "scalar", "resident", *COUNTERS, *_results(Point({}, "", None, None, None)))
    return f"{axis} (axis)" if axis in taken else axis


def _perform(
    tasks: Sequence[_Task | Measurement], executor: Executor | None
) -> Iterator[tuple[int, Measurement]]:
    """The measurements by their index, in the order in which they finish."""
    pending: dict[Future[Measurement], int] = {}
    try:
        for index, task in enumerate(tasks):
            if isinstance(task, Measurement):
                yield index, task
            elif executor is None:
                yield index, task()
            else:
                try:
                    pending[executor.submit(task)] = index
                except Exception as problem:  # the task cannot be pickled, or the pool is broken
                    yield index, Measurement(error=_describe(problem))
        for future in as_completed(pending):
            try:
                measurement = future.result()
            except Exception as problem:
                measurement = Measurement(error=_describe(problem))
            yield pending[future], measurement
    finally:
        for future in pending:
            future.cancel()


def _measure(job: Job, run: Callable[..., object] | None, point: dict[str, Any]) -> Measurement:
    kernels: Sequence[KernelReport] = ()
    try:
        program = job.compile()
        kernels = Report.of(report_kernels(program.compilation)).kernels
        return _run(kernels, program, run, point) if run else Measurement(kernels)
    except Exception as problem:
        return Measurement(kernels, error=_describe(problem))


def _run(
    kernels: Sequence[KernelReport],
    program: Program,
    run: Callable[..., object],
    point: dict[str, Any],
) -> Measurement:
    """The profile that `run` returns, or else its best time of a few, after one that compiles."""
    parameters = inspect.signature(run).parameters.values()
    takes_point = sum(each.default is each.empty for each in parameters) > 1
    call = partial(run, program, point) if takes_point else partial(run, program)
    seconds: list[float] = []
    for _ in range(1 + _TIMED_RUNS):
        start = time.perf_counter()
        if isinstance(result := call(), Profile):
            return Measurement(kernels, profile=result)
        Device.synchronize_found()  # a launch on a GPU's arrays is only queued
        seconds.append(time.perf_counter() - start)
    return Measurement(kernels, min(seconds[1:]))


def _describe(problem: Exception) -> str:
    return str(problem) if isinstance(problem, Error) else f"{type(problem).__name__}: {problem}"


@dataclass(frozen=True, repr=False)
class Sweep:
    points: tuple[Point, ...]
    """Each point has the whole report on its kernel."""

    _repr_html_ = repr_html

    @property
    def rows(self) -> list[dict[str, Any]]:
        """A row for each point, target and kernel, as `pandas.DataFrame` takes them."""
        is_profiled = any(row.profile for row in self.points)
        return [
            row.labels
            | {"target": row.target}
            | _results(row)
            | (_counters(row) if is_profiled else {})
            for row in self.points
        ]

    def to_svg(self) -> str:
        """The plot, as the text of a file."""
        return plot_of(self, standalone=True)

    def __repr__(self) -> str:
        return "\n".join(
            [*text_table(columns_of(self)), *(f"note: {n}" for n in sweep_notes(self))]
        )


def _results(row: Point) -> dict[str, Any]:
    kernel = row.kernel
    resident = kernel.occupancy if kernel else None
    return {
        **{name: getattr(kernel, name, None) for name in _FIGURES},
        "occupancy": resident.fraction if resident else None,
        "limited_by": resident.limited_by if resident else None,
        "seconds": row.seconds,
        "error": row.error,
    }


def _counters(row: Point) -> dict[str, int | None]:
    """The totals of the row's kernel, which are zero if the profiled call did not launch it."""
    if row.profile is None or row.kernel is None:
        return dict.fromkeys(COUNTERS)
    launched = row.profile.kernels.get(row.kernel.kernel)
    return {name: launched.totals[name] if launched else 0 for name in COUNTERS}


def _plotted(row: Point) -> dict[str, float | None]:
    results = _results(row)
    spills = results["spills"]
    return {
        "registers": results["registers"],
        "spilled words": spills and (spills // 4 if results["spill_unit"] == "bytes" else spills),
        "workgroup bytes": results["workgroup_bytes"],
        "occupancy": results["occupancy"],
        "time": row.seconds,
        **{heading_of(name): count for name, count in _counters(row).items()},
    }


def columns_of(sweep: Sweep) -> dict[str, list[Cell]]:
    rows = sweep.points
    kernels = [row.kernel for row in rows]
    figures = figure_columns(kernels)
    columns: dict[str, list[Cell]] = {"target": [row.target for row in rows]}
    for axis in rows[0].labels:
        labels = (row.labels[axis] for row in rows)
        columns[axis] = [label if type(label) is int else str(label) for label in labels]
    if len({kernel.kernel for kernel in kernels if kernel}) > 1:
        columns["kernel"] = [kernel.kernel if kernel else "" for kernel in kernels]
    if any(row.profile for row in rows):
        for name in COUNTERS:
            counts = (_counters(row)[name] for row in rows)
            figures[heading_of(name)] = ["" if count is None else count for count in counts]
    last: dict[str, list[Cell]] = {
        "time (ms)": ["" if row.seconds is None else f"{row.seconds * 1e3:.3f}" for row in rows],
        "error": [(row.error or "").partition("\n")[0].split("error: ", 1)[-1] for row in rows],
    }
    return columns | figures | {name: cells for name, cells in last.items() if any(cells)}


def sweep_notes(sweep: Sweep) -> list[str]:
    return notes_of(row.kernel for row in sweep.points if row.kernel)


def plot_of(sweep: Sweep, *, standalone: bool) -> str:
    """A plot along the first axis, with a series for each target, kernel and other value."""
    rows = sweep.points
    first, *others = rows[0].labels
    names = list(dict.fromkeys(row.kernel.kernel for row in rows if row.kernel))
    samples: list[Sample] = []
    for row in rows:
        values = _plotted(row)
        series = [row.target, *(f"{axis}={row.labels[axis]}" for axis in others)]
        for name in [row.kernel.kernel] if row.kernel else names or [""]:
            label = ", ".join([name, *series] if len(names) > 1 else series)
            samples.append(Sample(label, row.labels[first], values, row.error is not None))
    return draw(first, samples, standalone=standalone)
