"""MLIR's GPU code generation in pure Python, on xDSL."""

from xgpu.errors import Error
from xgpu.version import __version__

__all__ = ["Error", "__version__"]
