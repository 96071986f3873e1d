"""
The plug-in that `xdsl-opt` loads on every run. It registers only names that xDSL lacks, and
leaves alone a run that asks for none of them.
"""

from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from typing import Any

from xdsl.passes import ModulePass
from xdsl.universe import XDSL_UNIVERSE, Universe

from xgpu.compiler.passes import PASS_NAMES, find_pass


def _formats(name: str) -> Any:
    return getattr(import_module("xgpu.tools.xdsl_formats"), name)


def _request(name: str) -> type[ModulePass]:
    """Give `xdsl-opt` a pass. It asks before it parses, so it can still change its parser."""
    _formats("use_xgpu_syntax")()
    return _named(name)


@cache
def _named(name: str) -> type[ModulePass]:
    kind = find_pass(name)
    return kind if kind.name == name else type(kind.__name__, (kind,), {"name": name})


def _passes() -> dict[str, Callable[[], type[ModulePass]]]:
    names = (f"xgpu-{name}" if name in XDSL_UNIVERSE.all_passes else name for name in PASS_NAMES)
    return {name: partial(_request, name) for name in names}


UNIVERSE = Universe(
    all_passes=_passes(),
    all_frontends={"xgpu": partial(_formats, "XGPUFrontend")},
    all_targets={
        "amdgcn": partial(_formats, "AMDGCNTarget"),
        "llvm-ir": partial(_formats, "LLVMIRTarget"),
        "ptx": partial(_formats, "PTXTarget"),
    },
)
