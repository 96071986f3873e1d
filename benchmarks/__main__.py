"""
Compares xgpu with MLIR 22 and nvcc, and prints Markdown. By default it does all that it can.

  kernels  check each compiler's kernels on a GPU, and time them there
  matmul   check the Hopper matrix product on a GPU, and time it beside cuBLAS
  launch   time launches beside CuPy, on an idle driver if there is no GPU
  compile  time compiling
  start    time whole runs of xgpu-opt beside an empty run of xdsl-opt
  static   count registers and instructions
  counters count what each compiler's kernels execute, with the profiler
  profile  time profiled runs beside checked ones
  peers    only write the peers' PTX to the file of --carried, for a machine that lacks them
"""

import argparse
import os
import platform
import sys
from pathlib import Path

import xgpu
from benchmarks.compile_time import print_compile_times
from benchmarks.counters import print_counters, print_profile_times
from benchmarks.hopper_matmul import print_matmul_times
from benchmarks.kernel_time import print_kernel_times
from benchmarks.kernels.workloads import WORKLOADS
from benchmarks.launch_time import print_launch_times
from benchmarks.launches import Case
from benchmarks.peers import save_peers
from benchmarks.programs import describe_programs
from benchmarks.start_up import print_start_up
from benchmarks.static import print_static
from xgpu.devices.cuda import Cuda
from xgpu.targets import NVIDIA, find_chip
from xgpu.tools.console import run_command

_PARTS = ("kernels", "matmul", "launch", "compile", "start", "static", "counters", "profile")


def main(arguments: list[str]) -> int:
    flags = _parse(arguments)
    cases = [Case(name, flags.size) for name in flags.only]
    try:
        gpu = Cuda.find()
    except xgpu.Error as error:
        gpu, device = None, f"No GPU: {error.message}"
    else:
        name = gpu.call("cuDeviceGetName", 256, gpu.call("cuDeviceGet", gpu.number))
        device = name.partition(b"\0")[0].decode()
    chips = flags.chip or ["sm_90" if gpu is None else gpu.chip, "gfx942"]
    nvidia_chips = [chip for chip in chips if find_chip(chip).vendor == NVIDIA]
    if "peers" in flags.parts:
        gaps = {str(gap) for c in nvidia_chips for gap in save_peers(cases, c, flags.carried)}
        print(f"wrote {flags.carried}", *(f"missing: {gap}" for gap in sorted(gaps)), sep="\n")
        return 1 if gaps else 0

    print(f"{device}. {_processor()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}.")
    print(f"Python {platform.python_version()}, {describe_programs()}.\n", flush=True)
    is_right = True
    if "kernels" in flags.parts and gpu is not None:
        is_right = print_kernel_times(cases, gpu.chip, flags.carried, flags.seconds)
    if "matmul" in flags.parts and gpu is not None:
        is_right &= print_matmul_times(gpu.chip, flags.size, flags.seconds)
    if "launch" in flags.parts:
        print_launch_times(gpu)
    for chip in nvidia_chips if "compile" in flags.parts else ():
        print_compile_times(cases, chip)
    if "start" in flags.parts:
        print_start_up()
    for chip in chips if "static" in flags.parts else ():
        print_static(cases, chip, flags.carried)
    for chip in chips if "counters" in flags.parts else ():
        print_counters(cases, chip)
    for chip in chips if "profile" in flags.parts else ():
        print_profile_times(flags.only, chip)
    return 0 if is_right else 1


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m benchmarks", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    add = parser.add_argument
    add("parts", nargs="*", default=_PARTS, metavar="PART")
    add("--only", nargs="+", choices=WORKLOADS, default=WORKLOADS, metavar="WORKLOAD")
    add("--chip", action="append", help="by default the GPU's or sm_90, and gfx942")
    add(
        "--carried", type=Path, default=Path("build/peers.json"), metavar="FILE", help="%(default)s"
    )
    add("--size", choices=("full", "small"), default="full", help="of the workloads: %(default)s")
    add("--seconds", type=float, default=3600, help="for each part on a GPU: %(default)s")
    flags = parser.parse_args(arguments)
    for part in set(flags.parts) - {*_PARTS, "peers"}:
        parser.error(f"there is no part '{part}'")
    return flags


def _processor() -> str:
    described = Path("/proc/cpuinfo")
    lines = described.read_text().splitlines() if described.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.machine())


if __name__ == "__main__":
    sys.exit(run_command(lambda: main(sys.argv[1:])))
