import io
from contextlib import redirect_stdout

import numpy as np
import pytest

import xgpu


def numbers():
    return np.arange(48, dtype=np.float32).reshape(6, 8)


@pytest.mark.parametrize(
    "view",
    [
        lambda a: a,
        lambda a: a.T,
        lambda a: a[1:, 1::3],
        lambda a: a[::-2, ::-1],
        lambda a: a[2:3, 5:6],
    ],
)
def test_views_change_in_place_and_nothing_else_does(program, view):
    to, expected = np.zeros((6, 8), np.float32), np.zeros((6, 8), np.float32)
    view(expected)[...] = 3 * view(numbers())
    program.run("triple_all", view(numbers()), view(to), device="sim", check=True)
    np.testing.assert_array_equal(to, expected)


def test_overlap_is_seen_on_every_launch(program):
    kernel, a, b = program.kernels["triple"], numbers(), numbers()
    kernel.launch(6, 8, a, b, device="sim")
    kernel.launch(6, 8, a, a, device="sim")
    np.testing.assert_array_equal(b, 3 * numbers())
    np.testing.assert_array_equal(a, 4 * numbers())


def test_interleaved_views_of_one_buffer(program):
    a = numbers()
    program.run("triple_all", a[:, ::2], a[:, 1::2], device="sim")
    np.testing.assert_array_equal(a[:, 1::2], 3 * numbers()[:, ::2])


def test_read_only_arrays(program):
    constant, to = np.broadcast_to(np.float32(2), (6, 8)), numbers()
    program.run("triple_all", constant, to, device="sim")
    assert (to == 6).all()
    with pytest.raises(xgpu.Error, match="argument #1 is a read-only array"):
        program.run("triple_all", to, constant, device="sim")


def test_a_read_only_array_changes_only_through_a_writeable_view(program):
    a = numbers()
    (constant := a[:2]).flags.writeable = False
    with pytest.raises(xgpu.Error, match="argument #1 is a read-only array"):
        program.run("triple_all", a[1:3], constant, device="sim")
    program.run("triple_all", constant[1:], a[:1], device="sim")
    np.testing.assert_array_equal(a[0], 3 * numbers()[1])


@pytest.mark.parametrize("target", ["sm_90", "gfx942"])
def test_views_of_one_allocation_are_checked_against_their_own_bounds(target):
    low, high = "memref<4xi32, strided<[1]>>", "memref<4xi32, strided<[1], offset: 4>>"
    text = f"""
    func.func @main(%at: index) {{
      %one = arith.constant 1 : index
      %zero = arith.constant 0 : i32
      %whole = gpu.alloc () : memref<8xi32>
      %low = memref.subview %whole[0] [4] [1] : memref<8xi32> to {low}
      %high = memref.subview %whole[4] [4] [1] : memref<8xi32> to {high}
      gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
                 threads(%tx, %ty, %tz) in (%sx = %one, %sy = %one, %sz = %one) {{
        memref.store %zero, %high[%tx] : {high}
        memref.store %zero, %low[%at] : {low}
        gpu.terminator
      }}
      return
    }}"""
    program = xgpu.compile(text, target)
    program.run("main", 3, check=True)
    with pytest.raises(xgpu.Error, match=r"out of bounds.* byte 20 of argument #\d, which has 16"):
        program.run("main", 5, check=True)


def test_integer_vectors_must_fit():
    text = """
    gpu.module @device {
      gpu.func @keep(%x: vector<2xui8>, %to: memref<vector<2xui8>>) kernel {
        memref.store %x, %to[] : memref<vector<2xui8>>
        gpu.return
      }
    }"""
    kernels, to = xgpu.compile(text, "sm_90").kernels, np.zeros(2, np.uint8)
    kernels["keep"].launch(1, 1, [1, 255], to, device="sim")
    assert to.tolist() == [1, 255]
    with pytest.raises(xgpu.Error, match="converts to uint8"):
        kernels["keep"].launch(1, 1, [1, 256], to, device="sim")


def test_values_come_back_as_they_went(program):
    array = np.arange(6, dtype=np.int16).reshape(2, 3).T
    *scalars, vector, copy = program.run(
        "echo", True, 255, 65535, 0.5, 1 + 2**-8 + 2**-40, 0.1, [1, 2], array, device="sim"
    )
    assert scalars == [True, -1, 65535, 0.5, 1.0078125, 0.1]
    assert vector.tolist() == [1, 2]
    np.testing.assert_array_equal(copy, array)


def test_device_memory(program):
    assert program.run("on_device", -(2**40), 1, device="sim").tolist() == [-(2**40)] * 3
    with pytest.raises(
        xgpu.Error, match=r"program.mlir:\d+:\d+: error: frees memory that is freed"
    ):
        program.run("on_device", 0, 2, device="sim")
    with pytest.raises(xgpu.Error, match="argument #0 is memory that has been freed"):
        program.run("use_after_free", check=True)


def test_globals_outlast_a_failed_assertion(program):
    first = program.run("count", True, device="sim")
    with pytest.raises(xgpu.Error, match="assertion failed: not allowed"):
        program.run("count", False, device="sim")
    assert program.run("count", True, device="sim") == first + 1


FOUR = np.zeros(4, np.int32)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((FOUR, 0), "takes 3 arguments"),
        (([0] * 4, 0, 1), "must be a NumPy or DLPack array, not list"),
        ((np.zeros(4), 0, 1), "must have dtype int32 or uint32, not float64"),
        ((np.zeros(4, ">i4"), 0, 1), "not byte-swapped int32"),
        ((np.zeros(5, np.int32), 0, 1), r"must have shape \(4,\), not \(5,\)"),
        ((np.zeros(8, np.int32)[::2], 0, 1), r"must have strides \(4,\) in bytes, not \(8,\)"),
        ((np.zeros(17, np.int8)[1:].view(np.int32), 0, 1), "must start at a multiple of 4 bytes"),
        ((FOUR, 0.0, 1), "argument #1 .* must be an integer"),
        ((FOUR, 0, 2**32), "must be from -2147483648 to 4294967295"),
    ],
)
def test_wrong_arguments(program, arguments, message):
    with pytest.raises(xgpu.Error, match=message):
        program.kernels["poke"].launch(1, 1, *arguments, device="sim")


@pytest.mark.parametrize(
    ("grid", "block", "options", "message"),
    [
        (1, 2, {}, "known_block_size"),
        (0, 1, {}, "grid"),
        ((1, 1, 1, 1), 1, {}, "one to three sizes"),
        (1.0, 1, {}, "takes integers"),
        (3, 1, {"cluster": 2}, "divide"),
        (1, 1, {"dynamic_shared_bytes": 2**20}, "dynamic shared memory"),
        (1, 1, {"device": "tpu"}, "no device 'tpu'"),
    ],
)
def test_wrong_launches(program, grid, block, options, message):
    with pytest.raises(xgpu.Error, match=message):
        program.kernels["poke"].launch(grid, block, FOUR, 0, 1, **{"device": "sim", **options})
    assert not FOUR.any()


def test_host_code_is_held_to_the_bounds_too(program):
    assert program.run("poke_and_read", FOUR.copy(), 1, device="sim") == 7
    with pytest.raises(xgpu.Error, match=r"(?s)gpu.launch_func @device::@poke"):
        program.run("poke_and_read", FOUR.copy(), 2, device="sim")


def test_a_narrow_index_on_the_device():
    text = """
    module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>} {
      gpu.module @device {
        gpu.func @scalar(%n: index, %to: memref<i32>) kernel {
          %narrow = arith.index_cast %n : index to i32
          memref.store %narrow, %to[] : memref<i32>
          gpu.return
        }
        gpu.func @buffer(%to: memref<index>) kernel { gpu.return }
      }
    }"""
    kernels, to = xgpu.compile(text, "sm_90").kernels, np.zeros((), np.int32)
    kernels["scalar"].launch(1, 1, -3, to, device="sim")
    assert to == -3
    with pytest.raises(xgpu.Error, match="does not fit"):
        kernels["scalar"].launch(1, 1, 2**32, to, device="sim")
    with pytest.raises(xgpu.Error, match="an index has 32 bits"):
        kernels["buffer"].launch(1, 1, np.zeros((), np.int64), device="sim")


def test_vectors_pointers_and_unranked_buffers():
    text = """
    gpu.module @device {
      gpu.func @fill(%x: vector<4xi32>, %a: memref<1xvector<4xi32>>, %b: !llvm.ptr,
                     %c: memref<*xi32>, %d: memref<4xi32, strided<[1], offset: 3>>) kernel {
        %zero = gpu.thread_id x
        memref.store %x, %a[%zero] : memref<1xvector<4xi32>>
        llvm.store %x, %b {alignment = 4} : vector<4xi32>, !llvm.ptr
        %ranked = memref.cast %c : memref<*xi32> to memref<?xi32>
        vector.store %x, %ranked[%zero] : memref<?xi32>, vector<4xi32>
        vector.store %x, %d[%zero] : memref<4xi32, strided<[1], offset: 3>>, vector<4xi32>
        gpu.return
      }
    }"""
    rows = np.zeros((4, 4), np.int32)
    kernel = xgpu.compile(text, "gfx942").kernels["fill"]
    kernel.launch(1, 1, [1, 2, 3, 4], rows[:1], *rows[1:], check=True)
    assert rows.tolist() == [[1, 2, 3, 4]] * 4


def test_unknown_names(program):
    with pytest.raises(xgpu.Error, match="unknown external function 'nowhere'"):
        program.run("calls_nowhere")
    with pytest.raises(xgpu.Error, match="did you mean 'count'"):
        program.run("cuont")
    with pytest.raises(xgpu.Error, match="did you mean 'poke'"):
        program.kernels["pok"]


def test_a_runtime_function_with_the_wrong_types():
    text = """
    func.func private @printF32(i32)
    func.func @f(%x: i32) {
      call @printF32(%x) : (i32) -> ()
      return
    }"""
    with pytest.raises(xgpu.Error, match="'printF32' is declared with the wrong types"):
        xgpu.compile(text, "sm_90").run("f", 1, device="sim")


def test_the_next_run_works_after_a_crash_and_after_an_interruption(program):
    class Impatient(io.StringIO):
        def write(self, text):
            raise KeyboardInterrupt(text)

    to = FOUR.copy()
    with pytest.raises(xgpu.Error, match="'poke' crashed"):
        program.kernels["poke"].launch(1, 1, to, 2**44, 1, device="sim")
    with redirect_stdout(Impatient()), pytest.raises(KeyboardInterrupt, match="spinning"):
        program.kernels["spin"].launch(1, 1, device="sim")
    program.kernels["poke"].launch(1, 1, to, 3, 9, device="sim")
    assert to.tolist() == [0, 0, 0, 9]


def test_overruns_of_allocations_do_not_reach_the_heap():
    text = """
    func.func @fill(%count: index, %returned: index) -> memref<?xi32> {
      %one = arith.constant 1 : index
      %zero = arith.constant 0 : i32
      %to = gpu.alloc () : memref<4xi32>
      gpu.launch blocks(%bx, %by, %bz) in (%gx = %count, %gy = %one, %gz = %one)
                 threads(%tx, %ty, %tz) in (%sx = %one, %sy = %one, %sz = %one) {
        memref.store %zero, %to[%bx] : memref<4xi32>
        gpu.terminator
      }
      %view = memref.reinterpret_cast %to to offset: [0], sizes: [%returned], strides: [1]
        : memref<4xi32> to memref<?xi32>
      return %view : memref<?xi32>
    }"""
    program = xgpu.compile(text, "gfx942")
    assert program.run("fill", 1000, 4).tolist() == [0] * 4
    with pytest.raises(xgpu.Error, match=r"a result of type memref<\?xi32> is out of bounds"):
        program.run("fill", 4, 2**50)


def test_what_python_writes_during_a_run_is_kept():
    text = """
    func.func @f(%x: memref<3xf32>) {
      %zero = arith.constant 0 : index
      %minus = arith.constant -0.0 : f32
      vector.print str "now"
      memref.store %minus, %x[%zero] : memref<3xf32>
      return
    }"""
    x = np.array([0, np.nan, 0], np.float32)

    class Meddling(io.StringIO):
        def write(self, _):
            x[1:] = 5

    with redirect_stdout(Meddling()):
        xgpu.compile(text, "sm_90").run("f", x, device="sim")
    assert x.tobytes() == np.array([-0.0, 5, 5], np.float32).tobytes()
