"""Splits an `scf.parallel` into a loop over tiles and a loop within a tile."""

from dataclasses import dataclass
from functools import reduce
from typing import ClassVar

from typing_extensions import override
from xdsl.dialects.builtin import AffineMapAttr
from xdsl.ir import Operation, SSAValue
from xdsl.ir.affine import AffineDimExpr, AffineMap

from xgpu.dialects.core import affine, arith, scf
from xgpu.dialects.utils.constants import constant_integer
from xgpu.support.errors import Error
from xgpu.support.integers import ceil_divide
from xgpu.transforms.base import Pass, child_ops
from xgpu.transforms.utils.editing import Emitter, inline_block, replace_op
from xgpu.transforms.utils.loops import open_if, open_parallel
from xgpu.xdsl_ext.builtin import affine_algebra as algebra

_TILE, _END, _START = map(AffineDimExpr, range(3))
_REST = AffineMapAttr(AffineMap(3, 0, (_TILE, algebra.add(_END, algebra.mul(_START, -1)))))


@dataclass(frozen=True)
class ParallelLoopTilingPass(Pass):
    """Tiles each innermost `scf.parallel` that has no reductions."""

    name: ClassVar[str] = "scf-parallel-loop-tiling"

    parallel_loop_tile_sizes: tuple[int, ...] = ()
    """The trips in a tile, from the first dimension on; 1 for any further dimensions."""
    no_min_max_bounds: bool = False
    """Give every tile the full size, and test each trip against the loop's end."""

    @override
    def run(self, root: Operation) -> None:
        if any(size < 1 for size in self.parallel_loop_tile_sizes):
            raise Error(f"pass '{self.name}' needs positive tile sizes")
        self._visit(root)

    def _visit(self, op: Operation) -> bool:
        """Whether `op` is or holds a parallel loop."""
        holds_one = any([self._visit(child) for child in child_ops(op) if child.regions])  # noqa: C419
        if isinstance(op, scf.ParallelOp) and not holds_one and not op.results:
            self._tile(op)
        return holds_one or isinstance(op, scf.ParallelOp)

    def _tile(self, op: scf.ParallelOp) -> None:
        emit, rank = Emitter.before(op), len(op.step)
        sizes = (*self.parallel_loop_tile_sizes, *[1] * rank)[:rank]
        zero, *factors = [emit.as_index(each) for each in (0, *sizes)]
        tiles = [emit(arith.MuliOp(*pair)) for pair in zip(op.step, factors, strict=True)]
        emit, outer = open_parallel(emit, op.lowerBound, op.upperBound, tiles)
        starts, ends = outer.body.block.args, list(tiles)
        partial = [n for n in range(rank) if not _divides(sizes[n], op, n)]
        for n in () if self.no_min_max_bounds else partial:
            ends[n] = emit(affine.MinOp([tiles[n], op.upperBound[n], starts[n]], _REST))
        emit, inner = open_parallel(emit, [zero] * rank, ends, op.step)
        pairs = zip(inner.body.block.args, starts, strict=True)
        counters: list[SSAValue] = [emit(arith.AddiOp(*pair)) for pair in pairs]
        if self.no_min_max_bounds and partial:
            tests = [emit(arith.CmpiOp(counters[n], op.upperBound[n], "slt")) for n in partial]
            emit = open_if(emit, reduce(lambda a, b: emit(arith.AndIOp(a, b)), tests))
        replace_op(op.reduce, ())
        inline_block(op.body.block, counters, emit.point)
        replace_op(op, ())


def _divides(size: int, op: scf.ParallelOp, dimension: int) -> bool:
    """Whether all tiles are known to be full."""
    bounds = (op.lowerBound, op.upperBound, op.step)
    lower, upper, step = (constant_integer(each[dimension]) for each in bounds)
    if lower is None or upper is None or not step:
        return False
    return ceil_divide(upper - lower, step) % size == 0
