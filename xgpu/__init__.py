"""MLIR's GPU code generation in pure Python, on xDSL."""

from importlib import import_module
from typing import TYPE_CHECKING

from xgpu.support import display
from xgpu.support.errors import CheckWarning, CompileWarning, Error
from xgpu.version import __version__

if TYPE_CHECKING:
    from xgpu.api import compile, parse, pipeline
    from xgpu.api.program import Program
    from xgpu.compiler.pipeline import Pipeline
    from xgpu.dialects import make_context
    from xgpu.reports.bisect import bisect
    from xgpu.reports.report import report
    from xgpu.reports.sweep import sweep
    from xgpu.syntax.printer import to_text
    from xgpu.transforms.base import Pass
    from xgpu.transforms.conversion import ConversionRewriter, RuleSet

__all__ = [
    "CheckWarning",
    "CompileWarning",
    "ConversionRewriter",
    "Error",
    "Pass",
    "Pipeline",
    "Program",
    "RuleSet",
    "__version__",
    "bisect",
    "compile",
    "make_context",
    "parse",
    "pipeline",
    "report",
    "sweep",
    "to_text",
]

# Imported on first use: every run of `xdsl-opt` and every cached compile imports this package.
_HOMES = {
    "ConversionRewriter": "transforms.conversion",
    "Pass": "transforms.base",
    "Pipeline": "compiler.pipeline",
    "Program": "api.program",
    "RuleSet": "transforms.conversion",
    "bisect": "reports.bisect",
    "compile": "api",
    "load_ipython_extension": "notebook.magic",
    "make_context": "dialects",
    "parse": "api",
    "pipeline": "api",
    "report": "reports.report",
    "sweep": "reports.sweep",
    "to_text": "syntax.printer",
}


def __getattr__(name: str) -> object:
    if name == "analysis":
        return import_module("xgpu.analysis")
    if name not in _HOMES:
        raise AttributeError(f"module 'xgpu' has no attribute '{name}'")
    return getattr(import_module(f"xgpu.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)


def _notebook_views() -> display.Views:
    from xgpu.notebook import views

    return views


display.use_views(_notebook_views)
