"""What a launch costs on the host, beside CuPy's `RawKernel` with the same arguments."""

import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from importlib.util import find_spec
from multiprocessing import get_context
from statistics import median
from typing import Any

import numpy as np

import xgpu
from benchmarks import idle_driver
from benchmarks.programs import Gap
from benchmarks.tables import print_table, ratio
from xgpu.devices.cuda import Cuda

_ROUNDS = 41
_LAUNCHES_IN_A_SAMPLE = 200  # few enough that the driver's queue never fills
_THREADS = 32
_TWO = np.float32(2)

_Arguments = tuple[Any, ...]
_Maker = Callable[[int], _Arguments]
_LaunchAll = Callable[[Sequence[_Arguments]], None]
_Row = tuple[str, float | Gap, float | Gap]


def print_launch_times(gpu: Cuda | None, rounds: int = _ROUNDS) -> None:
    try:
        if gpu is not None:
            rows = _on_a_gpu(gpu.chip, rounds)
        else:
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                rows = process.submit(_on_the_idle_driver, rounds).result()
    except Gap as gap:
        rows = [("any", gap, gap)]
    print_table(
        f"A launch{' on the idle driver' if gpu is None else ''}, in µs",
        ["arguments", "xgpu", "CuPy's RawKernel", "xgpu / CuPy"],
        [(name, own, peer, ratio(own, peer)) for name, own, peer in rows],
    )


def _on_a_gpu(chip: str, rounds: int) -> list[_Row]:
    try:
        import cupy
    except ImportError:
        raise Gap("CuPy is not installed") from None
    values = np.arange(_THREADS, dtype=np.float32)
    for launch_all in _launchers(cupy, chip, 2):
        x, y = cupy.asarray(values), cupy.asarray(0 * values)
        launch_all([(x, y, -_TWO), (x, y, _TWO)])
        np.testing.assert_array_equal(y.get(), 2 * values)
    return _measure(cupy, chip, rounds, cupy.cuda.runtime.deviceSynchronize, _torch())


def _on_the_idle_driver(rounds: int) -> list[_Row]:
    driver = idle_driver.load_idle_driver()
    import cupy

    rows = _measure(cupy, "sm_90", rounds, lambda: None)
    timed = 2 * len(rows) * rounds * _LAUNCHES_IN_A_SAMPLE
    assert idle_driver.launches(driver) == timed
    return rows


def _torch() -> Any:
    """PyTorch, if it is installed and has the GPU."""
    torch = find_spec("torch") and import_module("torch")
    return torch if torch and torch.cuda.is_available() else None


def _measure(
    cupy: Any, chip: str, rounds: int, wait: Callable[[], object], torch: Any = None
) -> list[_Row]:
    x, y, *others = (cupy.empty(_THREADS, np.float32) for _ in range(6))
    rows = cupy.empty((rounds * _LAUNCHES_IN_A_SAMPLE, _THREADS), np.float32)

    def compare(name: str, arguments: _Maker, own_arguments: _Maker | None = None) -> _Row:
        own, peer = _launchers(cupy, chip, len(arguments(0)) - 1)
        times: dict[_LaunchAll, list[float]] = {own: [], peer: []}
        for steps in np.arange(len(rows)).reshape(rounds, -1).tolist():
            for launch_all, make in ((own, own_arguments or arguments), (peer, arguments)):
                batch = list(map(make, steps))
                wait()
                begin = time.perf_counter()
                launch_all(batch)
                times[launch_all].append(1e6 * (time.perf_counter() - begin) / len(batch))
        return name, median(times[own]), median(times[peer])

    found = [
        compare("the same two arrays and float", lambda _: (x, y, _TWO)),
        compare("the same six arrays and float", lambda _: (x, y, *others, _TWO)),
        compare("a new float each time", lambda step: (x, y, np.float32(step))),
        compare("two arrays that swap", lambda step: (x, y, _TWO) if step % 2 else (y, x, _TWO)),
        compare("a new view of the same memory", lambda _: (x, y.view(), _TWO)),
        compare("memory not seen before", lambda step: (x, rows[step], _TWO)),
    ]
    if torch is not None:
        tensors = (torch.from_dlpack(x), torch.from_dlpack(y), _TWO)
        found.append(
            compare("the same two, as PyTorch's", lambda _: (x, y, _TWO), lambda _: tensors)
        )
    return found


def _launchers(cupy: Any, chip: str, arrays: int) -> tuple[_LaunchAll, _LaunchAll]:
    """xgpu's and CuPy's, for a kernel that scales the first array into each of the others."""
    kernel = xgpu.compile(_source(arrays, "memref<?xf32>"), chip).kernels["scale"]
    with tempfile.NamedTemporaryFile("w", suffix=".ptx") as file:
        print(_ptx_for_pointers(arrays, chip), file=file, flush=True)
        raw_kernel = cupy.RawModule(path=file.name).get_function("scale")
    assert isinstance(raw_kernel, cupy.RawKernel)
    grid, block = (1,), (_THREADS,)

    def own(batch: Sequence[_Arguments]) -> None:
        for arguments in batch:
            kernel.launch(grid, block, *arguments)

    def peer(batch: Sequence[_Arguments]) -> None:
        for arguments in batch:
            raw_kernel(grid, block, arguments)

    return own, peer


def _ptx_for_pointers(arrays: int, chip: str) -> str:
    lowering = "convert-gpu-to-nvvm"
    bare = xgpu.pipeline(chip).replace(lowering, f"{lowering}{{use-bare-ptr-memref-call-conv}}")
    return xgpu.compile(_source(arrays, f"memref<{_THREADS}xf32>"), chip, pipeline=bare).assembly


def _source(arrays: int, type: str) -> str:
    parameters = "".join(f"%array{each}: {type}, " for each in range(arrays))
    stores = "\n".join(f"memref.store %w, %array{each}[%i] : {type}" for each in range(1, arrays))
    return f"""
    gpu.module @kernels {{
      gpu.func @scale({parameters}%factor: f32) kernel {{
        %i = gpu.thread_id x
        %v = memref.load %array0[%i] : {type}
        %w = arith.mulf %v, %factor : f32
        {stores}
        gpu.return
      }}
    }}"""
