"""Gives kernels, and the functions that they call, the bounds of their launches."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from math import prod
from typing import ClassVar, NamedTuple

from xdsl.dialects.builtin import ArrayAttr, DenseArrayBase, IntegerAttr, StringAttr, i32
from xdsl.ir import Attribute, Operation
from xdsl.utils.hints import isa

from xgpu.analysis.bounds import LaunchBounds, Size
from xgpu.analysis.functions import is_function, is_kernel
from xgpu.analysis.launch_bounds import (
    EXPORTED,
    INFERRED,
    MAX_THREADS,
    SHAPES,
    check_site,
    range_attributes,
    stated_bounds,
)
from xgpu.analysis.launch_sites import launch_sites
from xgpu.analysis.references import reachable, references
from xgpu.dialects import gpu
from xgpu.ir.intervals import Interval
from xgpu.transforms.base import ProgramPass, ops_within

from .sites import HostRanges


@dataclass(frozen=True)
class InferLaunchBoundsPass(ProgramPass):
    """
    Gives each kernel that the module launches, and each function that only such kernels reach,
    bounds that cover all its launches. It assumes that those kernels have no other launches.
    """

    name: ClassVar[str] = "gpu-infer-launch-bounds"

    def run(self, root: Operation) -> None:
        sites, host = launch_sites(root), HostRanges()
        for module in ops_within(root, gpu.ModuleOp):
            for kernel in module.body.block.ops:
                if kernel in sites and is_function(kernel):
                    stated = stated_bounds(kernel)
                    launches = (_at_site(stated, site, host) for site in sites[kernel])
                    extents = reduce(Extents.join, launches)
                    if EXPORTED in kernel.attributes:
                        extents = _enforced(extents, Extents.of(stated))
                    state(kernel, extents, bound_threads=True)
            bound_callees(module)


class Extents(NamedTuple):
    """Launch bounds without their origins, so that they can be joined."""

    shapes: tuple[tuple[Interval, ...], ...]
    """The ranges of the sizes of each shape, in the order of `SHAPES`."""
    threads: int

    @staticmethod
    def of(bounds: LaunchBounds) -> Extents:
        shapes = tuple(tuple(map(_interval, bounds.shape(shape))) for shape in SHAPES)
        return Extents(shapes, bounds.threads.most.value)

    def join(self, other: Extents) -> Extents:
        pairs = zip(self.shapes, other.shapes, strict=True)
        shapes = tuple(tuple(map(Interval.join, *pair)) for pair in pairs)
        return Extents(shapes, max(self.threads, other.threads))


def _enforced(found: Extents, stated: Extents) -> Extents:
    """The extents that a driver enforces: an exact block, or else the number of its threads."""
    block = found.shapes[0] if all(size.exact for size in found.shapes[0]) else stated.shapes[0]
    return Extents((block, *stated.shapes[1:]), found.threads)


def _interval(size: Size) -> Interval:
    return Interval(size.least.value, size.most.value)


def _at_site(stated: LaunchBounds, launch: gpu.LaunchFuncOp, host: HostRanges) -> Extents:
    allowed, ranges = Extents.of(check_site(stated, launch)), host.around(launch)
    operands = (launch.block_size, launch.grid_size, launch.cluster_size)
    # A size that cannot be valid is refused if the launch is ever reached.
    shapes = tuple(
        tuple(
            limit.meet(ranges.of(value, launch)) or limit
            for limit, value in zip(limits, values, strict=True)
        )
        if values
        else limits
        for limits, values in zip(allowed.shapes, operands, strict=True)
    )
    return Extents(shapes, min(allowed.threads, prod(size.high for size in shapes[0])))


def bound_callees(module: gpu.ModuleOp) -> None:
    """Give each device function the bounds that hold in all the kernels that reach it."""
    functions = [op for op in module.body.block.ops if is_function(op)]
    if all(map(is_kernel, functions)):
        return
    graph = references(module)
    called = {each.target for named in graph.values() for each in named if each.is_call}
    escaped = {each.target for named in graph.values() for each in named if not each.is_call}
    roots = [op for op in functions if is_kernel(op) or op in escaped or op not in called]
    extents = {op: Extents.of(stated_bounds(op)) for op in roots}
    order, is_changing = reachable(graph, roots), True
    while is_changing:
        is_changing = False
        for caller in (op for op in order if op in extents):
            for callee in (each.target for each in graph[caller] if each.is_call):
                known = extents.get(callee)
                joined = extents[caller].join(known or extents[caller])
                extents[callee], is_changing = joined, is_changing or joined != known
    for function in functions:
        if function in extents and not is_kernel(function) and function.regions[0].first_block:
            state(function, extents[function])


def state(function: Operation, extents: Extents, *, bound_threads: bool = False) -> None:
    """
    Write the attributes by which `extents` tighten the bounds of `function`. With `bound_threads`,
    that includes the hardware's limit, since without a bound AMD's kernels admit fewer threads.
    """
    stated = stated_bounds(function)
    known = Extents.of(stated)
    written: dict[str, Attribute] = {}
    threads = known.threads
    for shape, old, new in zip(SHAPES, known.shapes, extents.shapes, strict=True):
        sizes = tuple(size.meet(other) or size for size, other in zip(old, new, strict=True))
        if sizes == old:
            continue
        if all(size.exact for size in sizes):
            prefix = "" if isinstance(function, gpu.FuncOp) else "gpu."
            written[f"{prefix}known_{shape}_size"] = _array([size.low for size in sizes])
            if shape == "block":
                threads, bound_threads = min(threads, extents.threads), False
            continue
        for end, name in enumerate(range_attributes(shape)):
            if (ends := [size[end] for size in sizes]) != [size[end] for size in old]:
                written[name] = _array(ends)
    if extents.threads < threads or (bound_threads and not stated.threads.most.is_stated):
        written[MAX_THREADS] = IntegerAttr(extents.threads, i32)
    if not written:
        return
    for name, value in written.items():
        (function.attributes if "." in name else function.properties)[name] = value
    earlier = function.attributes.get(INFERRED)
    names = [*(earlier if isa(earlier, ArrayAttr) else ()), *map(StringAttr, written)]
    function.attributes[INFERRED] = ArrayAttr(dict.fromkeys(names))


def _array(sizes: Sequence[int]) -> Attribute:
    return DenseArrayBase.from_list(i32, sizes)
