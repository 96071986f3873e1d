"""Joins device code, so that it becomes one file of LLVM IR, assembly or machine code."""

from dataclasses import dataclass
from typing import ClassVar

from xdsl.dialects.builtin import StringAttr, SymbolRefAttr
from xdsl.ir import Operation

from xgpu.dialects import gpu, llvm
from xgpu.dialects.utils import SymbolNamer, rename_references, symbol_name
from xgpu.support.errors import Error, Note
from xgpu.transforms.base import ProgramPass, child_ops


@dataclass(frozen=True)
class MergeModulesPass(ProgramPass):
    """
    Moves the contents of each `gpu.module` into the first. A symbol whose name is taken gets a
    number, as in `kernel_0`, unless both are the same declaration.
    """

    name: ClassVar[str] = "gpu-merge-modules"

    def run(self, root: Operation) -> None:
        children = child_ops(root)
        modules = [op for op in children if isinstance(op, gpu.ModuleOp)]
        if len(modules) < 2:
            return
        first, *others = modules
        namer = SymbolNamer(first)
        symbols = {symbol_name(op): op for op in first.body.block.ops}
        moved = {each.sym_name.data: _move(each, first, namer, symbols) for each in others}

        def from_outside(reference: SymbolRefAttr) -> SymbolRefAttr:
            if (names := moved.get(reference.root_reference.data)) is None:
                return reference
            path = [names.get(each.data, each.data) for each in reference.nested_references]
            return SymbolRefAttr(first.sym_name, path)

        for op in children:
            if not isinstance(op, gpu.ModuleOp):
                rename_references(op, from_outside)


def _is_external(op: Operation) -> bool:
    """Whether `op` only declares a symbol, which the linker finds by name."""
    if isinstance(op, llvm.GlobalOp):
        is_empty = op.value is None and op.initializer.first_block is None
        return is_empty and op.linkage.data is llvm.Linkage.EXTERNAL
    return bool(op.regions) and op.regions[0].first_block is None


def _move(
    module: gpu.ModuleOp,
    into: gpu.ModuleOp,
    namer: SymbolNamer,
    symbols: dict[str | None, Operation],
) -> dict[str, str]:
    """Move the contents of `module` to `into`, and return the new names of its symbols."""
    for key in ("dlti.dl_spec", "llvm.data_layout"):
        if module.attributes.get(key) != into.attributes.get(key):
            notes = [Note.at(into, "the other module is here")]
            raise Error.at(module, f"cannot join modules that differ in '{key}'", notes=notes)
    into.attributes = module.attributes | into.attributes
    names: dict[str, str] = {}
    kept: list[Operation] = []
    for op in list(module.body.block.ops):
        op.detach()
        if (name := symbol_name(op)) is not None:
            if _is_external(op) and (same := symbols.get(name)) is not None:
                if _is_external(same) and (type(op), op.properties) == (
                    type(same),
                    same.properties,
                ):
                    continue
                notes = [Note.at(same, "it is something else here")]
                raise Error.at(op, f"cannot join modules that disagree on @{name}", notes=notes)
            names[name] = namer.unique(name)
            holder = op.properties if "sym_name" in op.properties else op.attributes
            holder["sym_name"] = StringAttr(names[name])
            symbols[names[name]] = op
        kept.append(op)

    def from_inside(reference: SymbolRefAttr) -> SymbolRefAttr:
        name = reference.root_reference.data
        return SymbolRefAttr(names.get(name, name), reference.nested_references)

    for op in kept:
        rename_references(op, from_inside)
    into.body.block.add_ops(kept)
    module.detach()
    return names
