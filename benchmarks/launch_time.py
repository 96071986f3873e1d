"""What a launch that has been seen before costs on the host."""

import time
from collections.abc import Callable, Mapping
from statistics import median
from types import SimpleNamespace
from unittest import mock

import numpy as np

import xgpu
from benchmarks.programs import Gap
from benchmarks.tables import print_table, ratio
from xgpu.runtime import cuda

_ROUNDS = 15
_LAUNCHES_IN_A_SAMPLE = 200  # few enough that the driver's queue never fills
_THREADS = 32

_MLIR = """
gpu.module @kernels {
  gpu.func @scale(%x: memref<?xf32>, %y: memref<?xf32>, %a: f32) kernel {
    %i = gpu.thread_id x
    %v = memref.load %x[%i] : memref<?xf32>
    %w = arith.mulf %v, %a : f32
    memref.store %w, %y[%i] : memref<?xf32>
    gpu.return
  }
}
"""
_CUDA = """
extern "C" __global__ void scale(const float *x, float *y, float a) {
  y[threadIdx.x] = a * x[threadIdx.x];
}
"""


def print_launch_times(gpu: cuda.Gpu) -> None:
    try:
        own, peer = _beside_cupy(f"sm_{gpu.major}{gpu.minor}")
    except Gap as gap:
        own = peer = gap
    header = ["xgpu", "CuPy's RawKernel", "xgpu / CuPy"]
    print_table("A repeated launch, in µs", header, [[own, peer, ratio(own, peer)]])


def _beside_cupy(chip: str) -> tuple[float, float]:
    try:
        import cupy
    except ImportError:
        raise Gap("CuPy is not installed") from None
    x, y = cupy.arange(_THREADS, dtype="float32"), cupy.zeros(_THREADS, "float32")
    own, peer = xgpu.compile(_MLIR, chip).kernels["scale"], cupy.RawKernel(_CUDA, "scale")
    factor = np.float32(2)
    starts = {
        "own": lambda: own.launch(1, _THREADS, x, y, 2.0),
        "peer": lambda: peer((1,), (_THREADS,), (x, y, factor)),
    }
    for start in starts.values():
        y.fill(0)
        start()
        np.testing.assert_array_equal(y.get(), 2 * x.get())
    times = _microseconds(starts, cupy.cuda.runtime.deviceSynchronize)
    return times["own"], times["peer"]


def print_launch_overhead() -> None:
    """With no GPU: xgpu's own part, on a driver that does nothing and NumPy's DLPack export."""
    driver = _IdleDriver()
    with mock.patch.multiple(cuda, _load_driver=lambda: driver, find_gpu=cuda.Gpu):
        x, y = (_as_if_on_gpu(np.zeros(_THREADS, np.float32)) for _ in range(2))
        kernel = xgpu.compile(_MLIR, "sm_90").kernels["scale"]
        times = _microseconds({"own": lambda: kernel.launch(1, _THREADS, x, y, 2.0)}, lambda: None)
    rows = [[times["own"], Gap("there is no GPU")]]
    print_table("A repeated launch, in µs", ["xgpu, on an idle driver", "CuPy's RawKernel"], rows)


def _microseconds(
    starts: Mapping[str, Callable[[], object]], wait: Callable[[], object]
) -> dict[str, float]:
    samples: dict[str, list[float]] = {name: [] for name in starts}
    for _ in range(_ROUNDS):
        for name, start in starts.items():
            start()
            wait()
            begin = time.perf_counter()
            for _ in range(_LAUNCHES_IN_A_SAMPLE):
                start()
            samples[name].append(time.perf_counter() - begin)
    return {name: 1e6 * median(each) / _LAUNCHES_IN_A_SAMPLE for name, each in samples.items()}


class _IdleDriver:
    CUstream = int
    CUfunction_attribute = None
    CUdevice_attribute = SimpleNamespace(
        CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR=9,
        CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR=0,
    )

    def cuDeviceGetAttribute(self, attribute: int, _: object) -> tuple[int, int]:
        return 0, attribute

    def _succeed(self, *_: object) -> tuple[int]:
        return (0,)

    cuCtxPushCurrent = cuCtxPopCurrent = cuLaunchKernel = _succeed

    def __getattr__(self, _: str) -> Callable[..., tuple[int, int]]:
        return lambda *_: (0, 0)


def _as_if_on_gpu(array: np.ndarray) -> object:
    return SimpleNamespace(
        __dlpack_device__=lambda: (2, 0), __dlpack__=lambda stream: array.__dlpack__()
    )
