"""The arith op for each kind of reduction, as the gpu and vector dialects both spell it."""

from collections.abc import Callable

from xdsl.dialects.builtin import AnyFloat
from xdsl.ir import Operation, SSAValue

from xgpu.dialects.core import arith
from xgpu.dialects.utils import scalar_of

_COMBINERS: dict[str, Callable[[SSAValue, SSAValue], Operation]] = {
    "add": arith.AddiOp,
    "mul": arith.MuliOp,
    "and": arith.AndIOp,
    "or": arith.OrIOp,
    "xor": arith.XOrIOp,
    "minsi": arith.MinSIOp,
    "minui": arith.MinUIOp,
    "maxsi": arith.MaxSIOp,
    "maxui": arith.MaxUIOp,
    "minnumf": arith.MinnumfOp,
    "maxnumf": arith.MaxnumfOp,
    "minimumf": arith.MinimumfOp,
    "maximumf": arith.MaximumfOp,
}
_FLOAT_COMBINERS = _COMBINERS | {"add": arith.AddfOp, "mul": arith.MulfOp}


def combination(kind: str, one: SSAValue, other: SSAValue) -> Operation:
    table = _FLOAT_COMBINERS if isinstance(scalar_of(one), AnyFloat) else _COMBINERS
    return table[kind](one, other)
