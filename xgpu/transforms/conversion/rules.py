"""Lowering rules: plain functions from an op to the values that replace it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from types import FunctionType
from typing import Any, Concatenate, Generic, ParamSpec, TypeAlias, TypeVar, cast

from xdsl.dialects.builtin import TupleType
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.pattern_rewriter import RewritePattern

from xgpu.dialects import DIALECTS
from xgpu.support.errors import Error
from xgpu.syntax.adoption import own_class

from .rewriter import ConversionRewriter

Replacement: TypeAlias = Operation | SSAValue | Sequence[SSAValue | None] | None
"""
What a rule returns: the new values (`()` for an op without results), or an op whose results
they are, which is inserted if it is not yet. `None` declines, before anything has changed.
"""

Rule: TypeAlias = Callable[[Any, ConversionRewriter], Replacement]

TypeRule: TypeAlias = Callable[[Any], Attribute | None]
"""Gives the type that stands for a type, which is converted in turn. `None` declines."""

_Settings = ParamSpec("_Settings")
_RuleT = TypeVar("_RuleT", bound=Callable[..., Replacement])
_TypeRuleT = TypeVar("_TypeRuleT", bound=TypeRule)


def is_foreign(kind: type[Operation] | type[Attribute]) -> bool:
    """Whether the class of an op or a type is outside the dialects that xgpu lowers."""
    if kind.__module__ == TupleType.__module__:
        return kind is TupleType
    return str(getattr(kind, "name", "")).partition(".")[0] not in DIALECTS


class RuleSource(ABC):
    """What the driver asks for rules."""

    @abstractmethod
    def rules_for(self, kind: type[Operation]) -> Iterable[Callable[..., Any] | RewritePattern]: ...

    def type_rules_for(self, kind: type[Attribute]) -> Iterable[TypeRule]:
        return ()


class RuleSet(RuleSource, Generic[_Settings]):
    """
    Rules by the class of an op or a type. An op's rule takes any settings after the rewriter:

        RULES = RuleSet[[Vendor]]()

        @RULES.on(gpu.BarrierOp)
        def lower_barrier(op: gpu.BarrierOp, rewriter: ConversionRewriter, vendor: Vendor): ...

        convert(module, [RULES.bind(NVIDIA)], types)
    """

    def __init__(self) -> None:
        self._rules: dict[
            type, list[Callable[Concatenate[Any, ConversionRewriter, _Settings], Replacement]]
        ] = {}
        self.type_rules: dict[type[Attribute], TypeRule] = {}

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

    def on_type(self, *kinds: type[Attribute]) -> Callable[[_TypeRuleT], _TypeRuleT]:
        """Register the conversion of some types or families of types, in place of any earlier."""
        for kind in cast(tuple[object, ...], kinds):
            if not isinstance(kind, type) or not issubclass(kind, Attribute):
                raise Error(f"'on_type' takes the class of a type, not {kind!r:.80}")
            if not is_foreign(kind):
                hint = "change the type in a pass, along with the ops that use it"
                raise Error(f"xgpu converts {kind.__name__} itself", hint=hint)

        def register(rule: _TypeRuleT) -> _TypeRuleT:
            self.type_rules |= dict.fromkeys(kinds, rule)
            return rule

        return register

    def __iter__(self) -> Iterator[tuple[type, Callable[..., Replacement]]]:
        """Each rule, with the op class that it is for."""
        return ((kind, rule) for kind, rules in self._rules.items() for rule in rules)

    def copy(self) -> RuleSet[_Settings]:
        return self._mapped(lambda rule: rule)

    def _mapped(self, change: Callable[[Any], Any]) -> RuleSet[...]:
        result = RuleSet[...]()
        result._rules = {kind: list(map(change, rules)) for kind, rules in self._rules.items()}
        result.type_rules = dict(self.type_rules)
        return result

    def bind(self, *args: _Settings.args, **kwargs: _Settings.kwargs) -> RuleSet[[]]:
        def bound(rule: Callable[..., Replacement]) -> Rule:
            return lambda op, rewriter: rule(op, rewriter, *args, **kwargs)

        return self._mapped(bound)

    def where(self, accepts: Callable[[Operation], bool]) -> RuleSet[_Settings]:
        """The same rules, for only the ops that `accepts`."""

        def guarded(rule: Callable[..., Replacement]) -> Callable[..., Replacement]:
            def apply(op: Operation, *args: Any, **kwargs: Any) -> Replacement:
                return rule(op, *args, **kwargs) if accepts(op) else None

            return apply

        return self._mapped(guarded)

    def rules_for(
        self, kind: type[Operation]
    ) -> Iterable[Callable[Concatenate[Any, ConversionRewriter, _Settings], Replacement]]:
        """The rules to try, those for the op itself before those for its family."""
        return chain.from_iterable(filter(None, map(self._rules.get, kind.__mro__)))

    def type_rules_for(self, kind: type[Attribute]) -> Iterable[TypeRule]:
        return (self.type_rules[base] for base in kind.__mro__ if base in self.type_rules)


class RulesOnDemand(RuleSource):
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
