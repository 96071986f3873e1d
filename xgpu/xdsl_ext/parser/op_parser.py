"""xDSL's parser, made to read what MLIR 22 prints and to remember where each op stood."""

import re
import struct
from bisect import bisect_right
from collections.abc import Callable, Container, Generator, Sequence
from contextlib import contextmanager
from itertools import accumulate, pairwise
from typing import NoReturn, Self

from typing_extensions import override
from xdsl.context import Context
from xdsl.dialects.builtin import (
    UNKNOWN_LOC,
    FileLineColLoc,
    IntAttr,
    ModuleOp,
    StringAttr,
    UnregisteredOp,
)
from xdsl.ir import AttributeInvT, Block, BlockArgument, Operation, Region, SSAValue
from xdsl.parser import Parser, UnresolvedOperand
from xdsl.utils.exceptions import DiagnosticException, MultipleSpansParseError, ParseError
from xdsl.utils.lexer import Span
from xdsl.utils.mlir_lexer import MLIRTokenKind

from xgpu.support.errors import Error, Location, did_you_mean
from xgpu.support.extensions import missing_dialect_hint
from xgpu.support.limits import MAX_NESTING
from xgpu.xdsl_ext.exceptions import SLIPS, is_bug
from xgpu.xdsl_ext.parser.attribute_parser import AttributeParser

# What xDSL's parsers and constructors raise, besides `ParseError`, on text that makes no sense.
_WORDED = (DiagnosticException, NotImplementedError, ValueError)
_MALFORMED = (*_WORDED, *SLIPS, ArithmeticError, RecursionError, struct.error)

_COLON = re.compile(r"\s*:")
_MISSING_TOKEN = re.compile(r"(?i)expected '\W+'|('\W+'|type|attribute|operand) expected")


class _Scope(dict[str, tuple[SSAValue, ...]]):
    """The table of values, which xDSL would copy for each region in quadratic time."""

    @override
    def copy(self) -> Self:
        return self


class OpParser(AttributeParser):
    def __init__(
        self,
        context: Context,
        text: str,
        name: str,
        first_line: int,
        *,
        complete: Container[str],
        open: Container[str],
        upgrade: Callable[[Operation], None],
    ) -> None:
        """
        `complete` dialects have no unknown ops, and `open` ones any. `upgrade` sees each op that
        has attributes.
        """
        self._file, self._first_line = StringAttr(name), first_line
        self._line_starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        with self._locating_errors():  # it reads the first token
            super().__init__(context, text, name)
        self.ssa_values = _Scope()
        self._complete, self._open, self._upgrade = complete, open, upgrade
        self._first_uses: dict[str, int] = {}

    def parse_source(self, *, implicit_module: bool = True) -> ModuleOp:
        """Read the whole text, or raise a located `Error`."""
        with self._locating_errors():
            return self._parse_top_level(implicit_module)

    @contextmanager
    def _locating_errors(self) -> Generator[None]:
        try:
            yield
        except ParseError as problem:
            references = problem.refs if isinstance(problem, MultipleSpansParseError) else []
            is_dangling = references and problem.msg.startswith("region ends")
            span = references[0][0] if is_dangling else problem.span
            position = span.start
            if _MISSING_TOKEN.match(problem.msg) and position == self.pos:
                position = self._end_of_line_before(position)
            raise Error(" ".join(problem.msg.split()), self._locate(position)) from None

    def _end_of_line_before(self, position: int) -> int:
        """Where something is missing, if the token that stands in its place starts a line."""
        index = bisect_right(self._line_starts, min(position, len(self._text))) - 1
        if self._text[self._line_starts[index] : position].strip():
            return position
        for start, end in reversed(list(pairwise(self._line_starts[: index + 1]))):
            if code := self._text[start:end].partition("//")[0].rstrip():
                return start + len(code)
        return position

    def _locate(self, position: int) -> Location:
        index = bisect_right(self._line_starts, min(position, self._line_starts[-1] - 1)) - 1
        column = position - self._line_starts[index] + 1
        return Location(self._file.data, self._first_line + index, column)

    def _location_at(self, position: int) -> FileLineColLoc:
        _, line, column = self._locate(position)
        return FileLineColLoc(self._file, IntAttr(line), IntAttr(column))

    @override
    def _register_ssa_definition(self, name: str, values: Sequence[SSAValue], span: Span) -> None:
        super()._register_ssa_definition(name, values, span)
        # Only an argument that is spelt with its type can have its location printed too.
        if (
            isinstance(value := values[0], BlockArgument)
            and value.location is UNKNOWN_LOC
            and _COLON.match(self._text, span.end)
        ):
            value.location = self._location_at(span.start)

    def _parse_top_level(self, implicit_module: bool) -> ModuleOp:
        ops: list[Operation] = []
        while (kind := self._current_token.kind) is not MLIRTokenKind.EOF:
            start = self.pos
            try:
                if kind in (MLIRTokenKind.HASH_IDENT, MLIRTokenKind.EXCLAMATION_IDENT):
                    self._parse_alias_def()
                elif kind is MLIRTokenKind.FILE_METADATA_BEGIN:
                    self._parse_file_metadata_dictionary()
                else:
                    ops.append(self.expect(self.parse_optional_operation, "expected an operation"))
            except _MALFORMED as problem:
                self._raise_malformed(problem, start)
        for name in self.forward_ssa_references:
            self.raise_error(f"use of undeclared value '%{name}'", self._first_uses[name])
        for name, (reference, *_) in self.forward_block_references.items():
            self.raise_error(f"reference to an undefined block '^{name}'", reference)
        if len(ops) == 1 and isinstance(ops[0], ModuleOp):
            return ops[0]
        if not implicit_module:
            location = Location.of(ops[0]) if ops else self._locate(0)
            raise Error("the input must be one 'builtin.module', as none is implied", location)
        module = ModuleOp(ops)
        module.location = ops[0].location if ops else module.location
        return module

    def _raise_malformed(self, problem: Exception, start: int) -> NoReturn:
        if is_bug(problem):
            raise problem
        if isinstance(problem, RecursionError):
            self.raise_error(f"nesting is deeper than the limit of {MAX_NESTING}", start)
        words = isinstance(problem, _WORDED) and str(problem)
        self.raise_error(words or f"malformed here: {problem!r}", start)

    @override
    def resolve_operand(
        self, operand: UnresolvedOperand, type: AttributeInvT
    ) -> SSAValue[AttributeInvT]:
        name = operand.operand_name
        if name not in self.ssa_values and name not in self.forward_ssa_references:
            self._first_uses[name] = operand.span.start
        return super().resolve_operand(operand, type)

    @override
    def parse_optional_region(
        self, arguments: Sequence[Parser.Argument] | None = None
    ) -> Region | None:
        outer_values = len(self.ssa_values)
        self._descend()
        region = super().parse_optional_region(arguments)
        self._depth -= 1
        while len(self.ssa_values) > outer_values:
            self.ssa_values.popitem()
        return region

    @override
    def parse_optional_argument(  # pyright: ignore[reportIncompatibleMethodOverride]
        self, expect_type: bool = True
    ) -> Parser.UnresolvedArgument | Parser.Argument | None:
        """xDSL prints the location of an argument, but does not read it."""
        argument = super().parse_optional_argument(expect_type)
        if isinstance(argument, Parser.Argument):
            argument.location = self.parse_optional_location()
        return argument

    @override
    def _parse_block(self) -> Block:
        if self._current_token.kind is MLIRTokenKind.EOF:
            self.raise_error("expected '}' before the end of the text", self.pos)
        if self._current_token.kind is not MLIRTokenKind.CARET_IDENT:
            self.raise_error("expected an op, a block's label or '}'", self.pos)
        name = self._current_token.text[1:]
        if name in self.blocks and name not in self.forward_block_references:
            self.raise_error(f"redefinition of block '^{name}'", self.pos)
        return super()._parse_block()

    @override
    def parse_operation(self) -> Operation:
        names = self._parse_op_result_list()
        start = self.pos
        is_generic = self._current_token.kind is not MLIRTokenKind.BARE_IDENT
        name = self.expect(self.parse_optional_identifier_or_str_literal, "expected an op's name")
        kind = self._find_op(name, start, is_generic)
        self._parser_state.dialect_stack.append(kind.dialect_name())
        try:
            op = self._parse_generic_operation(kind) if is_generic else kind.parse(self)
            op.location = self.parse_optional_location() or op.location
            if op.attributes:
                self._upgrade(op)
        except _MALFORMED as problem:
            self._raise_malformed(problem, start)
        self._parser_state.dialect_stack.pop()
        if op.location is UNKNOWN_LOC:
            op.location = self._location_at(start)
        if names and (count := sum(size for _, size in names)) != len(op.results):
            self.raise_error(f"'{name}' has {len(op.results)} results, not {count}", start)
        first = 0
        for span, size in names:
            self._register_ssa_definition(span.text[1:], op.results[first : first + size], span)
            first += size
        return op

    def _find_op(self, name: str, start: int, is_generic: bool) -> type[Operation]:
        prefix, dot, _ = name.partition(".")
        # Unknown ops are allowed only in generic form, and in dialects that xgpu does not define.
        allowed = self.ctx.allow_unregistered
        is_open = prefix in self._open or (allowed and prefix not in self._complete)
        self.ctx.allow_unregistered = is_open and is_generic
        try:
            around = () if dot or is_generic else ("func", *self._parser_state.dialect_stack)
            kind = self.ctx.get_optional_op(name, dialect_stack=around)
        finally:
            self.ctx.allow_unregistered = allowed
        if kind is not None and (is_generic or not issubclass(kind, UnregisteredOp)):
            return kind
        if dot and (dialect := self.ctx.get_optional_dialect(prefix)) is not None:
            message = f"the {prefix} dialect has no op '{name}'"
            hint = did_you_mean(name, [op.name for op in dialect.operations])
        elif dot:
            message = f"cannot read '{name}': xgpu does not have the {prefix} dialect"
            hint = missing_dialect_hint(prefix)
        else:
            message, hint = f"expected an operation, not '{name}'", None
        raise Error(message, self._locate(start), hint=hint)
