"""Finds the vendors' libraries and tools. A cached compile comes here, so imports are few."""

import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from xgpu.support.errors import Error
from xgpu.targets import AMD, NVIDIA, Vendor

_MAX_ERROR_LINES = 12
_CUDA_ROOTS = ("CUDA_HOME", "CUDA_PATH", "CUDA_ROOT")
_CUDA_EXTRA = "pip install 'xgpu[cuda]', or install a CUDA toolkit and set CUDA_HOME"
_ROCM_LIBRARIES = "install ROCm, or rocm-device-libs from Debian or conda-forge"


class Tool(NamedTuple):
    """A program or a bitcode library."""

    name: str
    vendor: Vendor
    purpose: str
    install: str
    variable: str
    """An environment variable that names the file, in place of the search."""
    within_toolkit: tuple[str, ...]
    elsewhere: Callable[[str], Iterator[Path]]
    """Where else a file of a given name may be, the best place first."""

    @property
    def is_library(self) -> bool:
        return self.within_toolkit[0].endswith(".bc")

    def find(self, toolkit: str | None = None) -> Path | None:
        """`toolkit` is the root of a CUDA or ROCm installation to look in first."""
        return next(filter(self._is_usable, self._candidates(toolkit)), None)

    def search_stamp(self) -> str:
        """
        Changes when `find` may give another file, unless a Python package was installed.
        It does without cuda.pathfinder, whose import takes longer than a cached compile.
        """
        found = next(filter(self._is_usable, self._candidates(None, by_pathfinder=False)), None)
        conda = os.environ.get("CONDA_PREFIX")
        roots = [os.environ.get(variable) for variable in _CUDA_ROOTS]
        return f"{stamp(found)} {stamp(conda and Path(conda, 'conda-meta'))} {roots}"

    def require(self, toolkit: str | None = None) -> Path:
        if (path := self.find(toolkit)) is None:
            raise self.missing()
        return path

    def missing(self, purpose: str | None = None) -> Error:
        named = os.environ.get(self.variable)
        hint = (
            f"{self.variable} names '{named}'; unset it, or {self.install}"
            if named
            else self.install
        )
        return Error(
            f"cannot find {self.name}, which is needed {purpose or self.purpose}", hint=hint
        )

    def version(self) -> str | None:
        """A program's release or a library's checksum, if it is found."""
        if (path := self.find()) is None:
            return None
        if self.is_library:
            from hashlib import sha256

            return f"sha256:{sha256(path.read_bytes()).hexdigest()[:12]}"
        try:
            banner = self.run(["--version"], Path.cwd())
        except Error:
            return "unknown"
        release = re.search(r"\d+\.\d+\.\d+", banner)
        return "unknown" if release is None else release[0]

    def run(self, arguments: Sequence[str], directory: Path, toolkit: str | None = None) -> str:
        """What the program prints. If it fails, that is the error."""
        import subprocess

        try:
            done = subprocess.run(
                [self.require(toolkit), *arguments],
                cwd=directory,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                check=False,
            )
        except (OSError, ValueError) as problem:
            raise Error(f"cannot run {self.name}: {problem}", hint=self.install) from None
        output = done.stdout.decode(errors="replace").strip()
        if done.returncode:
            first = "\n".join(output.splitlines()[:_MAX_ERROR_LINES])
            raise Error(f"{self.name} failed: {first or f'exit status {done.returncode}'}")
        return output

    def _is_usable(self, path: Path) -> bool:
        return os.path.isfile(path) and os.access(path, os.R_OK if self.is_library else os.X_OK)

    def _candidates(self, toolkit: str | None, *, by_pathfinder: bool = True) -> Iterator[Path]:
        if named := os.environ.get(self.variable):
            yield Path(named).absolute()
            return
        if toolkit:
            yield from (Path(toolkit, each).absolute() for each in self.within_toolkit)
        if self.vendor == NVIDIA:
            yield from _by_pathfinder(self) if by_pathfinder else ()
            variables, default = _CUDA_ROOTS, "/usr/local/cuda"
        else:
            variables, default = ("ROCM_PATH", "ROCM_ROOT", "ROCM_HOME"), "/opt/rocm"
        for root in filter(None, [*map(os.environ.get, variables), default]):
            yield from (Path(root, each).absolute() for each in self.within_toolkit)
        yield from self.elsewhere(Path(self.within_toolkit[0]).name)


def _by_pathfinder(tool: Tool) -> Iterator[Path]:
    from cuda import pathfinder

    if tool.is_library:
        try:
            found = pathfinder.find_bitcode_lib("device")
        except pathfinder.BitcodeLibNotFoundError:
            return
        yield Path(found)
    elif (ptxas := pathfinder.find_nvidia_binary_utility("ptxas")) is not None:
        # Its neighbours are of the same release.
        yield Path(ptxas).with_name(tool.name)


def _newest_first(root: str, pattern: str) -> list[Path]:
    def numbers(path: Path) -> list[int]:
        return [int(number) for number in re.findall(r"\d+", str(path))]

    return sorted(Path(root).glob(pattern), key=numbers, reverse=True)


def _on_path(name: str) -> Iterator[Path]:
    for directory in [Path(sys.prefix, "bin"), *filter(None, os.get_exec_path())]:
        yield Path(directory, name).absolute()


def _llvm_programs(name: str) -> Iterator[Path]:
    # Debian's unversioned name may be a release that is too old for today's code objects.
    yield from _newest_first("/usr/lib", f"llvm-*/bin/{name}")
    yield from _on_path(name)


def _debian_libdevice(name: str) -> Iterator[Path]:
    yield Path("/usr/lib/nvidia-cuda-toolkit/libdevice", name)


def _amd_libraries(name: str) -> Iterator[Path]:
    for prefix in filter(None, (os.environ.get("CONDA_PREFIX"), sys.prefix)):
        yield from (Path(prefix, each, "amdgcn/bitcode", name) for each in ("lib", "."))
    yield from _newest_first("/usr/lib", f"llvm-*/lib/clang/*/amdgcn/bitcode/{name}")
    yield from _newest_first("/usr/lib", f"*/amdgcn/bitcode/{name}")


LIBDEVICE = Tool(
    "libdevice",
    NVIDIA,
    "for math functions",
    _CUDA_EXTRA,
    "XGPU_LIBDEVICE",
    ("nvvm/libdevice/libdevice.10.bc",),
    _debian_libdevice,
)
PTXAS = Tool(
    "ptxas", NVIDIA, "to make a cubin", _CUDA_EXTRA, "XGPU_PTXAS", ("bin/ptxas",), _on_path
)
FATBINARY = Tool(
    "fatbinary",
    NVIDIA,
    "to make a fatbin",
    _CUDA_EXTRA,
    "XGPU_FATBINARY",
    ("bin/fatbinary",),
    _on_path,
)
OCML = Tool(
    "ocml",
    AMD,
    "for math functions",
    _ROCM_LIBRARIES,
    "XGPU_OCML",
    ("amdgcn/bitcode/ocml.bc",),
    _amd_libraries,
)
OCKL = Tool(
    "ockl",
    AMD,
    "for printf and assertions",
    _ROCM_LIBRARIES,
    "XGPU_OCKL",
    ("amdgcn/bitcode/ockl.bc",),
    _amd_libraries,
)
LLD = Tool(
    "ld.lld",
    AMD,
    "to make a loadable code object",
    "install ROCm, Debian's lld-22 or conda-forge's lld",
    "XGPU_LLD",
    ("llvm/bin/ld.lld", "lib/llvm/bin/ld.lld"),
    _llvm_programs,
)
LLVM_MC = Tool(
    "llvm-mc",
    AMD,
    "to make an object of inline assembly",
    "install ROCm, Debian's llvm-22 or conda-forge's llvm-tools",
    "XGPU_LLVM_MC",
    ("llvm/bin/llvm-mc", "lib/llvm/bin/llvm-mc"),
    _llvm_programs,
)
TOOLS = (LIBDEVICE, PTXAS, FATBINARY, OCML, OCKL, LLD, LLVM_MC)


def stamp(path: str | Path | None) -> str:
    """Changes whenever the file does, and is cheaper than asking for a version."""
    try:
        status = None if path is None else os.stat(path)
    except OSError:
        status = None
    if status is None:
        return "missing"
    return f"{path}:{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
