"""The profiler's counters for each compiler's LLVM IR, and the time that profiling takes."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

import numpy as np

import xgpu
from benchmarks.kernels.workloads import WORKLOADS
from benchmarks.launches import Buffer, Case, Field, Site, groups
from benchmarks.own import AHEAD_OF_TIME, SPECIALISED, own_builds
from benchmarks.peers import MLIR, MLIR_BEST, TWINS, mlir_bitcode, twin_fields
from benchmarks.programs import Gap, find_program, run_program
from benchmarks.tables import mean, print_table, ratio
from xgpu.api.profile import COUNTERS, Counts, heading_of
from xgpu.targets import NVIDIA, find_chip

CLANG = "clang"
SAMPLE = 4
"""The blocks that run of a full workload. Every compiler's kernel runs the same ones."""
_ROUNDS = 5


def print_counters(cases: Sequence[Case], chip: str) -> None:
    found = {case: dict(_counters(case, chip)) for case in cases}
    rows: list[list[object]] = []
    for case, compilers in found.items():
        for number, (compiler, counts) in enumerate(compilers.items()):
            cells = [counts] if isinstance(counts, Gap) else [f"{n:,}" for n in counts.values()]
            rows.append(["" if number else case.name, compiler, *cells])
    print_table(f"Counters for {chip}", ["workload", "compiler", *map(heading_of, COUNTERS)], rows)

    def over(case: Case, peer: str, own: str) -> float | Gap:
        pair = found[case][peer], found[case][own]
        return ratio(*(each if isinstance(each, Gap) else each["instructions"] for each in pair))

    pairs = [(peer, own) for peer in (MLIR, CLANG) for own in (AHEAD_OF_TIME, SPECIALISED)]
    rows = [[case.name, *(over(case, *pair) for pair in pairs)] for case in cases]
    for title, group in groups(cases).items():
        rows.append([title, *(mean(over(case, *pair) for case in group) for pair in pairs)])
    header = ["workload", *(f"{peer} / {own}" for peer, own in pairs)]
    print_table(f"Executed instructions for {chip}, a peer's over xgpu's", header, rows)


def _arrays(case: Case) -> list[np.ndarray]:
    """Each starts at a multiple of 256 bytes, as an allocation on a GPU does."""
    arrays: list[np.ndarray] = []
    for shape in case.shapes:
        memory = np.random.default_rng(0).random((size := int(np.prod(shape))) + 64, np.float32)
        arrays.append(memory[-memory.ctypes.data % 256 // 4 :][:size].reshape(shape))
    return arrays


def _counters(case: Case, chip: str) -> Iterator[tuple[str, Counts | Gap]]:
    arrays, sample = _arrays(case), SAMPLE if case.size == "full" else None
    by_address = {Buffer(*each).address: arrays[each[0]] for each in enumerate(case.shapes)}
    program = cache(partial(xgpu.compile, case.path, chip))

    def of_llvm_ir(code: str | bytes, site: Site, fields: Sequence[Field]) -> Counts:
        kernel = _as_given(code, chip).kernels[site.kernel]
        arguments = (by_address[each] if isinstance(each, str) else each for each in fields)
        return kernel.profile(site.grid, site.block, *arguments, sample=sample).totals

    def ahead_of_time() -> Counts:
        site = Site.within(program().compilation.outlined, case)
        return of_llvm_ir(program().llvm_ir, site, own_builds(case, chip)[AHEAD_OF_TIME].fields)

    def clang() -> Counts:
        fields, workload = twin_fields(case), WORKLOADS[case.name]
        kernel = _as_given(code := _clang_ir(chip), chip).compilation.kernels[case.name]
        site = Site(case.name, workload.grid, workload.block, ())
        return of_llvm_ir(code, site, fields[: len(kernel.argument_types)])

    makers: dict[str, Callable[[], Counts]] = {
        SPECIALISED: lambda: program().profile(case.name, *arrays, sample=sample).totals,
        AHEAD_OF_TIME: ahead_of_time,
        MLIR: lambda: of_llvm_ir(*mlir_bitcode(case, chip, best=False)),
        MLIR_BEST: lambda: of_llvm_ir(*mlir_bitcode(case, chip, best=True)),
        CLANG: clang,
    }
    if find_chip(chip).vendor != NVIDIA:
        del makers[MLIR_BEST]
    for compiler, make in makers.items():
        try:
            yield compiler, make()
        except Gap as gap:
            yield compiler, gap
        except xgpu.Error as error:
            yield compiler, Gap(error.message)


@cache
def _as_given(code: str | bytes, chip: str) -> xgpu.Program:
    """LLVM IR with none of xgpu's own passes, and so with no variants."""
    return xgpu.compile(code, chip, optimize=False, infer=False)


@cache
def _clang_ir(chip: str) -> str:
    """The twins before LLVM's optimiser, which the profiler runs on every compiler's code."""
    is_nvidia = find_chip(chip).vendor == NVIDIA
    language = ["-x", "cuda", "--cuda-feature=+ptx80"] if is_nvidia else ["-x", "hip"]
    device = [f"--offload-arch={chip}", "--offload-device-only", "-nogpuinc", "-nogpulib"]
    output = ["-O3", "-Xclang", "-disable-llvm-passes", "-emit-llvm", "-S", "-o", "-"]
    header = ["-include", TWINS.with_name("no_sdk.h")]
    return run_program([find_program("clang"), *language, *device, *header, *output, TWINS])


def print_profile_times(names: Sequence[str], chip: str) -> None:
    """On the small workloads, where all blocks run."""
    rows: list[list[object]] = []
    for case in (Case(name, "small") for name in names):
        program, arrays = xgpu.compile(case.path, chip), _arrays(case)
        calls = [
            partial(program.run, case.name, *arrays, check=True),
            partial(program.profile, case.name, *arrays),
        ]
        try:
            first, *later = ([_milliseconds(call) for call in calls] for _ in range(1 + _ROUNDS))
        except xgpu.Error as error:
            rows.append([case.name, Gap(error.message)])
            continue
        checked, profiled = map(min, zip(*later, strict=True))
        rows.append([case.name, *first, checked, profiled, profiled / checked])
    header = ["workload", "first checked", "first profiled", "checked", "profiled", "ratio"]
    print_table(f"Milliseconds for a call on the simulator of {chip}", header, rows)


def _milliseconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return (time.perf_counter() - start) * 1e3
