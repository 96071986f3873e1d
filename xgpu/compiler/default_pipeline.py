"""The passes of `xgpu compile`."""

from collections.abc import Iterator
from typing import Any

from xdsl.passes import ModulePass

from xgpu.compiler.options import Options
from xgpu.compiler.passes import find_pass
from xgpu.compiler.pipeline import Pipeline, Stage
from xgpu.support.errors import Error
from xgpu.targets import NVIDIA, Chip


def default_pipeline(chip: Chip, options: Options, **lowering: Any) -> Pipeline:
    """The passes for `chip`. `lowering` has further options of the conversion to nvvm or rocdl."""
    stages = {
        "outline": _outline(options),
        "infer": [_pass("gpu-infer-launch-bounds")] if options.infer else [],
        "propagate": _propagate(options) if options.optimize else [],
        "optimize": _optimize(chip, options, lowering.get("index_bitwidth", 0)),
        "lower": _lower(chip, lowering),
        "finish": _finish(chip, options),
    }
    return Pipeline(tuple(Stage(name, tuple(passes)) for name, passes in stages.items()))


def _pass(name: str, **options: Any) -> ModulePass:
    return find_pass(name)(**options)


def _outline(options: Options) -> Iterator[ModulePass]:
    if options.offload:
        yield _pass("gpu-offload-pipeline", tile_sizes=options.tile_sizes)
    elif options.tile_sizes:
        raise Error("tile sizes are for offloaded kernels", hint="add offload=True, or --offload")
    yield _pass("gpu-launch-sink-index-computations")
    yield _pass("gpu-kernel-outlining")
    yield _pass("gpu-merge-modules")


def _propagate(options: Options) -> Iterator[ModulePass]:
    if options.infer:
        yield _pass("gpu-propagate-arguments")
    if options.distinct_buffers or options.buffer_alignment:
        distinct, alignment = options.distinct_buffers, options.buffer_alignment
        yield _pass("gpu-assume-buffers", distinct=distinct, alignment=alignment)


def _tune(chip: Chip, options: Options, index_bitwidth: int) -> Iterator[ModulePass]:
    factors = {"threads": options.coarsen_threads, "blocks": options.coarsen_blocks}
    factors = {what: each for what, each in factors.items() if set(each) - {1}}
    if options.pad_workgroup or options.double_buffer or factors:
        yield _pass("lower-affine")
    if options.pad_workgroup:
        yield _pass("gpu-pad-workgroup-buffers", elements=options.pad_workgroup, chip=chip.name)
    if options.double_buffer:
        yield _pass("gpu-double-buffer", chip=chip.name, index_bitwidth=index_bitwidth)
    if factors:
        # Copies share a loop only if its bounds are alike, which folding makes those of many.
        yield _pass("gpu-fold-launch-bounds", chip=chip.name, index_bitwidth=index_bitwidth)
    for what, each in factors.items():
        yield _pass(f"gpu-coarsen-{what}", factors=each, chip=chip.name, infer=options.infer)


def _optimize(chip: Chip, options: Options, index_bitwidth: int) -> Iterator[ModulePass]:
    yield from _tune(chip, options, index_bitwidth)
    if options.optimize:
        yield _pass("gpu-version-kernels", chip=chip.name, index_bitwidth=index_bitwidth)
    yield _pass("expand-strided-metadata")
    yield _pass("lower-affine")
    yield _pass("convert-complex-to-standard")
    yield _pass("gpu-expand-all-reduce", subgroup_size=chip.subgroup_size)
    if options.fastmath:
        yield _pass("gpu-set-fastmath")
    yield _pass("arith-round-exactly", has_fma=chip.vendor == NVIDIA and chip.sm >= 80)
    if options.optimize:
        yield _pass("gpu-annotate-buffers")
        for name in (
            "gpu-fold-launch-bounds",
            "gpu-hint-unrolling",
            "gpu-narrow-integers",
            "gpu-multiply-by-reciprocals",
        ):
            yield _pass(name, chip=chip.name, index_bitwidth=index_bitwidth)


def _lower(chip: Chip, lowering: dict[str, Any]) -> Iterator[ModulePass]:
    yield _pass("convert-scf-to-cf")
    lowering = {"c_wrappers": False, "fold": False, "forward_fields": True, **lowering}
    if chip.vendor == NVIDIA:
        yield _pass("convert-gpu-to-nvvm", has_redux=chip.sm >= 80, **lowering)
    else:
        lowering = {"runtime": "HIP", **lowering}
        yield _pass("convert-gpu-to-rocdl", chipset=chip.name, **lowering)
    yield _pass("reconcile-unrealized-casts")


def _finish(chip: Chip, options: Options) -> Iterator[ModulePass]:
    if options.optimize:
        yield _pass("gpu-internalize-functions")
        yield _pass("gpu-drop-unused-parameters", infer=options.infer)
        yield _pass("gpu-mark-invariant-loads")
        yield _pass("gpu-mark-fast-bodies")
        if chip.vendor == NVIDIA:
            yield _pass("nvvm-require-block-size")
    yield _pass("gpu-select-chip", chip=str(chip))
    yield _pass(
        "convert-nvvm-to-llvm" if chip.vendor == NVIDIA else "rocdl-read-implicit-arguments"
    )
