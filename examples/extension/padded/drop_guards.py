"""A pass that asks xgpu's range analysis."""

from dataclasses import dataclass

from xdsl.ir import Operation
from xdsl.rewriter import Rewriter

import xgpu
from xgpu import analysis
from xgpu.dialects import gpu
from xgpu.dialects.core import func, memref

from .dialect import LoadOp


@dataclass(frozen=True)
class DropGuardsPass(xgpu.Pass):
    """Turns each `padded.load` that cannot miss its buffer into a `memref.load`."""

    name = "padded-drop-guards"

    def run(self, root: Operation) -> None:
        for function in [op for op in root.walk() if isinstance(op, func.FuncOp | gpu.FuncOp)]:
            facts = analysis.of(function)
            # All questions come first, as the answers describe the function as it is now.
            loads = [op for op in function.walk() if isinstance(op, LoadOp)]
            for op in [op for op in loads if _is_inside(op, facts.range(op.index))]:
                load = memref.LoadOp(op.buffer, [op.index])
                load.location = op.location
                Rewriter.replace_op(op, load)


def _is_inside(op: LoadOp, index: analysis.Interval) -> bool:
    (size,) = op.buffer.type.get_shape()  # negative if it is dynamic
    return index.low >= 0 and index.high < size
