"""Turns each mapped nest of `scf.parallel` into a `gpu.launch`."""

from dataclasses import dataclass
from typing import ClassVar

from xdsl.ir import Operation

from xgpu.dialects.core import scf
from xgpu.support.errors import Error, warn
from xgpu.transforms.base import Pass, ops_within
from xgpu.transforms.map_parallel_loops import MAPPING, outermost_loops

from .launch import build_launch
from .nest import UnmappableError, analyse, uses_processors


@dataclass(frozen=True)
class ParallelLoopsToGpuPass(Pass):
    """
    Turns each nest of `scf.parallel` that has a `mapping` into a `gpu.launch`. A nest that would
    compute something else on blocks and threads stays, with a warning that says why.
    """

    name: ClassVar[str] = "convert-parallel-loops-to-gpu"

    store_once: bool = False
    """
    Let one thread store the result of a reduction. In MLIR all of them store it, which is harmless
    on hardware, but a race to `xgpu run --check`.
    """

    def run(self, root: Operation) -> None:
        for loop in outermost_loops(root):
            if MAPPING not in loop.attributes:
                continue
            try:
                nest = analyse(loop, store_once=self.store_once)
            except UnmappableError as reason:
                warn(reason.op, f"this nest of loops stays on the host: {reason}")
            else:
                build_launch(nest)


def refuse_mapped_loops(root: Operation) -> None:
    """A compile would otherwise run them on the host, and give no device code for them."""
    for outermost in outermost_loops(root):
        for loop in filter(uses_processors, ops_within(outermost, scf.ParallelOp)):
            problem = "this nest of loops is mapped to the GPU, but would run on the host"
            hint = "to run it there, remove its 'mapping'"
            if loop is not outermost:
                raise Error.at(loop, f"{problem}: the loop around it is not mapped", hint=hint)
            try:
                analyse(loop, store_once=False)
            except UnmappableError as reason:
                raise Error.at(reason.op, f"{problem}: {reason}", hint=hint) from None
            raise Error.at(loop, f"{problem}: {ParallelLoopsToGpuPass.name} has not run on it")
