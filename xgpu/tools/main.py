"""`xgpu`: each subcommand is a module with `add_arguments` and `run`, imported on use."""

import gc
import sys
from collections.abc import Sequence
from importlib import import_module

from xgpu.support.errors import Error, did_you_mean
from xgpu.support.extensions import loading
from xgpu.tools.console import ArgumentParser, run_command
from xgpu.version import __version__

_COMMANDS = {
    "compile": "compile kernels to LLVM IR, assembly or machine code",
    "run": "run a program on a GPU or on the simulator",
    "report": "show the launch bounds, registers and occupancy of kernels",
    "profile": "count the instructions, memory requests and branches of each line",
    "bisect": "find the first pass that changes what a program does",
    "doctor": "list the tools and devices that xgpu finds",
}


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is not None:
        return run_command(lambda: _dispatch(arguments))
    status = run_command(lambda: _dispatch(sys.argv[1:]))
    gc.freeze()  # the process is about to end, and need not look for garbage first
    return status


def _dispatch(arguments: Sequence[str]) -> int:
    name, *rest = arguments or ["--help"]
    if name in ("-h", "--help"):
        commands = "".join(f"  {each:9}{summary}\n" for each, summary in _COMMANDS.items())
        print(f"usage: xgpu COMMAND ...\n\n{commands}\nSee 'xgpu COMMAND --help'.")
        return 0
    if name == "--version":
        print(f"xgpu {__version__}")
        return 0
    if name not in _COMMANDS:
        hint = did_you_mean(name, _COMMANDS) or f"the commands are {', '.join(_COMMANDS)}"
        raise Error(f"there is no command '{name}'", hint=hint)
    command = import_module(f"xgpu.tools.{name}")
    parser = ArgumentParser(f"xgpu {name}", description=_COMMANDS[name], allow_abbrev=False)
    command.add_arguments(parser)
    parser.add_load_flag()
    flags = parser.parse_args(rest)
    with loading(flags.load):
        return command.run(flags)
