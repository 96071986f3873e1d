"""A pass that asks xgpu's range analysis."""

from dataclasses import dataclass

from xdsl.ir import Operation
from xdsl.rewriter import Rewriter

import xgpu
from xgpu import analysis
from xgpu.dialects.core import memref

from .dialect import LoadOp


@dataclass(frozen=True)
class DropGuardsPass(xgpu.Pass):
    """Turns each `padded.load` that cannot miss its buffer into a `memref.load`."""

    name = "padded-drop-guards"

    def run(self, root: Operation) -> None:
        # All questions come first, as a change to the IR makes the analysis start again.
        for op in [op for op in root.walk() if isinstance(op, LoadOp) and _is_inside(op)]:
            load = memref.LoadOp(op.buffer, [op.index])
            load.location = op.location
            Rewriter.replace_op(op, load)


def _is_inside(op: LoadOp) -> bool:
    (size,) = op.buffer.type.get_shape()  # negative if it is dynamic
    index = analysis.of(op).range(op.index)
    return index.low >= 0 and index.high < size
