"""MLIR's `rocdl` dialect: the intrinsics and attributes of LLVM's AMDGPU back end."""

from typing import TYPE_CHECKING

from xgpu.dialects.utils import LazyDialect

from .attributes import ROCDLAttributeVerifier

if TYPE_CHECKING:
    from .arithmetic import *
    from .attributes import *
    from .availability import *
    from .base import *
    from .buffers import *
    from .conversions import *
    from .lanes import *
    from .launch_attributes import *
    from .memory import *
    from .mfma import *
    from .registers import *
    from .scaled_conversions import *
    from .scaled_packing import *
    from .synchronization import *
    from .wmma import *

DIALECT = LazyDialect(
    __name__,
    ROCDLAttributeVerifier(),
    common=("attributes", "launch_attributes", "registers", "lanes", "synchronization"),
)
