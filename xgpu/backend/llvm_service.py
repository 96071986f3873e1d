"""Code generation's calls into LLVM. They run in a worker, as any of them may abort."""

# llvmlite has no type annotations.
# pyright: basic

import re
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm

from xgpu.support.errors import Error

from .llvm_modules import parse
from .messages import Machine, Optimized
from .toolchain import stamp

llvm.initialize_all_targets()
llvm.initialize_all_asmprinters()
# As for nvcc. Left unset, it makes libdevice's square root an approximation.
llvm.set_option("xgpu", "-nvvm-reflect-add=__CUDA_PREC_SQRT=1")

_TARGET_LINES = re.compile(r'^[ \t]*target +(?:triple|datalayout) *= *"[^"\n]*"', re.MULTILINE)
# LLVM's parser rewrites the flags that it knows, as if they came from an older version.
_FLAGS, _HIDDEN_FLAGS = "\n!llvm.module.flags = ", "\n!xgpu.module.flags = "
_INTRINSICS: dict[tuple[str, str], bool] = {}
"""Whether LLVM has an intrinsic of a name and a type."""
_LARGE_LOAD = 128
_MAY_BE_LARGE_LOAD = re.compile(r" = load (?:volatile )?(?:<(?![1-7] x )|[\[{%]|i\d{4})")


def version() -> str:
    return ".".join(map(str, llvm.llvm_version_info))


def normalize(source: str | bytes) -> str:
    """The text that LLVM prints for a valid module, given as text or as bitcode."""
    try:
        with parse(source, llvm.create_context()) as module:
            module.verify()
            module.name = ""
            return str(module)
    except RuntimeError as problem:
        raise Error(str(problem)) from None
    except UnicodeDecodeError as problem:  # the verifier repeats names, which are any bytes
        raise Error(problem.object.decode(errors="replace")) from None


def data_layout(machine: Machine) -> str:
    return str(_target_machine(machine).target_data)


def optimize(
    machine: Machine,
    text: str,
    user_libraries: Sequence[str],
    vendor_libraries: Sequence[tuple[str, str]],
    definitions: str,
    unlinked: tuple[str, ...],
) -> Optimized:
    """
    Link and optimise. Each vendor library comes with the prefix of its functions' names.
    The module `definitions` takes precedence over the libraries, and serves them too.
    Functions that start with one of `unlinked` are taken from none.
    """
    target, context = _target_machine(machine), llvm.create_context()
    # The parser takes default alignments from the layout, so it cannot be set afterwards.
    header = f'target datalayout = "{target.target_data}" target triple = "{machine.triple}" '
    with _reporting("LLVM refuses the generated IR"):
        module = parse(header + _TARGET_LINES.sub("", text), context)
        module.verify()
    with module:
        own = {symbol.name for symbol in _symbols(module) if not symbol.is_declaration}
        _run(module, target, machine.opt_level, "strip_dead_prototype_pass")
        with _reporting("cannot link the device libraries"):
            module.link_in(parse(header + definitions, context))
            libraries = [*(("", path) for path in user_libraries), *vendor_libraries]
            _link(module, context, libraries, unlinked)
            module.link_in(parse(header + definitions, context))
        for symbol in _symbols(module):
            name = symbol.name
            if not (name in own or symbol.is_declaration or name.startswith("llvm.")):
                symbol.linkage = "internal"
        _run(module, target, machine.opt_level, None)
        _run(module, target, machine.opt_level, "global_dead_code_eliminate_pass")
        text, unresolved = str(module), list(_unresolved(module))
        if machine.triple.startswith("nvptx") and (
            frozen := _freeze_large_loads(text, module, target)
        ):
            with parse(frozen, llvm.create_context()) as changed:
                return Optimized(frozen, changed.as_bitcode(), unresolved)
        return Optimized(text, module.as_bitcode(), unresolved)


def _freeze_large_loads(text: str, module: Any, target: Any) -> str | None:
    """
    The IR with a `freeze` after each large load, or `None` if there is none. Otherwise NVPTX turns
    a load that is only stored into a loop of bytes at the store, whatever was written in between.
    """
    if not _MAY_BE_LARGE_LOAD.search(text):
        return None
    blocks = (block for function in module.functions for block in function.blocks)
    types = {
        str(i.type).partition(" = ")[0]: i.type
        for b in blocks
        for i in b.instructions
        if i.opcode == "load"
    }
    large = [
        name for name, type in types.items() if target.target_data.get_abi_size(type) >= _LARGE_LOAD
    ]

    def freeze(load: re.Match[str]) -> str:
        name, loaded = load["name"], f"%xgpu.loaded.{load.start()}"
        rest = re.sub(r", !noundef !\d+", "", load["rest"])
        return f"  {loaded}{rest}\n  {name} = freeze {load['type']} {loaded}"

    listed = "|".join(map(re.escape, large))
    pattern = rf"^  (?P<name>%.+?)(?P<rest> = load (?:volatile )?(?P<type>{listed}), ptr .*)"
    return re.sub(pattern, freeze, text, flags=re.MULTILINE) if large else None


def respell(text: str, options: tuple[str, ...]) -> str:
    """The generated IR as LLVM prints it. Blocks had names only for LLVM's parser to find them."""
    _set_options(options)
    with _reporting("LLVM refuses the generated IR"):
        module = llvm.parse_assembly(text.replace(_FLAGS, _HIDDEN_FLAGS), llvm.create_context())
        module.verify()
    with module:
        module.name = module.source_file
        for function in module.functions if "\ntag" in text else ():
            for block in function.blocks:
                block.name = ""
        return str(module).replace(_HIDDEN_FLAGS, _FLAGS)


def emit(machine: Machine, bitcode: bytes, as_object: bool) -> str | bytes:
    target = _target_machine(machine)
    with parse(bitcode, llvm.create_context()) as module, _reporting("LLVM failed"):
        try:
            return target.emit_object(module) if as_object else target.emit_assembly(module)
        except UnicodeDecodeError as problem:  # comments repeat paths, which are any bytes
            return problem.object.decode(errors="replace")


def prepared_for_selection(machine: Machine, text: str) -> str:
    """Optimised IR after the back end's own passes over it, which emitting runs in place."""
    target = _target_machine(machine)
    header = f'target datalayout = "{target.target_data}" target triple = "{machine.triple}" '
    text = header + _TARGET_LINES.sub("", text)
    with _reporting("LLVM failed"), llvm.parse_assembly(text, llvm.create_context()) as module:
        target.emit_assembly(module)
        return str(module)


@contextmanager
def _reporting(what: str) -> Generator[None]:
    try:
        yield
    except (RuntimeError, OSError, NameError) as problem:
        message = str(problem).removeprefix("LLVM IR parsing error\n").strip()
        raise Error(f"{what}: {re.sub(r'^<string>:[0-9:]+ error: ', '', message)[:2000]}") from None


@cache
def _set_options(options: tuple[str, ...]) -> None:
    for option in options:
        llvm.set_option("xgpu", option)


def _target_machine(machine: Machine) -> Any:
    _set_options(machine.llvm_options)
    with _reporting(f"LLVM cannot generate code for {machine.triple}"):
        target = llvm.Target.from_triple(machine.triple).create_target_machine(
            machine.cpu, machine.features, machine.opt_level, reloc="pic", codemodel="default"
        )
    target.set_asm_verbosity(True)
    return target


def _run(module: Any, target: Any, level: int, name: str | None) -> None:
    """Run the pass `name`, or the whole pipeline of the level."""
    tuning = llvm.create_pipeline_tuning_options(level)
    tuning.slp_vectorization = tuning.loop_vectorization = level > 1
    with llvm.create_pass_builder(target, tuning) as builder:
        passes = builder.getModulePassManager() if name is None else llvm.ModulePassManager()
        with passes:
            if name is not None:
                getattr(passes, f"add_{name}")()
            passes.run(module, builder)


def _symbols(module: Any) -> Iterable[Any]:
    return (*module.functions, *module.global_variables)


def _link(
    module: Any, context: Any, libraries: Sequence[tuple[str, str]], unlinked: tuple[str, ...]
) -> None:
    """Link in the library functions that are used, repeatedly, as one library may need another."""
    is_complete = not libraries
    while not is_complete:
        is_complete = True
        for prefix, path in libraries:
            declared = {each.name for each in _symbols(module) if each.is_declaration}
            declared = {name for name in declared if not name.startswith(unlinked)}
            if wanted := {name for name in declared if name.startswith(prefix)}:
                library = _library(path, stamp(Path(path)))
                if wanted := frozenset(wanted & library.exports):
                    part = parse(library.extract(wanted), context)
                    part.triple, part.data_layout = module.triple, module.data_layout
                    _check_signatures(module, part, wanted)
                    module.link_in(part)
                    is_complete = False


def _check_signatures(module: Any, library: Any, names: frozenset[str]) -> None:
    """Raise an error if a call's type is not the library's, as the linker matches names alone."""
    for function in library.functions:
        if function.name in names:
            defined = str(function.global_value_type)
            declared = str(module.get_function(function.name).global_value_type)
            # Named structs are renamed as they are linked.
            if declared != defined and "%" not in defined:
                raise Error(f"'{function.name}' is declared as {declared}, but is {defined}")


class _Library:
    """A bitcode library, parsed once: parsing it takes longer than a whole compile."""

    def __init__(self, path: str) -> None:
        data = Path(path).read_bytes()
        self._context = llvm.create_context()
        source = data.decode(errors="replace") if path.endswith(".ll") else data
        self._module = parse(source, self._context)
        self.exports = set[str]()
        hidden = (llvm.Linkage.internal, llvm.Linkage.private, llvm.Linkage.appending)
        for symbol in _symbols(self._module):
            if not symbol.is_declaration and symbol.linkage not in hidden:
                # The linker copies such a definition only if something refers to it.
                symbol.linkage = "linkonce_odr"
                self.exports.add(symbol.name)
        self.extract = lru_cache(maxsize=256)(self._extract)

    def _extract(self, names: frozenset[str]) -> bytes:
        """The bitcode of the symbols in `names`, and of all that they use."""
        with parse("", self._context) as part:
            part.triple, part.data_layout = self._module.triple, self._module.data_layout
            whole = self._module.clone()
            _set_linkage(whole, names, "weak_odr")
            part.link_in(whole)
            return part.as_bitcode()


def _set_linkage(module: Any, names: frozenset[str], linkage: str) -> None:
    for name in names:
        try:
            module.get_function(name).linkage = linkage
        except NameError:
            module.get_global_variable(name).linkage = linkage


@lru_cache(maxsize=8)
def _library(path: str, _stamp: str) -> _Library:
    return _Library(path)


def _unresolved(module: Any) -> Iterator[str]:
    for function in module.functions:
        if not function.is_declaration:
            continue
        name, type = key = function.name, str(function.global_value_type)
        if key not in _INTRINSICS:
            _INTRINSICS[key] = _is_intrinsic(name, type, _blank_arguments(function))
        if not _INTRINSICS[key]:
            yield name
    for variable in module.global_variables:
        # The launch gives dynamic workgroup memory its place.
        if variable.is_declaration and str(variable.type) != "ptr addrspace(3)":
            yield variable.name


def _blank_arguments(function: Any) -> str:
    blanks = {"metadata": "!{}", "token": "none"}
    types = (str(argument.type) for argument in function.arguments)
    return ", ".join(f"{type} {blanks.get(type, 'poison')}" for type in types)


def _is_intrinsic(name: str, type: str, arguments: str) -> bool:
    """
    Whether LLVM has the intrinsic. It takes any declaration of an `llvm.*` name, but checks an
    undeclared call. The call needs the real signature, by which LLVM upgrades old intrinsics.
    """
    if not re.fullmatch(r"llvm\.[\w.]+", name, re.ASCII):
        return False
    try:
        call = f"call {type} @{name}({arguments})"
        llvm.parse_assembly(f"define void @f() {{ {call} ret void }}").close()
    except RuntimeError as problem:
        return "unknown intrinsic" not in str(problem)
    return True
