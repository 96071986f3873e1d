"""A kernel computes the same on the simulator with each of MLIR's optional passes as without."""

from random import Random

import numpy as np
import pytest
from passes.random_functions import LLVMFunction, MemrefFunction, random_module

import xgpu
from xgpu.compiler.pipeline_syntax import parse_pipeline


def after(text, passes):
    return str(xgpu.Pipeline.of(*parse_pipeline(passes)).run(text))


def launched(text, *arrays, chip="sm_90", threads=32):
    arrays = [array.copy() for array in arrays]
    kernel = xgpu.compile(text, chip, optimize=False).kernels["k"]
    kernel.launch(1, threads, *arrays, device="sim")
    return arrays[-1]


@pytest.mark.parametrize("kind", [LLVMFunction, MemrefFunction])
@pytest.mark.parametrize("seed", [2, 3])
def test_inlining_and_promotion_keep_the_values_of_random_functions(kind, seed):
    text, out = random_module(kind, Random(seed)), np.zeros(32, np.int32)
    expected = launched(text, out)
    assert len(set(expected)) > 1
    promoted = after(text, "inline,sroa,mem2reg,int-range-optimizations")
    assert "call" not in promoted
    assert "memref.alloca" not in promoted
    for changed in (promoted, after(text, "sroa,mem2reg,inline{default-pipeline=}")):
        np.testing.assert_array_equal(launched(changed, out), expected)


def test_the_division_of_halves_is_as_exact_as_before():
    text = """gpu.module @m {
    gpu.func @k(%a: memref<1024xf16>, %b: memref<1024xf16>, %out: memref<1024xf16>) kernel {
      %id = gpu.thread_id x
      %x = memref.load %a[%id] : memref<1024xf16>
      %y = memref.load %b[%id] : memref<1024xf16>
      %q = llvm.fdiv %x, %y : f16
      memref.store %q, %out[%id] : memref<1024xf16>
      gpu.return
    } }"""
    a, b = (
        np.random.default_rng(0).integers(2**16, size=(2, 1024), dtype=np.uint16).view(np.float16)
    )
    special = np.array([0, -0.0, np.inf, -np.inf, np.nan, 1, 6e-8, 65504], np.float16)
    a[:64], b[:64] = np.repeat(special, 8), np.tile(special, 8)
    changed = after(text, "llvm-optimize-for-nvvm-target")
    assert "fdiv" not in changed
    with np.errstate(all="ignore"):
        np.testing.assert_array_equal(launched(changed, a, b, a, threads=1024), a / b)


def test_decomposed_memrefs_reach_the_same_elements():
    view = "memref<2x3xi32, strided<[?, 2], offset: ?>>"
    text = f"""func.func @f(%in: memref<?x?xi32>, %out: memref<2x3xi32>) {{
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c3 = arith.constant 3 : index
      gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
                 threads(%x, %y, %z) in (%sx = %c2, %sy = %c3, %sz = %c1) {{
        %view = memref.subview %in[%c1, 2] [2, 3] [3, 2] : memref<?x?xi32> to {view}
        %value = memref.load %view[%x, %y] : {view}
        memref.store %value, %out[%x, %y] : memref<2x3xi32>
        gpu.terminator
      }}
      return
    }}"""
    source, out = np.arange(56, dtype=np.int32).reshape(7, 8), np.zeros((2, 3), np.int32)
    changed = after(text, "gpu-decompose-memrefs")
    assert "subview" not in changed
    xgpu.compile(changed, "sm_90").run("f", source, out, device="sim")
    np.testing.assert_array_equal(out, source[1:5:3, 2:7:2])
