"""Runs rules over IR: dispatch by op class, no rollback."""

from __future__ import annotations

from abc import ABC
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from types import FunctionType
from typing import TYPE_CHECKING

from xdsl.ir import Operation, SSAValue
from xdsl.pattern_rewriter import PatternRewriter, PatternRewriteWalker, RewritePattern
from xdsl.rewriter import InsertPoint
from xdsl.traits import HasParent, IsTerminator
from xdsl.utils.exceptions import VerifyException

from xgpu.dialects.utils.symbols import referenced_symbols
from xgpu.support.errors import Error, Location
from xgpu.support.extensions import is_users
from xgpu.support.limits import MAX_OPS_FROM_ONE
from xgpu.transforms.base import NOT_AN_OPTION, Pass

from .rewriter import ConversionRewriter
from .rules import Replacement, Rule, RuleSource
from .user_rules import Patterns

if TYPE_CHECKING:
    from .type_converter import TypeConverter


def convert(
    root: Operation,
    patterns: Patterns,
    types: TypeConverter | None = None,
) -> None:
    """
    Apply to each op in `root`, and to each op that this creates, the first of `patterns` that
    takes it. An op that none takes stays.
    """
    if types is not None:
        types.add_rules(patterns)
    for region in root.regions:
        if region.first_block is None:
            continue
        rewriter = ConversionRewriter(InsertPoint.at_start(region.first_block), types)
        driver = _Driver(patterns, rewriter)
        PatternRewriteWalker(driver, apply_recursively=False).rewrite_region(region)
        if driver.failure is not None:
            raise driver.failure
        rewriter.finish()


def _finder(
    source: RuleSource | RewritePattern,
) -> Callable[[type[Operation]], Iterable[Rule | RewritePattern]]:
    """A pattern is tried on every kind of op."""
    return (lambda _: [source]) if isinstance(source, RewritePattern) else source.rules_for


class _Driver(RewritePattern):
    def __init__(self, patterns: Patterns, rewriter: ConversionRewriter) -> None:
        self._finders = list(map(_finder, patterns))
        self._rewriter = rewriter
        self._rules: dict[type[Operation], list[Rule | RewritePattern]] = {}
        self._seen = set[Operation]()
        self.failure: Exception | None = None

    def match_and_rewrite(self, op: Operation, rewriter: PatternRewriter, /) -> None:
        if self.failure is not None:
            return
        # The walker must forget the ops that are removed.
        self._rewriter.operation_removal_handler = rewriter.operation_removal_handler
        self._rewriter.ops_left = MAX_OPS_FROM_ONE
        try:
            self._convert(op)
        except Exception as failure:
            # The walker would attach a dump of the half-converted module.
            self.failure = failure

    def _rules_for(self, kind: type[Operation]) -> list[Rule | RewritePattern]:
        if (rules := self._rules.get(kind)) is None:
            rules = self._rules[kind] = [rule for find in self._finders for rule in find(kind)]
        return rules

    def _convert(self, op: Operation) -> None:
        if not (rules := self._rules_for(type(op))) or op.parent is None or op in self._seen:
            return
        self._seen.add(op)
        rewriter = self._rewriter
        rewriter.insertion_point = InsertPoint.before(op)
        rewriter.location = op.location
        inserted = rewriter.inserted = []
        rewriter.rebuild_operands(op)
        rewriter.has_done_action = False
        try:
            for rule in rules:
                if isinstance(rule, RewritePattern):
                    rewriter.current_operation = op
                    rule.match_and_rewrite(op, rewriter)
                    if rewriter.has_done_action:
                        break
                elif (replacement := rule(op, rewriter)) is not None:
                    if len(values := self._values(replacement)) != len(op.results):
                        counts = f"{len(values)} values for {len(op.results)} results"
                        raise Error(f"the rule for '{op.name}' gave {counts}")
                    if is_users(type(op)) or (isinstance(rule, FunctionType) and is_users(rule)):
                        _verify_built(op, inserted)
                    rewriter.replace(op, (), values)
                    break
        except Error as error:
            error.location = error.location or Location.of(op)
            raise
        for new in inserted:
            if op.regions:  # the ops in them have come along, and each counts by itself
                rewriter.ops_left = MAX_OPS_FROM_ONE
            self._convert(new)

    def _values(self, replacement: Replacement) -> Sequence[SSAValue | None]:
        if isinstance(replacement, Operation):
            if replacement.parent is None:
                self._rewriter.insert(replacement)
            return replacement.results
        return (replacement,) if isinstance(replacement, SSAValue) else replacement or ()


def _verify_built(op: Operation, built: Sequence[Operation]) -> None:
    """Only an op that stands alone can be judged, as what is around it is half converted."""
    for new in built:
        is_tied = new.regions or new.has_trait(IsTerminator) or new.has_trait(HasParent)
        if new.parent is not None and not is_tied and not [*referenced_symbols(new)]:
            try:
                new.verify_()
            except VerifyException as problem:
                reason = " ".join(str(problem).split())
                message = f"the rule for '{op.name}' built an invalid '{new.name}': {reason}"
                raise Error(message) from None


@dataclass(frozen=True)
class ConversionPass(Pass, ABC):
    """A pass that runs on the driver, and so takes patterns from its user."""

    patterns: Patterns = field(default=(), kw_only=True, metadata=NOT_AN_OPTION)
    """The user's patterns, which are tried before the pass's own."""
