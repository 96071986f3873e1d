"""`xgpu-opt`: runs passes, with the flags of `mlir-opt` and of `xdsl-opt`."""

import argparse
import sys
import time
from collections.abc import Sequence

from xdsl.passes import ModulePass

from xgpu.compiler.passes import PASS_NAMES, find_pass
from xgpu.compiler.pipeline_syntax import apply_pass, make_pass, parse_pipeline
from xgpu.dialects import make_context
from xgpu.errors import Error, did_you_mean
from xgpu.syntax.parser import parse
from xgpu.syntax.printer import to_text
from xgpu.syntax.source import Source
from xgpu.syntax.verifier import verify
from xgpu.tools.console import ArgumentParser, run_command
from xgpu.tools.mlir_tool import make_argument_parser, process_input, with_double_dashes


def main(arguments: Sequence[str] | None = None) -> int:
    return run_command(lambda: _optimize(with_double_dashes(arguments)))


def _argument_parser() -> ArgumentParser:
    parser = make_argument_parser("xgpu-opt", "Run passes on MLIR text.")
    parser.epilog = f"A pass is a flag: --NAME or --NAME='a=1 b=2'. Passes: {', '.join(PASS_NAMES)}"
    parser.add_argument("-p", "--pass-pipeline", "--passes", metavar="PIPELINE", default="")
    for flags, help in (
        (("--mlir-print-op-generic", "--print-op-generic"), "print ops in the generic form"),
        (("--mlir-print-debuginfo", "--print-debuginfo"), "print locations"),
        (("--mlir-print-local-scope",), "print attributes in place, without aliases"),
        (("--mlir-print-ir-after-all", "--print-between-passes"), "print the IR after each pass"),
        (("--mlir-timing", "--time-passes"), "print how long each pass took"),
        (("--disable-verify",), "do not verify the input, nor what passes make of it"),
    ):
        parser.add_argument(*flags, action="store_true", help=help)
    return parser


def _optimize(arguments: Sequence[str]) -> int:
    parser = _argument_parser()
    known = parser.flags()
    pass_flags = [a for a in arguments if a.startswith("--") and a.partition("=")[0] not in known]
    options = parser.parse_args([each for each in arguments if each not in pass_flags])
    passes = [_pass_of(flag, known) for flag in pass_flags]
    if passes and options.pass_pipeline:
        raise Error("give passes either as flags or in --pass-pipeline, not both")
    passes += parse_pipeline(options.pass_pipeline)
    return process_input(options, lambda source: _run(source, passes, options))


def _pass_of(flag: str, other_flags: Sequence[str]) -> ModulePass:
    name, _, options = flag[2:].partition("=")
    try:
        find_pass(name)
    except Error as error:
        hint = did_you_mean(f"--{name}", [*other_flags, *PASS_NAMES])
        if hint is None or "'--" not in hint:
            raise
        raise Error(f"there is no flag or pass '--{name}'", hint=hint) from error
    return make_pass(name, options)


def _run(source: Source, passes: Sequence[ModulePass], options: argparse.Namespace) -> str:
    context = make_context(allow_unregistered=options.allow_unregistered_dialect)
    module = parse(source, context, check=not options.disable_verify)

    def text() -> str:
        return to_text(
            module,
            context,
            generic=options.mlir_print_op_generic,
            locations=options.mlir_print_debuginfo,
            aliases=not options.mlir_print_local_scope,
        )

    for each in passes:
        start = time.perf_counter()
        apply_pass(each, context, module)
        if options.mlir_timing:
            print(f"{time.perf_counter() - start:8.4f} s  {each.name}", file=sys.stderr)
        if not options.disable_verify:
            verify(module)
        if options.mlir_print_ir_after_all:
            print(f"// -----// IR Dump After {each.name} //----- //\n{text()}", file=sys.stderr)
    return text()
