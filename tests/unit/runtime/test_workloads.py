"""The benchmark kernels, at their small sizes, against NumPy."""

import runpy
from pathlib import Path

import numpy as np
import pytest

import xgpu

KERNELS = Path(__file__).parents[3] / "benchmarks" / "kernels"
DEFINITIONS = runpy.run_path(str(KERNELS / "workloads.py"))


@pytest.mark.parametrize("target", ["sm_90", "gfx942", "gfx1100"])
@pytest.mark.parametrize("name", DEFINITIONS["WORKLOADS"])
def test_matches_numpy(name, target):
    workload = DEFINITIONS["WORKLOADS"][name]
    random = np.random.default_rng(0)
    arrays = [random.random(shape, np.float32) for shape in workload.small]
    expected = workload.reference(*(array.astype(np.float64) for array in arrays))
    xgpu.compile(KERNELS / "small" / f"{name}.mlir", target).run(name, *arrays, device="sim")
    error = np.linalg.norm(arrays[-1] - expected) / np.linalg.norm(expected)
    assert error < DEFINITIONS["TOLERANCE"]
