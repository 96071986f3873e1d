"""Compiles JSON inputs with whichever xgpu Python finds. It uses only names that the manual has."""

import json
import re
import sys
import warnings

import xgpu

CHIPS = ("sm_90", "gfx942", "gfx1100")
ALIAS = re.compile(r"(?m)^[#!]\w+ = .*\n")


def outcome(text, chip):
    try:
        return xgpu.compile(as_device_code(text), chip).llvm_ir
    except xgpu.Error as error:
        return f"refused at {error.location}: {error.message}"


def as_device_code(text):
    """Most lit inputs are bare functions, for which there would be no IR."""
    if re.search(r"(?m)^[^/]*gpu\.(module|launch)\b", text):
        return text
    aliases = "".join(ALIAS.findall(text))
    return f"{aliases}gpu.module @bare {{{ALIAS.sub('', text)}\n}}"


warnings.simplefilter("ignore", xgpu.CompileWarning)
inputs = json.load(sys.stdin)
json.dump(
    {f"{name} {chip}": outcome(text, chip) for name, text in inputs.items() for chip in CHIPS},
    sys.stdout,
)
