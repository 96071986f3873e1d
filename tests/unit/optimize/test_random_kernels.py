"""Set XGPU_RANDOM_SEEDS to a count, or to FIRST:END, for a longer run."""

import os

import numpy as np
import pytest
from optimize.random_kernels import COLUMNS, RandomKernel

import xgpu
from xgpu.compiler.compilation import Compilation

SEEDS = range(*map(int, os.environ.get("XGPU_RANDOM_SEEDS", "6").split(":")))
TARGETS = ["sm_90", "gfx942", "sm_90", "gfx1100"]


def buffers(kernel, overlap, seed):
    """Three arguments, and the memory that they are views of."""
    width = COLUMNS + 3 * kernel.is_strided
    memory = np.random.default_rng(seed).integers(-(2**33), 2**33, (3, kernel.rows, width))
    shift = int(kernel.is_strided and overlap != "same")
    second = memory[0 if overlap else 1, :, shift : shift + COLUMNS]
    return (memory[0, :, :COLUMNS], second, memory[2, :, -COLUMNS:]), memory


def check(
    kernel,
    program,
    seed,
    *,
    overlap=None,
    swap=False,
    scalars=None,
    device="sim",
    check=True,
    optimized=False,
):
    grid, block = kernel.grid, kernel.block
    if swap:
        grid, block = (block[0], grid[1], 1), (grid[0], block[1], 1)
    scalars = scalars or kernel.scalars.values()
    (views, expected), (arguments, actual) = (buffers(kernel, overlap, seed) for _ in range(2))
    kernel.evaluate(grid, block, *views, *scalars)
    program.kernels["kernel"].launch(
        grid, block, *arguments, *scalars, device=device, check=check, optimized=optimized
    )
    np.testing.assert_array_equal(actual, expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_passes_change_no_result(seed, monkeypatch):
    kernel, target = RandomKernel(seed), TARGETS[seed % len(TARGETS)]
    alone = kernel.text(with_host=False)
    check(kernel, xgpu.compile(alone, target, optimize=False), seed, overlap="shifted", check=False)

    program = xgpu.compile(alone, target)
    check(kernel, program, seed)
    check(kernel, program, seed, optimized=True)
    other = {"swap": seed % 3 == 0, "scalars": (kernel.number("index"), kernel.scalars["%m"])}
    check(kernel, program, seed, overlap=("same", "shifted")[seed // 4 % 2], **other)

    # What `xgpu compile` emits, which no launch uses otherwise.
    monkeypatch.setattr(Compilation, "_compile_variant", lambda self, *_: self.code)
    emitted = xgpu.compile(kernel.text(with_host=True), target)
    for optimized in (False, True):
        check(kernel, emitted, seed, overlap="same", optimized=optimized)
