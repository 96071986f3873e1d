"""The text of each `%%xgpu` cell, kept so that views can quote it after the cell has run."""

from contextlib import suppress
from itertools import count

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp

from xgpu.compiler.inputs import Input, own_copy, read_input
from xgpu.support.errors import Error, Location
from xgpu.syntax.printer import to_text
from xgpu.syntax.source import Source
from xgpu.syntax.vocabulary import Vocabulary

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


def as_written(source: Input, context: Context | None) -> tuple[Source, Context | None]:
    """
    The source to show for `source`, and a context that reads it. Of a module, that is its cell if
    it is unchanged, or else its printed text.
    """
    if not isinstance(given := read_input(source), ModuleOp):
        return given, context
    context = Vocabulary.of(given).context()
    printed = to_text(own_copy(given))
    cell = _CELLS.get(location.file) if (location := Location.of(given)) else None
    with suppress(Error):  # a pass may have removed all the ops of one of the cell's dialects
        if cell is not None and to_text(own_copy(cell, context)) == printed:
            return cell, context
    return Source.of(printed, "<module>"), context
