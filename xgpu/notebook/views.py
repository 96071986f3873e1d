"""The views of xgpu's values."""

from xgpu.notebook.html import page, view


def render(value: object) -> str:
    return page(view(value))
