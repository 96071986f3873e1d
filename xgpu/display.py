"""The one way from the lower layers up to their notebook views."""


def repr_html(value: object) -> str:
    """A class says `_repr_html_ = repr_html`, and registers its view in `xgpu.notebook`."""
    from xgpu.notebook.views import render

    return render(value)
