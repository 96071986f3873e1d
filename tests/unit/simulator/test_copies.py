"""Asynchronous copies and mbarriers: their values, and each wait and fence that they need."""

import numpy as np
import pytest
from simulator.harness import zeros
from simulator.ptx_kernels import (
    SIGNALS,
    SYNC,
    PtxKernel,
    aligned,
    expect,
    init,
    map_of,
    numbers,
    show,
    swizzled,
    wait,
)

COPY = "cp.async.cg.shared.global [slot], [own_in], 16;"
COMMIT = "cp.async.commit_group;"
LOAD = f"@first cp.async.bulk.shared::cluster.global.{SIGNALS} [tile], [in], 1024, [bar];"
FILL = "ld.global.v4.b32 v, [own_in]; st.shared.v4.b32 [slot], v;"
FENCE = "fence.proxy.async;"
STORE = "@first cp.async.bulk.global.shared::cta.bulk_group [out], [tile], 1024;"
STORED = "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;"
READ = "cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;"
CLUSTER_SYNC = "barrier.cluster.arrive; barrier.cluster.wait;"


def test_a_copy_lands_at_the_wait_for_its_group():
    second = "cp.async.ca.shared.global [slot + 1024], [own_in], 16, 4;"
    pieces = COPY, COMMIT, second, COMMIT, "cp.async.wait_group 1;"
    assert (PtxKernel(*pieces, SYNC, show("mirror")).run() == numbers()[::-1]).all()
    assert (PtxKernel(*pieces, show("slot + 1024"), check=False).run() == -1).all()
    landed = PtxKernel(*pieces, "cp.async.wait_all;", show("slot + 1024")).run()
    assert (landed == numbers() * [1, 0, 0, 0]).all()


@pytest.mark.parametrize(
    "between",
    ["", "cp.async.wait_group 0;", f"{COMMIT} cp.async.wait_group 1;", f"{COMMIT} {SYNC}"],
)
def test_a_missing_wait_names_both_places(between):
    kernel = PtxKernel(COPY, between, show())
    error = kernel.error()
    assert error.message.startswith("missing wait in workgroup memory")
    assert "with no 'cp.async.wait_group' between them" in error.message
    assert error.location.line == kernel.line_of("ld.shared")
    assert error.notes[0].location.line == kernel.line_of("cp.async.cg")


def test_a_source_is_in_use_and_another_thread_needs_a_barrier():
    error = PtxKernel(COPY, "st.global.b32 [own_in], 0;").error()
    assert error.message.startswith("missing wait in global memory, at byte 0 of argument 1")
    error = PtxKernel(COPY, "cp.async.wait_all;", show("tile")).error()
    assert error.message.startswith("data race in workgroup memory")


@pytest.mark.parametrize(("arrival", "count"), [("", 64), (".noinc", 128)])
def test_copies_arrive_at_an_mbarrier(arrival, count):
    arrive = f"cp.async.mbarrier.arrive{arrival}.shared.b64 [bar];"
    pieces = init(count), COPY, arrive, "mbarrier.arrive.shared.b64 _, [bar];", wait()
    assert (PtxKernel(*pieces, show("mirror")).run() == numbers()[::-1]).all()


def test_the_ops_of_a_bulk_load_in_every_block():
    kernel = PtxKernel(
        "%bar = llvm.getelementptr %tile[2048] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8",
        '%first = llvm.icmp "eq" %t, %i0 : i32',
        "nvvm.mbarrier.init %bar, %i64, predicate = %first : !llvm.ptr<3>, i32, i1",
        "nvvm.barrier0",
        "scf.if %first {",
        "%global = llvm.addrspacecast %in : !llvm.ptr to !llvm.ptr<1>",
        "%to = llvm.addrspacecast %tile : !llvm.ptr<3> to !llvm.ptr<7>",
        "nvvm.mbarrier.expect_tx %bar, %i1024 : !llvm.ptr<3>, i32",
        "nvvm.cp.async.bulk.shared.cluster.global %to, %global, %bar, %i1024"
        " : !llvm.ptr<7>, !llvm.ptr<1>",
        "}",
        "%state = nvvm.mbarrier.arrive %bar : !llvm.ptr<3> -> i64",
        "scf.while : () -> () {",
        "%done = nvvm.mbarrier.test.wait %bar, %state : !llvm.ptr<3>, i64 -> i1",
        "%true = arith.constant true %again = arith.xori %done, %true : i1 scf.condition(%again)",
        "} do { scf.yield }",
        "ld.shared.v4.b32 v, [slot]; red.global.add.u32 [own_out], v.x;",
    )
    assert (kernel.run(blocks=3)[:, 0] == 3 * numbers()[:, 0]).all()


@pytest.mark.parametrize("waits", ["", wait(1), wait(guard="warp0")])
def test_a_bulk_load_needs_each_reader_to_wait(waits):
    kernel = PtxKernel(init(), expect(1024), LOAD, SYNC, waits, show())
    error = kernel.error()
    assert "the bulk store by thread (0, 0, 0) of block (0, 0, 0), with no wait for its mb" in (
        error.message
    )
    assert error.notes[0].location.line == kernel.line_of("cp.async.bulk")


def test_one_waiting_thread_can_tell_the_others():
    kernel = PtxKernel(init(), expect(1024), LOAD, wait(guard="first"), SYNC, show())
    assert (kernel.run() == numbers()).all()


@pytest.mark.parametrize(
    ("pieces", "check", "expected"),
    [
        (
            (init(), expect(2048), LOAD, wait()),
            False,
            "and 2048 bytes, and has had 1 arrival and 1024",
        ),
        (
            (init(), expect(512), LOAD, wait()),
            True,
            "and 512 bytes, and has had 1 arrival and 1024",
        ),
        (
            (init(2), expect(1024), LOAD, wait()),
            False,
            "expects 2 arrivals and 1024 bytes, and has had 1",
        ),
        (
            (init(), expect(0), SYNC, wait(1)),
            False,
            "phase 1 of the mbarrier at byte 32704 of @tile",
        ),
        ((wait(),), False, "no 'mbarrier.init' is in force"),
    ],
)
def test_a_wrong_count_or_phase_is_a_deadlock_that_says_what_came(pieces, check, expected):
    message = PtxKernel(*pieces, check=check).error().message
    assert message.startswith("deadlock")
    assert expected in message


@pytest.mark.parametrize(
    ("pieces", "expected"),
    [
        ((init(0),), "a count of arrivals is from 1"),
        ((init(), expect(16), expect(16)), "no room for 1 arrival"),
        ((init(), "@first mbarrier.inval.shared.b64 [bar];", expect(0)), "no 'mbarrier.init'"),
        ((init(), "@first st.shared.b64 [bar], 0;", expect(0)), "no 'mbarrier.init'"),
        (("mbarrier.init.b64 [own_out], 1;",), "8 aligned bytes of workgroup memory"),
    ],
)
def test_invalid_mbarriers(pieces, expected):
    message = PtxKernel(*pieces, check=False).error().message
    assert message.startswith("invalid mbarrier")
    assert expected in message


def test_counts_of_arrivals():
    steps = """.reg .b64 s; .reg .pred p;
    mbarrier.arrive.noComplete.shared.b64 s, [bar], 2; mbarrier.pending_count.b64 v.x, s;
    mbarrier.test_wait.shared.b64 p, [bar], s; selp.b32 v.y, 1, 0, p;
    mbarrier.arrive_drop.shared.b64 _, [bar], 3;
    mbarrier.test_wait.shared.b64 p, [bar], s; selp.b32 v.z, 1, 0, p;
    mbarrier.arrive.noComplete.shared.b64 s, [bar], 1; mbarrier.pending_count.b64 v.w, s;
    st.global.v4.b32 [out], v;"""
    assert PtxKernel(init(5), steps.replace("\n", " ")).run(1).tolist() == [[5, 0, 1, 2]]


def test_a_bulk_store_needs_a_proxy_fence_after_the_writes():
    for pieces in ((FENCE, SYNC), (SYNC, "@first " + FENCE)):
        assert (PtxKernel(FILL, *pieces, STORE, READ).run() == numbers()).all()
    for pieces in ((SYNC,), ("@first " + FENCE, SYNC), ("fence.proxy.async.global;", SYNC)):
        kernel = PtxKernel(FILL, *pieces, STORE, READ)
        error = kernel.error()
        assert error.message.startswith("missing proxy fence in workgroup memory")
        assert error.notes[0].location.line == kernel.line_of("st.shared")


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ((SYNC, FILL), "missing wait in workgroup memory"),
        ((READ, SYNC, FILL, "ld.global.b32 v.x, [own_out];"), "missing wait in global memory"),
        ((), "missing wait: the block of thread (0, 0, 0) of block (0, 0, 0) ends"),
    ],
)
def test_a_bulk_store_needs_its_waits(after, expected):
    assert PtxKernel(FILL, FENCE, SYNC, STORE, *after).error().message.startswith(expected)


def test_a_bulk_store_keeps_what_it_has_read():
    clear = "st.shared.b32 [slot], 0;"
    assert (PtxKernel(FILL, FENCE, SYNC, STORE, READ, SYNC, clear).run() == numbers()).all()


def test_blocks_reduce_into_one_place():
    add = STORE.replace("cp.", "cp.reduce.").replace("group", "group.add.s32")
    assert (PtxKernel(FILL, FENCE, SYNC, add, STORED).run(blocks=3) == 3 * numbers()).all()


@pytest.mark.parametrize(
    "send",
    [
        f"@first cp.async.bulk.shared::cluster.global.{SIGNALS}.multicast::cluster"
        " [tile], [in], 1024, [bar], 3;",
        ".reg .b32 to, at; mapa.shared::cluster.u32 to, slot, 1;"
        " mapa.shared::cluster.u32 at, bar, 1;"
        " ld.global.v4.b32 v, [own_in];"
        f" st.async.weak.shared::cluster.{SIGNALS}.v4.b32 [to], v, [at];"
        f" {LOAD}",
    ],
)
def test_one_block_feeds_another(send):
    feed = f"@!leads bra end; {send} end:"
    add = "ld.shared.v4.b32 v, [slot]; red.global.add.u32 [own_out], v.w;"
    kernel = PtxKernel(init(), CLUSTER_SYNC, expect(1024), feed, wait(), add)
    assert (kernel.run(blocks=4, cluster=(2, 1, 1))[:, 0] == 4 * numbers()[:, 3]).all()


def load_box(*corner):
    place = f"[map, {{{', '.join(map(str, corner[::-1]))}}}]"
    form = f"{len(corner)}d.shared::cluster.global.tile.{SIGNALS}"
    return f"@first cp.async.bulk.tensor.{form} [tile], {place}, [bar];"


@pytest.mark.parametrize(("mode", "span"), list(enumerate([0, 32, 64, 128])))
def test_a_box_is_swizzled_and_filled(mode, span):
    width = (span or 64) // 2
    tensor = aligned(np.arange(1, 30 * 72 + 1).reshape(30, 72), np.uint16)[:, :69]
    box, corner = (512 // width, width), (-3, 56)
    kernel = PtxKernel(init(), expect(1024), load_box(*corner), wait(), show())
    got = kernel.run(given=tensor.base, map=map_of(tensor, "u16", box, swizzle=mode))
    expected = np.pad(tensor, ((3, 64), (0, 64)))[: box[0], 56 : 56 + width]
    assert (got.view(np.uint8).ravel() == swizzled(expected, span)).all()


def test_a_box_of_three_dimensions_with_strides_and_nans():
    tensor = aligned(np.arange(5 * 9 * 8).reshape(5, 9, 8), np.float32)
    map = map_of(tensor, "f32", (4, 8, 16), fills_nan=1)
    map[84] = 2
    kernel = PtxKernel(init(), expect(1024), load_box(2, 1, -4), wait(), show())
    got = kernel.run(given=tensor, map=map).view(np.float32).reshape(4, 4, 16)
    padded = np.pad(tensor, ((0, 1), (0, 0), (4, 4)), constant_values=np.nan)
    np.testing.assert_array_equal(got, padded[2:, 1::2])


BUILD = " ".join(
    f"@first tensormap.replace.tile.{field}.shared::cta.b1024.b{bits} [tile + 2048], {value};"
    for field, bits, value in [
        ("global_address", 64, "out"),
        ("rank", 32, 1),
        ("elemtype", 32, 3),
        ("swizzle_mode", 32, 2),
        ("global_stride", 64, "0, 80"),
        *(("box_dim", 32, f"{axis}, 16") for axis in (0, 1)),
        *(("element_stride", 32, f"{axis}, 1") for axis in (0, 1)),
        *(("global_dim", 32, f"{axis}, {size}") for axis, size in enumerate((19, 12))),
    ]
)
PUBLISH = (
    "@warp0 tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned"
    " [map], [tile + 2048], 128;"
)
ACQUIRE = "@first fence.proxy.tensormap::generic.acquire.gpu [map], 128;"


@pytest.mark.parametrize(("copy", "old"), [("cp.async", 0), ("cp.reduce.async", 7)])
def test_a_kernel_builds_a_map_and_stores_through_it(copy, old):
    form = f"2d.global.shared::cta{'.add' * bool(old)}.bulk_group"
    store = f"@first {copy}.bulk.tensor.{form} [map, {{4, 2}}], [tile];"
    clear = "st.shared.v4.b32 [slot + 2048], v;"
    start = FILL, clear, FENCE, SYNC, BUILD, PUBLISH
    got = PtxKernel(*start, ACQUIRE, store, STORED).run(out=aligned(np.full((12, 20), 7, np.int32)))
    expected = np.full((12, 20), 7)
    expected[2:, 4:19] = old + swizzled(numbers(), 64).view(np.int32).reshape(16, 16)[:10, :15]
    assert (got == expected).all()
    message = PtxKernel(*start, store, STORED).error(out=zeros(12, 20)).message
    assert "no 'fence.proxy.tensormap::generic.acquire' between" in message


def test_bad_maps_and_boxes():
    kernel, tensor = PtxKernel(init(), expect(1024), load_box(0, 2), wait()), numbers(256)
    assert "invalid tensor map: it has 1 dimensions, but the copy has 2" in kernel.error().message
    map = map_of(tensor, "s32", (64, 4))
    assert "starts 8 bytes past a multiple of 16" in kernel.error(given=tensor, map=map).message
    map[60] = 3
    assert "a row of its box has 12 bytes" in kernel.error(given=tensor, map=map).message
    map = map_of(tensor, "s32", (64, 4))
    kernel = PtxKernel(init(), expect(1024), load_box(0, 0), wait())
    assert kernel.error(given=tensor[:63], map=map).message.startswith("out of bounds")


def test_without_a_check_what_runs_on_a_gpu_by_its_timing_runs_here():
    """Every thread initialises the mbarrier, with no barrier, and too few bytes are expected."""
    kernel = PtxKernel(
        "mbarrier.init.shared.b64 [bar], 1;", LOAD, expect(512), wait(), show(), check=False
    )
    assert (kernel.run() == numbers()).all()


def test_a_structure_stands_for_its_first_register():
    pair = "!llvm.struct<(i32, i32)>"
    kernel = PtxKernel(
        f"%zero = llvm.mlir.zero : {pair} %pair = llvm.insertvalue %i7, %zero[0] : {pair}",
        f'llvm.inline_asm "st.u32 [$0], $1;", "l,r" %out, %pair : (!llvm.ptr, {pair}) -> ()',
    )
    assert kernel.run(1)[0, 0] == 7
