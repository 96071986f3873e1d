"""Compile times, each beside a whole `mlir-opt` run of MLIR's pipeline."""

import os
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from itertools import count
from statistics import median
from typing import NamedTuple
from unittest import mock

import xgpu
from benchmarks.launches import Case, groups
from benchmarks.peers import mlir_command
from benchmarks.programs import Gap, run_program
from benchmarks.tables import mean, print_table, ratio
from xgpu.backend.llvm_client import llvm_worker

_ROUNDS = 9
_XGPU = [sys.executable, "-c", "from xgpu.tools.main import main; raise SystemExit(main())"]


class Cost(NamedTuple):
    """In milliseconds."""

    elapsed: float | Gap
    processor: float | Gap
    """Of all the processes involved. A busy machine changes it less."""


def print_compile_times(cases: Sequence[Case], chip: str) -> None:
    with tempfile.TemporaryDirectory() as cache:
        # An installed package has its bytecode, so the commands may write it.
        settings = {"XGPU_CACHE_DIR": cache, "XGPU_CACHE_MIB": "", "PYTHONDONTWRITEBYTECODE": ""}
        with mock.patch.dict(os.environ, settings):
            costs = {case: _measure(case, chip) for case in cases}
    header = ["workload", "mlir-opt", "first command", "warm", "cached"]
    header += ["warm / mlir-opt", "cached / mlir-opt"]
    for clock, title in enumerate(("elapsed", "processor")):
        times = {case: _with_ratios(*(c[clock] for c in each)) for case, each in costs.items()}
        rows = [[case.name, *figures] for case, figures in times.items()]
        for name, group in groups(cases).items():
            rows.append([name, *map(mean, zip(*(times[case] for case in group), strict=True))])
        print_table(f"Compiling to PTX for {chip}: {title} time in ms", header, rows)


def _with_ratios(*times: float | Gap) -> list[float | Gap]:
    peer, _, warm, cached = times
    return [*times, ratio(warm, peer), ratio(cached, peer)]


def _measure(case: Case, chip: str) -> list[Cost]:
    text, numbers = case.path.read_text(), count()

    def peer() -> None:
        run_program(*mlir_command(case, chip))

    def warm() -> None:
        # With another name the text is new to the cache, and so is its LLVM IR.
        renamed = text.replace(f"@{case.name}(", f"@{case.name}_{next(numbers)}(")
        _ = xgpu.compile(renamed, chip).assembly

    def command() -> None:
        run_program([*_XGPU, "compile", case.path, "--target", chip])

    first = _cost(command)
    # They take turns, so that a change in the machine's load falls on all. One round warms up.
    _, *rounds = ([_cost(each) for each in (peer, warm, command)] for _ in range(1 + _ROUNDS))
    by_peer, by_warm, by_command = map(_median, zip(*rounds, strict=True))
    return [by_peer, first, by_warm, by_command]


def _cost(action: Callable[[], None]) -> Cost:
    processor, start = _processor_seconds(), time.perf_counter()
    try:
        action()
    except (Gap, xgpu.Error) as problem:
        gap = problem if isinstance(problem, Gap) else Gap(problem.message)
        return Cost(gap, gap)
    elapsed = time.perf_counter() - start
    return Cost(1000 * elapsed, 1000 * (_processor_seconds() - processor))


def _processor_seconds() -> float:
    ended = resource.getrusage(resource.RUSAGE_CHILDREN)
    llvm = llvm_worker(()).call("time:process_time")
    return time.process_time() + llvm + ended.ru_utime + ended.ru_stime


def _median(costs: Sequence[Cost]) -> Cost:
    failed = (cost for cost in costs if isinstance(cost.elapsed, Gap))
    return next(failed, None) or Cost(*map(median, zip(*costs, strict=True)))
