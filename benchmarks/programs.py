"""Finds and runs the programs that xgpu is compared with."""

import os
import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from xgpu.backend import toolchain


class Gap(Exception):
    """Why a figure cannot be had. Tables state it and go on."""


def find_program(name: str) -> Path:
    """In `LLVM_BIN`, beside ptxas, or on the path."""
    places = [os.environ.get("LLVM_BIN", "/usr/lib/llvm-22/bin")]
    if (ptxas := toolchain.PTXAS.find()) is not None:
        places.append(str(ptxas.parent))
    if (found := shutil.which(name, path=os.pathsep.join([*places, *os.get_exec_path()]))) is None:
        raise Gap(f"{name} is not installed")
    return Path(found)


def run_program(command: Sequence[str | Path], environment: Mapping[str, str] = {}) -> str:
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    if done.returncode:
        lines = done.stderr.strip().splitlines() or [f"exit status {done.returncode}"]
        reason = next((line for line in lines if "error" in line), lines[0])
        raise Gap(f"{Path(command[0]).name} failed: {reason[:200]}")
    return done.stdout


def describe_programs() -> str:
    def describe(name: str) -> str:
        try:
            release = re.search(r"\d+\.\d+\.\d+", run_program([find_program(name), "--version"]))
        except Gap:
            return f"no {name}"
        return f"{name} {release[0]}" if release else name

    return ", ".join(map(describe, ("mlir-opt", "nvcc", "ptxas")))
