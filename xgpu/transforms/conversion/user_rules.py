"""The rules that users add, and where they apply."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from sys import modules
from types import ModuleType
from typing import TypeAlias, cast

from xdsl.ir import Attribute, Operation
from xdsl.pattern_rewriter import RewritePattern

from xgpu.support import extensions

from .rules import Rule, RuleSet, RuleSource, TypeRule, is_foreign

Patterns: TypeAlias = Sequence[RuleSource | RewritePattern]


class ForeignRules(RuleSource):
    """
    The given patterns, for only the dialects that xgpu does not define. Host code gets no others,
    since a rule for an op such as `math.rsqrt` is meant for the device.
    """

    def __init__(self, patterns: Patterns) -> None:
        self._patterns = patterns

    def rules_for(self, kind: type[Operation]) -> Iterator[Rule | RewritePattern]:
        for each in self._patterns if is_foreign(kind) else ():
            yield from (each,) if isinstance(each, RewritePattern) else each.rules_for(kind)

    def type_rules_for(self, kind: type[Attribute]) -> Iterable[TypeRule]:
        return type_rules(self._patterns, kind)


class _InstalledRules(RuleSource):
    """Only foreign classes are looked up, so installing a package changes no other program."""

    def rules_for(self, kind: type[Operation]) -> Iterable[Rule]:
        return (rule for each in self._sets_for(kind) for rule in each.rules_for(kind))

    def type_rules_for(self, kind: type[Attribute]) -> Iterable[TypeRule]:
        return type_rules(self._sets_for(kind), kind)

    def _sets_for(self, kind: type[Operation] | type[Attribute]) -> Iterator[RuleSet[[]]]:
        for each in extensions.installed() if is_foreign(kind) else ():
            yield from _rule_sets(each.module)
            if each.package == extensions.package_of(kind.__module__):
                yield from _rule_sets(modules[kind.__module__])


@cache
def _rule_sets(module: ModuleType) -> list[RuleSet[[]]]:
    return cast(list[RuleSet[[]]], extensions.defined_in(module, RuleSet))


def extension_rules() -> Patterns:
    """The rules of the loaded files, then those of installed packages."""
    loaded = (rules for each in extensions.LOADED for rules in _rule_sets(each.module))
    return [*dict.fromkeys(loaded), _InstalledRules()]


def type_rules(patterns: Iterable[object], kind: type[Attribute]) -> Iterator[TypeRule]:
    for each in patterns:
        if isinstance(each, RuleSource):
            yield from each.type_rules_for(kind)
