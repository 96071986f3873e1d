"""What a RUN line of a lit test costs: whole runs of `xgpu-opt`, beside an empty `xdsl-opt`."""

import resource
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from benchmarks.launches import Case
from benchmarks.programs import run_program
from benchmarks.tables import print_table

ROUNDS = 31

_TO_KERNEL = ["--gpu-kernel-outlining", "--convert-scf-to-cf"]
SAXPY_RUNS = {
    "parse and print saxpy": [],
    "lower saxpy to NVVM": [*_TO_KERNEL, "--convert-gpu-to-nvvm"],
    "lower saxpy to ROCDL": [*_TO_KERNEL, "--convert-gpu-to-rocdl=chipset=gfx942"],
}


def print_start_up() -> None:
    saxpy = Case("saxpy", "full").path
    with tempfile.TemporaryDirectory() as folder:
        empty = Path(folder, "empty.mlir")
        empty.write_text("builtin.module {}")
        commands = {"xdsl-opt: an empty module": [*_tool("xdsl.tools.xdsl_opt"), empty]}
        for name, flags in SAXPY_RUNS.items():
            commands[f"xgpu-opt: {name}"] = [*_tool("xgpu.tools.opt"), saxpy, *flags]
        # An installed package has its bytecode, so a round that does not count writes it.
        settings = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder}
        _, *rounds = (
            [_milliseconds(command, settings) for command in commands.values()]
            for _ in range(1 + ROUNDS)
        )
    # A ratio is taken within each round, so that a change in the machine's load cancels out.
    rows = [
        [name, median(each[i] for each in rounds), median(each[i] / each[0] for each in rounds)]
        for i, name in enumerate(commands)
    ]
    print_table("Start-up: processor time", ["run", "ms", "/ xdsl-opt"], rows)


def _tool(module: str) -> list[str]:
    return [sys.executable, "-c", f"from {module} import main; raise SystemExit(main())"]


def _milliseconds(command: Sequence[str | Path], environment: dict[str, str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run_program(command, environment)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1000 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
