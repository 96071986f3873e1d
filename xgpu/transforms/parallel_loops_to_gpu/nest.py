"""Finds out whether a nest of loops can run as it is mapped, and what that takes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from xdsl.dialects.builtin import AnyFloat, ArrayAttr, IntegerType
from xdsl.ir import Operation, SSAValue
from xdsl.ir.affine import AffineConstantExpr
from xdsl.utils.hints import isa

from xgpu.analysis.effects import Effects, effects_of
from xgpu.dialects import gpu
from xgpu.dialects.core import affine, arith, memref, scf
from xgpu.dialects.utils.constants import constant_integer
from xgpu.support.errors import Error
from xgpu.transforms.map_parallel_loops import MAPPING, THREADS

_Mapping = gpu.ParallelLoopDimMappingAttr


class UnmappableError(Exception):
    def __init__(self, op: Operation, reason: str) -> None:
        super().__init__(reason)
        self.op = op


class Dimension(NamedTuple):
    mapping: _Mapping
    lower: SSAValue
    upper: SSAValue
    step: SSAValue
    limit: int | None = None
    """If `upper` is known only on the device: a number that it never exceeds."""

    @property
    def processor(self) -> gpu.Processor:
        return self.mapping.processor.data


@dataclass
class Level:
    """A loop of the nest. The ops around the next level run in all of that level's threads."""

    loop: scf.ParallelOp
    dimensions: list[Dimension]
    waits_before: bool = False
    """Whether all threads must have read what they need before the loop starts."""

    has_one_follower: bool = False
    """Whether what follows the loop must wait for it, and then run in one thread."""

    @property
    def processors(self) -> list[gpu.Processor]:
        return [d.processor for d in self.dimensions if d.processor != gpu.Processor.SEQUENTIAL]


def mappings_of(op: Operation) -> Sequence[_Mapping]:
    if not isinstance(op, scf.ParallelOp) or (mappings := op.attributes.get(MAPPING)) is None:
        return ()
    if not isa(mappings, ArrayAttr[_Mapping]) or len(mappings) != len(op.step):
        raise Error.at(op, f"'{MAPPING}' needs a #gpu.loop_dim_map for each dimension of the loop")
    for map in (attribute.data for each in mappings for attribute in (each.map, each.bound)):
        if (map.num_dims, map.num_symbols, len(map.results)) != (1, 0, 1):
            raise Error.at(op, "the maps of a #gpu.loop_dim_map take one dimension to one result")
    return mappings.data


def uses_processors(op: Operation) -> bool:
    if not (mappings := mappings_of(op)):
        return False
    is_parallel = any(each.processor.data != gpu.Processor.SEQUENTIAL for each in mappings)
    return is_parallel or any(map(uses_processors, op.regions[0].ops))


def analyse(root: scf.ParallelOp, *, store_once: bool) -> list[Level]:
    """The loops that use blocks or threads, from the outermost in."""
    if root.results:
        raise UnmappableError(root, "blocks cannot reduce to one value")
    nest: list[Level] = []
    taken: list[gpu.Processor] = []
    loops = [root]
    while loops:
        if len(loops) > 1:
            raise UnmappableError(loops[1], "a loop may hold only one loop that is mapped")
        (loop,) = loops
        bounds = zip(mappings_of(loop), loop.lowerBound, loop.upperBound, loop.step, strict=True)
        nest.append(Level(loop, [_limited(Dimension(*each), loop, root) for each in bounds]))
        taken += nest[-1].processors
        if len(set(taken)) != len(taken):
            raise Error.at(loop, f"two dimensions are mapped to {max(taken, key=taken.count)}")
        loops = [
            op for op in loop.body.ops if isinstance(op, scf.ParallelOp) and uses_processors(op)
        ]
    for depth in range(1, len(nest)):
        _check_neighbours(nest, depth, store_once)
        if nest[depth].loop.results:
            _check_reduction(nest, depth)
    return nest


def _is_on_host(value: SSAValue, root: Operation) -> bool:
    return not root.is_ancestor(value.owner) or constant_integer(value) is not None


def _limited(dimension: Dimension, loop: Operation, root: Operation) -> Dimension:
    if dimension.processor == gpu.Processor.SEQUENTIAL:
        return dimension
    if not (_is_on_host(dimension.lower, root) and _is_on_host(dimension.step, root)):
        raise UnmappableError(loop, "a lower bound or a step is known only within it")
    if _is_on_host(dimension.upper, root):
        return dimension
    if (limit := _limit(dimension.upper)) is None:
        raise UnmappableError(loop, "an upper bound is known only within it, and has no limit")
    return dimension._replace(limit=limit)


def _limit(value: SSAValue, depth: int = 8) -> int | None:
    """Of the sizes of a tile: a minimum with a constant, or a product of such."""
    if (number := constant_integer(value)) is not None or depth == 0:
        return number
    match op := value.owner:
        case affine.MinOp():
            results = op.map.data.results
            return min(
                (r.value for r in results if isinstance(r, AffineConstantExpr)), default=None
            )
        case arith.MinSIOp() | arith.MuliOp():
            limits = [n for each in op.operands if (n := _limit(each, depth - 1)) is not None]
            if isinstance(op, arith.MinSIOp):
                return min(limits, default=None)
            return limits[0] * limits[1] if len(limits) == 2 and min(limits) >= 0 else None
        case _:
            return None


def _can_synchronize(nest: Sequence[Level], depth: int) -> bool:
    """Whether a barrier next to a level is reached by all threads, and by all who run the level."""
    above = [d for level in nest[:depth] for d in level.dimensions]
    is_divergent = any(d.processor in THREADS and d.limit is not None for d in above)
    # A sequential loop may run more often in some threads, if there are threads above it.
    has_threads = any(d.processor in THREADS for d in above)
    is_divergent |= has_threads and any(d.processor == gpu.Processor.SEQUENTIAL for d in above)
    return not is_divergent and all(
        p in THREADS for level in nest[depth:] for p in level.processors
    )


def _check_neighbours(nest: Sequence[Level], depth: int, store_once: bool) -> None:
    level = nest[depth]
    ops = list(nest[depth - 1].loop.body.ops)[:-1]
    position, inner = ops.index(level.loop), effects_of(level.loop)
    before, after = (
        [op for op in part if effects_of(op)] for part in (ops[:position], ops[position + 1 :])
    )
    for op in (op for op in before if effects_of(op) > Effects.READS):
        raise UnmappableError(op, "every thread of the loop that follows would run this op")
    writes = inner >= Effects.OBSERVABLE
    level.waits_before = bool(before) and writes
    # A reduction waits for all threads, and they may all store its result.
    is_repeatable = not store_once and len(after) == 1 and isinstance(after[0], memref.StoreOp)
    level.has_one_follower = bool(after) and not (
        level.loop.results and is_repeatable and not writes
    )
    if (level.waits_before or after) and not _can_synchronize(nest, depth):
        raise UnmappableError(
            (before + after)[0], "this op cannot be ordered with the loop next to it"
        )


def _check_reduction(nest: Sequence[Level], depth: int) -> None:
    loop, dimensions = nest[depth].loop, nest[depth].dimensions
    others = (p for level in nest if level is not nest[depth] for p in level.processors)
    is_block = all(d.processor in THREADS and d.limit is None for d in dimensions)
    if not is_block or nest[depth + 1 :] or any(p in THREADS for p in others):
        raise UnmappableError(
            loop, "a reduction needs exactly one iteration for each thread of a block"
        )
    for region, type in zip(loop.reduce.reductions, loop.result_types, strict=True):
        if not isinstance(type, IntegerType | AnyFloat):
            raise UnmappableError(loop, f"threads cannot reduce values of type {type}")
        if not all(
            region.is_ancestor(value.owner) for op in region.walk() for value in op.operands
        ):
            raise UnmappableError(loop.reduce, "a reduction uses a value from outside its region")
