"""Poison, unwritten private memory and absent lanes: a use of each, and a near miss."""

import numpy as np
import pytest
from simulator.harness import BOTH_VENDORS, WORKGROUP, Kernel, zeros

from xgpu import Error

STORE = "memref.store %r, %out[%tid] : memref<?xi32>"
OWN = "memref<4xi32, #gpu.address_space<private>>"
TILE = f"memref<64xi32, {WORKGROUP}>"


def finding(kernel, *launch):
    with pytest.raises(Error) as caught:
        kernel.launch(*launch)
    return caught.value


@pytest.mark.parametrize(
    ("made", "cause"),
    [
        ("%r = arith.shli %i1, %t : i32", "a shift"),
        ("%r = arith.shrsi %m1, %t : i32", "a shift"),
        (
            "%x = arith.shli %i1, %i26 : i32 %a = arith.sitofp %x : i32 to f32 "
            "%b = arith.sitofp %t : i32 to f32 %f = arith.mulf %a, %b : f32\n"
            "%r = arith.fptosi %f : f32 to i32",
            "the conversion of a float",
        ),
        (
            "%x = arith.subi %i31, %t : i32 %f = arith.sitofp %x : i32 to f16\n"
            "%r = arith.fptoui %f : f16 to i32",
            "the conversion of a float",
        ),
        (
            "%x = arith.subi %i32, %t : i32\n"
            '%r = "llvm.intr.ctlz"(%x) <{is_zero_poison = true}> : (i32) -> i32',
            "a value that is poison",
        ),
        (
            "%v = llvm.mlir.zero : vector<32xi32>\n"
            "%r = llvm.extractelement %v[%t : i32] : vector<32xi32>",
            "a value that is poison",
        ),
    ],
)
def test_poison_is_found_in_the_first_thread_that_stores_it(made, cause):
    kernel = Kernel("sm_90", f"{made}\n{STORE}", check=True)
    kernel.launch(1, 32, zeros(33))
    error = finding(kernel, 1, 33, zeros(33))
    assert error.message.startswith("use of poison: a store by thread (32, 0, 0)")
    assert cause in error.message
    assert error.location.line == kernel.line_of("memref.store")
    assert error.notes[0].location.line == kernel.line_of("%r = ")


POISON = "%p = arith.shli %i1, %t : i32 %fits = arith.cmpi ult, %t, %i32 : i32\n"
FUNCTIONS = "func.func @same(%x: i32) -> i32 { return %x : i32 }"
VECTOR = (
    "%z = llvm.mlir.zero : vector<2xi32> %v = llvm.insertelement %p, %z[%i1 : i32] : vector<2xi32>"
)


@pytest.mark.parametrize(
    "path",
    [
        "%q = arith.addi %p, %t : i32",
        "%q = func.call @same(%p) : (i32) -> i32",
        f"memref.store %p, %own[%c1] : {OWN} %q = memref.load %own[%c1] : {OWN}",
        f"memref.store %p, %tile[%tid] : {TILE} gpu.barrier %q = memref.load %tile[%tid] : {TILE}",
        """%q = scf.for %k = %c0 to %c3 step %c1 iter_args(%a = %t) -> i32 {
          %b = arith.xori %a, %p : i32 scf.yield %b : i32 }""",
        f"{VECTOR} %q = llvm.extractelement %v[%i1 : i32] : vector<2xi32>",
        "%f = arith.sitofp %p : i32 to f32 %e = math.sin %f : f32 "
        "%q = arith.bitcast %e : f32 to i32",
        "%q, %valid = gpu.shuffle xor %p, %i0, %i32 : i32",
    ],
)
def test_poison_is_followed_and_harmless_once_discarded(path):
    choice = "%safe = arith.cmpi eq, %guard, %i0 : i32 %keeps = arith.ori %fits, %safe : i1"
    body = f"{POISON}{path}\n{choice} %r = arith.select %keeps, %q, %i0 : i32\n{STORE}"
    parts = {"private": f"%own: {OWN}", "workgroup": f"%tile: {TILE}", "functions": FUNCTIONS}
    kernel = Kernel("gfx942", body, "%out: memref<?xi32>, %guard: i32", check=True, **parts)
    kernel.launch(1, 64, zeros(64), np.int32(1))
    assert "use of poison" in finding(kernel, 1, 64, zeros(64), np.int32(0)).message


@pytest.mark.parametrize("target", BOTH_VENDORS)
@pytest.mark.parametrize(
    ("use", "what"),
    [
        (
            f"%b = arith.cmpi eq, %p, %i4 : i32 scf.if %b {{ {STORE.replace('%r', '%t')} }}",
            "a branch",
        ),
        (
            "%at = arith.index_cast %p : i32 to index %r = memref.load %out[%at] : memref<?xi32>",
            "the address",
        ),
        ("%r = arith.divui %t, %p : i32", "a divisor"),
        ("%r = memref.atomic_rmw addi %p, %out[%c0] : (i32, memref<?xi32>) -> i32", "an atomic"),
        ('gpu.printf "%d", %p : i32', "a print"),
    ],
)
def test_each_kind_of_use(target, use, what):
    body = f"%p = arith.shrui %i1, %by : i32\n{use}"
    kernel = Kernel(target, body, "%out: memref<?xi32>, %by: i32", check=True)
    kernel.launch(1, 1, zeros(2), np.int32(0))
    assert f"use of poison: {what}" in finding(kernel, 1, 1, zeros(2), np.int32(32)).message


@pytest.mark.parametrize(
    "discard",
    [
        f"{VECTOR} %r = llvm.extractelement %v[%i0 : i32] : vector<2xi32>",
        "%b = arith.cmpi eq, %p, %i4 : i32 %a = arith.andi %fits, %b : i1 "
        "%r = arith.extui %a : i1 to i32",
        "%r = llvm.freeze %p : i32",
        "%r = scf.if %fits -> i32 { scf.yield %p : i32 } else { scf.yield %t : i32 }",
    ],
)
def test_poison_that_goes_nowhere(discard):
    assert Kernel("sm_90", f"{POISON}{discard}\n{STORE}", check=True).launch(1, 64, zeros(64)).size


def test_a_masked_store_uses_only_the_lanes_that_are_on():
    body = f"""%p = arith.shli %i1, %i40 : i32 {VECTOR}
    %mask = vector.create_mask %lanes : vector<2xi1>
    vector.maskedstore %out[%c0], %mask, %v : memref<?xi32>, vector<2xi1>, vector<2xi32>"""
    kernel = Kernel("sm_90", body, "%out: memref<?xi32>, %lanes: index", check=True)
    kernel.launch(1, 1, zeros(2), np.int64(1))
    assert "use of poison" in finding(kernel, 1, 1, zeros(2), np.int64(2)).message


@pytest.mark.parametrize("target", BOTH_VENDORS)
def test_private_memory_must_be_written_in_each_block(target):
    body = f"""%first = arith.cmpi eq, %bid, %c0 : index
    scf.if %first {{ memref.store %t, %own[%c1] : {OWN} }}
    %all = vector.load %own[%c0] : {OWN}, vector<4xi32>
    %r = vector.extract %all[1] : i32 from vector<4xi32>
    memref.store %r, %out[%bid] : memref<?xi32>"""
    kernel = Kernel(target, body, check=True, private=f"%own: {OWN}")
    kernel.launch(1, 1, zeros(2))
    error = finding(kernel, 2, 1, zeros(2))
    assert error.message.startswith("uninitialised private memory: a store by thread (0, 0, 0) of")
    assert error.notes[0].location.line == kernel.line_of("vector.load")


def test_a_copy_moves_what_is_unwritten():
    body = """%a = llvm.alloca %i2 x i32 : (i32) -> !llvm.ptr
    %b = llvm.alloca %i2 x i32 : (i32) -> !llvm.ptr
    llvm.store %t, %a : i32, !llvm.ptr
    "llvm.intr.memcpy"(%b, %a, %i8) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
    %at = llvm.getelementptr %b[%t] : (!llvm.ptr, i32) -> !llvm.ptr, i32
    %r = llvm.load %at : !llvm.ptr -> i32"""
    kernel = Kernel("sm_90", f"{body}\n{STORE}", check=True)
    kernel.launch(1, 1, zeros(2))
    assert "uninitialised private memory" in finding(kernel, 1, 2, zeros(2)).message


def test_a_value_from_an_absent_lane_may_pass_through_others():
    body = f"""%a = nvvm.shfl.sync down %m1, %t, %i2, %i31 : i32 -> i32 %b = arith.addi %t, %a : i32
    %c = nvvm.shfl.sync down %m1, %b, %i1, %i31 : i32 -> i32 %r = arith.addi %b, %c : i32
    %leads = arith.cmpi eq, %t, %i0 : i32 scf.if %leads {{ {STORE} }}"""
    kernel = Kernel("sm_90", body, check=True)
    assert kernel.launch(1, 4, zeros(1))[0] == 6
    error = finding(kernel, 1, 3, zeros(1))
    assert error.message.startswith("absent lane: a store by thread (0, 0, 0)")
    assert error.notes[0].location.line == kernel.line_of("%a = ")


def test_amd_defines_a_permutation_from_an_absent_lane_but_not_its_register():
    permutes = Kernel(
        "gfx942", f"%r = rocdl.ds_bpermute %i20, %i7 : (i32, i32) -> i32\n{STORE}", check=True
    )
    assert not permutes.launch(1, 4, zeros(4)).any()
    reads = Kernel(
        "gfx942", f"%r = rocdl.readlane %t, %i5 : (i32, i32) -> i32\n{STORE}", check=True
    )
    assert reads.launch(1, 6, zeros(6))[0] == 5
    assert "absent lane" in finding(reads, 1, 5, zeros(6)).message


def test_a_reduction_takes_the_poison_of_any_lane():
    body = f"""%by = arith.addi %t, %i28 : i32 %p = arith.shli %i1, %by : i32
    %r = nvvm.redux.sync add %p, %m1 : i32 -> i32
    %leads = arith.cmpi eq, %t, %i0 : i32 scf.if %leads {{ {STORE} }}"""
    kernel = Kernel("sm_90", body, check=True)
    assert kernel.launch(1, 3, zeros(1))[0] == 7 << 28
    assert "use of poison" in finding(kernel, 1, 5, zeros(1)).message
