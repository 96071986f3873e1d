"""Compile a kernel for both vendors, show its launch bounds in the assembly, and run it."""

import re
from pathlib import Path

import numpy as np

import xgpu

BOUNDS = r"\.(?:maxntid|reqntid|max_flat_workgroup_size|max_num_workgroups_.)\b.*"

for chip in ("sm_90", "gfx942"):
    program = xgpu.compile(Path(__file__).with_name("saxpy.mlir"), target=chip)
    print(f"{chip}: {len(program.assembly.splitlines())} lines of assembly, among them")
    for line in re.findall(BOUNDS, program.assembly):
        print(f"    {line}")
    x, y = np.arange(1000, dtype=np.float32), np.ones(1000, dtype=np.float32)
    program.run("saxpy", 2.0, x, y)
    np.testing.assert_array_equal(y, 2 * x + 1)
    print(f"  2 * x + 1 = {y[:4]}..., as in NumPy")
