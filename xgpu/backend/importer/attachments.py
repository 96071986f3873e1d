"""Turns the metadata that is attached to instructions and functions into properties."""

from collections.abc import Iterable

from xdsl.dialects.builtin import (
    ArrayAttr,
    BoolAttr,
    DenseArrayBase,
    IntAttr,
    IntegerAttr,
    UnitAttr,
    i32,
    i64,
)
from xdsl.ir import Attribute, Operation

from xgpu.backend.mappings import ACCESS_HINTS, SCOPE_LISTS
from xgpu.dialects import llvm
from xgpu.dialects.utils import DialectOp
from xgpu.support.integers import signed

from .annotations import relaxations
from .context import ImportContext
from .metadata import Item, Malformed, Node, as_integer, as_items, as_type

_UNITS = {
    "nontemporal": "nontemporal",
    "invariant.load": "invariant",
    "invariant.group": "invariantGroup",
}
_SCOPE_LISTS = {kind: name for name, kind in SCOPE_LISTS.items()}
_ACCESS_HINTS = {kind: name for name, kind in ACCESS_HINTS.items()}


def attach(op: Operation, attachments: Iterable[tuple[str, Node]], context: ImportContext) -> None:
    """As in MLIR, a kind that the op has no place for is worth only an expensive warning."""
    assert isinstance(op, DialectOp)
    for kind, node in attachments:
        if kind == "dbg":
            continue
        with context.dropping(f"the '!{kind}' metadata"):
            if kind == "mmra":
                op.attributes["llvm.mmra"] = relaxations(node)
            elif kind in _ACCESS_HINTS and not context.options.like_mlir:
                op.attributes[_ACCESS_HINTS[kind]] = UnitAttr()
            elif (found := _property(op, kind, node, context)) and found[
                0
            ] in op.get_irdl_definition().properties:
                op.properties[found[0]] = found[1]
            else:
                context.warn(f"dropped the '!{kind}' metadata of '{op.name}'", is_expensive=True)


def _words(items: Iterable[Item]) -> Attribute:
    return DenseArrayBase.from_list(i32, [signed(as_integer(each), 32) for each in items])


def _property(
    op: Operation, kind: str, node: Node, context: ImportContext
) -> tuple[str, Attribute] | None:
    annotations = context.annotations
    match kind:
        case "tbaa":
            return kind, ArrayAttr([annotations.tag(node)])
        case "llvm.access.group":
            return "access_groups", annotations.access_groups(node)
        case "llvm.loop":
            return "loop_annotation", annotations.loop(node)
        case "dereferenceable" | "dereferenceable_or_null":
            size = IntAttr(as_integer(*as_items(node, 1)))
            may_be_null = BoolAttr.from_bool(kind != "dereferenceable")
            return "dereferenceable", llvm.DereferenceableAttr(size, may_be_null)
        case "prof":
            return _profile(node)
        case "vec_type_hint":
            hint, is_signed = as_items(node, 2)
            sign = BoolAttr.from_bool(bool(as_integer(is_signed)))
            return kind, llvm.VecTypeHintAttr.of(hint=as_type(hint), is_signed=sign)
        case "work_group_size_hint" | "reqd_work_group_size":
            return kind, _words(as_items(node))
        case "intel_reqd_sub_group_size":
            return kind, IntegerAttr(signed(as_integer(*as_items(node, 1)), 32), i32)
        case _ if kind in _SCOPE_LISTS:
            return _SCOPE_LISTS[kind], annotations.scopes(node)
        case _:
            return (_UNITS[kind], UnitAttr()) if kind in _UNITS else None


def _profile(node: Node) -> tuple[str, Attribute] | None:
    name, *values = node.items or [None]
    if name == "branch_weights":
        return "branch_weights", _words(each for each in values if each != "expected")
    if name != "function_entry_count":
        return None
    if len(values) != 1:
        raise Malformed("expected one count")
    return "function_entry_count", IntegerAttr(signed(as_integer(values[0]), 64), i64)
