"""Each kind of finding: a planted bug, and its corrected twin."""

import numpy as np
import pytest
from simulator.harness import BOTH_VENDORS, WORKGROUP, Kernel, zeros

from xgpu import CheckWarning, Error

TILE = f"memref<64xi32, {WORKGROUP}>"
TILES = {"workgroup": f"%tile: {TILE}, %next: {TILE}"}


def finding(kernel, *launch, **options):
    with pytest.raises(Error) as caught:
        kernel.launch(*launch, **options)
    return caught.value


def twins(target, body, bug, fix, launch, *signature, **parts):
    """`body` has `HOLE` in one place. Gives the kernel with the bug, and what was found in it."""
    Kernel(target, body.replace("HOLE", fix), *signature, check=True, **parts).launch(*launch)
    kernel = Kernel(target, body.replace("HOLE", bug), *signature, check=True, **parts)
    return kernel, finding(kernel, *launch)


@pytest.mark.parametrize("target", BOTH_VENDORS)
def test_out_of_bounds_in_global_memory_even_where_another_buffer_is(target):
    body = """
    %first = arith.muli %bid, %c8 : index %index = arith.addi %first, %tid : index
    memref.store %t, %out[%index] : memref<?xi32>"""
    kernel = Kernel(target, body, "%out: memref<?xi32>, %neighbour: memref<?xi32>", check=True)
    both = zeros(32)
    kernel.launch(2, 8, both[:16], both[16:])
    error = finding(kernel, 3, 8, both[:16], both[16:])
    assert error.message.startswith(
        "out of bounds: 4-byte store by thread (0, 0, 0) of block (2, 0, 0) "
        "is at byte 64 of argument 0, which has 64 bytes"
    )
    assert error.location.line == kernel.line_of("memref.store")
    assert not both[16:].any()


@pytest.mark.parametrize("target", BOTH_VENDORS)
def test_out_of_bounds_in_workgroup_and_private_memory(target):
    own = "memref<4xi32, #gpu.address_space<private>>"
    body = f"""
    memref.store %t, %tile[%shared] : {TILE}
    memref.store %t, %own[%private] : {own}"""
    parts = TILES | {"private": f"%own: {own}, %more: {own}"}
    kernel = Kernel(target, body, "%shared: index, %private: index", check=True, **parts)
    kernel.launch(1, 1, np.int64(63), np.int64(3))
    for shared, private, place in (
        (70, 0, "byte 280 of @__wg_k_0, which has 256 bytes"),
        (-1, 0, "byte -4 of @__wg_k_0, which has 256 bytes"),
        (0, 4, "byte 16 of private memory, which has 16 bytes"),
    ):
        message = finding(kernel, 1, 1, np.int64(shared), np.int64(private)).message
        assert message.startswith("out of bounds")
        assert place in message
    unchecked = Kernel(target, body, "%shared: index, %private: index", **parts)
    assert "out of bounds" in finding(unchecked, 1, 1, np.int64(10**6), np.int64(0)).message


def test_misaligned():
    body = "%v = llvm.load %p : !llvm.ptr -> vector<4xi32>"
    kernel, memory = Kernel("sm_90", body, "%p: !llvm.ptr", check=True), zeros(8)
    kernel.launch(1, 1, memory[4:])
    message = finding(kernel, 1, 1, memory[1:]).message
    assert "misaligned address: 16-byte load" in message
    assert "4 bytes past a multiple of 16" in message


def test_assumed_alignment():
    body = "%aligned = memref.assume_alignment %out, 32 : memref<?xi32>"
    kernel, memory = Kernel("gfx942", body, check=True), zeros(16)
    kernel.launch(1, 1, memory[8:])
    assert (
        "'align': the pointer is misaligned, 16 bytes" in finding(kernel, 1, 1, memory[4:]).message
    )


def test_uninitialised_workgroup_memory_even_after_an_earlier_block_wrote_it():
    body = f"""
    %writes = arith.cmpi ult, %blk, HOLE : i32
    scf.if %writes {{ memref.store %t, %tile[%tid] : {TILE} }}
    gpu.barrier
    %v = memref.load %tile[%c5] : {TILE}"""
    kernel, error = twins("gfx942", body, "%i1", "%i2", (2, 8, zeros(1)), **TILES)
    assert error.message.startswith(
        "uninitialised workgroup memory: 4-byte load by thread (0, 0, 0) of block (1, 0, 0)"
    )
    assert error.location.line == kernel.line_of("memref.load")


@pytest.mark.parametrize("target", BOTH_VENDORS)
@pytest.mark.parametrize(
    "neighbour", ["%other = arith.xori %tid, %c1", "%other = arith.shrui %tid, %c1"]
)
def test_race_in_workgroup_memory_names_both_accesses(target, neighbour):
    body = f"""
    memref.store %t, %tile[%tid] : {TILE}
    HOLE
    {neighbour} : index
    %v = memref.load %tile[%other] : {TILE}"""
    kernel, error = twins(target, body, "", "gpu.barrier", (1, 64, zeros(1)), **TILES)
    assert error.message.startswith("data race in workgroup memory, at byte ")
    assert "by thread (1, 0, 0) of block (0, 0, 0) is not ordered after" in error.message
    assert "by thread (0, 0, 0)" in error.notes[0].message
    lines = {error.location.line, error.notes[0].location.line}
    assert lines == {kernel.line_of("memref.store"), kernel.line_of("memref.load")}


def test_a_write_races_with_another_threads_read_behind_its_own():
    body = """
    %v = memref.load %out[%c0] : memref<?xi32>
    HOLE
    %last = arith.cmpi eq, %t, %i7 : i32
    scf.if %last { memref.store %v, %out[%c0] : memref<?xi32> }"""
    _, error = twins("sm_90", body, "", "nvvm.bar.warp.sync %i255 : i32", (1, 8, zeros(1)))
    assert "race in global memory" in error.message


def test_a_barrier_does_not_order_blocks_and_neighbouring_bytes_do_not_race():
    body = """%own = arith.trunci %blk : i32 to i8
    gpu.barrier memref.store %own, %out[HOLE] : memref<?xi8> gpu.barrier"""
    launch = (2, 1, zeros(4, dtype=np.int8))
    _, error = twins("gfx942", body, "%tid", "%bid", launch, "%out: memref<?xi8>")
    assert "race in global memory, at byte 0 of argument 0" in error.message
    assert "of block (1, 0, 0) is not ordered after the 1-byte store" in error.message


def test_a_relaxed_counter_orders_blocks_only_with_fences():
    body = """
    memref.store %blk, %out[%bid] : memref<?xi32>
    HOLE
    %done = llvm.atomicrmw add %count, %i1 monotonic : !llvm.ptr, i32
    %last = arith.cmpi eq, %done, %i2 : i32
    scf.if %last { llvm.fence acquire %v = memref.load %out[%c0] : memref<?xi32> }"""
    signature = "%out: memref<?xi32>, %count: !llvm.ptr"
    fixed, buggy = (
        Kernel("sm_90", body.replace("HOLE", fence), signature, check=True)
        for fence in ("llvm.fence release", "")
    )
    fixed.launch(3, 1, zeros(3), zeros(1))
    assert "race" in finding(buggy, 3, 1, zeros(3), zeros(1)).message


@pytest.mark.parametrize("target", ["sm_90", "gfx1201"])
def test_divergent_barriers(target):
    body = """
    %some = arith.cmpi ult, %t, %limit : i32
    %second = arith.cmpi uge, %t, %rest : i32
    scf.if %some { gpu.barrier }
    scf.if %second { gpu.barrier }"""
    kernel = Kernel(target, body, "%limit: i32, %rest: i32", check=True)
    kernel.launch(1, 64, np.int32(64), np.int32(0))
    skipped = finding(kernel, 1, 64, np.int32(40), np.int32(64))
    assert skipped.message.startswith("divergent barrier: thread (0, 0, 0) of block (0, 0, 0)")
    assert skipped.location.line == kernel.line_of("scf.if %some")
    assert "divergent barrier" in finding(kernel, 1, 64, np.int32(0), np.int32(9)).message
    split = finding(kernel, 1, 64, np.int32(32), np.int32(32))
    assert "at another" in split.message
    assert abs(split.location.line - split.notes[0].location.line) == 1
    # As on the hardware, threads that have ended hold up nobody.
    Kernel(target, body, "%limit: i32, %rest: i32").launch(1, 64, np.int32(40), np.int32(64))


def test_deadlock_between_a_shuffle_and_a_barrier():
    body = """
    %low = arith.cmpi ult, %t, %i16 : i32
    scf.if %low { %v = nvvm.shfl.sync bfly HOLE, %t, %i1, %i31 : i32 -> i32 }
    gpu.barrier"""
    kernel, error = twins("sm_90", body, "%m1", "%i65535", (1, 32, zeros(1)))
    assert error.message.startswith(
        "deadlock: thread (0, 0, 0) of block (0, 0, 0) waits at 'nvvm.shfl"
    )
    assert error.notes[0].location.line == kernel.line_of("gpu.barrier")


PROMISES = {
    "'nsw' of 'llvm.add'": ("llvm.add %x, %y overflow<nsw> : i32", (2**31 - 2, 1), (2**31 - 1, 1)),
    "'nuw' of 'llvm.sub'": ("llvm.sub %x, %y overflow<nuw> : i32", (-1, 2), (1, 2)),
    "'nsw' of 'llvm.mul'": ("llvm.mul %x, %y overflow<nsw> : i32", (-65536, 32768), (65536, 32768)),
    "'nuw' of 'llvm.shl'": ("llvm.shl %x, %y overflow<nuw> : i32", (1, 31), (2, 31)),
    "'nsw' of 'llvm.trunc'": ("llvm.trunc %x overflow<nsw> : i32 to i8", (-128, 0), (128, 0)),
    "'nneg' of 'llvm.zext'": ("llvm.zext nneg %x : i32 to i64", (0, 0), (-1, 0)),
    "'exact' of 'llvm.sdiv'": ("llvm.sdiv exact %x, %y : i32", (-6, 3), (7, 3)),
    "'exact' of 'llvm.lshr'": ("llvm.lshr exact %x, %y : i32", (8, 3), (12, 3)),
    "'disjoint' of 'llvm.or'": ("llvm.or disjoint %x, %y : i32", (4, 3), (6, 3)),
    "'nnan' of 'llvm.fneg'": (
        "llvm.fneg %f {fastmathFlags = #llvm.fastmath<nnan>} : f32",
        (0, 0),
        (-1, 0),
    ),
    "undefined division of 5 by 0": ("llvm.urem %x, %y : i32", (5, 1), (5, 0)),
    "'llvm.intr.assume' is false": (
        "llvm.mlir.zero : i1 llvm.intr.assume %less : i1",
        (1, 2),
        (2, 2),
    ),
    "'nuw' of 'llvm.getelementptr'": (
        "llvm.getelementptr inbounds|nuw %middle[%x] : (!llvm.ptr, i32) -> !llvm.ptr, i32\n"
        "llvm.store %x, %r : i32, !llvm.ptr",
        (1, 0),
        (-1, 0),
    ),
}


def test_flags_and_assumptions():
    body = """%f = llvm.bitcast %x : i32 to f32 %less = llvm.icmp "slt" %x, %y : i32
    %middle = llvm.getelementptr %p[2] : (!llvm.ptr) -> !llvm.ptr, i32"""
    for case, (op, _, _) in enumerate(PROMISES.values()):
        body += (
            f"\n%is{case} = arith.cmpi eq, %case, %i{case} : i32 scf.if %is{case} {{ %r = {op} }}"
        )
    kernel = Kernel("sm_90", body, "%p: !llvm.ptr, %case: i32, %x: i32, %y: i32", check=True)
    for case, (words, (_, holds, breaks)) in enumerate(PROMISES.items()):
        kernel.launch(1, 1, zeros(4), *map(np.int32, (case, *holds)))
        message = finding(kernel, 1, 1, zeros(4), *map(np.int32, (case, *breaks))).message
        assert words in message
        assert "thread (0, 0, 0) of block (0, 0, 0)" in message


@pytest.mark.parametrize("target", BOTH_VENDORS)
def test_ranges_and_launch_bounds(target):
    body = "%y = gpu.block_id y upper_bound 3 %size = gpu.grid_dim z upper_bound 2"
    bound = "gpu.known_block_size = array<i32: 8, 1, 1>"
    kernel = Kernel(target, body, check=True, attributes=bound)
    kernel.launch((1, 3, 2), 8, zeros(1))
    message = finding(kernel, (1, 4, 1), 8, zeros(1)).message
    assert "broken assumption 'range'" in message
    assert "is 3, outside [0, 3), in thread (0, 0, 0) of block (0, 3, 0)" in message
    assert "broken assumption" in finding(kernel, (1, 1, 3), 8, zeros(1)).message
    assert "launch bounds" in finding(kernel, 1, 16, zeros(1)).message


def test_attributes_of_parameters():
    body = """
    %v = llvm.load %in : !llvm.ptr -> i32
    llvm.store %v, %out : i32, !llvm.ptr
    %writes = arith.cmpi eq, %n, %i1 : i32
    scf.if %writes { llvm.store %v, %in : i32, !llvm.ptr }
    %constant = llvm.load %table invariant : !llvm.ptr -> i32"""
    parameters = """
    %in: !llvm.ptr {llvm.readonly, llvm.noalias},
    %out: !llvm.ptr {llvm.align = 16 : i64, llvm.dereferenceable = 8 : i64},
    %table: !llvm.ptr, %n: i32 {llvm.range = #llvm.constant_range<i32, -2, 2>}"""
    kernel = Kernel("sm_90", body, parameters, check=True)
    a, b, zero = zeros(4), zeros(4), np.int32(0)
    kernel.launch(1, 1, a, b, a, np.int32(-2))
    for words, arguments in {
        "'noalias': 4-byte store by thread (0, 0, 0)": (a, a, b, zero),
        "'readonly': 4-byte store by thread (0, 0, 0) of block (0, 0, 0) through parameter 0": (
            a,
            b,
            a,
            np.int32(1),
        ),
        "'align': parameter 1 is misaligned": (a, b[1:], a, zero),
        "'dereferenceable'": (a, b[:1], a, zero),
        "'invariant'": (a, b, b, zero),
        "'range': parameter 3 is 2, outside [-2, 2)": (a, b, a, np.int32(2)),
    }.items():
        assert f"broken assumption {words}" in finding(kernel, 1, 1, *arguments).message


@pytest.mark.parametrize("target", BOTH_VENDORS)
def test_bounds_and_promises_are_followed_through_calls(target):
    functions = """
    llvm.func @inner(%p: !llvm.ptr, %i: i32) {
      %at = llvm.getelementptr %p[%i] : (!llvm.ptr, i32) -> !llvm.ptr, i32
      llvm.store %i, %at : i32, !llvm.ptr
      llvm.return
    }
    llvm.func @outer(%a: !llvm.ptr, %b: !llvm.ptr, %i: i32) {
      llvm.call @inner(%b, %i) : (!llvm.ptr, i32) -> ()
      llvm.return
    }
    llvm.mlir.global internal @tile() {addr_space = 3 : i32} : !llvm.array<4 x i32>
    llvm.mlir.global internal @next() {addr_space = 3 : i32} : !llvm.array<64 x i32>"""
    body = """
    %v = llvm.load %other : !llvm.ptr -> i32
    %next = llvm.mlir.addressof @next : !llvm.ptr<3>
    %shared = llvm.mlir.addressof @tile : !llvm.ptr<3>
    %tile = llvm.addrspacecast %shared : !llvm.ptr<3> to !llvm.ptr"""
    for case, pointer in enumerate(("tile", "own", "constant")):
        call = f"llvm.call @outer(%other, %{pointer}, %at) : (!llvm.ptr, !llvm.ptr, i32) -> ()"
        body += f"\n%is{case} = arith.cmpi eq, %case, %i{case} : i32 scf.if %is{case} {{ {call} }}"
    parameters = """%own: !llvm.ptr {llvm.noalias}, %constant: !llvm.ptr {llvm.readonly},
    %other: !llvm.ptr, %case: i32, %at: i32"""
    kernel, a = Kernel(target, body, parameters, check=True, functions=functions), zeros(4)
    kernel.launch(1, 1, a, zeros(4), a, np.int32(0), np.int32(3))
    kernel.launch(1, 1, a, zeros(4), a, np.int32(1), np.int32(1))
    for case, at, words in (
        (0, 10, "byte 40 of @tile, which has 16 bytes"),
        (1, 0, "broken assumption 'noalias'"),
        (2, 0, "broken assumption 'readonly'"),
    ):
        error = finding(kernel, 1, 1, a, zeros(4), a, np.int32(case), np.int32(at))
        assert words in error.message
        assert error.location.line == kernel.line_of("llvm.store")


def test_a_histogram_needs_a_barrier_after_it_is_cleared():
    body = f"""
    memref.store %i0, %tile[%tid] : {TILE}
    HOLE
    %old = memref.atomic_rmw addi %i1, %tile[%c0] : (i32, {TILE}) -> i32"""
    _, error = twins("sm_90", body, "", "gpu.barrier", (1, 64, zeros(1)), **TILES)
    assert "race in workgroup memory" in error.message


def test_atomics_of_others_do_not_hide_a_race():
    body = """
    %old = memref.atomic_rmw addi %i1, %out[%c2] : (i32, memref<?xi32>) -> i32
    %first = arith.cmpi eq, %t, %i0 : i32
    scf.if %first { memref.store %old, %out[HOLE] : memref<?xi32> }"""
    _, error = twins("gfx942", body, "%c0", "%bid", (2, 8, zeros(3)))
    assert "race in global memory" in error.message


def test_one_thread_releases_for_its_block_and_one_acquires():
    body = """
    memref.store %t, %out[%bid, %tid] : memref<?x?xi32>
    HOLE
    %first = arith.cmpi eq, %t, %i0 : i32
    scf.if %first {
      %n = memref.atomic_rmw addi %i1, %out[%c2, %c0] : (i32, memref<?x?xi32>) -> i32
    }
    gpu.barrier
    %second = arith.cmpi eq, %blk, %i1 : i32
    scf.if %second { %v = memref.load %out[%c0, %tid] : memref<?x?xi32> }"""
    launch = (2, 40, zeros(3, 40))
    _, error = twins("sm_90", body, "", "gpu.barrier", launch, "%out: memref<?x?xi32>")
    assert "race in global memory" in error.message


FILL = """%size = arith.constant 8 : i64 %byte = arith.trunci {} : i32 to i8
"llvm.intr.memset"(%p, %byte, %size) <{{isVolatile = false}}> : (!llvm.ptr, i8, i64) -> ()"""


@pytest.mark.parametrize(
    "store",
    [
        "llvm.store {}, %p : i32, !llvm.ptr",
        'llvm.inline_asm "st.u32 [$0], $1;", "l,r" %p, {} : (!llvm.ptr, i32) -> ()',
        FILL,
    ],
)
def test_stores_of_equal_bytes_are_a_warning(store):
    body = f"%value = arith.divui %t, %i4 : i32\n{store.format('%value')}"
    kernel, data = Kernel("sm_90", body, "%p: !llvm.ptr", check=True), zeros(2) + 9
    with pytest.warns(CheckWarning, match="redundant store in global memory") as given:
        kernel.launch(1, 4, data)
    assert (len(given), data[0]) == (1, 0)
    with pytest.raises(Error, match=r"data race .* store by thread \(4, 0, 0\)"):
        kernel.launch(1, 5, data)


@pytest.mark.parametrize(
    "op",
    ["%r = nvvm.shfl.sync idx %i15, %t, %i0, %i31 : i32 -> i32", "nvvm.bar.warp.sync %i15 : i32"],
)
def test_a_lane_outside_its_mask(op):
    kernel = Kernel("sm_90", op, check=True)
    kernel.launch(1, 4, zeros(1))
    message = finding(kernel, 1, 5, zeros(1)).message
    assert message.startswith("lane outside its mask: lane 4 runs")
    assert "with the mask 0xf" in message


@pytest.mark.parametrize("target", BOTH_VENDORS)
@pytest.mark.parametrize("wait", ["gpu.barrier", "func.call @wait() : () -> ()"])
def test_a_barrier_met_in_different_iterations(target, wait):
    body = f"""%half = arith.divui %tid, %c64 : index
    scf.for %outer = %c0 to %c2 step %c1 {{
      scf.for %idle = %c0 to %tid step %c1 {{ }}
      scf.for %i = %half to %c3 step %c1 {{
        %trip = arith.subi %i, %half : index
        %now = arith.cmpi eq, %trip, HOLE : index
        scf.if %now {{ {wait} }} }} }}"""
    functions = "func.func @wait() { gpu.barrier return }"
    _, error = twins(target, body, "%half", "%c1", (2, 128, zeros(1)), functions=functions)
    assert "and thread (0, 0, 0) of block (0, 0, 0) in another iteration" in error.message


@pytest.mark.parametrize("target", BOTH_VENDORS)
def test_a_store_to_a_constant(target):
    functions = """
    memref.global "private" constant @fixed : memref<2xi32> = dense<1>
    memref.global "private" @free : memref<2xi32> = dense<1>"""
    body = """%fixed = memref.get_global @fixed : memref<2xi32>
    %free = memref.get_global @free : memref<2xi32>
    %v = memref.load %fixed[%c0] : memref<2xi32> memref.store %v, HOLE[%c1] : memref<2xi32>"""
    _, error = twins(target, body, "%fixed", "%free", (1, 1, zeros(1)), functions=functions)
    assert error.message.startswith("store to a constant: 4-byte store")
    assert "byte 4 of @fixed" in error.message
