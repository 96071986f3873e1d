"""Finds the vendors' libraries and tools. It imports little, as cached compiles load it."""

import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from xgpu.support.errors import Error
from xgpu.targets import AMD, NVIDIA, Vendor

_MAX_ERROR_LINES = 12
_Search = Callable[[str], Iterator[Path]]


class Tool(NamedTuple):
    """A program or a bitcode library."""

    name: str
    vendor: Vendor
    purpose: str
    install: str
    variable: str
    """An environment variable that names the file, in place of the search."""
    within_toolkit: tuple[str, ...]
    elsewhere: _Search
    """The search of further places for a file of a given name, the best place first."""
    pathfinder: Callable[["Tool"], Iterator[Path]] | None = None
    """The vendor's own search, which comes before the environment's toolkits."""

    @property
    def is_library(self) -> bool:
        return self.within_toolkit[0].endswith(".bc")

    def find(self, toolkit: str | None = None) -> Path | None:
        """The tool's file, if found. `toolkit` is a CUDA or ROCm installation to look in first."""
        return next(filter(self._is_usable, self._candidates(toolkit)), None)

    def search_stamp(self) -> str:
        """
        A text that changes when `find` may give another file, unless a package was installed.
        It does without cuda.pathfinder, whose import takes longer than a cached compile.
        """
        found = next(filter(self._is_usable, self._candidates(None, by_pathfinder=False)), None)
        conda = os.environ.get("CONDA_PREFIX")
        roots = [os.environ.get(variable) for variable in self.vendor.toolkit_variables]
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
        """Run the program and return its output. If it fails, the output goes into the error."""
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
        if by_pathfinder and self.pathfinder is not None:
            yield from self.pathfinder(self)
        roots = map(os.environ.get, self.vendor.toolkit_variables)
        for root in filter(None, [*roots, self.vendor.default_toolkit]):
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


def _cuda_tool(name: str, purpose: str, file: str, elsewhere: _Search) -> Tool:
    install = "pip install 'xgpu[cuda]', or install a CUDA toolkit and set CUDA_HOME"
    variable = f"XGPU_{name.upper()}"
    return Tool(name, NVIDIA, purpose, install, variable, (file,), elsewhere, _by_pathfinder)


def _rocm_library(name: str, purpose: str) -> Tool:
    install = "install ROCm, or rocm-device-libs from Debian or conda-forge"
    files = (f"amdgcn/bitcode/{name}.bc",)
    return Tool(name, AMD, purpose, install, f"XGPU_{name.upper()}", files, _amd_libraries)


def _llvm_program(name: str, purpose: str, variable: str, debian: str, conda: str) -> Tool:
    install = f"install ROCm, Debian's {debian} or conda-forge's {conda}"
    files = (f"llvm/bin/{name}", f"lib/llvm/bin/{name}")
    return Tool(name, AMD, purpose, install, variable, files, _llvm_programs)


LIBDEVICE = _cuda_tool(
    "libdevice", "for math functions", "nvvm/libdevice/libdevice.10.bc", _debian_libdevice
)
PTXAS = _cuda_tool("ptxas", "to make a cubin", "bin/ptxas", _on_path)
FATBINARY = _cuda_tool("fatbinary", "to make a fatbin", "bin/fatbinary", _on_path)
OCML = _rocm_library("ocml", "for math functions")
OCKL = _rocm_library("ockl", "for printf and assertions")
LLD = _llvm_program("ld.lld", "to make a loadable code object", "XGPU_LLD", "lld-22", "lld")
LLVM_MC = _llvm_program(
    "llvm-mc", "to make an object of inline assembly", "XGPU_LLVM_MC", "llvm-22", "llvm-tools"
)
TOOLS = (LIBDEVICE, PTXAS, FATBINARY, OCML, OCKL, LLD, LLVM_MC)


def stamp(path: str | Path | None) -> str:
    """A text that changes whenever the file does, and costs less than asking for a version."""
    try:
        status = None if path is None else os.stat(path)
    except OSError:
        status = None
    if status is None:
        return "missing"
    return f"{path}:{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
