"""Results as Markdown, which reads well in a terminal and goes into the manual as it is."""

from collections.abc import Iterable, Sequence
from statistics import geometric_mean

from benchmarks.programs import Gap

MISSING = "-"


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A `Gap` in a cell is explained below the table."""
    rows = list(rows)
    lines = [header, *([cell_text(cell) for cell in row] for row in rows)]
    lines = [[*line, *[""] * (len(header) - len(line))] for line in lines]
    widths = [max(len(line[column]) for line in lines) for column in range(len(header))]
    lines.insert(1, ["-" * width for width in widths])
    print(f"### {title}\n")
    for line in lines:
        print("| " + " | ".join(map(str.ljust, line, widths)) + " |")
    gaps = dict.fromkeys(str(cell) for row in rows for cell in row if isinstance(cell, Gap))
    print(f"\nMissing (`{MISSING}`): {'; '.join(gaps)}.\n" if gaps else "", flush=True)


def ratio(one: float | Gap, other: float | Gap) -> float | Gap:
    return next((each for each in (one, other) if isinstance(each, Gap)), None) or one / other


def mean(values: Iterable[float | Gap]) -> float | Gap:
    """Geometric. A mean over only some of the values would not be comparable."""
    values = list(values)
    return next((each for each in values if isinstance(each, Gap)), None) or geometric_mean(values)


def cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.0f}" if cell >= 99.95 else f"{cell:#.3g}"
    return MISSING if isinstance(cell, Gap) else str(cell)
