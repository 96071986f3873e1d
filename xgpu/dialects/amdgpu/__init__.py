"""MLIR's `amdgpu` dialect: AMD's instructions on memrefs and builtin types."""

from xgpu.dialects.utils import collect_dialect

from .attributes import *
from .buffers import *
from .conversions import *
from .lanes import *
from .matrices import *
from .synchronization import *
from .transfers import *

DIALECT = collect_dialect("amdgpu", globals())
