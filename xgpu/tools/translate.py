"""`xgpu-translate`: prints LLVM IR, with the flags of `mlir-translate`."""

from collections.abc import Sequence

from xgpu.support.errors import Error
from xgpu.syntax.source import Source
from xgpu.tools.mlir_tool import make_argument_parser, process_input, run_tool


def main(arguments: Sequence[str] | None = None) -> int:
    return run_tool(_translate, arguments)


def _translate(arguments: Sequence[str]) -> int:
    from xgpu.backend.llvm_ir import to_llvm_ir
    from xgpu.dialects import make_context
    from xgpu.syntax.parser import parse

    parser = make_argument_parser("xgpu-translate", "Translate MLIR text to LLVM IR.")
    parser.add_argument("--mlir-to-llvmir", action="store_true", help="required, as in MLIR")
    parser.add_argument(
        "--line-tables", action="store_true", help="turn locations into line tables"
    )
    options = parser.parse_args(arguments)
    if not options.mlir_to_llvmir:
        raise Error("no translation was named", hint="add --mlir-to-llvmir")

    def translate(source: Source) -> str:
        context = make_context(allow_unregistered=options.allow_unregistered_dialect)
        return to_llvm_ir(parse(source, context), line_tables=options.line_tables)

    return process_input(options, translate)
