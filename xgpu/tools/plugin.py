"""
The plug-in that `xdsl-opt` loads on every run. It registers only names that xDSL lacks, and
leaves alone a run that asks for none of them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from importlib import import_module
from typing import IO, Any

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.frontend.mlir import MLIRFrontend
from xdsl.passes import ModulePass
from xdsl.targets.mlir import MLIRTarget
from xdsl.universe import XDSL_UNIVERSE, Universe

from xgpu.compiler.passes import PASS_NAMES, find_pass
from xgpu.dialects import DIALECTS
from xgpu.xdsl_ext.internals import has_dialects

_is_requested = False
"""An xgpu pass was asked for, and the input of that run is yet to be read."""


def _formats(name: str) -> Any:
    return getattr(import_module("xgpu.tools.xdsl_formats"), name)


def _request(name: str) -> type[ModulePass]:
    global _is_requested
    _is_requested = True
    return _named(name)


@cache
def _named(name: str) -> type[ModulePass]:
    kind = find_pass(name)
    return kind if kind.name == name else type(kind.__name__, (kind,), {"name": name})


@dataclass(frozen=True)
class _Frontend(MLIRFrontend):
    """`xdsl-opt` makes its passes before it parses, so it is known whose dialects to use."""

    def parse(self, ctx: Context, input: IO[bytes], input_name: str = "input") -> ModuleOp:
        global _is_requested
        is_ours, _is_requested = _is_requested or has_dialects(ctx, DIALECTS), False
        frontend = _formats("XGPUFrontend")() if is_ours else super()
        return frontend.parse(ctx, input, input_name)


@dataclass(frozen=True)
class _Target(MLIRTarget):
    """xDSL's printer loses the sign of a zero in a dense attribute, among other things."""

    def emit(self, ctx: Context, module: ModuleOp, output: IO[str]) -> None:
        if not has_dialects(ctx, DIALECTS) or self.syntax_highlight:
            return super().emit(ctx, module, output)
        from xgpu.syntax.printer import to_text

        generic, locations = self.print_generic_format, self.print_debuginfo
        output.write(to_text(module, ctx, generic=generic, locations=locations) + "\n")


def _passes() -> dict[str, Callable[[], type[ModulePass]]]:
    names = (f"xgpu-{name}" if name in XDSL_UNIVERSE.all_passes else name for name in PASS_NAMES)
    return {name: partial(_request, name) for name in names}


XDSL_UNIVERSE.all_frontends["mlir"] = lambda: _Frontend
XDSL_UNIVERSE.all_targets["mlir"] = lambda: _Target

UNIVERSE = Universe(
    all_passes=_passes(),
    all_frontends={"xgpu": partial(_formats, "XGPUFrontend")},
    all_targets={
        "amdgcn": partial(_formats, "AMDGCNTarget"),
        "llvm-ir": partial(_formats, "LLVMIRTarget"),
        "ptx": partial(_formats, "PTXTarget"),
    },
)
