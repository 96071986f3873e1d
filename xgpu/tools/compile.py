"""`xgpu compile`."""

import argparse
import gc
import sys

from xgpu.compiler.options import Options
from xgpu.errors import Error
from xgpu.syntax.source import Source
from xgpu.targets import Chip, find_chip
from xgpu.tools.compile_flags import add_compile_flags, compile_options
from xgpu.tools.console import write_output

_FORMS = {
    "llvm": "llvm_ir",
    "llvm-opt": "optimized_llvm_ir",
    "asm": "assembly",
    "obj": "object",
    "bin": "binary",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", nargs="?", default="-", help="an MLIR file; standard input by default")
    add("--target", metavar="CHIP", help="such as sm_90 or gfx942; by default the module's own")
    add("--emit", choices=["mlir", *_FORMS], default="asm", help="assembly by default")
    add("-o", "--output-file", metavar="FILE", help="standard output by default")
    add_compile_flags(parser)


def run(flags: argparse.Namespace) -> int:
    chip = None if flags.target is None else find_chip(flags.target)
    if flags.emit in ("obj", "bin") and flags.output_file is None and sys.stdout.isatty():
        raise Error(f"'--emit {flags.emit}' does not give text", hint="name a file with -o")
    output = _compile(Source.read(flags.input), chip, compile_options(flags), flags.emit)
    write_output(output, flags.output_file)
    return 0


def _compile(source: Source, chip: Chip | None, options: Options, form: str) -> str | bytes:
    gc.disable()  # IR is one big cycle that lives to the end, so collecting only costs time
    from xgpu.backend.codegen import warm_up

    if form not in ("mlir", "llvm"):
        warm_up()
    from xgpu.compiler.compilation import Compilation
    from xgpu.syntax.printer import to_text

    compilation = Compilation(source, chip, options)
    if form == "mlir":
        return to_text(compilation.lowered)
    return getattr(compilation.code, _FORMS[form])
