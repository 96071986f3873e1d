"""Turns affine loops whose trips are independent into `affine.parallel`."""

from dataclasses import dataclass
from typing import ClassVar

from typing_extensions import override
from xdsl.ir import Operation, SSAValue

from xgpu.analysis.independence import Footprint
from xgpu.dialects.core import affine, memref
from xgpu.dialects.core.structure import terminator
from xgpu.transforms.base import Pass, child_ops
from xgpu.transforms.utils.editing import Emitter, replace_op
from xgpu.transforms.utils.reductions import combine, find_reduction


@dataclass(frozen=True)
class AffineParallelizePass(Pass):
    """
    Turns each `affine.for` whose trips are proved independent into an `affine.parallel`. It follows
    views, but as in MLIR it takes two arguments of a function not to overlap.
    """

    name: ClassVar[str] = "affine-parallelize"

    max_nested: int = -1
    """How many parallel loops may be within each other; -1 sets no limit."""
    parallel_reductions: bool = False
    """Also convert loops that carry reductions. Sums of floats may then round differently."""

    @override
    def run(self, root: Operation) -> None:
        self._visit(root, 0)

    def _visit(self, op: Operation, depth: int) -> None:
        if isinstance(op, affine.ForOp) and not 0 <= self.max_nested <= depth:
            has_no_state = not op.inits or (self.parallel_reductions and all(_reductions(op)))
            if has_no_state and Footprint(op, op.body.block.args[:1]).is_harmless_unchecked():
                op = to_parallel(op)
        for child in child_ops(op):
            if child.regions:
                self._visit(child, depth + isinstance(op, affine.ParallelOp))


def _reductions(loop: affine.ForOp) -> list[tuple[str, SSAValue] | None]:
    return list(map(find_reduction, loop.body.block.args[1:], terminator(loop.body).operands))


def to_parallel(loop: affine.ForOp) -> affine.ParallelOp:
    """Whatever `loop` carries must be a reduction."""
    emit, body, end = Emitter.before(loop), loop.body.block, terminator(loop.body)
    reductions = [each for each in _reductions(loop) if each is not None]
    combiners = [value.owner for value in end.operands]
    end.operands = [value for _, value in reductions]
    for op in combiners:
        assert isinstance(op, Operation)
        op.detach()
        op.erase()
    for carried in reversed(body.args[1:]):
        body.erase_arg(carried)
    lower, upper = (
        affine.Bounds(map, [len(map.data.results)], operands)
        for map, operands in (
            (loop.lowerBoundMap, loop.lowerBoundOperands),
            (loop.upperBoundMap, loop.upperBoundOperands),
        )
    )
    by_name = {str(each): each for each in memref.AtomicRMWKind}
    kinds = [by_name[kind] for kind, _ in reductions]
    steps, region = [loop.step.value.data], loop.detach_region(0)
    parallel = emit.op(affine.ParallelOp(lower, upper, steps, region, kinds, loop.result_types))
    totals = zip(kinds, loop.inits, parallel.results, strict=True)
    replace_op(loop, [emit(combine(*each)) for each in totals])
    return parallel
