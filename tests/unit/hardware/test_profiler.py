"""The profiler's counters against those that Nsight Compute reads from the GPU."""

import csv
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from profiler.profiled import SIZE, aligned, kernel_of, profile_of

_GLOBAL, _SHARED = ("ld", "st", "atom", "red"), ("ld", "st")
METRICS = {
    "global_requests": [f"l1tex__t_requests_pipe_lsu_mem_global_op_{op}.sum" for op in _GLOBAL],
    "global_sectors": [f"l1tex__t_sectors_pipe_lsu_mem_global_op_{op}.sum" for op in _GLOBAL],
    "shared_requests": [f"smsp__inst_executed_op_shared_{op}.sum" for op in _SHARED],
    "shared_conflicts": [
        f"l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_{op}.sum" for op in _SHARED
    ],
    "divergent_branches": ["smsp__sass_branch_targets_threads_divergent.sum"],
}

# Indices come from memory, so that ptxas can neither merge nor drop what LLVM has left.
THROUGH_A_TILE = """%i = arith.muli %n, %cWORDS : index
    %v = vector.load %a[%i] {alignment = BYTES} : BUFFER, vector<WORDSxf32>
    %own = arith.muli %t, %cWORDS : index
    vector.store %v, %tile[%own] {alignment = BYTES} : TILE, vector<WORDSxf32>
    gpu.barrier
    %w = vector.load %tile[%i] {alignment = BYTES} : TILE, vector<WORDSxf32>
    vector.store %w, %o[%own] {alignment = BYTES} : BUFFER, vector<WORDSxf32>"""
LOOP = """scf.for %i = %c0 to %n step %c1 {
      %old = memref.atomic_rmw addf %one, %o[%t] : (f32, BUFFER) -> f32
    } {loop_annotation = #llvm.loop_annotation<unroll = <disable = true>>}"""


def through_a_tile(words):
    return THROUGH_A_TILE.replace("WORDS", str(words)).replace("BYTES", str(4 * words))


CASES = {
    "adjacent": (through_a_tile(1), range(64)),
    "broadcast": (through_a_tile(1), [5] * 64),
    "one bank": (through_a_tile(1), range(0, 32 * 40, 32)),
    "pairs": (through_a_tile(2), range(0, 128, 2)),
    "quads": (through_a_tile(4), range(0, 256, 4)),
    "uneven loop": (LOOP, [3, 9] * 16),
}


def launch_all(chip):
    """Runs under Nsight Compute. One small block leaves no other traffic to disturb the banks."""
    for body, numbers in CASES.values():
        arrays = aligned(np.ones(SIZE)), aligned(np.ones(SIZE))
        indices = aligned([*numbers, *[0] * 64][:64], np.int32)
        kernel_of(body, chip).launch(1, len(numbers), *arrays, indices, device="cuda")


def read_counters(output):
    """The counters of each launch, from `ncu --csv`."""
    launches = {}
    for row in csv.DictReader(line for line in output.splitlines() if line.startswith('"')):
        value = float(row["Metric Value"].replace(",", ""))
        launches.setdefault(row["ID"], {})[row["Metric Name"]] = round(value)
    return [
        {counter: sum(values[name] for name in names) for counter, names in METRICS.items()}
        for values in launches.values()
    ]


def predicted(case, chip):
    body, numbers = CASES[case]
    totals = profile_of(kernel_of(body, chip), numbers).totals
    return {counter: totals[counter] for counter in METRICS}


def test_the_counters_are_those_of_nsight_compute(chip):
    if (ncu := shutil.which("ncu") or shutil.which("ncu", path="/usr/local/cuda/bin")) is None:
        pytest.skip("needs Nsight Compute's ncu")
    metrics = ",".join(name for names in METRICS.values() for name in names)
    script = f"from hardware.test_profiler import launch_all; launch_all({chip!r})"
    flags = ["--csv", "--print-units=base", "--clock-control=none", f"--metrics={metrics}"]
    done = subprocess.run(
        [ncu, *flags, sys.executable, "-c", script],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "LC_ALL": "C"},
        capture_output=True,
        text=True,
        timeout=120,
    )
    if "ERR_NVGPUCTRPERM" in done.stdout + done.stderr:
        pytest.skip("this user may not read the GPU's counters")
    assert done.returncode == 0, done.stdout + done.stderr
    measured = dict(zip(CASES, read_counters(done.stdout), strict=True))
    assert measured == {case: predicted(case, chip) for case in CASES}


def test_the_cases_tell_the_counters_apart():
    assert {case: list(predicted(case, "sm_90").values()) for case in CASES} == {
        "adjacent": [6, 24, 4, 0, 0],
        "broadcast": [6, 18, 4, 0, 0],
        "one bank": [6, 50, 4, 38, 0],
        "pairs": [6, 56, 4, 4, 0],
        "quads": [6, 104, 4, 24, 0],
        "uneven loop": [10, 40, 0, 0, 1],
    }
