"""MLIR's `nvvm` dialect."""

from typing import TYPE_CHECKING

from xgpu.dialects.utils import LazyDialect

from .function_attributes import FunctionAttributeVerifier

if TYPE_CHECKING:
    from .arithmetic import *
    from .barriers import *
    from .base import *
    from .control import *
    from .conversions import *
    from .copies import *
    from .enums import *
    from .function_attributes import *
    from .ldmatrix import *
    from .matrix_attributes import *
    from .mbarrier import *
    from .mma import *
    from .registers import *
    from .requirements import *
    from .target import *
    from .tcgen05 import *
    from .tcgen05_mma import *
    from .tensor_copies import *
    from .warp import *
    from .wgmma import *
    from .wmma import *

DIALECT = LazyDialect(
    __name__,
    FunctionAttributeVerifier(),
    common=("function_attributes", "registers", "target", "warp", "barriers"),
)
