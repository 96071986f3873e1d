"""Reductions and exchanges between threads, run on the simulator with its checks."""

import numpy as np
import pytest

import xgpu

CHIPS = {"sm_90": 32, "gfx942": 64, "gfx1100": 32}
DTYPES = {"i8": np.int8, "i16": np.int16, "i32": np.int32, "i64": np.int64}
DTYPES |= {"f16": np.float16, "f32": np.float32, "f64": np.float64}

on_every_chip = pytest.mark.parametrize("chip", CHIPS)


def kernel(chip, type, body, *, block=None, helpers=""):
    """`body` makes each thread's `%result` from its `%value`."""
    buffer = f"memref<?x{type}>"
    known = f"attributes {{known_block_size = array<i32: {block}, 1, 1>}}" if block else ""
    known = known or "attributes {xgpu.max_threads = 1024}"
    text = f"""gpu.module @m {{ {helpers}
      gpu.func @k(%in: {buffer}, %out: {buffer}) kernel {known} {{
        %t = gpu.thread_id x
        %value = memref.load %in[%t] : {buffer}
        {body}
        memref.store %result, %out[%t] : {buffer}
        gpu.return
      }} }}"""
    # Without optimisation there are no variants, so a block that is not stated stays unknown.
    return xgpu.compile(text, chip, optimize=False).kernels["k"]


def run(kernel, values):
    results = np.zeros_like(values)
    kernel.launch(1, len(values), values, results, device="sim", check=True)
    return results


def numbers(count, type="i32"):
    return np.random.default_rng(count).integers(-3, 4, count).astype(DTYPES[type])


TWO_ROUNDS = """
    %zero = arith.constant 0 : index
    %one = arith.constant 1 : index
    %two = arith.constant 2 : index
    %result = scf.for %i = %zero to %two step %one iter_args(%x = %value) -> i32 {
      %sum = gpu.all_reduce add %x uniform {} : (i32) -> i32
      %next = arith.addi %sum, %value : i32
      scf.yield %next : i32
    }"""


def two_rounds(values):
    return (values.sum() + values).sum() + values


@on_every_chip
def test_all_reduce_over_any_block(chip):
    reduce = kernel(chip, "i32", TWO_ROUNDS)
    for threads in (1, 5, 32, 33, 96, 100, 640, 999, 1024):
        assert (run(reduce, values := numbers(threads)) == two_rounds(values)).all(), threads


@pytest.mark.parametrize("chip", ["sm_90", "gfx942"])
@pytest.mark.parametrize("threads", [5, 100, 640])
def test_all_reduce_over_a_known_block(chip, threads):
    values = numbers(threads)
    assert (run(kernel(chip, "i32", TWO_ROUNDS, block=threads), values) == two_rounds(values)).all()


@pytest.mark.parametrize("chip", ["sm_90", "gfx942"])
@pytest.mark.parametrize("type", ["i8", "i64", "f16", "f64"])
def test_all_reduce_of_each_type(chip, type):
    body = f"%result = gpu.all_reduce add %value {{}} : ({type}) -> {type}"
    values = numbers(70, type)
    assert (run(kernel(chip, type, body, block=70), values) == values.sum()).all()


def test_all_reduce_with_branches_in_a_device_function():
    helper = """func.func private @largest(%x: i32) -> i32 {
      %0 = gpu.all_reduce %x uniform {
      ^start(%a: i32, %b: i32):
        %less = arith.cmpi slt, %a, %b : i32
        cf.cond_br %less, ^second, ^first
      ^first:
        gpu.yield %a : i32
      ^second:
        gpu.yield %b : i32
      } : (i32) -> i32
      return %0 : i32
    }"""
    body = "%result = func.call @largest(%value) : (i32) -> i32"
    values = np.random.default_rng(0).integers(-999, 999, 80, dtype=np.int32)
    assert (run(kernel("sm_90", "i32", body, helpers=helper), values) == values.max()).all()


@on_every_chip
@pytest.mark.parametrize(("size", "stride", "block"), [(None, 1, None), (4, 2, None), (8, 1, 128)])
def test_subgroup_reduce_with_a_partial_last_subgroup(chip, size, stride, block):
    cluster = f"cluster(size = {size}, stride = {stride})" if size else ""
    body = f"%result = gpu.subgroup_reduce add %value uniform {cluster} : (f64) -> f64"
    values = numbers(block or 75, "f64")
    groups = np.arange(len(values)) & ~(((size or CHIPS[chip]) - 1) * stride)
    expected = [values[groups == group].sum() for group in groups]
    assert run(kernel(chip, "f64", body, block=block), values).tolist() == expected


@on_every_chip
def test_subgroup_reduce_and_broadcast_among_some_lanes(chip):
    body = """%zero = arith.constant 0 : i32
      %positive = arith.cmpi sgt, %value, %zero : i32
      %result = scf.if %positive -> i32 {
        %sum = gpu.subgroup_reduce add %value : (i32) -> i32
        %first = gpu.subgroup_broadcast %value, first_active_lane : i32
        %both = arith.muli %sum, %first : i32
        scf.yield %both : i32
      } else {
        scf.yield %zero : i32
      }"""
    values = numbers(CHIPS[chip])
    taking_part = values[values > 0]
    expected = np.where(values > 0, taking_part.sum() * taking_part[0], 0)
    assert (run(kernel(chip, "i32", body), values) == expected).all()


SOURCES = {
    "xor": lambda lane: lane ^ 5,
    "up": lambda lane: lane - 5,
    "down": lambda lane: lane + 5,
    "idx": lambda lane: 0 * lane + 5,
}


@pytest.mark.parametrize("chip", ["sm_90", "gfx942"])
@pytest.mark.parametrize(("width", "threads"), [(23, 23), (32, 64)])
@pytest.mark.parametrize(
    ("mode", "type"), [("xor", "i16"), ("up", "f64"), ("down", "f32"), ("idx", "i64")]
)
def test_shuffle(chip, mode, type, width, threads):
    body = f"""%by = arith.constant 5 : i32
      %width = arith.constant {width} : i32
      %moved, %valid = gpu.shuffle {mode} %value, %by, %width : {type}
      %result = arith.select %valid, %moved, %value : {type}"""
    values, lane = np.arange(threads).astype(DTYPES[type]), np.arange(threads) % width
    source = SOURCES[mode](lane)
    expected = np.where((source >= 0) & (source < width), values - lane + source, values)
    assert (run(kernel(chip, type, body), values) == expected).all()


@on_every_chip
def test_rotate_a_vector_and_number_subgroups(chip):
    body = """%triple = vector.broadcast %value : i16 to vector<3xi16>
      %rotated, %valid = gpu.rotate %triple, 3, 32 : vector<3xi16>
      %last = vector.extract %rotated[2] : i16 from vector<3xi16>
      %id = gpu.subgroup_id : index
      %count = gpu.num_subgroups : index
      %product = arith.muli %id, %count : index
      %extra = arith.index_cast %product : index to i16
      %chosen = arith.select %valid, %last, %value : i16
      %result = arith.addi %chosen, %extra : i16"""
    width, values = CHIPS[chip], np.arange(128, dtype=np.int16)
    lane = values % width
    moved = np.where(lane < 32, values - lane + (lane + 3) % 32, values)
    assert (
        run(kernel(chip, "i16", body), values) == moved + values // width * (128 // width)
    ).all()


@pytest.mark.parametrize("block", [32, None])
def test_subgroup_reduce_adds_small_floats_as_floats(block):
    body = """
        %small = arith.truncf %value : f32 to f8E4M3FN
        %sum = gpu.subgroup_reduce add %small cluster(size = 4) : (f8E4M3FN) -> f8E4M3FN
        %result = arith.extf %sum : f8E4M3FN to f32"""
    values = numbers(32, "f32")
    sums = values.reshape(-1, 4).sum(axis=1).repeat(4)
    assert (run(kernel("sm_90", "f32", body, block=block), values) == sums).all()
