"""MLIR's `nvvm` dialect."""

from xgpu.dialects.utils import collect_dialect

from .arithmetic import *
from .barriers import *
from .base import NVVMOp as NVVMOp
from .control import *
from .conversions import *
from .copies import *
from .enums import *
from .function_attributes import *
from .function_attributes import FunctionAttributeVerifier as _Verifier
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

DIALECT = collect_dialect("nvvm", globals(), _Verifier())
