"""`xgpu-translate`: prints and imports LLVM IR, with the flags of `mlir-translate`."""

import argparse
from collections.abc import Sequence

from xgpu.support.errors import Error
from xgpu.support.extensions import loading
from xgpu.syntax.source import Source
from xgpu.tools.mlir_tool import make_argument_parser, process_input, run_tool

_FLAGS = {
    "--mlir-to-llvmir": "print MLIR as LLVM IR",
    "--line-tables": "turn locations into line tables",
    "--import-llvm": "read LLVM IR or bitcode, and print it as MLIR",
    "--emit-expensive-warnings": "warn of each attachment and debug record that is dropped",
    "--drop-di-composite-type-elements": "leave out the members of types in debug information",
    "--import-structs-as-literals": "leave out the names of structs",
    "--prefer-unregistered-intrinsics": "import every intrinsic as an llvm.call_intrinsic",
    "--convert-debug-rec-to-intrinsics": "no effect: both forms give the same ops",
    "--mlir-print-op-generic": "print ops in the generic form",
    "--mlir-print-debuginfo": "print locations",
    "--mlir-print-local-scope": "print attributes in place, without aliases",
}


def main(arguments: Sequence[str] | None = None) -> int:
    return run_tool(_translate, arguments)


def _translate(arguments: Sequence[str]) -> int:
    parser = make_argument_parser("xgpu-translate", "Translate between MLIR text and LLVM IR.")
    for flag, help in _FLAGS.items():
        parser.add_argument(flag, action="store_true", help=help)
    options = parser.parse_args(arguments)
    if options.mlir_to_llvmir == options.import_llvm:
        problem = (
            "two translations were named" if options.import_llvm else "no translation was named"
        )
        raise Error(problem, hint="give either --mlir-to-llvmir or --import-llvm")
    translate = _import if options.import_llvm else _export
    with loading(options.load):
        return process_input(options, lambda source: translate(source, options))


def _export(source: Source, options: argparse.Namespace) -> str:
    from xgpu.backend.llvm_ir import to_llvm_ir
    from xgpu.dialects import make_context
    from xgpu.syntax.parser import parse

    context = make_context(allow_unregistered=options.allow_unregistered_dialect)
    module = parse(source, context, implicit_module=not options.no_implicit_module)
    return to_llvm_ir(module, line_tables=options.line_tables, like_mlir=True)


def _import(source: Source, options: argparse.Namespace) -> str:
    from xgpu.backend.importer import ImportOptions, import_llvm
    from xgpu.syntax.printer import to_text

    chosen = ImportOptions(
        like_mlir=True,
        expensive_warnings=options.emit_expensive_warnings,
        drop_composite_elements=options.drop_di_composite_type_elements,
        structs_as_literals=options.import_structs_as_literals,
        unregistered_intrinsics=options.prefer_unregistered_intrinsics,
    )
    return to_text(
        import_llvm(source, chosen),
        generic=options.mlir_print_op_generic,
        locations=options.mlir_print_debuginfo,
        aliases=not options.mlir_print_local_scope,
    )
