"""The text of each `%%xgpu` cell, kept so that views can quote it after the cell has run."""

from itertools import count

from xdsl.dialects.builtin import ModuleOp

from xgpu.compiler.inputs import Input, own_copy, read_input
from xgpu.support.errors import Error, Location
from xgpu.syntax.printer import to_text
from xgpu.syntax.source import Source

_CELLS: dict[str, Source] = {}


def remember_cell(text: str, number: int) -> Source:
    names = (f"<cell {number}{f'.{again}' if again else ''}>" for again in count())
    name = next(each for each in names if each not in _CELLS)
    # The magic's own line is the cell's first.
    _CELLS[name] = Source.of(text, name)._replace(first_line=2)
    return _CELLS[name]


def quote_cells(error: Error) -> None:
    for location in (error.location, *(note.location for note in error.notes)):
        if location is not None and location.file in _CELLS:
            _CELLS[location.file].quote_in(error)


def as_written(source: Input) -> Source:
    """The source to show for `source`: a module's cell if unchanged, or else its printed text."""
    if not isinstance(given := read_input(source), ModuleOp):
        return given
    printed = to_text(own_copy(given))
    cell = _CELLS.get(location.file) if (location := Location.of(given)) else None
    if cell is not None and to_text(own_copy(cell)) == printed:
        return cell
    return Source.of(printed, "<module>")
