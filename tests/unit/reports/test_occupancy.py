"""The occupancy model against LLVM, ptxas and NVIDIA's calculator."""

import itertools
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from xgpu.backend import toolchain
from xgpu.backend.codegen import CodegenOptions, MachineCode
from xgpu.targets import AMD, CHIPS, NVIDIA
from xgpu.targets.chips import SIMDS
from xgpu.targets.occupancy import occupancy

AMD_CHIPS = [chip for chip in CHIPS.values() if chip.vendor == AMD]
NVIDIA_CHIPS = [chip for chip in CHIPS.values() if chip.vendor == NVIDIA]


def amd_kernel(number, threads, vector, scalar, lds):
    use = f'call void asm sideeffect "; $0", "v"(ptr addrspace(3) @lds{number})' if lds else ""
    return f"""
@lds{number} = internal addrspace(3) global [{lds or 1} x i8] poison
define amdgpu_kernel void @k{number}() "amdgpu-flat-work-group-size"="{threads},{threads}" {{
  {use}
  call void asm sideeffect "", "~{{v{vector - 1}}},~{{s{scalar - 1}}}"()
  ret void
}}"""


def amd_cases(chip, width):
    """Each resource alone, around the steps of its granule, and then mixtures."""
    # LLVM does not round workgroup memory up as the hardware does.
    step = chip.multiprocessor.workgroup_granule
    most = chip.max_workgroup_bytes // step
    yield from ((width, vector, 8, 0) for vector in (4, 25, 41, 65, 81, 97, 121, 145, 169, 256))
    yield from ((256, 4, scalar, 0) for scalar in (72, 80, 90, 100))
    yield from (
        (256, 4, 8, (most // part + extra) * step) for part in (2, 3, 7) for extra in (0, 1)
    )
    yield from ((threads, 4, 8, 0) for threads in (2 * width, 3 * width - 1, 320, 704, 1024))
    draw = random.Random(chip.name)
    for _ in range(12):
        threads = draw.choice((64, 96, 128, 192, 256, 448, 512))
        lds = draw.randint(0, most // 3) * step
        yield threads, draw.randint(4, 128), draw.randint(8, 96), lds


@pytest.mark.parametrize(
    ("chip", "width"),
    [(chip, chip.subgroup_size) for chip in AMD_CHIPS]
    + [(CHIPS["gfx1030"], 64), (CHIPS["gfx1100"], 64)],
    ids=str,
)
def test_amd_agrees_with_llvm(chip, width):
    cases = list(amd_cases(chip, width))
    text = "".join(amd_kernel(number, *case) for number, case in enumerate(cases))
    features = ("+wavefrontsize64",) if width != chip.subgroup_size else ()
    resources = MachineCode(text, chip, CodegenOptions(opt_level=1, features=features)).resources
    limits = set()
    for number, (threads, _, _, lds) in enumerate(cases):
        used = resources[f"k{number}"]
        assert used.workgroup_bytes == lds
        found = occupancy(
            chip,
            threads,
            used.registers,
            used.workgroup_bytes,
            scalar_registers=used.scalar_registers,
            subgroup_size=width,
        )
        limits.update(found.limited_by)
        if -(-found.subgroups // SIMDS) != used.occupancy:
            # For registers alone, LLVM counts waves that do not make up a whole block.
            waves = -(-threads // width)
            assert found.blocks == used.occupancy * SIMDS // waves, (cases[number], used, found)
            assert any("registers" in limit for limit in found.limited_by), (used, found)
    assert {"registers", "workgroup memory", "block size"} <= limits


def test_amd_allocates_workgroup_memory_in_granules():
    assert [occupancy(CHIPS["gfx942"], 256, 8, size).blocks for size in (21504, 21505)] == [3, 2]


CALCULATOR = r"""
#include <cstdio>
#include <cuda_occupancy.h>

int main() {
  cudaOccDeviceProp device;
  cudaOccFuncAttributes kernel;
  cudaOccDeviceState state;
  cudaOccResult result;
  device.maxThreadsPerBlock = kernel.maxThreadsPerBlock = 1024;
  device.regsPerBlock = device.regsPerMultiprocessor = 65536;
  device.warpSize = 32;
  device.sharedMemPerBlock = 48 * 1024;
  device.numSms = 1;
  kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  int sm, threads;
  while (scanf("%d %d %zu %zu %d %d %zu %d", &sm, &device.maxThreadsPerMultiprocessor,
               &device.sharedMemPerMultiprocessor, &device.sharedMemPerBlockOptin, &threads,
               &kernel.numRegs, &kernel.maxDynamicSharedSizeBytes, &kernel.numBlockBarriers) == 8) {
    device.computeMajor = sm / 10;
    device.computeMinor = sm % 10;
    device.reservedSharedMemPerBlock = sm >= 80 ? 1024 : 0;
    if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, threads,
                                                kernel.maxDynamicSharedSizeBytes))
      return 1;
    printf("%d %d %d %d %d %d\n", result.activeBlocksPerMultiprocessor, result.blockLimitWarps,
           result.blockLimitRegs, result.blockLimitSharedMem, result.blockLimitBlocks,
           result.blockLimitBarriers);
  }
}
"""
FACTORS = ("block size", "registers", "workgroup memory", "resident blocks", "barriers")


@pytest.fixture(scope="module")
def calculator(tmp_path_factory):
    wheels = [path for each in sys.path for path in Path(each).glob("nvidia/*/include")]
    folders = [*wheels, Path("/usr/local/cuda/include")]
    folder = next((each for each in folders if (each / "cuda_occupancy.h").exists()), None)
    if folder is None or shutil.which("g++") is None:
        pytest.skip("needs g++, and cuda_occupancy.h from xgpu[cuda] or the CUDA toolkit")
    program = tmp_path_factory.mktemp("calculator") / "calculator"
    command = ["g++", "-x", "c++", "-", "-I", folder, "-o", program]
    subprocess.run(command, input=CALCULATOR, text=True, check=True)
    return program


@pytest.mark.parametrize("chip", NVIDIA_CHIPS, ids=str)
def test_nvidia_agrees_with_its_calculator(calculator, chip):
    unit, most = chip.multiprocessor, chip.max_workgroup_bytes
    cases = list(
        itertools.product(
            (1, 32, 33, 96, 128, 160, 256, 416, 768, 1024),
            (4, 24, 32, 33, 41, 64, 65, 129, 168, 255),
            (0, 1, 2049, 5000, 12700, 48 * 1024, most // 2, most, most + 1),
            (0, 1, 3, 16),
        )
    )
    device = f"{chip.sm} {unit.subgroups * 32} {unit.workgroup_bytes} {most}"
    given = "".join(f"{device} {' '.join(map(str, case))}\n" for case in cases)
    run = subprocess.run([calculator], input=given, text=True, capture_output=True, check=True)
    for case, line in zip(cases, run.stdout.splitlines(), strict=True):
        blocks, *limits = map(int, line.split())
        found = occupancy(chip, *case[:3], barriers=case[3])
        assert found.blocks == blocks, case
        if found.fraction < 1:
            named = {name for name, limit in zip(FACTORS, limits, strict=True) if limit == blocks}
            assert set(found.limited_by) == named, case


@pytest.mark.skipif(toolchain.PTXAS.find() is None, reason="needs ptxas")
@pytest.mark.parametrize("chip", [c for c in NVIDIA_CHIPS if not c.sm_suffix], ids=str)
def test_ptxas_has_the_same_limits_on_blocks_and_warps(chip, tmp_path):
    """The calculator is told the second of these."""
    unit = chip.multiprocessor
    requests = {
        "most_blocks": (32, unit.blocks),
        "most_warps": (128, unit.subgroups // 4),
        "extra_block": (32, unit.blocks + 1),
        "extra_warps": (128, unit.subgroups // 4 + 1),
    }
    (tmp_path / "k.ptx").write_text(
        f".version 9.0\n.target {chip}\n.address_size 64\n"
        + "".join(
            f".entry {name}() .maxntid {threads} .minnctapersm {blocks} {{ ret; }}\n"
            for name, (threads, blocks) in requests.items()
        )
    )
    warnings = toolchain.PTXAS.run([f"--gpu-name={chip}", "k.ptx"], tmp_path, None)
    assert [name for name in requests if name in warnings] == ["extra_block", "extra_warps"]
