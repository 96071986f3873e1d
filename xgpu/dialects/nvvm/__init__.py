"""MLIR's `nvvm` dialect."""

from xgpu.dialects.utils import collect_dialect

from .barriers import *
from .base import NVVMOp as NVVMOp
from .enums import *
from .function_attributes import *
from .function_attributes import FunctionAttributeVerifier
from .matrix_attributes import *
from .registers import *
from .requirements import *
from .target import *
from .warp import *

DIALECT = collect_dialect("nvvm", globals(), FunctionAttributeVerifier())
