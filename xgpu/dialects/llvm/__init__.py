"""MLIR's `llvm` dialect."""

from typing import TYPE_CHECKING

from xgpu.dialects.utils import LazyDialect
from xgpu.dialects.utils import as_vector as as_vector
from xgpu.dialects.utils import bit_width as bit_width
from xgpu.dialects.utils import element_count as element_count
from xgpu.dialects.utils import is_scalable as is_scalable
from xgpu.dialects.utils import scalar_type as scalar_type
from xgpu.dialects.utils import with_scalar_type as with_scalar_type

from .discardable import DiscardableAttributes

if TYPE_CHECKING:
    from .aggregates import *
    from .aliasing import *
    from .arithmetic import *
    from .atomics import *
    from .attributes import *
    from .block_addresses import *
    from .branches import *
    from .calls import *
    from .casts import *
    from .constants import *
    from .debug_info import *
    from .discardable import *
    from .dwarf import *
    from .enums import *
    from .functions import *
    from .inline_asm import *
    from .intrinsics import *
    from .layout import *
    from .linking import *
    from .loops import *
    from .memory import *
    from .metadata import *
    from .module_level import *
    from .types import *
    from .unwinding import *
    from .variables import *

DIALECT = LazyDialect(
    __name__,
    DiscardableAttributes(),
    common=(
        "types",
        "layout",
        "attributes",
        "constants",
        "arithmetic",
        "casts",
        "aggregates",
        "memory",
        "branches",
        "functions",
        "variables",
        "calls",
        "intrinsics.floats",
        "intrinsics.integers",
        "intrinsics.hints",
    ),
)
