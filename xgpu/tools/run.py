"""`xgpu run`: runs a host function or a kernel, or compares what it does on two targets."""

import argparse
import io
import sys
from collections.abc import Sequence
from contextlib import nullcontext, redirect_stdout
from typing import Any

import numpy as np

from xgpu.api.outcome import Outcome, default_entry, first_difference, run_entry
from xgpu.api.program import Kernel, Program
from xgpu.compiler.compilation import Compilation
from xgpu.devices import DEVICES
from xgpu.devices.choice import AUTO, default_target
from xgpu.support.errors import Error
from xgpu.syntax.source import Source
from xgpu.targets import find_chip
from xgpu.tools.compile_flags import add_compile_flags, add_passes_flag, compile_options
from xgpu.tools.console import write_output
from xgpu.tools.run_flags import add_launch_flags, add_run_flags, kernel_to_launch, read_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", help="MLIR, LLVM IR or bitcode, or - for standard input")
    add(
        "--target",
        action="append",
        default=[],
        metavar="CHIP",
        help="default: this machine's GPU, or sm_90, or that of LLVM IR; give two to compare them",
    )
    add("--device", choices=[AUTO, *(each.name for each in DEVICES)], default=AUTO)
    add_run_flags(parser)
    add("--optimized", action="store_true", help="simulate the code after LLVM's optimiser")
    add_launch_flags(parser)
    add("--save", action="store_true", help="write the arrays back to their .npy files")
    add(
        "--results", metavar="FILE.npz", help="save the function's results instead of printing them"
    )
    add_passes_flag(parser)
    add_compile_flags(parser)


def run(options: argparse.Namespace) -> int:
    source = Source.read(options.input)
    simulates = options.check or options.optimized
    first, *others = options.target or [
        None if source.is_llvm else default_target(options.device, check=simulates)
    ]
    outcome = _run_on(first, source, options, is_compared=bool(others))
    sys.stdout.write(outcome.output)
    for other in others:
        theirs = _run_on(other, source, options, is_compared=True)
        if (difference := first_difference(outcome, theirs, options.tolerance)) is not None:
            where, one, another = difference
            raise Error(
                f"{first} and {other} differ at {where}\n  {first}: {one}\n  {other}: {another}"
            )
    _deliver(outcome, options)
    if others:
        print(f"{' and '.join(options.target)} agree", file=sys.stderr)
    return 0


def _run_on(
    target: str | None, source: Source, flags: argparse.Namespace, is_compared: bool
) -> Outcome:
    try:
        arguments, chip = read_arguments(flags.args), None if target is None else find_chip(target)
        program = Program(Compilation(source, chip, compile_options(flags), first=flags.passes))
        if (kernel := kernel_to_launch(program, source, flags)) is not None:
            output = io.StringIO()
            with redirect_stdout(output) if is_compared else nullcontext():
                _launch(kernel, arguments, flags)
            return Outcome(arguments, (), output.getvalue())
        entry = flags.entry or default_entry(program)
        return run_entry(program, entry, arguments, capture=is_compared, **_where(flags))
    except Error as error:
        error.message = f"on {target}: {error.message}" if is_compared else error.message
        raise


def _launch(kernel: Kernel, arguments: Sequence[Any], flags: argparse.Namespace) -> None:
    kernel.launch(
        flags.grid,
        flags.block,
        *arguments,
        dynamic_shared_bytes=flags.dynamic_shared_bytes,
        **_where(flags),
    )


def _where(flags: argparse.Namespace) -> dict[str, Any]:
    return {"device": flags.device, "check": flags.check, "optimized": flags.optimized}


def _deliver(outcome: Outcome, options: argparse.Namespace) -> None:
    if options.save:
        for word, array in dict(zip(options.args, outcome.arguments, strict=True)).items():
            if word.endswith(".npy"):
                np.save(content := io.BytesIO(), array)
                write_output(content.getvalue(), word)
    if options.results is None:
        for result in outcome.results:
            print(result)
    else:
        np.savez(content := io.BytesIO(), *outcome.results)
        write_output(content.getvalue(), options.results)
