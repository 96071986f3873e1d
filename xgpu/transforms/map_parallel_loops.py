"""Chooses which loops of a nest of `scf.parallel` run as blocks, and which as threads."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

from xdsl.dialects.builtin import AffineMapAttr, ArrayAttr
from xdsl.ir import Operation
from xdsl.ir.affine import AffineMap

from xgpu.dialects import gpu
from xgpu.dialects.core import scf
from xgpu.transforms.base import Pass, child_ops

MAPPING = "mapping"

BLOCKS: Sequence[gpu.Processor] = (
    gpu.Processor.BLOCK_X,
    gpu.Processor.BLOCK_Y,
    gpu.Processor.BLOCK_Z,
)
THREADS: Sequence[gpu.Processor] = (
    gpu.Processor.THREAD_X,
    gpu.Processor.THREAD_Y,
    gpu.Processor.THREAD_Z,
)


def outermost_loops(root: Operation) -> list[scf.ParallelOp]:
    """The parallel loops in `root` that are in no other, and not on the device already."""
    if isinstance(root, scf.ParallelOp):
        return [root]
    if isinstance(root, gpu.LaunchOp | gpu.ModuleOp):
        return []
    return [loop for op in child_ops(root) if op.regions for loop in outermost_loops(op)]


@dataclass(frozen=True)
class MapParallelLoopsPass(Pass):
    """
    Maps the first three dimensions of an outermost `scf.parallel` to blocks, and those of the
    loops right within it to threads. All others are sequential.
    """

    name: ClassVar[str] = "gpu-map-parallel-loops"

    mapping_policy: Literal["outermost-first", "innermost-first"] = "outermost-first"
    """Which of a loop's dimensions becomes x."""

    def run(self, root: Operation) -> None:
        for loop in outermost_loops(root):
            self._map(loop, (BLOCKS, THREADS))

    def _map(self, loop: scf.ParallelOp, levels: Sequence[Sequence[gpu.Processor]]) -> None:
        if MAPPING in loop.attributes:
            return
        processors = list(levels[0][: len(loop.step)] if levels else ())
        if self.mapping_policy == "innermost-first":
            processors.reverse()
        processors += [gpu.Processor.SEQUENTIAL] * (len(loop.step) - len(processors))
        same = AffineMapAttr(AffineMap.identity(1))
        loop.attributes[MAPPING] = ArrayAttr(
            gpu.ParallelLoopDimMappingAttr.of(
                processor=gpu.ProcessorAttr(each), map=same, bound=same
            )
            for each in processors
        )
        for op in loop.body.ops:
            if isinstance(op, scf.ParallelOp):
                self._map(op, levels[1:])
