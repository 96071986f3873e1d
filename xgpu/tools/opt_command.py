"""The flags of `xgpu-opt`, and the run of passes that they ask for."""

import argparse
import sys
import time
from collections.abc import Generator, Sequence
from contextlib import contextmanager
from contextvars import copy_context

from xdsl.ir import Operation
from xdsl.passes import ModulePass

from xgpu.compiler.passes import PASS_NAMES, find_pass
from xgpu.compiler.pipeline_syntax import WATCHER, apply_pass, make_pass, parse_pipeline
from xgpu.dialects import make_context
from xgpu.support.errors import Error, did_you_mean
from xgpu.support.extensions import loading
from xgpu.syntax.parser import parse
from xgpu.syntax.printer import to_text
from xgpu.syntax.source import Source
from xgpu.syntax.verifier import verify
from xgpu.tools.console import ArgumentParser
from xgpu.tools.mlir_tool import make_argument_parser, process_input


def _argument_parser() -> ArgumentParser:
    parser = make_argument_parser("xgpu-opt", "Run passes on MLIR text.")
    parser.epilog = f"A pass is a flag: --NAME or --NAME='a=1 b=2'. Passes: {', '.join(PASS_NAMES)}"
    parser.add_argument("-p", "--pass-pipeline", "--passes", metavar="PIPELINE", default="")
    parser.set_defaults(output_split_marker="// -----")
    for flags, help in (
        (("--mlir-print-op-generic", "--print-op-generic"), "print ops in the generic form"),
        (("--mlir-print-debuginfo", "--print-debuginfo"), "print locations"),
        (("--mlir-print-local-scope",), "print attributes in place, without aliases"),
        (("--mlir-print-ir-after-all", "--print-between-passes"), "print the IR after each pass"),
        (("--mlir-print-ir-before-all",), "print the IR before each pass"),
        (("--mlir-print-ir-after-change",), "print it only after passes that changed it"),
        (("--mlir-print-ir-module-scope",), "print the whole module for a nested pass too"),
        (("--verify-roundtrip",), "check that the input prints and parses back to itself"),
        (("--mlir-timing", "--time-passes"), "print how long each pass took"),
        (("--disable-verify",), "do not verify the input, nor what passes make of it"),
    ):
        parser.add_argument(*flags, action="store_true", help=help)
    for when in ("before", "after"):
        parser.add_argument(
            f"--mlir-print-ir-{when}",
            metavar="PASS,...",
            action="extend",
            type=lambda names: names.split(","),
            default=[],
            help=f"print the IR {when} these passes",
        )
    parser.add_argument("--verify-each", action="store_true", help="no effect: it is the default")
    parser.add_argument(
        *(f"--verify-each={off}" for off in ("0", "false")),
        action="store_true",
        dest="verify_once",
        help="verify only the input",
    )
    return parser


def optimize(arguments: Sequence[str]) -> int:
    parser = _argument_parser()
    known = parser.flags()
    pass_flags = [a for a in arguments if a.startswith("--") and a.partition("=")[0] not in known]
    options = parser.parse_args([each for each in arguments if each not in pass_flags])
    with loading(options.load):
        passes = [_pass_of(flag, known) for flag in pass_flags]
        if passes and options.pass_pipeline:
            raise Error("give passes either as flags or in --pass-pipeline, not both")
        passes += parse_pipeline(options.pass_pipeline)
        return process_input(
            options, lambda source: copy_context().run(_run, source, passes, options)
        )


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
    module = parse(
        source,
        context,
        check=not options.disable_verify,
        implicit_module=not options.no_implicit_module,
    )

    def text(op: Operation = module) -> str:
        return to_text(
            op,
            context,
            generic=options.mlir_print_op_generic,
            locations=options.mlir_print_debuginfo,
            aliases=not options.mlir_print_local_scope,
        )

    @contextmanager
    def dumping(each: ModulePass, op: Operation) -> Generator[None]:
        def dump(when: str, shown: str) -> None:
            print(f"// -----// IR Dump {when} {each.name} //----- //\n{shown}", file=sys.stderr)

        op = module if options.mlir_print_ir_module_scope else op
        if options.mlir_print_ir_before_all or each.name in options.mlir_print_ir_before:
            dump("Before", text(op))
        is_wanted = options.mlir_print_ir_after_all or each.name in options.mlir_print_ir_after
        before = text(op) if is_wanted and options.mlir_print_ir_after_change else None
        yield
        if is_wanted and (after := text(op)) != before:
            dump("After", after)

    if options.verify_roundtrip:
        again = parse(Source(to_text(module, context), source.name), context)
        if to_text(again, context, generic=True) != to_text(module, context, generic=True):
            raise Error("the module differs once it is printed and parsed again")
    WATCHER.set(dumping)
    for each in passes:
        start = time.perf_counter()
        apply_pass(each, context, module)
        if options.mlir_timing:
            print(f"{time.perf_counter() - start:8.4f} s  {each.name}", file=sys.stderr)
        if not (options.disable_verify or options.verify_once):
            verify(module)
    return text()
