"""Turns a nest of affine loops into a launch with one thread for each iteration."""

from dataclasses import dataclass
from typing import ClassVar

from xdsl.ir import Operation, SSAValue
from xdsl.rewriter import Rewriter

from xgpu.analysis.dependences import find_dependence
from xgpu.dialects import gpu
from xgpu.dialects.core import affine, arith, func
from xgpu.dialects.core.structure import terminator
from xgpu.support.errors import Error, Note
from xgpu.transforms.base import Pass, ops_within
from xgpu.transforms.utils.affine_expansion import expand_max, expand_min
from xgpu.transforms.utils.editing import Emitter, inline_block


@dataclass(frozen=True)
class ConvertAffineForToGpuPass(Pass):
    """
    Maps the outer loops of each `affine.for` nest in a function's body to blocks, and the next to
    threads. It refuses a nest whose affine subscripts show that iterations depend on each other.
    """

    name: ClassVar[str] = "convert-affine-for-to-gpu"

    gpu_block_dims: int = 1
    """How many loops become dimensions of the grid."""
    gpu_thread_dims: int = 1
    """How many loops become dimensions of a block."""

    def run(self, root: Operation) -> None:
        blocks, threads = self.gpu_block_dims, self.gpu_thread_dims
        if not (0 <= blocks <= 3 and 0 <= threads <= 3 and blocks + threads):
            raise Error(
                f"pass '{self.name}' maps 1 to 6 loops, at most 3 each to blocks and threads"
            )
        for function in ops_within(root, func.FuncOp):
            for op in [op for block in function.body.blocks for op in block.ops]:
                if isinstance(op, affine.ForOp):
                    _launch(_nest(op, blocks + threads), blocks)


def _nest(outer: affine.ForOp, depth: int) -> list[affine.ForOp]:
    nest = [outer]
    while len(nest) < depth:
        body = nest[-1].body.block
        if not isinstance(inner := body.first_op, affine.ForOp) or inner.next_op != body.last_op:
            hint = "lower gpu-block-dims or gpu-thread-dims"
            raise Error.at(outer, f"needs {depth} perfectly nested loops", hint=hint)
        nest.append(inner)
    counters = {loop.body.block.args[0] for loop in nest}
    for loop in nest:
        if loop.inits:
            raise Error.at(loop, "cannot map a loop that carries values to the GPU")
        if not counters.isdisjoint(loop.operands):
            raise Error.at(loop, "cannot map a loop whose bounds depend on an outer mapped loop")
    if (found := find_dependence(nest)) is not None:
        raise Error.at(
            found.loop,
            "cannot map this loop to the GPU: its iterations depend on each other",
            hint="reorder the loops, or lower gpu-block-dims or gpu-thread-dims, so that it is "
            "not among those that are mapped",
            notes=[
                Note.at(found.earlier, "one iteration accesses an element here"),
                Note.at(found.later, "a later one accesses the same element here"),
            ],
        )
    return nest


def _launch(nest: list[affine.ForOp], grid_rank: int) -> None:
    emit = Emitter.before(nest[0])
    starts, counts, steps = list[SSAValue](), list[SSAValue](), list[SSAValue]()
    for loop in nest:
        starts.append(expand_max(emit, loop.lowerBoundMap.data, loop.lowerBoundOperands))
        end = expand_min(emit, loop.upperBoundMap.data, loop.upperBoundOperands)
        count = emit(arith.SubiOp(end, starts[-1]))
        steps.append(emit.as_index(step := loop.step.value.data))
        counts.append(count if step == 1 else emit(arith.CeilDivSIOp(count, steps[-1])))
    ones = [emit.as_index(1)] * 3 if len(nest) < 6 else []
    grid, block = ((sizes + ones)[:3] for sizes in (counts[:grid_rank], counts[grid_rank:]))
    launch = emit.op(gpu.LaunchOp(grid, block))
    within = Emitter.at_end(launch.entry, launch.location)
    counters: list[SSAValue] = []
    ids = (*launch.block_ids[:grid_rank], *launch.thread_ids)
    for loop, start, step, id in zip(nest, starts, steps, ids, strict=False):
        offset = id if loop.step.value.data == 1 else within(arith.MuliOp(step, id))
        counters.append(within(arith.AddiOp(start, offset)))
        loop.body.block.args[0].replace_all_uses_with(counters[-1])
    body = nest[-1].body.block
    Rewriter.erase_op(terminator(nest[-1].body))
    inline_block(body, counters[-1:], within.point)
    within.op(gpu.TerminatorOp())
    Rewriter.erase_op(nest[0])
