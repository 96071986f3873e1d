"""Set XGPU_RANDOM_SEEDS to a count, or to FIRST:END, for a longer run."""

import random

import numpy as np
import pytest
from optimize.test_random_kernels import SEEDS, TARGETS, buffers, check
from optimize.tunable_kernels import TunableKernel

import xgpu
from xgpu.compiler.compilation import Compilation

IN_EMITTED_CODE = ("gpu-version-kernels", "gpu-multiply-by-reciprocals")


def settings(kernel, seed):
    """A value for each tuning option that the kernel admits."""
    rng = random.Random(seed)
    widths = [n for n in (2, 3, 4) if kernel.block[0] % n == 0 or not kernel.has_barriers]
    return {
        "coarsen_threads": rng.choice([(rng.choice(widths),), (1, 2)][: kernel.block[1]]),
        "coarsen_blocks": rng.choice([(2,), (3,), (1, 2)] if kernel.grid[1] > 1 else [(2,), (3,)]),
        "double_buffer": True,
        "pad_workgroup": rng.choice([1, 2, 3]),
    }


@pytest.mark.parametrize("seed", SEEDS)
def test_tuning_changes_no_result(seed):
    kernel, target = TunableKernel(seed), TARGETS[seed % len(TARGETS)]
    source, every = kernel.text(with_host=True, is_private=True), settings(kernel, seed)
    name = list(every)[seed // len(TARGETS) % len(every)]
    for options in ({name: every[name]}, every):
        program = xgpu.compile(source, target, **options)
        check(kernel, program, seed, overlap=(None, "same", "shifted")[seed % 3])
    check(kernel, program, seed, optimized=True)


@pytest.mark.filterwarnings("ignore:.*emitted code for 'kernel' is not coarsened")
@pytest.mark.parametrize("seed", SEEDS[::2])
def test_a_variant_for_any_grid_is_coarsened(seed):
    kernel = TunableKernel(seed)
    options = settings(kernel, seed)
    program = xgpu.compile(kernel.text(with_host=False), "sm_80", optimize=False, **options)
    check(kernel, program, seed, overlap="shifted")


@pytest.mark.parametrize("seed", SEEDS[1::2])
def test_the_launches_of_the_module_are_coarsened(seed):
    """Before `infer`, the passes change the host code that runs."""
    kernel, target = TunableKernel(seed), TARGETS[seed // 2 % len(TARGETS)]
    wanted = xgpu.pipeline(target, **settings(kernel, seed))
    early = [each for each in wanted if "coarsen" in each.name]
    pipeline = xgpu.pipeline(target).insert_after("outline", *early)
    program = xgpu.compile(kernel.text(with_host=True, is_private=True), target, pipeline=pipeline)
    (views, expected), (arguments, actual) = (buffers(kernel, "same", seed) for _ in range(2))
    kernel.evaluate(kernel.grid, kernel.block, *views, *kernel.scalars.values())
    program.run("host", *arguments, check=True)
    np.testing.assert_array_equal(actual, expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_emitted_code_is_right_with_and_without_a_pass(seed, monkeypatch):
    kernel, target = TunableKernel(seed), TARGETS[seed % len(TARGETS)]
    monkeypatch.setattr(Compilation, "_compile_variant", lambda self, *_: self.code)
    source, pipeline = kernel.text(with_host=seed % 3 == 0), xgpu.pipeline(target)
    program = xgpu.compile(source, target)
    for optimized, overlap in ((False, None), (True, None), (True, "shifted")):
        check(kernel, program, seed, overlap=overlap, optimized=optimized)
    without = pipeline.replace(IN_EMITTED_CODE[seed // len(TARGETS) % 2])
    check(kernel, xgpu.compile(source, target, pipeline=without), seed)


def test_each_pass_changes_many_of_the_kernels():
    changes = dict.fromkeys([*IN_EMITTED_CODE, "gpu-double-buffer", "gpu-pad-workgroup-buffers"], 0)
    changes |= {"gpu-coarsen-threads": 0, "gpu-coarsen-blocks": 0}
    for seed in range(count := 8):
        kernel = TunableKernel(seed)
        module = xgpu.parse(kernel.text(with_host=True))
        for each in xgpu.pipeline("sm_90", **settings(kernel, seed)):
            if each.name in changes:
                changed = xgpu.Pipeline.of(each).run(module)
                changes[each.name] += not changed.is_structurally_equivalent(module)
    assert min(changes.values()) >= count // 3, changes
