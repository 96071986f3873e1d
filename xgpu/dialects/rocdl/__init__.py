"""MLIR's `rocdl` dialect: the intrinsics and attributes of LLVM's AMDGPU back end."""

from xgpu.dialects.utils import collect_dialect

from .attributes import *
from .attributes import ROCDLAttributeVerifier
from .availability import *
from .base import *
from .lanes import *
from .launch_attributes import *
from .registers import *
from .synchronization import *

DIALECT = collect_dialect("rocdl", globals(), ROCDLAttributeVerifier())
