"""The bounds of a kernel, as a report gives them."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from xdsl.ir import Operation

from xgpu.analysis.bounds import AXES, INFERENCE, Limit
from xgpu.analysis.launch_bounds import BoundsAnalysis
from xgpu.analysis.register_budget import REGISTERS, RESIDENT_BLOCKS
from xgpu.dialects import gpu
from xgpu.dialects.utils import reachable_symbols
from xgpu.support.errors import Location
from xgpu.targets import Chip


class End(NamedTuple):
    value: int
    origin: str
    location: Location | None


class Bound(NamedTuple):
    """An inclusive range. An end about which the program says nothing is `None`."""

    name: str
    least: End | None
    most: End | None


class BoundLine(NamedTuple):
    name: str
    range: str
    origin: str
    location: str


def kernel_bounds(
    kernel: Operation, launches: Sequence[gpu.LaunchFuncOp], chip: Chip
) -> tuple[Bound, ...]:
    analysis = BoundsAnalysis(chip.vendor, chip.subgroup_size)
    bounds, own = analysis.of(kernel), Location.of(kernel)
    places = [Location.of(launch) for launch in launches]

    def end(limit: Limit) -> End:
        if limit.origin == INFERENCE:
            count = f"{len(places)} launches" if len(places) > 1 else "launch"
            return End(limit.value, f"inference over its {count}", next(iter(places), own))
        if limit.origin.startswith("'known_") and own is not None and places == [own]:
            return End(limit.value, "the constants of its gpu.launch", own)  # outlining wrote it
        return End(limit.value, limit.origin, limit.location)

    def stated(limit: Limit) -> End | None:
        return end(limit) if limit.is_stated else None

    sizes = [(name, size) for name, size in bounds.stated() if name != "threads"]
    found = [Bound(name, stated(size.least), stated(size.most)) for name, size in sizes]
    # Registers are allocated for the most threads, so that matters even as a vendor's default.
    found.append(Bound("threads", stated(bounds.threads.least), end(bounds.threads.most)))
    if blocks := RESIDENT_BLOCKS.stated(kernel, chip.vendor):
        found.append(Bound("resident blocks", end(blocks), None))
    if registers := REGISTERS.stated(kernel, chip.vendor):
        found.append(Bound("registers", None, end(registers)))
    return tuple(dict.fromkeys([*found, *_upper_bounds(kernel, analysis)]))


def _upper_bounds(kernel: Operation, analysis: BoundsAnalysis) -> Iterator[Bound]:
    """The bounds of single ops that say more than their function does."""
    for function in dict.fromkeys([kernel, *reachable_symbols(kernel)]):
        for op in function.walk():
            if isinstance(op, gpu.BoundedOp) and op.bound is not None:
                limit = analysis.extent(op).most
                if limit.origin == "'upper_bound'":
                    name = f"{op.name} {AXES[op.axis]}" if isinstance(op, gpu.IndexOp) else op.name
                    _, most = analysis.interval(op)
                    yield Bound(name, None, End(most, limit.origin, limit.location))


def bound_lines(bounds: Sequence[Bound]) -> Iterator[BoundLine]:
    """The bounds as lines of text. A shape takes one line if its three sizes are bounded alike."""
    for shape, group in groupby(bounds, lambda bound: bound.name.partition(".")[0]):
        members = list(group)
        ends = [most for _, _, most in members if most is not None]
        is_exact = all(map(_is_exact, members))
        is_alike = is_exact or all(least is None for _, least, _ in members)
        if shape != "gpu" and is_alike and len(ends) == 3 and len({e[1:] for e in ends}) == 1:
            sizes = " x ".join(str(end.value) for end in ends)
            yield _line(shape, sizes if is_exact else f"at most {sizes}", ends[0])
        else:
            yield from (line for bound in members for line in _lines(bound))


def _is_exact(bound: Bound) -> bool:
    return bound.least == bound.most


def _lines(bound: Bound) -> Iterator[BoundLine]:
    name, least, most = bound
    if least and most and least[1:] == most[1:]:
        yield _line(name, " to ".join(map(str, sorted({least.value, most.value}))), most)
        return
    if least:
        yield _line(name, f"at least {least.value}", least)
    if most:
        yield _line(name, f"at most {most.value}", most)


def _line(name: str, range: str, end: End) -> BoundLine:
    return BoundLine(name, range, end.origin, str(end.location or ""))
