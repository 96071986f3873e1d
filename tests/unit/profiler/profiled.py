"""Profiles a kernel that is given as its body."""

import numpy as np

import xgpu

SIZE = 8192
BUFFER = f"memref<{SIZE}xf32>"
TILE = "memref<4096xf32, #gpu.address_space<workgroup>>"
VENDORS = ("sm_90", "gfx942", "gfx1100")
FIRST_LINE = 7


def aligned(values, dtype=np.float32, skipped=0):
    """`values`, starting `skipped` elements past a multiple of 256 bytes."""
    memory = np.zeros(len(values) + 256, dtype)
    array = memory[-memory.ctypes.data % 256 // memory.itemsize + skipped :][: len(values)]
    array[:] = values
    return array


def source_of(body, functions=""):
    """In `body`, `%t` is the thread's index, and `%n` its element of `numbers`."""
    constants = " ".join(f"%c{n} = arith.constant {n} : index" for n in (0, 1, 2, 3, 4, 8, 32))
    body = body.strip().replace("BUFFER", BUFFER).replace("TILE", TILE)
    parameters = f"%a: {BUFFER}, %o: {BUFFER}, %numbers: memref<64xi32>"
    return f"""gpu.module @m {{ {functions.replace("BUFFER", BUFFER)}
  gpu.func @k({parameters}) workgroup(%tile: {TILE}) kernel {{
    {constants} %one = arith.constant 1.0 : f32
    %t = gpu.thread_id x
    %number = memref.load %numbers[%t] : memref<64xi32>
    %n = arith.index_cast %number : i32 to index
    {body}
    gpu.return
  }}
}}"""


def kernel_of(body, target, functions=""):
    return xgpu.compile(source_of(body, functions), target).kernels["k"]


def profile_of(kernel, numbers, skipped=0):
    """One block, with a thread for each of `numbers`."""
    a, o = (aligned(np.ones(SIZE), skipped=skipped) for _ in range(2))
    return kernel.profile(1, len(numbers), a, o, aligned([*numbers, *[0] * 64][:64], np.int32))


def width_of(target):
    return 64 if target.startswith("gfx9") else 32
