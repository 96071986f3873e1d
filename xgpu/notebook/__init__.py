"""Views for Jupyter and marimo, beyond those with which xgpu's values display themselves."""

from xgpu.notebook.listings import code
from xgpu.notebook.lit_test import write_test
from xgpu.notebook.source_map import source_view

__all__ = ["code", "source_view", "write_test"]
