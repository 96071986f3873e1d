"""The one way from the lower layers up to their notebook views."""


def repr_html(value: object) -> str:
    """A class says `_repr_html_ = repr_html`, and registers its view in `xgpu.notebook`."""
    from xgpu.notebook.views import render

    return render(value)


def repr_traceback(error: Exception) -> list[str]:
    """What IPython prints in place of a traceback."""
    from xgpu.notebook.views import render_traceback

    return render_traceback(error)
