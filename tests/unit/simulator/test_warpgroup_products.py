"""The nvgpu dialect's tensor copies and warpgroup products, in each layout that they take."""

import numpy as np
import pytest

import xgpu

STRIP = 64
"""The f16 elements in 128 bytes, which is the width of each box."""
SPACE = "#gpu.address_space<workgroup>"


def staged(name, shape, transposed, start):
    """Code that copies a matrix to shared memory a strip at a time, and describes it."""
    rows, columns = shape[::-1] if transposed else shape
    box = f"memref<{rows}x{STRIP}xf16, {SPACE}>"
    whole = f"memref<{shape[0]}x{shape[1]}xf16, {SPACE}>"
    map = f"""!nvgpu.tensormap.descriptor<tensor = {box}, swizzle = swizzle_128b, l2promo = none,
        oob = zero, interleave = none>"""
    copies = "".join(
        f"""%{name}_column{first} = arith.constant {first} : index
        %{name}_at{first} = arith.constant {start + 2 * rows * first} : index
        %{name}_box{first} = memref.view %shared[%{name}_at{first}][] : !bytes to {box}
        nvgpu.tma.async.load %{name}[%{name}_column{first}, %c0], %full[%c0] to %{name}_box{first},
            predicate = %is_first : {map}, !barrier -> {box}
        """
        for first in range(0, columns, STRIP)
    )
    descriptor = f"!nvgpu.warpgroup.descriptor<tensor = {whole}>"
    code = f"""{copies}
        %{name}_whole = memref.view %shared[%{name}_at0][] : !bytes to {whole}
        %{name}_matrix = nvgpu.warpgroup.generate.descriptor %{name}_whole, %{name}
            : {whole}, {map} -> {descriptor}"""
    return map, descriptor, code


@pytest.mark.parametrize(
    ("m", "n", "k", "transposes", "threads"),
    [
        (128, 16, 128, "", 128),
        (64, 128, 128, "transposeB,", (64, 2, 2)),
        (128, 64, 32, "transposeA, transposeB,", 256),
    ],
)
def test_the_last_warpgroup_multiplies(m, n, k, transposes, threads):
    flips_a, flips_b = "A" in transposes, "B" in transposes
    a_map, a_type, a_code = staged("a", (m, k), flips_a, 0)
    b_map, b_type, b_code = staged("b", (k, n), not flips_b, 2 * m * k)
    source = f"""
    !bytes = memref<?xi8, {SPACE}>
    !barrier = !nvgpu.mbarrier.group<memorySpace = {SPACE}>
    !sum = !nvgpu.warpgroup.accumulator<fragmented = vector<{m}x{n}xf32>>
    gpu.module @kernels {{
      gpu.func @k(%a: {a_map}, %b: {b_map}, %out: memref<{m}x{n}xf32>) kernel {{
        %shared = gpu.dynamic_shared_memory : !bytes
        %c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
        %bytes = arith.constant {2 * k * (m + n)} : index
        %false = arith.constant false
        %warp = gpu.subgroup_id : index
        %lane = gpu.lane_id
        %either = arith.ori %warp, %lane : index
        %is_first = arith.cmpi eq, %either, %c0 : index
        %full = nvgpu.mbarrier.create -> !barrier
        nvgpu.mbarrier.init %full[%c0], %c1, predicate = %is_first : !barrier
        nvvm.fence.mbarrier.init
        gpu.barrier
        nvgpu.mbarrier.arrive.expect_tx %full[%c0], %bytes, predicate = %is_first : !barrier
        {a_code}
        {b_code}
        nvgpu.mbarrier.try_wait.parity %full[%c0], %false, %bytes : !barrier
        %first_warp = arith.constant {np.prod(threads) // 32 - 4} : index
        %is_last = arith.cmpi uge, %warp, %first_warp : index
        scf.if %is_last {{
          %zero = nvgpu.warpgroup.mma.init.accumulator -> !sum
          %sum = nvgpu.warpgroup.mma %a_matrix, %b_matrix, %zero {{{transposes} waitGroup = 0}}
              : {a_type}, {b_type}, !sum -> !sum
          nvgpu.warpgroup.mma.store %sum, %out : !sum to memref<{m}x{n}xf32>
        }}
        gpu.return
      }}
    }}"""
    random = np.random.default_rng(0)
    a, b = (random.integers(-4, 5, shape).astype(np.float16) for shape in ((m, k), (k, n)))
    stored = (a.T.copy() if flips_a else a), (b if flips_b else b.T.copy())
    out = np.zeros((m, n), np.float32)
    kernel = xgpu.compile(source, "sm_90a").kernels["k"]
    kernel.launch(1, threads, *stored, out, dynamic_shared_bytes=2 * k * (m + n), check=True)
    np.testing.assert_array_equal(out, a.astype(np.float32) @ b.astype(np.float32))
