"""Turns linalg ops on memrefs into nests of loops."""

from abc import ABC
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import ClassVar, TypeAlias

from typing_extensions import override
from xdsl.dialects.builtin import AffineMapAttr, IndexType
from xdsl.ir import Block, Operation, Region, SSAValue
from xdsl.ir.affine import AffineMap, AffineSymExpr

from xgpu.dialects.core import affine, linalg
from xgpu.dialects.utils import Mixed
from xgpu.transforms.base import Pass, ops_within
from xgpu.transforms.canonicalize import canonicalize
from xgpu.transforms.utils.editing import Emitter
from xgpu.transforms.utils.loops import open_for, open_parallel
from xgpu.transforms.utils.structured import Trip, size_of

_Nest: TypeAlias = Callable[[Emitter, Trip, Sequence[Mixed]], tuple[Emitter, list[SSAValue]]]
"""Builds loops of the given sizes, and gives the innermost body and the counters."""

_SYMBOL = AffineMapAttr(AffineMap(0, 1, (AffineSymExpr(0),)))


def sequential_nest(
    emit: Emitter, _: Trip, sizes: Sequence[Mixed]
) -> tuple[Emitter, list[SSAValue]]:
    counters: list[SSAValue] = []
    zero, one, *ends = [emit.as_index(each) for each in (0, 1, *sizes)]
    for end in ends:
        emit, counter = open_for(emit, zero, end, one)
        counters.append(counter)
    return emit, counters


def _parallel_nest(
    emit: Emitter, trip: Trip, sizes: Sequence[Mixed]
) -> tuple[Emitter, list[SSAValue]]:
    counters: list[SSAValue] = []
    zero, one, *ends = [emit.as_index(each) for each in (0, 1, *sizes)]
    for is_parallel, loops in groupby(range(len(ends)), trip.is_parallel.__getitem__):
        upper = [ends[loop] for loop in loops]
        if is_parallel:
            emit, nest = open_parallel(emit, [zero] * len(upper), upper, [one] * len(upper))
            counters += nest.body.block.args
        else:
            emit, inner = sequential_nest(emit, trip, upper)
            counters += inner
    return emit, counters


def _affine_nest(emit: Emitter, _: Trip, sizes: Sequence[Mixed]) -> tuple[Emitter, list[SSAValue]]:
    counters: list[SSAValue] = []
    for size in sizes:
        upper, operands = (size, []) if isinstance(size, int) else (_SYMBOL, [size])
        body = Block(arg_types=[IndexType()])
        emit.op(affine.ForOp.from_region([], operands, [], [], 0, upper, Region(body)))
        emit = Emitter.before(Emitter.at_end(body, emit.location).op(affine.YieldOp()))
        counters += body.args
    return emit, counters


def lower_linalg(root: Operation, nest: _Nest = sequential_nest) -> None:
    """Inner ops go first, so that each body is copied with its loops."""
    for op in reversed(list(ops_within(root, linalg.LinalgStructuredOperation))):
        trip, emit = Trip(op, is_affine=nest is _affine_nest), Emitter.before(op)
        loops = range(len(trip.is_parallel))
        trip.emit(*nest(emit, trip, [size_of(emit, *trip.dimensions_of(n)[0]) for n in loops]))
        trip.finish()


class _LinalgToLoops(Pass, ABC):
    def lower(self, root: Operation, nest: _Nest) -> None:
        lower_linalg(root, nest)
        canonicalize(root, rewrites=False, simplify_regions=False)


@dataclass(frozen=True)
class LinalgToLoopsPass(_LinalgToLoops):
    """Turns each structured linalg op on memrefs into a nest of `scf.for`."""

    name: ClassVar[str] = "convert-linalg-to-loops"

    @override
    def run(self, root: Operation) -> None:
        self.lower(root, sequential_nest)


@dataclass(frozen=True)
class LinalgToParallelLoopsPass(_LinalgToLoops):
    """
    Turns each structured linalg op on memrefs into `scf.parallel` for its parallel loops and
    `scf.for` for its reductions, in the op's order. It trusts the op's `iterator_types`.
    """

    name: ClassVar[str] = "convert-linalg-to-parallel-loops"

    @override
    def run(self, root: Operation) -> None:
        self.lower(root, _parallel_nest)


@dataclass(frozen=True)
class LinalgToAffineLoopsPass(_LinalgToLoops):
    """Turns each structured linalg op on memrefs into a nest of `affine.for`."""

    name: ClassVar[str] = "convert-linalg-to-affine-loops"

    @override
    def run(self, root: Operation) -> None:
        self.lower(root, _affine_nest)
