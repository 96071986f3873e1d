"""The CUDA device, on a mock driver with the bindings' types, and on a GPU if there is one."""

import ctypes
import re
import struct
import sys

import numpy as np
import pytest

import xgpu
from xgpu.runtime import cuda, dlpack

bindings = pytest.importorskip("cuda.bindings.driver", reason="cuda-bindings is not installed")
OK = bindings.CUresult.CUDA_SUCCESS


class MockDriver:
    """Device memory is host memory, and the only kernel that does anything is `poke`."""

    def __init__(self):
        self.calls, self.memory, self.registered, self.depth = [], {}, set(), 0
        self.capability, self.failing = [9, 0], {}

    def __getattr__(self, name):
        real = getattr(bindings, name)
        if not name.startswith("cu"):
            return real

        def call(*arguments):
            # The bindings convert every argument before they look for the driver.
            if not HAS_DRIVER:
                with pytest.raises(RuntimeError, match=r"(?i)driver|libcuda|not found"):
                    real(*arguments)
            assert self.depth or re.match("cu(Device|Ctx(Push|GetDevice)|GetError)", name)
            self.calls.append((name, *arguments))
            if name in self.failing:
                return (self.failing[name],)
            result = getattr(type(self), f"_{name[2:]}", lambda *_: None)(self, *arguments)
            return (OK,) if result is None else (OK, result)

        return call

    def named(self, name):
        return [call[1:] for call in self.calls if call[0] == name]

    def _DeviceGet(self, number=0):
        return bindings.CUdevice(number)

    _CtxGetDevice = _DeviceGet

    def _DeviceGetAttribute(self, attribute, _):
        return self.capability[attribute.name.endswith("MINOR")]

    def _DevicePrimaryCtxRetain(self, _):
        return bindings.CUcontext(1)

    def _CtxPushCurrent(self, _):
        self.depth += 1

    def _CtxPopCurrent(self):
        self.depth -= 1

    def _GetErrorString(self, _):
        return b"it went wrong"

    def _ModuleLoadData(self, image):
        assert image.startswith(b"\x7fELF") or image.endswith(b"\0")
        return bindings.CUmodule(1)

    def _ModuleGetFunction(self, _, name):
        return bindings.CUfunction(1 + name.startswith(b"poke"))

    def _MemAlloc(self, size, *_):
        block = ctypes.create_string_buffer(size + 256)
        address = ctypes.addressof(block) + -ctypes.addressof(block) % 256
        self.memory[address] = block
        return bindings.CUdeviceptr(address)

    _MemAllocManaged = _MemAlloc

    def _MemFree(self, address):
        del self.memory[address]

    def _MemHostRegister(self, address, *_):
        self.registered.add(address)

    def _MemHostUnregister(self, address):
        self.registered.remove(address)

    def _MemHostGetDevicePointer(self, address, _):
        return bindings.CUdeviceptr(address)

    def _Memcpy(self, destination, source, size):
        ctypes.memmove(destination, source, size)

    def _MemsetD2D32(self, destination, pitch, value, width, height):
        for row in range(height):
            ctypes.memmove(destination + row * pitch, struct.pack("I", value) * width, 4 * width)

    def _LaunchKernel(self, function, *arguments):
        if int(function) == 2:
            _, data, _, _, _, at, value = (ctypes.c_void_p * 7).from_address(arguments[-2])
            data, at = (ctypes.c_int64.from_address(each).value for each in (data, at))
            ctypes.memmove(data + 4 * at, value, 4)


class OnGpu:
    """A NumPy array that says that it is on a GPU."""

    def __init__(self, array):
        self.array = array

    def __dlpack_device__(self):
        return 2, 0

    def __dlpack__(self, *, stream):
        assert stream == 1
        return self.array.__dlpack__()


def _why_no_gpu():
    try:
        cuda.current_gpu()
    except xgpu.Error as error:
        return error.message
    return None


NO_GPU = _why_no_gpu()
HAS_DRIVER = NO_GPU != "no NVIDIA driver is installed"
needs_gpu = pytest.mark.skipif(NO_GPU is not None, reason=f"needs a GPU: {NO_GPU}")


@pytest.fixture
def driver(monkeypatch):
    mock = MockDriver()
    monkeypatch.setattr(cuda, "_load_driver", lambda: mock)
    monkeypatch.setattr(cuda, "find_gpu", cuda.Gpu)
    yield mock
    assert (mock.depth, mock.memory, mock.registered) == (0, {}, set())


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
    return xgpu.compile(source, f"sm_{gpu.major}{gpu.minor}")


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
