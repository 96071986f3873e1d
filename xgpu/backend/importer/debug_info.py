"""Imports debug information: LLVM's specialised nodes, and locations."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from xdsl.dialects.builtin import (
    ArrayAttr,
    BoolAttr,
    CallSiteLoc,
    FileLineColLoc,
    FusedLoc,
    IntAttr,
    IntegerAttr,
    LocationAttr,
    StringAttr,
    i64,
)
from xdsl.ir import Attribute
from xdsl.utils.exceptions import VerifyException

from xgpu.backend.mappings import DEBUG_FIELDS, DEBUG_NODES, EMISSION_KINDS
from xgpu.dialects import llvm
from xgpu.dialects.llvm import dwarf
from xgpu.support import limits
from xgpu.support.errors import Error

from .annotations import new_identity
from .metadata import Item, Node, Word
from .types import check_depth

_CLASSES = {kind.__name__.removesuffix("Attr"): kind for kind in DEBUG_NODES}
_RECURSIVE = (llvm.DICompositeTypeAttr, llvm.DISubprogramAttr)
_KEYWORDS: dict[str, type[dwarf.Keyword]] = {
    "tag": dwarf.DwarfTag,
    "encoding": dwarf.DwarfEncoding,
    "language": dwarf.DwarfLanguage,
    "cc": dwarf.DwarfConvention,
    "emissionKind": dwarf.EmissionKindAttr,
    "nameTableKind": dwarf.NameTableKindAttr,
}
_EMISSION_KINDS = {keyword: name for name, keyword in EMISSION_KINDS.items()}
_BOUNDS = ("count", "lowerBound", "upperBound", "stride")
_LISTS = ("elements", "types", "retainedNodes", "annotations")
_OMITTED: dict[str, dict[str, Item]] = {
    "DIBasicType": {"tag": Word("DW_TAG_base_type"), "name": ""},
    "DIStringType": {"tag": Word("DW_TAG_string_type"), "name": ""},
    "DICommonBlock": {"name": ""},
    "DICompileUnit": {"language": Word("DW_LANG_C")},
    "DIGlobalVariable": {"line": Word("0")},
    "DINamespace": {"exportSymbols": Word("false")},
}
"""What stands for a key that LLVM does not print, where the attribute needs one."""
_ESSENTIAL = {"DIDerivedType": ("baseType",), "DISubprogram": ("scope", "type")}
"""A node is dropped with any of these."""
_REPEATS = 64
"""How often a node may be imported again for another enclosing type, on average."""


def file_location(file: str, line: int, column: int) -> FileLineColLoc:
    return FileLineColLoc(StringAttr(file), IntAttr(line), IntAttr(column))


def expression(node: Item) -> llvm.DIExpressionAttr:
    steps: list[tuple[str, list[IntAttr | dwarf.DwarfEncoding]]] = []
    for word in map(str, node.items if isinstance(node, Node) else ()):
        if word.startswith("DW_OP_"):
            steps.append((word, []))
        elif steps:
            steps[-1][1].append(IntAttr(int(word)) if word.isdigit() else dwarf.DwarfEncoding(word))
    return llvm.DIExpressionAttr(
        ArrayAttr(
            dwarf.DIExpressionElemAttr(dwarf.DwarfOperation(opcode), ArrayAttr(arguments))
            for opcode, arguments in steps
        )
    )


def _flags(kind: type[dwarf.DIFlags | dwarf.DISubprogramFlags], text: str) -> Attribute:
    names = (word.rpartition("Flag")[2] for word in text.split("|"))
    return kind(sum({kind.MASKS.get(name, 0) for name in names}))


@dataclass
class _Imported:
    attribute: Attribute | None = None
    stubs: set[Node] = field(default_factory=set[Node])
    """The enclosing nodes that the attribute has stubs of."""
    depth: int = 0


class DebugInfo:
    """
    Attributes cannot contain themselves. So within a type or a subprogram, a reference back to it
    is a stub with its `recId`, and what holds such a stub can be reused only within it.
    """

    def __init__(self, *, drop_composite_elements: bool) -> None:
        self._drops_elements = drop_composite_elements
        self._attributes: dict[Node, _Imported] = {}
        self._locations: dict[Node, LocationAttr] = {}
        self._identities: dict[tuple[str, Node], Attribute] = {}
        self._open = Counter[Node]()
        self._path = [_Imported()]
        """An entry for each node that is being imported, after one for the op that needs them."""
        self._repeats_left = limits.MAX_OPS_FROM_ONE

    def function_location(self, subprogram: Node) -> LocationAttr:
        return self._scoped(subprogram, subprogram)

    def location(self, node: Node) -> LocationAttr:
        if node not in self._locations:
            chain = [node]
            while isinstance(caller := chain[-1].fields.get("inlinedAt"), Node):
                chain.append(caller)
                check_depth(len(chain))
            outer: LocationAttr | None = None
            for each in reversed(chain):
                if each not in self._locations:
                    own = self._scoped(each, each.fields.get("scope"))
                    self._locations[each] = own if outer is None else CallSiteLoc(own, outer)
                outer = self._locations[each]
        return self._locations[node]

    def global_variable(self, node: Node) -> Attribute | None:
        if not isinstance(variable := self.node(node.fields.get("var")), llvm.DIGlobalVariableAttr):
            return None
        return llvm.DIGlobalVariableExpressionAttr(variable, expression(node.fields.get("expr")))

    def node(self, node: Item) -> Attribute | None:
        """`None` for one that the dialect has no attribute for."""
        if not isinstance(node, Node):
            return None
        if node.kind == "DIExpression":
            return expression(node)
        if (kind := _CLASSES.get(node.kind)) is None:
            return None
        if self._open[node] and kind in _RECURSIVE:
            self._path[-1].stubs.add(node)
            return kind.of(recId=self._identity("recId", node), isRecSelf=BoolAttr.from_bool(True))
        known = self._attributes.get(node)
        if known is None or not all(self._open[each] for each in known.stubs):
            known = self._attributes[node] = self._import(node, kind)
        outer = self._path[-1]
        outer.stubs |= known.stubs
        outer.depth = max(outer.depth, known.depth + 1)
        return known.attribute

    def _scoped(self, position: Node, scope: Item) -> LocationAttr:
        file = scope.fields.get("file") if isinstance(scope, Node) else None
        name = file.fields.get("filename") if isinstance(file, Node) else ""
        line, column = (int(str(position.fields.get(key, 0))) for key in ("line", "column"))
        place = file_location(str(name), line, column)
        return place if (own := self.node(scope)) is None else FusedLoc(ArrayAttr([place]), own)

    def _identity(self, key: str, node: Node) -> Attribute:
        return self._identities.setdefault((key, node), new_identity())

    def _import(self, node: Node, kind: type[llvm.MetadataAttr]) -> _Imported:
        size = 1 + sum(len(each.items) for each in node.fields.values() if isinstance(each, Node))
        self._repeats_left += -size if node in self._attributes else _REPEATS * size
        if self._repeats_left < 0:
            hint = "leave out their members, with --drop-di-composite-type-elements"
            raise Error("too many types of the debug information contain each other", hint=hint)
        check_depth(len(self._path))
        self._open[node] += 1
        self._path.append(imported := _Imported())
        values = self._values(node, kind)
        self._path.pop()
        self._open[node] -= 1
        check_depth(imported.depth)
        if values is not None:
            if node in imported.stubs:
                values["recId"] = self._identity("recId", node)
            if node.is_distinct and kind in (llvm.DICompileUnitAttr, llvm.DISubprogramAttr):
                values["id"] = self._identity("id", node)
            with suppress(VerifyException):
                imported.attribute = kind.of(**values)
        imported.stubs.discard(node)
        return imported

    def _values(self, node: Node, kind: type[llvm.MetadataAttr]) -> dict[str, Attribute] | None:
        given = _OMITTED.get(node.kind, {}) | node.fields
        is_flat = self._drops_elements and "DIFlagVector" not in str(given.get("flags"))
        values: dict[str, Attribute] = {}
        for key in DEBUG_NODES[kind].replace("!", "").split():
            if (item := given.get(key)) is None or key in ("globals", "runtimeVersion"):
                continue
            if key == "elements" and kind is llvm.DICompositeTypeAttr and is_flat:
                continue
            if (value := self._value(key, item)) is not None:
                values[DEBUG_FIELDS.get(key, key).removesuffix("_")] = value
            elif key in _ESSENTIAL.get(node.kind, ()) or key == "types":
                return None
        if given.get("tag") == "DW_TAG_array_type" and "baseType" not in values:
            return None
        if kind is llvm.DISubrangeAttr and values.keys().isdisjoint(("count", "upperBound")):
            return None
        return values

    def _value(self, key: str, item: Item) -> Attribute | None:
        if isinstance(item, Node) and key in _LISTS:
            return self._list(key, item.items)
        if isinstance(item, Node):
            value = self.node(item)
            return None if key in ("size", "offset") else value
        if not isinstance(item, Word):
            return StringAttr(item) if isinstance(item, str) else None
        if key in _KEYWORDS:
            word = _EMISSION_KINDS.get(item, str(item))
            return _KEYWORDS[key](word) if _KEYWORDS[key].knows(word) else None
        if key in ("flags", "spFlags"):
            return _flags(dwarf.DIFlags if key == "flags" else dwarf.DISubprogramFlags, item)
        if item in ("true", "false"):
            return BoolAttr.from_bool(item == "true")
        return (
            IntegerAttr(int(item), i64, truncate_bits=True)
            if key in _BOUNDS
            else IntAttr(int(item))
        )

    def _list(self, key: str, items: Sequence[Item]) -> Attribute | None:
        if key == "annotations":
            pairs = (each.items for each in items if isinstance(each, Node))
            return ArrayAttr(
                llvm.DIAnnotationAttr(*(StringAttr(str(part)) for part in pair))
                for pair in pairs
                if len(pair) == 2 and all(isinstance(part, str) for part in pair)
            )
        absent = llvm.DINullTypeAttr() if key == "types" else None
        nodes = [absent if item is None else self.node(item) for item in items]
        found = [each for each in nodes if each is not None]
        return ArrayAttr(found) if len(found) == len(nodes) else None
