"""Writes the pages of docs/reference. `make reference` runs it."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
REFERENCE = ROOT / "docs" / "reference"
DIALECT_NAMES = ("gpu", "llvm", "nvvm", "nvgpu", "rocdl", "amdgpu")
