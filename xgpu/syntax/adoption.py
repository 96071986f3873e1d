"""Takes over IR that was built with xDSL's own versions of xgpu's dialects."""

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp


def adopt(context: Context, module: ModuleOp) -> None:
    pass
