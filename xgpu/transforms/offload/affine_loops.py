"""Finds the `affine.for` loops of a host function that can become a kernel's."""

from xdsl.ir import Operation

from xgpu.analysis.effects import effects_of
from xgpu.analysis.independence import Conflict, Footprint, Sharing
from xgpu.dialects import gpu
from xgpu.dialects.core import affine
from xgpu.support.errors import Location, warn
from xgpu.transforms.affine_parallelize import to_parallel
from xgpu.transforms.base import child_ops
from xgpu.transforms.utils.editing import Emitter
from xgpu.transforms.utils.overlap import assert_disjoint, can_check

from .host import HostOnlyOps, outermost_parallel


def parallelize_affine_loops(parent: Operation, host_only: HostOnlyOps) -> None:
    """A nest in which nothing is parallel gets a warning."""
    for op in child_ops(parent):
        if isinstance(op, affine.ForOp):
            is_host_nest = outermost_parallel(op) is op
            reason = _visit(op, host_only)
            if reason and is_host_nest and not any(map(_is_parallel, op.walk())):
                warn(op, f"this nest of loops stays on the host: {reason}")
        elif op.regions and not isinstance(op, gpu.LaunchOp):
            parallelize_affine_loops(op, host_only)


def _describe(conflict: Conflict) -> str:
    write, other = (
        f"'{op.name}'" + (f" on line {place.line}" if (place := Location.of(op)) else "")
        for op in conflict
    )
    if conflict.write is not conflict.other:
        return f"{write} may write what {other} uses in another trip"
    return f"{write} may affect another trip"


def _is_parallel(op: Operation) -> bool:
    return isinstance(op, gpu.AnyLaunchOp) or outermost_parallel(op) is not op


def _visit(op: Operation, host_only: HostOnlyOps) -> str | None:
    """Make `op` and the loops in it parallel where they can be. Gives the reason why it is not."""
    reason = None
    if isinstance(op, affine.ForOp):
        found = _obstacle_or_sharings(op, host_only)
        if isinstance(found, str):
            reason = found
        else:
            assert_disjoint(Emitter.before(outermost_parallel(op)), found)
            op = to_parallel(op)
    children = [each for each in child_ops(op) if each.regions or effects_of(each)]
    # Within a thread, only a loop that is all of a parallel body can use further threads.
    is_parallel = isinstance(op, affine.ParallelOp)
    may_go_on = len(children) == 1 if is_parallel else outermost_parallel(op) is op
    for child in children if may_go_on else ():
        if child.regions and not isinstance(child, gpu.LaunchOp):
            _visit(child, host_only)
    return reason


def _obstacle_or_sharings(loop: affine.ForOp, host_only: HostOnlyOps) -> str | list[Sharing]:
    if loop.inits:
        return "it carries a value from trip to trip"
    if reason := host_only.obstacle_in(loop):
        return reason
    footprint = Footprint(loop, loop.body.block.args)
    if (conflict := footprint.find_conflict()) is not None:
        return _describe(conflict)
    sharings = list(footprint.sharings())
    if not can_check(sharings, outermost_parallel(loop)):
        return "its buffers may overlap"
    return sharings
