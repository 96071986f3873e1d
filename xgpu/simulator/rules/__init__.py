"""
What GPU intrinsics and library functions do, as native code. To add one:

    @rule("llvm.nvvm.read.ptx.sreg.laneid")
    def _lane(call: Call) -> Value:
        return this_thread().lane
"""

import re
from functools import cache

from . import (
    arithmetic,
    buffers,
    console,
    matrix_cores,
    memory,
    registers,
    synchronisation,
    tensor_cores,
    warp,
    wave,
)
from .base import RULES, Rule

__all__ = [
    "arithmetic",
    "buffers",
    "console",
    "find_rule",
    "matrix_cores",
    "memory",
    "registers",
    "synchronisation",
    "tensor_cores",
    "warp",
    "wave",
]


@cache
def find_rule(name: str) -> tuple[Rule, re.Match[str]] | None:
    return next(((rule, match) for rule in RULES if (match := rule.pattern.fullmatch(name))), None)
