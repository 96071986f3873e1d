"""A pipeline as a value: named stages of passes. Changing one gives a new one."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass
from xdsl.pattern_rewriter import RewritePattern

from xgpu.compiler.pipeline_syntax import apply_pass, parse_pipeline
from xgpu.dialects import make_context
from xgpu.errors import Error, did_you_mean
from xgpu.transforms.conversion import ConversionPass, RuleSet


class Stage(NamedTuple):
    name: str
    passes: tuple[ModulePass, ...]


@dataclass(frozen=True)
class Pipeline:
    """Where a method takes a `name`, it is that of a stage or a pass; of a pass, its first run."""

    stages: tuple[Stage, ...]

    @staticmethod
    def parse(text: str) -> Pipeline:
        """From the syntax of `--pass-pipeline`, as one stage."""
        return Pipeline((Stage("passes", tuple(parse_pipeline(text))),))

    def __iter__(self) -> Iterator[ModulePass]:
        return (each for stage in self.stages for each in stage.passes)

    def __str__(self) -> str:
        """In the syntax of `--pass-pipeline`."""
        return ",".join(map(str, self))

    def until(self, name: str) -> Pipeline:
        """The passes up to `name`, and that one."""
        _, end = self._span(name)
        return self._splice(end, len(list(self)), ())

    def after(self, name: str) -> Pipeline:
        """The passes that follow `name`."""
        _, end = self._span(name)
        return self._splice(0, end, ())

    def insert_before(self, name: str, *passes: ModulePass | str) -> Pipeline:
        start, _ = self._span(name)
        return self._splice(start, start, passes, self._stage_of(name))

    def insert_after(self, name: str, *passes: ModulePass | str) -> Pipeline:
        _, end = self._span(name)
        return self._splice(end, end, passes, self._stage_of(name))

    def replace(self, name: str, *passes: ModulePass | str) -> Pipeline:
        """With no `passes`, this leaves `name` out."""
        return self._splice(*self._span(name), passes, self._stage_of(name))

    def with_patterns(self, name: str, *patterns: RuleSet[[]] | RewritePattern) -> Pipeline:
        """The lowering pass `name` tries `patterns` before those that it has."""
        start, end = self._span(name)
        chosen = list(self)[start:end]
        if len(chosen) != 1 or not isinstance(lowering := chosen[0], ConversionPass):
            takers = ", ".join(each.name for each in self if isinstance(each, ConversionPass))
            raise Error(f"'{name}' takes no patterns", hint=f"these passes do: {takers}")
        extended = dataclasses.replace(lowering, patterns=(*patterns, *lowering.patterns))
        return self.replace(name, extended)

    def apply(
        self, module: ModuleOp, observe: Callable[[ModulePass], None] | None = None
    ) -> ModuleOp:
        """Change `module` in place, and return it. `observe` is called after each pass."""
        context = make_context(allow_unregistered=True)
        for each in self:
            apply_pass(each, context, module)
            if observe is not None:
                observe(each)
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
        known = [*(stage.name for stage in self.stages), *(each.name for each in self)]
        raise Error(f"the pipeline has no stage or pass '{name}'", hint=did_you_mean(name, known))

    def _span(self, name: str) -> tuple[int, int]:
        return self._locate(name)[1:]

    def _stage_of(self, name: str) -> str:
        return self._locate(name)[0].name

    def _splice(
        self, start: int, end: int, passes: Sequence[ModulePass | str], into: str = ""
    ) -> Pipeline:
        new = [
            p
            for each in passes
            for p in (parse_pipeline(each) if isinstance(each, str) else [each])
        ]
        for each in new:
            if not isinstance(each, ModulePass):  # pyright: ignore[reportUnnecessaryIsInstance]
                raise Error(
                    f"{each!r} is not a pass", hint="give an instance of a pass, or its name"
                )
        stages: list[Stage] = []
        for name, own in self.stages:
            before, after = own[: max(start, 0)], own[max(end, 0) :]
            stages.append(Stage(name, (*before, *(new if name == into else ()), *after)))
            start, end = start - len(own), end - len(own)
        return Pipeline(tuple(stages))
