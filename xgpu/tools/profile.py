"""`xgpu profile`."""

import argparse
import json
import sys
from contextlib import redirect_stdout

from xgpu.api.outcome import default_entry
from xgpu.api.profile import JSON_VERSION, Profile, json_fields
from xgpu.api.program import Program
from xgpu.compiler.compilation import Compilation
from xgpu.devices.sim import SimulatedGpu
from xgpu.support.errors import Error
from xgpu.syntax.source import Source
from xgpu.targets import find_chip
from xgpu.tools.compile_flags import add_compile_flags, add_passes_flag, compile_options
from xgpu.tools.console import write_output
from xgpu.tools.run_flags import add_call_flags, add_launch_flags, kernel_to_launch, read_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", help="MLIR, LLVM IR or bitcode, or - for standard input")
    add(
        "--target",
        action="append",
        default=[],
        metavar="CHIP",
        help="default: sm_90, or that of LLVM IR; give two to compare them",
    )
    add_call_flags(parser)
    add_launch_flags(parser)
    add("--sample", type=int, metavar="BLOCKS", help="estimate from so many blocks of each launch")
    add("--json", action="store_true", help="write JSON instead of a table")
    add("-o", "--output-file", metavar="FILE", help="standard output by default")
    add_passes_flag(parser)
    add_compile_flags(parser)


def run(flags: argparse.Namespace) -> int:
    if len(flags.target) > 2:
        raise Error(f"at most two targets can be compared, not {len(flags.target)}")
    source = Source.read(flags.input)
    targets = flags.target or [None if source.is_llvm else SimulatedGpu.chip]
    with redirect_stdout(sys.stderr):  # what the program prints is no part of the profile
        first, *others = (_profile_on(target, source, flags) for target in targets)
    if not others:
        text = first.to_json() if flags.json else repr(first)
    elif flags.json:
        profiles = [json_fields(each) for each in (first, *others)]
        text = json.dumps({"version": JSON_VERSION, "profiles": profiles}, indent=2)
    else:
        text = repr(first.compare(*others))
    write_output(f"{text}\n", flags.output_file)
    return 0


def _profile_on(target: str | None, source: Source, flags: argparse.Namespace) -> Profile:
    arguments, chip = read_arguments(flags.args), None if target is None else find_chip(target)
    program = Program(Compilation(source, chip, compile_options(flags), first=flags.passes))
    if (kernel := kernel_to_launch(program, source, flags)) is None:
        entry = flags.entry or default_entry(program)
        return program.profile(entry, *arguments, sample=flags.sample)
    return kernel.profile(
        flags.grid,
        flags.block,
        *arguments,
        dynamic_shared_bytes=flags.dynamic_shared_bytes,
        sample=flags.sample,
    )
