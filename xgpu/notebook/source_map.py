"""MLIR beside the assembly that each of its lines became."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from xdsl.context import Context

from xgpu import api
from xgpu.compiler.inputs import Input, own_copy
from xgpu.compiler.pipeline import Pipeline
from xgpu.notebook.cells import as_written
from xgpu.notebook.highlighting import MAX_LINES, highlight, line, listing
from xgpu.notebook.html import Html, heading, tag
from xgpu.notebook.listings import Listing
from xgpu.support.limits import room_for_large_input
from xgpu.syntax.printer import to_text
from xgpu.syntax.source import Source
from xgpu.targets import Chip

_STATED_LOCATION = re.compile(r"(?<![\w.])loc *\(")
_LOC = re.compile(r"\s*\.loc\s+\d+\s+(\d+)")
_FUNCTION = re.compile(r".*-- Begin function (.*)")
_LABEL = re.compile(r"(?:\$L__|\.L)BB\w+:")
_INSTRUCTION = re.compile(r"\s+[a-z@]")
_COMMENT = re.compile(r"\s*//.*|\s+;.*")
_TINTS = 6


class AssemblyLine(NamedTuple):
    text: str
    origin: int
    """The line of MLIR, or 0 for a label or an instruction that has none."""


@room_for_large_input
def source_view(
    source: Input,
    target: str | None = None,
    *,
    pipeline: Pipeline | None = None,
    context: Context | None = None,
    **options: Any,
) -> Listing:
    """Compile as `xgpu.compile` does, and link each line to the instructions that it became."""
    shown, context = as_written(source, context)
    if _STATED_LOCATION.search(shown.text):
        # Each op is then at its own line.
        shown = Source.of(to_text(own_copy(shown, context)), "<module>")
    options["line_tables"] = True
    program = api.compile(shown, target, pipeline=pipeline, context=context, **options)
    assembly = list(assembly_lines(program.assembly))
    text = "\n".join(f"{origin or '':>5}  {text}" for text, origin in assembly)
    return Listing(_panes(shown, assembly, program.compilation.chip), text)


def assembly_lines(assembly: str) -> Iterator[AssemblyLine]:
    """The instructions and their labels, without directives and comments."""
    origin, is_in_function = 0, False
    for text in assembly.splitlines():
        if location := _LOC.match(text):
            origin = int(location[1])
        elif function := _FUNCTION.match(text):
            origin, is_in_function = 0, True
            yield AssemblyLine(f"{function[1]}:", 0)
        elif "-- End function" in text:
            is_in_function = False
        elif label := _LABEL.match(text):
            yield AssemblyLine(label[0], 0)
        elif is_in_function and _INSTRUCTION.match(text):
            yield AssemblyLine("\t" + " ".join(_COMMENT.sub("", text).split()), origin)


def _panes(source: Source, assembly: list[AssemblyLine], chip: Chip) -> Html:
    texts = source.text.rstrip().split("\n")
    counts = Counter(origin for _, origin in assembly if origin)
    shown = {number for number in counts if number < source.first_line + MAX_LINES}
    styles = {n: f"xg-at{n} xg-tint{i % _TINTS}" for i, n in enumerate(sorted(shown))}

    def row(number: int, content: Html) -> Html:
        gutter = tag("span", number or None, class_="xg-gutter")
        if number not in styles:
            return line(gutter, content)
        title = f"line {number}: {counts[number]} instruction{'s' * (counts[number] > 1)}"
        return line(gutter, content, style=styles[number], tabindex=-1, title=title)

    left = (
        row(n, highlight(t, "mlir")) for n, t in enumerate(texts[:MAX_LINES], source.first_line)
    )
    language = chip.vendor.assembly_language
    right = (row(origin, highlight(text, language)) for text, origin in assembly[:MAX_LINES])
    # A click gives a line the focus, which keeps it marked while the other pane is scrolled.
    links = "".join(
        f".xg-panes:has(.xg-at{n}:is(:hover,:focus)) .xg-at{n}{{--xg-marked:1}}" for n in styles
    )
    return tag(
        "div",
        tag("style", Html(links)),
        tag("div", heading("MLIR", "point at a line, or click it"), listing(left, len(texts))),
        tag("div", heading(str(chip)), listing(right, len(assembly))),
        class_="xg-panes",
    )
