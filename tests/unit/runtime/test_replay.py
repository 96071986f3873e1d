"""Launches on GPU arrays that repeat an earlier one in part. The simulator runs the kernels."""

import random
import subprocess
import sys
import threading
import weakref
from pathlib import Path

import numpy as np
import pytest
from runtime.drivers import OnGpu, SimulatingDriver, needs_idle_driver

import xgpu
from xgpu.api import program, replay
from xgpu.devices.execution import session

SHIFT = """
!row = memref<?xi32, strided<[?], offset: ?>>
gpu.module @device {
  // If the arrays overlap, the second read sees the first write.
  gpu.func @k(%from: !row, %to: !row, %add: i32, %unused: i8) kernel {
    %i = gpu.thread_id x
    %first = memref.load %from[%i] : !row
    %sum = arith.addi %first, %add : i32
    memref.store %sum, %to[%i] : !row
    %second = memref.load %from[%i] : !row
    %total = arith.addi %sum, %second : i32
    memref.store %total, %to[%i] : !row
    gpu.return
  }
}"""


def compile_kernel(text=SHIFT):
    return xgpu.compile(text, "sm_90").kernels["k"]


def compile_store(type):
    return compile_kernel(f"""
    gpu.module @device {{
      gpu.func @k(%to: memref<{type}>, %value: {type}) kernel {{
        memref.store %value, %to[] : memref<{type}>
        gpu.return
      }}
    }}""")


@pytest.fixture
def driver(monkeypatch):
    yield from SimulatingDriver().installed(monkeypatch)


@pytest.fixture
def checks(driver, monkeypatch):
    """The launches that were not replayed."""
    made, check = [], program.check_arguments
    monkeypatch.setattr(program, "check_arguments", lambda *given: made.append(1) or check(*given))
    return made


@pytest.fixture
def on_gpu():
    return OnGpu


@pytest.mark.parametrize(
    ("type", "dtype", "values", "checked"),
    [
        ("f32", "float32", [1.5, 0.0, -0.0, np.nan, 0.1, -np.inf], 1),
        ("f32", "float32", [1.5, 1e39, 2.5, -1e39], 2),
        ("f32", "float32", [1, 2, 0.5, 3, np.float32(4), np.float32(-0.0)], 3),
        ("f16", "float16", [0.1, -0.0, 7.0], 1),
        ("f64", "float64", [0.1, -0.0, 1e300], 1),
        ("complex<f32>", "complex64", [1j, 2 + 1j], 1),
        ("vector<2xf32>", "float32", [[1, 2], [-0.0, 4]], 1),
        # The first integer becomes part of the code.
        ("i32", "int32", [5, 5, 6, -7, 5, 2**31 - 1], 2),
        ("i32", "uint32", [5, 6, 2**32 - 1, 7, 2**31], 3),
        ("ui8", "uint8", [1, 2, 255, 0], 2),
        ("index", "int64", [1, 2, 2**40, -(2**63)], 2),
        ("i1", "bool", [True, True, False, True, False], 2),
    ],
)
def test_scalars_may_change(checks, on_gpu, type, dtype, values, checked):
    kernel, to = compile_store(type), np.zeros(np.shape(values[0]), dtype)
    given = on_gpu(to)
    for value in values:
        kernel.launch(1, 1, given, value)
        with np.errstate(over="ignore"):
            assert to.tobytes() == np.array(value, dtype).tobytes()
    assert len(checks) == checked


def test_what_is_refused_at_first_is_refused_after_other_launches(driver, on_gpu):
    kernel, memory = compile_kernel(), np.zeros(8, np.int32)
    x, y = on_gpu(memory[:4]), on_gpu(memory[4:])
    for arguments, options, words in [
        ((x, y, 2**32, 0), {}, "#2 .* must be from"),
        ((x, y, 1, 256), {}, "#3 .* must be from"),
        ((x, y, 1.0, 0), {}, "#2 .* must be an integer"),
        ((x, y, None, 0), {}, "#2 .* must be an integer"),
        ((x, None, 1, 0), {}, "#1 .* must be a NumPy or DLPack array"),
        ((x, on_gpu(memory[4:].view(np.float32)), 1, 0), {}, "#1 .* must have dtype"),
        ((x, y, 1), {}, "takes 4 arguments"),
        ((x, y, 1, 0, 0), {}, "takes 4 arguments"),
        ((x, y, 1, 0), {"device": "sim"}, "simulator cannot use"),
        ((x, y, 1, 0), {"device": ["cuda"]}, "there is no device"),
        ((x, y, 1, 0), {"check": True}, "simulator cannot use"),
        ((x, y, 1, 0), {"dynamic_shared_bytes": -1}, "dynamic shared memory"),
    ]:
        for number in (1, 2, 3):
            kernel.launch(1, 4, x, y, number, number)
        driver.calls.clear()
        with pytest.raises(xgpu.Error, match=words):
            kernel.launch(1, 4, *arguments, **options)
        assert not driver.named("cuLaunchKernel")


@pytest.mark.parametrize(
    "change",
    [
        {"grid": 2.0},
        {"grid": (2, 1.0)},
        {"block": (np.float32(4),)},
        {"cluster": 1.0},
        {"dynamic_shared_bytes": 0.0},
    ],
)
def test_a_float_is_no_size_after_the_integer_that_it_equals(driver, on_gpu, change):
    kernel, x = compile_kernel(), on_gpu(np.zeros(4, np.int32))

    def launch(grid=2, block=4, **options):
        kernel.launch(grid, block, x, x, 1, 0, **options)

    for _ in range(2):
        launch(**{k: tuple(map(int, v)) if np.ndim(v) else int(v) for k, v in change.items()})
    with pytest.raises(xgpu.Error, match="takes integers"):
        launch(**change)


@pytest.mark.parametrize("seed", range(3))
def test_random_launches_give_what_numpy_does(checks, on_gpu, seed):
    choose, kernel = random.Random(seed).choice, compile_kernel()
    memory = np.arange(32, dtype=np.int32)
    expected = memory.copy()
    views = [np.s_[:4], np.s_[:8:2], np.s_[9:13], np.s_[16:], np.s_[16:20], np.s_[:20:-1]]
    pairs = [(0, 0), (0, 2), (2, 0), (1, 2), (0, 3), (0, 4), (3, 4), (0, 5)]
    kept = [on_gpu(memory[view]) for view in views]
    pair, threads = pairs[1], 4
    for _ in range(200):
        pair, threads = choose([pair, choose(pairs)]), choose([threads, threads, 2, 4])
        add = choose([1, 1, -3, 70])
        arrays = [choose([kept[each], on_gpu(memory[views[each]])]) for each in pair]
        kernel.launch(1, threads, *arrays, add, 0)
        source, to = (expected[views[each]][:threads] for each in pair)
        to[:] = source + add
        to += source
        assert memory.tolist() == expected.tolist()
    assert len(checks) < 45


@pytest.mark.parametrize("make", [list, np.array, lambda sizes: tuple(map(np.array, sizes))])
def test_sizes_that_change_in_place(checks, on_gpu, make):
    kernel, x, y = compile_kernel(), np.ones(4, np.int32), np.zeros(4, np.int32)
    block, arguments = make([2, 1]), (on_gpu(x), on_gpu(y), 1, 0)
    for _ in range(2):
        kernel.launch(1, block, *arguments)
    assert (y.tolist(), len(checks)) == ([3, 3, 0, 0], 1)
    (block[0][None] if isinstance(block, tuple) else block)[0] = 3
    kernel.launch(1, block, *arguments)
    assert y.tolist() == [3, 3, 3, 0]


def test_another_thread_does_not_change_a_launch_that_is_starting(driver, on_gpu, monkeypatch):
    kernel, to, stored = compile_store("f32"), np.zeros((), np.float32), []
    given, run = on_gpu(to), SimulatingDriver._LaunchKernel
    others = [threading.Thread(target=kernel.launch, args=(1, 1, given, 3.0))]

    def run_after_the_other(*arguments):
        while others:
            (other := others.pop()).start()
            other.join()
        run(*arguments)
        stored.append(float(to))

    kernel.launch(1, 1, given, 1.0)
    monkeypatch.setattr(SimulatingDriver, "_LaunchKernel", run_after_the_other)
    kernel.launch(1, 1, given, 2.0)
    assert stored == [3, 2]


def test_the_context_is_entered_only_if_the_thread_lacks_it(driver, on_gpu):
    kernel, given = compile_store("f32"), on_gpu(np.zeros((), np.float32))
    kernel.launch(1, 1, given, 1.0, stream=0)
    entering = ["cuCtxPushCurrent", "cuLaunchKernel", "cuCtxPopCurrent"]
    for driver.depth, calls in ((1, ["cuLaunchKernel"]), (0, entering)):
        driver.calls.clear()
        kernel.launch(1, 1, given, 1.0, stream=0)
        assert [name for name, *_ in driver.calls] == ["cuCtxGetCurrent", *calls]


def test_arrays_are_not_kept_and_launches_are_forgotten(checks, on_gpu, monkeypatch):
    monkeypatch.setattr(session, "_REMEMBERED", 2)
    kernel, memory = compile_store("f32"), np.zeros(4, np.float32)
    for index in (0, 1, 2, 1, 0):
        reference = weakref.ref(given := on_gpu(memory[index, ...]))
        kernel.launch(1, 1, given, 1.0 + len(checks))
        del given
        assert reference() is None
    assert (memory.tolist(), len(checks)) == ([4, 4, 3, 0], 4)


def test_a_fault_in_a_replay_is_not_taken_for_a_refusal(driver, on_gpu, monkeypatch):
    kernel, given = compile_store("f32"), on_gpu(np.zeros((), np.float32))
    kernel.launch(1, 1, given, 1.0)
    monkeypatch.setattr(replay._Replay, "is_for", lambda *_: {}["missing"])
    with pytest.raises(KeyError):
        kernel.launch(1, 1, given, 1.0)


def test_a_scalar_array_is_checked_each_time(driver, on_gpu):
    kernel, given = compile_store("i32"), on_gpu(np.zeros((), np.int32))
    for number in (5, 5, 6):
        kernel.launch(1, 1, given, np.array(number))
        for wrong in (np.array([1, 2]), np.array(5.0)):
            with pytest.raises(xgpu.Error, match="must be an integer"):
                kernel.launch(1, 1, given, wrong)


def test_an_unranked_memref_gets_a_descriptor_for_each_launch(driver, on_gpu):
    kernel = compile_kernel("""
    gpu.module @device {
      gpu.func @k(%any: memref<*xf32>, %value: f32) kernel {
        %to = memref.cast %any : memref<*xf32> to memref<f32>
        memref.store %value, %to[] : memref<f32>
        gpu.return
      }
    }""")
    given = on_gpu(to := np.zeros((), np.float32))
    for value in (1.0, 2.0):
        kernel.launch(1, 1, given, value)
    assert (to, len(driver.named("cuMemAllocManaged"))) == (2, 2)


@needs_idle_driver
def test_all_of_this_with_cupy(request):
    """In a process of its own, since the idle driver cannot be unloaded."""
    tests = Path(__file__).with_name("replay_with_cupy.py")
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", tests]
    done = subprocess.run(command, cwd=request.config.rootpath, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
