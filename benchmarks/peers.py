"""The same workloads through MLIR 22 and nvcc."""

import json
import re
import tempfile
from collections.abc import Callable, Iterable
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import xgpu
from benchmarks.kernels.workloads import WORKLOADS
from benchmarks.launches import KERNELS, Buffer, Build, Case, Field, Site
from benchmarks.programs import Gap, find_program, run_program
from xgpu.backend import toolchain
from xgpu.targets import NVIDIA, find_chip

MLIR, MLIR_BEST, NVCC = "MLIR", "MLIR, best flags", "nvcc"
TWINS = KERNELS / "full" / "peers.cu"
_LEVELS = {"isa": 3, "llvm": 0}
"""How much LLVM optimises, for each form of MLIR's output."""


def peer_builds(case: Case, chip: str, carried: Path | None = None) -> dict[str, Build | Gap]:
    """A peer that cannot compile here is taken from the file `carried`, if that has it."""
    makers: dict[str, Callable[[], Build]] = {MLIR: lambda: _mlir_build(case, chip, best=False)}
    # For AMD, MLIR 22 makes invalid LLVM IR of gpu.block_dim with a 32-bit index.
    if find_chip(chip).vendor == NVIDIA:
        makers[MLIR_BEST] = lambda: _mlir_build(case, chip, best=True)
        makers[NVCC] = lambda: _nvcc_build(case, chip)
    stored = _stored(carried)
    builds: dict[str, Build | Gap] = {}
    for peer, make in makers.items():
        try:
            builds[peer] = make()
        except Gap as gap:
            found = stored.get(_key(peer, case, chip))
            builds[peer] = gap if found is None else Build(*found[:2], *map(tuple, found[2:]))
    return builds


def save_peers(cases: Iterable[Case], chip: str, path: Path) -> list[Gap]:
    """Write the file that `peer_builds` takes as `carried`, and return what it lacks."""
    builds = {
        _key(peer, case, chip): build
        for case in cases
        for peer, build in peer_builds(case, chip, path).items()
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    made = {key: build for key, build in builds.items() if isinstance(build, Build)}
    path.write_text(json.dumps(_stored(path) | made))
    return [build for build in builds.values() if isinstance(build, Gap)]


def _stored(path: Path | None) -> dict[str, Any]:
    return json.loads(path.read_text()) if path is not None and path.exists() else {}


def _key(peer: str, case: Case, chip: str) -> str:
    source = TWINS if peer == NVCC else case.path
    return f"{peer}: {case.name} for {chip}, from {sha256(source.read_bytes()).hexdigest()[:12]}"


def mlir_command(case: Case, chip: str, form: str = "isa") -> tuple[list[str], dict[str, str]]:
    """MLIR's own pipeline for NVIDIA, as far as `form`, and the environment that it needs."""
    options = f"cubin-chip={chip} cubin-features=+ptx{_ptx_version(chip)} cubin-format={form}"
    options += f" opt-level={_LEVELS[form]}"
    command = [_mlir_opt(), str(case.path), f"--gpu-lower-to-nvvm-pipeline={options}"]
    return command, {"CUDA_ROOT": _toolkit(toolchain.LIBDEVICE)}


def _mlir_build(case: Case, chip: str, *, best: bool) -> Build:
    code, site, fields = _mlir_code(case, chip, "isa", best=best)
    return Build(code.decode(), site.kernel, site.grid, site.block, fields)


def mlir_bitcode(case: Case, chip: str, *, best: bool) -> tuple[bytes, Site, tuple[Field, ...]]:
    """MLIR's LLVM IR before LLVM's optimiser, with its launch and its kernel's parameters."""
    return _mlir_code(case, chip, "llvm", best=best)


def _mlir_code(
    case: Case, chip: str, form: str, *, best: bool
) -> tuple[bytes, Site, tuple[Field, ...]]:
    # MLIR's pipelines outline first, so this is the order of the kernel's arguments.
    outlined = run_program([_mlir_opt(), case.path, "--gpu-kernel-outlining"])
    site = Site.within(xgpu.parse(outlined), case)
    is_bare = best and "memref<?" not in outlined
    if find_chip(chip).vendor != NVIDIA:
        attach = f"rocdl-attach-target{{chip={chip} O={_LEVELS[form]}}}"
        lower = f"convert-gpu-to-rocdl{{chipset={chip}}}"
        output = _run_passes(case, attach, lower, toolchain.OCML, form)
    elif best:
        features = f"features=+ptx{_ptx_version(chip)}"
        attach = f"nvvm-attach-target{{chip={chip} {features} O={_LEVELS[form]}}}"
        lower = (
            f"convert-gpu-to-nvvm{{index-bitwidth=32 use-bare-ptr-memref-call-conv={is_bare:d}}}"
        )
        output = _run_passes(case, attach, lower, toolchain.LIBDEVICE, form)
    else:
        output = run_program(*mlir_command(case, chip, form))
    return _embedded_code(output), site, tuple(site.fields(bare_pointers=is_bare))


def _run_passes(case: Case, attach: str, lower: str, library: toolchain.Tool, form: str) -> str:
    """
    The device passes of MLIR's pipeline for NVIDIA. It has none for AMD, and that one fails with
    `index-bitwidth=32`, as it lowers arith with 64 bits first.
    """
    passes = [
        "gpu-kernel-outlining,convert-vector-to-scf,convert-scf-to-cf,expand-strided-metadata",
        f"{attach},lower-affine,canonicalize,cse",
        f"gpu.module({lower},canonicalize,cse,reconcile-unrealized-casts)",
        f"gpu-module-to-binary{{format={form} toolkit={_toolkit(library)}}}",
    ]
    pipeline = f"--pass-pipeline=builtin.module({','.join(passes)})"
    return run_program([_mlir_opt(), case.path, pipeline])


def _ptx_version(chip: str) -> int:
    return max(80, find_chip(chip).ptx_version)


def _embedded_code(module: str) -> bytes:
    (escaped,) = re.findall(r'(?:assembly|offload) = "([^"]*)"', module)
    text = re.sub(r"\\(\\|\w\w)", lambda m: "\\" if m[1] == "\\" else chr(int(m[1], 16)), escaped)
    return text.encode("latin-1")


@cache
def _mlir_opt() -> str:
    path = find_program("mlir-opt")
    if "version 22." not in run_program([path, "--version"]):
        raise Gap(f"{path} is not MLIR 22")
    return str(path)


def _toolkit(library: toolchain.Tool) -> str:
    if (path := library.find()) is None:
        raise Gap(f"{library.name} is not installed")
    return str(path.parents[2])


def twin_fields(case: Case) -> tuple[Field, ...]:
    """A twin takes the buffers and then, if sizes are not constant, those of the first buffer."""
    if case.size != "full":
        raise Gap(f"{TWINS.name} has only the full sizes")
    return (*(Buffer(*each).address for each in enumerate(case.shapes)), *case.shapes[0])


def _nvcc_build(case: Case, chip: str) -> Build:
    fields = twin_fields(case)
    header, *kernels = re.split(r"^(?=\.visible \.entry )", _nvcc_ptx(chip), flags=re.MULTILINE)
    (kernel,) = (each for each in kernels if each.startswith(f".visible .entry {case.name}("))
    workload = WORKLOADS[case.name]
    grid, block = ((*sizes, 1, 1)[:3] for sizes in (workload.grid, workload.block))
    build = Build(header + kernel, case.name, grid, block, ())
    return build._replace(fields=fields[: len(build.parameter_bytes)])


@cache
def _nvcc_ptx(chip: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "peers.ptx")
        run_program([find_program("nvcc"), f"-arch={chip}", "-O3", "-ptx", TWINS, "-o", output])
        ptx = output.read_text()
    # nvcc states its own release, which an older driver refuses, though the twins need none of it.
    return re.sub(r"(?m)^\.version .*", f".version {_ptx_version(chip) / 10}", ptx)
