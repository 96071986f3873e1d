"""Order follows the threads and the scopes that take part."""

import pytest
from simulator.ptx_kernels import SYNC, PtxKernel, init, wait

from xgpu import Error

WRITE, READ = "st.shared.b32 [slot], tid;", "ld.shared.b32 v.x, [tile + {}];"


def reads(reader, writer):
    return f"@warp{reader} {READ.format(512 * writer)}"


def meet(id, *warps):
    return " ".join(f"@warp{warp} bar.sync {id}, {32 * len(warps)};" for warp in warps)


def is_clean(kernel, threads=128, **options):
    try:
        kernel.run(threads, **options)
    except Error as error:
        if error.message.startswith("data race"):
            return False
        raise
    return True


@pytest.mark.parametrize(
    ("pieces", "expected"),
    [
        ((meet(1, 0, 1), meet(2, 2, 3), reads(1, 0), reads(2, 3)), True),
        ((meet(1, 0, 1), meet(2, 2, 3), reads(2, 0)), False),
        ((meet(1, 0, 1), meet(2, 1, 2), reads(2, 0)), True),
        ((meet(2, 1, 2), meet(1, 0, 1), reads(2, 0)), False),
        (("@warp0 bar.arrive 1, 64; @warp1 bar.sync 1, 64;", reads(1, 0)), True),
        (("@warp0 bar.arrive 1, 64; @warp1 bar.sync 1, 64;", reads(0, 1)), False),
    ],
)
def test_a_named_barrier_orders_those_that_come(pieces, expected):
    assert is_clean(PtxKernel(WRITE, *pieces)) == expected


@pytest.mark.parametrize(
    ("arrival", "writer", "expected"),
    [("", 0, True), ("", 2, False), (".relaxed.cta", 0, False)],
)
def test_an_mbarrier_orders_those_that_arrive(arrival, writer, expected):
    arrive = f"@warp0 mbarrier.arrive{arrival}.shared.b64 _, [bar];"
    kernel = PtxKernel(init(32), WRITE, arrive, wait(guard="warp3"), reads(3, writer))
    assert is_clean(kernel) == expected


@pytest.mark.parametrize(("lane", "expected"), [(15, True), (16, False)])
def test_a_warp_barrier_orders_its_mask(lane, expected):
    halves = ".reg .b32 m; and.b32 m, tid, 16; shl.b32 m, 0xFFFF, m; bar.warp.sync m;"
    assert is_clean(PtxKernel(WRITE, halves, f"@first {READ.format(16 * lane)}"), 32) == expected


def test_warps_can_meet_from_different_places_unless_the_barrier_is_aligned():
    pieces = WRITE, "@warp0 barrier.sync 1;", "@!warp0 barrier.sync 1;", reads(3, 0)
    assert is_clean(PtxKernel(*pieces))
    error = PtxKernel(*(each.replace("barrier", "bar") for each in pieces)).error(128)
    assert error.message.startswith("divergent barrier")


def test_a_barrier_counts_whole_warps():
    PtxKernel("bar.sync 1, 64;").run(40)
    assert "whole warps" in PtxKernel("bar.sync 1, 48;").error(48).message


@pytest.mark.parametrize(
    ("arrival", "expected"),
    [
        ("barrier.cluster.arrive;", True),
        ("barrier.cluster.arrive.relaxed;", False),
        ("fence.acq_rel.cluster; barrier.cluster.arrive.relaxed;", True),
    ],
)
def test_a_relaxed_cluster_barrier_needs_a_fence(arrival, expected):
    far = ".reg .b32 far; mapa.shared::cluster.u32 far, slot, 0; ld.shared::cluster.b32 v.x, [far];"
    kernel = PtxKernel(WRITE, arrival, "barrier.cluster.wait;", far)
    assert is_clean(kernel, 32, blocks=4, cluster=(2, 1, 1)) == expected


def in_block(number, text):
    test = f".reg .pred there; setp.eq.and.u32 there, %ctaid.x, {number}, first;"
    return f"{test} @!there bra end; {text} end:"


DATA = in_block(0, "st.global.b32 [out], 1;")
USE = "ld.global.b32 v.y, [out];"


@pytest.mark.parametrize(
    ("release", "acquire", "expected"),
    [
        ("st.release.gpu.b32 [in], 1;", "ld.acquire.gpu.b32 v.x, [in];", True),
        ("st.release.cta.b32 [in], 1;", "ld.acquire.gpu.b32 v.x, [in];", False),
        ("st.release.gpu.b32 [in], 1;", "ld.acquire.cta.b32 v.x, [in];", False),
        ("fence.gpu; st.volatile.b32 [in], 1;", "ld.volatile.b32 v.x, [in]; fence.gpu;", True),
        ("fence.cta; st.volatile.b32 [in], 1;", "ld.volatile.b32 v.x, [in]; fence.gpu;", False),
        ("fence.gpu; st.volatile.b32 [in], 1;", "ld.volatile.b32 v.x, [in]; fence.cta;", False),
    ],
)
def test_scopes_must_reach_the_other_block(release, acquire, expected):
    kernel = PtxKernel(DATA, in_block(0, release), in_block(1, acquire + USE))
    assert is_clean(kernel, 1, blocks=2) == expected


@pytest.mark.parametrize(("relays", "expected"), [(True, True), (False, False)])
def test_an_acquire_orders_only_what_was_released_to_it(relays, expected):
    relay = "ld.acquire.gpu.b32 v.x, [in];" * relays + "st.release.gpu.b32 [in + 4], 1;"
    kernel = PtxKernel(
        DATA,
        SYNC,
        in_block(0, "st.release.gpu.b32 [in], 1;"),
        in_block(1, relay),
        in_block(2, "ld.acquire.gpu.b32 v.x, [in + 4];" + USE),
    )
    assert is_clean(kernel, 64, blocks=3) == expected
