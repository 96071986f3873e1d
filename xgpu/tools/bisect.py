"""`xgpu bisect`."""

import argparse
import difflib
import re

from xgpu.compiler.default_pipeline import default_pipeline
from xgpu.compiler.pipeline import Pipeline
from xgpu.reports.bisect import Search, Trial
from xgpu.reports.progress import show_status
from xgpu.support.errors import Error
from xgpu.support.tables import aligned
from xgpu.syntax.source import Source
from xgpu.targets import CHIPS, find_chip
from xgpu.tools.compile_flags import add_compile_flags, compile_options
from xgpu.tools.run_flags import add_run_flags, read_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", help="an MLIR file, or - for standard input")
    add("-p", "--pass-pipeline", metavar="PASSES", help="default: the passes of 'xgpu compile'")
    add("--target", metavar="CHIP", help="default: the chip that the passes are for, or sm_90")
    add_run_flags(parser)
    add("--diff", action="store_true", help="show what the pass to blame did to the module")
    add_compile_flags(parser)


def run(flags: argparse.Namespace) -> int:
    passes, options = flags.pass_pipeline, compile_options(flags)
    chip = find_chip(flags.target or _target_of(passes or ""))
    pipeline = default_pipeline(chip, options) if passes is None else Pipeline.of(passes)
    trial = Trial(chip, flags.entry, read_arguments(flags.args), flags.check, options.infer)
    search = Search(Source.read(flags.input), trial, flags.tolerance)
    try:
        # A pass that makes the program endless is the one on the screen.
        bisection = search.through(pipeline, lambda name: show_status(f"running after {name}"))
    finally:
        show_status("")
    if flags.diff and (step := bisection.step) is not None:
        sides = (step.before.splitlines(), step.after.splitlines())
        print(*difflib.unified_diff(*sides, "before", "after", lineterm=""), sep="\n")
    print(*aligned(bisection.verdicts), sep="\n", flush=True)
    if bisection.culprit is not None:
        raise Error(bisection.reason)
    print(bisection.reason)
    return 0


def _target_of(passes: str) -> str:
    named = (word for word in re.findall(r"\w+", passes.lower()) if word in CHIPS)
    return next(named, "gfx942" if "rocdl" in passes else "sm_90")
