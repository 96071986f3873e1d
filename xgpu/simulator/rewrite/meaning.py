"""Sorts ops into those that the host runs as they are, those with a rule, and the rest."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from xdsl.dialects.builtin import IntegerAttr, bf16, i32
from xdsl.ir import Attribute, Operation, SSAValue

from xgpu.dialects import llvm, rocdl
from xgpu.dialects.utils import IntrinsicOp, lookup_symbol
from xgpu.simulator.rules import find_rule
from xgpu.simulator.rules.base import RULES, Rule
from xgpu.support.errors import Error, blaming
from xgpu.targets import Chip

_NO_EFFECT = re.compile(r"llvm\.(intr\.(dbg\.\w+|experimental\.noalias\.scope\.decl)|blocktag)")
_NOT_ON_THE_HOST = re.compile(
    r"llvm\.(intr\.(coro|eh|vp(?!\.reduce)|matrix|experimental|va[sec]|vscale|threadlocal).*"
    r"|invoke|landingpad|resume|va_arg|indirectbr|blockaddress|dso_local_equivalent"
    r"|mlir\.(none|alias|ifunc|global_[cd]tors))"
)
_WITHOUT_AN_OP = ("fptosi.sat", "fptoui.sat", "maximumnum", "minimumnum", "modf")
"""The intrinsics that the host runs as they are, though the dialect lacks them."""
_OVERLOAD = re.compile(r"(\.(v\d+)?([ifp]\d+|bf16))+$")


class RuleCall(NamedTuple):
    """The rule that simulates an op, the match of its pattern, and the op's arguments."""

    rule: Rule
    match: re.Match[str] | None
    arguments: Sequence[SSAValue | Attribute]


def has_no_effect(name: str) -> bool:
    return _NO_EFFECT.fullmatch(name) is not None


def _runs_as_it_is(name: str) -> bool:
    return name.startswith("llvm.") and _NOT_ON_THE_HOST.fullmatch(name) is None


@cache
def _portable_intrinsics() -> frozenset[str]:
    classes = (op for op in llvm.DIALECT.operations if issubclass(op, IntrinsicOp))
    names = (_usual_intrinsic(op) for op in classes if _runs_as_it_is(op.name))
    return frozenset((*names, *(f"llvm.{name}" for name in _WITHOUT_AN_OP)))


def _usual_intrinsic(op_class: type[IntrinsicOp]) -> str:
    """The intrinsic that an op has unless its properties decide."""
    name = IntrinsicOp.intrinsic_name(op_class.create())
    return name.replace("_", ".") if issubclass(op_class, rocdl.AMDGCNOp) else name


def can_simulate(op_class: type[Operation]) -> bool:
    """Whether the simulator runs this op, in at least some of its forms."""
    name = op_class.name
    if issubclass(op_class, rocdl.DimensionOp) or any(name in rule.ops for _, rule in RULES):
        return True
    if has_no_effect(name) or _runs_as_it_is(name):
        return True
    if not issubclass(op_class, IntrinsicOp):
        return False
    intrinsic = _usual_intrinsic(op_class)
    return find_rule(intrinsic) is not None or intrinsic in _portable_intrinsics()


def callee_of(op: Operation) -> llvm.FuncOp | None:
    """The function with a body that `op` calls by name."""
    if isinstance(op, llvm.CallOp) and op.callee is not None:
        callee = lookup_symbol(op, op.callee)
        if isinstance(callee, llvm.FuncOp) and not callee.is_declaration:
            return callee
    return None


def _called(op: Operation) -> tuple[str, Sequence[SSAValue | Attribute]] | None:
    match op:
        case llvm.AssumeOp():
            return op.intrinsic_name(), op.operands
        case llvm.FMAOp() if llvm.scalar_type(op.results[0].type) == bf16:
            return "llvm.fma.bf16", op.operands
        case IntrinsicOp():
            return op.intrinsic_call()[:2]
        case llvm.CallIntrinsicOp():
            return op.intrin.data, op.args
        case llvm.CallOp() if op.callee is not None and callee_of(op) is None:
            return op.callee.root_reference.data, op.arguments
        case rocdl.DimensionOp():
            return op.FUNCTION, [IntegerAttr(op.axis, i32)]
        case rocdl.BarrierOp():
            return "llvm.amdgcn.s.barrier", ()
        case _:
            return None


def meaning_of(op: Operation, chip: Chip) -> RuleCall | None:
    """The rule for `op`, or `None` if it needs none. An op that cannot run is an `Error`."""
    if has_no_effect(op.name):
        return None
    if op.dialect_name() not in ("llvm", "nvvm", "rocdl"):
        raise Error.at(op, f"cannot simulate '{op.name}', which has not been lowered")
    if isinstance(op, llvm.InlineAsmOp):
        from xgpu.simulator.assembly.snippet import rule_for_assembly  # few kernels need it

        with blaming(op):
            return RuleCall(rule_for_assembly(op, chip), None, op.operands)
    name, arguments = _called(op) or (None, ())
    if name is None:
        if _runs_as_it_is(op.name):
            return None
        raise Error.at(op, f"cannot simulate '{op.name}'")
    if found := find_rule(name):
        return RuleCall(*found, arguments)
    if isinstance(op, IntrinsicOp) and (_runs_as_it_is(op.name) or name in _portable_intrinsics()):
        return None
    if isinstance(op, llvm.CallIntrinsicOp) and _OVERLOAD.sub("", name) in _portable_intrinsics():
        return None
    if isinstance(op, llvm.CallOp):
        raise Error.at(op, f"cannot simulate a call of '{name}', which has no body")
    raise Error.at(op, f"cannot simulate '{op.name}' ({name})")
