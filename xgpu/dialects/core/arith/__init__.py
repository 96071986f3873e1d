"""The arith dialect: xDSL's ops where they are right, and xgpu's for the rest."""

from xdsl.dialects.arith import Arith, ArithConstantMaterializationInterface

from xgpu.dialects.utils import collect_dialect
from xgpu.ir import Expensive, IntegerOperation, intervals

from .arithmetic import *
from .arithmetic import RemfOp
from .casts import *
from .comparisons import *
from .kept import *
from .kept import DivfOp

DIALECT = collect_dialect(
    "arith", globals(), ArithConstantMaterializationInterface(), extends=Arith
)

_NAMED = {op.name: op for op in DIALECT.operations}
INTEGER_OPS = {operation: _NAMED[f"arith.{operation}i"] for operation in intervals.OPERATIONS}
"""The op for each operation on two integers."""

for _operation, _op in INTEGER_OPS.items():
    IntegerOperation(_operation).attach(_op)
Expensive().attach(DivfOp, RemfOp)
