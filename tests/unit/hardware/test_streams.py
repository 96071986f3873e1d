"""Launches among the work of CuPy and PyTorch, on streams that wait for no other."""

from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest

import xgpu

SOURCE = """
!row = memref<?xi32, strided<[?], offset: ?>>
module attributes {gpu.container_module} {
  gpu.module @m {
    // to = from + 1, some milliseconds after it starts.
    gpu.func @next(%from: !row, %to: !row) kernel {
      %t = gpu.thread_id x
      %zero = arith.constant 0 : i32 %one = arith.constant 1 : i32
      %naps = arith.constant 20 : i32 %nap = arith.constant 500000 : i32
      %v = memref.load %from[%t] : !row
      scf.for %i = %zero to %naps step %one : i32 { nvvm.nanosleep %nap }
      %w = arith.addi %v, %one : i32
      memref.store %w, %to[%t] : !row
      gpu.return
    }
  }
  func.func @main(%from: !row, %to: !row) {
    %c1 = arith.constant 1 : index %c32 = arith.constant 32 : index
    gpu.launch_func @m::@next blocks in (%c1, %c1, %c1) threads in (%c32, %c1, %c1)
      args(%from : !row, %to : !row)
    gpu.memcpy %from, %to : !row, !row
    return
  }
}"""
SPIN = 'extern "C" __global__ void spin() { for (int i = 0; i < 20; ++i) __nanosleep(500000); }'


@cache
def with_cupy():
    cupy = pytest.importorskip("cupy", reason="CuPy is not installed")
    if not cupy.cuda.is_available():
        pytest.skip("CuPy sees no GPU")
    spin = cupy.RawKernel(SPIN, "spin")
    return SimpleNamespace(
        zeros=lambda: cupy.zeros(32, "int32"),
        new_stream=lambda: cupy.cuda.Stream(non_blocking=True),
        using=lambda stream: stream,
        dawdle=lambda: spin((1,), (1,), ()),
        is_busy=lambda stream: not stream.done,
    )


@cache
def with_torch():
    torch = pytest.importorskip("torch", reason="PyTorch is not installed")
    if not torch.cuda.is_available():
        pytest.skip("PyTorch sees no GPU")
    return SimpleNamespace(
        zeros=lambda: torch.zeros(32, dtype=torch.int32, device="cuda"),
        new_stream=torch.cuda.Stream,
        using=torch.cuda.stream,
        dawdle=lambda: torch.cuda._sleep(20_000_000),
        is_busy=lambda stream: not stream.query(),
    )


@pytest.fixture(params=[with_cupy, with_torch], ids=["cupy", "torch"])
def library(request, chip):
    return request.param()


@pytest.fixture(scope="module")
def program(chip):
    return xgpu.compile(SOURCE, chip)


def rounds(library, launch):
    """Slow work before and quick work after, so that each missing wait changes the sum."""
    x, y, total = (library.zeros() for _ in range(3))
    for _ in range(4):
        library.dawdle()
        x += 10
        launch(x, y)
        total += y
    return total.tolist()


def test_a_launch_is_in_order_on_the_current_stream(library, program):
    def launch(x, y):
        program.kernels["next"].launch(1, 32, x, y)
        assert library.is_busy(stream)

    for stream in (library.new_stream(), library.new_stream()):
        with library.using(stream):
            assert rounds(library, launch) == [104] * 32


def test_a_host_function_is_in_order_too(library, program):
    with library.using(library.new_stream()):
        assert rounds(library, lambda x, y: program.run("main", x, y)) == [110] * 32


def test_a_chosen_stream_waits_for_the_arrays(library, program):
    chosen = library.new_stream()

    def launch(x, y):
        program.kernels["next"].launch(1, 32, x, y, stream=chosen)
        assert library.is_busy(chosen)
        chosen.synchronize()

    with library.using(library.new_stream()):
        assert rounds(library, launch) == [104] * 32


@pytest.mark.parametrize(
    "names", [["__dlpack__", "__dlpack_device__"], ["__cuda_array_interface__"]]
)
def test_arrays_of_another_library(chip, program, names):
    def launch(*arrays):
        others = (SimpleNamespace(**{n: getattr(each, n) for n in names}) for each in arrays)
        program.kernels["next"].launch(1, 32, *others)

    with with_cupy().new_stream():
        assert rounds(with_cupy(), launch) == [104] * 32


def test_two_libraries_on_two_streams(chip, program):
    cupy, torch = with_cupy(), with_torch()
    with cupy.new_stream(), torch.using(torch.new_stream()):
        x, y, total = cupy.zeros(), torch.zeros(), torch.zeros()
        for _ in range(4):
            torch.dawdle()
            y += 1000
            x += 10
            program.kernels["next"].launch(1, 32, x, y)
            total += y
        assert total.tolist() == [104] * 32


def test_a_gpu_array_beside_a_numpy_array(library, program):
    with library.using(library.new_stream()):
        x, y = library.zeros(), np.zeros(64, np.int32)
        for step in (1, 2):
            library.dawdle()
            x += 10
            program.kernels["next"].launch(1, 32, x, y[::-2])
            assert y.tolist() == [0, 10 * step + 1] * 32


def test_a_tensor_that_is_given_other_memory(chip, program):
    x, y, other = (with_torch().zeros() for _ in range(3))
    for _ in range(2):
        program.kernels["next"].launch(1, 32, x, y)
    x.set_(other + 5)
    program.kernels["next"].launch(1, 32, x, y)
    assert y.tolist() == [6] * 32


def test_a_graph_captures_a_launch(chip, program):
    x, y = with_torch().zeros(), with_torch().zeros()
    torch = pytest.importorskip("torch")
    program.kernels["next"].launch(1, 32, x, y)
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        program.kernels["next"].launch(1, 32, x, y)
    x += 7
    graph.replay()
    assert y.tolist() == [8] * 32
