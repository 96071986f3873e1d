"""The Hopper matrix product: on the simulator, through ptxas, and timed on the mock driver."""

import gc
import re
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from bench.test_benchmarks import needs, rows
from runtime.drivers import SimulatingDriver

import xgpu
from benchmarks import hopper_matmul
from benchmarks.__main__ import main
from benchmarks.assembling import assemble, disassemble
from benchmarks.hopper_matmul import SOURCE, compile_kernel, multiply, print_matmul_times
from xgpu.analysis.facts import LaunchFacts


def whole_numbers(m, n, k):
    """Operands whose product is exact in f16, that product, and a result that is all NaN."""
    random = np.random.default_rng(0)
    a, b = (random.integers(-2, 3, shape).astype(np.float16) for shape in ((m, k), (k, n)))
    return a, b, a.astype(np.float32) @ b, np.full((m, n), np.nan, np.float16)


@pytest.fixture(scope="module")
def kernel():
    return compile_kernel()


@pytest.mark.parametrize(
    ("sizes", "blocks", "check"),
    [
        pytest.param((136, 264, 136), 3, True, id="ragged edges, and a second tile for one block"),
        pytest.param((128, 256, 584), 1, True, id="three rounds of the ring"),
        pytest.param((2176, 264, 8), 5, False, id="a band of tiles and a bit"),
    ],
)
def test_it_is_right_and_clean(kernel, sizes, blocks, check):
    a, b, expected, c = whole_numbers(*sizes)
    multiply(kernel, a, b, c, blocks, device="sim", check=check)
    np.testing.assert_array_equal(c, expected)


def test_it_is_right_and_clean_after_llvms_optimiser(kernel):
    a, b, expected, c = whole_numbers(128, 256, 320)
    multiply(kernel, a, b, c, 1, check=True, optimized=True)
    np.testing.assert_array_equal(c, expected)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("nvgpu.mbarrier.try_wait.parity %full", "//", "no wait for its mbarrier"),
        ("waitGroup = 1", "waitGroup = 2", "no 'wgmma.wait_group'"),
        ("nvvm.fence.proxy", "//", "missing proxy fence"),
    ],
)
def test_it_is_not_clean_with_less_order(old, new, message):
    program = xgpu.compile(SOURCE.read_text().replace(old, new), "sm_90a")
    a, b, _, c = whole_numbers(128, 256, 384)
    with pytest.raises(xgpu.Error, match=message):
        multiply(program.kernels["matmul_kernel"], a, b, c, 1, check=True)


@pytest.fixture(scope="module", params=["ahead of time", "as the benchmark launches it"])
def ptx(request):
    program = xgpu.compile(SOURCE, "sm_90a")
    if request.param == "ahead of time":
        return program.assembly
    facts = LaunchFacts((132, 1, 1), (384, 1, 1), (None, None, None, *hopper_matmul.SIZES["full"]))
    return program.compilation.kernels["matmul_kernel"].variant(facts).code.assembly


@needs("ptxas")
def test_ptxas_neither_spills_nor_serialises(ptx):
    log = assemble(ptx, "sm_90a")[1]
    assert "0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads" in log
    # A wgmma that is serialised and a setmaxnreg that is ignored each get a numbered remark.
    assert not re.search(r"C7\d\d\d|warning|Performance Loss", log)
    # With fewer, the consumers would wait for ever for the registers that they ask for.
    assert f"Used {(40 + 2 * 232) // 3} registers" in log


@needs("ptxas")
def test_ptxas_does_tell_of_a_serialised_wgmma():
    text = SOURCE.read_text().replace("nvvm.wgmma.wait.group.sync.aligned 0", "")
    assert re.search(r"C75\d\d", assemble(xgpu.compile(text, "sm_90a").assembly, "sm_90a")[1])


@needs("ptxas", "nvdisasm")
def test_the_inner_loop_keeps_a_product_in_flight(ptx):
    sass = disassemble(assemble(ptx, "sm_90a")[0])
    steps = re.findall(r"WARPGROUP\.ARRIVE.*?WARPGROUP\.DEPBAR[^;]*", sass, re.DOTALL)
    assert steps
    for step in steps:
        assert step.count("HGMMA.64x256x16.F32") == 4
        assert step.endswith("gsb0, 0x1 ")
    assert sass.count("USETMAXREG") == 2
    assert not re.search(r"\b(LDG|STG|LDS|STS|LD|ST)\b", sass)


@pytest.fixture
def driver(monkeypatch):
    def call(_, *sizes, timeout):
        return hopper_matmul.measure(*sizes)

    worker = SimpleNamespace(call=call, close=lambda: None)
    monkeypatch.setattr(hopper_matmul, "Worker", lambda _: worker)
    monkeypatch.setitem(hopper_matmul.SIZES, "small", (64, 64, 64))
    for driver in SimulatingDriver().installed(monkeypatch):
        yield driver
        gc.collect()  # A launch keeps its tensor maps until its kernel has gone.


@pytest.fixture
def cupy(driver, monkeypatch):
    """A stand-in whose product takes 0.5 ms, and is off by `cupy.error`."""

    class Array:
        def __init__(self, given):
            interface = given.__cuda_array_interface__
            self.values = np.asarray(SimpleNamespace(__array_interface__=interface))

        def dot(self, other, out):
            driver.clock += 0.5
            out.values[...] = self.values.astype(np.float32) @ other.values + module.error

    module = SimpleNamespace(asarray=Array, ndarray=Array, error=0)
    monkeypatch.setitem(sys.modules, "cupy", module)
    return module


def test_both_are_checked_and_timed(cupy, capsys):
    assert main(["matmul", "--size", "small"]) == 0
    output = capsys.readouterr().out
    assert rows(output, "xgpu") == [["1.00", "0.000524", "0.500"]]
    assert rows(output, "cuBLAS") == [["0.500", "0.00105", "1.00"]]


def test_a_wrong_result_fails_the_run_and_has_no_time(driver, cupy, capsys):
    driver.skips, cupy.error = lambda _: True, 0.1
    assert main(["matmul", "--size", "small"]) == 1
    output = capsys.readouterr().out
    assert rows(output, "xgpu") == rows(output, "cuBLAS") == [["-"] * 3]
    assert "WRONG RESULT from xgpu, in 4096 of 4096 elements" in output


def test_without_cupy_the_kernel_is_timed_alone(driver, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "cupy", None)
    assert print_matmul_times("sm_90", "small")
    output = capsys.readouterr().out
    assert rows(output, "xgpu") == [["1.00", "0.000524", "-"]]
    assert "CuPy cannot call cuBLAS" in output


def test_another_chip_is_a_gap_and_a_lack_of_time_a_failure(capsys):
    assert print_matmul_times("sm_80", "small")
    assert "the kernel needs sm_90, not sm_80" in capsys.readouterr().out
    assert not print_matmul_times("sm_90", "small", seconds=0)
    assert "did not finish within 0 s" in capsys.readouterr().out
