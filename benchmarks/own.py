"""xgpu's code for a workload."""

import xgpu
from benchmarks.launches import Buffer, Build, Case, Site
from xgpu.analysis.coarsening import CoarseLaunch
from xgpu.analysis.facts import MAX_ALIGNMENT, BufferFacts, LaunchFacts
from xgpu.compiler.compilation import Compilation
from xgpu.compiler.inputs import read_input
from xgpu.compiler.kernels import Variant
from xgpu.compiler.options import Options
from xgpu.targets import find_chip

SPECIALISED, AHEAD_OF_TIME = "xgpu", "xgpu, ahead of time"


def own_builds(case: Case, chip: str, without: str | None = None) -> dict[str, Build]:
    """What a call would run, and what `xgpu compile` gives. `without` is a pass to leave out."""
    pipeline = None if without is None else _without(xgpu.pipeline(chip), without)
    compilation = xgpu.compile(case.path, chip, pipeline=pipeline).compilation
    site = Site.within(compilation.outlined, case)
    return {
        SPECIALISED: _specialised(compilation, site),
        AHEAD_OF_TIME: _build(Variant.within(compilation.code, site.kernel), site),
    }


def specialised_build(case: Case, chip: str, options: dict[str, object]) -> Build:
    """What a call would run, with options of `xgpu.compile`. No other code is generated."""
    compilation = Compilation(read_input(case.path), find_chip(chip), Options(**options))
    return _specialised(compilation, Site.within(compilation.outlined, case))


def _specialised(compilation: Compilation, site: Site) -> Build:
    return _build(compilation.kernels[site.kernel].variant(facts_of(site)), site)


def _build(variant: Variant, site: Site) -> Build:
    grid, block, passed = CoarseLaunch.of(variant.coarsenings, site.grid, site.block)
    fields = [*site.fields(), *passed]
    kept = tuple(fields[parameter.field] for parameter in variant.parameters)
    return Build(variant.code.assembly, variant.name, grid, block, kept)


def facts_of(site: Site) -> LaunchFacts:
    """What the runtime sees when each buffer is an allocation of its own."""
    arguments = (
        BufferFacts(True, MAX_ALIGNMENT, 0, each.shape, each.strides)
        if isinstance(each, Buffer)
        else each
        for each in site.arguments
    )
    return LaunchFacts(site.grid, site.block, tuple(arguments))


def optimisation_passes(chip: str) -> list[str]:
    needed = {each.name for each in xgpu.pipeline(chip, optimize=False, infer=False)}
    return list(dict.fromkeys(p.name for p in xgpu.pipeline(chip) if p.name not in needed))


def _without(pipeline: xgpu.Pipeline, name: str) -> xgpu.Pipeline:
    while any(each.name == name for each in pipeline):
        pipeline = pipeline.replace(name)
    return pipeline
