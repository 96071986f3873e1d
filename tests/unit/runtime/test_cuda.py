"""The CUDA device, on a mock driver with the bindings' types, and on a GPU if there is one."""

import ctypes
import re
import sys

import numpy as np
import pytest
from runtime.drivers import NO_GPU, MockDriver, OnGpu, bindings

import xgpu
from xgpu.runtime import cuda, dlpack

needs_gpu = pytest.mark.skipif(NO_GPU is not None, reason=f"needs a GPU: {NO_GPU}")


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
    fresh.kernels["poke"].launch(1, 1, OnGpu(to[2:]), 1, 3)
    assert to.tolist() == [0, 0, 0, 3, 0, 0]
    driver.calls.clear()
    fresh.kernels["poke"].launch(1, 1, OnGpu(to[2:]), 1, 3)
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
    read = dlpack.gpu_array(OnGpu(array))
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


@pytest.fixture
def native(source):
    gpu = cuda.current_gpu()
    return xgpu.compile(source, gpu.chip)


@needs_gpu
def test_on_a_gpu(native):
    a = np.arange(48, dtype=np.float32).reshape(6, 8)
    expected = 3 * a[::-1, ::2]
    native.run("triple_all", a[::-1, ::2], a[:, 1::2], device="cuda")
    np.testing.assert_array_equal(a[:, 1::2], expected)
    assert native.run("poke_and_read", np.zeros(4, np.int32), 1, device="cuda") == 7
    assert native.run("on_device", -(2**40), 1, device="cuda").tolist() == [-(2**40)] * 3


@needs_gpu
def test_cupy_arrays_on_a_gpu(native):
    cupy = pytest.importorskip("cupy", reason="CuPy is not installed")
    a, b = cupy.ones((6, 8), "float32"), cupy.zeros((8, 6), "float32")
    native.kernels["triple"].launch(6, 8, a, b.T)
    assert (b == 3).all()
    a *= 2
    native.kernels["triple"].launch(6, 8, a, b.T)
    assert (b == 6).all()
