"""MLIR's `rocdl` dialect: the intrinsics and attributes of LLVM's AMDGPU back end."""

from xgpu.dialects.utils import collect_dialect

from .arithmetic import *
from .attributes import *
from .attributes import ROCDLAttributeVerifier as _Verifier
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

DIALECT = collect_dialect("rocdl", globals(), _Verifier())
