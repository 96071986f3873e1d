"""The arith dialect: xDSL's ops where they are right, and xgpu's for the rest."""

from xdsl.dialects.arith import Arith, ArithConstantMaterializationInterface

from xgpu.dialects.utils import collect_dialect

from .arithmetic import *
from .casts import *
from .comparisons import *
from .kept import *

DIALECT = collect_dialect(
    "arith", globals(), ArithConstantMaterializationInterface(), extends=Arith
)
