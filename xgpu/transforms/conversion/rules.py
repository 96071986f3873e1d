"""Lowering rules: plain functions from an op to the values that replace it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from types import FunctionType
from typing import Any, Concatenate, Generic, ParamSpec, TypeAlias, TypeVar

from xdsl.ir import Operation, SSAValue

from xgpu.syntax.adoption import own_class

from .rewriter import ConversionRewriter

Replacement: TypeAlias = Operation | SSAValue | Sequence[SSAValue] | None
"""
What a rule returns: the new values (`()` for an op without results), or an op whose results
they are, which is inserted if it is not yet. `None` declines, before anything has changed.
"""

Rule: TypeAlias = Callable[[Any, ConversionRewriter], Replacement]

_Settings = ParamSpec("_Settings")
_RuleT = TypeVar("_RuleT", bound=Callable[..., Replacement])


class RuleSet(Generic[_Settings]):
    """
    Rules by op class. Rules that depend on settings take them after the rewriter:

        RULES = RuleSet[[Vendor]]()

        @RULES.on(gpu.BarrierOp)
        def lower_barrier(op: gpu.BarrierOp, rewriter: ConversionRewriter, vendor: Vendor): ...

        convert(module, [RULES.bind(NVIDIA)], types)
    """

    def __init__(self) -> None:
        self._rules: dict[
            type, list[Callable[Concatenate[Any, ConversionRewriter, _Settings], Replacement]]
        ] = {}

    def on(self, *kinds: type[Operation]) -> Callable[[_RuleT], _RuleT]:
        """Register a rule for some ops or families of ops. A function defined again replaces its
        earlier self, as when a notebook's cell is run again."""

        def register(rule: _RuleT) -> _RuleT:
            for rules in self._rules.values():
                rules[:] = [old for old in rules if not _redefines(rule, old)]
            for kind in map(own_class, kinds):
                self._rules.setdefault(kind, []).append(rule)
            return rule

        return register

    def __iter__(self) -> Iterator[tuple[type, Callable[..., Replacement]]]:
        """Each rule, with the op class that it is for."""
        return ((kind, rule) for kind, rules in self._rules.items() for rule in rules)

    def copy(self) -> RuleSet[_Settings]:
        result = RuleSet[_Settings]()
        result._rules = {kind: list(rules) for kind, rules in self._rules.items()}
        return result

    def bind(self, *args: _Settings.args, **kwargs: _Settings.kwargs) -> RuleSet[[]]:
        def bound(rule: Callable[..., Replacement]) -> Rule:
            return lambda op, rewriter: rule(op, rewriter, *args, **kwargs)

        result = RuleSet[[]]()
        result._rules = {kind: list(map(bound, rules)) for kind, rules in self._rules.items()}
        return result

    def where(self, accepts: Callable[[Operation], bool]) -> RuleSet[_Settings]:
        """The same rules, for only the ops that `accepts`."""

        def guarded(rule: Callable[..., Replacement]) -> Callable[..., Replacement]:
            def apply(op: Operation, *args: Any, **kwargs: Any) -> Replacement:
                return rule(op, *args, **kwargs) if accepts(op) else None

            return apply

        result = RuleSet[_Settings]()
        result._rules = {kind: list(map(guarded, rules)) for kind, rules in self._rules.items()}
        return result

    def rules_for(
        self, kind: type[Operation]
    ) -> Iterable[Callable[Concatenate[Any, ConversionRewriter, _Settings], Replacement]]:
        """The rules to try, those for the op itself before those for its family."""
        return chain.from_iterable(filter(None, map(self._rules.get, kind.__mro__)))


class RulesOnDemand:
    """
    A rule set that is imported only when one of its ops is met. Those ops are defined in a module
    or a package called `home`, such as `vector`.
    """

    def __init__(self, home: str, load: Callable[[], RuleSet[[]]]) -> None:
        self._home = home
        self._load = load

    def rules_for(self, kind: type[Operation]) -> Iterable[Rule]:
        return self._load().rules_for(kind) if self._home in _homes(kind) else ()


@cache
def _homes(kind: type) -> set[str]:
    """The names of the modules and packages that define `kind` and its bases."""
    return {name for base in kind.__mro__ for name in base.__module__.split(".")}


def _redefines(new: object, old: object) -> bool:
    return (
        isinstance(new, FunctionType)
        and isinstance(old, FunctionType)
        and (new.__qualname__, new.__module__) == (old.__qualname__, old.__module__)
        and new.__qualname__.isidentifier()
        and new.__name__ != "_"
        and new.__code__ is not old.__code__
    )
