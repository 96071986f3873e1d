"""Checks a Triton kernel, which needs an atomic update and has none, with no GPU."""

import sys

import numpy as np
import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget

import xgpu


@triton.jit
def count(values, bins, block: tl.constexpr):
    index = tl.load(values + tl.program_id(0) * block + tl.arange(0, block))
    tl.store(bins + index, tl.load(bins + index) + 1)


signature = {"values": "*i32", "bins": "*i32", "block": "constexpr"}
source = triton.compiler.ASTSource(count, signature, {"block": 256})
built = triton.compile(source, GPUTarget("hip", "gfx942", 64))
kernel = xgpu.compile(built.asm["llir"], "gfx942").kernels["count"]

values, bins = np.arange(512, dtype=np.int32) % 16, np.zeros(16, np.int32)
scratch = np.zeros(1, np.uint8)
try:
    kernel.launch(
        2,
        64 * built.metadata.num_warps,
        *(values, bins, scratch, scratch),
        dynamic_shared_bytes=built.metadata.shared,
        check=True,
    )
except xgpu.Error as error:
    sys.exit(str(error))
