"""The class of the modules that xgpu gives out."""

from xdsl.dialects import builtin

from xgpu.support.display import repr_html


class ModuleOp(builtin.ModuleOp):
    """xDSL's module, which a notebook shows as highlighted text."""

    _repr_html_ = repr_html


def displayable(module: builtin.ModuleOp) -> builtin.ModuleOp:
    """`module` itself, as one that a notebook shows. A user's own subclass stays as it is."""
    if type(module) is builtin.ModuleOp:
        module.__class__ = ModuleOp
    return module
