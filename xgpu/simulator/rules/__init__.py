"""
What GPU intrinsics and library functions do, as native code. To add one:

    @rule("llvm.nvvm.read.ptx.sreg.laneid")
    def _lane(call: Call) -> Value:
        return this_thread().lane
"""

import re
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from .base import RULES, Rule

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")


@cache
def find_rule(name: str) -> tuple[Rule, re.Match[str]] | None:
    return next(((rule, match) for each, rule in RULES if (match := each.fullmatch(name))), None)
