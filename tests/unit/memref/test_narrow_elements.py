"""Vector accesses find elements that do not fill their bytes where scalar accesses put them."""

import numpy as np
import pytest

import xgpu

SCALAR_STORE = """scf.for %i = %c0 to %c8 step %c1 {
  %e = vector.extract %given[%i] : !e from !v memref.store %e, %m[%i] : !m }"""
SCALAR_LOAD = """%r = scf.for %i = %c0 to %c8 step %c1 iter_args(%s = %zeros) -> !v {
  %e = memref.load %m[%i] : !m %n = vector.insert %e, %s[%i] : !e into !v scf.yield %n : !v }"""
MASKED = "!m, vector<8xi1>, !v"
INDEXED = "!m, vector<8xi32>, vector<8xi1>, !v"
LOADS = [
    "%r = vector.load %m[%c0] : !m, !v",
    "%r = affine.vector_load %m[0] : !m, !v",
    "%e0 = vector.extract %zeros[0] : !e from !v %r = vector.transfer_read %m[%c0], %e0 : !m, !v",
    f"%r = vector.maskedload %m[%c0], %all, %zeros : {MASKED} into !v",
    f"%r = vector.expandload %m[%c0], %all, %zeros : {MASKED} into !v",
    f"%r = vector.gather %m[%c0] [%steps], %all, %zeros : {INDEXED} into !v",
]
STORES = [
    "vector.store %given, %m[%c0] : !m, !v",
    "vector.transfer_write %given, %m[%c0] : !v, !m",
    f"vector.maskedstore %m[%c0], %all, %given : {MASKED}",
    f"vector.compressstore %m[%c0], %all, %given : {MASKED}",
    f"vector.scatter %m[%c0] [%steps], %all, %given : {INDEXED}",
]
PAIRS = [(SCALAR_STORE, load) for load in LOADS] + [(store, SCALAR_LOAD) for store in STORES]


def source(bits, accesses):
    constants = " ".join(f"%c{n} = arith.constant {n} : index" for n in (0, 1, 8))
    rows = "\n".join(
        f"""scf.execute_region {{ %row = arith.constant {row} : index %m = memref.alloca() : !m
          {store} {load}
          %wide = arith.extui %r : !v to vector<8xi32>
          vector.store %wide, %out[%row, %c0] : memref<?x8xi32>, vector<8xi32> scf.yield }}"""
        for row, (store, load) in enumerate(accesses)
    )
    return f"""!e = i{bits} !v = vector<8xi{bits}> !m = memref<8xi{bits}>
    gpu.module @m {{ gpu.func @k(%in: vector<8xi32>, %out: memref<?x8xi32>) kernel {{ {constants}
      %given = arith.trunci %in : vector<8xi32> to !v %zeros = arith.constant dense<0> : !v
      %all = arith.constant dense<true> : vector<8xi1>
      %steps = arith.constant dense<[0, 1, 2, 3, 4, 5, 6, 7]> : vector<8xi32>
      {rows} gpu.return }} }}"""


@pytest.mark.parametrize("target", ["sm_90", "gfx942"])
@pytest.mark.parametrize("bits", [1, 4, 12, 24])
def test_every_access_agrees_with_scalar_ones(bits, target):
    given = np.random.default_rng(bits).integers(0, 2**bits, 8, np.int32)
    program, out = xgpu.compile(source(bits, PAIRS), target), np.zeros((len(PAIRS), 8), np.int32)
    program.kernels["k"].launch(1, 1, given, out, check=True)
    assert out.tolist() == [given.tolist()] * len(PAIRS)
    assert program.assembly


def test_a_cast_to_a_packed_vector_is_refused():
    cast = "%whole = vector.type_cast %m : !m to memref<!v> %r = memref.load %whole[] : memref<!v>"
    with pytest.raises(xgpu.Error, match=r":\d+:\d+: error: a memref pads each i4"):
        xgpu.compile(source(4, [(SCALAR_STORE, cast)]), "sm_90")
