"""Whole programs, through the public interface."""

import re
import runpy
from pathlib import Path

import numpy as np
import pytest

import xgpu

ROOT = Path(__file__).parents[3]
KERNELS = ROOT / "benchmarks/kernels"
WORKLOADS = runpy.run_path(str(KERNELS / "workloads.py"))["WORKLOADS"]
BOTH_VENDORS = ("sm_90", "gfx942")


def run_checked(name, text, target):
    random = np.random.default_rng(0)
    arrays = [random.random(shape, np.float32) for shape in WORKLOADS[name].small]
    expected = WORKLOADS[name].reference(*(array.astype(np.float64) for array in arrays))
    xgpu.compile(text, target=target).run(name, *arrays, device="sim", check=True)
    return np.linalg.norm(arrays[-1] - expected) / np.linalg.norm(expected)


def small(name):
    return (KERNELS / f"small/{name}.mlir").read_text()


@pytest.mark.parametrize("target", BOTH_VENDORS)
@pytest.mark.parametrize("name", WORKLOADS)
def test_the_workloads_check_clean(name, target):
    assert run_checked(name, small(name), target) < 1e-5


@pytest.mark.parametrize(
    ("name", "which", "target"),
    [
        ("transpose", 0, "sm_90"),
        ("matmul_tiled", 0, "gfx942"),
        ("matmul_tiled", 1, "sm_90"),
        ("nbody", 1, "gfx942"),
    ],
)
def test_a_missing_barrier_is_a_race(name, which, target):
    text = small(name)
    barrier = list(re.finditer(r"gpu\.barrier", text))[which]
    with pytest.raises(xgpu.Error, match="race in workgroup memory"):
        run_checked(name, text[: barrier.start()] + text[barrier.end() :], target)


def with_one_more_block(text):
    launch = re.search(r"gpu\.launch blocks\(.*?\) in \(%\w+ = (%\w+)", text)
    more = f"%extra = arith.constant 1 : index %more = arith.addi {launch[1]}, %extra : index "
    return text.replace(launch[0], f"{more}{launch[0].removesuffix(launch[1])}%more")


@pytest.mark.parametrize(
    ("name", "target"), [("softmax", "sm_90"), ("transpose", "gfx942"), ("matmul_naive", "gfx942")]
)
def test_a_grid_that_is_too_large(name, target):
    with pytest.raises(xgpu.Error, match=r"race|out of bounds"):
        run_checked(name, with_one_more_block(small(name)), target)


@pytest.mark.parametrize(("name", "target"), [("subgroup_mma", "sm_90"), ("mfma", "gfx942")])
def test_the_matrix_examples_match_numpy(name, target):
    random = np.random.default_rng(0)
    a, b = (random.normal(size=shape).astype(np.float16) for shape in ((64, 96), (96, 48)))
    c = random.normal(size=(64, 48)).astype(np.float32)
    expected = c + a.astype(np.float64) @ b.astype(np.float64)
    program = xgpu.compile(ROOT / f"examples/matmul_{name}.mlir", target=target)
    program.run("matmul", a, b, c, device="sim", check=True)
    np.testing.assert_allclose(c, expected, atol=1e-4)
