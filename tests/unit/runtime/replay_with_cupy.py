"""`test_replay.py` with CuPy's arrays, on the idle driver. That file runs this one."""

from importlib import import_module

import numpy as np
import pytest

import xgpu
from benchmarks import idle_driver
from xgpu.api import replay
from xgpu.runtime import dlpack

idle_driver.load_idle_driver()
cupy, shared = import_module("cupy"), import_module("runtime.test_replay")
driver, checks = shared.driver, shared.checks
globals().update(
    (name, test)
    for name, test in vars(shared).items()
    if name.startswith("test_") and not name.endswith("with_cupy")
)


@pytest.fixture
def on_gpu():
    def view(array):
        memory = cupy.cuda.UnownedMemory(array.ctypes.data, array.nbytes, array, device_id=0)
        pointer = cupy.cuda.MemoryPointer(memory, 0)
        return cupy.ndarray(array.shape, array.dtype, pointer, array.strides)

    return view


def test_a_cycle_of_launches_exports_no_array(driver, on_gpu, monkeypatch):
    kernel = shared.compile_kernel()
    x, y = on_gpu(first := np.ones(4, np.int32)), on_gpu(np.zeros(4, np.int32))
    for step in range(4):
        if step == 2:
            monkeypatch.setattr(replay, "describe", None)
        kernel.launch(1, 4, x, y, 0, 0)
        kernel.launch(1, 4, y.view(), x, 0, 0)
    assert first.tolist() == [4**4] * 4


def test_only_the_shape_of_an_array_can_change(driver, on_gpu):
    kernel, x = shared.compile_kernel(), on_gpu(np.ones(4, np.int32))
    for name in ("data", "dtype", "strides"):
        with pytest.raises(AttributeError):
            setattr(x, name, getattr(x, name))
    for _ in range(2):
        kernel.launch(1, 2, x, x, 0, 0)
    x.shape = (2, 2)
    with pytest.raises(xgpu.Error, match="must have shape"):
        kernel.launch(1, 2, x, x, 0, 0)


def test_a_launch_goes_to_the_current_stream(driver, checks, on_gpu):
    kernel, given = shared.compile_store("f32"), on_gpu(np.zeros((), np.float32))
    side = cupy.cuda.Stream(non_blocking=True)
    for stream in [cupy.cuda.Stream.null] * 2 + [side] * 2 + [cupy.cuda.Stream.null, side]:
        with stream:
            kernel.launch(1, 1, given, 1.0)
        assert int(driver.named("cuLaunchKernel")[-1][-3]) == stream.ptr
    assert len(checks) == 2
    assert not driver.named("cuStreamWaitEvent") + driver.named("cuStreamSynchronize")
    kernel.launch(1, 1, given, 1.0, stream=side)
    assert [int(stream) for _, stream in driver.named("cuEventRecord")] == [0]
    assert int(driver.named("cuStreamWaitEvent")[0][0]) == side.ptr


@pytest.mark.parametrize("dtype", ["uint8", "float32", "complex128"])
def test_a_reversed_view_has_negative_strides(dtype):
    view = cupy.empty((4, 8), dtype)[::-1, ::-2]
    array = dlpack.gpu_array(view, None)
    assert (array.address, array.strides) == (view.data.ptr, view.strides)
