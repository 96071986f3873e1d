"""The tables of kernel times. Each workload has a process of its own, which a fault may end."""

import os
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from math import prod
from pathlib import Path

from benchmarks.kernels.workloads import TRAFFIC
from benchmarks.launches import Case, groups
from benchmarks.own import AHEAD_OF_TIME, SPECIALISED, optimisation_passes
from benchmarks.peers import MLIR, MLIR_BEST, NVCC
from benchmarks.programs import Gap
from benchmarks.tables import cell_text, mean, print_table, ratio
from benchmarks.trial import AGAIN, COPY, Failure, Label, Times
from benchmarks.tuned import TUNED
from xgpu.support.errors import Error
from xgpu.support.worker import Worker

_COMPILERS = (MLIR, MLIR_BEST, NVCC, AHEAD_OF_TIME, SPECIALISED, TUNED)

_SECONDS_ON_THE_GPU = 60
"""For one workload, so that a kernel that hangs leaves time for the others."""


def print_kernel_times(
    cases: Sequence[Case], chip: str, carried: Path | None = None, seconds: float = 3600
) -> bool:
    """Whether all workloads ended within `seconds`, with the right results."""
    passes = tuple(optimisation_passes(chip))
    deadline, gpu = time.monotonic() + seconds, threading.Lock()

    def measure(case: Case) -> Times:
        settings = case, chip, passes, carried
        try:
            with closing(Worker(f"the process of {case.name}")) as worker:
                worker.call("benchmarks.trial:prepare", *settings, timeout=_until(deadline))
                with gpu:
                    limit = min(_until(deadline), _SECONDS_ON_THE_GPU)
                    found = worker.call("benchmarks.trial:measure", *settings, timeout=limit)
        except (Error, RuntimeError) as error:
            # The last line of a traceback, or of what a dying process wrote, is the cause.
            cause = getattr(error, "message", str(error)).strip().splitlines()[-1]
            failure = Failure(f"FAULT in {case.name}: {cause}")
            found = defaultdict(lambda: failure)
        _print_row(case, found)
        return found

    # Compiling and NumPy's references take most of the time, and can go side by side.
    with ThreadPoolExecutor(max((os.cpu_count() or 1) // 2, 2)) as pool:
        times = dict(zip(cases, pool.map(measure, cases), strict=True))
    print()

    def compare(title: str, columns: dict[str, Callable[[Times], float | Gap]]) -> None:
        rows = [[case.name, *(get(times[case]) for get in columns.values())] for case in cases]
        for name, group in groups(cases).items():
            rows.append([name, *(mean(get(times[c]) for c in group) for get in columns.values())])
        print_table(title, ["workload", *columns], rows)

    compare(
        f"Kernel time on {chip}, in ms",
        {name: lambda each, name=name: each[Label(name)] for name in (*_COMPILERS, AGAIN)},
    )
    speeds = {f"{name} over MLIR": _quotient(Label(MLIR), Label(name)) for name in _COMPILERS[1:]}
    for name in (SPECIALISED, TUNED):
        speeds[f"{name} over nvcc"] = _quotient(Label(NVCC), Label(name))
    compare("Speed", speeds)
    _print_sweeps(times)
    for compiler in (SPECIALISED, AHEAD_OF_TIME):
        _print_shares_of_passes(times, compiler, passes)
    _print_bandwidths(times)
    return not any(isinstance(t, Failure) for each in times.values() for t in each.values())


def _until(deadline: float) -> float:
    return max(round(deadline - time.monotonic()), 0)


def _print_row(case: Case, times: Times) -> None:
    row = "; ".join(f"{name} {cell_text(times[Label(name)])}" for name in _COMPILERS)
    failures = dict.fromkeys(f". {each}" for each in times.values() if isinstance(each, Failure))
    print(f"- {case.name}, in ms: {row}{''.join(failures)}\n", end="", flush=True)


def _quotient(one: Label, other: Label) -> Callable[[Times], float | Gap]:
    return lambda times: ratio(times[one], times[other])


def _print_sweeps(times: dict[Case, Times]) -> None:
    points = dict.fromkeys(label for each in times.values() for label in each if label.flags)
    rows: list[list[object]] = []
    for label in points:
        speed = _quotient(Label(TUNED, flags=""), label)
        rows.append(
            [label.flags, *(speed(each) if label in each else "" for each in times.values())]
        )
    title = "Speed at each point of the sweep, over the default's; blank if refused or nothing new"
    print_table(title, ["flags", *(case.name for case in times)], rows)


def _print_shares_of_passes(times: dict[Case, Times], compiler: str, passes: Sequence[str]) -> None:
    means = groups(list(times))
    rows: list[list[object]] = []
    for name in passes:
        share = _quotient(Label(compiler, name), Label(compiler))
        by_group = (mean(share(times[case]) for case in group) for group in means.values())
        rows.append([name, *map(share, times.values()), *by_group])
    header = ["left out", *(case.name for case in times), *means]
    print_table(f"Time without one pass, over time with all: {compiler}", header, rows)


def _print_bandwidths(times: dict[Case, Times]) -> None:
    rows: list[list[object]] = []
    for case in (case for case in times if case.name in TRAFFIC):
        sizes = [4 * prod(shape) for shape in case.shapes]
        moved = sum(n * size for n, size in zip(TRAFFIC[case.name], sizes, strict=True))
        copy_rate = ratio(2 * max(sizes), times[case][Label(COPY)])
        shares = (ratio(ratio(moved, copy_rate), times[case][Label(name)]) for name in _COMPILERS)
        rows.append([case.name, ratio(copy_rate, 1e6), *shares])
    header = ["workload", "copy, GB/s", *_COMPILERS]
    print_table("Memory-bound kernels, as a share of a copy's bandwidth", header, rows)
