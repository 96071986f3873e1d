"""Folds of the math ops that are exact, so that no result depends on the host's library."""

import math as host
from collections.abc import Callable

from xdsl.ir import Operation

from xgpu.dialects.core import math
from xgpu.support.integers import unsigned

from .numbers import evaluate, width_of
from .registry import FOLDS, Folded


def _rounding(function: Callable[[float], float]) -> Callable[[float], float]:
    return lambda x: host.copysign(function(x), x) if host.isfinite(x) else x


_EXACT: dict[type[Operation], Callable[..., float | None]] = {
    math.AbsFOp: host.fabs,
    math.AbsIOp: int.__abs__,
    math.CeilOp: _rounding(host.ceil),
    math.FloorOp: _rounding(host.floor),
    math.TruncOp: _rounding(host.trunc),
    math.RoundEvenOp: _rounding(round),
    math.RoundOp: _rounding(lambda x: host.floor(abs(x)) + (abs(x) % 1 >= 0.5)),
    math.CopySignOp: host.copysign,
    math.IsFiniteOp: host.isfinite,
    math.IsInfOp: host.isinf,
    math.IsNaNOp: host.isnan,
}
_COUNTS: dict[type[Operation], Callable[[int, int], int]] = {
    math.CountLeadingZerosOp: lambda n, bits: bits - n.bit_length(),
    math.CountTrailingZerosOp: lambda n, bits: (n & -n).bit_length() - 1 if n else bits,
    math.CtPopOp: lambda n, _: n.bit_count(),
}


@FOLDS.on(*_EXACT)
def fold_exact(op: Operation) -> Folded:
    return evaluate(op, _EXACT[type(op)])


@FOLDS.on(math.SqrtOp)
def fold_sqrt(op: math.SqrtOp) -> Folded:
    return evaluate(op, lambda x: host.sqrt(x) if x >= 0 else None)


@FOLDS.on(*_COUNTS)
def fold_count(op: Operation) -> Folded:
    bits = width_of(op.result_types[0])
    return evaluate(op, lambda n: _COUNTS[type(op)](unsigned(n, bits), bits))
