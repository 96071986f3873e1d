"""Tiles nests of affine loops."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, isfinite, prod
from typing import ClassVar

from typing_extensions import override
from xdsl.dialects.builtin import AffineMapAttr, IndexType
from xdsl.ir import Block, Operation, Region, SSAValue
from xdsl.ir.affine import AffineDimExpr, AffineMap

from xgpu.analysis.data_layout import padded_bytes
from xgpu.analysis.functions import is_function
from xgpu.analysis.independence import Footprint, Span, is_tileable
from xgpu.analysis.loop_counters import Sums, counters_of
from xgpu.dialects.core import affine, memref
from xgpu.support.errors import Error, warn
from xgpu.support.integers import ceil_divide
from xgpu.transforms.base import Pass, child_ops
from xgpu.transforms.utils.editing import Emitter, inline_block, replace_op
from xgpu.xdsl_ext.builtin import affine_algebra as algebra

_DEFAULT_SIZE = 4


@dataclass(frozen=True)
class AffineLoopTilePass(Pass):
    """
    Tiles each perfect, rectangular nest of `affine.for` in a function's body. Where that could
    change a result, it tiles only the outer loops for which it cannot, and warns. As in MLIR it
    takes two arguments of a function not to overlap.
    """

    name: ClassVar[str] = "affine-loop-tile"

    cache_size: int = 512
    """In KiB. Without a tile size, tiles are chosen to touch about this much."""
    tile_size: int = 0
    """The size for every loop."""
    tile_sizes: tuple[int, ...] = ()
    """The size for each loop of a nest, from the outermost in; 4 for any further loops."""
    separate: bool = False
    """No effect: full and partial tiles share their code."""

    @override
    def run(self, root: Operation) -> None:
        if min(self.tile_size, self.cache_size) < 0 or any(size < 1 for size in self.tile_sizes):
            raise Error(f"pass '{self.name}' needs positive sizes")
        functions = [op for op in root.walk() if is_function(op)]
        for loop in (op for function in functions for op in child_ops(function)):
            if band := _legal_part(_band(loop)):
                _tile(band, self._sizes(band))

    def _sizes(self, band: Sequence[affine.ForOp]) -> Sequence[int]:
        if self.tile_size or self.tile_sizes:
            given = (self.tile_size,) * len(band) if self.tile_size else self.tile_sizes
            return (*given, *[_DEFAULT_SIZE] * len(band))[: len(band)]
        sizes = [_DEFAULT_SIZE] * len(band)
        if isfinite(touched := _bytes_touched(band)):
            excess = ceil_divide(int(touched), 1024 * self.cache_size) if self.cache_size else 1
            edge = max(int(excess ** (1 / len(band))), 1)
            sizes = [edge] * (len(band) - 1) + [max(excess // edge ** (len(band) - 1), 1)]
        return list(map(_near_divisor, sizes, map(_exact_trips, band)))


def _band(op: Operation | None) -> list[affine.ForOp]:
    band: list[affine.ForOp] = []
    while isinstance(op, affine.ForOp) and not op.inits:
        if band and any(band[0].is_ancestor(value.owner) for value in op.operands):
            break
        band.append(op)
        first = op.body.block.first_op
        op = first if first and first.next_op is op.body.block.last_op else None
    return band


def _footprint(band: Sequence[affine.ForOp]) -> Footprint:
    return Footprint(band[0], [loop.body.block.args[0] for loop in band])


def _legal_part(band: list[affine.ForOp]) -> list[affine.ForOp]:
    """Tiling one loop keeps the order of its trips."""
    count = len(band)
    while count > 1 and not _footprint(band[:count]).is_harmless_unchecked(is_tileable):
        count -= 1
    if count < len(band):
        warn(band[count], "this loop is not tiled: that could reorder accesses to one element")
    return band[:count]


def _exact_trips(loop: affine.ForOp) -> int | None:
    (counter,) = counters_of(loop)
    trips = Sums(loop).most_trips(counter)
    is_exact = len(counter.lower.map.results) == len(counter.upper.map.results) == 1
    is_exact &= not any(isinstance(value.owner, Operation) for value in counter.upper.operands)
    return int(trips) if is_exact and isfinite(trips) else None


def _near_divisor(size: int, trips: int | None) -> int:
    if not trips:
        return size
    return next(n for n in range(min(size, max(trips // 2, 1)), 0, -1) if trips % n == 0)


def _bytes_touched(band: Sequence[affine.ForOp]) -> float:
    """By the bounding box of the accesses to each buffer."""
    footprint = _footprint(band)
    spans = defaultdict[SSAValue, list[list[Span]]](list)
    for access in footprint.accesses:
        if access.subscripts is None:
            return inf
        spans[access.buffer].append(list(map(footprint.reach, access.subscripts)))
    total = 0
    for buffer, boxes in spans.items():
        sides = (max(b for _, b in d) - min(a for a, _ in d) + 1 for d in zip(*boxes, strict=True))
        total += prod(sides) * (padded_bytes(memref.ranked_type(buffer).element_type) or inf)
    return total


def _open(
    emit: Emitter,
    lower: tuple[AffineMap, Sequence[SSAValue]],
    upper: tuple[AffineMap, Sequence[SSAValue]],
    step: int,
) -> tuple[Emitter, SSAValue]:
    body, maps = Block(arg_types=[IndexType()]), (AffineMapAttr(lower[0]), AffineMapAttr(upper[0]))
    emit.op(affine.ForOp.from_region(lower[1], upper[1], [], [], *maps, Region(body), step))
    return Emitter.before(Emitter.at_end(body, emit.location).op(affine.YieldOp())), body.args[0]


def _tile(band: Sequence[affine.ForOp], sizes: Sequence[int]) -> None:
    emit, starts = Emitter.before(band[0]), list[SSAValue]()
    for loop, size in zip(band, sizes, strict=True):
        (counter,) = counters_of(loop)
        emit, start = _open(emit, counter.lower, counter.upper, loop.step.value.data * size)
        starts.append(start)
    for loop, size, start in zip(band, sizes, starts, strict=True):
        lower, upper = (AffineMap.identity(1), [start]), _end_of_tile(loop, size, start)
        emit, counter = _open(emit, lower, upper, loop.step.value.data)
        loop.body.block.args[0].replace_all_uses_with(counter)
    body = band[-1].body.block
    assert body.last_op is not None
    replace_op(body.last_op, ())
    inline_block(body, starts[:1], emit.point)
    replace_op(band[0], ())


def _end_of_tile(
    loop: affine.ForOp, size: int, start: SSAValue
) -> tuple[AffineMap, Sequence[SSAValue]]:
    trips, step = _exact_trips(loop), loop.step.value.data
    if trips is not None and (trips < size or trips % size == 0):
        return AffineMap(1, 0, (algebra.add(AffineDimExpr(0), min(trips, size) * step),)), [start]
    map, operands = loop.upperBoundMap.data, loop.upperBoundOperands
    dims = map.num_dims
    results = (algebra.add(AffineDimExpr(dims), size * step), *map.results)
    return AffineMap(dims + 1, map.num_symbols, results), [
        *operands[:dims],
        start,
        *operands[dims:],
    ]
