"""Tables as text."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

Cell: TypeAlias = str | int


def is_figure(cell: Cell) -> bool:
    return isinstance(cell, int) or cell[:1].isdigit() or cell == "?"


def text_table(columns: dict[str, list[Cell]]) -> Iterator[str]:
    right = [all(is_figure(cell) for cell in cells if cell != "") for cells in columns.values()]
    return aligned([list(columns), *zip(*columns.values(), strict=True)], right)


def aligned(rows: Sequence[Sequence[Cell]], right: Sequence[bool] = ()) -> Iterator[str]:
    """`right` says which columns are aligned to the right."""
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    sides = [">" if flag else "<" for flag in right or [False] * len(widths)]
    for row in rows:
        cells = zip(row, sides, widths, strict=True)
        yield "  ".join(f"{cell!s:{side}{width}}" for cell, side, width in cells).rstrip()
