"""A pipeline as a value: named stages of passes. Changing one gives a new one."""

from __future__ import annotations

import dataclasses
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass
from xdsl.pattern_rewriter import RewritePattern

from xgpu.compiler.inputs import Input, own_copy, read_input
from xgpu.compiler.pipeline_syntax import Nested, apply_pass, parse_pipeline
from xgpu.compiler.trace import Step, Trace
from xgpu.dialects import make_context
from xgpu.support.display import repr_html
from xgpu.support.errors import Error, Note, did_you_mean
from xgpu.support.extensions import is_users
from xgpu.support.limits import room_for_large_input
from xgpu.syntax.adoption import adopt
from xgpu.syntax.printer import to_text
from xgpu.syntax.verifier import verify
from xgpu.transforms.conversion import ConversionPass, Patterns, RuleSet

Passes: TypeAlias = "ModulePass | str | Pipeline"
"""A pass, a pipeline's passes, or text in the syntax of `--pass-pipeline`."""


class Stage(NamedTuple):
    """A name for a run of passes, by which to edit a pipeline. It does not change what they do."""

    name: str
    passes: tuple[ModulePass, ...]


@dataclass(frozen=True, repr=False)
class Pipeline:
    """Named stages of passes. A `name` argument means a stage, or the first run of a pass."""

    stages: tuple[Stage, ...]

    _repr_html_ = repr_html

    @staticmethod
    def of(*passes: Passes) -> Pipeline:
        """A pipeline of one stage."""
        return Pipeline((Stage("passes", _flatten(passes)),))

    def __iter__(self) -> Iterator[ModulePass]:
        return (each for stage in self.stages for each in stage.passes)

    def __str__(self) -> str:
        """The pipeline in the syntax of `--pass-pipeline`, which omits added patterns."""
        return ",".join(map(str, self))

    def __repr__(self) -> str:
        stages = (f"{name}: {', '.join(map(str, own))}" for name, own in self.stages if own)
        return "\n".join(stages) or "no passes"

    def until(self, name: str) -> Pipeline:
        """The passes up to and including `name`."""
        _, _, end = self._locate(name)
        return self._splice(end, len(list(self)))

    def after(self, name: str) -> Pipeline:
        """The passes that follow `name`."""
        _, _, end = self._locate(name)
        return self._splice(0, end)

    def insert_before(self, name: str, *passes: Passes) -> Pipeline:
        stage, start, _ = self._locate(name)
        return self._splice(start, start, passes, stage)

    def insert_after(self, name: str, *passes: Passes) -> Pipeline:
        stage, _, end = self._locate(name)
        return self._splice(end, end, passes, stage)

    def replace(self, name: str, *passes: Passes) -> Pipeline:
        """The pipeline with `passes` in place of `name`. With no passes, `name` is left out."""
        stage, start, end = self._locate(name)
        return self._splice(start, end, passes, stage)

    def with_patterns(self, name: str, *patterns: RuleSet[[]] | RewritePattern) -> Pipeline:
        """
        The pipeline in which the lowering pass `name`, or the one in the stage `name`, tries a
        snapshot of `patterns` before its own.
        """
        stage, start, end = self._locate(name)
        passes = list(self)
        found = [(i, p) for i in range(start, end) if isinstance(p := passes[i], ConversionPass)]
        if not found:
            takers = ", ".join(each.name for each in self if isinstance(each, ConversionPass))
            hint = f"these passes do: {takers}" if takers else None
            raise Error(f"'{name}' takes no patterns", hint=hint)
        if len(found) > 1:
            hint = f"name one of: {', '.join(each.name for _, each in found)}"
            raise Error(f"several passes of the stage '{name}' take patterns", hint=hint)
        ((index, lowering),) = found
        joined = (*map(_pattern_now, patterns), *lowering.patterns)
        extended = dataclasses.replace(lowering, patterns=joined)
        return self._splice(index, index + 1, [extended], stage)

    @room_for_large_input
    def run(self, source: Input, *, context: Context | None = None) -> ModuleOp:
        """Run the passes on a copy of MLIR text, a `Path` or a module, and return the result."""
        with _working_copy(source, context) as module:
            return self.apply_to_own(module)

    @room_for_large_input
    def trace(self, source: Input, *, context: Context | None = None) -> Trace:
        """Like `run`, but records the text and the time of each pass."""
        steps: list[Step] = []
        for_passes = make_context(allow_unregistered=True)
        with _working_copy(source, context) as module:
            text = to_text(module)
            for stage in self.stages:
                for each in stage.passes:
                    seconds = _apply(each, for_passes, module)
                    before, text = text, to_text(module)
                    steps.append(Step(stage.name, each.name, seconds, before, text))
        return Trace(tuple(steps))

    @room_for_large_input
    def apply(self, module: ModuleOp) -> ModuleOp:
        """Change `module` in place, and return it."""
        adopt(module)
        return self.apply_to_own(module)

    def apply_to_own(self, module: ModuleOp) -> ModuleOp:
        """Like `apply`, for a module that is known to have only xgpu's classes."""
        context = make_context(allow_unregistered=True)
        for each in self:
            _apply(each, context, module)
        return module

    def _locate(self, name: str) -> tuple[Stage, int, int]:
        start = 0
        for stage in self.stages:
            names = [each.name for each in stage.passes]
            if stage.name == name:
                return stage, start, start + len(names)
            if name in names:
                return stage, start + names.index(name), start + names.index(name) + 1
            start += len(names)
        stages = [stage.name for stage in self.stages]
        nearest = did_you_mean(str(name), [*stages, *(each.name for each in self)])
        hint = nearest or f"its stages are: {', '.join(stages)}"
        raise Error(f"the pipeline has no stage or pass '{name}'", hint=hint)

    def _splice(
        self, start: int, end: int, passes: Sequence[Passes] = (), into: Stage | None = None
    ) -> Pipeline:
        stages: list[Stage] = []
        for stage in self.stages:
            before, after = stage.passes[: max(start, 0)], stage.passes[max(end, 0) :]
            new = _flatten(passes) if stage is into else ()
            stages.append(Stage(stage.name, (*before, *new, *after)))
            start, end = start - len(stage.passes), end - len(stage.passes)
        return Pipeline(tuple(stages))


def added_patterns(each: ModulePass) -> Patterns:
    return each.patterns if isinstance(each, ConversionPass) else ()


def is_stock(each: ModulePass) -> bool:
    """Whether xgpu or xDSL defines the pass, so that its name and options say what it does."""
    if isinstance(each, Nested):
        return all(map(is_stock, each.passes))
    return not is_users(type(each)) and not added_patterns(each)


def _flatten(passes: Sequence[object]) -> tuple[ModulePass, ...]:
    flat: list[ModulePass] = []
    for each in passes:
        if isinstance(each, str | Pipeline):
            flat += parse_pipeline(each) if isinstance(each, str) else each
        elif not isinstance(each, ModulePass):
            raise Error(f"{each!r:.80} is not a pass", hint="give a pass's instance, or its name")
        elif not hasattr(each, "name"):
            hint = 'give its class a line like name = "my-pass"'
            raise Error(f"the pass {type(each).__name__} has no name", hint=hint)
        else:
            flat.append(each)
    return tuple(flat)


def _pattern_now(pattern: RuleSet[[]] | RewritePattern) -> RuleSet[[]] | RewritePattern:
    if isinstance(pattern, RuleSet):
        return pattern.copy()
    if not isinstance(pattern, RewritePattern):  # pyright: ignore[reportUnnecessaryIsInstance]
        hint = "give an xgpu.RuleSet, or an instance of xDSL's RewritePattern"
        raise Error(f"{pattern!r:.80} is not a pattern", hint=hint)
    return pattern


@contextmanager
def _working_copy(source: Input, context: Context | None) -> Generator[ModuleOp]:
    given = read_input(source)
    with nullcontext() if isinstance(given, ModuleOp) else given.quoted_in_errors():
        yield own_copy(given, context)


def _apply(each: ModulePass, context: Context, module: ModuleOp) -> float:
    """Run one pass, and return the seconds that it took."""
    start = time.perf_counter()
    apply_pass(each, context, module)
    seconds = time.perf_counter() - start
    if not is_stock(each):
        # Invalid IR would surface later, and obscurely.
        try:
            verify(module)
        except Error as error:
            error.notes += (Note(f"this is how the pass '{each.name}' left the module", None),)
            raise
    return seconds
