"""The affine dialect: loops, conditions and accesses whose indices are affine expressions."""

from xgpu.dialects.utils import collect_dialect

from .control_flow import *
from .dma import *
from .indexing import *
from .memory import *
from .parallel import *

DIALECT = collect_dialect("affine", globals())
