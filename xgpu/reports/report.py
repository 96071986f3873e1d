"""`xgpu.report`."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, cast

from xdsl.context import Context

from xgpu.api import compile
from xgpu.api.program import Program
from xgpu.compiler.inputs import Input
from xgpu.compiler.options import OptionValue
from xgpu.compiler.pipeline import Pipeline
from xgpu.support.display import repr_html
from xgpu.support.errors import Error
from xgpu.support.limits import room_for_large_input
from xgpu.support.tables import Cell, aligned, text_table
from xgpu.targets.occupancy import Occupancy

from .bounds import bound_lines
from .kernels import KernelReport, report_kernels
from .tables import figure_columns

JSON_VERSION = 1
"""Goes up when a field is removed or changes its meaning."""


@room_for_large_input
def report(
    source: Input | Program,
    *targets: str,
    pipeline: Pipeline | None = None,
    context: Context | None = None,
    **options: OptionValue,
) -> "Report":
    """
    The launch bounds, registers, spills, workgroup memory and occupancy of each kernel. Takes a
    program, or the arguments of `compile` with any number of targets.
    """
    if not isinstance(source, Program):
        programs = [
            compile(source, t, pipeline=pipeline, context=context, **options)
            for t in targets or [None]
        ]
    elif targets or pipeline is not None or options:
        hint = "report on the program alone, or on its source"
        raise Error("a program has its target, pipeline and options already", hint=hint)
    else:
        programs = [source]
    return Report.of(each for program in programs for each in report_kernels(program.compilation))


@dataclass(frozen=True, repr=False)
class Report:
    kernels: tuple[KernelReport, ...]
    """A report for each kernel and target."""

    _repr_html_ = repr_html

    @staticmethod
    def of(kernels: Iterable[KernelReport]) -> "Report":
        """A report with the targets of each kernel side by side."""
        groups: dict[str, list[KernelReport]] = {}
        for each in kernels:
            groups.setdefault(each.kernel, []).append(each)
        if not groups:
            raise Error("the module has no kernel")
        return Report(tuple(each for group in groups.values() for each in group))

    def to_json(self) -> str:
        return json.dumps({"version": JSON_VERSION, "kernels": _plain(self.kernels)}, indent=2)

    def __repr__(self) -> str:
        lines = [line for kernel in self.kernels for line in _describe(kernel)]
        lines += text_table(summary_columns(self))
        return "\n".join([*lines, *(f"note: {note}" for note in notes_of(self.kernels))])


def summary_columns(report: Report) -> dict[str, list[Cell]]:
    return {
        "kernel": [each.kernel for each in report.kernels],
        "target": [each.target for each in report.kernels],
        **figure_columns(report.kernels),
    }


def notes_of(kernels: Iterable[KernelReport]) -> list[str]:
    return list(dict.fromkeys(note for kernel in kernels for note in kernel.notes))


def attribute_lines(kernel: KernelReport) -> list[str]:
    return [f"{name} = {value}" if value else name for name, value in kernel.attributes.items()]


def _describe(kernel: KernelReport) -> Iterator[str]:
    yield f"{kernel.kernel} on {kernel.target}"
    rows = [(n, r, f"from {origin}", at) for n, r, origin, at in bound_lines(kernel.bounds)]
    for title, lines in (
        ("bounds", list(aligned(rows))),
        ("attributes", attribute_lines(kernel)),
        ("assembly", kernel.directives),
    ):
        for index, line in enumerate(lines or ["none"]):
            yield f"  {'' if index else title:12}{line}"
    yield ""


def _plain(value: Any) -> Any:
    """`value` for JSON, with named tuples as objects."""
    if isinstance(value, Occupancy):
        return {**value._asdict(), "fraction": value.fraction}
    if hasattr(value, "_asdict"):
        return {name: _plain(field) for name, field in value._asdict().items()}
    if isinstance(value, Mapping):
        return dict(cast(Mapping[str, str], value))
    return list(map(_plain, cast(tuple[Any], value))) if isinstance(value, tuple) else value
