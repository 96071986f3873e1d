"""Translates a whole module."""

from collections.abc import Iterator

from xdsl.dialects import builtin
from xdsl.ir import Operation

from xgpu.dialects import llvm
from xgpu.dialects.core import dlti
from xgpu.dialects.llvm.layout_entries import layout_string
from xgpu.support.errors import Error, Note, blaming

from .dispatch import dialect_parameter_attributes, refuse_vendor_attributes
from .module import Module
from .properties import elements, fields, is_array, string
from .symbols import define
from .values import quote

# By name, so that host code without kernels does not load the gpu dialect.
_GPU_MODULE = "gpu.module"
_MODULES = (builtin.ModuleOp.name, _GPU_MODULE)
_WARN_ON_CONFLICT = 2


def to_llvm_ir(
    root: Operation,
    *,
    line_tables: bool = False,
    like_mlir: bool = False,
    triple: str | None = None,
    data_layout: str | None = None,
) -> str:
    """
    The LLVM IR of a verified `builtin.module` or `gpu.module`, or of the one module within it if
    there is nothing else. `triple` and `data_layout` override the module's own.

    Without a data layout, device code leaves its default alignments unsaid, so that they come
    from the layout of the target that it is compiled for.

    With `like_mlir`, and unless they are left unsaid, constants are folded, and LLVM itself
    verifies the module and spells it, with its comments and the attributes of its intrinsics.
    """
    root = _unwrapped(root)
    with blaming(root):
        layout = _layout_of(root) if data_layout is None else data_layout
        is_open = not layout and (root.name == _GPU_MODULE or triple is not None)
        known_layout = None if is_open else llvm.DataLayout(layout)
        like_mlir &= not is_open
        module = Module(
            root,
            known_layout,
            dialect_parameter_attributes,
            line_tables=line_tables,
            folds=like_mlir,
        )
        header = "\n".join(_header(root, layout, _triple_of(root) if triple is None else triple))
        for op in sorted(root.regions[0].ops, key=lambda op: isinstance(op, llvm.FuncOp)):
            # Host code reaches a nested module only through the binary that is made from it.
            if op.name not in _MODULES:
                with blaming(op):
                    define(op, module)
        _describe(module)
        text = "\n\n".join(filter(None, [header, *_sections(module)])) + "\n"
        if like_mlir:
            from xgpu.backend.llvm_client import respell

            return respell(text)
    return text


def _unwrapped(root: Operation) -> Operation:
    if root.name not in _MODULES:
        raise Error.at(root, f"only a module can be translated to LLVM IR, not '{root.name}'")
    while (ops := list(root.regions[0].ops)) and all(op.name in _MODULES for op in ops):
        if len(filled := [op for op in ops if op.regions[0].block.first_op is not None]) > 1:
            raise Error.at(
                filled[1],
                "there is nothing to translate but several modules, and LLVM IR holds only one",
                hint="give each a file of its own, or run --gpu-module-to-binary",
                notes=[Note.at(filled[0], "the first is here")],
            )
        if not filled:
            break
        root = filled[0]
    return root


def _layout_of(root: Operation) -> str:
    if (text := root.attributes.get("llvm.data_layout")) is not None:
        return string(text)
    specification = root.attributes.get("dlti.dl_spec")
    return (
        layout_string(specification) if isinstance(specification, dlti.DataLayoutSpecAttr) else ""
    )


def _triple_of(root: Operation) -> str:
    if (triple := root.attributes.get("llvm.target_triple")) is not None:
        return string(triple)
    triples = {
        string(fields(each).get("triple")) for each in elements(root.properties.get("targets"))
    }
    return triples.pop() if len(triples) == 1 else ""


def _header(root: Operation, layout: str, triple: str) -> Iterator[str]:
    yield "; ModuleID = 'LLVMDialectModule'"
    yield 'source_filename = "LLVMDialectModule"'
    if layout:
        yield f"target datalayout = {quote(layout)}"
    if triple:
        yield f"target triple = {quote(triple)}"
    if assembly := elements(root.attributes.get("llvm.module_asm")):
        yield ""
        yield from (f"module asm {quote(string(line))}" for line in assembly)


def _describe(module: Module) -> None:
    """Turn the attributes of the module into metadata."""
    metadata, attributes = module.metadata, module.root.attributes
    for name in ("llvm.ident", "llvm.commandline", "llvm.dependent_libraries"):
        if (value := attributes.get(name)) is not None:
            value = value.libs if isinstance(value, llvm.DependentLibrariesAttr) else value
            for each in elements(value) if is_array(value) else (value,):
                metadata.named(name.replace("_", "-"), metadata.node(metadata.string(string(each))))
    refuse_vendor_attributes(module.root)
    module.debug.nodes.finish()
    if "Debug Info Version" not in module.flag_keys:
        module.flag(_WARN_ON_CONFLICT, "Debug Info Version", "i32 3")


def _sections(module: Module) -> Iterator[str]:
    """The parts of the module's text, in the order that LLVM prints them."""
    declared = (text for name, text in module.declarations.items() if name not in module.functions)
    globals, functions, *metadata = module.metadata.renumbered(
        "\n".join([*module.globals.values(), *module.lifetime_hook_lines()]),
        "\n\n".join([*module.functions.values(), *filter(None, declared)]),
    )
    yield from map("\n".join, (module.types.definitions(), module.comdats.values()))
    yield from (globals, "\n".join(module.aliases.values()), functions)
    yield from ("\n".join(module.attribute_group_lines()), *metadata)
