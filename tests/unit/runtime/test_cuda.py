"""The CUDA device, on a mock driver with the bindings' types."""

import ctypes
import re
import sys

import numpy as np
import pytest
from hardware.test_kernels import RECURSION, SUMS, launch, sum_on_the_stack
from runtime.drivers import MockDriver, OnGpu, bindings

import xgpu
from xgpu.runtime import dlpack


@pytest.fixture
def driver(monkeypatch):
    yield from MockDriver().installed(monkeypatch)


@pytest.fixture
def fresh(source, driver):
    """The mock's kernel takes every field of its arguments, as unoptimised code does."""
    return xgpu.compile(source, "sm_90", optimize=False, infer=False)


def test_numpy_arrays_are_copied_there_and_back(fresh, driver):
    to = np.zeros(4, np.int32)
    fresh.kernels["poke"].launch((3, 2), 1, to, 2, -5, dynamic_shared_bytes=60000)
    assert to.tolist() == [0, 0, -5, 0]
    assert driver.named("cuLaunchKernel")[0][1:8] == (3, 2, 1, 1, 1, 1, 60000)
    assert driver.named("cuFuncSetAttribute")[0][2] == 60000
    assert not driver.named("cuMemAllocManaged")


def test_what_the_host_reads_is_in_managed_memory(fresh, driver):
    assert fresh.run("poke_and_read", np.zeros(4, np.int32), 1, device="cuda") == 7
    assert len(driver.named("cuMemAllocManaged")) == 1
    assert fresh.run("on_device", -(2**40) + 1, 0, device="cuda").tolist() == [-(2**40) + 1] * 3


def test_gpu_arrays_are_used_in_place_and_a_repeated_launch_is_one_call(fresh, driver):
    to = np.zeros(6, np.int32)
    fresh.kernels["poke"].launch(1, 1, OnGpu(to[2:]), 1, 3, stream=0)
    assert to.tolist() == [0, 0, 0, 3, 0, 0]
    driver.calls.clear()
    fresh.kernels["poke"].launch(1, 1, OnGpu(to[2:]), 1, 3, stream=0)
    work = [name for name, *_ in driver.calls if not re.match("cu(Ctx|Device)", name)]
    assert work == ["cuLaunchKernel"]


def test_clusters(fresh, driver):
    fresh.kernels["poke"].launch((16, 2), 1, np.zeros(4, np.int32), 0, 0, cluster=(8, 2))
    ((configuration, *_),) = driver.named("cuLaunchKernelEx")
    cluster = configuration.attrs[0].value.clusterDim
    assert (configuration.gridDimX, cluster.x, cluster.y, cluster.z) == (16, 8, 2, 1)
    assert "NON_PORTABLE" in driver.named("cuFuncSetAttribute")[0][1].name


def test_a_kernel_that_states_a_large_cluster_and_has_no_arrays(driver):
    text = """
    gpu.module @device {
      gpu.func @k() kernel attributes {nvvm.cluster_dim = array<i32: 16, 1, 1>} { gpu.return }
    }"""
    xgpu.compile(text, "sm_90").kernels["k"].launch(16, 1)
    assert "NON_PORTABLE" in driver.named("cuFuncSetAttribute")[0][1].name
    assert driver.named("cuStreamSynchronize")


def test_failures_to_load_and_to_configure_are_explained(fresh, driver):
    invalid, poke = bindings.CUresult.CUDA_ERROR_INVALID_VALUE, fresh.kernels["poke"]
    for failing, words in (
        ("cuModuleLoadData", "a cubin was tried first"),
        ("cuFuncSetAttribute", "more than this GPU has"),
    ):
        driver.failing = {failing: invalid}
        with pytest.raises(xgpu.Error, match=words):
            poke.launch(1, 1, np.zeros(4, np.int32), 0, 0, dynamic_shared_bytes=200_000)


@pytest.mark.parametrize("array", [np.zeros(()), np.zeros((0, 3)), np.zeros((4, 6))[::-2, 1::2]])
def test_dlpack_is_read_without_keeping_the_array(array):
    references = sys.getrefcount(array)
    read = dlpack.gpu_array(OnGpu(array), 0)
    assert read[:4] == (array.ctypes.data, "float64", 8, array.shape)
    assert read.strides == array.strides or not array.size
    assert sys.getrefcount(array) == references


def test_a_newer_gpu_is_given_ptx(fresh, driver):
    driver.capability = [12, 0]
    fresh.kernels["poke"].launch(1, 1, np.zeros(4, np.int32), 0, 0)
    assert b".target sm_90" in driver.named("cuModuleLoadData")[0][0]


def test_a_fault_is_an_error_and_leaves_the_arrays(fresh, driver):
    driver.failing["cuLaunchKernel"] = bindings.CUresult.CUDA_ERROR_ILLEGAL_ADDRESS
    with pytest.raises(xgpu.Error, match=r"ILLEGAL_ADDRESS: it went wrong(?s:.*)check=True"):
        fresh.run("poke_and_read", np.zeros(4, np.int32), 1)


def test_refusals(fresh, driver, source):
    on_gpu = OnGpu(np.zeros(4, np.int32))
    with pytest.raises(xgpu.Error, match="host code may use its elements"):
        fresh.run("poke_and_read", on_gpu, 1)
    with pytest.raises(xgpu.Error, match="simulator cannot use an array that is on a GPU"):
        fresh.run("poke_and_read", on_gpu, 1, device="sim")
    with pytest.raises(xgpu.Error, match="only the simulator can check"):
        fresh.run("count", True, device="cuda", check=True)


def test_an_older_gpu_is_refused(fresh, driver):
    driver.capability = [8, 6]
    with pytest.raises(xgpu.Error, match="compile it for sm_86"):
        fresh.run("count", True, device="cuda")
    assert not driver.named("cuLaunchKernel")


def test_what_the_driver_prints_reaches_python(fresh, driver, capsys, monkeypatch):
    monkeypatch.setattr(
        MockDriver, "_LaunchKernel", lambda *_: ctypes.CDLL(None).puts(b"spun") and None
    )
    fresh.kernels["spin"].launch(1, 1)
    assert capsys.readouterr().out == "spun\n"


@pytest.mark.parametrize(("largest", "granted"), [(2**19, 2**17), (40_000, 2**15)])
@pytest.mark.parametrize("kind", SUMS)
def test_the_stack_is_raised_for_one_launch(driver, monkeypatch, kind, largest, granted):
    seen, driver.largest_stack = [], largest
    monkeypatch.setattr(MockDriver, "_LaunchKernel", lambda self, *_: seen.append(self.stack_limit))
    assert sum_on_the_stack("sm_90", kind, 5)[1] == 1024
    launch("sm_90", "memref.store %n, %out[%t] : memref<?xi32>", 5, functions=RECURSION)
    assert seen == [granted, 1024]
