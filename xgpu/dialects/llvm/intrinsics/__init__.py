"""The `llvm.intr.*` ops."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .constrained import *
    from .control import *
    from .debug import *
    from .floats import *
    from .hints import *
    from .integers import *
    from .masked import *
    from .matrix import *
    from .memory import *
    from .predicated import *
    from .vectors import *
