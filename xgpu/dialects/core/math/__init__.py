"""The math dialect: xDSL's ops where they are right, and xgpu's for the rest."""

from xgpu.dialects.utils import collect_dialect
from xgpu.ir import Expensive

from .kept import *
from .ops import *

DIALECT = collect_dialect("math", globals())

_CHEAP = {
    f"math.{op}" for op in ["absf", "absi", "ceil", "copysign", "floor", "fma", "rsqrt", "trunc"]
}
Expensive().attach(*(op for op in DIALECT.operations if op.name not in _CHEAP))
