"""`xgpu report`."""

import argparse

from xgpu.syntax.source import Source
from xgpu.targets import find_chip
from xgpu.tools.compile_flags import add_compile_flags, add_passes_flag, compile_options
from xgpu.tools.console import write_output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", nargs="?", default="-", help="MLIR, LLVM IR or bitcode; standard input by default")
    add(
        "--target",
        action="append",
        default=[],
        metavar="CHIP",
        help="any number of chips, such as sm_90 or gfx942; by default the module's own",
    )
    add("--json", action="store_true", help="write JSON instead of a table")
    add("-o", "--output-file", metavar="FILE", help="standard output by default")
    add_passes_flag(parser)
    add_compile_flags(parser)


def run(flags: argparse.Namespace) -> int:
    from xgpu.backend.codegen import warm_up

    chips = list(dict.fromkeys(map(find_chip, flags.target))) or [None]
    source, options = Source.read(flags.input), compile_options(flags)
    warm_up()
    from xgpu.compiler.compilation import Compilation
    from xgpu.reports.kernels import report_kernels
    from xgpu.reports.report import Report

    compilations = (Compilation(source, chip, options, first=flags.passes) for chip in chips)
    report = Report.of(kernel for each in compilations for kernel in report_kernels(each))
    write_output(f"{report.to_json() if flags.json else report}\n", flags.output_file)
    return 0
