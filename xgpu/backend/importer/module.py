"""Imports a whole module."""

from collections.abc import Iterator

from xdsl.dialects.builtin import FileLineColLoc, ModuleOp
from xdsl.ir import Operation

from xgpu.dialects import llvm
from xgpu.support import limits
from xgpu.syntax.source import Source
from xgpu.syntax.verifier import verify

from .context import UNKNOWN, ImportContext
from .debug_info import file_location
from .functions import import_body
from .intrinsics import has_op_in_mlir
from .listing import Function, Listing
from .module_level import linker_ops, module_attributes
from .options import ImportOptions
from .symbols import COMDATS, Header, import_global, import_header
from .tokens import Tokens, name_of
from .vendor_attributes import lift_vendor_attributes


@limits.room_for_large_input
def import_llvm(source: Source | str, options: ImportOptions | None = None) -> ModuleOp:
    """The verified module for LLVM IR, as text or bitcode, which LLVM first checks and upgrades."""
    source = Source.of(source) if isinstance(source, str) else source
    options = options or ImportOptions()
    with source.quoted_in_errors():
        context = ImportContext(Listing(source), options)
        with context.locating():
            ops = [*_variables(context), *_others(context)]
            module = ModuleOp([*_comdats(context), *ops], module_attributes(context))
        context.place = context.listing.start
        module.location = context.location()
        verify(module)
    if options.like_mlir:
        _forget_lines(module, context.listing.source_file)
    return module


def _forget_lines(module: ModuleOp, file: str) -> None:
    """MLIR keeps no place in the input, other than the file's name for what is not code."""
    whole_file = file_location(file, 0, 0)
    for op in module.walk():
        if isinstance(op.location, FileLineColLoc):
            is_code = isinstance(op, llvm.FuncOp) or isinstance(op.parent_op(), llvm.FuncOp)
            op.location = UNKNOWN if is_code else whole_file


def _comdats(context: ImportContext) -> Iterator[Operation]:
    definitions = context.listing.definitions["$"]
    selectors = [
        llvm.ComdatSelectorOp(name_of(name), llvm.Comdat(definitions[name].text.split()[1]))
        for name in context.comdats
    ]
    if selectors:
        table = llvm.ComdatOp(COMDATS, selectors)
        for op in table.walk():
            op.location = file_location(*context.listing.start)
        yield table


def _variables(context: ImportContext) -> Iterator[Operation]:
    """With the aliases and the ifuncs."""
    definitions = context.listing.definitions["@"]
    for name, (text, context.place) in definitions.items():
        op = import_global(name, Tokens(text), context)
        op.location = context.location()
        yield op


def _others(context: ImportContext) -> Iterator[Operation]:
    for op in linker_ops(context):
        op.location = context.location()
        yield op
    like_mlir, headers = context.options.like_mlir, list[tuple[Function, Header]]()
    for function in context.listing.functions.values():
        context.place, name = function.header.location, name_of(function.name)
        if not name.startswith("llvm.") or (like_mlir and not has_op_in_mlir(name)):
            headers.append((function, import_header(function, context)))
    for function, (op, parameters) in headers:
        context.place = function.header.location
        if not like_mlir:
            lift_vendor_attributes(op)
        if function.blocks:
            import_body(op, function, parameters, context)
        yield op
