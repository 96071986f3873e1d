"""Source locations, and the scopes that they lie in."""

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


class DebugInfo:
    """Makes debug locations. With `line_tables`, it gives a scope to functions that lack one."""

    def __init__(self, metadata: Metadata, *, line_tables: bool) -> None:
        self._metadata = metadata
        self._line_tables = line_tables
        self.nodes = DebugNodes(metadata)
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
                found = {self.stated_location(part, scope, inlined_at) for part in parts}
                if len(found) < 2 or None in found or scope is None:
                    return found.pop() if len(found) == 1 else None
                lines = {(Location.within(part) or Location("", 0, 0)).line for part in parts}
                return self._position(lines.pop() if len(lines) == 1 else 0, 0, scope, inlined_at)
            case _:
                return None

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
        return self._metadata.uniqued(f"!DILocation({text})")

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
