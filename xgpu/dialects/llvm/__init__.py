"""MLIR's `llvm` dialect."""

from xgpu.dialects.utils import collect_dialect

from .aggregates import *
from .aliasing import *
from .arithmetic import *
from .atomics import *
from .attributes import *
from .branches import *
from .calls import *
from .casts import *
from .constants import *
from .constraints import *
from .enums import *
from .functions import *
from .intrinsics import *
from .linking import *
from .memory import *
from .types import *
from .variables import *

DIALECT = collect_dialect("llvm", globals())
