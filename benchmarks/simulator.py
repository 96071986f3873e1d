"""
Times a block reduction on xgpu's simulator, with and without checks, and on Numba's.

    python benchmarks/simulator.py  # needs `pip install numba`

Both sum 256 numbers in each block by halving, in workgroup memory, with nine barriers. Numba's
simulator takes a Python thread for each GPU thread, so the grid on which both run is small. xgpu
also runs a large one, on which a call's fixed cost does not hide that of the checks. A time is that
of a whole call, after the first, and the best of several.
"""

import argparse
import os
import platform
import time
from collections.abc import Callable

import numpy as np

import xgpu

BLOCK = 256

SOURCE = """
!tile = memref<256xf32, #gpu.address_space<workgroup>>

func.func @reduce(%x: memref<?xf32>, %sums: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %c128 = arith.constant 128 : index
  %c256 = arith.constant 256 : index
  %blocks = memref.dim %sums, %c0 : memref<?xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %blocks, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c256, %sy = %c1, %sz = %c1)
             workgroup(%tile: !tile) {
    %first = arith.muli %bx, %c256 : index
    %i = arith.addi %first, %tx : index
    %value = memref.load %x[%i] : memref<?xf32>
    memref.store %value, %tile[%tx] : !tile
    gpu.barrier
    scf.for %round = %c0 to %c8 step %c1 {
      %half = arith.shrui %c128, %round : index
      %adds = arith.cmpi ult, %tx, %half : index
      scf.if %adds {
        %partner = arith.addi %tx, %half : index
        %own = memref.load %tile[%tx] : !tile
        %other = memref.load %tile[%partner] : !tile
        %sum = arith.addf %own, %other : f32
        memref.store %sum, %tile[%tx] : !tile
      }
      gpu.barrier
    }
    %leads = arith.cmpi eq, %tx, %c0 : index
    scf.if %leads {
      %total = memref.load %tile[%c0] : !tile
      memref.store %total, %sums[%bx] : memref<?xf32>
    }
    gpu.terminator
  }
  return
}
"""

Reduction = Callable[[np.ndarray, np.ndarray], object]


def with_numba() -> Reduction:
    os.environ["NUMBA_ENABLE_CUDASIM"] = "1"
    from numba import float32

    # The simulator swaps this global for its own while a kernel runs.
    global cuda
    from numba import cuda

    @cuda.jit
    def kernel(x, sums):
        tile = cuda.shared.array(BLOCK, float32)
        tx = cuda.threadIdx.x
        tile[tx] = x[cuda.blockIdx.x * BLOCK + tx]
        cuda.syncthreads()
        for round in range(8):
            half = 128 >> round
            if tx < half:
                tile[tx] += tile[tx + half]
            cuda.syncthreads()
        if tx == 0:
            sums[cuda.blockIdx.x] = tile[0]

    return lambda x, sums: kernel[len(sums), BLOCK](x, sums)


def with_xgpu(target: str, *, check: bool) -> Reduction:
    program = xgpu.compile(SOURCE, target=target)
    return lambda x, sums: program.run("reduce", x, sums, device="sim", check=check)


def measure(name: str, reduce: Reduction, blocks: int, repeats: int) -> float:
    """Prints a row of the table, and gives the seconds of a later call."""
    x = np.random.default_rng(0).random(blocks * BLOCK, np.float32)
    times: list[float] = []
    for _ in range(1 + repeats):
        sums = np.zeros(blocks, np.float32)
        start = time.perf_counter()
        reduce(x, sums)
        times.append(time.perf_counter() - start)
        np.testing.assert_allclose(sums, x.reshape(blocks, BLOCK).sum(1), rtol=1e-5)
    best = min(times[1:])
    print(f"| {name} | {x.size:,} | {times[0]:.2f} | {best * 1e3:,.1f} |")
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.strip().partition("\n")[0])
    parser.add_argument("--blocks", type=int, default=16, help="for both simulators")
    parser.add_argument("--large-blocks", type=int, default=4096, help="for xgpu alone")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    try:
        numba = with_numba()
    except ImportError:
        parser.exit(1, "this benchmark compares with Numba: pip install numba\n")

    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| simulator | threads | first call, s | later call, ms |")
    print("|---|--:|--:|--:|")
    peer = measure("Numba", numba, options.blocks, options.repeats)
    verdicts: list[str] = []
    for target in ("sm_90", "gfx942"):
        plain, checked, large, large_checked = (
            measure(name, with_xgpu(target, check=check), blocks, options.repeats)
            for blocks in (options.blocks, options.large_blocks)
            for name, check in ((f"xgpu, {target}", False), (f"xgpu, {target}, checked", True))
        )
        verdicts.append(
            f"{target}: {peer / plain:,.0f} times as fast as Numba, and {peer / checked:,.0f} with "
            f"checks. On the large grid, they take {large_checked / large:.1f} times as long."
        )
    print("", *verdicts, sep="\n")


if __name__ == "__main__":
    main()
