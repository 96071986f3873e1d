"""No stage is quadratic. Calls are counted, not seconds, so that the result is exact."""

import cProfile
import gc
import runpy
from collections import Counter
from pathlib import Path

import pytest

BENCHMARK = runpy.run_path(str(Path(__file__).parents[3] / "benchmarks" / "scaling.py"))


def calls(shape, ops):
    text = BENCHMARK["SHAPES"][shape](ops)
    # A collection would run the finalizers of whatever other tests have left.
    gc.disable()
    try:
        with cProfile.Profile() as profile:
            list(BENCHMARK["stages"](shape, text, "sm_90"))
    finally:
        gc.enable()
    return Counter({entry.code: entry.callcount for entry in profile.getstats()})


def test_the_benchmark_finds_the_one_stage_and_step_that_is_quadratic():
    costs = {10: {"calls": [10, 50]}, 100: {"calls": [100, 500]}, 1000: {"calls": [1000, 50_000]}}
    assert BENCHMARK["worst_growth"](costs, "calls") == 10


@pytest.mark.parametrize("shape", BENCHMARK["SHAPES"])
def test_four_times_the_ops_call_nothing_eight_times_as_often(shape):
    calls(shape, 20)  # imports, and fills caches
    small, large = calls(shape, 60), calls(shape, 240)
    assert {code: n for code, n in large.items() if n > max(8 * small[code], 200)} == {}
