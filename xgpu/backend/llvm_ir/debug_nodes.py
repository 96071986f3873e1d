"""The `#llvm.di_*` attributes as LLVM's specialised metadata nodes."""

from collections.abc import Iterator, Mapping
from io import StringIO
from typing import Any, cast

from xdsl.dialects.builtin import IntAttr, IntegerAttr, i1
from xdsl.ir import Attribute, Data
from xdsl.printer import Printer
from xdsl.utils.hints import isa

from xgpu.backend.mappings import DEBUG_FIELDS, DEBUG_NODES, EMISSION_KINDS
from xgpu.dialects import llvm
from xgpu.dialects.llvm import dwarf
from xgpu.support.errors import Error

from .metadata import Metadata
from .properties import elements, fields, integer, is_array, is_string, string
from .values import one_line, quote

_ABSENT = {"name": '""', "runtimeVersion": "0", "tag": "0"}
_DEFAULTS = frozenset(
    ("0", "false", '""', "null", "Default", "DW_TAG_base_type", "DW_TAG_string_type")
)
_ZERO_COUNTS = frozenset(("count", "lowerBound", "upperBound", "stride", "dwarfAddressSpace"))
_ALWAYS_DISTINCT = (llvm.DIGlobalVariableAttr, llvm.DILexicalBlockAttr, llvm.DILexicalBlockFileAttr)
_DISTINCT_TAGS = frozenset(
    f"DW_TAG_{kind}_type" for kind in ("class", "enumeration", "structure", "union")
)
_IS_DEFINITION = 8


def is_definition(subprogram: llvm.DISubprogramAttr) -> bool:
    return bool(subprogram.subprogramFlags.data & _IS_DEFINITION)


def expression(attribute: Attribute | None) -> str:
    steps = attribute.operations if isinstance(attribute, llvm.DIExpressionAttr) else ()
    parts = [str(part.data) for step in steps for part in (step.opcode, *step.arguments)]
    return f"!DIExpression({', '.join(parts)})"


class DebugNodes:
    def __init__(self, metadata: Metadata) -> None:
        self._metadata = metadata
        # Nodes share their parts, so hashing one can take time exponential in its depth.
        self._by_object: dict[int, tuple[Attribute, str]] = {}
        self._by_identity: dict[tuple[type, Attribute], str] = {}
        self._defined: set[str] = set()
        self._globals: dict[str, dict[str, None]] = {}

    def node(self, attribute: Attribute) -> str:
        if (known := self._by_object.get(id(attribute))) is None:
            known = self._by_object[id(attribute)] = attribute, self._translate(attribute)
        return known[1]

    def global_variable(self, attribute: llvm.DIGlobalVariableExpressionAttr) -> str:
        parts = f"var: {self.node(attribute.var)}, expr: {expression(attribute.expr)}"
        node = self._metadata.uniqued(f"!DIGlobalVariableExpression({parts})")
        scope: Attribute | None = attribute.var
        while scope is not None and not isinstance(scope, llvm.DICompileUnitAttr):
            scope = fields(scope).get("compileUnit", fields(scope).get("scope"))
        if scope is not None:
            self._globals.setdefault(self.node(scope), {})[node] = None
        return node

    def finish(self) -> None:
        """Write the compile units, now that their global variables are known."""
        for attribute, unit in list(self._by_object.values()):
            if isinstance(attribute, llvm.DICompileUnitAttr) and unit in self._globals:
                variables = self._metadata.node(*self._globals.pop(unit))
                self._metadata.define(unit, self._spell(attribute, globals=variables))

    def _translate(self, attribute: Attribute) -> str:
        metadata, given = self._metadata, fields(attribute)
        match attribute:
            case llvm.DINullTypeAttr():
                return "null"
            case llvm.DIExpressionAttr():
                return expression(attribute)
            case llvm.DIAnnotationAttr():
                return metadata.node(*(metadata.string(string(each)) for each in given.values()))
            case _ if (identity := given.get("recId", given.get("id"))) is None:
                return metadata.uniqued(self._spell(attribute))
            case _:
                key = attribute.__class__, identity
        if (node := self._by_identity.get(key)) is None:
            node = self._by_identity[key] = metadata.define(metadata.reserve(), "!{}")
            if isinstance(attribute, llvm.DICompileUnitAttr):
                metadata.named("llvm.dbg.cu", node)
        if node not in self._defined and not integer(given.get("isRecSelf")):
            self._defined.add(node)
            metadata.define(node, self._spell(attribute))
        return node

    def _spell(self, attribute: Attribute, **extra: str) -> str:
        if attribute.__class__ not in DEBUG_NODES:
            raise Error(f"expected a node of debug information, but got {attribute}")
        is_distinct = (
            isinstance(attribute, (*_ALWAYS_DISTINCT, llvm.DICompileUnitAttr))
            or (isinstance(attribute, llvm.DISubprogramAttr) and is_definition(attribute))
            or (
                string(fields(attribute).get("tag")) in _DISTINCT_TAGS
                and isinstance(attribute, llvm.DICompositeTypeAttr)
            )
        )
        kind = attribute.__class__.__name__.removesuffix("Attr")
        return f"{'distinct ' * is_distinct}!{kind}({', '.join(self._entries(attribute, extra))})"

    def _entries(self, attribute: Attribute, extra: Mapping[str, str]) -> Iterator[str]:
        given = fields(attribute)
        for entry in DEBUG_NODES[cast(type[llvm.MetadataAttr], attribute.__class__)].split():
            key = entry.removesuffix("!")
            value = given.get(DEBUG_FIELDS.get(key, key))
            text = extra.get(key, _ABSENT.get(key, "null")) if value is None else self._value(value)
            if key in ("filename", "directory") and value is not None:
                text = quote(one_line(string(value)))
            if key == "types" and text == "null":
                text = self._metadata.node()
            if entry != key or text not in _DEFAULTS or (text == "0" and key in _ZERO_COUNTS):
                yield f"{key}: {text}"

    def _value(self, value: Attribute) -> str:
        if is_string(value):
            return quote(string(value))
        if isa(value, IntegerAttr) and value.type == i1:
            return "true" if value.value.data else "false"
        if isinstance(value, dwarf.DIFlags | dwarf.DISubprogramFlags):
            return _flags(value)
        if isinstance(value, dwarf.EmissionKindAttr):
            return EMISSION_KINDS.get(value.data, value.data)
        if isa(value, IntegerAttr) or isa(value, IntAttr):
            return str(integer(value))
        if is_array(value):
            items = [self.node(each) for each in elements(value)]
            return self._metadata.node(*items) if items else "null"
        return str(cast(Data[Any], value).data) if isinstance(value, Data) else self.node(value)


def _flags(flags: dwarf.DIFlags | dwarf.DISubprogramFlags) -> str:
    stream = StringIO()
    flags.print_parameter(Printer(stream))
    names = stream.getvalue().strip('"').split("|")
    if not flags.data or any(name.startswith("Bit") for name in names):
        return str(flags.data)
    prefix = "DIFlag" if isinstance(flags, dwarf.DIFlags) else "DISPFlag"
    return " | ".join(prefix + name for name in names)
