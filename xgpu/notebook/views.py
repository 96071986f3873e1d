"""The views of xgpu's values."""

from collections import Counter
from itertools import groupby

from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from xgpu.api.program import Program
from xgpu.compiler.pipeline import Pipeline, added_patterns, is_stock
from xgpu.compiler.trace import Step, Trace
from xgpu.notebook import profile_views as profile_views
from xgpu.notebook import report_views as report_views
from xgpu.notebook.diagnostics import error_view, terminal_lines
from xgpu.notebook.diff import Change, compare, diff_listing
from xgpu.notebook.highlighting import code
from xgpu.notebook.html import Html, details, heading, join, mono, muted, page, table, tag, view
from xgpu.support.errors import Error
from xgpu.support.limits import room_for_large_input
from xgpu.syntax.printer import to_text
from xgpu.syntax.verifier import verify


@room_for_large_input
def render(value: object) -> str:
    try:
        return page(view(value))
    except Error as error:
        return page(error_view(error))


def render_traceback(error: Error) -> list[str]:
    return terminal_lines(error)


def module_text(module: ModuleOp) -> tuple[str, Error | None]:
    """The text of `module`, and the error that it has if it is half built."""
    try:
        verify(module)
    except Error as error:
        # Custom syntax is only for ops that are valid.
        return to_text(module, generic=True), error
    return to_text(module), None


@view.register
def module_view(module: ModuleOp) -> Html:
    text, error = module_text(module)
    return join(error and error_view(error), code(text, "mlir"))


@view.register
def program_view(program: Program) -> Html:
    chip, device = program.compilation.chip, program.compilation.code
    kernels = [
        (mono(name), mono(", ".join(map(str, kernel.argument_types))))
        for name, kernel in program.compilation.kernels.items()
    ]
    return join(
        heading(f"Program for {chip}"),
        table(("Kernel", "Arguments"), kernels),
        details("Lowered MLIR", code(to_text(device.module), "mlir")),
        details("LLVM IR", code(device.llvm_ir, "llvm")),
        details("Assembly", code(device.assembly, chip.vendor.assembly_language)),
    )


@view.register
def pipeline_view(pipeline: Pipeline) -> Html:
    rows = [
        (mono(name), (tag("div", _describe(each)) for each in passes))
        for name, passes in pipeline.stages
        if passes
    ]
    return table(("Stage", "Passes"), rows) if rows else muted("no passes")


def _describe(each: ModulePass) -> Html:
    options = str(each).removeprefix(each.name)
    name = each.name if is_stock(each) else tag("b", each.name, class_="xg-blue")
    remark = muted(" with your patterns") if added_patterns(each) else None
    return join(mono(name, muted(options)), remark)


@view.register
def step_view(step: Step) -> Html:
    changes = compare(step.before, step.after)
    title = heading(mono(step.name), (_time(step.seconds), " · ", _tally(step, changes)))
    return join(title, diff_listing(changes) if step.before != step.after else None)


@view.register
def trace_view(trace: Trace) -> Html:
    seconds = [step.seconds for step in trace.steps]
    stages = (
        (tag("div", stage, class_="xg-stage"), (_step_row(step, max(seconds)) for step in steps))
        for stage, steps in groupby(trace.steps, lambda step: step.stage)
    )
    remark = f"{_time(sum(seconds))} in all; click a pass for its changes"
    return join(heading("Trace", remark), stages)


def _step_row(step: Step, longest: float) -> Html:
    is_idle = step.before == step.after
    changes = [] if is_idle else compare(step.before, step.after)
    bar = tag("span", style=f"width:{step.seconds / (longest or 1):.0%}")
    summary = tag(
        "span",
        mono(step.name),
        tag("span", _tally(step, changes)),
        tag("span", _time(step.seconds), class_="xg-number"),
        tag("span", bar, class_="xg-bar"),
        class_="xg-step",
    )
    if is_idle:
        return tag("div", summary, class_="xg-idle xg-muted")
    return tag("details", tag("summary", summary), diff_listing(changes), class_="xg-pass")


def _tally(step: Step, changes: list[Change]) -> Html:
    if step.before == step.after:
        return muted("no change")
    counts = Counter(change.sign for change in changes)
    added = tag("span", f"+{counts['+']}", class_="xg-green")
    return join(added, " ", tag("span", f"\N{MINUS SIGN}{counts['-']}", class_="xg-red"))


def _time(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms"
