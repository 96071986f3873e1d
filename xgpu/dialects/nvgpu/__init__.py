"""MLIR's `nvgpu` dialect: NVIDIA's matrix and copy instructions on memrefs and vectors."""

from typing import TYPE_CHECKING

from xgpu.dialects.utils import LazyDialect

if TYPE_CHECKING:
    from .arithmetic import *
    from .attributes import *
    from .copies import *
    from .matrices import *
    from .mbarrier import *
    from .tensor_copies import *
    from .warpgroup import *

DIALECT = LazyDialect(__name__, common=("attributes",))
