"""The flags and the input loop that `xgpu-opt` and `xgpu-translate` share."""

import argparse
import gc
import re
import sys
import warnings
from collections.abc import Callable, Sequence

from xgpu.support.errors import CompileWarning, Error
from xgpu.syntax.source import Source
from xgpu.tools.console import ArgumentParser, run_command, write_output
from xgpu.tools.expected_diagnostics import mismatches
from xgpu.version import __version__
from xgpu.xdsl_ext.short_run import tune_for_short_run


def make_argument_parser(program: str, description: str) -> ArgumentParser:
    parser = ArgumentParser(program, description=description, allow_abbrev=False)
    add = parser.add_argument
    add("input", nargs="?", default="-", help="an MLIR file; standard input by default")
    add("-o", "--output-file", metavar="FILE", help="standard output by default")
    add("--version", action="version", version=f"{program} {__version__}")
    add("--allow-unregistered-dialect", action="store_true", help="accept unknown ops")
    add("--split-input-file", action="store_true", help="treat the parts between '// -----' apart")
    add("--output-split-marker", default="", metavar="LINE", help="goes between their outputs")
    add("--no-implicit-module", action="store_true", help="the input must be one explicit module")
    add("--verify-diagnostics", action="store_true", help="check 'expected-error' comments")
    add(
        "--verify-diagnostics=only-expected",
        action="store_true",
        dest="only_expected",
        help="likewise, but let other diagnostics pass",
    )
    add("--mlir-disable-threading", action="store_true", help="no effect: xgpu has one thread")
    parser.add_load_flag()
    return parser


def run_tool(tool: Callable[[Sequence[str]], int], arguments: Sequence[str] | None) -> int:
    """
    The exit status of `tool`. Without `arguments` it is the whole process, which is then tuned for
    one short run. For that to pay, `tool` must import xDSL only when it is called.
    """
    if arguments is not None:
        return run_command(lambda: tool(list(map(_with_double_dash, arguments))))
    gc.disable()  # classes and IR are cycles that live to the end, so collecting only costs time
    tune_for_short_run()
    status = run_tool(tool, sys.argv[1:])
    gc.freeze()  # Python would collect once more as it exits
    return status


def _with_double_dash(argument: str) -> str:
    """`--long-option` for `-long-option`, as LLVM's tools take both."""
    return "-" + argument if re.match(r"-[a-z][a-z-]{2,}", argument) else argument


def process_input(options: argparse.Namespace, process: Callable[[Source], str]) -> int:
    """Run `process` on each part of the input, and write the results unless one failed."""
    whole = Source.read(options.input)
    outputs: list[str] = []
    failed = False
    for source in whole.split() if options.split_input_file else [whole]:
        output, reported = _attempt(source, process)
        outputs.append(output)
        if options.verify_diagnostics or options.only_expected:
            reported = mismatches(source, reported, only_expected=options.only_expected)
        for error in reported:
            print(source.quote_in(error), file=sys.stderr)
            failed |= not isinstance(error, CompileWarning)
    if not failed or (options.split_input_file and options.output_file is None):
        marker = options.output_split_marker
        write_output((marker and f"\n{marker}\n").join(outputs), options.output_file)
    return int(failed)


def _attempt(source: Source, process: Callable[[Source], str]) -> tuple[str, list[Error]]:
    output, errors = "", list[Error]()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", CompileWarning)
        try:
            output = process(source)
        except Error as error:
            errors.append(error)
    return output, [w.message for w in caught if isinstance(w.message, CompileWarning)] + errors
