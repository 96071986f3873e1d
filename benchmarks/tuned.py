"""The small sweep over the tuning passes, whose best point is the column "xgpu, tuned"."""

import time
from collections.abc import Iterator

import xgpu
from benchmarks.launches import Build, Case
from benchmarks.own import specialised_build

TUNED = "xgpu, tuned"

POINTS: list[dict[str, object]] = [
    {"coarsen_threads": (2,)},
    {"coarsen_threads": (1, 2)},
    {"coarsen_blocks": (2,)},
    {"coarsen_blocks": (1, 2)},
    {"double_buffer": True},
    {"pad_workgroup": 4},
    {"double_buffer": True, "pad_workgroup": 4},
    {"coarsen_threads": (4,)},
    {"coarsen_threads": (1, 4)},
    {"coarsen_blocks": (4,)},
    {"coarsen_blocks": (1, 4)},
    {"coarsen_blocks": (2, 2)},
    {"coarsen_blocks": (2,), "coarsen_threads": (1, 4)},
    {"coarsen_blocks": (4,), "coarsen_threads": (1, 4)},
    {"double_buffer": True, "coarsen_blocks": (2,)},
    {"pad_workgroup": 1},
]
"""The same for every workload. The small changes come first, in case that time runs out."""

SECONDS_TO_COMPILE = 40


def tuned_builds(case: Case, chip: str) -> dict[Build, str]:
    """The different kernels that the points give, each with the flags of the first that does."""
    found: dict[Build, str] = {}
    deadline = time.monotonic() + SECONDS_TO_COMPILE
    for options in (each for each in POINTS if time.monotonic() < deadline):
        try:
            found.setdefault(specialised_build(case, chip, options), " ".join(_flags(options)))
        except xgpu.Error:  # The pass refuses this kernel, or its buffers no longer fit.
            continue
    return found


def _flags(options: dict[str, object]) -> Iterator[str]:
    for name, value in options.items():
        yield "--" + name.replace("_", "-")
        if value is not True:
            yield ",".join(map(str, value if isinstance(value, tuple) else (value,)))
