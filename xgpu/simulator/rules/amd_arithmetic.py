"""AMD's arithmetic instructions, which ocml is made of."""

from xgpu.simulator.emit.values import F16, F64, Value, composite, intrinsic, select

from . import rounding
from .arithmetic import evaluate
from .base import Call, rule

_FUNCTIONS = {"rsq": "rsqrt", "log": "log2"}


@rule("llvm.amdgcn.(rcp|rsq|sqrt|exp2|log|tanh)")
def _function(call: Call) -> Value:
    return evaluate(_FUNCTIONS.get(call[1], call[1]), call.real(0))


@rule("llvm.amdgcn.(sin|cos)")
def _of_revolutions(call: Call) -> Value:
    return evaluate(f"{call[1]}pi", call.real(0).to(F64) * 2).to(call.real(0).type)


@rule("llvm.amdgcn.fmed3")
def _median(call: Call) -> Value:
    def median_of(a: Value, b: Value, c: Value) -> Value:
        low, high = intrinsic("minnum", a, b), intrinsic("maxnum", a, b)
        median = intrinsic("maxnum", low, intrinsic("minnum", high, c))
        has_nan = a.compare("uno", b) | c.compare("uno", c)
        return select(has_nan, intrinsic("minnum", low, c), median)

    return call.elementwise(3, median_of)


@rule("llvm.amdgcn.cvt.pkrtz")
def _pack_toward_zero(call: Call) -> Value:
    return composite(call.result, [rounding.narrowed(call.real(i), F16, "rz") for i in (0, 1)])
