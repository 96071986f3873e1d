"""The passes of `xgpu compile`."""

from collections.abc import Iterator
from typing import Any

from xdsl.passes import ModulePass

from xgpu.compiler.options import Options
from xgpu.compiler.passes import find_pass
from xgpu.compiler.pipeline import Pipeline, Stage
from xgpu.targets import NVIDIA, Chip

SHARED_STAGES = ("outline", "infer")
"""What comes of these serves every launch of a kernel."""

SITE_STAGE = "propagate"
"""This relies on what the module's own launches pass, so no variant for a call goes through it."""


def default_pipeline(chip: Chip, options: Options, **lowering: Any) -> Pipeline:
    """`lowering` has further options of `convert-gpu-to-nvvm` or `convert-gpu-to-rocdl`."""
    stages = {
        "outline": _outline(),
        "infer": [_pass("gpu-infer-launch-bounds")] if options.infer else [],
        SITE_STAGE: (),
        "optimize": _optimize(chip, options),
        "lower": _lower(chip, lowering),
        "finish": _finish(chip),
    }
    return Pipeline(tuple(Stage(name, tuple(passes)) for name, passes in stages.items()))


def _pass(name: str, **options: Any) -> ModulePass:
    return find_pass(name)(**options)


def _outline() -> Iterator[ModulePass]:
    yield _pass("gpu-launch-sink-index-computations")
    yield _pass("gpu-kernel-outlining")
    yield _pass("gpu-merge-modules")


def _optimize(chip: Chip, options: Options) -> Iterator[ModulePass]:
    yield _pass("expand-strided-metadata")
    yield _pass("lower-affine")
    yield _pass("gpu-expand-all-reduce", subgroup_size=chip.subgroup_size)


def _lower(chip: Chip, lowering: dict[str, Any]) -> Iterator[ModulePass]:
    yield _pass("convert-scf-to-cf")
    if chip.vendor == NVIDIA:
        yield _pass("convert-gpu-to-nvvm", has_redux=chip.sm >= 80, c_wrappers=False, **lowering)
    else:
        lowering = {"runtime": "HIP", **lowering}
        yield _pass("convert-gpu-to-rocdl", chipset=chip.name, c_wrappers=False, **lowering)
    yield _pass("reconcile-unrealized-casts")


def _finish(chip: Chip) -> Iterator[ModulePass]:
    yield _pass("gpu-select-chip", chip=str(chip))
    yield _pass(
        "convert-nvvm-to-llvm" if chip.vendor == NVIDIA else "rocdl-read-implicit-arguments"
    )
