"""`test_replay.py` with CuPy's arrays, on the idle driver. That file runs this one."""

from importlib import import_module

import numpy as np
import pytest

import xgpu
from benchmarks import idle_driver
from xgpu.runtime import dlpack, replay

IDLE = idle_driver.load_idle_driver()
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


def test_a_launch_waits_for_the_current_stream(checks, on_gpu):
    kernel, given = shared.compile_store("f32"), on_gpu(np.zeros((), np.float32))

    def waits():
        before = idle_driver.count(IDLE, "stream_waits")
        kernel.launch(1, 1, given, 1.0)
        return idle_driver.count(IDLE, "stream_waits") - before

    assert [waits(), waits()] == [0, 0]
    with cupy.cuda.Stream(non_blocking=True):
        assert [waits(), waits()] == [1, 1]
    assert (waits(), len(checks)) == (0, 1)


@pytest.mark.parametrize("dtype", ["uint8", "float32", "complex128"])
def test_a_reversed_view_has_negative_strides(dtype):
    view = cupy.empty((4, 8), dtype)[::-1, ::-2]
    array = dlpack.gpu_array(view)
    assert (array.address, array.strides) == (view.data.ptr, view.strides)
