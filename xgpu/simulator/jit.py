"""Compiles the simulator's LLVM IR for this machine."""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import count
from typing import Any, cast

import llvmlite.binding

from xgpu.backend.llvm_modules import parse
from xgpu.support.errors import Error

from .core.soft_float import soft_float_ir
from .core.wide_division import wide_division_ir

# llvmlite has no annotations.
_llvm = cast(Any, llvmlite.binding)

_LIBRARY_NUMBERS = count()


class Library:
    """Loaded code, which lasts as long as this object."""

    def __init__(
        self,
        module: Any,
        exports: Iterable[str],
        libraries: Iterable["Library"] = (),
        imports: Mapping[str, int] = {},
    ) -> None:
        _optimise(module)
        builder = _llvm.JITLibraryBuilder().add_object_img(_machine().emit_object(module))
        for library in libraries:
            builder.add_jit_library(library.name)
        builder.add_current_process()
        for symbol, address in imports.items():
            builder.import_symbol(symbol, address)
        for export in exports:
            builder.export_symbol(export)
        self.name = f"xgpu.library.{next(_LIBRARY_NUMBERS)}"
        self._tracker = builder.link(_engine(), self.name)

    def address(self, name: str) -> int:
        return self._tracker[name]


@cache
def _machine() -> Any:
    _llvm.initialize_native_target()
    _llvm.initialize_native_asmprinter()
    # The instructions that round to bf16 flush subnormal numbers, which GPUs keep.
    features = ",".join(
        f"+{name}" if present and "bf16" not in name and "neconvert" not in name else f"-{name}"
        for name, present in _llvm.get_host_cpu_features().items()
    )
    target = _llvm.Target.from_triple(_llvm.get_process_triple())
    return target.create_target_machine(features=features, opt=1, reloc="pic", codemodel="small")


@cache
def _engine() -> Any:
    _machine()
    return _llvm.create_lljit_compiler(use_jit_link=True, suppress_errors=True)


def _parse(text: str, context: Any) -> Any:
    # Alignments are fixed while parsing, so the layout cannot be set afterwards.
    header = (
        f'target triple = "{_machine().triple}"\ntarget datalayout = "{_machine().target_data}"'
    )
    module = parse(f"{header}\n{text}", context)
    module.verify()
    return module


def _optimise(module: Any) -> None:
    options = _llvm.create_pipeline_tuning_options(speed_level=2)
    # A copy of a loop's body would copy its suspension points too.
    options.loop_unrolling = options.loop_vectorization = options.loop_interleaving = False
    builder = _llvm.create_pass_builder(_machine(), options)
    # Every suspension point must be inside its coroutine before any other pass looks at it.
    inliner = _llvm.create_new_module_pass_manager()
    inliner.add_always_inliner_pass()
    # One thread runs at a time, and the host has no atomics for every type and alignment.
    inliner.add_lower_atomic_pass()
    inliner.run(module, builder)
    builder.getModulePassManager().run(module, builder)


@cache
def shared_library(ir: str, *exports: str) -> Library:
    """Compiles `ir` once in each process. Other libraries can use all of its external symbols."""
    return Library(_parse(ir, _llvm.create_context()), exports)


def load(
    kernel_ir: str,
    support_ir: str,
    exports: list[str],
    shared: Mapping[str, int] = {},
    libraries: Iterable[Library] = (),
) -> Library:
    """Links and compiles two modules. The variables at `shared` replace the modules' own."""
    context = _llvm.create_context()
    try:
        module = _parse(kernel_ir, context)
        module.link_in(_parse(support_ir, context))
        for value in (*module.functions, *module.global_variables):
            if value.name in shared:
                value.linkage = "available_externally"
            elif not value.is_declaration and value.name not in exports:
                value.linkage = "internal"
        support = shared_library(soft_float_ir() + wide_division_ir())
        return Library(module, exports, (*libraries, support), shared)
    except RuntimeError as error:
        raise Error(f"LLVM cannot compile this module for the simulator: {error}") from None
