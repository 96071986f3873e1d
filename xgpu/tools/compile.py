"""`xgpu compile`."""

import argparse
import sys
import warnings
from collections.abc import Generator
from contextlib import contextmanager

from xgpu.compiler.cache import Entry, Product
from xgpu.compiler.options import Options
from xgpu.support.errors import CompileWarning, Error
from xgpu.support.extensions import any_in_use
from xgpu.syntax.source import Source
from xgpu.targets import Chip, find_chip
from xgpu.tools.compile_flags import add_compile_flags, add_passes_flag, compile_options
from xgpu.tools.console import to_bytes, write_output

_FORMS = {
    "llvm": "llvm_ir",
    "llvm-opt": "optimized_llvm_ir",
    "asm": "assembly",
    "obj": "object",
    "bin": "binary",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", nargs="?", default="-", help="MLIR, LLVM IR or bitcode; standard input by default")
    add("--target", metavar="CHIP", help="such as sm_90 or gfx942; by default the module's own")
    add("--emit", choices=["mlir", *_FORMS], default="asm", help="assembly by default")
    add("-o", "--output-file", metavar="FILE", help="standard output by default")
    add_passes_flag(parser)
    add_compile_flags(parser)


def run(flags: argparse.Namespace) -> int:
    chip = None if flags.target is None else find_chip(flags.target)
    if flags.emit in ("obj", "bin") and flags.output_file is None and sys.stdout.isatty():
        raise Error(f"'--emit {flags.emit}' does not give text", hint="name a file with -o")
    request = Source.read(flags.input), chip, compile_options(flags), flags.emit
    # No key can say what a user's code does. Its LLVM IR is still looked up.
    is_plain = not flags.load and not flags.passes
    output = _through_cache(*request) if is_plain else _compile(*request, flags.passes)[0].data
    write_output(output, flags.output_file)
    return 0


def _through_cache(source: Source, chip: Chip | None, options: Options, form: str) -> bytes:
    # The name is in the output wherever a location is: in line tables and in assertions.
    entry = Entry("MLIR", source, chip, options, form)
    if (product := entry.load()) is not None:
        return product.data
    with _noting_warnings() as warned:
        product, is_repeatable = _compile(source, chip, options, form)
    if is_repeatable and not warned and not any_in_use():
        entry.save(product)
    return product.data


def _compile(
    source: Source, chip: Chip | None, options: Options, form: str, passes: str = ""
) -> tuple[Product, bool]:
    from xgpu.backend.codegen import warm_up

    if form not in ("mlir", "llvm"):
        warm_up()
    from xgpu.compiler.compilation import Compilation
    from xgpu.syntax.printer import to_text

    compilation = Compilation(source, chip, options, first=passes)
    if form == "mlir":
        return Product(to_bytes(to_text(compilation.lowered)), {}), True
    code = compilation.code
    return Product(to_bytes(getattr(code, _FORMS[form])), code.tools), code.is_repeatable


@contextmanager
def _noting_warnings() -> Generator[list[warnings.WarningMessage]]:
    """List warnings, and give them on leaving. Hidden ones count, as filters can change."""
    caught: list[warnings.WarningMessage] = []
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", CompileWarning)
            yield caught
    finally:
        for each in {str(each.message): each for each in caught}.values():
            warnings.warn_explicit(each.message, each.category, each.filename, each.lineno)
