"""MLIR's `amdgpu` dialect: AMD's instructions on memrefs and builtin types."""

from typing import TYPE_CHECKING

from xgpu.dialects.utils import LazyDialect

if TYPE_CHECKING:
    from .attributes import *
    from .buffers import *
    from .conversions import *
    from .lanes import *
    from .matrices import *
    from .synchronization import *
    from .transfers import *

DIALECT = LazyDialect(__name__, common=("attributes", "lanes"))
