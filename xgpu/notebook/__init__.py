"""xgpu in Jupyter and marimo."""
