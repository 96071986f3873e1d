"""The f16 matrix product of `kernels/hopper_matmul.mlir`, checked and timed beside cuBLAS."""

from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

import xgpu
from benchmarks.device import Device, Start
from benchmarks.programs import Gap
from benchmarks.tables import print_table, ratio
from benchmarks.trial import Failure
from xgpu.api.program import Kernel
from xgpu.devices.cuda import Cuda
from xgpu.support.worker import Worker

SOURCE = Path(__file__).parent / "kernels" / "hopper_matmul.mlir"
SIZES = {"full": (4096, 4096, 4096), "small": (136, 264, 72)}
"""The m, n and k of each size."""
OWN, CUBLAS = "xgpu", "cuBLAS"

_TILE, _THREADS, _SHARED_BYTES = (128, 256), 384, 224 * 1024
_TOLERANCE = 2e-3
"""Four times f16's rounding error, of an element or of the elements' usual size."""
_MOST_SECONDS = 120


def compile_kernel() -> Kernel:
    return xgpu.compile(SOURCE, "sm_90a").kernels["matmul_kernel"]


def multiply(kernel: Kernel, a: Any, b: Any, c: Any, blocks: int, **options: Any) -> None:
    """Launch `c = a @ b`, with at most `blocks` blocks."""
    (m, k), (_, n) = a.shape, b.shape
    grid = min(blocks, -(-m // _TILE[0]) * -(-n // _TILE[1]))
    kernel.launch(grid, _THREADS, a, b, c, m, n, k, dynamic_shared_bytes=_SHARED_BYTES, **options)


class _Matrix:
    """A copy of an array on the GPU, which xgpu and CuPy both take."""

    def __init__(self, device: Device, array: np.ndarray) -> None:
        self.shape, self.address = array.shape, device.allocate(array)
        self.__cuda_array_interface__ = {
            "version": 3,
            "shape": array.shape,
            "typestr": array.dtype.str,
            "data": (self.address, False),
        }


def _cublas(*matrices: _Matrix) -> Start:
    """CuPy's `dot`, which is `cublasGemmEx` with sums in f32. It has run once."""
    try:
        import cupy

        a, b, c = map(cupy.asarray, matrices)
        a.dot(b, out=c)
    except (ImportError, RuntimeError) as problem:
        reason = str(problem).strip().partition("\n")[0]
        raise Gap(f"CuPy cannot call cuBLAS: {reason}") from None
    return lambda: a.dot(b, out=c)


def measure(m: int, n: int, k: int) -> dict[str, float | Gap]:
    """The milliseconds of each product whose result is right."""
    random, gpu, kernel = np.random.default_rng(), Cuda.find(), compile_kernel()
    left, right = (random.standard_normal(shape).astype(np.float16) for shape in ((m, k), (k, n)))
    expected = left.astype(np.float32) @ right.astype(np.float32)
    allowed = _TOLERANCE * np.maximum(np.abs(expected), k**0.5)
    unwritten = np.full((m, n), np.nan, np.float16)
    gaps: dict[str, Gap] = {}
    with Device(gpu) as device:
        a, b, c = (_Matrix(device, each) for each in (left, right, unwritten))
        count = gpu.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT
        blocks = gpu.call("cuDeviceGetAttribute", count, gpu.call("cuDeviceGet", gpu.number))
        starts = {OWN: lambda: multiply(kernel, a, b, c, blocks, stream=0, device="cuda")}
        try:
            starts[CUBLAS] = _cublas(a, b, c)
        except Gap as gap:
            gaps[CUBLAS] = gap
        for name, start in starts.items():
            device.upload(c.address, unwritten)
            start()
            is_right = np.abs(device.download(c.address, unwritten) - expected) <= allowed
            if wrong := np.count_nonzero(~is_right):
                gaps[name] = Failure(f"WRONG RESULT from {name}, in {wrong} of {m * n} elements")
        return device.milliseconds(starts) | gaps


def print_matmul_times(chip: str, size: str, seconds: float = _MOST_SECONDS) -> bool:
    """Whether the run ended within `seconds`, with no wrong result and no fault."""
    m, n, k = SIZES[size]
    if chip != "sm_90":
        times = dict.fromkeys((OWN, CUBLAS), Gap(f"the kernel needs sm_90, not {chip}"))
    else:
        try:
            # A fault or a hang ends that process alone.
            with closing(Worker("the process of the matrix product")) as worker:
                limit = min(max(round(seconds), 0), _MOST_SECONDS)
                times = worker.call(f"{__name__}:measure", m, n, k, timeout=limit)
        except (xgpu.Error, RuntimeError) as error:
            cause = getattr(error, "message", str(error)).strip().splitlines()[-1]
            times = dict.fromkeys((OWN, CUBLAS), Failure(f"FAULT: {cause}"))
    rows = [
        [name, times[name], ratio(2e-9 * m * n * k, times[name]), ratio(times[CUBLAS], times[name])]
        for name in (OWN, CUBLAS)
    ]
    header = ["product", "ms", "TFLOP/s", "share of cuBLAS's speed"]
    print_table(f"Matrix product in f16 on {chip}, {m} x {n} x {k}", header, rows)
    return not any(isinstance(each, Failure) for each in times.values())
