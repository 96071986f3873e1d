"""Removes the symbols that nothing can reach."""

from dataclasses import dataclass
from typing import ClassVar

from xdsl.dialects.builtin import StringAttr, SymbolRefAttr
from xdsl.ir import Operation
from xdsl.rewriter import Rewriter
from xdsl.traits import SymbolTable

from xgpu.dialects.utils import lookup_symbol, referenced_symbols, symbol_name
from xgpu.transforms.base import Pass, child_ops


@dataclass(frozen=True)
class SymbolDCEPass(Pass):
    """Removes each private symbol that no public one refers to, directly or not."""

    name: ClassVar[str] = "symbol-dce"

    def run(self, root: Operation) -> None:
        live = set[Operation]()
        pending = [op for op in child_ops(root) if _is_wanted(op, hidden=root.parent is None)]
        while pending:
            if (op := pending.pop()) in live:
                continue
            live.add(op)
            if _is_table(op):
                pending += [each for each in child_ops(op) if _is_wanted(each, _is_private(op))]
                continue
            for reference in referenced_symbols(op):
                path = [reference.root_reference, *reference.nested_references]
                along = (SymbolRefAttr(path[0], path[1 : end + 1]) for end in range(len(path)))
                pending += filter(None, (lookup_symbol(op, each) for each in along))
        for table in [root, *filter(_is_table, live)]:
            for op in child_ops(table):
                if op not in live:
                    Rewriter.erase_op(op)


def _is_table(op: Operation) -> bool:
    return op.has_trait(SymbolTable, value_if_unregistered=False)


def _is_private(op: Operation) -> bool:
    return op.get_attr_or_prop("sym_visibility") == StringAttr("private")


def _is_wanted(op: Operation, hidden: bool) -> bool:
    """Whether `op` stays even if unused. In a `hidden` table, no nested symbol does."""
    if symbol_name(op) is None or op.results:
        return True
    is_nested = op.get_attr_or_prop("sym_visibility") == StringAttr("nested")
    return not _is_private(op) and not (hidden and is_nested)
