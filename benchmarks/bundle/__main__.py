"""Writes a folder that runs the GPU tests and the timings on a machine with no network."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import distribution
from pathlib import Path

from benchmarks.kernels.workloads import WORKLOADS
from benchmarks.launches import Case
from benchmarks.peers import save_peers
from xgpu.backend import toolchain
from xgpu.support.errors import Error
from xgpu.targets import CHIPS, NVIDIA, find_chip
from xgpu.tools.console import run_command

_ROOT = Path(__file__).parents[2]
_SOURCES = ("xgpu", "benchmarks", "tests/unit", "pyproject.toml", "LICENSE")
_PACKAGES = (
    *("xdsl", "immutabledict", "ordered-set", "typing-extensions", "cuda-pathfinder"),
    *("pytest", "iniconfig", "packaging", "pluggy", "pygments", "pytest-xdist", "execnet"),
)
"""All pure Python. The machine has the rest: NumPy, llvmlite, cuda-bindings and CuPy."""


def write_bundle(folder: Path, chips: list[str]) -> None:
    """It replaces an earlier bundle, and keeps that one's results."""
    if folder.exists() and any(folder.iterdir()) and not (folder / "peers.json").exists():
        raise Error(f"{folder} is not a bundle, and is not empty")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        (new := Path(scratch, "new")).mkdir()
        _fill(new, chips)
        if (results := folder / "results").exists():
            shutil.copytree(results, new / "results")
        if folder.exists():
            folder.rename(Path(scratch, "old"))
        new.rename(folder)


def _fill(folder: Path, chips: list[str]) -> None:
    cases = [Case(name) for name in WORKLOADS]
    for chip in chips:
        for gap in save_peers(cases, chip, folder / "peers.json"):
            raise Error(f"cannot compile the peers for {chip}: {gap}")
    for name in _SOURCES:
        if (source := _ROOT / name).is_dir():
            shutil.copytree(source, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(source, folder)
    shutil.copy(Path(__file__).with_name("run.py"), folder)
    shutil.copy(toolchain.LIBDEVICE.require(), folder)
    wanted = [f"{name}=={distribution(name).version}" for name in _PACKAGES]
    download = [sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check"]
    download += ["--no-deps", "--only-binary=:all:", "--dest", str(folder / "wheels"), *wanted]
    if subprocess.run(download).returncode:
        raise Error("pip cannot download the wheels")


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.bundle", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--chip", action="append", help="for the peers; by default, every one")
    flags = parser.parse_args()
    every = [name for name, chip in CHIPS.items() if chip.vendor == NVIDIA and not chip.sm_suffix]
    write_bundle(flags.folder, [find_chip(name).name for name in flags.chip or every])
    print(f"wrote {flags.folder}; on the GPU's machine, run: python3 {flags.folder / 'run.py'}")
    return 0


if __name__ == "__main__":
    sys.exit(run_command(main))
