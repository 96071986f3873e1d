"""Which passes of a pipeline run once for a program, and which for each variant of a kernel."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from xdsl.passes import ModulePass

from xgpu.compiler.pipeline import Pipeline, added_patterns
from xgpu.compiler.pipeline_syntax import Nested
from xgpu.transforms.base import ArgumentPass, DevicePass, FlatteningPass, ProgramPass
from xgpu.transforms.conversion import Patterns


class Phases(NamedTuple):
    """A pipeline in two parts. Only the passes' types and order decide them, never the stages."""

    program: Pipeline
    device: Pipeline

    @staticmethod
    def of(pipeline: Pipeline) -> "Phases":
        """
        The device part starts after the last `ProgramPass`: at the first `ArgumentPass` or, if
        there is none, at the first `DevicePass`.
        """
        passes = list(pipeline)

        def places(phase: type[ModulePass]) -> list[int]:
            return [at for at, each in enumerate(passes) if has_pass([each], phase)]

        end = max(places(ProgramPass), default=-1)
        starts = (at for phase in (ArgumentPass, DevicePass) for at in places(phase) if at > end)
        cut = next(starts, len(passes))
        return Phases(Pipeline.of(*passes[:cut]), Pipeline.of(*passes[cut:]))


def flattened(passes: Iterable[ModulePass]) -> Iterator[ModulePass]:
    """The passes, with each nested pipeline replaced by its members."""
    for each in passes:
        yield from flattened(each.passes) if isinstance(each, Nested) else (each,)


def has_pass(passes: Iterable[ModulePass], kind: type[ModulePass]) -> bool:
    return any(isinstance(each, kind) for each in flattened(passes))


def patterns_in(passes: Iterable[ModulePass]) -> Patterns:
    """The patterns that the user has added to any of `passes`."""
    return [pattern for each in flattened(passes) for pattern in added_patterns(each)]


def with_index_checks(pipeline: Pipeline) -> Pipeline:
    """The passes, with checks added as late as can be, so that few passes see them."""
    from xgpu.transforms.index_checks import AddIndexChecksPass

    passes = list(pipeline)
    cut = next((at for at, each in enumerate(passes) if has_pass([each], FlatteningPass)), None)
    if cut is None:
        return pipeline
    return Pipeline.of(*passes[:cut], AddIndexChecksPass(), "lower-affine", *passes[cut:])


def for_any_arguments(passes: Iterable[ModulePass]) -> Pipeline:
    """The passes without those that assume what a kernel is given."""
    return Pipeline.of(
        *(
            replace(each, passes=tuple(for_any_arguments(each.passes)))
            if isinstance(each, Nested)
            else each
            for each in passes
            if not isinstance(each, ArgumentPass)
        )
    )
