"""Finds reads of workgroup memory that no thread of the cluster has written."""

from xgpu.simulator.core.events import Access, BarrierCompleted, Mode
from xgpu.simulator.core.memory import Shadow
from xgpu.simulator.core.observing import Observer
from xgpu.simulator.core.reporting import Problem, hold_back, stop_if_found
from xgpu.simulator.core.state import Region, Space, the_launch, this_thread
from xgpu.simulator.emit.control import counting, when
from xgpu.simulator.emit.records import Field, Record
from xgpu.simulator.emit.values import I64

OBSERVER = Observer()
_UNWRITTEN = Problem("uninitialised workgroup memory: {access} reads {:workgroup} before any write")


class _Cell(Record):
    writer = Field(I64)
    """The cluster that wrote last, as the number of its first thread plus 1."""


@OBSERVER.extends(Region)
class _Writers(Shadow): ...


@OBSERVER.on(Access)
def _check(access: Access) -> None:
    if access.space is not Space.WORKGROUP:
        return
    cells, count = _Writers.under(access, _Cell)
    cluster = this_thread().block.cluster.blocks.first_thread + 1
    needs_value = access.mode.has(Mode.READ) & ~access.mode.has(Mode.COPY)
    for index in counting(count):
        # A write that is still to come would show the read to be a race, which says more.
        with when(needs_value & (cells[index].writer != cluster)):
            hold_back(_UNWRITTEN, access.site, access.address)
        with when(access.mode.has(Mode.WRITE)):
            cells[index].writer = cluster


@OBSERVER.on(BarrierCompleted)
def _report(_: BarrierCompleted) -> None:
    """Reports a read that was held back, as every thread that could race with it has now run."""
    with when(the_launch().cluster_blocks == 1):
        stop_if_found()
