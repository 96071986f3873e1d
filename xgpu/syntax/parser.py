"""xDSL's parser, made to read what MLIR 22 prints and to remember where each op stood."""

from bisect import bisect_right
from itertools import accumulate

from xdsl.context import Context
from xdsl.dialects.builtin import UNKNOWN_LOC, FileLineColLoc, IntAttr, ModuleOp, StringAttr
from xdsl.ir import Operation
from xdsl.parser import Parser
from xdsl.utils.exceptions import ParseError, VerifyException

from xgpu.errors import Error, Location
from xgpu.syntax.source import Source
from xgpu.syntax.verifier import verify


def parse(source: Source, context: Context, *, check: bool = True) -> ModuleOp:
    """Read a module and, unless `check` is off, verify it."""
    with source.quoted_in_errors():
        module = _SourceParser(context, source).parse_source()
        if check:
            verify(module)
    return module


class _SourceParser(Parser):
    def __init__(self, context: Context, source: Source) -> None:
        self._source = source
        self._file = StringAttr(source.name)
        lengths = (len(line) + 1 for line in source.text.split("\n"))
        self._line_starts = list(accumulate(lengths, initial=0))
        super().__init__(context, source.text, source.name)

    def _locate(self, position: int) -> Location:
        index = bisect_right(self._line_starts, position) - 1
        column = position - self._line_starts[index] + 1
        return Location(self._source.name, self._source.first_line + index, column)

    def parse_source(self) -> ModuleOp:
        try:
            return self.parse_module()
        except ParseError as problem:
            raise Error(problem.msg, self._locate(problem.span.start)) from None
        except VerifyException as problem:
            raise Error(str(problem), self._locate(self.pos)) from None

    def parse_operation(self) -> Operation:
        start = self.pos
        try:
            op = super().parse_operation()
        except (VerifyException, ValueError) as problem:
            self.raise_error(str(problem), start)
        if op.location is UNKNOWN_LOC:
            _, line, column = self._locate(start)
            op.location = FileLineColLoc(self._file, IntAttr(line), IntAttr(column))
        return op
