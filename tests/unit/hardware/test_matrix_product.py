"""The benchmarks' Hopper matrix product on a GPU."""

import numpy as np
import pytest

from benchmarks.hopper_matmul import compile_kernel, multiply


def wrong_elements(m, n, k, blocks):
    """Sums of these whole numbers are exact in f32, so each element has one right value."""
    random = np.random.default_rng(0)
    a, b = (random.integers(-2, 3, shape).astype(np.float16) for shape in ((m, k), (k, n)))
    c = np.full((m, n), np.nan, np.float16)
    multiply(compile_kernel(), a, b, c, blocks, device="cuda")
    return np.count_nonzero(c != (a.astype(np.float32) @ b.astype(np.float32)).astype(np.float16))


@pytest.mark.parametrize(("sizes", "blocks"), [((136, 264, 584), 3), ((2184, 1032, 1032), 7)])
def test_the_product_is_exact(chip, apart, sizes, blocks):
    if chip != "sm_90":
        pytest.skip(f"needs sm_90, not {chip}")
    assert apart(wrong_elements, *sizes, blocks) == 0
