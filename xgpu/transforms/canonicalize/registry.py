"""The folds and rewrites of each op. A dialect's module is imported when one of its ops is met."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, Generic, TypeAlias, TypeVar

from xdsl.ir import Attribute, Operation, SSAValue

if TYPE_CHECKING:
    from .driver import Editor

Folded: TypeAlias = SSAValue | Attribute | Sequence[SSAValue | Attribute] | None
"""Existing values or constants for the results of an op, if there are any."""

_DIALECTS = (
    "affine",
    "amdgpu",
    "arith",
    "builtin",
    "cf",
    "func",
    "gpu",
    "index",
    "llvm",
    "math",
    "memref",
    "scf",
    "vector",
)

_RuleT = TypeVar("_RuleT")
_FunctionT = TypeVar("_FunctionT", bound=Callable[..., Any])


class _Registry(Generic[_RuleT]):
    def __init__(self) -> None:
        self._rules: dict[type, list[Any]] = {}
        self.rules_for = cache(self._rules_for)

    def on(self, *kinds: type[Operation]) -> Callable[[_FunctionT], _FunctionT]:
        def register(rule: _FunctionT) -> _FunctionT:
            for kind in kinds:
                self._rules.setdefault(kind, []).append(rule)
            return rule

        return register

    def _rules_for(self, kind: type[Operation]) -> list[_RuleT]:
        if (dialect := kind.name.partition(".")[0]) in _DIALECTS:
            import_module(f"{__package__}.{dialect}")
        return [rule for base in kind.__mro__ for rule in self._rules.get(base, ())]


FOLDS = _Registry[Callable[[Any], Folded]]()
"""The folds, which give the values of an op's results and change no IR."""

REWRITES = _Registry[Callable[[Any, "Editor"], bool]]()
"""The rewrites, which change IR through the editor and return whether they did."""

CONSTANTS: dict[str, Callable[[Attribute, Attribute], Operation | None]] = {}
"""By dialect, what makes the op for a folded value of a type. The default is `arith.constant`."""


def fold(op: Operation) -> Sequence[SSAValue | Attribute] | None:
    """For each result of `op`, an existing value or a constant that it equals. Changes nothing."""
    for rule in FOLDS.rules_for(type(op)):
        if (folded := rule(op)) is None:
            continue
        results = (folded,) if isinstance(folded, SSAValue | Attribute) else folded
        # In unreachable code an op can be its own operand.
        if not any(isinstance(each, SSAValue) and each.owner is op for each in results):
            return results
    return None
