"""Tells host code from device code, and finds what only the host can run."""

from collections.abc import Iterator

from xdsl.ir import Operation

from xgpu.analysis.functions import is_function
from xgpu.dialects import gpu
from xgpu.dialects.core import affine, memref, scf, vector
from xgpu.dialects.utils import lookup_symbol
from xgpu.ir import Call, Convergent
from xgpu.transforms.base import child_ops

_HOST_ONLY = (
    gpu.AsyncOp
    | gpu.AnyLaunchOp
    | gpu.HostRegisterOp
    | gpu.HostUnregisterOp
    | gpu.SetDefaultDeviceOp
    | memref.AllocOp
    | memref.ReallocOp
    | memref.DeallocOp
    | vector.PrintOp
)


def host_ops(root: Operation) -> Iterator[Operation]:
    """The ops within `root` that are in no launch, each before those in it."""
    for op in child_ops(root):
        yield op
        if op.regions and not isinstance(op, gpu.LaunchOp | gpu.ModuleOp):
            yield from host_ops(op)


def outermost_parallel(op: Operation) -> Operation:
    """The outermost parallel loop around `op`, or else `op` itself."""
    found, around = op, op.parent_op()
    while around is not None:
        found = around if isinstance(around, scf.ParallelOp | affine.ParallelOp) else found
        around = around.parent_op()
    return found


class HostOnlyOps:
    """It remembers the functions that have none."""

    def __init__(self) -> None:
        self._portable = set[Operation]()

    def obstacle_in(self, root: Operation) -> str | None:
        """Names an op in `root`, or in what it calls, that only the host can run."""
        pending, seen = [root], set[Operation]()
        while pending:
            for op in pending.pop().walk():
                name = (call := Call.find(op)) and call.callee(op)
                callee = lookup_symbol(op, name) if name else None
                is_defined = callee and is_function(callee) and callee.regions[0].first_block
                if (call and not is_defined) or isinstance(op, _HOST_ONLY) or Convergent.find(op):
                    return f"a kernel cannot run its '{op.name}'"
                if callee and callee not in seen and callee not in self._portable:
                    seen.add(callee)
                    pending.append(callee)
        self._portable |= seen
        return None
