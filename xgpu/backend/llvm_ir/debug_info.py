"""Source locations, and the scopes that they lie in."""

from functools import reduce
from typing import NamedTuple

from xdsl.dialects.builtin import CallSiteLoc, FileLineColLoc, FusedLoc, NameLoc
from xdsl.ir import Attribute

from xgpu.dialects import llvm
from xgpu.support.errors import Location

from .debug_nodes import DebugNodes, is_definition
from .metadata import Metadata
from .properties import elements
from .values import one_line, quote

_LOCAL_SCOPES = (llvm.DISubprogramAttr, llvm.DILexicalBlockAttr, llvm.DILexicalBlockFileAttr)
_MAX_LINE, _MAX_COLUMN = 2**32 - 1, 2**16 - 1


class _Position(NamedTuple):
    line: int
    column: int
    scope: str
    inlined_at: str | None


class DebugInfo:
    """Makes debug locations. With `line_tables`, it gives a scope to functions that lack one."""

    def __init__(self, metadata: Metadata, *, line_tables: bool) -> None:
        self._metadata = metadata
        self._line_tables = line_tables
        self.nodes = DebugNodes(metadata)
        self._positions: dict[str, _Position] = {}
        self._unit: str | None = None
        self._files_of_made_scopes: dict[str, str] = {}

    def subprogram(self, op: llvm.FuncOp) -> str | None:
        # LLVM drops all debug information if a declaration has a definition's, or the reverse.
        if op.subprogram is not None and is_definition(op.subprogram) != op.is_declaration:
            return self.nodes.node(op.subprogram)
        if not self._line_tables or op.is_declaration:
            return None
        start = Location.of(op) or Location("<unknown>", 0, 0)
        file, line = self._file(start.file), min(start.line, _MAX_LINE)
        type = self._metadata.uniqued(f"!DISubroutineType(types: {self._metadata.node()})")
        scope = self._metadata.distinct(
            f"!DISubprogram(name: {quote(op.sym_name.data)}, scope: {file}, file: {file}, "
            f"line: {line}, type: {type}, scopeLine: {line}, "
            "spFlags: DISPFlagDefinition | DISPFlagOptimized, "
            f"unit: {self._line_table_unit(file)})",
        )
        self._files_of_made_scopes[scope] = start.file
        return scope

    def location(self, location: Attribute, scope: str) -> str | None:
        """The `DILocation` of an instruction in the function that has `scope`."""
        if scope in self._files_of_made_scopes:
            return self._line(location, scope)
        return self.stated_location(location, scope)

    def stated_location(
        self, location: Attribute, scope: str | None = None, inlined_at: str | None = None
    ) -> str | None:
        """The `DILocation` of a location that lies in one of the module's own scopes."""
        if scope in self._files_of_made_scopes:
            return None
        match location:
            case FileLineColLoc() if scope is not None:
                return self._position(location.line.data, location.column.data, scope, inlined_at)
            case NameLoc():
                return self.stated_location(location.location, scope, inlined_at)
            case CallSiteLoc():
                call = self.stated_location(location.caller, scope, inlined_at) or inlined_at
                return call and (self.stated_location(location.callee, None, call) or call)
            case FusedLoc():
                if isinstance(location.metadata, _LOCAL_SCOPES):
                    scope = self.nodes.node(location.metadata)
                parts = elements(location.locations)
                found = [self.stated_location(part, scope, inlined_at) for part in parts]
                return reduce(self._merged, found) if found else None
            case _:
                return None

    def _merged(self, one: str | None, other: str | None) -> str | None:
        """What two positions agree on, from the outermost call inwards."""
        if one is None or other is None:
            return None
        merged: str | None = None
        for a, b in zip(self._calls(one), self._calls(other), strict=False):
            if a.scope != b.scope:
                return merged or self._position(0, 0, a.scope)
            line = a.line if a.line == b.line else 0
            column = a.column if (a.line, a.column) == (b.line, b.column) else 0
            merged = self._position(line, column, a.scope, merged)
            if a != b:
                break
        return merged

    def _calls(self, node: str) -> list[_Position]:
        position = self._positions[node]
        return [*(self._calls(position.inlined_at) if position.inlined_at else ()), position]

    def _line(self, location: Attribute, scope: str) -> str:
        """The `DILocation` in a generated scope. Every call needs one, so unknown lines are 0."""
        file = self._files_of_made_scopes[scope]
        found = Location.within(location) or Location(file, 0, 0)
        if found.file != file:
            parts = f"scope: {scope}, file: {self._file(found.file)}, discriminator: 0"
            scope = self._metadata.uniqued(f"!DILexicalBlockFile({parts})")
        return self._position(found.line, found.column, scope)

    def _position(self, line: int, column: int, scope: str, inlined_at: str | None = None) -> str:
        text = f"line: {min(line, _MAX_LINE)}"
        text += f", column: {column}" if 0 < column <= _MAX_COLUMN else ""
        text += f", scope: {scope}" + (f", inlinedAt: {inlined_at}" if inlined_at else "")
        node = self._metadata.uniqued(f"!DILocation({text})")
        self._positions[node] = _Position(line, column, scope, inlined_at)
        return node

    def _file(self, path: str) -> str:
        return self._metadata.uniqued(f'!DIFile(filename: {quote(one_line(path))}, directory: "")')

    def _line_table_unit(self, file: str) -> str:
        if self._unit is None:
            # Any fuller kind marks PTX as `debug`, and ptxas then refuses to optimise it.
            self._unit = self._metadata.distinct(
                f'!DICompileUnit(language: DW_LANG_C, file: {file}, producer: "xgpu", '
                "isOptimized: true, runtimeVersion: 0, emissionKind: DebugDirectivesOnly)",
            )
            self._metadata.named("llvm.dbg.cu", self._unit)
        return self._unit
