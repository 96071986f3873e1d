"""xgpu in Jupyter and marimo. Its values display themselves; these are the views to ask for."""

from xgpu.notebook.listings import code
from xgpu.notebook.lit_test import write_test
from xgpu.notebook.source_map import source_view

__all__ = ["code", "source_view", "write_test"]
