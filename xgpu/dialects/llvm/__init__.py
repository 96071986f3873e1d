"""MLIR's `llvm` dialect."""

from xgpu.dialects.utils import collect_dialect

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
from .constraints import *
from .debug_info import *
from .discardable import DiscardableAttributes
from .dwarf import *
from .enums import *
from .functions import *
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

DIALECT = collect_dialect("llvm", globals(), DiscardableAttributes())
