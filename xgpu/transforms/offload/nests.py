"""Gathers nested parallel loops into one list of dimensions, the contiguous one first."""

from collections.abc import Sequence
from math import inf, isfinite
from typing import NamedTuple

from xdsl.ir import Operation, SSAValue

from xgpu.analysis.effects import effects_of
from xgpu.analysis.independence import Footprint
from xgpu.analysis.loop_counters import Sums, counters_of
from xgpu.dialects.core import arith, memref, scf
from xgpu.dialects.utils import Mixed
from xgpu.dialects.utils.constants import constant_integer
from xgpu.support.integers import ceil_divide
from xgpu.transforms.loop_invariants import can_run_early, move_before
from xgpu.transforms.utils.editing import Emitter, inline_block, replace_op
from xgpu.transforms.utils.loops import open_if

_LIKELY_SIZE = 1024
"""That of a dynamic dimension, for ranking strides."""


class Dimension(NamedTuple):
    loop: scf.ParallelOp
    position: int
    trips: Mixed
    """As the host knows them."""
    is_exact: bool
    """If not, `trips` is a limit, and each thread must test its counter."""

    @property
    def counter(self) -> SSAValue:
        return self.loop.body.block.args[self.position]


class Nest:
    def __init__(self, root: scf.ParallelOp) -> None:
        self.root, self.loops = root, [root]
        found = [self._exact(root, position) for position in range(len(root.step))]
        while not root.results and (inner := _only_loop_in(self.loops[-1])) is not None:
            own = [self._within(inner, position) for position in range(len(inner.step))]
            if None in own:
                break
            self.loops.append(inner)
            found += filter(None, own)
        self.dimensions = _by_stride(root, found)

    def inline(self, emit: Emitter, ids: Sequence[SSAValue]) -> None:
        """Move the bodies to `emit`, for one trip of each dimension. The root's reduction stays."""
        trips = {each.counter: (each, id) for each, id in zip(self.dimensions, ids, strict=True)}
        for loop in self.loops:
            counters: list[SSAValue] = []
            emit = emit if loop is self.root else Emitter.before(loop)
            bounds = zip(loop.lowerBound, loop.upperBound, loop.step, strict=True)
            for counter, (lower, upper, step) in zip(loop.body.block.args, bounds, strict=True):
                dimension, value = trips[counter]
                if constant_integer(step) != 1:
                    value = emit(arith.MuliOp(value, step))
                if constant_integer(lower) != 0:
                    value = emit(arith.AddiOp(lower, value))
                if not dimension.is_exact:
                    emit = open_if(emit, emit(arith.CmpiOp(value, upper, "slt")))
                counters.append(value)
            if not loop.results:
                replace_op(loop.reduce, ())
            inline_block(loop.body.block, counters, emit.point)
            if loop is not self.root:
                replace_op(loop, ())

    def _exact(self, loop: scf.ParallelOp, position: int) -> Dimension:
        lower, upper, step = bounds = _bounds(loop, position)
        first, end, stride = map(constant_integer, bounds)
        trips: Mixed
        if first is not None and end is not None and stride is not None and stride > 0:
            trips = max(ceil_divide(end - first, stride), 0)
        else:
            host = Emitter.before(self.root)
            trips = upper if first == 0 else host(arith.SubiOp(upper, lower))
            trips = trips if stride == 1 else host(arith.CeilDivSIOp(trips, step))
        return Dimension(loop, position, trips, True)

    def _within(self, loop: scf.ParallelOp, position: int) -> Dimension | None:
        if all(self._hoist(value) for value in _bounds(loop, position)):
            return self._exact(loop, position)
        limit = Sums(self.root).most_trips(counter := counters_of(loop)[position])
        is_known = counter.step is not None and isfinite(limit)
        return Dimension(loop, position, int(limit), False) if is_known else None

    def _hoist(self, value: SSAValue, depth: int = 6) -> bool:
        """Have the host compute `value`, if it is the same in all trips."""
        if not self.root.is_ancestor(op := value.owner):
            return True
        if not isinstance(op, Operation) or not depth or op.regions or not can_run_early(op):
            return False
        if is_invariant := all(self._hoist(each, depth - 1) for each in op.operands):
            move_before(op, self.root)
        return is_invariant


def _bounds(loop: scf.ParallelOp, position: int) -> tuple[SSAValue, SSAValue, SSAValue]:
    return loop.lowerBound[position], loop.upperBound[position], loop.step[position]


def _only_loop_in(loop: scf.ParallelOp) -> scf.ParallelOp | None:
    """The ops beside it are pure, so that every thread can repeat them."""
    *ops, _ = loop.body.ops
    match [op for op in ops if effects_of(op)]:
        case [scf.ParallelOp() as inner] if not inner.results:
            return inner
        case _:
            return None


def _by_stride(root: scf.ParallelOp, dimensions: Sequence[Dimension]) -> list[Dimension]:
    """First the one along which most accesses are contiguous, then by their least strides."""
    footprint = Footprint(root, [each.counter for each in dimensions])
    votes, least = [0] * len(dimensions), [inf] * len(dimensions)
    for access in footprint.accesses:
        if not access.subscripts:
            continue
        strides = _likely_strides(access.buffer)
        for n in range(len(dimensions)):
            pairs = zip(access.subscripts, strides, strict=True)
            if step := abs(sum(subscript.factors[n] * stride for subscript, stride in pairs)):
                votes[n] += (step == 1) * (3 if access.writes else 2)
                least[n] = min(least[n], step)
    order = sorted(
        range(len(dimensions)), key=lambda n: (dimensions[n].trips == 1, -votes[n], least[n], -n)
    )
    return [dimensions[n] for n in order]


def _likely_strides(buffer: SSAValue) -> list[int]:
    """What the type leaves open is taken to be row-major."""
    type = memref.ranked_type(buffer)
    shape, layout = memref.static_shape(type), memref.strides_and_offset(type)
    stated = layout.strides if layout else [None] * len(shape)
    # With a unit stride elsewhere, the last dimension is not the contiguous one.
    guess, strides = _LIKELY_SIZE if 1 in stated[:-1] else 1, list[int]()
    for size, stride in zip(reversed(shape), reversed(stated), strict=True):
        strides.insert(0, guess if stride is None else stride)
        guess = max(abs(strides[0]), 1) * (size or _LIKELY_SIZE)
    return strides
