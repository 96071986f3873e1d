"""One workload on a GPU: each compiler's kernel is checked against NumPy, and then timed."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

import xgpu
from benchmarks.device import Device
from benchmarks.kernels.workloads import TOLERANCE, WORKLOADS
from benchmarks.launches import Build, Case
from benchmarks.own import AHEAD_OF_TIME, SPECIALISED, own_builds
from benchmarks.peers import peer_builds
from benchmarks.programs import Gap
from benchmarks.tuned import TUNED, tuned_builds
from xgpu.devices.cuda import Cuda

AGAIN, COPY = "xgpu, again", "copy"

_ROUNDS_OF_THE_SWEEP = 2


class Failure(Gap):
    """A wrong result, a fault or a lack of time. There is no figure, and the run fails."""


class Label(NamedTuple):
    compiler: str
    without: str | None = None
    """A pass that is left out."""
    flags: str | None = None
    """Those of a point of the sweep, which is timed briefly. The default has none."""


Times = dict[Label, float | Gap]


class Trial:
    """Making one is slow, and leaves the GPU alone."""

    def __init__(self, case: Case, chip: str, passes: tuple[str, ...], carried: Path | None):
        self._case, self._chip = case, chip
        self.builds = {Label(name): each for name, each in peer_builds(case, chip, carried).items()}
        for without in (None, *passes):
            own = own_builds(case, chip, without)
            self.builds |= {Label(name, without): build for name, build in own.items()}
        points = {self.builds[Label(SPECIALISED)]: ""}
        points |= {b: flags for b, flags in tuned_builds(case, chip).items() if b not in points}
        self._points = {Label(TUNED, flags=flags): build for build, flags in points.items()}
        # The result starts as random numbers too, so an element that is not written is wrong.
        random = np.random.default_rng()
        self._arrays = [random.random(shape, np.float32) for shape in case.shapes]
        wide = (array.astype(np.float64) for array in self._arrays)
        self._expected = WORKLOADS[case.name].reference(*wide)
        self._accepted: np.ndarray | None = None

    def measure(self) -> Times:
        case, arrays, own = self._case, self._arrays, self.builds[Label(SPECIALISED)]
        gaps: dict[Build, Gap] = {}
        with Device(Cuda.find()) as device:
            copies = [array.copy() for array in arrays]
            xgpu.compile(case.path, self._chip).run(case.name, *copies, device="cuda")
            gaps |= self._check(own, "program.run", copies[-1])

            buffers = [device.allocate(array) for array in arrays]
            starts = {}
            # Leaving out a pass often changes nothing, and such code is timed once.
            for label, build in (self.builds | self._points).items():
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
                    who = (
                        " without ".join(filter(None, label[:2])) + f" {label.flags or ''}".rstrip()
                    )
                    gaps |= self._check(build, who, device.download(buffers[-1], arrays[-1]))
            largest = max(arrays, key=np.size)
            copy = device.copier(device.allocate(largest), device.allocate(largest), largest.nbytes)
            right = {each: starts[each] for each in self._points.values() if each not in gaps}
            swept = device.milliseconds(right, _ROUNDS_OF_THE_SWEEP)
            # The winner is timed anew, so that luck in the sweep does not count for it.
            builds = self.builds | {Label(TUNED): min(swept, key=swept.get, default=own)}
            timed = {each: starts[each] for each in builds.values() if each in starts}
            measured = device.milliseconds(timed | {AGAIN: starts[own], COPY: copy}) | gaps
        times = {label: measured.get(build, build) for label, build in builds.items()}
        times |= {label: (swept | gaps)[build] for label, build in self._points.items()}
        return times | {Label(AGAIN): gaps.get(own, measured[AGAIN]), Label(COPY): measured[COPY]}

    def _check(self, build: Build, who: str, result: np.ndarray) -> dict[Build, Gap]:
        # Most builds agree in every bit, which is much quicker to see.
        if self._accepted is not None and np.array_equal(result, self._accepted):
            return {}
        error = np.linalg.norm(result - self._expected) / np.linalg.norm(self._expected)
        if error < TOLERANCE:
            self._accepted = result
            return {}
        return {build: Failure(f"WRONG RESULT of {self._case.name} from {who}: error {error:.2g}")}


# What follows is called in the process that a workload has to itself.
_trial = cache(Trial)


def prepare(*settings: object) -> None:
    _trial(*settings)


def measure(*settings: object) -> Times:
    return _trial(*settings).measure()
