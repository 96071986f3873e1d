"""The benchmark kernels, at their small sizes, against NumPy."""

import runpy
from pathlib import Path

import numpy as np
import pytest

import xgpu
from xgpu.backend.toolchain import LIBDEVICE, OCML

KERNELS = Path(__file__).parents[3] / "benchmarks" / "kernels"
DEFINITIONS = runpy.run_path(str(KERNELS / "workloads.py"))


def matches_numpy(name, target, **options):
    workload = DEFINITIONS["WORKLOADS"][name]
    random = np.random.default_rng(0)
    arrays = [random.random(shape, np.float32) for shape in workload.small]
    expected = workload.reference(*(array.astype(np.float64) for array in arrays))
    xgpu.compile(KERNELS / "small" / f"{name}.mlir", target).run(
        name, *arrays, device="sim", **options
    )
    error = np.linalg.norm(arrays[-1] - expected) / np.linalg.norm(expected)
    assert error < DEFINITIONS["TOLERANCE"]


@pytest.mark.parametrize("target", ["sm_90", "gfx942", "gfx1100"])
@pytest.mark.parametrize("name", DEFINITIONS["WORKLOADS"])
def test_matches_numpy(name, target):
    matches_numpy(name, target)


@pytest.mark.parametrize(("index", "name"), list(enumerate(DEFINITIONS["WORKLOADS"])))
def test_is_right_and_clean_after_llvm(index, name):
    target = ["sm_90", "gfx942", "gfx1100"][index % 3]
    if name in ("softmax", "nbody") and not all(each.find(None) for each in (LIBDEVICE, OCML)):
        pytest.skip("needs the vendors' math libraries")
    matches_numpy(name, target, optimized=True, check=True)
