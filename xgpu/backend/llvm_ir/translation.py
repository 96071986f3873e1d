"""Translates a whole module."""

from collections.abc import Iterable, Iterator

from xdsl.dialects import builtin
from xdsl.ir import Operation

from xgpu.dialects import llvm
from xgpu.dialects.core import dlti
from xgpu.errors import Error, Note

from .builder import refuse
from .extension import hooks_for
from .layout import DataLayout, layout_string
from .module import Module, blaming
from .properties import elements, fields, is_array, string
from .symbols import translate_alias, translate_function, translate_global, translate_ifunc
from .values import identifier, quote

# By name, so that host code without kernels does not load the gpu dialect.
_GPU_MODULE = "gpu.module"
_MODULES = (builtin.ModuleOp.name, _GPU_MODULE)
_WARN_ON_CONFLICT = 2


def to_llvm_ir(
    root: Operation,
    *,
    line_tables: bool = False,
    triple: str | None = None,
    data_layout: str | None = None,
) -> str:
    """
    The LLVM IR of a verified `builtin.module` or `gpu.module`, or of the one module within it if
    there is nothing else. `triple` and `data_layout` override the module's own.

    Without a data layout, device code leaves its default alignments unsaid, so that they come
    from the layout of the target that it is compiled for.
    """
    root = _unwrapped(root)
    with blaming(root):
        layout = _layout_of(root) if data_layout is None else data_layout
        is_open = not layout and (root.name == _GPU_MODULE or triple is not None)
        module = Module(root, None if is_open else DataLayout(layout), line_tables=line_tables)
        header = list(_header(root, layout, _triple_of(root) if triple is None else triple))
        contents = _Contents(module)
        for op in root.regions[0].ops:
            with blaming(op):
                contents.add(op)
        _describe(module)
    sections: list[Iterable[str]] = [header, module.types.definitions(), *contents.sections()]
    sections += [module.attribute_group_lines()]
    sections += [module.metadata.named_lines(), module.metadata.node_lines()]
    return "\n\n".join(filter(None, map("\n".join, sections))) + "\n"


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
            for each in elements(value) if is_array(value) else (value,):
                metadata.named(name.replace("_", "-"), metadata.node(metadata.string(string(each))))
    for hook in hooks_for(module.root, lambda each: each.module_attribute):
        hook(module.root, module)
    if "Debug Info Version" not in module.flag_keys:
        module.flag(_WARN_ON_CONFLICT, "Debug Info Version", "i32 3")


class _Contents:
    """The definitions of a module, by the section that LLVM prints them in."""

    def __init__(self, module: Module) -> None:
        self._module = module
        self._comdats: dict[str, str] = {}
        self._globals: list[str] = []
        self._aliases: list[str] = []
        self._functions: dict[str, str] = {}

    def add(self, op: Operation) -> None:
        module = self._module
        match op:
            case llvm.FuncOp():
                self._functions[identifier("@", op.sym_name.data)] = translate_function(op, module)
            case llvm.GlobalOp():
                self._globals.append(translate_global(op, module))
            case llvm.AliasOp():
                self._aliases.append(translate_alias(op, module))
            case llvm.IFuncOp():
                self._aliases.append(translate_ifunc(op, module))
            case llvm.ComdatOp():
                self._add_comdats(op)
            case _ if op.name in _MODULES:
                # Host code reaches a nested module only through the binary made from it.
                pass
            case _:
                refuse(op)

    def _add_comdats(self, op: llvm.ComdatOp) -> None:
        for selector in op.body.ops:
            assert isinstance(selector, llvm.ComdatSelectorOp)
            name = identifier("$", selector.sym_name.data)
            if name in self._comdats:
                raise Error.at(selector, f"another comdat region has a selector named {name}")
            self._comdats[name] = f"{name} = comdat {llvm.Comdat.of(selector.comdat)}"

    def sections(self) -> Iterator[Iterable[str]]:
        yield from (self._comdats.values(), self._globals, self._aliases)
        yield from ([function] for function in self._functions.values())
        for name, declaration in self._module.intrinsics.items():
            if declaration is not None and name not in self._functions:
                yield [declaration]
