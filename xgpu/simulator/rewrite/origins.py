"""Lets a check follow a pointer from a kernel's parameter into the functions that it calls."""

from collections.abc import Mapping, Sequence
from functools import partial

from xdsl.dialects.builtin import i32
from xdsl.ir import Attribute, Operation, SSAValue

from xgpu.dialects import llvm
from xgpu.simulator.core.events import PARAMETER_SHIFT, Mode
from xgpu.simulator.core.state import PASSED_ORIGINS, the_launch
from xgpu.simulator.emit.values import Value, composite
from xgpu.simulator.rules.base import Call, Origin

from .copier import Copier

_ORIGIN = llvm.StructType([llvm.PointerType(), i32])
_PROMISES = {
    "llvm.noalias": Mode.NOALIAS,
    "llvm.readonly": Mode.NEVER_WRITES,
    "llvm.writeonly": Mode.NEVER_READS,
    "llvm.readnone": Mode.NEVER_WRITES | Mode.NEVER_READS,
}


def promises_of(index: int, attributes: Mapping[str, Attribute]) -> int:
    """The `Origin.promises` of a kernel's parameter."""
    promises = index + 1 << PARAMETER_SHIFT
    for name in _PROMISES.keys() & attributes:
        promises |= _PROMISES[name].value
    return promises


def followed(arguments: Sequence[SSAValue]) -> list[SSAValue]:
    """The arguments of a call, or the parameters of its callee, whose origins are passed."""
    pointers = [each for each in arguments if isinstance(each.type, llvm.PointerType)]
    return pointers[:PASSED_ORIGINS]


def pass_origins(copier: Copier, call: llvm.CallOp) -> None:
    if pointers := followed(call.arguments):
        copier.native(call, _store, pointers)


def receive_origin(copier: Copier, function: Operation, slot: int) -> SSAValue:
    return copier.native(function, partial(_load, slot=slot), [], _ORIGIN)[0]


def _store(call: Call) -> None:
    for slot, pointer in call.pointers.items():
        passed = the_launch().passed[slot]
        passed.allocation, passed.promises = pointer.origin or Origin.unknown()


def _load(call: Call, slot: int) -> Value:
    passed = the_launch().passed[slot]
    return composite(call.result, [passed.allocation, passed.promises])
