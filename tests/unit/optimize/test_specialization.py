import re
from pathlib import Path

import numpy as np
import pytest

import xgpu
from xgpu.analysis.facts import BufferFacts, LaunchFacts
from xgpu.compiler.kernels import MAX_VARIANTS

SOURCE = Path(__file__).with_name("kernels.mlir")
ROW = BufferFacts(True, 16, 0, (32,), (1,))


@pytest.fixture(scope="module")
def program():
    return xgpu.compile(SOURCE, "sm_90")


def variant(target="sm_90", buffer=ROW, **options):
    kernel = xgpu.compile(SOURCE, target, **options).compilation.kernels["update"]
    return kernel.variant(LaunchFacts((1, 1, 1), (8, 1, 1), (buffer, buffer, 3)))


def update(program, grid, block, views):
    """`views` picks both arguments from one array. Products are rounded before they are added."""
    expected, actual = (np.random.default_rng(0).random(80, np.float32) for _ in range(2))
    source, target = views(expected)
    for _ in range(4):
        target[: 4 * grid * block] = source[: 4 * grid * block] * np.float32(3) + np.float32(1)
    program.kernels["update"].launch(grid, block, *views(actual), 3, device="sim", check=True)
    np.testing.assert_array_equal(actual, expected)


@pytest.mark.parametrize(
    ("grid", "block", "views"),
    [
        pytest.param(1, 8, lambda a: (a[:32], a[32:64]), id="distinct and aligned"),
        pytest.param(1, 8, lambda a: (a[:32], a[:32]), id="the same buffer twice"),
        pytest.param(1, 8, lambda a: (a[1:33], a[35:67]), id="from an odd element"),
        pytest.param(3, 2, lambda a: (a[:32], a[32:64]), id="another shape"),
        pytest.param(1, 8, lambda a: (a[:64:2], a[1:65:2]), id="interleaved"),
        pytest.param(1, 8, lambda a: (a[31::-1], a[32:64]), id="reversed"),
    ],
)
def test_a_launch_unlike_the_first_is_right(grid, block, views):
    program = xgpu.compile(SOURCE, "sm_90")
    update(program, 1, 8, lambda a: (a[:32], a[32:64]))
    update(program, grid, block, views)


@pytest.mark.parametrize("width", [2**30 + 1, 2**31 + 7])
def test_offsets_beyond_32_bits(width):
    # Only three pages of the allocation are ever touched.
    assert xgpu.compile(SOURCE, "sm_90").run("mark_rows", width, width - 1, device="sim") == 6


def test_a_variant_has_one_kernel_and_uses_its_facts():
    code, _, parameters, *_ = variant()
    assert [each.field for each in parameters] == [1, 6]
    assert re.findall(r"\.(?:entry|func).* (\w+)\(", code.assembly) == ["update"]
    assert ".reqntid 8, 1, 1" in code.assembly
    assert re.findall(r"(?:ld|st)\.global\S*", code.assembly) == [
        "ld.global.nc.v4.b32",
        "st.global.v4.b32",
    ]


@pytest.mark.parametrize(
    ("change", "absent"), [({"is_distinct": False}, ".nc"), ({"alignment": 4}, ".v4")]
)
def test_a_fact_that_is_missing_is_not_used(change, absent):
    assert absent not in variant(buffer=ROW._replace(**change)).code.assembly


@pytest.mark.parametrize("target", ["sm_90", "gfx942"])
def test_only_fastmath_contracts(target):
    assert "fma" not in variant(target).code.assembly
    assert "fma" in variant(target, fastmath=True).code.assembly
    # ptxas itself would contract a multiplication that has no rounding mode.
    assert "mul.f32" not in variant(target).code.assembly


def test_a_cast_may_reach_past_a_buffer(program):
    one = BufferFacts(True, 4, 0, (1,), (1,))
    facts = LaunchFacts((1, 1, 1), (1, 1, 1), (one, one))
    assert "noalias" not in program.compilation.kernels["reach"].variant(facts).code.llvm_ir


def test_variants_are_bounded():
    kernel = xgpu.compile(SOURCE, "sm_90").compilation.kernels["update"]
    launches = [
        LaunchFacts(
            (n, n % 3 + 1, 1), (n // 7 + 1, 1, 1), (ROW._replace(offset=n // 9), ROW, n // 4)
        )
        for n in range(1, 60)
    ]
    assert 1 < len({kernel.variant(facts).code for facts in launches}) <= MAX_VARIANTS + 1


COUNTER = """
gpu.module @device {
  memref.global "private" @count : memref<i32> = dense<0>
  gpu.func @add(%n: i32, %total: memref<i32>) kernel {
    %count = memref.get_global @count : memref<i32>
    %old = memref.load %count[] : memref<i32>
    %new = arith.addi %old, %n : i32
    memref.store %new, %count[] : memref<i32>
    memref.store %new, %total[] : memref<i32>
    gpu.return
  }
}"""


def test_launches_share_mutable_globals():
    kernel, total = xgpu.compile(COUNTER, "sm_90").kernels["add"], np.zeros((), np.int32)
    for n in (1, 20, 300):
        kernel.launch(1, 1, n, total, device="sim")
    assert total == 321


def test_without_optimize_all_launches_share_the_code():
    kernels = xgpu.compile(SOURCE, "sm_90", optimize=False).compilation.kernels
    facts = LaunchFacts((1, 1, 1), (8, 1, 1), (ROW, ROW, 3))
    assert kernels["update"].variant(facts).code is kernels["mark"].variant(None).code


def test_a_launch_assumes_nothing_that_the_host_passes():
    text = SOURCE.read_text().replace(">, %column : index)", ">, %c0 : index)")
    text = re.sub(r"(@mark\(.*\) kernel)", r'\1 attributes {sym_visibility = "private"}', text)
    program, rows = xgpu.compile(text, "sm_90", buffer_alignment=16), np.zeros((3, 5), np.int8)
    assert re.search(r"@mark\(ptr noalias align 16 %\w+, i64 %\w+\)", program.llvm_ir)
    program.kernels["mark"].launch(1, 3, rows, 4, device="sim", check=True)
    assert rows[:, 4].tolist() == [1, 2, 3]
    assert len(program.compilation.kernels["mark"].variant(None).parameters) == 8


def test_an_inferred_bound_is_named_and_can_be_turned_off(program):
    rows = np.zeros((4, 1), np.int8)
    with pytest.raises(
        xgpu.Error, match=r"(?s)at most 3 by what was inferred from the.*--no-infer"
    ):
        program.kernels["mark"].launch(1, 4, rows, 0, device="sim")
    xgpu.compile(SOURCE, "sm_90", infer=False).kernels["mark"].launch(1, 4, rows, 0, device="sim")
    assert rows.ravel().tolist() == [1, 2, 3, 4]


def test_a_load_is_repeated_after_a_barrier():
    """With `noalias`, LLVM would reuse the first load, whatever other threads store."""
    text = """gpu.module @device { gpu.func @k(%shared: memref<64xi32>) kernel {
        %c0 = arith.constant 0 : index
        %id = gpu.thread_id x
        %before = memref.load %shared[%c0] : memref<64xi32>
        gpu.barrier
        %after = memref.load %shared[%c0] : memref<64xi32>
        %change = arith.subi %after, %before : i32
        memref.store %change, %shared[%id] : memref<64xi32>
        gpu.return
    } }"""
    assert xgpu.compile(text, "sm_90", distinct_buffers=True).assembly.count("ld.global") == 2
