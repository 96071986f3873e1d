"""Coarsening, double buffering and padding: their values, their launches and their refusals."""

import re
import subprocess
import sys

import numpy as np
import pytest

import xgpu
from benchmarks.kernels.workloads import TOLERANCE, WORKLOADS
from benchmarks.launches import Case

pytestmark = pytest.mark.filterwarnings("ignore:.*emitted code for 'k' is not coarsened")

ROW = "memref<?xi32, strided<[1], offset: ?>>"
TILE = "memref<128xi32, #gpu.address_space<workgroup>>"
SQUARE = "memref<32x32xi32, #gpu.address_space<workgroup>>"
THREADS, BLOCKS, DOUBLE = {"coarsen_threads": 2}, {"coarsen_blocks": 2}, {"double_buffer": True}


def kernel(body, *, buffers="", attributes="", beside="", launch=None):
    host = f"""func.func @host(%a: {ROW}, %b: {ROW}, %n: index) {{
        %c1 = arith.constant 1 : index
        %c2 = arith.constant 2 : index
        %c64 = arith.constant 64 : index
        gpu.launch_func @device::@k {launch} args(%a: {ROW}, %b: {ROW}, %n: index)
        return
    }}"""
    return f"""module attributes {{gpu.container_module}} {{ gpu.module @device {{
        {beside}
        gpu.func @k(%a: {ROW}, %b: {ROW}, %n: index) {buffers} kernel attributes {{{attributes}}} {{
            %c0 = arith.constant 0 : index
            %c1 = arith.constant 1 : index
            %one = arith.constant 1 : i32
            %t = gpu.thread_id x
            %i = gpu.global_id x
            %width = gpu.block_dim x
            {body}
            gpu.return
        }}
    }} {host if launch else ""} }}"""


PRIVATE = 'sym_visibility = "private"'
ANY_GRID = "blocks in (%n, %c1, %c1) threads in (%c64, %c1, %c1)"
ANY_BLOCK = "blocks in (%c2, %c1, %c1) threads in (%n, %c1, %c1)"

COUNT = f"""
    %size = gpu.grid_dim x
    %both = arith.muli %size, %width : index
    %number = arith.index_cast %both : index to i32
    memref.atomic_rmw addi %number, %b[%i] : (i32, {ROW}) -> i32"""

REVERSE = f"""
    %v = memref.load %a[%i] : {ROW}
    memref.store %v, %tile[%t] : {TILE}
    gpu.barrier
    %last = arith.subi %width, %c1 : index
    %other = arith.subi %last, %t : index
    %w = memref.load %tile[%other] : {TILE}
    memref.store %w, %b[%i] : {ROW}"""

WITH_TILE = {"buffers": f"workgroup(%tile: {TILE})"}


def tiled(fill=f"memref.store %v, %tile[%t] : {TILE}", work="", after=""):
    """Sums the first element of each tile. The last tile is filled up with ones."""
    return f"""
        %sum = scf.for %base = %c0 to %n step %width iter_args(%s = %one) -> i32 {{
            %at = arith.addi %base, %t : index
            %inside = arith.cmpi ult, %at, %n : index
            %v = scf.if %inside -> i32 {{
                %found = memref.load %a[%at] : {ROW}
                scf.yield %found : i32
            }} else {{
                scf.yield %one : i32
            }}
            {fill}
            gpu.barrier
            %next = arith.xori %t, %c1 : index
            %seen = memref.load %tile[%next] : {TILE}
            %r = arith.addi %s, %seen : i32
            {work}
            gpu.barrier
            scf.yield %r : i32
        }}
        {after}
        memref.store %sum, %b[%i] : {ROW}"""


@pytest.mark.parametrize(
    ("name", "target", "options"),
    [
        ("saxpy", "sm_90", {"coarsen_threads": 3, "coarsen_blocks": 3}),
        ("transpose", "gfx942", {"coarsen_threads": (1, 2), "coarsen_blocks": (2, 2)}),
        ("softmax", "sm_90", {"coarsen_threads": 4}),
        ("softmax", "gfx942", {"coarsen_blocks": 4}),
        ("stencil", "gfx1100", {"coarsen_threads": (2, 3)}),
        ("matmul_naive", "sm_90", {"coarsen_threads": (1, 4), "coarsen_blocks": 2}),
        ("matmul_tiled", "sm_80", {**DOUBLE, "pad_workgroup": 4, "coarsen_threads": 2}),
        ("matmul_tiled", "gfx942", DOUBLE),
        ("permute", "sm_90", {"coarsen_threads": 2, "coarsen_blocks": 5}),
        ("nbody", "sm_90", {**DOUBLE, "coarsen_blocks": 2}),
        ("nbody", "sm_75", {**DOUBLE, "coarsen_threads": 2, "pad_workgroup": 1}),
        ("conv2d", "sm_90", {"coarsen_threads": (1, 2), "coarsen_blocks": 2}),
        ("histogram", "sm_90", {"coarsen_threads": 2, "coarsen_blocks": 3}),
    ],
)
def test_workloads_keep_their_results(name, target, options):
    case, random = Case(name, "small"), np.random.default_rng(0)
    # One element into an allocation, so that no buffer is aligned for a wide access.
    arrays = [random.random(np.prod(s) + 1, np.float32)[1:].reshape(s) for s in case.shapes]
    expected = WORKLOADS[name].reference(*(each.astype(np.float64) for each in arrays))
    program = xgpu.compile(case.path, target, **options)
    program.run(name, *arrays, check=True)
    assert np.linalg.norm(arrays[-1] - expected) < TOLERANCE * np.linalg.norm(expected)
    assert ("cp.async" in program.llvm_ir) == ("double_buffer" in options and target >= "sm_80")


@pytest.mark.parametrize(
    ("name", "padding", "sizes"),
    [("nbody", 0, {"16"}), ("nbody", 1, set()), ("matmul_tiled", 4, {"16"})],
)
def test_copies_are_as_wide_as_the_loads_were(name, padding, sizes):
    case, random = Case(name, "small"), np.random.default_rng(0)
    options = {**DOUBLE, "pad_workgroup": padding, "buffer_alignment": 16}
    program = xgpu.compile(case.path, "sm_80", **options)
    assert set(re.findall(r"cp\.async\.c.*, (\d+);", program.assembly)) == sizes
    assert name == "nbody" or not re.search(r"ld\.global(\.nc)?\.b32", program.assembly)
    arrays = [random.random(shape, np.float32) for shape in case.shapes]
    expected = WORKLOADS[name].reference(*(each.astype(np.float64) for each in arrays))
    program.run(name, *arrays, check=True)
    assert np.linalg.norm(arrays[-1] - expected) < TOLERANCE * np.linalg.norm(expected)


def test_the_private_memory_of_each_copy_stays_in_registers():
    assert ".local" not in xgpu.compile(Case("matmul_tiled").path, "sm_90", **THREADS).assembly


def test_each_thread_of_any_launch_runs_once_and_sees_the_old_sizes():
    launch = xgpu.compile(kernel(COUNT), "sm_90", coarsen_threads=3, coarsen_blocks=2).kernels["k"]
    for grid, block in [(4, 6), (5, 6), (1, 7), (3, 1), (2, 2)]:
        out = np.zeros(40, np.int32)
        launch.launch(grid, block, out, out, 0, check=True)
        assert out.tolist() == [grid * block] * (grid * block) + [0] * (40 - grid * block)


@pytest.mark.parametrize("is_early", [False, True])
def test_a_host_launches_any_grid(is_early):
    source = kernel(REVERSE, **WITH_TILE, attributes=PRIVATE, launch=ANY_GRID)
    passes = "gpu-coarsen-threads", "gpu-coarsen-blocks{factors=3}"
    pipeline = xgpu.pipeline("sm_90").insert_after("outline" if is_early else "propagate", *passes)
    program = xgpu.compile(source, "sm_90", pipeline=pipeline)
    assert ".reqntid 32" in program.assembly
    for blocks in (3, 5, 1):
        data = np.arange(64 * blocks, dtype=np.int32)
        expected = data.reshape(blocks, 64)[:, ::-1].flatten()
        program.run("host", data, data, blocks, check=True)
        np.testing.assert_array_equal(data, expected)


def test_a_report_has_the_occupancy_of_the_smaller_block():
    (report,) = xgpu.report(Case("nbody").path, "gfx942", coarsen_threads=4).kernels
    assert report.occupancy.threads == 64
    assert "a launch's block size in x is divided by 4" in report.notes[0]


def test_calls_and_stack_memory_are_repeated_for_each_copy():
    callee = "func.func @f(%x: i32) -> i32 { %y = arith.muli %x, %x : i32 \n return %y : i32 }"
    body = f"""
        %slot = memref.alloca() : memref<i32>
        %v = memref.load %a[%i] : {ROW}
        memref.store %v, %slot[] : memref<i32>
        %all = gpu.all_reduce %v {{
        ^bb0(%x: i32, %y: i32):
            %z = arith.maxsi %x, %y : i32
            gpu.yield %z : i32
        }} : (i32) -> i32
        %w = memref.load %slot[] : memref<i32>
        %square = func.call @f(%w) : (i32) -> i32
        %r = arith.addi %square, %all : i32
        memref.store %r, %b[%i] : {ROW}"""
    source = kernel(body, beside=callee, attributes=PRIVATE, launch=ANY_GRID)
    data = np.arange(192, dtype=np.int32)
    expected = data**2 + data[63::64].repeat(64)
    xgpu.compile(source, "gfx942", **THREADS, **BLOCKS).run("host", data, data, 3, check=True)
    np.testing.assert_array_equal(data, expected)


def test_a_block_with_barriers_must_divide():
    launch = xgpu.compile(kernel(REVERSE, **WITH_TILE), "sm_90", **THREADS).kernels["k"].launch
    for width in (4, 6):
        launch(1, width, data := np.arange(width, dtype=np.int32), data, 0, check=True)
        assert data.tolist() == list(range(width))[::-1]
    with pytest.raises(xgpu.Error, match=r"block size in x is 5, but .* a multiple of 2"):
        launch(1, 5, data, data, 0)
    source = kernel(REVERSE, **WITH_TILE, attributes=PRIVATE, launch=ANY_BLOCK)
    with pytest.raises(xgpu.Error, match=r":\d+: error: the block size in x is unknown"):
        xgpu.compile(source, "sm_90", **THREADS)


@pytest.mark.parametrize(("attributes", "infer"), [("", True), (PRIVATE, False)])
def test_code_that_others_may_launch_keeps_its_shape(attributes, infer):
    source = kernel(COUNT, attributes=attributes, launch=ANY_GRID)
    with pytest.warns(UserWarning, match="emitted code for 'k' is not coarsened"):
        program = xgpu.compile(source, "sm_90", infer=infer, **THREADS, **BLOCKS)
    assert program.llvm_ir.count("atomicrmw") == 1
    assert ".reqntid 32" not in program.assembly
    profile = program.profile("host", out := np.zeros(256, np.int32), out, 4)
    assert out.tolist() == [256] * 256
    assert profile.totals["global_requests"] == 8


SHUFFLE = f"""
    %v = memref.load %a[%i] : {ROW}
    %lanes = arith.constant 32 : i32
    %w, %valid = gpu.shuffle xor %v, %one, %lanes : i32
    %all = gpu.subgroup_reduce add %w : (i32) -> i32
    %r = arith.addi %w, %all : i32
    memref.store %r, %b[%i] : {ROW}"""


def test_subgroups_stay_whole():
    launch = xgpu.compile(kernel(SHUFFLE), "sm_90", **THREADS, **BLOCKS).kernels["k"].launch
    data = np.arange(3 * 128, dtype=np.int32) ** 2
    expected = data.reshape(-1, 2)[:, ::-1].flatten() + data.reshape(-1, 32).sum(1).repeat(32)
    launch(3, 128, data, data, 0, check=True)
    np.testing.assert_array_equal(data, expected)


def test_a_while_loop_with_barriers_is_shared():
    body = f"""
        %v = memref.load %a[%i] : {ROW}
        memref.store %v, %tile[%t] : {TILE}
        %sums:2 = scf.while (%span = %width, %mine = %v) : (index, i32) -> (index, i32) {{
            gpu.barrier
            %half = arith.shrui %span, %c1 : index
            %goes_on = arith.cmpi ne, %half, %c0 : index
            scf.condition(%goes_on) %half, %mine : index, i32
        }} do {{
        ^bb0(%half: index, %mine: i32):
            %adds = arith.cmpi ult, %t, %half : index
            %new = scf.if %adds -> i32 {{
                %other = arith.addi %t, %half : index
                %theirs = memref.load %tile[%other] : {TILE}
                %both = arith.addi %mine, %theirs : i32
                memref.store %both, %tile[%t] : {TILE}
                scf.yield %both : i32
            }} else {{
                scf.yield %mine : i32
            }}
            scf.yield %half, %new : index, i32
        }}
        memref.store %sums#1, %b[%i] : {ROW}"""
    program = xgpu.compile(kernel(body, **WITH_TILE), "gfx942", coarsen_threads=4, **BLOCKS)
    data, out = np.arange(48, dtype=np.int32), np.zeros(48, np.int32)
    program.kernels["k"].launch(3, 16, data, out, 0, check=True)
    assert out[::16].tolist() == data.reshape(3, 16).sum(1).tolist()


def test_blocks_of_a_cluster_are_not_coarsened():
    launch = xgpu.compile(kernel(COUNT), "sm_90", **BLOCKS).kernels["k"].launch
    with pytest.raises(xgpu.Error, match="the launch has clusters"):
        launch(4, 2, out := np.zeros(8, np.int32), out, 0, cluster=2)


@pytest.mark.parametrize("target", ["sm_80", "gfx1100"])
def test_double_buffering_any_number_of_tiles(target):
    launch = xgpu.compile(kernel(tiled(), **WITH_TILE), target, **DOUBLE).kernels["k"].launch
    for count in (19, 0, 3, 8):
        data = np.arange(count + 5, dtype=np.int32)[1:] ** 2
        tiles = np.append(data[:count], [1] * (-count % 4)).reshape(-1, 4)
        launch(1, 4, data, data, count, check=True)
        assert data[:4].tolist() == (1 + tiles.sum(0)[[1, 0, 3, 2]]).tolist()


COLUMNS = f"""
    %y = gpu.thread_id y
    %v = memref.load %a[%t] : {ROW}
    memref.store %v, %tile[%y, %t] : {SQUARE}
    gpu.barrier
    %w = memref.load %tile[%t, %y] : {SQUARE}
    %row = arith.muli %y, %width : index
    %at = arith.addi %row, %t : index
    memref.store %w, %b[%at] : {ROW}"""
WITH_SQUARE = {"buffers": f"workgroup(%tile: {SQUARE})"}


def test_a_sweep_shows_that_padding_removes_conflicts():
    def profile(program):
        data, out = np.arange(32, dtype=np.int32), np.zeros(1024, np.int32)
        found = program.kernels["k"].profile(1, (32, 32), data, out, 0)
        np.testing.assert_array_equal(out, data.repeat(32))
        return found

    over = {"pad_workgroup": [0, 1], "coarsen_threads": [1, (1, 2)]}
    source = kernel(COLUMNS, **WITH_SQUARE)
    rows = xgpu.sweep(source, "sm_90", over=over, run=profile, progress=False).rows
    assert [row["shared_conflicts"] for row in rows] == [31 * 32, 31 * 32, 0, 0]
    # The rows that become one load the same element.
    assert [row["global_requests"] for row in rows] == [64, 48, 64, 48]


KNOWN = {
    "attributes": f"{PRIVATE}",
    "launch": "blocks in (%c2, %c1, %c1) threads in (%c64, %c1, %c1)",
}
SPIN = f"""scf.while : () -> () {{
    %old = memref.atomic_rmw addi %one, %a[%c0] : (i32, {ROW}) -> i32
    %again = arith.cmpi eq, %old, %one : i32
    scf.condition(%again)
}} do {{ scf.yield }}"""
CALLEE = "func.func @f() -> index { %x = gpu.thread_id x \n return %x : index }"
PARTING = "%x = arith.cmpi ult, %t, %n : index \n scf.if %x { gpu.barrier }"
BYTES = "memref<?xi8, #gpu.address_space<workgroup>>"
DYNAMIC = f"%x = gpu.dynamic_shared_memory : {BYTES} \n %y = memref.load %x[%t] : {BYTES}"
PAD = {"pad_workgroup": 1}


def printing(op, type="i32"):
    return kernel(f'%x = {op} \n gpu.printf "%d", %x : {type}')


@pytest.mark.parametrize(
    ("options", "source", "reason"),
    [
        (THREADS, kernel(PARTING), "may part at the 'scf.if' around 'gpu.barrier'"),
        ({"coarsen_threads": 4}, kernel(SHUFFLE, **KNOWN), "splits into whole subgroups of 32"),
        (THREADS, printing("gpu.subgroup_id : index", "index"), "would give another number"),
        (THREADS, printing("nvvm.read.ptx.sreg.tid.x : i32"), "depend on which thread"),
        (BLOCKS, printing("nvvm.read.ptx.sreg.nctaid.x : i32"), "depend on which thread"),
        (THREADS, kernel("nvvm.barrier0"), "depend on which thread"),
        (THREADS, kernel("nvvm.exit"), "depend on which thread"),
        (THREADS, kernel("%x = func.call @f() : () -> index", beside=CALLEE), "called function"),
        (THREADS, kernel("cf.br ^next \n ^next:"), "'cf' branches"),
        (THREADS, kernel(SPIN), "may wait for another thread"),
        (BLOCKS, kernel(SPIN), "may wait for another thread"),
        (BLOCKS, kernel(DYNAMIC), "cannot be dealt to the copies"),
        (BLOCKS, printing("gpu.cluster_id x", "index"), "would give another number"),
        (
            THREADS,
            kernel("", **KNOWN | {"attributes": f"{PRIVATE}, nvvm.reqntid = array<i32: 64>"}),
            "'nvvm.reqntid' fixes the size of the block",
        ),
        (
            DOUBLE,
            kernel(tiled(work=f"memref.store %r, %b[%i] : {ROW}"), **WITH_TILE),
            "may change what the next trip loads",
        ),
        (
            DOUBLE,
            kernel(tiled(f"scf.if %inside {{ memref.store %v, %tile[%t] : {TILE} }}"), **WITH_TILE),
            "may keep elements of the tile",
        ),
        (
            DOUBLE,
            kernel(tiled(f"memref.store %v, %tile[%at] : {TILE}"), **WITH_TILE),
            "may keep elements of the tile",
        ),
        (
            DOUBLE,
            kernel(tiled(after=f"%x = memref.load %tile[%t] : {TILE}"), **WITH_TILE),
            "uses the tile outside the loop",
        ),
        (
            DOUBLE,
            kernel(tiled(work=f"memref.store %r, %tile[%t] : {TILE}"), **WITH_TILE),
            "uses a tile before all are filled",
        ),
        (
            DOUBLE,
            kernel(
                tiled(f"%x = arith.addi %v, %s : i32 \n memref.store %x, %tile[%t] : {TILE}"),
                **WITH_TILE,
            ),
            "a value that the loop carries",
        ),
        (
            PAD,
            kernel(f"{COLUMNS} \n %x = memref.dim %tile, %c1 : {SQUARE}", **WITH_SQUARE),
            "'memref.dim' depends on its layout",
        ),
        (
            PAD,
            kernel(f"%x = vector.load %tile[%t, %n] : {SQUARE}, vector<2xi32>", **WITH_SQUARE),
            "may reach into the next row",
        ),
        (
            PAD,
            kernel(f"%x = memref.load %tile[%t, %c0] {{alignment = 16}} : {SQUARE}", **WITH_SQUARE),
            "promises an alignment of 16",
        ),
    ],
    ids=lambda each: each if isinstance(each, str) and len(each) < 60 else "",
)
def test_what_would_be_unsound_is_refused_at_its_line(options, source, reason):
    with pytest.raises(xgpu.Error, match=reason) as raised:
        xgpu.compile(source, "sm_90", **options)
    assert raised.value.location is not None
    assert raised.value.message.startswith("cannot ")


@pytest.mark.parametrize(
    "options",
    [
        {"coarsen_threads": 0},
        {"coarsen_blocks": (1, 1, 1, 2)},
        {"coarsen_blocks": 10**9},
        {"pad_workgroup": -1},
    ],
)
def test_bad_settings_are_errors(options):
    with pytest.raises(xgpu.Error, match=r"positive factors|0 to 1024 elements"):
        xgpu.compile(kernel(""), "sm_90", **options)


def test_passes_that_are_off_are_not_imported():
    code = f"""import sys, xgpu
xgpu.compile({kernel(COUNT)!r}, "sm_90", coarsen_threads=1)
assert not [name for name in sys.modules if "tuning" in name or "nvgpu." in name]"""
    subprocess.run([sys.executable, "-c", code], check=True)
