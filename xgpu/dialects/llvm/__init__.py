"""MLIR's `llvm` dialect."""

from xgpu.dialects.utils import collect_dialect

from .aliasing import *
from .attributes import *
from .constraints import *
from .enums import *
from .intrinsics import *
from .types import *

DIALECT = collect_dialect("llvm", globals())
