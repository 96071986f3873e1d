"""Turns linalg ops into parallel loops, with each reduction in a register."""

from collections.abc import Sequence

from xdsl.ir import Operation, SSAValue
from xdsl.rewriter import Rewriter

from xgpu.analysis.aliasing import origin
from xgpu.analysis.effects import effects_of
from xgpu.analysis.independence import Footprint, Sharing
from xgpu.dialects.core import arith, cf, linalg, scf
from xgpu.dialects.utils import Mixed
from xgpu.support.errors import warn
from xgpu.transforms.fold_alias_ops import fold_views
from xgpu.transforms.linalg_to_loops import lower_linalg, sequential_nest
from xgpu.transforms.utils.editing import Emitter, replace_op
from xgpu.transforms.utils.loops import carry_through, open_parallel
from xgpu.transforms.utils.overlap import assert_disjoint, can_check
from xgpu.transforms.utils.reductions import (
    combine,
    find_reduction,
    neutral_element,
    reduction_region,
)
from xgpu.transforms.utils.structured import Trip, size_of

from .host import host_ops, outermost_parallel


def parallelize_linalg(function: Operation) -> None:
    ops = [op for op in host_ops(function) if isinstance(op, linalg.LinalgStructuredOperation)]
    for op in ops:
        if function.is_ancestor(op):  # or else it was in the body of another
            for nested in list(op.body.ops):
                lower_linalg(nested)
            _Nest(op).build()


class _Nest:
    """The loops of one op. Those that index every output are parallel, and go outermost."""

    def __init__(self, op: linalg.LinalgStructuredOperation) -> None:
        self._op, self._trip, self._emit = op, Trip(op), Emitter.before(op)
        self._anchor = outermost_parallel(op)
        """The host checks its buffers before this op."""
        loops = range(len(self._trip.is_parallel))
        used = [self._trip.maps[position].used_dims() for position in self._trip.outputs]
        self._parallel = [
            n for n in loops if self._trip.is_parallel[n] and all(n in each for each in used)
        ]
        self._sequential = [n for n in loops if n not in self._parallel]
        self._sizes = [self._size(loop) for loop in loops]
        self._accumulates = (
            bool(self._sequential)
            and all(set(self._sequential).isdisjoint(each) for each in used)
            and self._has_own_outputs()
        )

    def build(self) -> None:
        loop = self._parallel_loops()
        fold_views(loop)
        found = self._obstacle_or_sharings(loop)
        if isinstance(found, str):
            Rewriter.erase_op(loop)
            self._in_order(found)
        else:
            assert_disjoint(
                Emitter.before(loop if self._anchor is self._op else self._anchor), found
            )
            if self._accumulates and not self._parallel and self._reduce_to_one_element():
                Rewriter.erase_op(loop)
        self._trip.finish()

    def _size(self, loop: int) -> Mixed:
        """A static size if there is one. The host checks that the others agree."""
        emit = self._emit
        sizes = [size_of(emit, *each) for each in dict.fromkeys(self._trip.dimensions_of(loop))]
        size = next((each for each in sizes if isinstance(each, int)), sizes[0])
        for other in (each for each in sizes if each is not size and isinstance(each, SSAValue)):
            if self._anchor is self._op:
                agree = emit(arith.CmpiOp(emit.as_index(size), other, "eq"))
                message = f"the operands of '{self._op.name}' differ in the size of loop {loop}"
                emit.op(cf.AssertOp(agree, message))
        return size

    def _has_own_outputs(self) -> bool:
        """Whether nothing but the op's own stores can see or change an output meanwhile."""
        origins = [origin(each) for each in self._op.operands]
        *body, _ = self._trip.body.ops
        is_pure = not any(map(effects_of, body))
        return is_pure and all(origins.count(origins[n]) == 1 for n in self._trip.outputs)

    def _open(self, sizes: Sequence[Mixed], *initial: SSAValue) -> tuple[Emitter, scf.ParallelOp]:
        """With no sizes, it has one trip."""
        zero, one, *ends = [self._emit.as_index(each) for each in (0, 1, *(sizes or [1]))]
        return open_parallel(self._emit, [zero] * len(ends), ends, [one] * len(ends), initial)

    def _parallel_loops(self) -> scf.ParallelOp:
        trip = self._trip
        emit, loop = self._open([self._sizes[n] for n in self._parallel])
        outer = dict(zip(self._parallel, loop.body.block.args, strict=False))

        def counters(inner: Sequence[SSAValue]) -> list[SSAValue]:
            known = outer | dict(zip(self._sequential, inner, strict=True))
            return [known[n] for n in range(len(known))]

        sizes = [self._sizes[n] for n in self._sequential]
        if not self._accumulates:
            emit, inner = sequential_nest(emit, trip, sizes)
            trip.emit(emit, counters(inner))
            return loop
        zero, one = emit.as_index(0), emit.as_index(1)
        element = counters([zero] * len(sizes))
        totals = carry_through(
            emit,
            [(zero, emit.as_index(size), one) for size in sizes],
            [trip.load(emit, position, element) for position in trip.outputs],
            lambda emit, inner, totals: trip.compute(emit, counters(inner), totals),
        )
        for position, total in zip(trip.outputs, totals, strict=True):
            trip.store(emit, position, total, element)
        return loop

    def _obstacle_or_sharings(self, loop: scf.ParallelOp) -> str | list[Sharing]:
        if not self._parallel and not self._accumulates:
            return []
        footprint = Footprint(loop, loop.body.block.args)
        # For what the body itself writes or calls, the op's iterator types are a promise.
        footprint.unknown = None
        footprint.accesses = [
            each for each in footprint.accesses if not each.writes or each.op in self._trip.stores
        ]
        if self._parallel and (conflict := footprint.find_conflict()) is not None:
            if conflict.other in self._trip.stores:
                return "several trips may write one element"
            return "a trip may read an element that another writes"
        sharings = [
            each._replace(may_be_same=each.may_be_same and not self._accumulates)
            for each in footprint.sharings()
        ]
        anchor = loop if self._anchor is self._op else self._anchor
        return sharings if can_check(sharings, anchor) else "its buffers may overlap"

    def _in_order(self, reason: str) -> None:
        emit = self._emit
        if self._anchor is self._op:
            warn(self._op, f"this '{self._op.name}' runs in one thread: {reason}")
            emit, _ = self._open(())
        self._trip.emit(*sequential_nest(emit, self._trip, self._sizes))

    def _reduce_to_one_element(self) -> bool:
        """Spread a sum, or the like, over threads if the op is just that."""
        trip, emit = self._trip, self._emit
        if len(trip.outputs) != 1 or self._anchor is not self._op:
            return False
        (output,), end = trip.outputs, trip.body.last_op
        assert end is not None
        if (found := find_reduction(trip.body.args[output], end.operands[0])) is None:
            return False
        kind, term = found
        neutral = emit(neutral_element(kind, term.type))
        within, loop = self._open(self._sizes, neutral)
        end.operands = [term]
        terms = trip.compute(within, loop.body.block.args, [neutral])
        empty = loop.reduce
        within.op(scf.ReduceOp(terms, [reduction_region(kind, term.type, emit.location)]))
        replace_op(empty, ())
        # A kernel stores the total, as the host may not be able to reach the output.
        within, _ = self._open(())
        element = [within.as_index(0)] * len(self._sizes)
        total = within(combine(kind, trip.load(within, output, element), loop.results[0]))
        trip.store(within, output, total, element)
        return True
