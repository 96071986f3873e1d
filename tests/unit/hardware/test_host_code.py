"""Memory, copies and globals behave alike on the simulator, on the mock driver and on a GPU."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import xgpu

PROGRAM = Path(__file__).parents[1] / "runtime" / "program.mlir"
ONE_THREAD = """gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
    threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1)"""


def host_function(place, parameters, body):
    chip, device = place
    constants = " ".join(f"%c{n} = arith.constant {n} : index" for n in range(3))
    program = xgpu.compile(f"func.func @f({parameters}) {{ {constants}\n{body}\nreturn }}", chip)
    return lambda *arguments: program.run("f", *arguments, device=device)


def test_views_allocations_and_results(place):
    program, device = xgpu.compile(PROGRAM, place[0]), place[1]
    a = np.arange(48, dtype=np.float32).reshape(6, 8)
    expected = 3 * a[::-1, ::2]
    program.run("triple_all", a[::-1, ::2], a[:, 1::2], device=device)
    np.testing.assert_array_equal(a[:, 1::2], expected)
    assert program.run("poke_and_read", np.zeros(4, np.int32), 1, device=device) == 7
    assert program.run("on_device", -(2**40), 1, device=device).tolist() == [-(2**40)] * 3


VIEWS = [
    lambda a: a[:3, :4, :5],
    lambda a: a[::-2, 1:5, 3:],
    lambda a: a.T[:3, ::-2, :5],
    lambda a: a.reshape(-1)[:60].reshape(3, 4, 5),
    lambda a: a.transpose(1, 0, 2)[::3, 2:, ::-1][..., :5],
]


def cube(dtype="int16", start=0):
    return np.arange(start, start + 384).astype(dtype).reshape(6, 8, 8)


@pytest.mark.parametrize(
    "op", ["gpu.memcpy %to, %from : !t, !t", "memref.copy %from, %to : !t to !t"]
)
def test_a_copy_follows_the_strides(place, op):
    type = "memref<?x?x?xi16, strided<[?, ?, ?], offset: ?>>"
    copy = host_function(place, f"%to: {type}, %from: {type}", op.replace("!t", type))
    for to in VIEWS:
        for source in (*VIEWS, lambda a: np.broadcast_to(a[0, :4, :1], (3, 4, 5))):
            actual, expected = cube(), cube()
            to(expected)[...] = source(cube(start=1000))
            copy(to(actual), source(cube(start=1000)))
            np.testing.assert_array_equal(actual, expected)
    with pytest.raises(xgpu.Error, match=r":2:1: error: .* \(6, 8, 8\), and .* \(3, 4, 5\)"):
        copy(VIEWS[0](cube()), cube())


@pytest.mark.parametrize(
    ("type", "dtype", "value"),
    [
        ("i1", "bool", True),
        ("i8", "int8", -3),
        ("f16", "float16", 1.5),
        ("f32", "float32", -0.25),
        ("index", "int64", -(2**40)),
    ],
)
def test_a_fill_follows_the_strides(place, type, dtype, value):
    buffer = f"memref<?x?x?x{type}, strided<[?, ?, ?], offset: ?>>"
    fill = host_function(
        place, f"%to: {buffer}, %v: {type}", f"gpu.memset %to, %v : {buffer}, {type}"
    )
    for view in VIEWS:
        actual, expected = cube(dtype), cube(dtype)
        view(expected)[...] = value
        fill(view(actual), value)
        assert actual.tobytes() == expected.tobytes()


@pytest.mark.parametrize(
    ("offset", "size"), [(0, 5), (3, 2), (100, 1), (-1, 2), (0, 2**62), (0, -1)]
)
def test_a_copy_or_a_fill_stays_inside_its_argument(place, offset, size):
    view = "memref<?xi32, strided<[1], offset: ?>>"
    cast = f"""%view = memref.reinterpret_cast %x to offset: [%at], sizes: [%n], strides: [1]
      : memref<4xi32> to {view} %v = arith.constant 1 : i32"""
    for op in (f"gpu.memset %view, %v : {view}, i32", f"gpu.memcpy %view, %view : {view}, {view}"):
        run = host_function(place, "%x: memref<4xi32>, %at: index, %n: index", f"{cast}\n{op}")
        run(np.zeros(4, np.int32), 1, 3)
        with pytest.raises(xgpu.Error, match=r"out of bounds|negative size"):
            run(np.zeros(4, np.int32), offset, size)


@pytest.mark.parametrize(
    "allocation",
    [
        "gpu.alloc (%n, %n) : memref<?x?xi64>",
        "gpu.alloc () : memref<2305843009213693952xi64>",
        "memref.alloc(%n) : memref<?x536870912xi64>",
        "memref.alloca(%n, %n) : memref<?x?xi8>",
    ],
)
def test_a_size_that_wraps_is_refused(place, allocation):
    with pytest.raises(xgpu.Error, match=r":2:6: error: cannot allocate \d+"):
        host_function(place, "%n: index", f"%m = {allocation}")(2**32)


def test_overlapping_ranges_are_registered_in_full(place):
    size, view = 1 << 20, "memref<?xi8, strided<[1], offset: ?>>"
    body = f"%all = memref.alloc() : memref<{size}xi8> %seven = arith.constant 7 : i8\n"
    for name, start, count in (("low", 16, 5000), ("high", 4000, size - 5000)):
        body += f"""%{name}_at = arith.constant {start} : index
        %{name}_n = arith.constant {count} : index
        %{name} = memref.subview %all[%{name}_at] [%{name}_n] [1] : memref<{size}xi8> to {view}
        %{name}_any = memref.cast %{name} : {view} to memref<*xi8>
        gpu.host_register %{name}_any : memref<*xi8>\n"""
    body += f"""gpu.host_unregister %low_any : memref<*xi8>
    %last = arith.subi %high_n, %c1 : index
    {ONE_THREAD} {{
      memref.store %seven, %high[%c0] : {view}
      memref.store %seven, %high[%last] : {view}
      gpu.terminator
    }}
    gpu.memcpy %out, %all : memref<{size}xi8>, memref<{size}xi8>
    %even = memref.subview %all[0] [{size // 2}] [2] : memref<{size}xi8> to !even
    gpu.memcpy %evens, %even : memref<{size // 2}xi8>, !even"""
    body = body.replace("!even", f"memref<{size // 2}xi8, strided<[2]>>")
    out, evens = np.ones(size, np.int8), np.ones(size // 2, np.int8)
    host_function(place, f"%out: memref<{size}xi8>, %evens: memref<{size // 2}xi8>", body)(
        out, evens
    )
    assert np.flatnonzero(out).tolist() == [4000, size - 1001]
    assert np.flatnonzero(evens).tolist() == [2000]


COUNT = """
gpu.module @m {
  memref.global "private" @launches : memref<i32> = dense<0>
  gpu.func @count(%out: memref<?xi32>, %at: index) kernel {
    %one = arith.constant 1 : i32
    %first = arith.constant 0 : index
    %launches = memref.get_global @launches : memref<i32>
    %before = memref.atomic_rmw addi %one, %launches[] : (i32, memref<i32>) -> i32
    %_ = memref.atomic_rmw addi %one, %out[%first] : (i32, memref<?xi32>) -> i32
    memref.store %before, %out[%at] : memref<?xi32>
    gpu.return
  }
}"""


def test_threads_that_launch_on_one_array_keep_every_write(place):
    chip, device = place
    kernels = [xgpu.compile(COUNT, chip).kernels["count"] for _ in range(2)]
    out = np.full(41, -1, np.int32)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: kernels[n % 2].launch(1, 1, out, n, device=device), range(1, 41)))
    assert out[0] == 39
    assert sorted(out[1:]) == sorted([*range(20)] * 2)
