"""Checks each compiler's kernels against NumPy on a GPU, and times them there."""

from collections.abc import Callable, Sequence
from math import prod
from pathlib import Path
from typing import NamedTuple

import numpy as np

import xgpu
from benchmarks.device import Device
from benchmarks.kernels.workloads import TOLERANCE, TRAFFIC, WORKLOADS
from benchmarks.launches import Build, Case, groups
from benchmarks.own import AHEAD_OF_TIME, SPECIALISED, optimisation_passes, own_builds
from benchmarks.peers import MLIR, MLIR_BEST, NVCC, peer_builds
from benchmarks.programs import Gap
from benchmarks.tables import mean, print_table, ratio
from xgpu.runtime.cuda import Gpu

_COMPILERS = (MLIR, MLIR_BEST, NVCC, AHEAD_OF_TIME, SPECIALISED)
_AGAIN, _COPY = "xgpu, again", "copy"


class WrongResult(Gap):
    """Such a kernel is not timed, and the run fails."""


class Label(NamedTuple):
    compiler: str
    without: str | None = None
    """A pass that is left out."""


Times = dict[Label, float | Gap]


def print_kernel_times(cases: Sequence[Case], gpu: Gpu, carried: Path | None = None) -> bool:
    """Whether all results were right."""
    chip = Device(gpu).chip
    passes = optimisation_passes(chip)
    times = {case: _measure(case, gpu, _builds(case, chip, passes, carried)) for case in cases}

    def compare(title: str, columns: dict[str, Callable[[Times], float | Gap]]) -> None:
        rows = [[case.name, *(get(times[case]) for get in columns.values())] for case in cases]
        for name, group in groups(cases).items():
            rows.append([name, *(mean(get(times[c]) for c in group) for get in columns.values())])
        print_table(title, ["workload", *columns], rows)

    compare(
        f"Kernel time on {chip}, in ms",
        {name: lambda each, name=name: each[Label(name)] for name in (*_COMPILERS, _AGAIN)},
    )
    speeds = {f"{name} over MLIR": _quotient(Label(MLIR), Label(name)) for name in _COMPILERS[1:]}
    compare("Speed", speeds | {"xgpu over nvcc": _quotient(Label(NVCC), Label(SPECIALISED))})
    for compiler in (SPECIALISED, AHEAD_OF_TIME):
        _print_shares_of_passes(times, compiler, passes)
    _print_bandwidths(times)
    return not any(isinstance(t, WrongResult) for each in times.values() for t in each.values())


def _quotient(one: Label, other: Label) -> Callable[[Times], float | Gap]:
    return lambda times: ratio(times[one], times[other])


def _print_shares_of_passes(times: dict[Case, Times], compiler: str, passes: list[str]) -> None:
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
        copy_rate = 2 * max(sizes) / times[case][Label(_COPY)]
        shares = (ratio(moved / copy_rate, times[case][Label(name)]) for name in _COMPILERS)
        rows.append([case.name, copy_rate / 1e6, *shares])
    header = ["workload", "copy, GB/s", *_COMPILERS]
    print_table("Memory-bound kernels, as a share of a copy's bandwidth", header, rows)


def _builds(
    case: Case, chip: str, passes: list[str], carried: Path | None
) -> dict[Label, Build | Gap]:
    builds = {Label(name): build for name, build in peer_builds(case, chip, carried).items()}
    for without in (None, *passes):
        builds |= {Label(name, without): b for name, b in own_builds(case, chip, without).items()}
    return builds


def _measure(case: Case, gpu: Gpu, builds: dict[Label, Build | Gap]) -> Times:
    # The result starts as random numbers too, so an element that is not written is wrong.
    random = np.random.default_rng()
    arrays = [random.random(shape, np.float32) for shape in case.shapes]
    expected = WORKLOADS[case.name].reference(*(array.astype(np.float64) for array in arrays))
    gaps: dict[Build, Gap] = {}

    def check(build: Build, who: str, result: np.ndarray) -> None:
        error = np.linalg.norm(result - expected) / np.linalg.norm(expected)
        if not error < TOLERANCE:
            gaps[build] = WrongResult(f"WRONG RESULT of {case.name} from {who}: error {error:.2g}")

    with Device(gpu) as device:
        copies = [array.copy() for array in arrays]
        xgpu.compile(case.path, device.chip).run(case.name, *copies, device="cuda")
        check(own := builds[Label(SPECIALISED)], "program.run", copies[-1])

        buffers = [device.allocate(array) for array in arrays]
        starts = {}
        # Leaving out a pass often changes nothing, and such code is timed once.
        for label, build in builds.items():
            if isinstance(build, Build) and build not in starts:
                try:
                    starts[build] = device.launcher(build, case, buffers)
                except Gap as gap:
                    if label.compiler in (SPECIALISED, AHEAD_OF_TIME):
                        raise xgpu.Error(f"cannot load {case.name}: {gap}") from None
                    gaps[build] = gap
                    continue
                device.upload(buffers[-1], arrays[-1])
                starts[build]()
                who = " without ".join(filter(None, label))
                check(build, who, device.download(buffers[-1], arrays[-1]))
        largest = max(arrays, key=np.size)
        copy = device.copier(device.allocate(largest), device.allocate(largest), largest.nbytes)
        extras = {_AGAIN: starts[own], _COPY: copy}
        measured = device.milliseconds(starts | extras) | gaps
    times = {label: measured.get(build, build) for label, build in builds.items()}
    return times | {Label(name): measured[name] for name in extras}
