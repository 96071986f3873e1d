"""Conversions of the floats that LLVM can only store, against xDSL's exact encodings."""

import numpy as np
import pytest
from xdsl.dialects import builtin

import xgpu

PROGRAM = """
func.func @main(%wide: memref<?x{wide}>, %codes: memref<?xi8>, %back: memref<?xf32>) {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %wide, %c0 : memref<?x{wide}>
  gpu.launch blocks(%x, %y, %z) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {{
    scf.for %i = %c0 to %n step %c1 {{
      %number = memref.load %wide[%i] : memref<?x{wide}>
      %small = arith.truncf %number : {wide} to {small}
      %code = arith.bitcast %small : {small} to i{bits}
      %byte = {extend}
      memref.store %byte, %codes[%i] : memref<?xi8>
      %again = arith.extf %small : {small} to f32
      memref.store %again, %back[%i] : memref<?xf32>
    }}
    gpu.terminator
  }}
  return
}}
"""


@pytest.mark.parametrize(
    ("name", "wide"),
    [("f8E5M2", "f32"), ("f8E4M3FN", "f64"), ("f8E4M3FNUZ", "f32"), ("f4E2M1FN", "f32")],
)
def test_every_number_and_every_tie(name, wide):
    small, dtype = getattr(builtin, name), {"f32": np.float32, "f64": np.float64}[wide]
    exact = np.array([small.decode_bits(code) for code in range(2**small.bitwidth)], dtype)
    finite = np.unique(exact[np.isfinite(exact)])
    finite = np.append(finite, 2 * finite[-1] - finite[-2])
    ties = (finite[1:] + finite[:-1]) / 2
    near = [np.nextafter(ties, dtype(side)) for side in (-np.inf, np.inf)]
    numbers = np.concatenate([exact, ties, *near, [1e30, -1e30, -1e-30, np.inf]], dtype=dtype)
    extend = "arith.bitcast %code : i8" if small.bitwidth == 8 else "arith.extui %code : i4"
    text = PROGRAM.format(wide=wide, small=name, bits=small.bitwidth, extend=f"{extend} to i8")
    codes, back = np.zeros(len(numbers), np.int8), np.zeros(len(numbers), np.float32)
    xgpu.compile(text, target="gfx942").run("main", numbers, codes, back, device="sim")

    wanted = np.array([small.unpack(small.pack([float(x)]), 1)[0] for x in numbers])
    np.testing.assert_array_equal(back, wanted)
    np.testing.assert_array_equal([small.decode_bits(c) for c in codes.tobytes()], wanted)
    assert (np.signbit(back) == np.signbit(wanted))[wanted == 0].all()


@pytest.mark.parametrize(
    ("name", "normal_codes"),
    [
        ("f8E5M2", [*range(0x04, 0x7C), *range(0x84, 0xFC)]),
        ("f8E4M3FN", [*range(0x08, 0x7F), *range(0x88, 0xFF)]),
        ("f8E4M3FNUZ", [*range(0x08, 0x80), *range(0x88, 0x100)]),
        ("f8E8M0FNU", [*range(0xFF)]),
    ],
)
def test_isnormal_of_every_code(name, normal_codes):
    text = f"""
    gpu.module @device {{
      gpu.func @k(%normal: memref<256xi1>) kernel {{
        %i = gpu.thread_id x
        %code = arith.index_cast %i : index to i8
        %small = arith.bitcast %code : i8 to {name}
        %is = math.isnormal %small : {name}
        memref.store %is, %normal[%i] : memref<256xi1>
        gpu.return
      }}
    }}"""
    normal = np.zeros(256, bool)
    xgpu.compile(text, "sm_90").kernels["k"].launch(1, 256, normal, device="sim")
    assert np.flatnonzero(normal).tolist() == normal_codes
